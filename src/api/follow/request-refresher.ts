// A refresher for isolates, where work belongs to the request that began it and stops dead when that request
// ends. So no request ever awaits another's promise: it watches, with timers of its own, and takes over when the
// other's timers have stopped.
import { abortable, pause } from '../../support/abort.js';
import { Refresher } from './refresher.js';

const HEARTBEAT_MS = 100;
const WATCH_MS = 10;
/** Looks are counted, not timed: a long build holds up the heartbeat and the watchers alike. */
const LOOKS_UNTIL_DEAD = 100;

/** One refresh. */
interface Flight {
  readonly startedAt: number;
  readonly readsLatest: boolean;
  heartbeats: number;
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

  /** As `refresh`, but content with one that is under way if it began at `time` or later. False if it was. */
  refreshSince(time: number): Promise<boolean> {
    return this.#share((flight) => flight.startedAt >= time, false, undefined);
  }

  async #share(serves: (flight: Flight) => boolean, latest: boolean, signal?: AbortSignal): Promise<boolean> {
    for (let flight = this.#flight; flight; flight = this.#flight) {
      await this.#watch(flight, signal);
      const { outcome } = flight;
      if (outcome === 'abandoned' || !serves(flight)) continue;
      if (typeof outcome === 'object') throw outcome.error;
      return false;
    }
    await abortable(() => this.#fly(latest), signal);
    return true;
  }

  async #watch(flight: Flight, signal: AbortSignal | undefined): Promise<void> {
    for (let seen = flight.heartbeats, looks = 0; flight.outcome === 'running'; looks++) {
      if (seen !== flight.heartbeats) [seen, looks] = [flight.heartbeats, 0];
      if (looks < LOOKS_UNTIL_DEAD) {
        await pause(WATCH_MS, signal);
      } else {
        this.#land(flight, 'abandoned');
        this.abandon();
      }
    }
  }

  async #fly(latest: boolean): Promise<void> {
    const flight: Flight = { startedAt: Date.now(), readsLatest: latest, heartbeats: 0, outcome: 'running' };
    const heartbeat = setInterval(() => flight.heartbeats++, HEARTBEAT_MS);
    this.#flight = flight;
    this.attemptedAt = flight.startedAt;
    try {
      await super.refresh(undefined, latest);
      this.confirmedAt = Math.max(this.confirmedAt, flight.startedAt);
      this.#land(flight, 'done');
    } catch (error) {
      // It was only slow, and has been replaced.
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
