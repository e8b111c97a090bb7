// The one file of a published folder that changes. docs/folder-format.md is its specification.
import { AcorError, newerFormat } from '../support/errors.js';
import { MAX_CHANGE_FILE_BYTES } from './change-file.js';
import { isHtml } from './snapshot-file.js';
import { corrupt, isCount, isObject, parseJson } from './stored-json.js';
import { isVersion } from './version.js';

export const POINTER_NAME = 'acor.json';
export const MAX_POINTER_BYTES = 16_384;
export const MAX_PARTS = 1024;
const POINTER_FORMAT = 1;
/** A pointer can name nothing outside its folder. */
const SNAPSHOT_NAME = /^[0-9a-f]{32}\.acor$/;
const CHANGE_NAME = /^[0-9a-f]{32}\.changes\.acor$/;
const ANY_NAME = /^[0-9a-f]{32}(\.changes|\.part\d+)?\.acor$/;

export interface Publication {
  readonly version: string;
  /** When it was published, in milliseconds since 1970, and always above the one before. */
  readonly sequence: number;
  readonly file: string;
  /** The file with compiled tables, where it is too large for the host and is stored in parts. */
  readonly split?: { readonly file: string; readonly parts: number };
}

export interface ChangeLink {
  /** The sequence of the publication to which it applies. */
  readonly after: number;
  readonly file: string;
  readonly bytes: number;
  /** A copy of the file, which saves a request. Only the last link has one, and only of a small file. */
  readonly text?: string;
}

export interface FolderPointer {
  readonly current: Publication;
  /** Those whose files are still kept, newest first. */
  readonly previous: readonly Publication[];
  /** Oldest first. Each leads to the publication to which the next applies, and the last to the current one. */
  readonly changes: readonly ChangeLink[];
}

export function snapshotName(sha256Hex: string): string {
  return `${sha256Hex.slice(0, 32)}.acor`;
}

export function changeName(sha256Hex: string): string {
  return `${sha256Hex.slice(0, 32)}.changes.acor`;
}

export function partNames({ split }: Pick<Publication, 'split'>): string[] {
  return split ? Array.from({ length: split.parts }, (_, i) => split.file.replace('.', `.part${i}.`)) : [];
}

export function filesOf(publication: Publication): string[] {
  return [publication.file, ...partNames(publication)];
}

export function filesNamedBy({ current, previous, changes }: FolderPointer): string[] {
  return [...[current, ...previous].flatMap(filesOf), ...changes.map(({ file }) => file)];
}

/** Whether a publisher could have written a file of this name. The pointer is not one. */
export function isPublishedName(name: string): boolean {
  return ANY_NAME.test(name);
}

export function encodePointer({ current, previous, changes }: FolderPointer): Uint8Array<ArrayBuffer> {
  const pointer = { format: POINTER_FORMAT, ...current, previous, ...(changes.length > 0 && { changes }) };
  return new TextEncoder().encode(`${JSON.stringify(pointer)}\n`);
}

/** `what` names the pointer in errors. Parts and changes only save work, so malformed ones are left out. */
export function decodePointer(bytes: Uint8Array, what: string): FolderPointer {
  if (isHtml(bytes)) throw new AcorError('CORRUPT', `${what} is an HTML page: check the folder's URL`);
  if (bytes.length > MAX_POINTER_BYTES) throw corrupt(`${what} is over ${MAX_POINTER_BYTES} bytes`);
  const pointer = parseJson(new TextDecoder().decode(bytes), what);
  const malformed = (): AcorError => corrupt(`${what} is not a pointer that \`acor publish\` wrote`);
  if (!isObject(pointer) || !isCount(pointer.format)) throw malformed();
  if (pointer.format > POINTER_FORMAT) throw newerFormat(`${what} has format ${pointer.format}`);
  if (pointer.format < POINTER_FORMAT || !Array.isArray(pointer.previous)) throw malformed();
  const [current, ...previous] = [pointer, ...pointer.previous].map((entry: unknown): Publication => {
    const { version, sequence, file, split } = isObject(entry) ? entry : ({} as Record<string, unknown>);
    if (!isVersion(version) || !isCount(sequence) || !isName(SNAPSHOT_NAME, file)) throw malformed();
    return { version, sequence, file, split: isSplit(split) ? split : undefined };
  });
  const { changes } = pointer;
  return { current, previous, changes: Array.isArray(changes) && changes.every(isChangeLink) ? changes : [] };
}

function isName(pattern: RegExp, name: unknown): name is string {
  return typeof name === 'string' && pattern.test(name);
}

function isSplit(split: unknown): split is Publication['split'] {
  return (
    isObject(split) && isName(SNAPSHOT_NAME, split.file) && isCount(split.parts) && split.parts <= MAX_PARTS
  );
}

function isChangeLink(link: unknown): link is ChangeLink {
  if (!isObject(link) || !isName(CHANGE_NAME, link.file)) return false;
  if (link.text !== undefined && typeof link.text !== 'string') return false;
  return isCount(link.after) && isCount(link.bytes) && link.bytes <= MAX_CHANGE_FILE_BYTES;
}
