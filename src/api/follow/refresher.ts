// Holds the serving version, and replaces it with the one that the source names. It has no timer: it acts when asked.

import { dictionaryIdOf } from '../../format/version.js';
import type { Preparer } from '../../runtime/matcher/live-searcher.js';
import { abortable } from '../../support/abort.js';
import { callSafely, toError } from '../../support/callbacks.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { observe } from '../activity.js';
import type { Origin } from '../origin.js';
import type { Settings } from '../settings.js';
import {
  failedShardOf,
  type LoadedVersion,
  MissingDataError,
  type Pointer,
  type VersionSource,
  type VersionSummary,
} from '../sources/version-source.js';
import type { DictionaryStatus } from '../types.js';
import { isRefused, requireAccepted } from './acceptance.js';
import { warnOfStaleness } from './stale-warning.js';

/** How many versions one refresh tries, when each is pruned before it has loaded. */
const MAX_VERSIONS_TRIED = 5;

/** `held`: the source named an older version, and it is too soon to tell lag from a restore. */
export type RefreshOutcome = 'current' | 'held' | 'failed';
export type RefreshStatus = Omit<DictionaryStatus, 'activeLeases' | 'hitsError' | 'pendingHits'>;

/** A set that says when something is added to it. */
class Preparers extends Set<Preparer> {
  onAdd: (() => void) | undefined;

  override add(preparer: Preparer): this {
    super.add(preparer);
    this.onAdd?.();
    return this;
  }
}

export class Refresher {
  readonly source: VersionSource;
  /** Told of every refresh that ends, whoever asked for it. */
  onOutcome: ((outcome: RefreshOutcome) => void) | undefined;
  /** Run on each matcher before it serves. Nothing is awaited between them and the swap, so none can miss a version. */
  readonly preparers = new Preparers();
  readonly #lifetime: Lifetime;
  readonly #settings: Settings;
  readonly #onResize: Origin['onResize'];
  readonly #hitReporter: Origin['hitReporter'];
  readonly #store: object;
  /** Since the last refresh that succeeded. */
  #hasWarned = false;
  #serving: LoadedVersion | undefined;
  #running: Promise<void> | undefined;
  #queued: Promise<void> | undefined;
  #wantsLatest = false;
  /** Counts abandoned refreshes, so that one which resumes later cannot undo a newer one. */
  #abandoned = 0;
  /** Since when every read of the pointer has named an older version. */
  #behindSince: number | undefined;
  /** The dictionary served before this one was created in its place. A replica may still hold it. */
  #retiredDictionaryId: string | undefined;
  /** The version last refused. A retry asks about it again without loading it again. */
  #refused: VersionSummary | undefined;
  readonly #status: RefreshStatus = {
    activeVersion: '',
    servingVersion: '',
    building: false,
    buildStarted: undefined,
    buildDuration: 0,
    lastError: undefined,
    lastRefreshSuccess: undefined,
    lastRefreshFailure: undefined,
    refreshFailures: 0,
    downloadedBuckets: 0,
    reusedBuckets: 0,
    completedBuilds: 0,
    deltaSearch: false,
    deltaKeywords: 0,
    layoutVersion: 0,
    shardCount: 0,
    downloadedShards: 0,
    reusedShards: 0,
    refreshingShards: 0,
    failedShard: -1,
  };

  constructor({ store, source, lifetime, settings, onResize, hitReporter }: Origin) {
    this.source = source;
    this.#store = store;
    this.#lifetime = lifetime;
    this.#settings = settings;
    this.#onResize = onResize;
    this.#hitReporter = hitReporter;
    this.preparers.onAdd = onResize;
  }

  get serving(): LoadedVersion | undefined {
    return this.#serving;
  }

  get status(): Readonly<RefreshStatus> {
    return this.#status;
  }

  noteActiveVersion(version: string): void {
    this.#status.activeVersion = version;
  }

  /**
   * Resolves once a pointer that was read after this call is serving. Callers that arrive during a refresh
   * share the next one. A caller's signal ends only its own wait. `latest` asks for a read that cannot lag.
   */
  refresh(signal?: AbortSignal, latest = false): Promise<void> {
    return abortable(() => {
      this.#wantsLatest ||= latest;
      if (this.#queued) return this.#queued;
      if (!this.#running) return this.#start();
      const startQueued = (): Promise<void> => {
        this.#queued = undefined;
        return this.#start();
      };
      this.#queued = this.#running.then(startQueued, startQueued);
      return this.#queued;
    }, signal);
  }

  /** Builds the serving version afresh if a patch slows it. Dropped if another version gets there first. */
  async compact(signal?: AbortSignal): Promise<void> {
    const patched = this.#serving;
    const compact = patched?.compact;
    if (!compact) return;
    await this.#lifetime.run(signal, async (signal) => {
      const compacted = await compact(signal);
      for (const prepare of this.preparers) await prepare(compacted.matcher, { signal, background: true });
      if (this.#serving !== patched) return;
      this.#swap(compacted);
      await compacted.save?.();
    });
  }

  /**
   * With nothing serving, and the source unreachable or its version refused or too new, serves what the source recalls. Gives the
   * time when that was last known to be active, or `undefined` if nothing was done.
   */
  async recall(error: unknown, signal?: AbortSignal): Promise<number | undefined> {
    if (this.#serving || !(error instanceof AcorError)) return undefined;
    if (!['UNAVAILABLE', 'REFUSED', 'NEWER_FORMAT'].includes(error.code)) return undefined;
    return this.#lifetime.run(signal, async (signal) => {
      const recalled = await this.source.recall?.(signal);
      if (!recalled) return undefined;
      for (const prepare of this.preparers) await prepare(recalled.matcher, { signal });
      if (this.#serving) return undefined;
      this.#swap(recalled);
      this.#status.lastError = error;
      this.#report(error);
      return recalled.seenAt;
    });
  }

  /** Given the saving of each new version, which goes on after its refresh has resolved. */
  protected onSaving(_saving: Promise<void>): void {}

  /** Forgets a refresh that will never finish, because the request that ran it has ended. */
  protected abandon(): void {
    this.#abandoned++;
    this.#running = undefined;
    Object.assign(this.#status, { building: false, refreshingShards: 0 });
  }

  /** Lets go of the matcher, once the lifetime has ended. */
  release(): void {
    this.#serving = undefined;
  }

  #start(): Promise<void> {
    const before = this.#serving?.version;
    const refreshed = observe(
      this.#settings,
      'refresh',
      () => this.#refreshOnce(),
      (version) => ({ version, changed: version !== before }),
    );
    const running: Promise<void> = refreshed
      .then(() => {})
      .finally(() => {
        if (this.#running === running) this.#running = undefined;
      });
    this.#running = running;
    return running;
  }

  /** Gives the version that is then serving. */
  async #refreshOnce(): Promise<string> {
    const status = this.#status;
    const before = this.#serving;
    let outcome: RefreshOutcome;
    try {
      outcome = await this.#lifetime.run(undefined, (signal) => this.#follow(signal));
      this.#lifetime.requireOpen();
    } catch (thrown) {
      this.#lifetime.requireOpen();
      const error = toError(thrown);
      Object.assign(status, {
        lastError: error,
        lastRefreshFailure: new Date(),
        failedShard: failedShardOf(error),
      });
      status.refreshFailures++;
      this.onOutcome?.('failed');
      if (before) this.#report(error);
      throw error;
    }
    Object.assign(status, { lastError: undefined, lastRefreshSuccess: new Date(), failedShard: -1 });
    this.#hasWarned = false;
    this.onOutcome?.(outcome);
    const { version, matcher } = this.#serving as LoadedVersion;
    if (before && version !== before.version) {
      const change = { version, previousVersion: before.version, size: matcher.size };
      callSafely(this.#settings.onVersion, change, (error) =>
        callSafely(this.#settings.onRefreshError, toError(error)),
      );
    }
    return version;
  }

  async #follow(signal: AbortSignal): Promise<RefreshOutcome> {
    const { source } = this;
    let isLatest = this.#wantsLatest && source.locateLatest !== undefined;
    this.#wantsLatest = false;
    const abandoned = this.#abandoned;
    const requireWanted = (): void => {
      signal.throwIfAborted();
      if (abandoned !== this.#abandoned) throw new AcorError('UNAVAILABLE', 'The refresh stalled');
    };
    let lost: { version: string; error: MissingDataError } | undefined;
    for (let tried = 1; ; tried++) {
      const pointer = await ((isLatest && source.locateLatest?.(signal)) || source.locate(signal));
      if (pointer.version === lost?.version) throw lost.error;
      try {
        if (!isLatest && (await this.#isOlder(pointer, signal))) {
          isLatest = source.locateLatest !== undefined;
          if (isLatest) continue;
          this.#behindSince ??= Date.now();
          if (Date.now() - this.#behindSince < this.#settings.maxReplicaLagMs) return 'held';
        }
        requireWanted();
        this.#status.activeVersion = pointer.version;
        if (pointer.version !== this.#serving?.version) await this.#build(pointer, signal, requireWanted);
        this.#behindSince = undefined;
        return 'current';
      } catch (error) {
        if (!(error instanceof MissingDataError) || tried >= MAX_VERSIONS_TRIED) throw error;
        lost = { version: pointer.version, error };
      }
    }
  }

  /** Another version with the same sequence is not older: a failover or a restore has replaced the serving one. */
  async #isOlder(pointer: Pointer, signal: AbortSignal): Promise<boolean> {
    const serving = this.#serving;
    if (!serving || pointer.version === serving.version) return false;
    const dictionaryId = dictionaryIdOf(pointer.version);
    if (dictionaryId !== dictionaryIdOf(serving.version)) return dictionaryId === this.#retiredDictionaryId;
    return (await pointer.readSequence(signal)) < serving.sequence;
  }

  async #build(pointer: Pointer, signal: AbortSignal, requireWanted: () => void): Promise<void> {
    const status = this.#status;
    const previous = this.#serving;
    if (previous && this.#refused?.version === pointer.version)
      await this.#requireAccepted(this.#refused, summarize(previous), signal);
    const started = performance.now();
    Object.assign(status, { building: true, buildStarted: new Date() });
    try {
      const loaded = await pointer.load({
        signal,
        previous,
        background: previous !== undefined,
        onShards: (count) => (status.refreshingShards = count),
      });
      const replaced = previous ? summarize(previous) : loaded.replaces;
      if (replaced) await this.#requireAccepted(summarize(loaded), replaced, signal);
      for (const prepare of this.preparers) await prepare(loaded.matcher, { signal, background: !!previous });
      requireWanted();
      if (previous && dictionaryIdOf(previous.version) !== dictionaryIdOf(loaded.version)) {
        this.#retiredDictionaryId = dictionaryIdOf(previous.version);
      }
      this.#swap(loaded);
      if (loaded.save) this.onSaving(loaded.save());
      status.buildDuration = performance.now() - started;
      status.completedBuilds++;
    } finally {
      Object.assign(status, { building: false, refreshingShards: 0 });
    }
  }

  async #requireAccepted(next: VersionSummary, previous: VersionSummary, signal: AbortSignal): Promise<void> {
    try {
      await requireAccepted(next, previous, this.#settings.accept, signal, this.#settings.allowEmpty);
      this.#refused = undefined;
    } catch (error) {
      if (isRefused(error)) this.#refused = next;
      throw error;
    }
  }

  #swap(loaded: LoadedVersion): void {
    const { deltaKeywords = 0 } = loaded.facts;
    if (this.#hitReporter) loaded.matcher.countHit = this.#hitReporter.count;
    this.#serving = loaded;
    Object.assign(this.#status, loaded.facts, {
      servingVersion: loaded.version,
      deltaKeywords,
      deltaSearch: deltaKeywords > 0,
    });
    this.#onResize?.();
  }

  #report(error: Error): void {
    callSafely(this.#settings.onRefreshError, error);
    this.#hasWarned ||= warnOfStaleness({ store: this.#store, settings: this.#settings }, error);
  }
}

function summarize({ version, matcher }: LoadedVersion): VersionSummary {
  return { version, size: matcher.size, hasPolicy: matcher.policy !== undefined };
}
