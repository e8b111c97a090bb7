// Makes JavaScript values of a reader's integers. On text that is dense with matches, this is half of the time.
import { Search, type SearchRules } from './search.js';
import { MATCH_FIELDS, type Reader, type SearchIndex } from './search-index.js';
import type { Match, OffsetUnit, SourceMatch } from './types.js';

/** The bare cursor when the rules ask for nothing more. */
export function openReader(index: SearchIndex, rules: SearchRules): Reader {
  const isPlain = !rules.isLongest && !rules.boundary && !rules.allowed && rules.offsets === 'utf16';
  return isPlain ? index.open() : new Search(index, rules);
}

export function appendKeywords(found: string[], reader: Reader, index: SearchIndex): void {
  const { matches } = reader;
  for (let i = 0, end = reader.matchCount * MATCH_FIELDS; i < end; i += MATCH_FIELDS) {
    found.push(index.keyword(matches[i + 2]));
  }
}

export function appendMatches(found: Match[], reader: Reader, index: SearchIndex): void {
  const { matches, origin } = reader;
  for (let i = 0, last = reader.matchCount * MATCH_FIELDS; i < last; i += MATCH_FIELDS) {
    const end = origin + matches[i];
    found.push({ keyword: index.keyword(matches[i + 2]), start: end - matches[i + 1], end });
  }
}

export function appendStarts(found: Map<string, number[]>, reader: Reader, index: SearchIndex): void {
  const { matches, origin } = reader;
  for (let i = 0, last = reader.matchCount * MATCH_FIELDS; i < last; i += MATCH_FIELDS) {
    const keyword = index.keyword(matches[i + 2]);
    const start = origin + matches[i] - matches[i + 1];
    const starts = found.get(keyword);
    if (starts === undefined) found.set(keyword, [start]);
    else starts.push(start);
  }
}

/** `start` is in UTF-16 units, and the search must have been opened with `needsBytes`. */
export function sourceMatch(
  search: Search,
  keyword: string,
  text: string,
  start: number,
  unit: OffsetUnit,
): SourceMatch {
  const { history } = search;
  const end = start + text.length;
  return {
    keyword,
    text,
    start: history.offsetOf(start, unit),
    end: history.offsetOf(end, unit),
    byteStart: history.offsetOf(start, 'utf8'),
    byteEnd: history.offsetOf(end, 'utf8'),
  };
}
