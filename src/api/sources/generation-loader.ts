// Builds a generation's matcher, downloading only the buckets that differ from a version that is in memory.
import type { Details } from '../../format/details.js';
import { BUCKET_COUNT, type StoredBucket } from '../../format/v3/bucket.js';
import {
  bucketsOnUnsharedPages,
  changedBuckets,
  holdsRecords,
  sizeOf,
  unsharedShards,
} from '../../format/v3/generation.js';
import { entryOf, type Generation, layoutOf } from '../../format/v3/manifest.js';
import { dictionaryIdOf } from '../../format/version.js';
import { type BucketChunks, knowsBuckets, loadBuckets } from '../../runtime/matcher/buckets.js';
import { changeMatcher, detailsIn } from '../../runtime/matcher/changes.js';
import { AcorError } from '../../support/errors.js';
import { compareVersions } from '../read/contents.js';
import { withCorrectedDetails } from '../read/inherited-details.js';
import { readDetailsIndex } from '../read/stored-details.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { describePatch } from './patched-version.js';
import type { LoadContext, LoadedVersion, LoadFacts } from './version-source.js';

/** Patching a matcher that came from a file downloads each changed bucket twice, as it was and as it is. */
const MAX_COMPARED_BUCKETS = BUCKET_COUNT / 4;

export async function loadGeneration(
  storedDictionary: StoredDictionary,
  stored: Generation,
  caseSensitive: boolean,
  context: LoadContext,
): Promise<LoadedVersion> {
  const { signal, background } = context;
  const previous = context.previous?.matcher.caseSensitive === caseSensitive ? context.previous : undefined;
  const root = await withCorrectedDetails({ storedDictionary, generation: stored }, signal, {
    like: previous?.generation,
    servedDetails: previous && ((key) => detailsIn(previous.matcher, key)),
  });
  const base = previous && knowsBuckets(previous.matcher) ? previous : undefined;
  const patched = previous && !base && (await patch(storedDictionary, previous, root, context));
  if (patched) return patched;

  const generation = await storedDictionary.complete(root, signal, { like: previous?.generation });
  const changed = changedBuckets(base?.generation, generation);
  const facts = factsOf(generation, changed, base !== undefined);
  context.onShards(facts.downloadedShards);
  const batches = toBuilderInput(
    storedDictionary.download(generation).readByShard(changed, signal),
    changed.filter((bucket) => !holdsRecords(generation, bucket)),
  );
  const { version, sequence } = generation;
  const { preset } = storedDictionary.settings;
  const options = { version, signal, background, caseSensitive, preset, previous: base?.matcher };
  return describePatch({
    version,
    sequence,
    generation,
    matcher: await loadBuckets(batches, options),
    facts,
  });
}

/**
 * A matcher from a cache does not know its buckets, so the store is asked what the changed ones held before. Gives
 * `undefined` where that version is gone or too much has changed.
 */
async function patch(
  storedDictionary: StoredDictionary,
  previous: LoadedVersion,
  root: Generation,
  { signal, background, onShards }: LoadContext,
): Promise<LoadedVersion | undefined> {
  const { version, sequence } = root;
  if (dictionaryIdOf(previous.version) !== dictionaryIdOf(version)) return undefined;
  try {
    const found = previous.generation ?? (await storedDictionary.findGeneration(previous.version, signal));
    if (!found) return undefined;
    const served = await withCorrectedDetails({ storedDictionary, generation: found }, signal);
    const compared = await readUnsharedParts(storedDictionary, served, root, signal);
    const changed = changedBuckets(...compared);
    if (changed.length > MAX_COMPARED_BUCKETS) return undefined;
    const old = await storedDictionary.complete(compared[0], signal, { buckets: changed });
    const generation = await storedDictionary.complete(compared[1], signal, { like: old, buckets: changed });
    const facts = factsOf(generation, changed, true);
    onShards(facts.downloadedShards);
    const [from, to] = [old, generation].map((generation) => ({ storedDictionary, generation }));
    const changes = new Map<string, Details | undefined>();
    for await (const bucket of compareVersions(from, to, changed, { signal })) {
      for (const { keyword, after } of bucket.changes) changes.set(keyword, after);
    }
    const matcher = await changeMatcher(previous.matcher, changes, { version, signal, background });
    return matcher.size === sizeOf(generation)
      ? describePatch({ version, sequence, generation, matcher, facts })
      : undefined;
  } catch (error) {
    // If the damage is in the new version, loading it whole will say so.
    if (error instanceof AcorError && error.code === 'CORRUPT') return undefined;
    throw error;
  }
}

/** Reads only the shard manifests and the pages of details in which the two differ. */
async function readUnsharedParts(
  storedDictionary: StoredDictionary,
  previous: Generation,
  next: Generation,
  signal: AbortSignal,
): Promise<[Generation, Generation]> {
  const old = await storedDictionary.complete(previous, signal, { buckets: [] });
  const now = await storedDictionary.complete(next, signal, { like: old, buckets: [] });
  const buckets = bucketsOnUnsharedPages(old, now);
  const read = async (own: Generation, other: Generation): Promise<Generation> => ({
    ...(await storedDictionary.readShards(own, signal, unsharedShards(other, own))),
    details: await readDetailsIndex(storedDictionary.reader, own.details, signal, { buckets }),
  });
  return Promise.all([read(old, now), read(now, old)]);
}

/** Buckets in a shard whose manifest was not read are not counted as reused. */
function factsOf(
  generation: Generation,
  changed: number[],
  hasBase: boolean,
): Omit<LoadFacts, 'deltaKeywords'> {
  const { shards } = generation;
  const read = shards.filter((shard) => typeof shard !== 'string');
  const downloadedBuckets = changed.filter((bucket) => entryOf(generation, bucket)).length;
  const downloadedShards = new Set(changed.map((bucket) => bucket % shards.length)).size;
  return {
    downloadedBuckets,
    reusedBuckets: read.reduce((sum, { buckets }) => sum + buckets.size, 0) - downloadedBuckets,
    downloadedShards,
    reusedShards: hasBase ? shards.length - downloadedShards : 0,
    layoutVersion: layoutOf(shards.length),
    shardCount: shards.length,
  };
}

async function* toBuilderInput(
  batches: AsyncIterable<StoredBucket[]>,
  emptied: number[],
): AsyncGenerator<BucketChunks[]> {
  if (emptied.length > 0) yield emptied.map((bucket) => ({ bucket, count: 0, chunks: [] }));
  for await (const batch of batches) {
    yield batch.map(({ bucket, entry, chunks, details }) => ({
      bucket,
      count: entry.count,
      chunks,
      details,
    }));
  }
}
