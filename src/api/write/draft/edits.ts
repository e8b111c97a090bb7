// What each kind of write does to a bucket. An object sets all of its entry's details, and a string keeps them.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  NO_DETAILS,
  withEntry,
  withoutEntry,
} from '../../../format/details.js';
import type { Entry } from '../../../format/entry.js';
import { sortUnique } from '../../../format/v3/bucket.js';
import {
  type Content,
  changesOfContent,
  detailsOf,
  type EncodedContent,
  emptyContent,
  encodeContent,
  toContent,
} from '../../../format/v3/content.js';
import { detailsChunksOf, haveSameIds } from '../../../format/v3/details-index.js';
import { changedBuckets } from '../../../format/v3/generation.js';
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
import { type BucketedInput, type BucketInput, keywordsOf } from './keyword-input.js';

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
    buckets: [...new Set([...add.keys(), ...remove.keys()])],
    async *compare(base, buckets, task) {
      for await (const [bucket, old] of readContents(base, buckets, task)) {
        const content = editedContent(old, add.get(bucket), remove.get(bucket));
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
        const content = replacedContent(old, target.get(bucket));
        const isAsEncoded = old.details.size === 0 || !target.get(bucket)?.strings.length;
        const encoded = isAsEncoded ? differing.get(bucket) : undefined;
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
 * A keyword that is given only as a string keeps all its entries, as it does when Go replaces the list: a program
 * that reads the keywords and writes them back has changed nothing.
 */
export function replacedContent(old: Content, input: BucketInput | undefined): Content {
  if (!input) return emptyContent();
  if (old.details.size === 0 && input.objects.size === 0) {
    return { keywords: sortUnique(input.strings), details: old.details };
  }
  const before = recordsIn(old);
  const records = new Map(input.objects);
  for (const keyword of input.strings) {
    const given = input.objects.get(keyword);
    const had = before.get(keyword) ?? NO_DETAILS;
    records.set(keyword, given === undefined ? had : withPlainEntry(keyword, given, had));
  }
  return toContent(records);
}

function editedContent(old: Content, add: BucketInput | undefined, remove: BucketInput | undefined): Content {
  const records = recordsIn(old);
  const change = (objects: BucketInput['objects'] | undefined, apply: typeof withEntry): void => {
    for (const [keyword, given] of objects ?? []) {
      const had = records.get(keyword);
      const entries = decodeDetails(keyword, given).reduce<Entry[]>(
        (entries, entry) => apply(entries, entry),
        had === undefined ? [] : decodeDetails(keyword, had),
      );
      if (entries.length > 0) records.set(keyword, encodeDetails(entries));
      else records.delete(keyword);
    }
  };
  const added = new Set(add?.strings);
  for (const keyword of remove?.strings ?? []) if (!added.has(keyword)) records.delete(keyword);
  change(remove?.objects, withoutEntry);
  change(add?.objects, withEntry);
  for (const keyword of added)
    records.set(keyword, withPlainEntry(keyword, records.get(keyword) ?? NO_DETAILS));
  return toContent(records);
}

/** Adds the entry that follows the list's case policy, unless it is there. It gets the details that it has in `had`. */
function withPlainEntry(keyword: string, details: Details, had = NO_DETAILS): Details {
  if (details === NO_DETAILS) return details;
  const isPlain = ({ caseSensitive }: Entry): boolean => !caseSensitive;
  const entries = decodeDetails(keyword, details);
  if (entries.some(isPlain)) return details;
  return encodeDetails([...entries, decodeDetails(keyword, had).find(isPlain) ?? { keyword }]);
}

function recordsIn(content: Content): Map<string, Details> {
  return new Map(content.keywords.map((keyword) => [keyword, detailsOf(content, keyword)]));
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
    const input = target.get(bucket);
    return input ? keywordsOf(input).length : 0;
  };
  const encode = async (bucket: number): Promise<void> => {
    const input = target.get(bucket);
    const encoded = await encodeContent(bucket, replacedContent(emptyContent(), input));
    const stays =
      encoded.stored?.entry.checksum === entryOf(generation, bucket)?.checksum &&
      (!input?.objects.size || haveSameIds(encoded.details, detailsChunksOf(generation.details, bucket)));
    if (!stays) differing.set(bucket, encoded);
  };
  const candidates = buckets.filter((bucket) => target.has(bucket) || entryOf(generation, bucket));
  // Side by side, since Web Crypto hashes on another thread and each wait for it costs more than the hash.
  for (const run of inRuns(candidates, KEYWORDS_PER_SLICE, sizeOf)) {
    await Promise.all(run.map(encode));
    await pacer.spend(KEYWORD_WORK * run.reduce((sum, bucket) => sum + sizeOf(bucket), 0));
  }
  return differing;
}
