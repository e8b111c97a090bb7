// Comparing two generations by their hashes, whatever their layouts. No chunk is needed for it.
import { BUCKET_COUNT } from './bucket.js';
import { areSameChunks, bucketTally, detailsChunksOf, pageOf, rootTally } from './details-index.js';
import { entryOf, type Generation, manifestIdOf } from './manifest.js';

export function allBuckets(): number[] {
  return Array.from({ length: BUCKET_COUNT }, (_, bucket) => bucket);
}

/** Its manifest and its page must have been read. */
export function holdsRecords(generation: Generation, bucket: number): boolean {
  return Boolean(entryOf(generation, bucket) ?? bucketTally(generation.details, bucket));
}

/** Keywords and patterns. The root of its details must have been read. */
export function sizeOf({ count, details }: Generation): number {
  return count + (rootTally(details)?.unlisted ?? 0);
}

export function sizeOfBucket(generation: Generation, bucket: number): number {
  return (entryOf(generation, bucket)?.count ?? 0) + (bucketTally(generation.details, bucket)?.unlisted ?? 0);
}

/**
 * Those of `buckets` whose keywords or details differ, the emptied ones included. With no `previous`, those that are
 * not empty. A shard manifest or a page of details that the two share need not have been read.
 */
export function changedBuckets(
  previous: Generation | undefined,
  next: Generation,
  buckets: readonly number[] = allBuckets(),
): number[] {
  if (!previous) return buckets.filter((bucket) => holdsRecords(next, bucket));
  return buckets.filter(
    (bucket) => !haveSameKeywords(previous, next, bucket) || !haveSameDetails(previous, next, bucket),
  );
}

/** The shards of `generation` whose manifests `other` does not share. */
export function unsharedShards(other: Generation, generation: Generation): number[] {
  return [...generation.shards.keys()].filter((shard) => !shareShard(other, generation, shard));
}

/** The buckets on the pages of details that the two do not share. Their roots must have been read. */
export function bucketsOnUnsharedPages(previous: Generation, next: Generation): number[] {
  return previous.details.root === next.details.root
    ? []
    : allBuckets().filter((bucket) => !sharePage(previous, next, bucket));
}

function sharePage(previous: Generation, next: Generation, bucket: number): boolean {
  return previous.details.pages?.get(pageOf(bucket))?.id === next.details.pages?.get(pageOf(bucket))?.id;
}

/** Fills in the shard manifests and the details that `like` has read. None of them ever changes. */
export function withPartsOf(like: Generation | undefined, generation: Generation): Generation {
  if (!like) return generation;
  const shards = generation.shards.map((shard, index) =>
    typeof shard === 'string' && shareShard(like, generation, index) ? like.shards[index] : shard,
  );
  const isShared = !generation.details.pages && like.details.root === generation.details.root;
  return { ...generation, shards, details: isShared ? like.details : generation.details };
}

/** Whether the two generations name the same manifest for a shard of `next`. */
function shareShard(previous: Generation, next: Generation, shard: number): boolean {
  const id = manifestIdOf(next.shards[shard]);
  return (
    id !== undefined &&
    previous.shards.length === next.shards.length &&
    id === manifestIdOf(previous.shards[shard])
  );
}

function haveSameKeywords(previous: Generation, next: Generation, bucket: number): boolean {
  if (shareShard(previous, next, bucket % next.shards.length)) return true;
  const old = entryOf(previous, bucket);
  const entry = entryOf(next, bucket);
  return old?.checksum === entry?.checksum && old?.count === entry?.count;
}

function haveSameDetails(previous: Generation, next: Generation, bucket: number): boolean {
  if (previous.details.root === next.details.root || sharePage(previous, next, bucket)) return true;
  return areSameChunks(detailsChunksOf(previous.details, bucket), detailsChunksOf(next.details, bucket));
}
