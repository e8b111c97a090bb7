import type { Entry } from '../../format/entry.js';
import type { AbortOptions } from '../types.js';

export interface HitsOptions extends AbortOptions {
  /** UTC days, today included, from 1 to 30. Default 7. */
  days?: number;
  /** Counts only the matches to which this rule applied. */
  rule?: string;
  /** The most items in `entries`, and in `unmatched`, from 1 to 10,000. Default 100. */
  limit?: number;
  /** The `nextCursor` of the call before, for the next page of `unmatched`. */
  cursor?: string;
}

export interface HitCount {
  readonly count: number;
  /** One number for each of `days`. */
  readonly daily: number[];
}

/** The matches of `check`, summed over every reader that reports them. */
export interface Hits<Data = unknown> {
  readonly count: number;
  /** Oldest first. `day` is `YYYY-MM-DD`. */
  readonly days: { readonly day: string; readonly count: number }[];
  /** The policy's rules, and former ones that have hits. The commonest come first. */
  readonly rules: (HitCount & { readonly name: string })[];
  /** The commonest of the entries that the list has now. */
  readonly entries: (HitCount & { readonly entry: Entry<Data> })[];
  /** How many of the list's entries matched, and how many did not. */
  readonly matchedCount: number;
  readonly unmatchedCount: number;
  /** A page of those that did not, in an order that holds from call to call. */
  readonly unmatched: Entry<Data>[];
  /** Empty after the last page. */
  readonly nextCursor: string;
  /** False if a day had more counters than are kept. Totals are still exact, but `unmatched` may name some that matched. */
  readonly isComplete: boolean;
}
