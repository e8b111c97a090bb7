// The options that decide what a match is, checked and resolved for one search.
import { type Entry, WHOLE_WORD_RULES, type WholeWord } from '../../format/entry.js';
import { type OptionNames, requireKnownOptions, requireLimit, requireOneOf } from '../../support/options.js';
import type { PlacedPart } from '../plan/placed-part.js';
import { PLAN, type Searchable } from '../plan/plan.js';
import type { WordCharTest } from './boundaries.js';
import type { TextHistory } from './history.js';
import type { Limits, OffsetUnit } from './types.js';

/** Any search's options. The public ones, in searcher.ts, are parts of these. */
export interface SearchOptions extends Limits {
  wholeWord?: WholeWord;
  isWordChar?: WordCharTest;
  allow?: Searchable;
  where?(entry: Entry): unknown;
  policy?: boolean;
  context?: object;
  kind?: 'overlapping' | 'leftmost-longest';
  overlaps?: 'leftmost-longest' | 'merge';
  offsets?: OffsetUnit;
  maxOutputBytes?: number;
  signal?: AbortSignal;
}

/** What a weigher may ask about the text around a match. */
export interface Surroundings {
  readonly history: TextHistory;
  isCovered(placed: PlacedPart | undefined, phrases: readonly string[], start: number, end: number): boolean;
}

/** Sees each match, with every phrase that may cover it known, and says whether the search is to keep it. */
export interface Weigher {
  weigh(around: Surroundings, placed: PlacedPart, id: number, start: number, end: number): boolean;
}

/** The key of a Weigher among a search's options, for the library's own use. */
export const WEIGHER: unique symbol = Symbol.for('acor-wasm.weigher');

// What a kind of search does, as bits.
/** It cannot write two matches over each other. */
export const REWRITES = 1;
/** It has Go ACOR's limits unless it is given others. */
export const IS_LIMITED = 2;
/** Past `maxMatches` it stops, and does not fail. */
export const TRUNCATES = 4;

/** One list for every search, so that a caller can give them all the same object. */
const SEARCH_OPTIONS: OptionNames<SearchOptions> = {
  wholeWord: true,
  isWordChar: true,
  allow: true,
  where: true,
  policy: true,
  context: true,
  kind: true,
  overlaps: true,
  offsets: true,
  maxInputBytes: true,
  maxMatches: true,
  maxCandidates: true,
  maxOutputBytes: true,
  signal: true,
};
const KINDS = ['overlapping', 'leftmost-longest'] as const;
export const OVERLAPS = ['leftmost-longest', 'merge'] as const;
const OFFSET_UNITS = ['utf16', 'codePoint', 'utf8'] as const;
export const NO_OPTIONS: SearchOptions = Object.freeze({});

/** The names that the last options had. A program gives the same ones for each message, and comparing beats a lookup. */
const checkedNames: string[] = [];

function requireSearchOptions(options: SearchOptions): void {
  let count = 0;
  let isChecked = typeof options === 'object' && options !== null;
  for (const name in options) isChecked &&= count < checkedNames.length && name === checkedNames[count++];
  if (isChecked) return;
  requireKnownOptions(options, SEARCH_OPTIONS);
  checkedNames.splice(0, Infinity, ...Object.keys(options));
}

function limit(name: string, value: number | undefined, kind: number, fallback: number): number {
  const usual = kind & IS_LIMITED ? fallback : Infinity;
  return value === undefined ? usual : value === Infinity ? value : requireLimit(name, value, usual);
}

/** Filled in place, so that a short text's search allocates none. */
export class Settings {
  /** What is made of matches that overlap. */
  choice: 'overlapping' | 'leftmost-longest' | 'merge' = 'overlapping';
  /** Undefined leaves it to each list's policy. */
  boundary: WholeWord | undefined;
  isWordChar: WordCharTest | undefined;
  where: SearchOptions['where'];
  weigh: Weigher | undefined;
  offsets: OffsetUnit = 'utf16';
  maxInputBytes = Infinity;
  maxMatches = Infinity;
  maxCandidates = Infinity;
  maxOutputBytes = Infinity;

  read(options: SearchOptions & { [WEIGHER]?: Weigher }, kind: number): void {
    requireSearchOptions(options);
    const { wholeWord, isWordChar, allow, where, policy } = options;
    if (isWordChar !== undefined && typeof isWordChar !== 'function')
      throw new TypeError('isWordChar must be a function');
    if (where !== undefined && typeof where !== 'function') throw new TypeError('where must be a function');
    if (allow !== undefined && typeof allow?.[PLAN] !== 'function')
      throw new TypeError('allow must be a matcher or a dictionary');
    if (policy !== undefined && typeof policy !== 'boolean')
      throw new TypeError('policy must be true or false: a search takes its policy from the list');
    const ofFinding = requireOneOf('kind', options.kind, KINDS);
    const ofRewriting = requireOneOf('overlaps', options.overlaps, OVERLAPS);
    this.choice = kind & REWRITES ? ofRewriting : ofFinding;
    this.boundary =
      wholeWord === undefined ? wholeWord : requireOneOf<WholeWord>('wholeWord', wholeWord, WHOLE_WORD_RULES);
    this.offsets = requireOneOf('offsets', options.offsets, OFFSET_UNITS);
    this.maxInputBytes = limit('maxInputBytes', options.maxInputBytes, kind, 1 << 20);
    this.maxMatches = limit('maxMatches', options.maxMatches, kind, 1000);
    this.maxCandidates = limit('maxCandidates', options.maxCandidates, kind, 100_000);
    this.maxOutputBytes = limit('maxOutputBytes', options.maxOutputBytes, kind, 4 << 20);
    this.isWordChar = isWordChar;
    this.where = where;
    this.weigh = options[WEIGHER];
  }

  /** Every occurrence is a match, and needs no change. */
  get arePlain(): boolean {
    return (
      this.choice === 'overlapping' &&
      !this.boundary &&
      !this.where &&
      !this.weigh &&
      this.offsets === 'utf16' &&
      Math.min(this.maxInputBytes, this.maxMatches, this.maxCandidates) === Infinity
    );
  }

  /** Lets go of what is the caller's. */
  clear(): void {
    this.isWordChar = this.where = this.weigh = undefined;
  }
}
