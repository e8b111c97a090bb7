// What a write has worked out, and the buckets of the version that it would make.
import { NO_KEYWORDS, type StoredBucket } from '../../../format/v3/bucket.js';
import { type DetailsValue, joinDetailsChunks } from '../../../format/v3/details-index.js';
import { allBuckets } from '../../../format/v3/generation.js';
import type { Summary } from '../../../format/v3/log.js';
import type { Generation } from '../../../format/v3/manifest.js';
import { readBuckets, type StoredVersion } from '../../read/contents.js';
import type { WriteResult } from '../types.js';

export interface DraftedBucket {
  /** `undefined` where it has no keyword that Go sees. */
  readonly stored: StoredBucket | undefined;
  /** Absent where the bucket only moves to another shard. */
  readonly details?: readonly DetailsValue[];
}

export interface Draft extends Pick<WriteResult, 'warnings' | 'skipped'> {
  /** What the changes apply to, with the manifest and the page of every bucket that they touch. */
  readonly base: Generation;
  /** Where the buckets that are not rewritten can be read. It differs from `base` in a reshard. */
  readonly kept: Generation;
  /** True where `base` has blank shards, and every one is written whether or not it has a bucket. */
  readonly fromScratch: boolean;
  readonly buckets: ReadonlyMap<number, DraftedBucket>;
  readonly summary: Summary;
  /** See `growthOf`. */
  readonly growth: number;
}

export function isRewritten({ buckets }: Draft, bucket: number): boolean {
  return buckets.get(bucket)?.details !== undefined;
}

export function* rewrittenBuckets(
  { buckets }: Draft,
  wanted: Iterable<number> = buckets.keys(),
): Generator<StoredBucket> {
  for (const bucket of wanted) {
    const { stored = { bucket, entry: NO_KEYWORDS, chunks: [] }, details } = buckets.get(bucket) ?? {};
    if (details) yield { ...stored, details: joinDetailsChunks(details.map(({ bytes }) => bytes)) };
  }
}

export async function* keptBuckets(
  { storedDictionary }: StoredVersion,
  draft: Draft,
  signal: AbortSignal,
  isWanted: (generation: Generation, bucket: number) => boolean = () => true,
): AsyncGenerator<StoredBucket> {
  const generation = await storedDictionary.complete(draft.kept, signal);
  const kept = allBuckets().filter((bucket) => !isRewritten(draft, bucket) && isWanted(generation, bucket));
  yield* readBuckets({ storedDictionary, generation }, kept, { signal });
}

export async function* bucketsAfter(
  leased: StoredVersion,
  draft: Draft,
  signal: AbortSignal,
): AsyncGenerator<StoredBucket> {
  yield* rewrittenBuckets(draft);
  yield* keptBuckets(leased, draft, signal);
}
