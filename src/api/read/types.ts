import type { AbortOptions } from '../types.js';

export interface ListOptions extends AbortOptions {
  /** The `nextCursor` of the page before. Default `''`, the start. */
  cursor?: string;
  /** Default 1,000. */
  limit?: number;
}

export interface KeywordPage {
  readonly keywords: string[];
  /** Empty after the last keyword. */
  readonly nextCursor: string;
}

/** What replacing the snapshot's keywords with the target would do. The lists are sorted. */
export interface Diff {
  readonly version: string;
  readonly added: string[];
  readonly removed: string[];
  readonly retained: string[];
}
