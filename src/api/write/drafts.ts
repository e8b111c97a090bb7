// Works out what a write changes, from the leased version. Nothing here writes.

import {
  BUCKET_COUNT,
  decodeBucket,
  diffSorted,
  encodeBucket,
  type StoredBucket,
  sortUnique,
} from '../../format/v3/bucket.js';
import { entryOf, type Generation, makeShard } from '../../format/v3/manifest.js';
import { Pacer } from '../../support/pacer.js';
import { inRuns } from '../../support/tasks.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { type BucketedKeywords, KEYWORD_WORK, KEYWORDS_PER_SLICE, type Task } from './keyword-input.js';

export interface Draft {
  /** What the changes apply to, with the manifest of every shard that they touch. */
  readonly base: Pick<Generation, 'shards' | 'count'>;
  /** True where `base` is blank, and every shard is written whether or not it has a bucket. */
  readonly fromScratch: boolean;
  /** `undefined` empties a bucket. */
  readonly buckets: ReadonlyMap<number, StoredBucket | undefined>;
  readonly added: number;
  readonly removed: number;
}

export type Drafter = (storedDictionary: StoredDictionary, leased: Generation, task: Task) => Promise<Draft>;

const ALL_BUCKETS = (): number[] => Array.from({ length: BUCKET_COUNT }, (_, bucket) => bucket);

export function blankShards(shardCount: number): Draft['base'] {
  return { count: 0, shards: Array.from({ length: shardCount }, () => makeShard(undefined, new Map())) };
}

/** Reads only the buckets of the keywords named, and the manifests of their shards. */
export function editing(add: BucketedKeywords, remove: BucketedKeywords): Drafter {
  return async (storedDictionary, leased, task) => {
    const touched = new Set([...add.keys(), ...remove.keys()]);
    const shards = new Set(Array.from(touched, (bucket) => bucket % leased.shards.length));
    const base = await storedDictionary.readShards(leased, task.signal, shards);
    const draft = { base, fromScratch: false, buckets: new Map(), added: 0, removed: 0 };
    for await (const [bucket, old] of readKeywords(storedDictionary, base, [...touched], task)) {
      const unwanted = new Set(remove.get(bucket));
      const next = sortUnique(old.filter((keyword) => !unwanted.has(keyword)).concat(add.get(bucket) ?? []));
      const { added, removed } = diffSorted(old, next);
      if (added.length + removed.length === 0) continue;
      draft.added += added.length;
      draft.removed += removed.length;
      draft.buckets.set(bucket, next.length > 0 ? await encodeBucket(bucket, next) : undefined);
    }
    return draft;
  };
}

export function replacing(target: BucketedKeywords): Drafter {
  return async (storedDictionary, leased, task) => {
    const base = await storedDictionary.readShards(leased, task.signal);
    const buckets = await differingBuckets(base, target, task);
    const draft = { base, fromScratch: false, buckets, added: 0, removed: 0 };
    for await (const { added, removed } of diffBuckets(
      storedDictionary,
      base,
      target,
      [...buckets.keys()],
      task,
    )) {
      draft.added += added.length;
      draft.removed += removed.length;
    }
    return draft;
  };
}

/** Reads nothing of the leased version, and so counts all of it as removed. */
export function repairing(target: BucketedKeywords): Drafter {
  return async (_, leased, task) => {
    const base = blankShards(leased.shards.length);
    const buckets = await differingBuckets({ ...leased, ...base }, target, task);
    const added = [...buckets.values()].reduce((sum, stored) => sum + (stored?.entry.count ?? 0), 0);
    return { base, fromScratch: true, buckets, added, removed: leased.count };
  };
}

export function resharding(shardCount: number): Drafter {
  return async (storedDictionary, leased, task) => {
    const draft = { base: leased, fromScratch: false, buckets: new Map(), added: 0, removed: 0 };
    if (shardCount === leased.shards.length) return draft;
    const source = await storedDictionary.readShards(leased, task.signal);
    for await (const stored of readBuckets(storedDictionary, source, ALL_BUCKETS(), task)) {
      // Damage must not be copied into a new version.
      decodeBucket(stored);
      draft.buckets.set(stored.bucket, stored);
    }
    return { ...draft, base: blankShards(shardCount), fromScratch: true };
  };
}

/** The target's buckets, encoded, wherever their checksum is not the generation's. */
export async function differingBuckets(
  generation: Generation,
  target: BucketedKeywords,
  { signal }: Task,
): Promise<Map<number, StoredBucket | undefined>> {
  const pacer = new Pacer({ signal, background: true });
  const differing = new Map<number, StoredBucket | undefined>();
  const sizeOf = (bucket: number): number => target.get(bucket)?.length ?? 0;
  const encode = async (bucket: number): Promise<void> => {
    const keywords = target.get(bucket);
    const stored = keywords && (await encodeBucket(bucket, sortUnique(keywords)));
    if (stored?.entry.checksum !== entryOf(generation, bucket)?.checksum) differing.set(bucket, stored);
  };
  // Side by side, since Web Crypto hashes on another thread and each wait for it costs more than the hash.
  for (const run of inRuns(ALL_BUCKETS(), KEYWORDS_PER_SLICE, sizeOf)) {
    await Promise.all(run.map(encode));
    await pacer.spend(KEYWORD_WORK * run.reduce((sum, bucket) => sum + sizeOf(bucket), 0));
  }
  return differing;
}

export async function* diffBuckets(
  storedDictionary: StoredDictionary,
  generation: Generation,
  target: BucketedKeywords,
  buckets: number[],
  task: Task,
): AsyncGenerator<ReturnType<typeof diffSorted>> {
  for await (const [bucket, old] of readKeywords(storedDictionary, generation, buckets, task)) {
    yield diffSorted(old, sortUnique(target.get(bucket) ?? []));
  }
}

/** Every bucket asked for, the empty ones included, in no set order. */
async function* readKeywords(
  storedDictionary: StoredDictionary,
  generation: Generation,
  buckets: number[],
  task: Task,
): AsyncGenerator<[bucket: number, keywords: string[]]> {
  const pacer = new Pacer({ signal: task.signal, background: true });
  for (const bucket of buckets) {
    if (entryOf(generation, bucket)) continue;
    yield [bucket, []];
    // How many keywords the caller puts into it is not known here; this is a large dictionary's share.
    await pacer.spend(KEYWORD_WORK * 64);
  }
  for await (const stored of readBuckets(storedDictionary, generation, buckets, task)) {
    yield [stored.bucket, decodeBucket(stored)];
  }
}

async function* readBuckets(
  storedDictionary: StoredDictionary,
  generation: Generation,
  buckets: number[],
  { signal, onProgress }: Task,
): AsyncGenerator<StoredBucket> {
  const pacer = new Pacer({ signal, background: true });
  const total = buckets.filter((bucket) => entryOf(generation, bucket)).length;
  let completed = 0;
  for await (const batch of storedDictionary.download(generation).readByShard(buckets, signal)) {
    for (const stored of batch) {
      yield stored;
      await pacer.spend(KEYWORD_WORK * stored.entry.count);
    }
    completed += batch.length;
    onProgress?.({ phase: 'read', completed, total });
  }
}
