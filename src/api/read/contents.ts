// Reads what buckets hold, and how that differs between two versions.
import { type Details, POLICY_KEY } from '../../format/details.js';
import type { StoredBucket } from '../../format/v3/bucket.js';
import {
  type Content,
  changesOfContent,
  decodeContent,
  type EncodedContent,
  emptyContent,
  type KeywordChange,
  policyBucket,
} from '../../format/v3/content.js';
import { bucketTally, rootTally } from '../../format/v3/details-index.js';
import { holdsRecords, sizeOfBucket } from '../../format/v3/generation.js';
import type { Generation } from '../../format/v3/manifest.js';
import { Pacer, SLICE_WORK } from '../../support/pacer.js';
import { inRuns } from '../../support/tasks.js';
import type { ProgressOptions } from '../types.js';
import type { StoredDictionary } from './stored-dictionary.js';

/** About 10 ms of normalising, hashing or encoding. */
export const KEYWORDS_PER_SLICE = 8192;
/** Pacer work for one keyword of such a slice. */
export const KEYWORD_WORK = SLICE_WORK / KEYWORDS_PER_SLICE;
/** How many keywords of one version are held while those of the other are read. */
const COMPARED_KEYWORDS = 100_000;

export type Task = ProgressOptions & { signal: AbortSignal };

/** The manifests and pages of the buckets in question have been read. */
export interface StoredVersion {
  readonly storedDictionary: StoredDictionary;
  readonly generation: Generation;
}

export interface BucketChange {
  readonly bucket: number;
  /** What the bucket comes to hold. */
  readonly content: Content;
  /** The same, if it has been encoded already. */
  readonly encoded?: EncodedContent;
  readonly changes: readonly KeywordChange[];
}

/** Those of the buckets that are not empty, in no set order. */
export async function* readBuckets(
  { storedDictionary, generation }: StoredVersion,
  buckets: readonly number[],
  { signal, onProgress }: Task,
): AsyncGenerator<StoredBucket> {
  const pacer = new Pacer({ signal, background: true });
  const total = buckets.filter((bucket) => holdsRecords(generation, bucket)).length;
  let completed = 0;
  for await (const batch of storedDictionary.download(generation).readByShard(buckets, signal)) {
    for (const stored of batch) {
      yield stored;
      await pacer.spend(KEYWORD_WORK * sizeOfBucket(generation, stored.bucket));
    }
    completed += batch.length;
    onProgress?.({ phase: 'read', completed, total });
  }
}

/** Every bucket asked for, the empty ones included, in no set order. */
export async function* readContents(
  version: StoredVersion,
  buckets: readonly number[],
  task: Task,
): AsyncGenerator<[bucket: number, content: Content]> {
  const pacer = new Pacer({ signal: task.signal, background: true });
  for (const bucket of buckets) {
    if (holdsRecords(version.generation, bucket)) continue;
    yield [bucket, emptyContent()];
    // How many keywords the caller puts into it is not known here; this is a large dictionary's share.
    await pacer.spend(KEYWORD_WORK * 64);
  }
  for await (const stored of readBuckets(version, buckets, task))
    yield [stored.bucket, decodeContent(stored)];
}

/** Reads what it needs of the generation. One that is not in format 2 costs its root at most. */
export async function readPolicyDetails(
  version: StoredVersion,
  signal: AbortSignal,
): Promise<Details | undefined> {
  const { storedDictionary } = version;
  const rooted = await storedDictionary.complete(version.generation, signal, { buckets: [] });
  if (!rootTally(rooted.details)) return undefined;
  const buckets = [policyBucket()];
  const generation = await storedDictionary.complete(rooted, signal, { buckets });
  if (!bucketTally(generation.details, policyBucket())) return undefined;
  for await (const [, { details }] of readContents({ storedDictionary, generation }, buckets, { signal })) {
    return details.get(POLICY_KEY);
  }
  return undefined;
}

/** What becomes of these buckets on the way from one version to the other. */
export async function* compareVersions(
  from: StoredVersion,
  to: StoredVersion,
  buckets: readonly number[],
  { signal, onProgress }: Task,
): AsyncGenerator<BucketChange> {
  const readAll = async (version: StoredVersion, run: number[]): Promise<Map<number, Content>> => {
    const contents = new Map<number, Content>();
    for await (const [bucket, content] of readContents(version, run, { signal }))
      contents.set(bucket, content);
    return contents;
  };
  const sizeOf = (bucket: number): number =>
    Math.max(...[from, to].map(({ generation }) => sizeOfBucket(generation, bucket)));
  let completed = 0;
  for (const run of inRuns(buckets, COMPARED_KEYWORDS, sizeOf)) {
    const [before, after] = await Promise.all([readAll(from, run), readAll(to, run)]);
    for (const bucket of run) {
      const content = after.get(bucket) as Content;
      yield { bucket, content, changes: changesOfContent(before.get(bucket) as Content, content) };
    }
    completed += run.length;
    onProgress?.({ phase: 'read', completed, total: buckets.length });
  }
}
