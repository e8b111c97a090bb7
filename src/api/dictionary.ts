import type { CollectionWriter } from '../adapters/store.js';
import { requireVersion } from '../format/version.js';
import { LiveSearcher, type Preparer } from '../runtime/matcher/live-searcher.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import { ASYNC_DISPOSE } from '../support/dispose.js';
import { AcorError } from '../support/errors.js';
import type { Lifetime } from '../support/lifetime.js';
import { requireIntegers, requireKnownOptions, requireTypes } from '../support/options.js';
import type { Refresher } from './follow/refresher.js';
import { waitForVersion } from './follow/wait-for-version.js';
import { HeldListing } from './read/held-listing.js';
import { openListing, type Snapshot } from './read/listing.js';
import type { StoredDictionary } from './read/stored-dictionary.js';
import { requireName, type Settings } from './settings.js';
import type { LoadedVersion } from './sources/version-source.js';
import type { AbortOptions, DictionaryStatus } from './types.js';
import { readV2Keywords, summarize } from './write/copy-v2.js';
import { replacing } from './write/drafts.js';
import { KeywordInput } from './write/keyword-input.js';
import { PRUNE_OPTIONS, requireOperationId, WRITE_OPTIONS } from './write/options.js';
import { changesPlan, editPlan, replacePlan, reshardPlan } from './write/plans.js';
import { prune } from './write/prune.js';
import type {
  Changes,
  CopyOptions,
  CopyResult,
  PruneOptions,
  PruneResult,
  Receipt,
  ReplaceOptions,
  UpdateOptions,
  WriteOptions,
} from './write/types.js';
import { type Plan, readReceipt, Writes, type WriteTask } from './write/writes.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** @internal */
export interface DictionaryParts {
  readonly settings: Settings;
  readonly lifetime: Lifetime;
  readonly refresher: Refresher;
  /** Absent where the source is not a V3 store. There are then no writes or receipts. */
  readonly storedDictionary?: StoredDictionary;
  /** Ends whatever asks the refresher to refresh. */
  readonly stopFollowing?: () => void;
}

/** Keywords in a store, and a matcher that follows them. Searches are synchronous and do no I/O. */
export class Dictionary extends LiveSearcher {
  readonly name: string;
  readonly #parts: DictionaryParts;
  readonly #writes: Writes | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(parts: DictionaryParts) {
    super();
    const { storedDictionary, settings } = parts;
    this.name = settings.name;
    this.#parts = parts;
    this.#writes = storedDictionary?.writer && new Writes(storedDictionary, storedDictionary.writer);
  }

  /** The serving version's matcher. It keeps that version's results for as long as you hold it. */
  override get matcher(): Matcher {
    return this.#serving.matcher;
  }

  /** @internal */
  override get preparers(): Set<Preparer> {
    return this.#parts.refresher.preparers;
  }

  /** The serving version. */
  get version(): string {
    return this.#serving.version;
  }

  /** The number of keywords in the serving version. */
  get size(): number {
    return this.matcher.size;
  }

  /** @internal Whether the serving version is the empty one with which the dictionary was created. */
  get isUnwritten(): boolean {
    return this.#serving.sequence === 1;
  }

  /** Does no I/O, and works after `close`. */
  status(): DictionaryStatus {
    return { ...this.#parts.refresher.status, activeLeases: this.#writes?.leases.size ?? 0 };
  }

  /** The store's active version, without loading it. */
  async readVersion({ signal }: AbortOptions = {}): Promise<string> {
    const { source } = this.#parts.refresher;
    return this.#run(
      signal,
      async (signal) => (await (source.locateLatest?.(signal) ?? source.locate(signal))).version,
    );
  }

  /** Reads the active version, and resolves once it is serving. If that fails, the old one stays. */
  async refresh({ signal }: AbortOptions = {}): Promise<void> {
    return this.#parts.refresher.refresh(signal);
  }

  /** Resolves once that commit, or a later one, is serving. */
  async waitForVersion(version: string, { signal }: AbortOptions = {}): Promise<void> {
    requireVersion(version, 'version');
    const { refresher, settings } = this.#parts;
    return this.#run(signal, (signal) =>
      waitForVersion(refresher, version, settings.maxReplicaLagMs, signal),
    );
  }

  /**
   * Changes whichever version is active, in one commit, trying again while other writers get there first.
   *
   * @example await dictionary.update({ add: ['spam'], remove: ['ham'] });
   */
  async update(changes: Changes, options: UpdateOptions = {}): Promise<Receipt> {
    const { maxAttempts = 60 } = options;
    requireIntegers({ maxAttempts }, 1);
    const plan = changesPlan(changes);
    return this.#commit(options, (writes, task) => writes.onActive(plan, maxAttempts, task));
  }

  async replace(
    expected: string,
    keywords: Iterable<string>,
    options: ReplaceOptions = {},
  ): Promise<Receipt> {
    return this.#write(expected, () => replacePlan(keywords, options.repair), options);
  }

  async add(expected: string, keyword: string, options: WriteOptions = {}): Promise<Receipt> {
    return this.addMany(expected, [keyword], options);
  }

  async remove(expected: string, keyword: string, options: WriteOptions = {}): Promise<Receipt> {
    return this.removeMany(expected, [keyword], options);
  }

  async addMany(expected: string, keywords: Iterable<string>, options: WriteOptions = {}): Promise<Receipt> {
    return this.#write(expected, () => editPlan(keywords, []), options);
  }

  async removeMany(
    expected: string,
    keywords: Iterable<string>,
    options: WriteOptions = {},
  ): Promise<Receipt> {
    return this.#write(expected, () => editPlan([], keywords), options);
  }

  /** Moves every bucket to a layout of `shardCount` shards: a power of two from 1 to 256. */
  async reshard(expected: string, shardCount: number, options: WriteOptions = {}): Promise<Receipt> {
    return this.#write(expected, () => reshardPlan(shardCount), options);
  }

  /** Replaces the keywords with those of a V2 collection in the same store, which is left as it is. */
  async copyV2(source: string, expected: string, options: CopyOptions = {}): Promise<CopyResult> {
    const { allowEmpty = false } = options;
    requireName(source, 'source');
    requireTypes('boolean', { allowEmpty });
    if (source === this.name) throw new RangeError("source must differ from the dictionary's own name");
    let copied: Omit<CopyResult, 'write'> | undefined;
    const plan: Plan = async (caseSensitive, task) => {
      const { version, keywords } = await readV2Keywords(this.#writable.writer, source, task.signal);
      if (keywords.length === 0 && !allowEmpty) {
        throw new RangeError(
          `The V2 collection ${JSON.stringify(source)} is empty, and allowEmpty is not set`,
        );
      }
      const buckets = await new KeywordInput(keywords).toBuckets(caseSensitive, task);
      copied = { sourceVersion: version, ...(await summarize(buckets)) };
      return replacing(buckets);
    };
    const write = await this.#write(expected, () => plan, options);
    return { ...(copied as Omit<CopyResult, 'write'>), write };
  }

  /** The receipt of a write, if it was committed. */
  async resolveOperation(operationId: string, { signal }: AbortOptions = {}): Promise<Receipt | undefined> {
    requireOperationId(operationId);
    return this.#run(signal, (signal) => readReceipt(this.#storedDictionary, operationId, signal));
  }

  /** The active version's keywords, kept from pruning until the snapshot is closed. */
  async snapshot({ signal }: AbortOptions = {}): Promise<Snapshot> {
    const { storedDictionary, lifetime, refresher } = this.#parts;
    return this.#run(signal, async (signal) => {
      if (storedDictionary) return openListing(storedDictionary, lifetime, this.#writes, signal);
      await refresher.refresh(signal);
      return new HeldListing(this.#serving, lifetime);
    });
  }

  /** Deletes old generations and the chunks that only they name. Writes are refused meanwhile. */
  async prune(options: PruneOptions = {}): Promise<PruneResult> {
    requireKnownOptions(options, PRUNE_OPTIONS);
    const { retainMs = DAY_MS, onProgress, signal } = options;
    requireIntegers({ retainMs }, 0);
    requireTypes('function', { onProgress });
    return this.#run(signal, (signal) =>
      prune(this.#storedDictionary, this.#writable.writer, retainMs, { signal, onProgress }),
    );
  }

  /** Cancels running work and gives back every lease. The store's client stays open. */
  close(): Promise<void> {
    const { lifetime, refresher, stopFollowing } = this.#parts;
    stopFollowing?.();
    this.#closing ??= lifetime.close().then(() => {
      refresher.release();
      return this.#writes?.leases.releaseAll();
    });
    return this.#closing;
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  get #serving(): LoadedVersion {
    const { lifetime, refresher } = this.#parts;
    lifetime.requireOpen();
    const { serving } = refresher;
    if (!serving)
      throw new AcorError('NOT_READY', 'No version is loaded yet: await dictionary.refresh() first');
    return serving;
  }

  get #storedDictionary(): StoredDictionary {
    const { storedDictionary } = this.#parts;
    if (!storedDictionary) throw new AcorError('READ_ONLY', 'This source can only be searched');
    return storedDictionary;
  }

  get #writable(): { writes: Writes; writer: CollectionWriter } {
    const writer = this.#storedDictionary.writer;
    if (!writer || !this.#writes) throw new AcorError('READ_ONLY', 'The dictionary was opened read-only');
    return { writes: this.#writes, writer };
  }

  #run<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    return this.#parts.lifetime.run(signal, work);
  }

  /** The version is checked first, since leaving it out is the likeliest mistake. */
  #write(expected: string, makePlan: () => Plan, options: WriteOptions): Promise<Receipt> {
    requireVersion(expected, 'expected', 'To write without one, call update({ add, remove })');
    const plan = makePlan();
    return this.#commit(options, (writes, task) => writes.onVersion(expected, plan, task));
  }

  #commit(
    options: WriteOptions,
    write: (writes: Writes, task: WriteTask) => Promise<Receipt>,
  ): Promise<Receipt> {
    requireKnownOptions(options, WRITE_OPTIONS);
    const { operationId, onOperationId, onProgress, wait = true } = options;
    if (operationId !== undefined) requireOperationId(operationId);
    requireTypes('function', { onOperationId, onProgress });
    requireTypes('boolean', { wait });
    const { refresher } = this.#parts;
    return this.#run(options.signal, async (signal) => {
      const receipt = await write(this.#writable.writes, { operationId, onOperationId, onProgress, signal });
      // An id that was used before gives an old receipt, which says nothing of the active version.
      if (operationId === undefined) refresher.noteActiveVersion(receipt.version);
      if (refresher.serving && receipt.version !== refresher.serving.version) {
        // The write stands whatever becomes of this. A failure shows in `status()`, and is retried.
        const refreshed = refresher.refresh(wait ? signal : undefined, true).catch(() => {});
        if (wait) await refreshed;
      }
      return receipt;
    });
  }
}
