// Versions from a V3 store: only the buckets that differ from the serving version are downloaded.

import { corrupt, fromUtf8, isCount } from '../../format/stored-json.js';
import type { StoredBucket } from '../../format/v3/bucket.js';
import { committedKey } from '../../format/v3/keys.js';
import { entryOf, type Generation, layoutOf, type ShardManifest } from '../../format/v3/manifest.js';
import { type BucketChunks, BucketedMatcher } from '../../runtime/matcher/bucketed-matcher.js';
import { AcorError } from '../../support/errors.js';
import { withRetries } from '../../support/tasks.js';
import { guardRead } from '../read/guarded-reader.js';
import type { Head, StoredDictionary } from '../read/stored-dictionary.js';
import { LAG_DELAYS_MS } from '../read/stored-values.js';
import { createDictionary } from '../write/staging.js';
import type { LoadContext, LoadedVersion, LoadFacts, Pointer, VersionSource } from './version-source.js';

export class StoreSource implements VersionSource {
  readonly #storedDictionary: StoredDictionary;
  readonly locateLatest: VersionSource['locateLatest'];
  /** True only while opening. A dictionary that goes missing later has been lost or deleted, and is an error. */
  #mayCreate: boolean;

  constructor(storedDictionary: StoredDictionary) {
    this.#storedDictionary = storedDictionary;
    this.#mayCreate = storedDictionary.settings.create;
    if (storedDictionary.writer) {
      this.locateLatest = async (signal) =>
        this.#pointTo(await this.#guard(signal, (signal) => storedDictionary.readHead(signal, true)));
    }
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    const storedDictionary = this.#storedDictionary;
    const read = async (): Promise<Pointer> => this.#pointTo(await storedDictionary.readHead(signal));
    const mayCreate = this.#mayCreate;
    this.#mayCreate = false;
    try {
      return await read();
    } catch (error) {
      if (!mayCreate || !isAbsent(error)) throw error;
    }
    await createDictionary(storedDictionary, signal);
    // The read may go to a replica that has yet to see the new dictionary.
    return withRetries(read, LAG_DELAYS_MS, signal, isAbsent);
  }

  async readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]> {
    const values = await this.#guard(signal, (signal) =>
      this.#storedDictionary.readGlobal(versions.map(committedKey), signal, true),
    );
    return values.map((bytes, i) => {
      const what = `the sequence of version ${versions[i]}`;
      const sequence = bytes && Number(fromUtf8(bytes, what));
      if (sequence !== undefined && !isCount(sequence)) throw corrupt(`${what} is not a number`);
      return sequence;
    });
  }

  /** Reads from the primary go through the store's writer, which has no time limit of its own. */
  #guard<Result>(signal: AbortSignal, read: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return guardRead(this.#storedDictionary.settings.readTimeoutMs, signal, read);
  }

  #pointTo({ version, caseSensitive }: Head): Pointer {
    let generation: Generation | undefined;
    const read = async (signal: AbortSignal): Promise<Generation> =>
      (generation ??= await this.#storedDictionary.readGeneration(version, signal));
    return {
      version,
      readSequence: async (signal) => (await read(signal)).sequence,
      load: async (context) => this.#load(await read(context.signal), caseSensitive, context),
    };
  }

  async #load(
    root: Generation,
    caseSensitive: boolean,
    { signal, previous, background, onShards }: LoadContext,
  ): Promise<LoadedVersion> {
    const storedDictionary = this.#storedDictionary;
    const generation = await storedDictionary.readShards(root, signal);
    const canReuse = previous?.buckets && previous.matcher.caseSensitive === caseSensitive;
    const base = canReuse ? previous : undefined;
    const { changed, emptied, reused } = compareGenerations(base?.generation, generation);
    const shardCount = generation.shards.length;
    const downloadedShards = new Set([...changed, ...emptied].map((bucket) => bucket % shardCount)).size;
    onShards(downloadedShards);

    const batches = toBuilderInput(
      storedDictionary.download(generation).readByShard(changed, signal),
      emptied,
    );
    const options = { version: generation.version, signal, background };
    const built = await (base?.buckets?.update(batches, options) ??
      BucketedMatcher.build(batches, {
        ...options,
        caseSensitive,
        preset: storedDictionary.settings.preset,
      }));
    storedDictionary.known = generation;
    return fromBuckets(generation, built, {
      downloadedBuckets: changed.length,
      reusedBuckets: reused,
      downloadedShards,
      reusedShards: base ? shardCount - downloadedShards : 0,
      layoutVersion: layoutOf(shardCount),
      shardCount,
    });
  }
}

function isAbsent(error: unknown): boolean {
  return error instanceof AcorError && error.code === 'NOT_FOUND';
}

function fromBuckets(
  generation: Generation,
  buckets: BucketedMatcher,
  facts: Partial<LoadFacts>,
): LoadedVersion {
  const { version, sequence } = generation;
  const compact = async (signal: AbortSignal): Promise<LoadedVersion> =>
    fromBuckets(generation, await buckets.compact({ signal, background: true }), facts);
  return {
    ...{ version, sequence, generation, buckets, matcher: buckets.matcher },
    facts: { ...facts, deltaKeywords: buckets.patchedKeywords },
    compact: buckets.wantsCompaction ? compact : undefined,
  };
}

/** Compares buckets by their hashes, across layouts too, so a reshard downloads no chunk. */
function compareGenerations(
  previous: Generation | undefined,
  next: Generation,
): { changed: number[]; emptied: number[]; reused: number } {
  const changed: number[] = [];
  const emptied: number[] = [];
  let reused = 0;
  for (const [index, shard] of (next.shards as ShardManifest[]).entries()) {
    if (shard === previous?.shards[index]) {
      reused += shard.buckets.size;
      continue;
    }
    for (const [bucket, entry] of shard.buckets) {
      const old = previous && entryOf(previous, bucket);
      if (old?.checksum === entry.checksum && old.count === entry.count) reused++;
      else changed.push(bucket);
    }
  }
  for (const [index, shard] of ((previous?.shards ?? []) as ShardManifest[]).entries()) {
    if (shard === next.shards[index]) continue;
    for (const bucket of shard.buckets.keys()) if (!entryOf(next, bucket)) emptied.push(bucket);
  }
  return { changed, emptied, reused };
}

async function* toBuilderInput(
  batches: AsyncIterable<StoredBucket[]>,
  emptied: number[],
): AsyncGenerator<BucketChunks[]> {
  if (emptied.length > 0) yield emptied.map((bucket) => ({ bucket, count: 0, chunks: [] }));
  for await (const batch of batches) {
    yield batch.map(({ bucket, entry, chunks }) => ({ bucket, count: entry.count, chunks }));
  }
}
