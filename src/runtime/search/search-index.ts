// What the search methods need of a list: of one version, of one seen through folds, or of several at once.
import type { Entry } from '../../format/entry.js';
import type { Automaton } from '../engine/automaton.js';
import type { Cursor } from '../engine/cursor.js';

/** The method by which a matcher or dictionary gives what it searches with at this moment. */
export const INDEX: unique symbol = Symbol.for('acor-wasm.index');

export interface Searchable {
  [INDEX](): SearchIndex;
}

/** An occurrence carries the id of its keyword, which is also that of the keyword's first entry. */
export interface SearchIndex {
  /** No match is longer, in UTF-16 units. */
  readonly longestMatch: number;
  /** Set when the matches are just this automaton's occurrences, with no fold, layer or entry's rule. */
  readonly bareAutomaton: Automaton | undefined;
  /** A match may have `data` or a `layer`. */
  readonly hasExtras: boolean;
  /** Some entry has more than data. */
  readonly hasRules: boolean;
  /** The phrases that the entries list as exceptions. */
  readonly exceptions: readonly SearchIndex[];
  /** Replaces the default word characters. */
  readonly isWordChar: ((codePoint: number) => boolean) | undefined;
  /**
   * Only a bare automaton's cursor reads UTF-8. With WORD_START or WORD_END in `wordEdges`, a cursor may leave out
   * the occurrences that start, or end, where no rule sees a word boundary.
   */
  open(wordEdges?: number): Cursor;
  hasId(id: number): boolean;
  /** As a match names it. */
  keyword(id: number): string;
  /** Frozen. */
  entry(id: number): Entry;
  /** The id of the next entry of the same keyword, or 0. */
  nextEntry(id: number): number;
  /** Whether `written`, where the keyword occurs, is as this entry asks: in its case, or with no fold. */
  isSpelledAs(id: number, written: string): boolean;
  /** Those of `exceptions` that hold this entry's. */
  exceptionsOf(id: number): readonly SearchIndex[];
  layerOf(id: number): number | undefined;
  keywords(): IterableIterator<string>;
}
