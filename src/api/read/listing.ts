import { BUCKET_COUNT, decodeBucket, sortUnique } from '../../format/v3/bucket.js';
import { decodeCursor, encodeCursor, invalidCursor, type ListPosition } from '../../format/v3/cursor.js';
import { entryOf, type Generation } from '../../format/v3/manifest.js';
import { abortable } from '../../support/abort.js';
import { ASYNC_DISPOSE } from '../../support/dispose.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { requireTypes } from '../../support/options.js';
import { MissingDataError } from '../sources/version-source.js';
import type { AbortOptions, ProgressOptions } from '../types.js';
import { diffBuckets, differingBuckets } from '../write/drafts.js';
import { KeywordInput } from '../write/keyword-input.js';
import type { Lease } from '../write/lease.js';
import type { Writes } from '../write/writes.js';
import type { BucketDownload } from './bucket-download.js';
import { readListOptions } from './options.js';
import type { StoredDictionary } from './stored-dictionary.js';
import type { Diff, KeywordPage, ListOptions } from './types.js';

const ITERATION_PAGE = 20_000;

interface ListingParts {
  readonly storedDictionary: StoredDictionary;
  readonly lifetime: Lifetime;
  /** With all its shards read. */
  readonly generation: Generation;
  readonly caseSensitive: boolean;
  /** A read-only dictionary cannot take one. */
  readonly lease: Lease | undefined;
}

/** The keywords of one version, which writes do not change. Close it: until then a prune keeps its data. */
export abstract class Snapshot implements AsyncIterable<string> {
  readonly version: string;
  /** The number of keywords. */
  readonly count: number;
  /** 0 for a published folder. */
  readonly shardCount: number;

  /** @internal */
  constructor(version: string, count: number, shardCount: number) {
    this.version = version;
    this.count = count;
    this.shardCount = shardCount;
  }

  /** A page of keywords, by bucket and then in sorted order. */
  abstract list(options?: ListOptions): Promise<KeywordPage>;

  /** Compares with `target`, downloading only the buckets that differ. */
  abstract diff(target: Iterable<string>, options?: ProgressOptions): Promise<Diff>;

  abstract close(): Promise<void>;

  /** Every keyword, in the order of `list`. */
  async *keywords({ signal }: AbortOptions = {}): AsyncGenerator<string, void, undefined> {
    let cursor = '';
    do {
      const page = await this.list({ cursor, limit: ITERATION_PAGE, signal });
      yield* page.keywords;
      cursor = page.nextCursor;
    } while (cursor !== '');
  }

  [Symbol.asyncIterator](): AsyncGenerator<string, void, undefined> {
    return this.keywords();
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }
}

class StoredListing extends Snapshot {
  readonly #parts: ListingParts;
  readonly #download: BucketDownload;
  #closed = false;

  constructor(parts: ListingParts) {
    const { version, count, shards } = parts.generation;
    super(version, count, shards.length);
    this.#parts = parts;
    this.#download = parts.storedDictionary.download(parts.generation);
  }

  async list(options: ListOptions = {}): Promise<KeywordPage> {
    const { cursor, limit, signal } = readListOptions(options);
    const start = decodeCursor(cursor, this.version);
    const { buckets, next } = this.#planPage(start, limit);
    return this.#read(signal, async (signal) => {
      const keywords: string[] = [];
      for await (const batch of this.#download.readInOrder(buckets, signal)) {
        for (const stored of batch) {
          const from = stored.bucket === start.bucket ? start.offset : 0;
          const wanted = decodeBucket(stored).slice(from, from + limit - keywords.length);
          for (const keyword of wanted) keywords.push(keyword);
        }
      }
      return { keywords, nextCursor: next ? encodeCursor(this.version, next) : '' };
    });
  }

  async diff(target: Iterable<string>, { signal, onProgress }: ProgressOptions = {}): Promise<Diff> {
    requireTypes('function', { onProgress });
    const { storedDictionary, generation, caseSensitive } = this.#parts;
    const input = new KeywordInput(target);
    return this.#read(signal, async (signal) => {
      const task = { signal, onProgress };
      const wanted = await input.toBuckets(caseSensitive, task);
      const differing = [...(await differingBuckets(generation, wanted, task)).keys()];
      const diffs = [];
      for await (const diff of diffBuckets(storedDictionary, generation, wanted, differing, task))
        diffs.push(diff);
      const added = sortUnique(diffs.flatMap((diff) => diff.added));
      const removed = sortUnique(diffs.flatMap((diff) => diff.removed));
      const isAdded = new Set(added);
      const retained = sortUnique([...wanted.values()].flat().filter((keyword) => !isAdded.has(keyword)));
      return { version: this.version, added, removed, retained };
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#parts.lease?.release();
  }

  /** The manifest's counts say which buckets a page needs, and where the next one starts. */
  #planPage(start: ListPosition, limit: number): { buckets: number[]; next?: ListPosition } {
    const countOf = (bucket: number): number => entryOf(this.#parts.generation, bucket)?.count ?? 0;
    if (start.offset > countOf(start.bucket)) throw invalidCursor();
    const buckets: number[] = [];
    for (let { bucket, offset } = start, room = limit; bucket < BUCKET_COUNT; bucket++, offset = 0) {
      const available = countOf(bucket) - offset;
      if (available > 0 && room > 0) buckets.push(bucket);
      if (available > room) return { buckets, next: { bucket, offset: offset + room } };
      room -= available;
    }
    return { buckets };
  }

  /** Renews first, which both checks the lease and keeps it alive where timers do not run. */
  #read<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { storedDictionary, lifetime, lease } = this.#parts;
    const renew = async (signal: AbortSignal): Promise<void> => {
      if (this.#closed) throw new AcorError('CLOSED', 'The snapshot is closed');
      if (lease) await abortable(() => lease.renew(), signal);
    };
    return lifetime.run(signal, async (signal) => {
      await renew(signal);
      try {
        return await work(signal);
      } catch (error) {
        if (!(error instanceof MissingDataError)) throw error;
        await renew(signal);
        if (lease || (await storedDictionary.readHead(signal)).version === this.version) throw error;
        throw new AcorError('LEASE_EXPIRED', 'The version was pruned: a read-only snapshot holds no lease');
      }
    });
  }
}

/** @internal */
export async function openListing(
  storedDictionary: StoredDictionary,
  lifetime: Lifetime,
  writes: Writes | undefined,
  signal: AbortSignal,
): Promise<Snapshot> {
  const lease = await writes?.leases.acquireActive('reader', writes.likelyVersion, signal);
  try {
    const version = lease?.name.version ?? (await storedDictionary.readHead(signal)).version;
    const { caseSensitive } = await storedDictionary.headFor(version, signal);
    const generation = await storedDictionary.readShards(
      await storedDictionary.readGeneration(version, signal),
      signal,
    );
    signal.throwIfAborted();
    return new StoredListing({ storedDictionary, lifetime, generation, caseSensitive, lease });
  } catch (error) {
    const explained = lease ? await lease.explain(error, signal) : error;
    await lease?.release();
    throw explained;
  }
}
