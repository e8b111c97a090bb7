// When a long-lived process refreshes: on a notification, on a poll, and sooner after a failure.
import type { CollectionReader } from '../../adapters/store.js';
import { backgroundTimer } from '../../support/abort.js';
import { backoff } from '../../support/tasks.js';
import type { Settings } from '../settings.js';
import type { LoadedVersion } from '../sources/version-source.js';
import type { Refresher, RefreshOutcome } from './refresher.js';
import type { SharedTimers } from './shared-timers.js';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 30_000;
/** How long a patched version must have served before it is worth building afresh. */
const COMPACT_AFTER_MS = 1000;

type Schedule = Pick<Settings, 'debounceMs' | 'pollIntervalMs' | 'maxReplicaLagMs'>;

/** Timers and the subscription keep a follower alive. Through a `WeakRef`, they do not keep its refresher alive. */
export interface RefresherRef {
  deref(): Refresher | undefined;
}

export class Follower {
  readonly #schedule: Schedule;
  readonly #timers: SharedTimers;
  #refresher: RefresherRef | undefined;
  #subscription: { close(): void } | undefined;
  #notified = false;
  #failures = 0;
  #cancelDebounce: (() => void) | undefined;
  #cancelNext: (() => void) | undefined;
  #compaction:
    | { of: LoadedVersion; timer: ReturnType<typeof setTimeout>; controller: AbortController }
    | undefined;

  constructor(schedule: Schedule, timers: SharedTimers) {
    this.#schedule = schedule;
    this.#timers = timers;
  }

  /** Call before the first read of the pointer, so that no commit falls between the two. */
  async subscribe(reader: CollectionReader, signal: AbortSignal): Promise<void> {
    this.#subscription = await reader.watch?.(() => this.notify(), { signal });
  }

  /** Call once the first version is serving. A notification that came earlier is acted on now. */
  start(refresher: RefresherRef): void {
    this.#refresher = refresher;
    (refresher.deref() as Refresher).onOutcome = (outcome) => this.#plan(outcome);
    this.#plan('current');
    if (this.#notified) this.notify();
  }

  /** The wait starts at the first notification and is not extended, so steady writes cannot starve it. */
  notify(): void {
    this.#notified = true;
    if (!this.#refresher) return;
    this.#cancelDebounce ??= this.#timers.schedule(this.#schedule.debounceMs, () => {
      this.#cancelDebounce = undefined;
      this.#refresh();
    });
  }

  readonly stop = (): void => {
    this.#refresher = undefined;
    this.#cancelDebounce?.();
    this.#cancelNext?.();
    this.#cancelCompaction();
    this.#subscription?.close();
    this.#subscription = undefined;
  };

  #refresh(): void {
    // The refresher records and reports a failure.
    this.#refresher
      ?.deref()
      ?.refresh()
      .catch(() => {});
  }

  #plan(outcome: RefreshOutcome): void {
    if (!this.#refresher) return;
    const { pollIntervalMs, maxReplicaLagMs } = this.#schedule;
    let delay = pollIntervalMs || Number.POSITIVE_INFINITY;
    if (outcome === 'failed')
      delay = Math.min(delay, backoff(this.#failures++, FIRST_RETRY_MS, LAST_RETRY_MS));
    else this.#failures = 0;
    if (outcome === 'held') delay = Math.min(delay, maxReplicaLagMs / 4);
    this.#cancelNext?.();
    if (Number.isFinite(delay)) this.#cancelNext = this.#timers.schedule(delay, () => this.#refresh());
    this.#planCompaction(this.#refresher.deref() as Refresher);
  }

  #planCompaction(refresher: Refresher): void {
    const { serving } = refresher;
    if (serving === this.#compaction?.of) return;
    this.#cancelCompaction();
    if (!serving?.compact) return;
    const controller = new AbortController();
    // If it fails, the patched matcher still gives the right results.
    const compact = (): Promise<void> =>
      refresher
        .compact(controller.signal)
        .catch(() => {})
        .finally(() => {
          if (this.#compaction?.of === serving) this.#compaction = undefined;
        });
    this.#compaction = { of: serving, controller, timer: backgroundTimer(compact, COMPACT_AFTER_MS) };
  }

  #cancelCompaction(): void {
    clearTimeout(this.#compaction?.timer);
    this.#compaction?.controller.abort();
    this.#compaction = undefined;
  }
}
