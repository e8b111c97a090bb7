// What turns one version into another, as a published folder and a cache hold it. docs/folder-format.md is its
// specification.
import { newerFormat } from '../support/errors.js';
import { sha256HexSync } from '../support/sha256.js';
import { type Details, decodeDetailsText, encodeDetailsText, NO_DETAILS, needsNewFormat } from './details.js';
import { corrupt, fromUtf8, isCount, isStringArray, parseObject, toUtf8 } from './stored-json.js';
import { isVersion } from './version.js';

const FIRST_FORMAT = 1;
/** Of a file that has a pattern, a condition or a policy, which 0.1.0 must not apply. */
const RECORDS_FORMAT = 2;
const NEWLINE = 0x0a;
/** A SHA-256 in hex, and its newline. */
const CHECKSUM_LINE_BYTES = 65;
export const MAX_CHANGE_FILE_BYTES = 2 ** 20;

/** For each record that differs, its new details, or `undefined` if it was removed. */
export type KeywordChanges = ReadonlyMap<string, Details | undefined>;

export interface ChangeFile {
  readonly from: string;
  readonly to: string;
  /** The number of keywords and patterns in `to`. */
  readonly size: number;
  readonly changes: KeywordChanges;
}

export function encodeChangeFile({ from, to, size, changes }: ChangeFile): Uint8Array<ArrayBuffer> {
  const keywords = [...changes.keys()].sort();
  const set = keywords.filter((keyword) => changes.get(keyword) !== undefined);
  const remove = keywords.filter((keyword) => changes.get(keyword) === undefined);
  const isNew = keywords.some((keyword) => needsNewFormat(keyword, changes.get(keyword) ?? NO_DETAILS));
  const body = joinLine(
    JSON.stringify({ format: isNew ? RECORDS_FORMAT : FIRST_FORMAT, from, to, size, set, remove }),
    encodeDetailsText(set.map((keyword) => [keyword, changes.get(keyword) as Details])),
  );
  return joinLine(sha256HexSync(body), body);
}

export function decodeChangeFile(bytes: Uint8Array): ChangeFile {
  const what = 'a change file';
  const body = bytes.subarray(CHECKSUM_LINE_BYTES);
  if (fromUtf8(bytes.subarray(0, CHECKSUM_LINE_BYTES), what) !== `${sha256HexSync(body)}\n`) {
    throw corrupt(`${what} does not match its checksum`);
  }
  const [header, detailsText] = splitLine(body);
  const { format, from, to, size, set, remove } = parseObject(header, what);
  if (isCount(format) && format > RECORDS_FORMAT) throw newerFormat(`A change file has format ${format}`);
  if (
    !isCount(format) ||
    format < FIRST_FORMAT ||
    !isVersion(from) ||
    !isVersion(to) ||
    !isCount(size) ||
    !isStringArray(set) ||
    !isStringArray(remove)
  ) {
    throw corrupt(`${what} is malformed`);
  }
  const details = decodeDetailsText(detailsText);
  const changes = new Map<string, Details | undefined>();
  for (const keyword of remove) changes.set(keyword, undefined);
  for (const keyword of set) changes.set(keyword, details.get(keyword) ?? NO_DETAILS);
  return { from, to, size, changes };
}

/** The changes of several steps, oldest first, as one. */
export function mergeChanges(...steps: KeywordChanges[]): KeywordChanges {
  return new Map(steps.flatMap((step) => [...step]));
}

/** A line of text, then `rest`. */
export function joinLine(line: string, rest: Uint8Array): Uint8Array<ArrayBuffer> {
  const head = toUtf8(`${line}\n`);
  const bytes = new Uint8Array(head.length + rest.length);
  bytes.set(head);
  bytes.set(rest, head.length);
  return bytes;
}

export function splitLine(bytes: Uint8Array): [line: Uint8Array, rest: Uint8Array] {
  const end = bytes.indexOf(NEWLINE) + 1 || bytes.length;
  return [bytes.subarray(0, end), bytes.subarray(end)];
}
