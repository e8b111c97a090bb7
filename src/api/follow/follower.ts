// When a long-lived process refreshes: on a notification, on a poll, and sooner after a failure.
import { backgroundTimer } from '../../support/abort.js';
import { backoff } from '../../support/tasks.js';
import type { Settings } from '../settings.js';
import type { LoadedVersion } from '../sources/version-source.js';
import type { Refresher, RefreshOutcome } from './refresher.js';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 30_000;
/** How long a patched version must have served before it is worth building afresh. */
const COMPACT_AFTER_MS = 1000;

type Timer = ReturnType<typeof setTimeout> | undefined;
type Schedule = Pick<Settings, 'debounceMs' | 'pollIntervalMs' | 'maxReplicaLagMs'>;

export class Follower {
  readonly #schedule: Schedule;
  #refresher: Refresher | undefined;
  #notified = false;
  #failures = 0;
  #gathering: Timer;
  #next: Timer;
  #compaction: { of: LoadedVersion; timer: Timer; controller: AbortController } | undefined;

  constructor(schedule: Schedule) {
    this.#schedule = schedule;
  }

  /** Call once the first version is serving. A notification that came earlier is acted on now. */
  start(refresher: Refresher): void {
    this.#refresher = refresher;
    refresher.onOutcome = (outcome) => this.#plan(outcome);
    this.#plan('current');
    if (this.#notified) this.notify();
  }

  /** The wait starts at the first notification and is not extended, so steady writes cannot starve it. */
  notify(): void {
    this.#notified = true;
    if (!this.#refresher) return;
    this.#gathering ??= backgroundTimer(() => {
      this.#gathering = undefined;
      this.#refresh();
    }, this.#schedule.debounceMs);
  }

  stop(): void {
    this.#refresher = undefined;
    clearTimeout(this.#gathering);
    clearTimeout(this.#next);
    this.#cancelCompaction();
  }

  /** The refresher records and reports a failure. */
  #refresh(): void {
    this.#refresher?.refresh().catch(() => {});
  }

  #plan(outcome: RefreshOutcome): void {
    if (!this.#refresher) return;
    const { pollIntervalMs, maxReplicaLagMs } = this.#schedule;
    let delay = pollIntervalMs || Number.POSITIVE_INFINITY;
    if (outcome === 'failed')
      delay = Math.min(delay, backoff(this.#failures++, FIRST_RETRY_MS, LAST_RETRY_MS));
    else this.#failures = 0;
    if (outcome === 'held') delay = Math.min(delay, maxReplicaLagMs / 4);
    clearTimeout(this.#next);
    if (Number.isFinite(delay)) this.#next = backgroundTimer(() => this.#refresh(), delay);
    this.#planCompaction(this.#refresher);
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
