// Versions from a V3 store: only the buckets that differ from the serving version are downloaded.

import { corrupt, fromUtf8, isCount } from '../../format/stored-json.js';
import type { StoredBucket } from '../../format/v3/bucket.js';
import { committedKey } from '../../format/v3/keys.js';
import { entryOf, type Generation, layoutOf, type ShardManifest } from '../../format/v3/manifest.js';
import { type BucketChunks, BucketedMatcher } from '../../runtime/matcher/bucketed-matcher.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { Head, StoredDictionary } from '../read/stored-dictionary.js';
import type { LoadContext, LoadedVersion, LoadFacts, Pointer, VersionSource } from './version-source.js';

export class StoreSource implements VersionSource {
  readonly #storedDictionary: StoredDictionary;
  readonly locateLatest: VersionSource['locateLatest'];
  /** A head that was read a moment ago, while opening. It stands in for the first read of the pointer. */
  freshHead: Head | undefined;

  constructor(storedDictionary: StoredDictionary) {
    this.#storedDictionary = storedDictionary;
    if (storedDictionary.writer)
      this.locateLatest = async (signal) => this.#pointTo(await storedDictionary.readHead(signal, true));
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    const head = this.freshHead ?? (await this.#storedDictionary.readHead(signal));
    this.freshHead = undefined;
    return this.#pointTo(head);
  }

  async readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]> {
    const values = await this.#storedDictionary.readGlobal(versions.map(committedKey), signal, true);
    return values.map((bytes, i) => {
      const what = `the sequence of version ${versions[i]}`;
      const sequence = bytes && Number(fromUtf8(bytes, what));
      if (sequence !== undefined && !isCount(sequence)) throw corrupt(`${what} is not a number`);
      return sequence;
    });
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
    { signal, previous, onShards }: LoadContext,
  ): Promise<LoadedVersion> {
    const storedDictionary = this.#storedDictionary;
    const generation = await storedDictionary.readShards(root, signal);
    const canReuse = previous instanceof LoadedGeneration && previous.matcher.caseSensitive === caseSensitive;
    const base = canReuse ? previous : undefined;
    const { changed, emptied, reused } = compareGenerations(base?.generation, generation);
    const shardCount = generation.shards.length;
    const downloadedShards = new Set([...changed, ...emptied].map((bucket) => bucket % shardCount)).size;
    onShards(downloadedShards);

    const batches = toBuilderInput(
      storedDictionary.download(generation).readByShard(changed, signal),
      emptied,
    );
    const options = { version: generation.version, signal, background: previous !== undefined };
    const built = await (base?.built.update(batches, options) ??
      BucketedMatcher.build(batches, {
        ...options,
        caseSensitive,
        preset: storedDictionary.settings.preset,
      }));
    storedDictionary.known = generation;
    return new LoadedGeneration(generation, built, {
      downloadedBuckets: changed.length,
      reusedBuckets: reused,
      downloadedShards,
      reusedShards: base ? shardCount - downloadedShards : 0,
      layoutVersion: layoutOf(shardCount),
      shardCount,
    });
  }
}

class LoadedGeneration implements LoadedVersion {
  readonly generation: Generation;
  readonly built: BucketedMatcher;
  readonly version: string;
  readonly sequence: number;
  readonly matcher: Matcher;
  readonly facts: Partial<LoadFacts>;
  readonly compact: LoadedVersion['compact'];

  constructor(generation: Generation, built: BucketedMatcher, facts: Partial<LoadFacts>) {
    this.generation = generation;
    this.built = built;
    this.version = generation.version;
    this.sequence = generation.sequence;
    this.matcher = built.matcher;
    this.facts = { ...facts, deltaKeywords: built.patchedKeywords };
    if (built.wantsCompaction) {
      this.compact = async (signal) =>
        new LoadedGeneration(generation, await built.compact({ signal, background: true }), facts);
    }
  }
}

/** By content, whatever the layouts, so a reshard downloads no chunk. */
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
