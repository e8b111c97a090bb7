import type { PaceOptions } from '../../support/pacer.js';
import type { Matcher } from '../matcher/matcher.js';
import { inUnit, searchInChunks } from '../parallel/chunks.js';
import { MATCH_FIELDS, type Reader, type SearchIndex } from '../search-index.js';
import type {
  FilterOptions,
  Match,
  MatchOptions,
  ParallelOptions,
  Replacement,
  RewriteOptions,
  RewriteResult,
  RewriteStreamOptions,
  ScanOptions,
  ScanResult,
  SearchText,
  Segment,
} from '../types.js';
import { scanWithinLimits } from './limited-scan.js';
import { type Chunks, MatchStream, requireChunks, streamMatches } from './match-stream.js';
import { appendStarts, concatAll, keywordsOf, matchesOf, openReader, readAll } from './results.js';
import { maskWith, replaceWith, rewriteStream, rewriteText } from './rewrite.js';
import { INDEX, readRewriteRules, readRules } from './rules.js';
import { requireText } from './search-text.js';

function open(index: SearchIndex, text: SearchText, options: MatchOptions | undefined): Reader {
  requireText(text);
  return options === undefined ? index.open() : openReader(index, readRules(options));
}

/** The search methods that matchers and dictionaries share. Each call uses one version from start to end. */
export abstract class Searcher {
  /** @internal */
  abstract [INDEX](): SearchIndex;

  /** Whether there is a match. Stops reading soon after the first. */
  contains(text: SearchText, options?: FilterOptions): boolean {
    const reader = open(this[INDEX](), text, options);
    for (let at = 0; at < text.length; ) {
      at = reader.read(text, at, true);
      if (reader.matchCount > 0) return true;
    }
    return false;
  }

  /** The number of matches, without making any of them. */
  count(text: SearchText, options?: MatchOptions): number {
    const reader = open(this[INDEX](), text, options);
    let count = 0;
    for (let at = 0; at < text.length; count += reader.matchCount) at = reader.read(text, at, true);
    return count;
  }

  /** The keyword of each match. */
  find(text: SearchText, options?: MatchOptions): string[] {
    const index = this[INDEX]();
    return readAll(text, open(index, text, options), index, keywordsOf);
  }

  /** Each matched keyword once, in the order of first matches. */
  findSet(text: SearchText, options?: MatchOptions): string[] {
    const index = this[INDEX]();
    const reader = open(index, text, options);
    const ids = new Set<number>();
    for (let at = 0; at < text.length; ) {
      at = reader.read(text, at, true);
      for (let i = 0; i < reader.matchCount; i++) ids.add(reader.matches[i * MATCH_FIELDS + 2]);
    }
    return Array.from(ids, (id) => index.keyword(id));
  }

  /** Where each matched keyword starts. */
  findIndex(text: SearchText, options?: MatchOptions): Map<string, number[]> {
    const index = this[INDEX]();
    const reader = open(index, text, options);
    const found = new Map<string, number[]>();
    for (let at = 0; at < text.length; appendStarts(found, reader, index)) at = reader.read(text, at, true);
    return found;
  }

  /** @example matcher.findMatches('Ushers') // [{ keyword: 'she', start: 1, end: 4 }, ...] */
  findMatches(text: SearchText, options?: MatchOptions): Match[] {
    const index = this[INDEX]();
    return readAll(text, open(index, text, options), index, matchesOf);
  }

  /** `find` for each text. */
  findBatch(texts: Iterable<SearchText>, options?: MatchOptions): string[][] {
    if (typeof texts === 'string' || typeof texts?.[Symbol.iterator] !== 'function') {
      throw new TypeError('texts must be an array or another iterable of texts');
    }
    return Array.from(texts, (text) => this.find(text, options));
  }

  /** The matches of the chunks taken as one text, in bounded memory. */
  findStream(
    chunks: Chunks,
    options?: MatchOptions & { signal?: AbortSignal },
  ): AsyncIterableIterator<Match> {
    requireChunks(chunks);
    return streamMatches(this.openStream(options), chunks, options?.signal);
  }

  /** @internal The synchronous core of `findStream`. */
  openStream(options?: MatchOptions): MatchStream {
    return new MatchStream(this[INDEX](), readRules(options));
  }

  /** `find`, on several threads where the platform has them and the text is long enough to gain. */
  async findParallel(text: SearchText, options?: ParallelOptions): Promise<string[]> {
    requireText(text);
    const index = this[INDEX]();
    const parts: string[][] = [];
    const searching = searchInChunks(index, text, (part) => parts.push(keywordsOf(part, index)), options);
    return searching?.then(() => concatAll(parts)) ?? this.find(text);
  }

  /** `findIndex`, on several threads where the platform has them and the text is long enough to gain. */
  async findIndexParallel(text: SearchText, options?: ParallelOptions): Promise<Map<string, number[]>> {
    requireText(text);
    const index = this[INDEX]();
    const { offsets } = readRules({ offsets: options?.offsets });
    const found = new Map<string, number[]>();
    const take = inUnit(offsets, text as string, (part) => appendStarts(found, part, index));
    return searchInChunks(index, text, take, options)?.then(() => found) ?? this.findIndex(text, { offsets });
  }

  /** Matches with their text and byte offsets, within limits that make it safe on untrusted input. */
  scan(text: SearchText, options?: ScanOptions): ScanResult {
    requireText(text);
    const { matches, truncated } = scanWithinLimits(this[INDEX](), text, readRules(options), options);
    return { matches, truncated };
  }

  /** Splits the text at its leftmost-longest matches. The segments' texts, joined, are the text. */
  segment(text: SearchText, options?: FilterOptions): Segment[] {
    requireText(text);
    const index = this[INDEX]();
    const source = typeof text === 'string' ? text : index.decode(text);
    const reader = openReader(index, { ...readRewriteRules(options), offsets: 'utf16' });
    const segments: Segment[] = [];
    let copied = 0;
    for (const { keyword, start, end } of readAll(source, reader, index, matchesOf)) {
      if (start > copied) segments.push({ text: source.slice(copied, start), keyword: undefined });
      segments.push({ text: source.slice(start, end), keyword });
      copied = end;
    }
    if (copied < source.length) segments.push({ text: source.slice(copied), keyword: undefined });
    return segments;
  }

  /** Writes `mask`, one code point, over each code point of the leftmost-longest matches. */
  maskText(text: SearchText, mask = '*', options?: RewriteOptions): RewriteResult {
    requireText(text);
    return rewriteText(this[INDEX](), text, maskWith(mask), options);
  }

  /** Replaces the leftmost-longest matches. */
  replaceText(text: SearchText, replacement: Replacement, options?: RewriteOptions): RewriteResult {
    requireText(text);
    return rewriteText(this[INDEX](), text, replaceWith(replacement), options);
  }

  /** `maskText` for a stream, with no limits. It holds back only what could still become a match. */
  maskStream(mask = '*', options?: RewriteStreamOptions): TransformStream<string, string> {
    return rewriteStream(this[INDEX](), maskWith(mask), options);
  }

  /** `replaceText` for a stream, with no limits. It holds back only what could still become a match. */
  replaceStream(replacement: Replacement, options?: RewriteStreamOptions): TransformStream<string, string> {
    return rewriteStream(this[INDEX](), replaceWith(replacement), options);
  }
}

/** @internal Work that must be done on a matcher before it serves. If it fails, the matcher does not serve. */
export type Preparer = (matcher: Matcher, pace: PaceOptions) => Promise<void>;

/** Searches with whichever matcher is current when a search begins. */
export abstract class LiveSearcher extends Searcher {
  abstract get matcher(): Matcher;
  /** @internal */
  abstract get preparers(): Set<Preparer>;

  /** @internal */
  [INDEX](): SearchIndex {
    return this.matcher[INDEX]();
  }
}
