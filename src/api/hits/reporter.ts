// Adds a dictionary's counted matches to its store, once an interval. Nothing here throws or rejects.
//
// In an isolate, work stops when its request ends, so no report waits for another and none holds a lock. Two that
// overlap send the same numbered batch, which the store counts once.
import {
  COUNTERS_PER_BATCH,
  type Counters,
  dayOf,
  HITS_KEPT_MS,
  type HitBatch,
  TOTAL,
} from '../../adapters/hits.js';
import type { CollectionReader, CollectionWriter } from '../../adapters/store.js';
import type { Entry } from '../../format/entry.js';
import { ACTIVE_KEY } from '../../format/v3/keys.js';
import { randomId } from '../../format/version.js';
import { backgroundTimer, pause } from '../../support/abort.js';
import { toError } from '../../support/callbacks.js';
import { AcorError } from '../../support/errors.js';
import { guardRead } from '../read/guarded-reader.js';
import { readValues } from '../read/stored-values.js';
import type { Settings } from '../settings.js';
import type { DictionaryStatus } from '../types.js';
import { Tally } from './tally.js';

/** A Worker's `waitUntil` lasts 30 seconds, and the report itself needs some of them. */
const MAX_REQUEST_WAIT_MS = 20_000;
/** A request leaves its hits to a report that is due at least this share of the interval later. */
const REQUEST_MARGIN = 1 / 4;
/** For a report that a caller waits for. */
const AWAITED_LIMIT_MS = 2000;

export class HitReporter {
  readonly #reader: CollectionReader;
  readonly #writer: CollectionWriter;
  readonly #settings: Settings;
  #tally: Tally | undefined;
  /** By day. */
  readonly #unsent = new Map<string, Counters>();
  /** Sent and not yet answered. It is sent again unchanged. */
  #batch: HitBatch | undefined;
  #batchCount = 0;
  /** Made on first use, since a Worker's global scope has no randomness. */
  #id: string | undefined;
  #error: Error | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** When the last report that a request took on is due. */
  #dueAt = Number.NEGATIVE_INFINITY;
  #isCarriedByRequests = false;
  #isClosed = false;

  constructor(reader: CollectionReader, writer: CollectionWriter, settings: Settings) {
    this.#reader = reader;
    this.#writer = writer;
    this.#settings = settings;
  }

  get status(): Pick<DictionaryStatus, 'hitsError' | 'pendingHits'> {
    let pendingHits =
      (this.#tally?.count ?? 0) + (this.#batch?.counts.find(([name]) => name === TOTAL)?.[1] ?? 0);
    for (const counters of this.#unsent.values()) pendingHits += counters.get(TOTAL) ?? 0;
    return { hitsError: this.#error, pendingHits };
  }

  readonly count = (entry: Entry, rules: readonly string[]): void => {
    if (!this.#tally) {
      if (this.#isClosed) return;
      this.#tally = new Tally();
      this.#startTimer();
    }
    this.#tally.add(entry, rules);
  };

  /** Call as a request begins. It stays for the next report, unless an earlier request will send its hits in time. */
  carryBy(context: { waitUntil(promise: Promise<unknown>): unknown }): void {
    this.#isCarriedByRequests = true;
    const waitMs = Math.min(this.#settings.hitsIntervalMs, MAX_REQUEST_WAIT_MS);
    const now = Date.now();
    // The upper bound is for a clock that was set back.
    if (this.#dueAt > now + waitMs * REQUEST_MARGIN && this.#dueAt <= now + waitMs) return;
    this.#dueAt = now + waitMs;
    this.#seal();
    context.waitUntil(pause(waitMs, undefined).then(() => this.report()));
  }

  /** For a request without a context: where timers die with their request, nothing else would send its hits. */
  async reportIfOverdue(): Promise<void> {
    const startedAt = this.#tally?.startedAt ?? Number.POSITIVE_INFINITY;
    if (Date.now() - startedAt > 2 * this.#settings.hitsIntervalMs) await this.report(AWAITED_LIMIT_MS);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.report(AWAITED_LIMIT_MS);
  }

  /** What could not be sent is kept for the next report. */
  async report(limitMs = this.#settings.readTimeoutMs): Promise<void> {
    this.#seal();
    if (!this.#hasUnsent) return;
    try {
      await guardRead(limitMs, undefined, (signal) => this.#send(signal));
      this.#error = undefined;
    } catch (error) {
      this.#error = toError(error);
      if (this.#hasUnsent) this.#startTimer();
    }
  }

  get #hasUnsent(): boolean {
    return this.#batch !== undefined || this.#unsent.size > 0;
  }

  #startTimer(): void {
    if (this.#timer !== undefined || this.#isCarriedByRequests || this.#isClosed) return;
    this.#timer = backgroundTimer(() => {
      this.#timer = undefined;
      this.report();
    }, this.#settings.hitsIntervalMs);
  }

  /** Moves the tally to the day on which it began, and forgets the days that the store would no longer keep. */
  #seal(): void {
    if (!this.#tally) return;
    const day = dayOf(this.#tally.startedAt);
    const counters = this.#unsent.get(day) ?? new Map();
    this.#unsent.set(day, counters);
    this.#tally.addTo(counters);
    this.#tally = undefined;
    const oldest = dayOf(Date.now() - HITS_KEPT_MS);
    if (this.#batch && this.#batch.day < oldest) this.#batch = undefined;
    for (const unsentDay of this.#unsent.keys()) if (unsentDay < oldest) this.#unsent.delete(unsentDay);
  }

  async #send(signal: AbortSignal): Promise<void> {
    // A reader that outlives a delete must not leave keys behind it.
    const [active] = await readValues(this.#reader, [{ shard: undefined, key: ACTIVE_KEY }], signal);
    if (!active) {
      this.#batch = undefined;
      this.#unsent.clear();
      const name = JSON.stringify(this.#settings.name);
      throw new AcorError(
        'NOT_FOUND',
        `Hits were dropped: there is no dictionary named ${name} in the store`,
      );
    }
    while (this.#hasUnsent) {
      signal.throwIfAborted();
      this.#batch ??= this.#takeBatch();
      const batch = this.#batch;
      await this.#writer.addHits(batch, { signal });
      if (this.#batch === batch) this.#batch = undefined;
    }
  }

  #takeBatch(): HitBatch {
    const [[day, counters]] = this.#unsent;
    const counts: [string, number][] = [];
    for (const counter of counters) {
      counters.delete(counter[0]);
      if (counts.push(counter) === COUNTERS_PER_BATCH) break;
    }
    if (counters.size === 0) this.#unsent.delete(day);
    this.#id ??= randomId();
    return { day, reporter: this.#id, number: ++this.#batchCount, counts };
  }
}
