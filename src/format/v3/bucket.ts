// A dictionary is 4,096 buckets of sorted keywords, each stored as chunks that are named by their hash.

import { sha256FirstWord, sha256Hex } from '../../support/sha256.js';
import { encodeGoJson } from '../go-json.js';
import { compareKeywords, hasLoneSurrogate } from '../keyword.js';
import { corrupt, fromUtf8, isStringArray, parseJson, toUtf8 } from '../stored-json.js';

export const BUCKET_COUNT = 4096;
/** Only a chunk that holds a single keyword may be larger. */
export const MAX_CHUNK_BYTES = 1024 * 1024;

const COMMA = 0x2c;
/** Without these, UTF-16 order is code point order, and the built-in sort is several times faster. */
const SURROGATE = /[\ud800-\udfff]/;

/** What a manifest says of a bucket that is not empty. */
export interface BucketEntry {
  readonly chunkIds: readonly string[];
  readonly count: number;
  /** The hash of all its keywords as one array, which is the chunk's id where there is one chunk. */
  readonly checksum: string;
}

/** For a bucket all of whose records are lines of details. */
export const NO_KEYWORDS: BucketEntry = { chunkIds: [], count: 0, checksum: '' };

/** A bucket that has records, with the bytes of its chunks. */
export interface StoredBucket {
  readonly bucket: number;
  readonly entry: BucketEntry;
  readonly chunks: Uint8Array[];
  /** Its whole details text, if it was downloaded with one. */
  readonly details?: Uint8Array;
}

export function bucketOf(keyword: string): number {
  return sha256FirstWord(keyword) >>> 20;
}

/** Sorts as Go does and drops duplicates. Reorders its argument. */
export function sortUnique(keywords: string[]): string[] {
  keywords.sort(keywords.some((keyword) => SURROGATE.test(keyword)) ? compareKeywords : undefined);
  return keywords.filter((keyword, i) => i === 0 || keyword !== keywords[i - 1]);
}

/** `keywords` are sorted, unique, and at least one. */
export async function encodeBucket(bucket: number, keywords: readonly string[]): Promise<StoredBucket> {
  const whole = toUtf8(encodeGoJson(keywords));
  const checksum = await sha256Hex(whole);
  const chunks = whole.length <= MAX_CHUNK_BYTES ? [whole] : cutIntoChunks(keywords);
  const chunkIds = chunks.length === 1 ? [checksum] : await Promise.all(chunks.map(sha256Hex));
  return { bucket, entry: { chunkIds, count: keywords.length, checksum }, chunks };
}

function cutIntoChunks(keywords: readonly string[]): Uint8Array[] {
  const runs: string[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const keyword of keywords) {
    // Each keyword is followed by one byte, a comma or the closing bracket.
    const keywordSize = toUtf8(encodeGoJson(keyword)).length + 1;
    if (size + keywordSize > MAX_CHUNK_BYTES) {
      runs.push([]);
      size = '['.length;
    }
    runs[runs.length - 1].push(keyword);
    size += keywordSize;
  }
  return runs.map((run) => toUtf8(encodeGoJson(run)));
}

/** Checks the hashes alone. Whoever parses the chunks checks their spelling, order and count. */
export async function verifyBucket({ bucket, entry, chunks }: StoredBucket): Promise<void> {
  let checksum = '';
  for (let i = 0; i < chunks.length; i++) {
    checksum = await sha256Hex(chunks[i]);
    if (checksum !== entry.chunkIds[i]) {
      throw corrupt(`chunk ${entry.chunkIds[i]} of bucket ${bucket} does not match its hash`);
    }
  }
  if (chunks.length > 1) checksum = await sha256Hex(joinChunks(chunks));
  if (checksum !== entry.checksum) throw corrupt(`bucket ${bucket} does not match its checksum`);
}

/** `[a]` and `[b]` give `[a,b]`: each seam's two brackets become one comma. */
function joinChunks(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + Math.max(chunk.length, 1) - 1, 1));
  let seam = 0;
  for (const chunk of chunks) {
    whole.set(chunk, seam);
    if (seam > 0) whole[seam] = COMMA;
    seam += Math.max(chunk.length, 1) - 1;
  }
  return whole;
}

/** The keywords of a bucket whose hashes were verified. */
export function decodeBucket({ bucket, entry, chunks }: StoredBucket): string[] {
  const what = `bucket ${bucket}`;
  const keywords = ([] as string[]).concat(...chunks.map((chunk) => decodeChunk(chunk, what)));
  if (keywords.length !== entry.count) {
    throw corrupt(`${what} holds ${keywords.length} keywords, and its manifest says ${entry.count}`);
  }
  for (let i = 0; i < keywords.length; i++) {
    if (compareKeywords(i === 0 ? '' : keywords[i - 1], keywords[i]) >= 0) {
      throw corrupt(`${what} is not sorted`);
    }
  }
  return keywords;
}

function decodeChunk(chunk: Uint8Array, what: string): string[] {
  const text = fromUtf8(chunk, what);
  const keywords = parseJson(text, what);
  if (!isStringArray(keywords) || encodeGoJson(keywords) !== text) {
    throw corrupt(`${what} is not an array of strings in Go's JSON`);
  }
  // JavaScript spells a lone surrogate as an escape, and so does not notice one above. Go cannot write it.
  if (text.includes('\\ud') && keywords.some(hasLoneSurrogate)) throw corrupt(`${what} is not valid Unicode`);
  return keywords;
}
