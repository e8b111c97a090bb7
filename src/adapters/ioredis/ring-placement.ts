// Where go-redis's Ring puts a key: rendezvous hashing of its hash tag over the shards' names.
import { hashTag } from '../redis/hash-tag.js';

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const XORSHIFT_MULTIPLIER = 2685821657736338717n;
/** A dictionary has at most 257 tags, so this holds several and still cannot grow without bound. */
const REMEMBERED_TAGS = 4096;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap((value << bits) | (wrap(value) >> (64n - bits)));
const round = (lane: bigint, input: bigint): bigint => wrap(rotate(lane + input * PRIME_2, 31n) * PRIME_1);

/** Returns the function that gives the name of the shard that holds a key. */
export function ringPlacement(shardNames: readonly string[]): (key: string) => string {
  const shardHashes = shardNames.map(xxh64);
  const placed = new Map<string, string>();
  return (key) => {
    const tag = hashTag(key);
    let name = placed.get(tag);
    if (name === undefined) {
      const tagHash = xxh64(tag);
      const scores = shardHashes.map((shardHash) => xorshiftStar(tagHash ^ shardHash));
      name = shardNames[scores.reduce((best, score, index) => (score > scores[best] ? index : best), 0)];
      if (placed.size === REMEMBERED_TAGS) placed.clear();
      placed.set(tag, name);
    }
    return name;
  };
}

function xorshiftStar(seed: bigint): bigint {
  let value = seed ^ (seed >> 12n);
  value ^= wrap(value << 25n);
  value ^= value >> 27n;
  return wrap(value * XORSHIFT_MULTIPLIER);
}

/** XXH64 of the text's UTF-8 bytes, with seed 0. */
export function xxh64(text: string): bigint {
  const bytes = new TextEncoder().encode(text);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const striped = bytes.length - (bytes.length % 32);
  let hash = (striped > 0 ? hashStripes(view, striped) : PRIME_5) + BigInt(bytes.length);
  let at = striped;
  for (; at + 8 <= bytes.length; at += 8) {
    hash = wrap(rotate(hash ^ round(0n, view.getBigUint64(at, true)), 27n) * PRIME_1 + PRIME_4);
  }
  if (at + 4 <= bytes.length) {
    hash = wrap(rotate(hash ^ (BigInt(view.getUint32(at, true)) * PRIME_1), 23n) * PRIME_2 + PRIME_3);
    at += 4;
  }
  for (; at < bytes.length; at++) hash = wrap(rotate(hash ^ (BigInt(bytes[at]) * PRIME_5), 11n) * PRIME_1);
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return hash ^ (hash >> 32n);
}

function hashStripes(view: DataView, length: number): bigint {
  let lanes = [PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1].map(wrap);
  for (let at = 0; at < length; at += 32) {
    lanes = lanes.map((lane, index) => round(lane, view.getBigUint64(at + index * 8, true)));
  }
  const merged = rotate(lanes[0], 1n) + rotate(lanes[1], 7n) + rotate(lanes[2], 12n) + rotate(lanes[3], 18n);
  return lanes.reduce((hash, lane) => wrap((hash ^ round(0n, lane)) * PRIME_1 + PRIME_4), merged);
}
