// A snapshot of a version in a store. It reads the buckets that each call needs, and keeps none.
import { POLICY_KEY } from '../../format/details.js';
import type { Policy } from '../../format/policy.js';
import { BUCKET_COUNT } from '../../format/v3/bucket.js';
import { decodeContent, detailsOf, type KeywordChange, splitKeys } from '../../format/v3/content.js';
import { decodeCursor, encodeCursor, invalidCursor, type ListPosition } from '../../format/v3/cursor.js';
import { allBuckets, changedBuckets, sizeOf, sizeOfBucket } from '../../format/v3/generation.js';
import type { Generation } from '../../format/v3/manifest.js';
import { dictionaryIdOf } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { inRuns } from '../../support/tasks.js';
import { MissingDataError } from '../sources/version-source.js';
import type { ProgressOptions } from '../types.js';
import { type Edit, replacing, restoring } from '../write/draft/edits.js';
import type { BucketedInput } from '../write/draft/keyword-input.js';
import type { Lease } from '../write/lease.js';
import { foreignVersion, versionGone } from '../write/refusals.js';
import type { Writes } from '../write/writes.js';
import type { BucketDownload } from './bucket-download.js';
import { toPolicy } from './changes.js';
import { readPolicyDetails, type StoredVersion, type Task } from './contents.js';
import { withCorrectedDetails } from './inherited-details.js';
import { type RecordPage, Snapshot } from './listing.js';
import type { readListOptions } from './options.js';
import type { StoredDictionary } from './stored-dictionary.js';

/** How many keywords of two versions are compared before their changes are handed on. */
const COMPARED_KEYWORDS = 100_000;

interface ListingParts extends StoredVersion {
  readonly lifetime: Lifetime;
  readonly caseSensitive: boolean;
  readonly policy: Policy | undefined;
  /** A read-only dictionary cannot take one. */
  readonly lease: Lease | undefined;
}

class StoredListing<Data> extends Snapshot<Data> {
  readonly #parts: ListingParts;
  readonly #downloads: Record<'keywords' | 'entries', BucketDownload>;
  #closed = false;

  constructor(parts: ListingParts) {
    const { storedDictionary, generation, caseSensitive, policy } = parts;
    const { version, shards } = generation;
    super({ version, count: sizeOf(generation), shardCount: shards.length, caseSensitive, policy });
    this.#parts = parts;
    this.#downloads = {
      keywords: storedDictionary.downloadKeys(generation),
      entries: storedDictionary.download(generation),
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#parts.lease?.release();
  }

  protected readPage({ cursor, limit, signal }: ReturnType<typeof readListOptions>, withDetails: boolean) {
    const start = decodeCursor(cursor, this.version);
    const { buckets, next } = this.#planPage(start, limit);
    const download = this.#downloads[withDetails ? 'entries' : 'keywords'];
    return this.read({ signal }, async ({ signal }) => {
      const page: RecordPage = {
        keys: [],
        details: [],
        nextCursor: next ? encodeCursor(this.version, next) : '',
      };
      for await (const batch of download.readInOrder(buckets, signal)) {
        for (const stored of batch) {
          const from = stored.bucket === start.bucket ? start.offset : 0;
          const content = decodeContent(stored);
          // Go's keywords come first, so that a cursor means the same to Go.
          const keys = splitKeys(content)
            .flat()
            .filter((key) => key !== POLICY_KEY);
          for (const key of keys.slice(from, from + limit - page.keys.length)) {
            page.keys.push(key);
            if (withDetails) page.details.push(detailsOf(content, key));
          }
        }
      }
      return page;
    });
  }

  protected async *compareWithList(target: BucketedInput, options: ProgressOptions) {
    yield await this.read(options, (task) => this.#compare(replacing(target), allBuckets(), task));
  }

  protected override compareWithVersion(target: Snapshot<Data>, options: ProgressOptions) {
    const isComparable = target instanceof StoredListing && target.caseSensitive === this.caseSensitive;
    return isComparable ? this.#compareInRuns(target, options) : undefined;
  }

  /** Renews first, which both checks the lease and keeps it alive where timers do not run. */
  protected read<Result>(
    { signal, onProgress }: ProgressOptions,
    work: (task: Task) => Promise<Result>,
  ): Promise<Result> {
    const { storedDictionary, lifetime, lease } = this.#parts;
    const renew = async (signal: AbortSignal): Promise<void> => {
      if (this.#closed) throw new AcorError('CLOSED', 'The snapshot is closed');
      if (lease) await abortable(() => lease.renew(), signal);
    };
    return lifetime.run(signal, async (signal) => {
      await renew(signal);
      try {
        return await work({ signal, onProgress });
      } catch (error) {
        if (!(error instanceof MissingDataError)) throw error;
        await renew(signal);
        if (lease || (await storedDictionary.readHead(signal)).version === this.version) throw error;
        throw new AcorError('LEASE_EXPIRED', 'The version was pruned: a read-only snapshot holds no lease');
      }
    });
  }

  async *#compareInRuns(target: StoredListing<Data>, { signal, onProgress }: ProgressOptions) {
    const [from, to] = [this.#parts.generation, target.#parts.generation];
    const buckets = changedBuckets(from, to);
    const weigh = (bucket: number): number => sizeOfBucket(from, bucket) + sizeOfBucket(to, bucket);
    let completed = 0;
    // Two equal versions are still read once, so that a closed snapshot says so.
    for (const run of buckets.length > 0 ? inRuns(buckets, COMPARED_KEYWORDS, weigh) : [[]]) {
      yield await this.read({ signal }, (task) =>
        target.read(task, (task) => this.#compare(restoring(target.#parts), run, task)),
      );
      completed += run.length;
      onProgress?.({ phase: 'read', completed, total: buckets.length });
    }
  }

  async #compare(edit: Edit, buckets: number[], task: Task): Promise<KeywordChange[]> {
    const found: (readonly KeywordChange[])[] = [];
    for await (const { changes } of edit.compare(this.#parts, buckets, task)) found.push(changes);
    return found.flat();
  }

  /** The counts of the manifests and the pages say which buckets a page needs, and where the next one starts. */
  #planPage(start: ListPosition, limit: number): { buckets: number[]; next?: ListPosition } {
    const { generation } = this.#parts;
    if (start.offset > sizeOfBucket(generation, start.bucket)) throw invalidCursor();
    const buckets: number[] = [];
    for (let { bucket, offset } = start, room = limit; bucket < BUCKET_COUNT; bucket++, offset = 0) {
      const available = sizeOfBucket(generation, bucket) - offset;
      if (available > 0 && room > 0) buckets.push(bucket);
      if (available > room) return { buckets, next: { bucket, offset: offset + room } };
      room -= available;
    }
    return { buckets };
  }
}

interface ListingSource {
  readonly storedDictionary: StoredDictionary;
  readonly lifetime: Lifetime;
  readonly writes: Writes | undefined;
  /** The manifests of the serving version, which need not be read again. */
  readonly served: Generation | undefined;
}

/** @internal */
export async function openListing<Data>(
  source: ListingSource,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<Snapshot<Data>> {
  const { storedDictionary, lifetime, writes, served } = source;
  if (wanted !== undefined) {
    const head = await storedDictionary.headFor(wanted, signal);
    if (dictionaryIdOf(head.version) !== dictionaryIdOf(wanted)) throw foreignVersion(wanted);
  }
  const lease = await (wanted === undefined
    ? writes?.leases.acquireActive('reader', writes.likelyVersion, signal)
    : writes?.leases.acquire('reader', wanted, signal, { mayBeOld: true }));
  try {
    const found = await (lease
      ? storedDictionary.readLeased(lease.name.version, lease.ledger, served, signal)
      : readUnleased(source, wanted, signal));
    const { caseSensitive } = await storedDictionary.headFor(found.version, signal);
    const corrected = await withCorrectedDetails({ storedDictionary, generation: found }, signal, {
      like: served,
    });
    const generation = await storedDictionary.complete(corrected, signal, { like: served });
    const policy = toPolicy(await readPolicyDetails({ storedDictionary, generation }, signal));
    signal.throwIfAborted();
    return new StoredListing({ storedDictionary, lifetime, generation, caseSensitive, policy, lease });
  } catch (error) {
    const explained = lease ? await lease.explain(error, signal) : error;
    await lease?.release();
    throw explained;
  }
}

async function readUnleased(
  { storedDictionary, served }: ListingSource,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<Generation> {
  if (wanted === undefined) {
    const { version } = await storedDictionary.readHead(signal);
    return version === served?.version ? served : storedDictionary.readGeneration(version, signal);
  }
  const found = await storedDictionary.findGeneration(wanted, signal);
  if (!found) throw versionGone(wanted);
  return found;
}
