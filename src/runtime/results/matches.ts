// Makes JavaScript values of a reader's integers. On text that is dense with matches, this is half of the time.
import type { Reader } from '../engine/cursor.js';
import type { MatchList } from '../engine/match-list.js';
import type { Plan } from '../plan/plan.js';
import type { Search } from '../search/search.js';
import { asString } from '../search/search-text.js';
import type { Extras, Match, ScanResult, SearchText, SourceMatch } from '../search/types.js';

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

/** Adds `isPattern`, `data` and `layer`, each only where there is one. */
export function withExtras<Result extends Extras>(result: Result, plan: Plan, id: number): Result {
  if (!plan.hasExtras) return result;
  const { part, firstId, layerIndex } = plan.partOf(id);
  const { pattern, data } = part.entry(id - firstId);
  if (pattern !== undefined) result.isPattern = true;
  if (data !== undefined) result.data = data;
  if (layerIndex !== undefined) result.layer = layerIndex;
  return result;
}

export function keywordsOf(found: MatchList, plan: Plan): string[] {
  const keywords = new Array<string>(found.count);
  for (let i = 0; i < keywords.length; i++) keywords[i] = plan.keyword(found.id(i));
  return keywords;
}

export function matchesOf(found: MatchList, plan: Plan): Match[] {
  const matches = new Array<Match>(found.count);
  if (!plan.hasExtras) {
    for (let i = 0; i < matches.length; i++) {
      const end = found.end(i);
      const start = end - found.length(i);
      matches[i] = new PlainMatch(plan.keyword(found.id(i)), start, end);
    }
    return matches;
  }
  for (let i = 0; i < matches.length; i++) {
    const { part, firstId, layerIndex } = plan.partOf(found.id(i));
    const { keyword, pattern, data } = part.entry(found.id(i) - firstId);
    matches[i] =
      data === undefined
        ? new PlainMatch(keyword, found.start(i), found.end(i))
        : new DataMatch(keyword, found.start(i), found.end(i), data);
    if (pattern !== undefined) matches[i].isPattern = true;
    if (layerIndex !== undefined) matches[i].layer = layerIndex;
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
  plan: Plan,
  itemsOf: (found: MatchList, plan: Plan) => Item[],
): Item[] {
  const { found } = reader;
  let at = reader.read(text, 0, true);
  let items = found.count === 0 ? [] : itemsOf(found, plan);
  if (at < text.length) {
    const parts = [items];
    while (at < text.length) {
      at = reader.read(text, at, true);
      if (found.count > 0) parts.push(itemsOf(found, plan));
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

export function appendStarts(starts: Map<string, number[]>, found: MatchList, plan: Plan): void {
  for (let i = 0; i < found.count; i++) {
    const keyword = plan.keyword(found.id(i));
    const known = starts.get(keyword);
    if (known === undefined) starts.set(keyword, [found.start(i)]);
    else known.push(found.start(i));
  }
}

/** `start` and `end` are positions, and `text` is what lies between them. */
export function sourceMatch(
  search: Search,
  id: number,
  start: number,
  end: number,
  text: string,
): SourceMatch {
  const { history, plan, settings } = search;
  const match = {
    keyword: plan.keyword(id),
    text,
    start: history.offsetOf(start, settings.offsets),
    end: history.offsetOf(end, settings.offsets),
    byteStart: history.offsetOf(start, 'utf8'),
    byteEnd: history.offsetOf(end, 'utf8'),
  };
  return withExtras<SourceMatch>(match, plan, id);
}

export interface SourceScan extends ScanResult {
  /** The text as a string, and where each match starts in it. */
  source: string;
  starts: number[];
}

/** Runs the search, and closes it. Undefined for a text with no match, which so costs no allocation. */
export function readSourceMatches(text: SearchText, search: Search): SourceScan | undefined {
  const { found } = search.reportPositions(true);
  let result: SourceScan | undefined;
  for (let at = 0; at < text.length && !search.isTruncated; ) {
    at = search.read(text, at, true);
    for (let i = 0; i < found.count; i++) {
      result ??= { matches: [], truncated: false, source: asString(text), starts: [] };
      const [start, end] = [found.start(i), found.end(i)];
      result.matches.push(sourceMatch(search, found.id(i), start, end, result.source.slice(start, end)));
      result.starts.push(start);
    }
  }
  if (result) result.truncated = search.isTruncated;
  search.close();
  return result;
}
