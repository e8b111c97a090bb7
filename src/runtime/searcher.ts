import type { Entry, WholeWord } from '../format/entry.js';
import type { Action, Policy } from '../format/policy.js';
import type { Reader } from './engine/cursor.js';
import type { MatchList } from './engine/match-list.js';
import { PLAN, type Plan } from './plan/plan.js';
import { byAction, checkText, type Verdict } from './policy/verdict.js';
import { type Chunks, MatchStream, requireChunks, streamMatches } from './results/match-stream.js';
import {
  appendStarts,
  concatAll,
  keywordsOf,
  matchesOf,
  readAll,
  readSourceMatches,
  readSpans,
  withExtras,
} from './results/matches.js';
import { rewriteStream, rewriteText, TextRewriter } from './results/rewrite.js';
import { IS_LIMITED, REWRITES, type SearchOptions, TRUNCATES } from './search/options.js';
import { mayMatchInside } from './search/readings.js';
import { openReader, Search } from './search/search.js';
import { asString, requireText } from './search/search-text.js';
import type {
  Limits,
  Match,
  OffsetUnit,
  Replacement,
  RewriteResult,
  Rewriter,
  ScanResult,
  SearchText,
  Segment,
  ThreadOptions,
} from './search/types.js';

/** Options that decide which occurrences count as matches. */
export interface FilterOptions<Data = unknown> {
  /**
   * Where a match needs a word boundary. `'auto'` is what people expect in any language, `'domain'` wants the last
   * labels of a host name, and `true` is Go ACOR's rule. It overrides the policy's, and an entry's own
   * overrides it.
   */
  wholeWord?: WholeWord;
  /** Replaces the default word characters: letters, decimal digits, marks and `_`. */
  isWordChar?: (codePoint: number) => boolean;
  /** A matcher or dictionary of phrases. A match that lies wholly inside one of them is dropped. */
  allow?: Searcher;
  /** Keeps only the matches of the entries that it accepts, before the longest is chosen. */
  where?(entry: Entry<Data>): unknown;
  /** With false, the list is searched without its policy's folds, boundary and allowed phrases. */
  policy?: boolean;
}

export interface CheckOptions<Data = unknown> extends FilterOptions<Data> {
  /** What the policy's rules may ask about the text, such as its channel. A field that is left out fits every rule. */
  context?: object;
  /** What the matches' `start` and `end` count. Default `'utf16'`. */
  offsets?: OffsetUnit;
  /** Lists fewer than 1,000 matches. */
  maxMatches?: number;
}

export interface MatchOptions<Data = unknown> extends FilterOptions<Data>, Limits {
  /** Default `'overlapping'`: every occurrence, by end, and longest first at the same end. */
  kind?: 'overlapping' | 'leftmost-longest';
  /** What `start` and `end` count. Default `'utf16'`, so that `text.slice(start, end)` is the match. */
  offsets?: OffsetUnit;
}

export interface ParallelOptions<Data = unknown> extends MatchOptions<Data>, ThreadOptions {}

export interface ScanOptions<Data = unknown> extends MatchOptions<Data> {}

export interface RewriteStreamOptions<Data = unknown> extends Omit<MatchOptions<Data>, 'kind'> {
  /** With `'merge'`, matches that overlap are rewritten as one, so that no part of any is left. */
  overlaps?: 'leftmost-longest' | 'merge';
}

export interface RewriteOptions<Data = unknown> extends RewriteStreamOptions<Data> {
  /** In UTF-8 bytes. Default 4 MiB. */
  maxOutputBytes?: number;
}

function planOf(searcher: Searcher, options: SearchOptions | undefined): Plan {
  return searcher[PLAN](options?.policy !== false);
}

function open(plan: Plan, text: SearchText, options: SearchOptions | undefined, kind = 0): Reader {
  requireText(text);
  return openReader(plan, options, kind);
}

/** The search methods that matchers and dictionaries share. Each call uses one version from start to end. */
export abstract class Searcher<Data = unknown> {
  /** @internal */
  abstract [PLAN](usesPolicy: boolean): Plan;

  /** The list's policy, frozen. A combination has none of its own. */
  get policy(): Policy | undefined {
    const { layers, layerIndexes } = this[PLAN](true);
    return layerIndexes ? undefined : layers[0].policy?.policy;
  }

  /**
   * What the list's policy says of the text. A list without one blocks every match.
   *
   * @example const { action, text } = list.check(message, { context: { channel: 'kids' } });
   */
  check(text: SearchText, options?: CheckOptions<Data>): Verdict<Data> {
    requireText(text);
    return checkText(planOf(this, options), text, options) as Verdict<Data>;
  }

  /** @internal Options by which a search shows each match's action to `keeps`, which drops it by returning false. */
  onAction(keeps: (action: Action) => unknown, context?: object): object {
    return byAction(keeps, context);
  }

  /** @internal False only if no part of the text, searched alone, could match. */
  mayMatchInside(text: string): boolean {
    return mayMatchInside(this[PLAN](true), text);
  }

  /** Whether there is a match. Stops reading soon after the first. */
  contains(text: SearchText, options?: FilterOptions<Data>): boolean {
    const reader = open(planOf(this, options), text, options, TRUNCATES);
    let isFound = false;
    for (let at = 0; at < text.length && !isFound; isFound = reader.found.count > 0)
      at = reader.read(text, at, true);
    reader.close();
    return isFound;
  }

  /** The number of matches, without making any of them. */
  count(text: SearchText, options?: MatchOptions<Data>): number {
    const reader = open(planOf(this, options), text, options);
    let count = 0;
    for (let at = 0; at < text.length; count += reader.found.count) at = reader.read(text, at, true);
    reader.close();
    return count;
  }

  /** The keyword of each match. */
  find(text: SearchText, options?: MatchOptions<Data>): string[] {
    const plan = planOf(this, options);
    return readAll(text, open(plan, text, options), plan, keywordsOf);
  }

  /** Each matched keyword once, in the order of first matches. */
  findSet(text: SearchText, options?: MatchOptions<Data>): string[] {
    const plan = planOf(this, options);
    const reader = open(plan, text, options);
    const { found } = reader;
    const ids = new Set<number>();
    for (let at = 0; at < text.length; ) {
      at = reader.read(text, at, true);
      for (let i = 0; i < found.count; i++) ids.add(found.id(i));
    }
    reader.close();
    const keywords = Array.from(ids, (id) => plan.keyword(id));
    return plan.hasExtras ? [...new Set(keywords)] : keywords;
  }

  /** Where each matched keyword starts. */
  findIndex(text: SearchText, options?: MatchOptions<Data>): Map<string, number[]> {
    const plan = planOf(this, options);
    const reader = open(plan, text, options);
    const starts = new Map<string, number[]>();
    for (let at = 0; at < text.length; appendStarts(starts, reader.found, plan))
      at = reader.read(text, at, true);
    reader.close();
    return starts;
  }

  /** @example matcher.findMatches('Ushers') // [{ keyword: 'she', start: 1, end: 4 }, ...] */
  findMatches(text: SearchText, options?: MatchOptions<Data>): Match<Data>[] {
    const plan = planOf(this, options);
    return readAll(text, open(plan, text, options), plan, matchesOf) as Match<Data>[];
  }

  /** The start, end and id of each match, end to end, with no object made for any. */
  findSpans(text: SearchText, options?: MatchOptions<Data>): Uint32Array {
    return readSpans(text, open(planOf(this, options), text, options));
  }

  /** The entry, frozen, for an id from `findSpans`. An id holds for one version, so ask before anything is awaited. */
  entryOf(id: number): Entry<Data> {
    const plan = this[PLAN](true);
    if (!Number.isInteger(id) || id <= 0 || !plan.hasId(id)) {
      throw new RangeError(`id must be one that findSpans gave for this version, not ${String(id)}`);
    }
    return plan.entry(id) as Entry<Data>;
  }

  /** `find` for each text. */
  findBatch(texts: Iterable<SearchText>, options?: MatchOptions<Data>): string[][] {
    if (typeof texts === 'string' || typeof texts?.[Symbol.iterator] !== 'function') {
      throw new TypeError('texts must be an array or another iterable of texts');
    }
    return Array.from(texts, (text) => this.find(text, options));
  }

  /** The matches of the chunks taken as one text, in bounded memory. */
  findStream(
    chunks: Chunks,
    options?: MatchOptions<Data> & { signal?: AbortSignal },
  ): AsyncIterableIterator<Match<Data>> {
    requireChunks(chunks);
    return streamMatches(this.openStream(options), chunks, options?.signal) as AsyncIterableIterator<
      Match<Data>
    >;
  }

  /** @internal The synchronous core of `findStream`. */
  openStream(options?: MatchOptions<Data>): MatchStream {
    return new MatchStream(planOf(this, options), options);
  }

  /** `find`, on several threads where the platform has them and the text is long enough to gain. */
  async findParallel(text: SearchText, options?: ParallelOptions<Data>): Promise<string[]> {
    requireText(text);
    const plan = planOf(this, options);
    const { searchInChunks } = await import('./parallel/chunks.js');
    const add = (parts: string[][], found: MatchList): unknown => parts.push(keywordsOf(found, plan));
    return concatAll(await searchInChunks(plan, text, options, () => [], add));
  }

  /** `findIndex`, on several threads where the platform has them and the text is long enough to gain. */
  async findIndexParallel(text: SearchText, options?: ParallelOptions<Data>): Promise<Map<string, number[]>> {
    requireText(text);
    const plan = planOf(this, options);
    const { searchInChunks } = await import('./parallel/chunks.js');
    return searchInChunks(plan, text, options, () => new Map(), appendStarts);
  }

  /** Matches with their text and byte offsets, within limits that make it safe on untrusted input. */
  scan(text: SearchText, options?: ScanOptions<Data>): ScanResult<Data> {
    requireText(text);
    const scanned = readSourceMatches(
      text,
      Search.open(planOf(this, options), options, IS_LIMITED | TRUNCATES),
    );
    return { matches: scanned?.matches ?? [], truncated: scanned?.truncated ?? false } as ScanResult<Data>;
  }

  /** Splits the text at its leftmost-longest matches. The segments' texts, joined, are the text. */
  segment(text: SearchText, options?: Omit<RewriteStreamOptions<Data>, 'offsets'>): Segment<Data>[] {
    requireText(text);
    const plan = planOf(this, options);
    const source = asString(text);
    const spans = readSpans(source, Search.open(plan, options, REWRITES).reportPositions(false));
    const segments: Segment[] = [];
    let copied = 0;
    for (let at = 0; at < spans.length; ) {
      const [start, end, id] = [spans[at++], spans[at++], spans[at++]];
      if (start > copied) segments.push({ text: source.slice(copied, start), keyword: undefined });
      segments.push(
        withExtras<Segment>({ text: source.slice(start, end), keyword: plan.keyword(id) }, plan, id),
      );
      copied = end;
    }
    if (copied < source.length) segments.push({ text: source.slice(copied), keyword: undefined });
    return segments as Segment<Data>[];
  }

  /** Writes `mask`, one code point, over each code point of the leftmost-longest matches. */
  maskText(text: SearchText, mask = '*', options?: RewriteOptions<Data>): RewriteResult<Data> {
    requireText(text);
    return rewriteText(planOf(this, options), text, mask, true, options) as RewriteResult<Data>;
  }

  /** Replaces the leftmost-longest matches. */
  replaceText(
    text: SearchText,
    replacement: Replacement<Data>,
    options?: RewriteOptions<Data>,
  ): RewriteResult<Data> {
    requireText(text);
    return rewriteText(planOf(this, options), text, replacement, false, options) as RewriteResult<Data>;
  }

  /** `replaceText` for a text that comes in pieces, with no limits. It holds back only what could still match. */
  rewriter(replacement: Replacement<Data>, options?: RewriteStreamOptions<Data>): Rewriter {
    return new TextRewriter(() => planOf(this, options), replacement, false, options);
  }

  /** `maskText` for a stream, with no limits. It holds back only what could still become a match. */
  maskStream(mask = '*', options?: RewriteStreamOptions<Data>): TransformStream<string, string> {
    return rewriteStream(new TextRewriter(() => planOf(this, options), mask, true, options));
  }

  /** `rewriter` as a stream. */
  replaceStream(
    replacement: Replacement<Data>,
    options?: RewriteStreamOptions<Data>,
  ): TransformStream<string, string> {
    return rewriteStream(this.rewriter(replacement, options));
  }
}
