// Manifests say which chunks make a version. Layout 1 lists all buckets in the generation's own manifest;
// layout 2 lists one manifest for each shard there. Both are read into the same shape.

import { newerFormat } from '../../support/errors.js';
import { corrupt, isCount, isHash, isObject, parseObject, toUtf8 } from '../stored-json.js';
import { isId } from '../version.js';
import { BUCKET_COUNT, type BucketEntry } from './bucket.js';
import { type DetailsIndex, NO_ROOT, unreadIndex } from './details-index.js';

export const MAX_SHARD_COUNT = 256;
/** About what the entries of all 4,096 buckets take, in one manifest or over a generation's shards. */
export const FULL_MANIFEST_BYTES = 720_000;

const BUCKET_NUMBER = /^(?:0|[1-9]\d{0,3})$/;
const EMPTY_ENTRY = '{"Chunks":null,"Count":0,"Checksum":""}';

/** The buckets of one shard. Layout 1 has a single one, which has no id. */
export interface ShardManifest {
  readonly id: string | undefined;
  readonly count: number;
  /** Only those that are not empty. */
  readonly buckets: ReadonlyMap<number, BucketEntry>;
}

export interface Generation {
  readonly version: string;
  readonly sequence: number;
  /** Of the keywords that Go sees. */
  readonly count: number;
  /** One for each shard. A string is the id of a manifest that has not been read. */
  readonly shards: readonly (ShardManifest | string)[];
  readonly details: DetailsIndex;
  /** Whether its manifest names the root of its details. Go's never do: they inherit it through the ledger. */
  readonly namesDetails: boolean;
  /** Present where it inherits some details. */
  readonly inheritance?: Inheritance;
}

export interface Inheritance {
  /** The sequence of our last commit before this one, or of an earlier one that names the same root. */
  readonly since: number;
  /** As stored. `details` has another once it is corrected for what Go removed. */
  readonly root: string;
  /** Which buckets that correction has covered: those that recent commits changed, or all. */
  readonly corrected?: 'recent' | 'all';
}

export interface ManifestName {
  readonly id: string;
  readonly shard: number;
  readonly shardCount: number;
}

export function unreadManifest({ shards }: Generation, shard: number): ManifestName | undefined {
  const id = shards[shard];
  return typeof id === 'string' ? { id, shard, shardCount: shards.length } : undefined;
}

export function isShardCount(value: unknown): value is number {
  return isCount(value) && value >= 1 && value <= MAX_SHARD_COUNT && (value & (value - 1)) === 0;
}

export function layoutOf(shardCount: number): 1 | 2 {
  return shardCount === 1 ? 1 : 2;
}

/** The shard whose hash tag holds a bucket's chunks. In layout 1 that is none: they are global keys. */
export function homeOf(bucket: number, shardCount: number): number | undefined {
  return shardCount === 1 ? undefined : bucket % shardCount;
}

export function manifestIdOf(shard: ShardManifest | string): string | undefined {
  return typeof shard === 'string' ? shard : shard.id;
}

/** The manifest of the bucket's shard must have been read. */
export function entryOf({ shards }: Generation, bucket: number): BucketEntry | undefined {
  return (shards[bucket % shards.length] as ShardManifest).buckets.get(bucket);
}

/** The manifest's own id and those of its chunks: what must be kept on its shard for it to be read. */
export function* idsNamedBy({ id, buckets }: ShardManifest): Generator<string> {
  if (id) yield id;
  for (const { chunkIds } of buckets.values()) yield* chunkIds;
}

export function makeShard(id: string | undefined, buckets: ReadonlyMap<number, BucketEntry>): ShardManifest {
  let count = 0;
  for (const entry of buckets.values()) count += entry.count;
  return { id, count, buckets };
}

/** A generation that names no details is given none here. */
export function decodeGeneration(bytes: Uint8Array, version: string): Generation {
  const what = `the manifest of version ${version}`;
  const { Version, Sequence, Count, Buckets, Layout, Shards, Details } = parseObject(bytes, what);
  if (Version !== version) throw corrupt(`${what} names another version`);
  if (!isCount(Sequence) || Sequence === 0) throw corrupt(`${what} has no valid sequence`);
  if (!isCount(Count)) throw corrupt(`${what} has no valid count`);
  const root = Details ?? NO_ROOT;
  if (root !== NO_ROOT && !isHash(root)) throw corrupt(`${what} has no valid root of details`);
  const details = { details: unreadIndex(root), namesDetails: Details !== undefined };
  const head = { version, sequence: Sequence, count: Count, ...details };

  if (Layout === undefined && Shards === undefined) {
    if (!Array.isArray(Buckets) || Buckets.length !== BUCKET_COUNT) {
      throw corrupt(`${what} does not list ${BUCKET_COUNT} buckets`);
    }
    const buckets = new Map<number, BucketEntry>();
    for (let bucket = 0; bucket < BUCKET_COUNT; bucket++) addEntry(buckets, bucket, Buckets[bucket], what);
    return { ...head, shards: [requireCount(makeShard(undefined, buckets), Count, what)] };
  }
  if (isObject(Layout) && isCount(Layout.Version) && Layout.Version > 2) {
    throw newerFormat(`The dictionary has layout ${Layout.Version}`);
  }
  if (
    !isObject(Layout) ||
    Layout.Version !== 2 ||
    !isShardCount(Layout.ShardCount) ||
    Layout.ShardCount < 2
  ) {
    throw corrupt(`${what} has no valid layout`);
  }
  if (!Array.isArray(Shards) || Shards.length !== Layout.ShardCount || !Shards.every(isId)) {
    throw corrupt(`${what} does not list ${Layout.ShardCount} shards`);
  }
  return { ...head, shards: Shards };
}

export function decodeShard(bytes: Uint8Array, id: string, shard: number, shardCount: number): ShardManifest {
  const what = `manifest ${id} of shard ${shard}`;
  const { ID, Shard, Buckets, Count } = parseObject(bytes, what);
  if (ID !== id) throw corrupt(`${what} names another id`);
  if (Shard !== shard) throw corrupt(`${what} names another shard`);
  if (!isObject(Buckets)) throw corrupt(`${what} lists no buckets`);
  const buckets = new Map<number, BucketEntry>();
  for (const [name, entry] of Object.entries(Buckets)) {
    const bucket = Number(name);
    if (!BUCKET_NUMBER.test(name) || bucket >= BUCKET_COUNT || bucket % shardCount !== shard) {
      throw corrupt(`${what} lists a bucket that does not belong there`);
    }
    addEntry(buckets, bucket, entry, what);
  }
  return requireCount(makeShard(id, buckets), Count, what);
}

/** The shards that have been read may not hold more than the total, nor less once all are read. */
export function requireShardCounts({ version, count, shards }: Generation): void {
  const read = shards.filter((shard) => typeof shard !== 'string');
  const sum = read.reduce((total, shard) => total + shard.count, 0);
  if (sum > count || (sum < count && read.length === shards.length)) {
    throw corrupt(`the counts of version ${version} do not add up`);
  }
}

function addEntry(buckets: Map<number, BucketEntry>, bucket: number, entry: unknown, what: string): void {
  if (isObject(entry) && isCount(entry.Count)) {
    const { Count: count, Checksum: checksum } = entry;
    const chunkIds = entry.Chunks ?? [];
    if (Array.isArray(chunkIds) && chunkIds.length <= count) {
      if (count === 0 && checksum === '') return;
      if (chunkIds.length > 0 && isHash(checksum) && chunkIds.every((id) => id === checksum || isHash(id))) {
        buckets.set(bucket, { chunkIds, count, checksum });
        return;
      }
    }
  }
  throw corrupt(`${what} has no valid entry for bucket ${bucket}`);
}

function requireCount(shard: ShardManifest, count: unknown, what: string): ShardManifest {
  if (shard.count !== count) throw corrupt(`the counts in ${what} do not add up`);
  return shard;
}

// Every string below is hex, so none needs escaping. Fields are in the order of Go's structs.

export function encodeGeneration(generation: Generation): Uint8Array {
  const { version, sequence, count, shards } = generation;
  let body: string;
  if (shards.length === 1) {
    const { buckets } = shards[0] as ShardManifest;
    body = `"Buckets":[${Array.from({ length: BUCKET_COUNT }, (_, bucket) => encodeEntry(buckets.get(bucket)))}]`;
  } else {
    const ids = JSON.stringify(shards.map(manifestIdOf));
    body = `"Layout":{"Version":2,"ShardCount":${shards.length}},"Shards":${ids}`;
  }
  const details = generation.namesDetails ? `,"Details":"${generation.details.root}"` : '';
  return toUtf8(`{"Version":"${version}","Sequence":${sequence},${body},"Count":${count}${details}}`);
}

export function encodeShard({ id, count, buckets }: ShardManifest, shard: number): Uint8Array {
  // Go sorts a map's keys as strings, as does `sort` without a comparator.
  const entries = [...buckets.keys()]
    .sort()
    .map((bucket) => `"${bucket}":${encodeEntry(buckets.get(bucket))}`);
  return toUtf8(`{"ID":"${id}","Shard":${shard},"Buckets":{${entries}},"Count":${count}}`);
}

function encodeEntry(entry: BucketEntry | undefined): string {
  if (!entry) return EMPTY_ENTRY;
  return `{"Chunks":["${entry.chunkIds.join('","')}"],"Count":${entry.count},"Checksum":"${entry.checksum}"}`;
}
