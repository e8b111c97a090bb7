// The one file of a published folder that changes. docs/snapshot-format.md is its specification.
import { AcorError } from '../support/errors.js';
import { isHtml } from './snapshot-file.js';
import { corrupt, isCount, isObject, parseJson, toUtf8 } from './stored-json.js';
import { isVersion } from './version.js';

export const POINTER_NAME = 'acor.json';
export const MAX_POINTER_BYTES = 16_384;
const POINTER_FORMAT = 1;
/** A pointer can name nothing outside its folder. */
const SNAPSHOT_NAME = /^[0-9a-f]{32}\.acor$/;

export interface Publication {
  readonly version: string;
  /** When it was published, in milliseconds since 1970, and always above the one before. */
  readonly sequence: number;
  readonly file: string;
}

export function snapshotName(sha256Hex: string): string {
  return `${sha256Hex.slice(0, 32)}.acor`;
}

export function isSnapshotName(name: unknown): name is string {
  return typeof name === 'string' && SNAPSHOT_NAME.test(name);
}

/** The current publication comes first, then those whose files are still kept, newest first. */
export function encodePointer([current, ...previous]: readonly Publication[]): Uint8Array {
  return toUtf8(`${JSON.stringify({ format: POINTER_FORMAT, ...current, previous })}\n`);
}

/** `what` names the pointer in errors. */
export function decodePointer(bytes: Uint8Array, what: string): Publication[] {
  if (isHtml(bytes)) throw new AcorError('CORRUPT', `${what} is an HTML page: check the folder's URL`);
  if (bytes.length > MAX_POINTER_BYTES) throw corrupt(`${what} is over ${MAX_POINTER_BYTES} bytes`);
  const pointer = parseJson(new TextDecoder().decode(bytes), what);
  const malformed = (): AcorError => corrupt(`${what} is not a pointer that \`acor publish\` wrote`);
  if (!isObject(pointer) || !isCount(pointer.format)) throw malformed();
  if (pointer.format !== POINTER_FORMAT) {
    throw new AcorError('CORRUPT', `${what} has format ${pointer.format}, which needs a newer acor-wasm`);
  }
  if (!Array.isArray(pointer.previous)) throw malformed();
  return [pointer, ...pointer.previous].map((entry: unknown) => {
    const { version, sequence, file } = isObject(entry) ? entry : ({} as Record<string, unknown>);
    if (!isVersion(version) || !isCount(sequence) || !isSnapshotName(file)) throw malformed();
    return { version, sequence, file };
  });
}
