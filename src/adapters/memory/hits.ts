import {
  addToCounter,
  type Counters,
  dayOf,
  HITS_KEPT_MS,
  type HitBatch,
  REPORTER_KEPT_MS,
} from '../hits.js';

/** One dictionary's hits. What has expired is dropped at the next report. */
export class MemoryHits {
  readonly #days = new Map<string, Counters>();
  /** The one that reported longest ago comes first. */
  readonly #reporters = new Map<string, { number: number; expiresAt: number }>();

  add({ day, reporter, number, counts }: HitBatch): void {
    const now = Date.now();
    this.#expire(now);
    if ((this.#reporters.get(reporter)?.number ?? 0) >= number) return;
    this.#reporters.delete(reporter);
    this.#reporters.set(reporter, { number, expiresAt: now + REPORTER_KEPT_MS });
    const counters = this.#days.get(day) ?? new Map();
    this.#days.set(day, counters);
    for (const [name, count] of counts) addToCounter(counters, name, count);
  }

  read(day: string): Counters {
    return new Map(this.#days.get(day));
  }

  #expire(now: number): void {
    const oldest = dayOf(now - HITS_KEPT_MS);
    for (const day of this.#days.keys()) if (day < oldest) this.#days.delete(day);
    for (const [reporter, { expiresAt }] of this.#reporters) {
      if (expiresAt > now) break;
      this.#reporters.delete(reporter);
    }
  }
}
