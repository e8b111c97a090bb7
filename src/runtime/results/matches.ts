// Makes JavaScript values of a reader's integers. On text that is dense with matches, this is half of the time.
import type { Reader } from '../engine/cursor.js';
import type { MatchList } from '../engine/match-list.js';
import type { Search } from '../search/search.js';
import type { SearchIndex } from '../search/search-index.js';
import type { Extras, Match, SearchText, SourceMatch } from '../search/types.js';

/** Well below what a call can take. */
const CONCAT_ARGUMENTS = 8192;
const SPAN_FIELDS = 3;

type MatchConstructor = new (keyword: string, start: number, end: number, data?: unknown) => Match;

/**
 * Makes a plain object, as a literal would. After one long result V8 starts to allocate a literal's objects in
 * its old space, which doubles the cost of every later search. It never does that for a constructor.
 */
const PlainMatch = function (this: Match, keyword: string, start: number, end: number): void {
  this.keyword = keyword;
  this.start = start;
  this.end = end;
} as unknown as MatchConstructor;
PlainMatch.prototype = Object.prototype;

const DataMatch = function (this: Match, keyword: string, start: number, end: number, data: unknown): void {
  this.keyword = keyword;
  this.start = start;
  this.end = end;
  this.data = data;
} as unknown as MatchConstructor;
DataMatch.prototype = Object.prototype;

/** Adds `data` and `layer`, each only where there is one. */
export function withExtras<Result extends Extras>(result: Result, index: SearchIndex, id: number): Result {
  if (!index.hasExtras) return result;
  const { data } = index.entry(id);
  const layer = index.layerOf(id);
  if (data !== undefined) result.data = data;
  if (layer !== undefined) result.layer = layer;
  return result;
}

export function keywordsOf(found: MatchList, index: SearchIndex): string[] {
  const keywords = new Array<string>(found.count);
  for (let i = 0; i < keywords.length; i++) keywords[i] = index.keyword(found.id(i));
  return keywords;
}

export function matchesOf(found: MatchList, index: SearchIndex): Match[] {
  const matches = new Array<Match>(found.count);
  if (!index.hasExtras) {
    for (let i = 0; i < matches.length; i++) {
      const end = found.end(i);
      const start = end - found.length(i);
      matches[i] = new PlainMatch(index.keyword(found.id(i)), start, end);
    }
    return matches;
  }
  for (let i = 0; i < matches.length; i++) {
    const { keyword, data } = index.entry(found.id(i));
    const layer = index.layerOf(found.id(i));
    matches[i] =
      data === undefined
        ? new PlainMatch(keyword, found.start(i), found.end(i))
        : new DataMatch(keyword, found.start(i), found.end(i), data);
    if (layer !== undefined) matches[i].layer = layer;
  }
  return matches;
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
  text: SearchText,
  reader: Reader,
  index: SearchIndex,
  itemsOf: (found: MatchList, index: SearchIndex) => Item[],
): Item[] {
  const { found } = reader;
  let at = reader.read(text, 0, true);
  let items = found.count === 0 ? [] : itemsOf(found, index);
  if (at < text.length) {
    const parts = [items];
    while (at < text.length) {
      at = reader.read(text, at, true);
      if (found.count > 0) parts.push(itemsOf(found, index));
    }
    items = concatAll(parts);
  }
  reader.close();
  return items;
}

/** Start, end and id of each match. Room is taken by the density so far, so a long text is seldom copied. */
export function readSpans(text: SearchText, reader: Reader): Uint32Array {
  const { found } = reader;
  let spans: Uint32Array | undefined;
  let length = 0;
  for (let at = 0; at < text.length; ) {
    at = reader.read(text, at, true);
    if (found.count === 0) continue;
    const needed = length + found.count * SPAN_FIELDS;
    if (spans === undefined || needed > spans.length) {
      const growth = at === text.length ? 1 : Math.min((text.length / (at + 1)) * 1.25, 256);
      const grown = new Uint32Array(Math.ceil(needed * growth));
      if (spans) grown.set(spans.subarray(0, length));
      spans = grown;
    }
    for (let i = 0; i < found.count; i++) {
      spans[length++] = found.start(i);
      spans[length++] = found.end(i);
      spans[length++] = found.id(i);
    }
  }
  reader.close();
  if (spans === undefined || spans.length === length) return spans ?? new Uint32Array(0);
  return spans.length > length * 2 ? spans.slice(0, length) : spans.subarray(0, length);
}

export function appendStarts(starts: Map<string, number[]>, found: MatchList, index: SearchIndex): void {
  for (let i = 0; i < found.count; i++) {
    const keyword = index.keyword(found.id(i));
    const known = starts.get(keyword);
    if (known === undefined) starts.set(keyword, [found.start(i)]);
    else known.push(found.start(i));
  }
}

/** The search's match number `i`, which it reported in positions. */
export function sourceMatch(search: Search, index: SearchIndex, i: number, text: string): SourceMatch {
  const { history, found, rules } = search;
  const start = found.start(i);
  const end = found.end(i);
  const match = {
    keyword: index.keyword(found.id(i)),
    text,
    start: history.offsetOf(start, rules.offsets),
    end: history.offsetOf(end, rules.offsets),
    byteStart: history.offsetOf(start, 'utf8'),
    byteEnd: history.offsetOf(end, 'utf8'),
  };
  return withExtras<SourceMatch>(match, index, found.id(i));
}
