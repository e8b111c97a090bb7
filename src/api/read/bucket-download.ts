// Downloads buckets in batches and verifies them. Manifests give counts but no sizes, so a batch is sized
// from the bytes per keyword seen so far.
import type { CollectionReader } from '../../adapters/store.js';
import {
  type BucketEntry,
  MAX_CHUNK_BYTES,
  NO_KEYWORDS,
  type StoredBucket,
  verifyBucket,
} from '../../format/v3/bucket.js';
import {
  type DetailsRef,
  detailsChunksOf,
  joinDetailsChunks,
  totalSize,
  verifyDetailsValue,
} from '../../format/v3/details-index.js';
import { holdsRecords } from '../../format/v3/generation.js';
import { objectKey } from '../../format/v3/keys.js';
import { entryOf, type Generation, homeOf } from '../../format/v3/manifest.js';
import { inRuns, mapInOrder } from '../../support/tasks.js';
import { blameShard } from '../sources/version-source.js';
import { readRequiredValues } from './stored-values.js';

/** Where requests are cheap, batches are small: little is held at once, and none stalls the event loop. */
export const UNCAPPED_BATCH_BYTES = 512 * 1024;
const TYPICAL_KEYWORD_BYTES = 32;
/** A key with its prefix, which counts in the request. */
const KEY_BYTES = 160;

/** Each bucket comes with its details text; with `keysOnly`, only where that may hold keys which its chunks lack. */
export class BucketDownload {
  readonly #reader: CollectionReader;
  readonly #generation: Generation;
  readonly #concurrency: number;
  readonly #budget: number;
  readonly #keysOnly: boolean;
  #bytesSeen = 0;
  #keywordsSeen = 0;

  constructor(reader: CollectionReader, generation: Generation, concurrency: number, keysOnly = false) {
    this.#keysOnly = keysOnly;
    this.#reader = reader;
    this.#generation = generation;
    this.#concurrency = concurrency;
    this.#budget = reader.maxPayloadBytes ?? UNCAPPED_BATCH_BYTES;
  }

  /** Shard by shard, which takes the fewest commands. Buckets that are empty are left out. */
  readByShard(buckets: Iterable<number>, signal: AbortSignal): AsyncGenerator<StoredBucket[]> {
    const shardCount = this.#generation.shards.length;
    return this.readInOrder(
      [...buckets].sort((a, b) => (a % shardCount) - (b % shardCount) || a - b),
      signal,
    );
  }

  async *readInOrder(buckets: number[], signal: AbortSignal): AsyncGenerator<StoredBucket[]> {
    let wanted = buckets.filter((bucket) => holdsRecords(this.#generation, bucket));
    const batches = (): Generator<number[]> => inRuns(wanted, this.#budget, (bucket) => this.#weigh(bucket));
    if (this.#isBlind && wanted.length > 0) {
      const [sample] = batches();
      wanted = wanted.slice(sample.length);
      yield await this.#readBatch(sample, signal);
    }
    yield* mapInOrder(batches(), this.#concurrency, signal, (batch, signal) =>
      this.#readBatch(batch, signal),
    );
  }

  /** Under a cap, and with nothing seen yet, every chunk has to be taken for a full one. */
  get #isBlind(): boolean {
    return this.#keywordsSeen === 0 && this.#reader.maxPayloadBytes !== undefined;
  }

  #entryOf(bucket: number): BucketEntry {
    return entryOf(this.#generation, bucket) ?? NO_KEYWORDS;
  }

  #estimate(bucket: number): number {
    const { chunkIds, count } = this.#entryOf(bucket);
    if (chunkIds.length > 1 || this.#isBlind) return chunkIds.length * MAX_CHUNK_BYTES;
    const keywordBytes =
      this.#keywordsSeen > 0 ? this.#bytesSeen / this.#keywordsSeen : TYPICAL_KEYWORD_BYTES;
    return Math.max(Math.min(count * keywordBytes, MAX_CHUNK_BYTES), KEY_BYTES);
  }

  #detailsChunks(bucket: number): readonly DetailsRef[] {
    const chunks = detailsChunksOf(this.#generation.details, bucket);
    return this.#keysOnly && !chunks[0]?.tally ? [] : chunks;
  }

  #weigh(bucket: number): number {
    const chunks = this.#detailsChunks(bucket);
    return this.#estimate(bucket) + totalSize(chunks) + chunks.length * KEY_BYTES;
  }

  async #readBatch(buckets: number[], signal: AbortSignal): Promise<StoredBucket[]> {
    const { unstored } = this.#generation.details;
    const plans = buckets.map((bucket) => ({
      bucket,
      entry: this.#entryOf(bucket),
      home: homeOf(bucket, this.#generation.shards.length),
      details: unstored?.has(bucket) ? [] : this.#detailsChunks(bucket),
    }));
    const addresses = plans.flatMap(({ entry, home, details }) => [
      ...entry.chunkIds.map((id) => ({ shard: home, key: objectKey('chunk', id) })),
      ...details.map(({ id }) => ({ shard: undefined, key: objectKey('detail', id) })),
    ]);
    // A bucket on its own may be over the budget, and is then read a few chunks at a time.
    const isWithinBudget = buckets.length > 1 || this.#weigh(buckets[0]) <= this.#budget;
    const parts = isWithinBudget ? [addresses] : inRuns(addresses, this.#budget, () => MAX_CHUNK_BYTES);
    let values: Uint8Array[] = [];
    for (const part of parts) values = values.concat(await readRequiredValues(this.#reader, part, signal));

    const checks: Promise<void>[] = [];
    const batch = plans.map(({ bucket, entry, home, details }) => {
      const chunks = values.splice(0, entry.chunkIds.length);
      const texts = unstored?.get(bucket)?.map(({ bytes }) => bytes) ?? values.splice(0, details.length);
      const stored = { bucket, entry, chunks, details: joinDetailsChunks(texts) };
      this.#keywordsSeen += entry.count;
      for (const chunk of chunks) this.#bytesSeen += chunk.length;
      checks.push(verifyBucket(stored).catch((error) => Promise.reject(blameShard(error, home))));
      for (const [i, { id }] of details.entries()) checks.push(verifyDetailsValue({ id, bytes: texts[i] }));
      return stored;
    });
    await Promise.all(checks);
    return batch;
  }
}
