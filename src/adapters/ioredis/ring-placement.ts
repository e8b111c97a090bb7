// Where go-redis's Ring puts a key: rendezvous hashing of its hash tag over the shards' names.
import { toUtf8 } from '../../format/stored-json.js';
import { Checksum } from '../../runtime/engine/checksum.js';
import { hashTag } from '../redis/hash-tag.js';

const XORSHIFT_MULTIPLIER = 2685821657736338717n;
/** A dictionary has at most 257 tags, so this holds several and still cannot grow without bound. */
const REMEMBERED_TAGS = 4096;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);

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
  const digest = new Checksum().update(toUtf8(text)).digest();
  return new DataView(digest.buffer, digest.byteOffset).getBigUint64(0, true);
}
