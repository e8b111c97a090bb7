// What each kind of write does to a bucket. An object sets all of its entry's details, and a string keeps them.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  isPatternKey,
  NO_DETAILS,
  POLICY_KEY,
  withEntries,
  withoutEntries,
} from '../../../format/details.js';
import { sortUnique } from '../../../format/v3/bucket.js';
import {
  type Content,
  changesOfContent,
  type EncodedContent,
  emptyContent,
  encodeContent,
  nearEntriesOf,
  recordsIn,
  toContent,
  withPlainEntry,
} from '../../../format/v3/content.js';
import { areSameChunks, bucketTally, detailsChunksOf } from '../../../format/v3/details-index.js';
import { changedBuckets, holdsRecords } from '../../../format/v3/generation.js';
import { entryOf } from '../../../format/v3/manifest.js';
import { Pacer } from '../../../support/pacer.js';
import { inRuns } from '../../../support/tasks.js';
import {
  type BucketChange,
  compareVersions,
  KEYWORD_WORK,
  KEYWORDS_PER_SLICE,
  readContents,
  type StoredVersion,
  type Task,
} from '../../read/contents.js';
import { type BucketedInput, type BucketInput, keysOf } from './keyword-input.js';

/** What becomes of a bucket depends on that bucket alone, so a write that lost a race need redo only a few. */
export interface Edit {
  /** The buckets that it can change. Absent for all. */
  readonly buckets?: readonly number[];
  /** Compares these buckets of `base` with what they become. It may leave out those that stay. */
  compare(base: StoredVersion, buckets: readonly number[], task: Task): AsyncIterable<BucketChange>;
}

/** Reads only the buckets of the keywords named. */
export function editing(add: BucketedInput, remove: BucketedInput): Edit {
  return {
    buckets: [...new Set([...add.buckets.keys(), ...remove.buckets.keys()])],
    async *compare(base, buckets, task) {
      for await (const [bucket, old] of readContents(base, buckets, task)) {
        const content = editedContent(old, add.buckets.get(bucket), remove.buckets.get(bucket));
        yield { bucket, content, changes: changesOfContent(old, content) };
      }
    },
  };
}

/** Reads only the buckets whose hashes differ from the target's. */
export function replacing(target: BucketedInput): Edit {
  return {
    async *compare(base, buckets, task) {
      const differing = await differingBuckets(base, target, buckets, task);
      for await (const [bucket, old] of readContents(base, [...differing.keys()], task)) {
        const content = replacedContent(old, target, bucket);
        const mayKeepDetails =
          target.buckets.get(bucket)?.strings.length || bucketTally(base.generation.details, bucket);
        const encoded = old.details.size > 0 && mayKeepDetails ? undefined : differing.get(bucket);
        yield { bucket, content, encoded, changes: changesOfContent(old, content) };
      }
    },
  };
}

/** Makes the entries exactly those of another version. */
export function restoring(target: StoredVersion): Edit {
  return {
    compare: (base, buckets, task) =>
      compareVersions(base, target, changedBuckets(base.generation, target.generation, buckets), task),
  };
}

/**
 * A keyword that is given only as a string keeps all its entries, and a list of strings alone keeps the patterns and
 * the entries with `near`, as when Go replaces the list: reading the keywords and writing them back changes nothing.
 */
export function replacedContent(old: Content, target: BucketedInput, bucket: number): Content {
  const input = target.buckets.get(bucket);
  const strings = input?.strings ?? [];
  if (old.details.size === 0 && !input?.objects.size && !input?.policy) {
    return { keys: sortUnique(strings), details: old.details };
  }
  const before = recordsIn(old);
  const records = new Map(input?.objects);
  for (const [key, had] of before) {
    if (key === POLICY_KEY) records.set(key, had);
    else if (!target.setsDetails) {
      const kept = isPatternKey(key) ? had : nearEntriesOf(key, had);
      if (kept) records.set(key, kept);
    }
  }
  for (const keyword of new Set(strings)) {
    const given = input?.objects.get(keyword);
    const had = before.get(keyword) ?? NO_DETAILS;
    records.set(keyword, given === undefined ? had : withPlainEntry(keyword, given, had));
  }
  return withPolicy(records, input, old);
}

function editedContent(old: Content, add: BucketInput | undefined, remove: BucketInput | undefined): Content {
  const records = recordsIn(old);
  const change = (objects: BucketInput['objects'] | undefined, apply: typeof withEntries): void => {
    for (const [key, given] of objects ?? []) {
      const had = records.get(key);
      const entries = apply(had === undefined ? [] : decodeDetails(key, had), decodeDetails(key, given));
      if (entries.length > 0) records.set(key, encodeDetails(entries));
      else records.delete(key);
    }
  };
  const added = new Set(add?.strings);
  for (const keyword of remove?.strings ?? []) if (!added.has(keyword)) records.delete(keyword);
  change(remove?.objects, withoutEntries);
  change(add?.objects, withEntries);
  for (const keyword of added)
    records.set(keyword, withPlainEntry(keyword, records.get(keyword) ?? NO_DETAILS));
  return withPolicy(records, add, old);
}

function withPolicy(records: Map<string, Details>, input: BucketInput | undefined, old: Content): Content {
  if (input?.policy) records.set(POLICY_KEY, input.policy);
  else if (input?.policy === null) records.delete(POLICY_KEY);
  return toContent(records, old);
}

/** The target's buckets, encoded as if their strings had no details, wherever the hashes do not show them to stay. */
async function differingBuckets(
  { generation }: StoredVersion,
  target: BucketedInput,
  buckets: readonly number[],
  { signal }: Task,
): Promise<Map<number, EncodedContent>> {
  const pacer = new Pacer({ signal, background: true });
  const differing = new Map<number, EncodedContent>();
  const sizeOf = (bucket: number): number => {
    const input = target.buckets.get(bucket);
    return input ? keysOf(input).length : 0;
  };
  const encode = async (bucket: number): Promise<void> => {
    const input = target.buckets.get(bucket);
    const encoded = await encodeContent(bucket, replacedContent(emptyContent(), target, bucket));
    const mayChangeDetails =
      input?.objects.size ||
      input?.policy !== undefined ||
      (target.setsDetails && bucketTally(generation.details, bucket));
    const stays =
      encoded.stored?.entry.checksum === entryOf(generation, bucket)?.checksum &&
      (!mayChangeDetails || areSameChunks(encoded.details, detailsChunksOf(generation.details, bucket)));
    if (!stays) differing.set(bucket, encoded);
  };
  const candidates = buckets.filter(
    (bucket) => target.buckets.has(bucket) || holdsRecords(generation, bucket),
  );
  // Side by side, since Web Crypto hashes on another thread and each wait for it costs more than the hash.
  for (const run of inRuns(candidates, KEYWORDS_PER_SLICE, sizeOf)) {
    await Promise.all(run.map(encode));
    await pacer.spend(KEYWORD_WORK * run.reduce((sum, bucket) => sum + sizeOf(bucket), 0));
  }
  return differing;
}
