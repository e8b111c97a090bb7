// The parts of a snapshot file. docs/snapshot-format.md is their specification.
import { AcorError } from '../support/errors.js';

/** A file has the lowest format that can hold it, so that as many releases as possible read it. */
export const PLAIN_FORMAT = 1;
export const DETAILS_FORMAT = 2;
/** Laid out as the second, with patterns, context or a policy among its details. */
export const POLICY_FORMAT = 3;
export const HEADER_BYTES = 40;
/** From the second format on, the length of the details follows the header's checksum, as a u32. */
export const DETAILS_LENGTH_BYTES = 4;
export const CHECKSUM_BYTES = 8;
export const MAX_FILE_BYTES = 2 ** 30;
export const MAX_VERSION_BYTES = 255;
/** By their number in the header. */
export const STORED_PRESETS = ['balanced', 'speed', 'memory-efficient'] as const;

/** As PNG's: a transfer that treats the file as text cannot leave it whole. */
const MAGIC = [0x89, 0x41, 0x43, 0x4f, 0x52, 0x0d, 0x0a, 0x1a];
/** Each is a u32, in this order, after the magic number. */
const HEADER_FIELDS = [
  'formatVersion',
  'caseSensitive',
  'preset',
  'keywordCount',
  'engineRevision',
  'versionBytes',
  'tableBytes',
  'keywordBytes',
] as const;

export type SnapshotHeader = Record<(typeof HEADER_FIELDS)[number], number>;

/** No byte of UTF-8. */
const KEYWORD_END = 0xff;
const MAX_SHARED_BYTES = 254;
const PIECE_BYTES = 1 << 16;

export function damagedFile(problem: string, cause?: unknown): AcorError {
  return new AcorError('CORRUPT', `the snapshot file ${problem}`, { cause });
}

export function encodeHeader(header: SnapshotHeader): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  for (const [i, name] of HEADER_FIELDS.entries()) view.setUint32(MAGIC.length + i * 4, header[name], true);
  return bytes;
}

export function decodeHeader({ buffer, byteOffset }: Uint8Array): SnapshotHeader {
  const view = new DataView(buffer, byteOffset + MAGIC.length);
  return Object.fromEntries(
    HEADER_FIELDS.map((name, i) => [name, view.getUint32(i * 4, true)]),
  ) as SnapshotHeader;
}

export function fileLength(header: SnapshotHeader, detailBytes: number): number {
  const { formatVersion, versionBytes, tableBytes, keywordBytes } = header;
  const detailsPart = formatVersion !== PLAIN_FORMAT ? DETAILS_LENGTH_BYTES + detailBytes : 0;
  return HEADER_BYTES + versionBytes + tableBytes + keywordBytes + detailsPart + 2 * CHECKSUM_BYTES;
}

/** `start` is the file's first bytes, however few there are. */
export function requireMagic(start: Uint8Array): void {
  if (MAGIC.every((byte, i) => byte === (start[i] ?? byte))) return;
  if (isHtml(start)) throw damagedFile('is an HTML page: check its URL');
  if (start[0] === 0x1f && start[1] === 0x8b) throw damagedFile('is gzipped: serve it with Content-Encoding');
  throw damagedFile("lacks a snapshot's magic number; a word list needs `acor compile` first");
}

export function isHtml(start: Uint8Array): boolean {
  return /^\s*<[!a-z]/i.test(new TextDecoder().decode(start));
}

/** Gives the keyword section in pieces. Each keyword leaves out the bytes that it shares with the one before. */
export function* encodeKeywords(keywords: Iterable<string>): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  const previous = new Uint8Array(MAX_SHARED_BYTES);
  let previousLength = 0;
  let piece = new Uint8Array(0);
  let end = 0;
  for (const keyword of keywords) {
    const mostBytes = keyword.length * 3 + 2;
    if (end + mostBytes > piece.length) {
      yield piece.subarray(0, end);
      piece = new Uint8Array(PIECE_BYTES + mostBytes);
      end = 0;
    }
    const text = piece.subarray(end + 1);
    const { written } = encoder.encodeInto(keyword, text);
    let shared = 0;
    while (shared < Math.min(previousLength, written) && previous[shared] === text[shared]) shared++;
    previousLength = Math.min(written, MAX_SHARED_BYTES);
    for (let i = shared; i < previousLength; i++) previous[i] = text[i];
    piece[end++] = shared;
    for (let i = shared; i < written; i++) piece[end++] = text[i];
    piece[end++] = KEYWORD_END;
  }
  yield piece.subarray(0, end);
}

export function* decodeKeywords(section: Uint8Array): Generator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  let text = new Uint8Array(0);
  let length = 0;
  for (let at = 0; at < section.length; at++) {
    const shared = section[at++];
    const end = section.indexOf(KEYWORD_END, at);
    if (end < 0 || shared > length) throw damagedFile('has a malformed keyword');
    length = shared + end - at;
    if (length > text.length) {
      const outgrown = text;
      text = new Uint8Array(length * 2);
      text.set(outgrown);
    }
    for (let i = shared; at < end; at++) text[i++] = section[at];
    yield decoder.decode(text.subarray(0, length));
  }
}
