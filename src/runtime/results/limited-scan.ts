// The search behind `scan`, `maskText` and `replaceText`, with Go ACOR's limits.
import { AcorError } from '../../support/errors.js';
import { requireLimit } from '../../support/options.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import { NO_OPTIONS } from '../search/rules.js';
import type { Search } from '../search/search.js';
import type { SearchIndex } from '../search/search-index.js';
import { asString } from '../search/search-text.js';
import type { Limits, ScanResult, SearchText } from '../search/types.js';
import { sourceMatch } from './matches.js';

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

/** Runs the search, and closes it. Undefined for a text with no match, which so costs no allocation. */
export function scanWithinLimits(
  search: Search,
  index: SearchIndex,
  text: SearchText,
  limits: Limits = NO_OPTIONS,
): LimitedScan | undefined {
  const maxMatches = requireLimit('maxMatches', limits.maxMatches, 1000);
  const maxCandidates = requireLimit('maxCandidates', limits.maxCandidates, 100_000);
  requireInputWithin(text, requireLimit('maxInputBytes', limits.maxInputBytes, 1 << 20));

  const { found } = search.reportPositions(true);
  const isChoosing = search.rules.choice !== 'overlapping';
  search.candidatesLeft = maxCandidates;
  let result: LimitedScan | undefined;
  let surplusStart = Infinity;
  let at = 0;
  do {
    at = search.read(text, at, true);
    for (let i = 0; i < found.count && surplusStart === Infinity; i++) {
      result ??= { matches: [], truncated: false, source: asString(text), starts: [] };
      const start = found.start(i);
      if (result.matches.length === maxMatches) {
        result.truncated = true;
        surplusStart = start;
      } else {
        result.matches.push(sourceMatch(search, index, i, result.source.slice(start, found.end(i))));
        result.starts.push(start);
      }
    }
    // A code point takes two units at most, so by here Go would have settled the surplus match.
  } while (
    at < text.length &&
    search.exhaustedAt === Infinity &&
    search.position <= surplusStart + (isChoosing ? 2 * index.longestMatch : 0)
  );

  const { exhaustedAt } = search;
  search.close();
  if (exhaustedAt === Infinity) return result;
  if (
    result?.truncated &&
    (!isChoosing || settlesWithin(index, result.source.slice(surplusStart, exhaustedAt)))
  ) {
    return result;
  }
  throw new AcorError('WORK_LIMIT', `the text has more occurrences than maxCandidates (${maxCandidates})`);
}
