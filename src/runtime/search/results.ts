// Makes JavaScript values of a reader's integers. On text that is dense with matches, this is half of the time.

import type { WindowSource } from '../engine/text-window.js';
import { type Found, MATCH_FIELDS, type Reader, type SearchIndex } from '../search-index.js';
import type { Match, OffsetUnit, SourceMatch } from '../types.js';
import { Search, type SearchRules } from './search.js';

/** Well below what a call can take. */
const CONCAT_ARGUMENTS = 8192;

/**
 * Makes a plain object, as a literal would. After one long result V8 starts to allocate a literal's objects in
 * its old space, which doubles the cost of every later search. It never does that for a constructor.
 */
const PlainMatch = function (this: Match, keyword: string, start: number, end: number): void {
  this.keyword = keyword;
  this.start = start;
  this.end = end;
} as unknown as new (
  keyword: string,
  start: number,
  end: number,
) => Match;
PlainMatch.prototype = Object.prototype;

/** The bare cursor when the rules ask for nothing more. */
export function openReader(index: SearchIndex, rules: SearchRules): Reader {
  const isPlain = !rules.isLongest && !rules.boundary && !rules.allowed && rules.offsets === 'utf16';
  return isPlain ? index.open() : new Search(index, rules);
}

export function keywordsOf({ matches, matchCount }: Found, index: SearchIndex): string[] {
  const found = new Array<string>(matchCount);
  for (let i = 0; i < matchCount; i++) found[i] = index.keyword(matches[i * MATCH_FIELDS + 2]);
  return found;
}

export function matchesOf({ matches, matchCount, origin }: Found, index: SearchIndex): Match[] {
  const found = new Array<Match>(matchCount);
  for (let i = 0, at = 0; i < matchCount; i++, at += MATCH_FIELDS) {
    const end = origin + matches[at];
    found[i] = new PlainMatch(index.keyword(matches[at + 2]), end - matches[at + 1], end);
  }
  return found;
}

export function concatAll<Item>(parts: Item[][]): Item[] {
  if (parts.length <= CONCAT_ARGUMENTS) return ([] as Item[]).concat(...parts);
  const half = parts.length >> 1;
  return concatAll(parts.slice(0, half)).concat(concatAll(parts.slice(half)));
}

/**
 * Reads the whole text. Each window's results get an array of their own, joined at the end: one long array
 * that grows would be copied again and again, and rescanned by every minor collection.
 */
export function readAll<Item>(
  text: WindowSource,
  reader: Reader,
  index: SearchIndex,
  itemsOf: (reader: Reader, index: SearchIndex) => Item[],
): Item[] {
  let at = reader.read(text, 0, true);
  const first = reader.matchCount === 0 ? [] : itemsOf(reader, index);
  if (at === text.length) return first;
  const parts = [first];
  while (at < text.length) {
    at = reader.read(text, at, true);
    if (reader.matchCount > 0) parts.push(itemsOf(reader, index));
  }
  return concatAll(parts);
}

export function appendStarts(found: Map<string, number[]>, part: Found, index: SearchIndex): void {
  const { matches, origin } = part;
  for (let i = 0, last = part.matchCount * MATCH_FIELDS; i < last; i += MATCH_FIELDS) {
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
