// A version that Go made inherits the details of our last commit. Go leaves a keyword's line of details behind when it
// removes the keyword, and that line must not apply again if Go adds the keyword back. So whoever reads such a version
// corrects its details in memory, from the versions in between that can still be seen. Our next write stores the result.
import { type Details, isListed, NO_DETAILS } from '../../format/details.js';
import {
  type Content,
  encodeContent,
  nearEntriesOf,
  recordsIn,
  toContent,
  withPlainEntry,
} from '../../format/v3/content.js';
import {
  areSameChunks,
  bucketTally,
  type DetailsValue,
  detailsChunksOf,
  NO_ROOT,
  unreadIndex,
  withUnstoredChunks,
} from '../../format/v3/details-index.js';
import { allBuckets, withPartsOf } from '../../format/v3/generation.js';
import { entryOf, type Generation, type Inheritance } from '../../format/v3/manifest.js';
import { dictionaryIdOf } from '../../format/version.js';
import { AcorError } from '../../support/errors.js';
import { inRuns } from '../../support/tasks.js';
import { CommitLog } from '../history/commit-log.js';
import { foreignVersion, versionGone } from '../write/refusals.js';
import { readContents, type StoredVersion } from './contents.js';

/** Each costs a manifest, which a cold start would otherwise not read. */
const MAX_EARLIER_VERSIONS = 16;
const BUCKETS_AT_ONCE = 512;

interface Known {
  /** A generation in memory. What was corrected in it stays so. */
  readonly like?: Generation;
  /** The details in the version of `like`, or `undefined` for a keyword that it lacks. */
  readonly servedDetails?: (key: string) => Details | undefined;
  /** Looks into every bucket where the earlier versions do not say which ones Go changed. */
  readonly isForWrite?: boolean;
}

export async function withCorrectedDetails(
  { storedDictionary, generation }: StoredVersion,
  signal: AbortSignal,
  { like, servedDetails, isForWrite }: Known = {},
): Promise<Generation> {
  const { inheritance, sequence } = generation;
  if (!inheritance || inheritance.corrected === 'all' || (inheritance.corrected && !isForWrite))
    return generation;
  const start = !inheritance.corrected && like && leadsTo(like, generation, inheritance) ? like : undefined;
  const served = start && servedDetails;
  const own = { ...generation, details: (start ?? generation).details };
  const current = { storedDictionary, generation: await storedDictionary.complete(own, signal, { like }) };
  const { details } = current.generation;

  // `start` need not be read again where it is known which keywords it lacked.
  const next = start && start.sequence + Number(Boolean(served) || start.inheritance?.corrected === 'all');
  const oldest = inheritance.corrected ? sequence : (next ?? inheritance.since);
  const earlier = await readEarlier(current, oldest, signal);
  const compared = start ? [...earlier, await readKeywordsOf(current, start, signal)] : earlier;
  const seesAll = compared.some(
    (other) => other && (other.namesDetails || other.inheritance?.corrected === 'all'),
  );
  const isSuspect = (bucket: number): boolean =>
    compared.some((other) => other && !haveSameChunks(other, current.generation, bucket)) ||
    // Tallies count the keywords that need `near`, and have to be right for a listing too.
    (!seesAll && (isForWrite || (!start && Boolean(bucketTally(details, bucket)?.nearKeywords))));
  const suspects = allBuckets().filter(
    (bucket) => detailsChunksOf(details, bucket).length > 0 && isSuspect(bucket),
  );

  const corrected = new Map<number, readonly DetailsValue[]>();
  for (const run of inRuns(suspects, BUCKETS_AT_ONCE, () => 1)) {
    const stayed = await readStayed(current, earlier, run, signal);
    for await (const [bucket, content] of readContents(current, run, { signal })) {
      const hasStayed = (keyword: string, line: Details): boolean =>
        (stayed.get(bucket)?.has(keyword) ?? true) && (!served || served(keyword) === line);
      const chunks = (await encodeContent(bucket, withoutLapsed(content, hasStayed))).details;
      if (!areSameChunks(chunks, detailsChunksOf(details, bucket))) corrected.set(bucket, chunks);
    }
  }
  return {
    ...current.generation,
    details: await withUnstoredChunks(details, corrected),
    inheritance: { ...inheritance, corrected: seesAll || isForWrite ? 'all' : 'recent' },
  };
}

/** Another stored version of the same dictionary, whole and corrected. `like` is that version, if it was read before. */
export async function readOldVersion(
  { storedDictionary, generation: active }: StoredVersion,
  version: string,
  signal: AbortSignal,
  like?: Generation,
): Promise<StoredVersion> {
  if (dictionaryIdOf(version) !== dictionaryIdOf(active.version)) throw foreignVersion(version);
  const found = await storedDictionary.findGeneration(version, signal, true);
  if (!found) throw versionGone(version);
  const corrected = like ?? (await withCorrectedDetails({ storedDictionary, generation: found }, signal));
  return {
    storedDictionary,
    generation: await storedDictionary.complete(corrected, signal, { like: active }),
  };
}

/** Whether only Go has committed between the two, and `like` needs no correction of its own. */
function leadsTo(like: Generation, next: Generation, { since, root }: Inheritance): boolean {
  const rootOfLike = like.inheritance?.corrected
    ? like.inheritance.root
    : like.namesDetails && like.details.root;
  const isBetween = like.sequence >= since && like.sequence < next.sequence;
  return dictionaryIdOf(like.version) === dictionaryIdOf(next.version) && isBetween && rootOfLike === root;
}

function haveSameChunks(one: Generation, other: Generation, bucket: number): boolean {
  return entryOf(one, bucket)?.checksum === entryOf(other, bucket)?.checksum;
}

/** The stored versions before this one, newest first, back to our last commit or to `oldest`. */
async function readEarlier(
  current: StoredVersion,
  oldest: number,
  signal: AbortSignal,
): Promise<Generation[]> {
  const { storedDictionary, generation } = current;
  const newest = generation.sequence - 1;
  if (oldest > newest) return [];
  const log = new CommitLog(storedDictionary, generation, signal);
  const earlier: Generation[] = [];
  for (const { version } of await log.read(newest, Math.max(oldest, newest + 1 - MAX_EARLIER_VERSIONS))) {
    const found = await unlessLost(storedDictionary.findGeneration(version, signal));
    const read =
      found &&
      (await readKeywordsOf({ ...current, generation: earlier.at(-1) ?? generation }, found, signal));
    if (read) earlier.push(read);
    if (found?.namesDetails) break;
  }
  return earlier;
}

/** `other` with all its manifests, and without details. */
function readKeywordsOf(
  like: StoredVersion,
  other: Generation,
  signal: AbortSignal,
): Promise<Generation | undefined> {
  const keywords = { ...withPartsOf(like.generation, other), details: unreadIndex(NO_ROOT) };
  return unlessLost(like.storedDictionary.readShards(keywords, signal));
}

/** For each bucket that has differed, the keywords that it had in all the earlier versions. */
async function readStayed(
  { storedDictionary, generation: current }: StoredVersion,
  earlier: readonly Generation[],
  buckets: readonly number[],
  signal: AbortSignal,
): Promise<Map<number, Set<string>>> {
  const stayed = new Map<number, Set<string>>();
  const read = async (generation: Generation, later: Generation): Promise<void> => {
    const differing = buckets.filter((bucket) => !haveSameChunks(generation, later, bucket));
    for await (const [bucket, { keys }] of readContents({ storedDictionary, generation }, differing, {
      signal,
    })) {
      const inLater = stayed.get(bucket);
      stayed.set(bucket, new Set(inLater ? keys.filter((key) => inLater.has(key)) : keys));
    }
  };
  for (const [i, generation] of earlier.entries())
    await unlessLost(read(generation, earlier[i - 1] ?? current));
  return stayed;
}

/** A keyword that has been away keeps only its entries with `near`, which Go never saw. */
function withoutLapsed(content: Content, hasStayed: (keyword: string, line: Details) => boolean): Content {
  const records = recordsIn(content);
  const addedByGo = new Set(content.addedByGo);
  for (const [key, line] of content.details) {
    const isPresent = records.has(key);
    if (!isListed(key, line) || (isPresent && hasStayed(key, line))) continue;
    const kept = nearEntriesOf(key, line);
    if (isPresent) addedByGo.add(key);
    if (isPresent || kept !== NO_DETAILS) records.set(key, isPresent ? withPlainEntry(key, kept) : kept);
  }
  return { ...toContent(records), addedByGo };
}

/** An earlier version may be pruned while it is read, or be damaged. It then says nothing. */
async function unlessLost<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof AcorError && error.code === 'CORRUPT') return undefined;
    throw error;
  }
}
