import { type OptionNames, requireKnownOptions, requireOneOf } from '../../support/options.js';
import type { MatchOptions, RewriteOptions } from '../types.js';
import type { SearchRules } from './search.js';

/** The method by which a matcher or dictionary gives what it searches with at this moment. */
export const INDEX: unique symbol = Symbol('acor.index');

/** One list for every search, so that a caller can give them all the same object. */
const SEARCH_OPTIONS: OptionNames<MatchOptions & RewriteOptions & { signal: AbortSignal }> = {
  wholeWord: true,
  isWordChar: true,
  allow: true,
  kind: true,
  offsets: true,
  maxInputBytes: true,
  maxMatches: true,
  maxCandidates: true,
  maxOutputBytes: true,
  signal: true,
};
const KINDS = ['overlapping', 'leftmost-longest'] as const;
const BOUNDARY_RULES = [false, true, 'prefix', 'suffix', 'mixed'] as const;
const OFFSET_UNITS = ['utf16', 'codePoint', 'utf8'] as const;

/** Checks a search's options. A live `allow` dictionary is fixed at its present version. */
export function readRules(options: MatchOptions = {}): SearchRules {
  requireKnownOptions(options, SEARCH_OPTIONS);
  const { isWordChar, allow } = options;
  if (isWordChar !== undefined && typeof isWordChar !== 'function')
    throw new TypeError('isWordChar must be a function');
  if (allow !== undefined && typeof allow?.[INDEX] !== 'function') {
    throw new TypeError('allow must be a matcher or a dictionary');
  }
  return {
    isLongest: requireOneOf('kind', options.kind, KINDS) === 'leftmost-longest',
    boundary: requireOneOf('wholeWord', options.wholeWord, BOUNDARY_RULES),
    isWordChar,
    allowed: allow?.[INDEX](),
    offsets: requireOneOf('offsets', options.offsets, OFFSET_UNITS),
  };
}

/** The rules of a rewrite, which cannot write two matches over each other. */
export function readRewriteRules(options: MatchOptions | undefined): SearchRules {
  const rules = readRules(options);
  rules.isLongest = true;
  return rules;
}
