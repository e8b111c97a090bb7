// Works out what a write changes, from the leased version. Nothing here writes.
import { decodeBucket } from '../../../format/v3/bucket.js';
import { encodeContent } from '../../../format/v3/content.js';
import { NO_ROOT, unreadIndex } from '../../../format/v3/details-index.js';
import { allBuckets, changedBuckets } from '../../../format/v3/generation.js';
import { mergeSummaries, summarize } from '../../../format/v3/log.js';
import { type Generation, makeShard } from '../../../format/v3/manifest.js';
import { type BucketChange, readBuckets, type StoredVersion, type Task } from '../../read/contents.js';
import type { Draft, DraftedBucket } from './draft.js';
import type { Edit } from './edits.js';
import { growthOf } from './engine-limits.js';

/** Web Crypto hashes on another thread, and each wait for it costs more than the hash. */
const BUCKETS_ENCODED_AT_ONCE = 32;

/** Called again, with a later version, after each race that the write has lost. */
export type Drafter = (leased: StoredVersion, task: Task) => Promise<Draft>;

type Drafted = DraftedBucket & Pick<Draft, 'summary' | 'growth'>;

/** Keeps what it has drafted, and redoes only the buckets that other writers have changed since. */
export function drafting(edit: Edit): Drafter {
  const scope = edit.buckets ?? allBuckets();
  let last: { base: Generation; buckets: ReadonlyMap<number, Drafted> } | undefined;
  return async ({ storedDictionary, generation }, task) => {
    const base = await storedDictionary.complete(generation, task.signal, {
      like: last?.base,
      buckets: edit.buckets,
    });
    const stale = last ? changedBuckets(last.base, base, scope) : scope;
    const buckets = new Map(last?.buckets);
    for (const bucket of stale) buckets.delete(bucket);
    await draftInto(buckets, edit.compare({ storedDictionary, generation: base }, stale, task));
    last = { base, buckets };
    const drafted = [...buckets.values()];
    const growth = drafted.reduce((sum, { growth }) => sum + growth, 0);
    return {
      base,
      kept: base,
      fromScratch: false,
      buckets,
      growth,
      summary: mergeSummaries(drafted.map(({ summary }) => summary)),
    };
  };
}

/** Applies the edit to nothing. It reads no bucket of the leased version, and so counts all of that as removed. */
export function repairing(edit: Edit): Drafter {
  const drafter = drafting(edit);
  return async ({ storedDictionary, generation }, task) => {
    const blank = {
      ...withBlankShards(generation, generation.shards.length),
      details: unreadIndex(NO_ROOT),
      inheritance: undefined,
    };
    const draft = await drafter({ storedDictionary, generation: blank }, task);
    return { ...draft, fromScratch: true, summary: { ...draft.summary, removed: generation.count } };
  };
}

/** Details are global keys in every layout, so only the keywords move. */
export function resharding(shardCount: number): Drafter {
  return async ({ storedDictionary, generation }, task) => {
    const buckets = new Map<number, DraftedBucket>();
    const draft = {
      base: generation,
      kept: generation,
      fromScratch: false,
      buckets,
      summary: mergeSummaries([]),
      growth: 0,
    };
    if (shardCount === generation.shards.length) return draft;
    const source = await storedDictionary.complete(generation, task.signal);
    const keywords = { storedDictionary, generation: { ...source, details: unreadIndex(NO_ROOT) } };
    for await (const stored of readBuckets(keywords, allBuckets(), task)) {
      // Damage must not be copied into a new version.
      decodeBucket(stored);
      buckets.set(stored.bucket, { stored });
    }
    return { ...draft, kept: source, base: withBlankShards(source, shardCount), fromScratch: true };
  };
}

export function withBlankShards<Rest>(
  generation: Rest,
  shardCount: number,
): Rest & Pick<Generation, 'shards' | 'count'> {
  const shards = Array.from({ length: shardCount }, () => makeShard(undefined, new Map()));
  return { ...generation, count: 0, shards };
}

async function draftInto(
  buckets: Map<number, Drafted>,
  compared: AsyncIterable<BucketChange>,
): Promise<void> {
  const draft = async ({ bucket, content, encoded, changes }: BucketChange): Promise<void> => {
    const { stored, details } = encoded ?? (await encodeContent(bucket, content));
    buckets.set(bucket, { stored, details, summary: summarize(changes), growth: growthOf(changes) });
  };
  const waiting: BucketChange[] = [];
  for await (const change of compared) {
    if (change.changes.length > 0) waiting.push(change);
    if (waiting.length === BUCKETS_ENCODED_AT_ONCE) await Promise.all(waiting.splice(0).map(draft));
  }
  await Promise.all(waiting.map(draft));
}
