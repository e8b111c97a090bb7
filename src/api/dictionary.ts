import type { CollectionWriter } from '../adapters/store.js';
import type { Entries, EntryInput } from '../format/entry.js';
import type { Policy } from '../format/policy.js';
import { requireVersion } from '../format/version.js';
import { LiveSearcher, type Preparer } from '../runtime/matcher/live-searcher.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import { abortable } from '../support/abort.js';
import { ASYNC_DISPOSE } from '../support/dispose.js';
import { AcorError } from '../support/errors.js';
import type { Lifetime } from '../support/lifetime.js';
import { type OptionNames, requireKnownOptions } from '../support/options.js';
import { observe } from './activity.js';
import type { Refresher } from './follow/refresher.js';
import { waitForVersion } from './follow/wait-for-version.js';
import { readHistory } from './history/history.js';
import { readPreview } from './history/preview.js';
import type { HitReporter } from './hits/reporter.js';
import { type ReadHits, summarizeHits, toHitsQuery } from './hits/summary.js';
import type { Hits, HitsOptions } from './hits/types.js';
import { HeldListing } from './read/held-listing.js';
import type { Snapshot } from './read/listing.js';
import type { StoredDictionary } from './read/stored-dictionary.js';
import { openListing } from './read/stored-listing.js';
import type { Commit, HistoryOptions, Preview, SnapshotOptions } from './read/types.js';
import { requireName, type Settings } from './settings.js';
import type { LoadedVersion } from './sources/version-source.js';
import type { AbortOptions, DictionaryStatus } from './types.js';
import { AutoPrune } from './upkeep/auto-prune.js';
import { readV2Keywords, summarize } from './upkeep/copy-v2.js';
import { requirePruneOptions } from './upkeep/options.js';
import { prune } from './upkeep/prune.js';
import type { WriteTask } from './write/attempt.js';
import { KeywordInput } from './write/draft/keyword-input.js';
import { requireOperationId, requireWriteOptions } from './write/options.js';
import {
  changesPlan,
  editPlan,
  type Plan,
  replacement,
  replacePlan,
  reshardPlan,
  rollbackPlan,
  undoPlan,
} from './write/plans.js';
import { versionGone } from './write/refusals.js';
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
  WriteResult,
} from './write/types.js';
import { readReceipt, Writes } from './write/writes.js';

const SNAPSHOT_OPTIONS: OptionNames<SnapshotOptions> = { version: true, signal: true };
const DEFAULT_MAX_ATTEMPTS = 60;

/** @internal */
export interface DictionaryParts {
  readonly settings: Settings;
  readonly lifetime: Lifetime;
  readonly refresher: Refresher;
  /** Absent where the source is not a V3 store. There are then no writes or receipts. */
  readonly storedDictionary?: StoredDictionary;
  readonly hitReporter?: HitReporter;
  readonly readHits?: ReadHits;
  /** Ends whatever asks the refresher to refresh. */
  readonly stopFollowing?: () => void;
}

/** Keywords in a store, and a matcher that follows them. Searches are synchronous and do no I/O. */
export class Dictionary<Data = unknown> extends LiveSearcher<Data> {
  readonly name: string;
  readonly #parts: DictionaryParts;
  readonly #writes: Writes | undefined;
  readonly #autoPrune: AutoPrune | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(parts: DictionaryParts) {
    super();
    const { storedDictionary, settings, refresher } = parts;
    this.name = settings.name;
    this.#parts = parts;
    this.#writes =
      storedDictionary?.writer &&
      new Writes(storedDictionary, storedDictionary.writer, () => refresher.serving?.generation);
    this.#autoPrune =
      storedDictionary && settings.autoPrune && new AutoPrune(storedDictionary, settings.autoPrune);
  }

  /** The serving version's matcher. It keeps that version's results for as long as you hold it. */
  override get matcher(): Matcher<Data> {
    const { matcher, sequence } = this.#serving;
    if (sequence === 1 && !this.isSearchable) {
      const problem = `The dictionary ${JSON.stringify(this.name)} has never been written to, so it would match nothing`;
      throw new AcorError(
        'NOT_READY',
        `${problem}. Check the name and the store, or open it with allowEmpty`,
      );
    }
    return matcher as Matcher<Data>;
  }

  /** @internal As `matcher`, for work that is not a search: it is also given before the first write. */
  get servingMatcher(): Matcher<Data> {
    return this.#serving.matcher as Matcher<Data>;
  }

  /** @internal */
  override get preparers(): Set<Preparer> {
    return this.#parts.refresher.preparers;
  }

  /** The serving version's policy, frozen. Reading it is no search, so it works before the first write. */
  override get policy(): Policy | undefined {
    return this.servingMatcher.policy;
  }

  /** The serving version. */
  get version(): string {
    return this.#serving.version;
  }

  /** The number of keywords and patterns in the serving version. */
  get size(): number {
    return this.servingMatcher.size;
  }

  /** @internal Whether the serving version is the empty one with which the dictionary was created. */
  get isUnwritten(): boolean {
    // A published folder counts publications, and its first is a list that somebody chose.
    return this.#serving.sequence === 1 && this.#parts.storedDictionary !== undefined;
  }

  /** @internal */
  get isSearchable(): boolean {
    return this.#parts.settings.allowEmpty || !this.isUnwritten;
  }

  /** @internal */
  get isWritable(): boolean {
    return this.#writes !== undefined;
  }

  /** Does no I/O, and works after `close`. */
  status(): DictionaryStatus {
    const { refresher, hitReporter } = this.#parts;
    const hits = hitReporter?.status ?? { hitsError: undefined, pendingHits: 0 };
    return { ...refresher.status, activeLeases: this.#writes?.leases.size ?? 0, ...hits };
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
  async update(changes: Changes<Data>, options: UpdateOptions = {}): Promise<WriteResult<Data>> {
    return this.#commit(() => changesPlan(changes, options), options);
  }

  /** Commits a new version with the entries and the policy of an old one. Fails with `NOT_FOUND` if that was pruned. */
  async rollback(version: string, options: UpdateOptions = {}): Promise<WriteResult<Data>> {
    requireVersion(version, 'version');
    return this.#commit(() => rollbackPlan(version, options), options, { restoredVersion: version });
  }

  /** Commits a new version that takes back what one commit did. What was changed again later stays, and is in `skipped`. */
  async undo(version: string, options: UpdateOptions = {}): Promise<WriteResult<Data>> {
    requireVersion(version, 'version');
    return this.#commit(() => undoPlan(version, options), options, { undoneVersion: version });
  }

  /** What `rollback` would change, and the later commits whose work it would undo. Writes nothing. */
  async previewRollback(version: string, options: AbortOptions = {}): Promise<Preview<Data>> {
    return readPreview(this.#storedDictionary, this.#parts.lifetime, 'rollback', version, options);
  }

  /** What `undo` would change, and what it would leave. Writes nothing. */
  async previewUndo(version: string, options: AbortOptions = {}): Promise<Preview<Data>> {
    return readPreview(this.#storedDictionary, this.#parts.lifetime, 'undo', version, options);
  }

  async replace(
    expected: string,
    keywords: Entries<Data>,
    options: ReplaceOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.#commitOn(expected, () => replacePlan(keywords, options), options);
  }

  async add(
    expected: string,
    keyword: EntryInput<Data>,
    options: WriteOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.addMany(expected, [keyword], options);
  }

  async remove(
    expected: string,
    keyword: EntryInput<Data>,
    options: WriteOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.removeMany(expected, [keyword], options);
  }

  async addMany(
    expected: string,
    keywords: Entries<Data>,
    options: WriteOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.#commitOn(expected, () => editPlan(keywords, [], options), options);
  }

  async removeMany(
    expected: string,
    keywords: Entries<Data>,
    options: WriteOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.#commitOn(expected, () => editPlan([], keywords, options), options);
  }

  /** Moves every bucket to a layout of `shardCount` shards: a power of two from 1 to 256. */
  async reshard(
    expected: string,
    shardCount: number,
    options: WriteOptions = {},
  ): Promise<WriteResult<Data>> {
    return this.#commitOn(expected, () => reshardPlan(shardCount, options), options);
  }

  /** Replaces the keywords with those of a V2 collection in the same store, which is left as it is. */
  async copyV2(source: string, expected: string, options: CopyOptions = {}): Promise<CopyResult> {
    const { allowEmpty = false } = options;
    requireName(source, 'source');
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
      return replacement(buckets, options);
    };
    const write = await this.#commitOn(expected, () => plan, options);
    return { ...(copied as Omit<CopyResult, 'write'>), write };
  }

  /** The receipt of a write, if it was committed. */
  async resolveOperation(operationId: string, { signal }: AbortOptions = {}): Promise<Receipt | undefined> {
    requireOperationId(operationId);
    return this.#run(signal, (signal) => readReceipt(this.#storedDictionary, operationId, signal));
  }

  /** The entries of the active version, or of an older one, kept from pruning until the snapshot is closed. */
  async snapshot(options: SnapshotOptions = {}): Promise<Snapshot<Data>> {
    requireKnownOptions(options, SNAPSHOT_OPTIONS);
    const { version } = options;
    if (version !== undefined) requireVersion(version, 'version');
    const { storedDictionary, lifetime, refresher } = this.#parts;
    return this.#run(options.signal, async (signal) => {
      const served = refresher.serving?.generation;
      if (storedDictionary)
        return openListing({ storedDictionary, lifetime, writes: this.#writes, served }, version, signal);
      if (version === undefined || version !== refresher.serving?.version) await refresher.refresh(signal);
      if (version !== undefined && version !== this.version) throw versionGone(version);
      return new HeldListing(this.#serving, lifetime);
    });
  }

  /**
   * The last 1,000 commits, newest first.
   *
   * @example for await (const { time, author, message } of dictionary.history({ limit: 10 })) console.log(time, author, message);
   */
  async *history(options: HistoryOptions = {}): AsyncGenerator<Commit<Data>, void, undefined> {
    yield* readHistory(this.#storedDictionary, this.#parts.lifetime, options) as AsyncGenerator<Commit<Data>>;
  }

  /**
   * The matches that readers with `reportHits` have counted, this one's up to now included, beside the list's entries.
   *
   * @example const { rules, entries, unmatched } = await dictionary.hits({ days: 30 });
   */
  async hits(options: HitsOptions = {}): Promise<Hits<Data>> {
    const query = toHitsQuery(options);
    const { refresher, hitReporter, readHits } = this.#parts;
    return this.#run(options.signal, async (signal) => {
      if (!readHits) throw new AcorError('READ_ONLY', 'This source keeps no hits');
      await abortable(async () => hitReporter?.report(), signal);
      const list = refresher.serving?.matcher ?? (await this.snapshot({ signal }));
      try {
        return (await summarizeHits(readHits, list, query, signal)) as Hits<Data>;
      } finally {
        if ('close' in list) await list.close();
      }
    });
  }

  /** Deletes old generations and the values that only they name. Writes are refused meanwhile. */
  async prune(options: PruneOptions = {}): Promise<PruneResult> {
    requirePruneOptions(options);
    return this.#run(options.signal, async (signal) =>
      prune(this.#writable.storedDictionary, { ...options, signal }),
    );
  }

  /** Cancels running work, gives back every lease and sends the last hits. The store's client stays open. */
  close(): Promise<void> {
    const { lifetime, refresher, stopFollowing, hitReporter } = this.#parts;
    stopFollowing?.();
    this.#closing ??= lifetime.close().then(async () => {
      refresher.release();
      await Promise.all([this.#writes?.leases.releaseAll(), hitReporter?.close()]);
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

  get #writable(): { storedDictionary: StoredDictionary; writes: Writes; writer: CollectionWriter } {
    const storedDictionary = this.#storedDictionary;
    const { writer } = storedDictionary;
    if (!writer || !this.#writes) throw new AcorError('READ_ONLY', 'The dictionary was opened read-only');
    return { storedDictionary, writes: this.#writes, writer };
  }

  #run<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    return this.#parts.lifetime.run(signal, work);
  }

  /** The version is checked first, since leaving it out is the likeliest mistake. */
  #commitOn(expected: string, makePlan: () => Plan, options: UpdateOptions): Promise<WriteResult<Data>> {
    requireVersion(expected, 'expected', 'To write without one, call update({ add, remove })');
    requireWriteOptions(options);
    if ((options.expectedVersion ?? expected) !== expected) {
      throw new TypeError('expectedVersion differs from the version that was given as an argument');
    }
    return this.#commit(makePlan, { ...options, expectedVersion: expected });
  }

  #commit(
    makePlan: () => Plan,
    options: UpdateOptions,
    reverts?: Pick<WriteTask, 'restoredVersion' | 'undoneVersion'>,
  ): Promise<WriteResult<Data>> {
    requireWriteOptions(options);
    const plan = makePlan();
    const { expectedVersion, maxAttempts = DEFAULT_MAX_ATTEMPTS, operationId, wait = true } = options;
    const { refresher, settings } = this.#parts;
    return this.#run(options.signal, async (signal) => {
      const { writes } = this.#writable;
      const task: WriteTask = { ...options, ...reverts, signal };
      const write = (): Promise<WriteResult> =>
        expectedVersion
          ? writes.onVersion(expectedVersion, plan, task)
          : writes.onActive(plan, maxAttempts, task);
      const receipt = await observe(
        settings,
        'write',
        () => this.#autoPrune?.makingRoom(write, signal) ?? write(),
        ({ version, previousVersion }) => ({ version, changed: version !== previousVersion }),
      );
      // An id that was used before gives an old receipt, which says nothing of the active version.
      if (operationId === undefined) refresher.noteActiveVersion(receipt.version);
      if (refresher.serving && receipt.version !== refresher.serving.version) {
        // The write stands whatever becomes of this. A failure shows in `status()`, and is retried.
        const refreshed = refresher.refresh(wait ? signal : undefined, true).catch(() => {});
        if (wait) await refreshed;
      }
      if (receipt.version !== receipt.previousVersion) await this.#autoPrune?.afterWrite(signal);
      return receipt as WriteResult<Data>;
    });
  }
}
