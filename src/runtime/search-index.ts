// What the search methods need of a dictionary. An engine provides it; so can a layer that rewrites the text
// on its way to one.

import type { WindowSource } from './engine/text-window.js';
import type { TextHistory } from './search/history.js';

/** Integers in `Found.matches` for each match: its end less `origin`, its length, and its keyword's id. */
export const MATCH_FIELDS = 3;

/** A run of matches, as integers. */
export interface Found {
  readonly matches: Int32Array;
  readonly matchCount: number;
  readonly origin: number;
}

/**
 * Reads one text, a window at a time, and holds what the last `read` found. That may be engine memory: take it
 * before anything else can search.
 */
export interface Reader extends Found {
  /**
   * Reads a window of `text` from `from`, and returns where it stopped. `isLast` says that no text follows
   * this piece. A piece must not end inside a code point.
   */
  read(text: WindowSource, from: number, isLast: boolean): number;
}

/**
 * Reports every occurrence: by end, then longest first, in UTF-16 units. One comes with the window that it ends
 * in, or with a later one if `pendingStart` has counted it meanwhile.
 */
export interface Cursor extends Reader {
  /** Units read so far. */
  readonly position: number;
  /** The earliest start, from `notBefore` on, that a match not yet reported can have; else `position`. */
  pendingStart(notBefore: number): number;
}

export interface SearchIndex {
  /** No match is longer, in UTF-16 units. */
  readonly longestMatch: number;
  /** Replaces the default word characters. */
  readonly isWordChar?: (codePoint: number) => boolean;
  /** Each window that the cursor reads is recorded in `history`. */
  open(history?: TextHistory): Cursor;
  keyword(id: number): string;
  keywords(): IterableIterator<string>;
  decode(bytes: Uint8Array): string;
}
