// The options that decide what a match is, checked and resolved for one search.
import { type Entry, WHOLE_WORD_RULES, type WholeWord } from '../../format/entry.js';
import { type OptionNames, requireKnownOptions, requireOneOf } from '../../support/options.js';
import type { WordCharTest } from './boundaries.js';
import { INDEX, type Searchable, type SearchIndex } from './search-index.js';
import type { Limits, OffsetUnit } from './types.js';

/** Any search's options. The public ones, in searcher.ts, are parts of these. */
export interface SearchOptions extends Limits {
  wholeWord?: WholeWord;
  isWordChar?: WordCharTest;
  allow?: Searchable;
  where?(entry: Entry): unknown;
  kind?: 'overlapping' | 'leftmost-longest';
  overlaps?: 'leftmost-longest' | 'merge';
  offsets?: OffsetUnit;
  maxOutputBytes?: number;
  signal?: AbortSignal;
}

/** What is made of matches that overlap. */
export type Choice = 'overlapping' | 'leftmost-longest' | 'merge';

/** One list for every search, so that a caller can give them all the same object. */
const SEARCH_OPTIONS: OptionNames<SearchOptions> = {
  wholeWord: true,
  isWordChar: true,
  allow: true,
  where: true,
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

export function requireOffsetUnit(unit: unknown): OffsetUnit {
  return requireOneOf('offsets', unit, OFFSET_UNITS);
}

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

/** Filled in place, so that a short text's search allocates none. */
export class SearchRules {
  choice: Choice = 'overlapping';
  boundary: WholeWord = false;
  isWordChar: WordCharTest | undefined;
  where: SearchOptions['where'];
  allowed: SearchIndex | undefined;
  offsets: OffsetUnit = 'utf16';

  /** A rewrite cannot write two matches over each other. A live `allow` dictionary is fixed at its present version. */
  read(options: SearchOptions, isRewrite: boolean): void {
    requireSearchOptions(options);
    const { isWordChar, allow, where } = options;
    if (isWordChar !== undefined && typeof isWordChar !== 'function')
      throw new TypeError('isWordChar must be a function');
    if (where !== undefined && typeof where !== 'function') throw new TypeError('where must be a function');
    if (allow !== undefined && typeof allow?.[INDEX] !== 'function') {
      throw new TypeError('allow must be a matcher or a dictionary');
    }
    const kind = requireOneOf('kind', options.kind, KINDS);
    const overlaps = requireOneOf('overlaps', options.overlaps, OVERLAPS);
    this.choice = isRewrite ? overlaps : kind;
    this.boundary = requireOneOf<WholeWord>('wholeWord', options.wholeWord, WHOLE_WORD_RULES);
    this.offsets = requireOffsetUnit(options.offsets);
    this.isWordChar = isWordChar;
    this.where = where;
    this.allowed = allow?.[INDEX]();
  }

  /** Every occurrence is a match, and needs no change. */
  get arePlain(): boolean {
    return (
      this.choice === 'overlapping' &&
      !this.boundary &&
      !this.allowed &&
      !this.where &&
      this.offsets === 'utf16'
    );
  }

  /** Lets go of what is the caller's. */
  clear(): void {
    this.isWordChar = this.where = this.allowed = undefined;
  }
}
