import { createHash, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { dictionaryKeys } from '../../dist/adapters/redis/keys.js';
import { encodeGoJson } from '../../dist/format/go-json.js';
import {
  bucketOf,
  decodeBucket,
  encodeBucket,
  sortUnique,
  verifyBucket,
} from '../../dist/format/v3/bucket.js';
import { sha256FirstWord, sha256HexSync } from '../../dist/support/sha256.js';
import { readFixture } from '../support/fixtures.js';

const encoding = readFixture('acor-golden/encoding.json');
const digestOf = (value) => createHash('sha256').update(value).digest();

test("keywords get Go's JSON and Go's buckets", () => {
  for (const { normalized, bucket, jsonHex } of encoding.keywords.flatMap((entry) => [
    entry.caseInsensitive,
    entry.caseSensitive,
  ])) {
    expect(Buffer.from(encodeGoJson(normalized)).toString('hex')).toBe(jsonHex);
    expect(bucketOf(normalized)).toBe(bucket);
  }
});

test("buckets get Go's order, chunks and checksums", async () => {
  for (const { bucket, input, sorted, chunkValues, chunkHashes, checksum } of encoding.buckets) {
    expect(sortUnique([...input])).toEqual(sorted);
    const encoded = await encodeBucket(bucket, sorted);
    expect(encoded.entry).toEqual({ chunkIds: chunkHashes, count: sorted.length, checksum });
    expect(encoded.chunks.map((chunk) => Buffer.from(chunk).toString())).toEqual(chunkValues);
    await verifyBucket(encoded);
    expect(decodeBucket(encoded)).toEqual(sorted);
  }
});

test("names get Go's key prefixes", () => {
  for (const { name, keyPrefix } of encoding.collectionNames) {
    expect(dictionaryKeys(name)(undefined, '')).toEqual([keyPrefix]);
  }
});

test("our SHA-256 is Node's, at every length around the block edges", () => {
  for (let length = 0; length < 400; length++) {
    const bytes = randomBytes(length);
    expect(sha256HexSync(bytes), bytes.toString('hex')).toBe(digestOf(bytes).toString('hex'));
    expect(sha256FirstWord('한'.repeat(length))).toBe(digestOf('한'.repeat(length)).readUInt32BE());
  }
});
