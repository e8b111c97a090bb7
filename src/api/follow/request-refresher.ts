// A refresher for isolates, where work belongs to the request that began it and stops when that request ends. So no
// request awaits another's promise. It polls the other's heartbeat, and takes over when that has stopped.
import { knowsBuckets } from '../../runtime/matcher/buckets.js';
import { abortable, pause } from '../../support/abort.js';
import { Refresher } from './refresher.js';

const HEARTBEAT_MS = 100;
const WATCH_MS = 10;
/** Checks are counted, not timed, because a long build delays the heartbeat as much as the checks. */
const CHECKS_UNTIL_DEAD = 100;

/** A larger list that came from a file may not be buildable in an isolate's memory, so it keeps its patch. */
const MAX_COMPACTED_KEYWORDS = 200_000;

/** One refresh. */
interface Flight {
  readonly startedAt: number;
  readonly readsLatest: boolean;
  heartbeats: number;
  /** The saving of the version that it loaded. */
  saving?: Promise<void>;
  outcome: 'running' | 'done' | 'abandoned' | { error: unknown };
}

export class RequestRefresher extends Refresher {
  /** When the source was last seen to name the serving version. */
  confirmedAt = Number.NEGATIVE_INFINITY;
  /** When the last refresh began, whatever became of it. */
  attemptedAt = Number.NEGATIVE_INFINITY;
  #flight: Flight | undefined;

  override async refresh(signal?: AbortSignal, latest = false): Promise<void> {
    const earlier = this.#flight;
    await this.#share((flight) => flight !== earlier && (flight.readsLatest || !latest), latest, signal);
  }

  /**
   * As `refresh`, but shares one that is under way if it began at `time` or later. If this call ran the refresh, it
   * gives a function that finishes what is left: saving the new version, and compacting it.
   */
  async refreshSince(time: number): Promise<(() => Promise<void>) | undefined> {
    const own = await this.#share((flight) => flight.startedAt >= time, false, undefined);
    if (!own) return undefined;
    return async () => {
      await own.saving;
      const matcher = this.serving?.matcher;
      if (!matcher || knowsBuckets(matcher) || matcher.size <= MAX_COMPACTED_KEYWORDS) await this.compact();
    };
  }

  protected override onSaving(saving: Promise<void>): void {
    if (this.#flight) this.#flight.saving = saving;
  }

  /** Gives the refresh that this call ran, or `undefined` if it shared another's. */
  async #share(
    serves: (flight: Flight) => boolean,
    latest: boolean,
    signal?: AbortSignal,
  ): Promise<Flight | undefined> {
    for (let flight = this.#flight; flight; flight = this.#flight) {
      await this.#watch(flight, signal);
      const { outcome } = flight;
      if (outcome === 'abandoned' || !serves(flight)) continue;
      if (typeof outcome === 'object') throw outcome.error;
      return undefined;
    }
    const own: Flight = { startedAt: Date.now(), readsLatest: latest, heartbeats: 0, outcome: 'running' };
    await abortable(() => this.#fly(own), signal);
    return own;
  }

  async #watch(flight: Flight, signal: AbortSignal | undefined): Promise<void> {
    for (let seen = flight.heartbeats, checks = 0; flight.outcome === 'running'; checks++) {
      if (seen !== flight.heartbeats) [seen, checks] = [flight.heartbeats, 0];
      if (checks < CHECKS_UNTIL_DEAD) {
        await pause(WATCH_MS, signal);
      } else {
        this.#land(flight, 'abandoned');
        this.abandon();
      }
    }
  }

  async #fly(flight: Flight): Promise<void> {
    const latest = flight.readsLatest;
    const heartbeat = setInterval(() => flight.heartbeats++, HEARTBEAT_MS);
    this.#flight = flight;
    this.attemptedAt = flight.startedAt;
    try {
      await super.refresh(undefined, latest);
      this.confirmedAt = Math.max(this.confirmedAt, flight.startedAt);
      this.#land(flight, 'done');
    } catch (error) {
      // This refresh was slow, not dead, and another has taken over.
      if (flight.outcome === 'abandoned') return this.refresh(undefined, latest);
      this.confirmedAt = (await this.recall(error).catch(() => undefined)) ?? this.confirmedAt;
      this.#land(flight, { error });
      throw error;
    } finally {
      clearInterval(heartbeat);
    }
  }

  #land(flight: Flight, outcome: Flight['outcome']): void {
    if (this.#flight !== flight) return;
    flight.outcome = outcome;
    this.#flight = undefined;
  }
}
