import type { WholeWord } from '../../format/entry.js';
import type { Cursor } from '../engine/cursor.js';

export interface PatternSpec {
  source: string;
  /** Until an inline flag says otherwise. */
  ignoresCase: boolean;
  /** Any of `m` and `s`. */
  flags: string;
  wholeWord?: WholeWord;
  /** One of `CHECKSUM_NAMES`. */
  check?: string;
  minEntropy?: number;
}

export interface PatternSet {
  readonly memoryBytes: number;
  /**
   * The cursor reads strings or UTF-16 units, and a match's id is its pattern's index plus one. `pendingStart` is exact
   * after the end of a piece that is not the last, and elsewhere may be up to 256 units early.
   */
  open(): Cursor;
}
