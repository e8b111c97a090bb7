// The search behind `scan`, `maskText` and `replaceText`, with Go ACOR's limits.
import { AcorError } from '../../support/errors.js';
import { requireLimit } from '../../support/options.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import { MATCH_FIELDS, type SearchIndex } from '../search-index.js';
import type { ScanOptions, ScanResult, SearchText } from '../types.js';
import { sourceMatch } from './results.js';
import { Search, type SearchRules } from './search.js';

export interface LimitedScan extends ScanResult {
  /** The text as a string. */
  source: string;
  /** Where each match starts in `source`. */
  starts: number[];
}

const longestKeywords = new WeakMap<SearchIndex, number>();

function longestKeywordInCodePoints(index: SearchIndex): number {
  let longest = longestKeywords.get(index) ?? 0;
  if (longest === 0) {
    for (const keyword of index.keywords()) longest = Math.max(longest, codePointLength(keyword));
    longestKeywords.set(index, longest);
  }
  return longest;
}

/**
 * Go settles a leftmost-longest start once it has read the longest keyword's length beyond it. That decides
 * whether it finds one match too many before it finds one candidate too many, at the end of `stretch`.
 */
function settlesWithin(index: SearchIndex, stretch: string): boolean {
  const readBeyond = codePointLength(stretch) - 1;
  return readBeyond >= index.longestMatch || readBeyond >= longestKeywordInCodePoints(index);
}

function requireInputWithin(text: SearchText, maxBytes: number): void {
  const mayExceed = typeof text === 'string' && text.length * 3 > maxBytes;
  if (text.length > maxBytes || (mayExceed && utf8Length(text) > maxBytes)) {
    throw new AcorError('INPUT_LIMIT', `the text is longer than maxInputBytes (${maxBytes})`);
  }
}

export function scanWithinLimits(
  index: SearchIndex,
  text: SearchText,
  rules: SearchRules,
  options: ScanOptions = {},
): LimitedScan {
  const maxMatches = requireLimit('maxMatches', options.maxMatches, 1000);
  const maxCandidates = requireLimit('maxCandidates', options.maxCandidates, 100_000);
  requireInputWithin(text, requireLimit('maxInputBytes', options.maxInputBytes, 1 << 20));

  const source = typeof text === 'string' ? text : index.decode(text);
  const search = new Search(index, rules, { maxCandidates, needsBytes: true });
  const result: LimitedScan = { matches: [], truncated: false, source, starts: [] };
  let surplusStart = Infinity;
  let at = 0;
  do {
    at = search.read(text, at, true);
    for (let i = 0; i < search.matchCount * MATCH_FIELDS && !result.truncated; i += MATCH_FIELDS) {
      const end = search.origin + search.matches[i];
      const start = end - search.matches[i + 1];
      if (result.matches.length === maxMatches) {
        result.truncated = true;
        surplusStart = start;
      } else {
        const keyword = index.keyword(search.matches[i + 2]);
        result.matches.push(sourceMatch(search, keyword, source.slice(start, end), start, rules.offsets));
        result.starts.push(start);
      }
    }
    // A code point takes two units at most, so by here Go would have settled the surplus match.
  } while (
    at < text.length &&
    search.exhaustedAt === Infinity &&
    search.position <= surplusStart + (rules.isLongest ? 2 * index.longestMatch : 0)
  );

  if (search.exhaustedAt === Infinity) return result;
  if (
    result.truncated &&
    (!rules.isLongest || settlesWithin(index, source.slice(surplusStart, search.exhaustedAt)))
  ) {
    return result;
  }
  throw new AcorError('WORK_LIMIT', `the text has more occurrences than maxCandidates (${maxCandidates})`);
}
