// What a store keeps of hits: for each UTC day, a bounded set of named counters that expires.

export const DAY_MS = 86_400_000;
/** How many days can be asked for. A day's counters are kept for one more. */
export const HIT_DAYS = 30;
export const HITS_KEPT_MS = (HIT_DAYS + 1) * DAY_MS;
/** How long a store knows a reporter's last batch, and so ignores a resend. */
export const REPORTER_KEPT_MS = 3_600_000;
/** Two arguments each, so a batch is one command on every store. */
export const COUNTERS_PER_BATCH = 1900;

/** The first letter of a counter's name. */
export const TOTAL = 't';
export const RULE = 'r';
export const ENTRY = 'e';
export const ENTRY_UNDER_RULE = 'x';

/** A counter is begun only while its day has fewer than this. So a full day loses detail, and keeps its totals. */
export const ROOM_BY_KIND: Readonly<Record<string, number>> = {
  [ENTRY_UNDER_RULE]: 10_000,
  [ENTRY]: 25_000,
  [RULE]: 27_000,
  [TOTAL]: 27_001,
};

export type Counters = Map<string, number>;

export interface HitBatch {
  /** `YYYY-MM-DD`. */
  readonly day: string;
  /** A random id. A reporter numbers its batches from 1, and sends one only when the one before was answered. */
  readonly reporter: string;
  readonly number: number;
  readonly counts: readonly (readonly [counter: string, count: number])[];
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 'YYYY-MM-DD'.length);
}

export function addToCounter(counters: Counters, name: string, count: number): void {
  const before = counters.get(name);
  if (before !== undefined || counters.size < ROOM_BY_KIND[name[0]])
    counters.set(name, (before ?? 0) + count);
}
