import { MAY_HAVE_ESCAPES, NOT_PLAIN } from './interface.generated.js';
import type { MatchList } from './match-list.js';
import type { WindowSource } from './wasm/text-window.js';

export { FINDS_SOME, MAY_HAVE_ESCAPES, NOT_PLAIN } from './interface.generated.js';

/** Among the `wordEdges` of a folded scan: something else may match, so its aside parts are never skipped. */
export const NEEDS_ASIDES = 8;

export const ALL_TRAITS: number = MAY_HAVE_ESCAPES | NOT_PLAIN;

/** Reads one text, a window at a time. */
export interface Reader {
  /** What the last `read` found. It may lie in engine memory: take it before anything else can search. */
  readonly found: MatchList;
  /**
   * Reads some of `text` from `from`, and returns where to go on. `isLast` says that no text follows this piece.
   * A piece must not end inside a code point.
   */
  read(text: WindowSource, from: number, isLast: boolean): number;
  /** The earliest start, from `notBefore` on, that a match not yet reported can have. `ofEntries` may leave phrases out. */
  pendingStart(notBefore: number, ofEntries?: boolean): number;
  /** Lets the next search use this reader, so that a short text allocates none. It may be left out. */
  close(): void;
}

/**
 * Reports every occurrence: by end, then longest first, in UTF-16 units. One comes with the window that it ends
 * in, or with a later one if `pendingStart` has counted it meanwhile.
 */
export interface Cursor extends Reader {
  /** Units read so far. */
  readonly position: number;
  /** Every occurrence that ends here or earlier has been reported. */
  readonly settledEnd: number;
  /** Of the text of the last read, if the cursor knows them. */
  readonly traits?: number | undefined;
  /** Stops at `to`, if that is given and not inside a code point. */
  read(text: WindowSource, from: number, isLast: boolean, to?: number): number;
}

/** Something compiled, that any number of texts can be taken through at once. */
export interface Scan {
  /**
   * With NEEDS_START or NEEDS_END in `wordEdges`, the cursor may leave out the occurrences that start, or end, where no
   * rule sees a word boundary. With ANY_EDGES it leaves none out, even for an entry's own rule.
   */
  open(wordEdges: number): Cursor;
  /** Searches a whole text with no cursor. Gives FINDS_SOME if one would find an entry, and the text's traits. */
  glance?(text: string, wordEdges: number): number;
}
