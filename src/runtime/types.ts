import type { Searcher } from './search/searcher.js';

/** A string, or UTF-8 bytes. Each byte that is not valid UTF-8 reads as one U+FFFD. */
export type SearchText = string | Uint8Array;

/** Trades memory for speed, and never changes a result. */
export type Preset = 'speed' | 'balanced' | 'memory-efficient';

export type OffsetUnit = 'utf16' | 'codePoint' | 'utf8';

export interface Match {
  /** The dictionary's entry, normalised. */
  keyword: string;
  start: number;
  /** Exclusive. */
  end: number;
}

export interface SourceMatch extends Match {
  /** The matched part of the text, as it was written. */
  text: string;
  byteStart: number;
  byteEnd: number;
}

/** A stretch of the text. `keyword` is set where it is a match. */
export interface Segment {
  text: string;
  keyword: string | undefined;
}

/** Options that decide which occurrences count as matches. */
export interface FilterOptions {
  /**
   * Keeps a match only where no word character is next to it: on both sides (`true`), before it (`'prefix'`),
   * after it (`'suffix'`), or on both sides except beside scripts that are written without spaces (`'mixed'`).
   */
  wholeWord?: boolean | 'prefix' | 'suffix' | 'mixed';
  /** Replaces the default word characters: letters, decimal digits, marks and `_`. */
  isWordChar?: (codePoint: number) => boolean;
  /** A matcher or dictionary of phrases. A match that lies wholly inside one of them is dropped. */
  allow?: Searcher;
}

export interface MatchOptions extends FilterOptions {
  /** Default `'overlapping'`: every occurrence, by end, and longest first at the same end. */
  kind?: 'overlapping' | 'leftmost-longest';
  /** What `start` and `end` count. Default `'utf16'`, so that `text.slice(start, end)` is the match. */
  offsets?: OffsetUnit;
}

/** For each limit, 0 means the default and `Infinity` none. */
export interface ScanOptions extends MatchOptions {
  /** In UTF-8 bytes. Default 1 MiB. */
  maxInputBytes?: number;
  /** Default 1,000. */
  maxMatches?: number;
  /** Occurrences before any filter. Default 100,000. */
  maxCandidates?: number;
}

export interface RewriteOptions extends Omit<ScanOptions, 'kind'> {
  /** In UTF-8 bytes. Default 4 MiB. */
  maxOutputBytes?: number;
}

export type RewriteStreamOptions = Omit<MatchOptions, 'kind'>;

/** A literal (`$&` means nothing), or a function of the match. */
export type Replacement = string | ((match: SourceMatch) => string);

export interface ScanResult {
  matches: SourceMatch[];
  /** There were more than `maxMatches`. */
  truncated: boolean;
}

export interface RewriteResult {
  text: string;
  /** What was rewritten, with offsets in the original text. */
  matches: SourceMatch[];
}

export interface ParallelOptions {
  /** Threads to use, the caller's included. Default, or 0: the number of cores. */
  workers?: number;
  /** What a thread is given at once, in UTF-16 units. Raised to 262,144, below which a thread does not pay. */
  chunkSize?: number;
  /** Where a chunk prefers to end. Default `'word'`. */
  boundary?: 'word' | 'sentence' | 'line';
  /** Units that a chunk reads of the one before. Raised to the longest keyword, so no match is lost. */
  overlap?: number;
  /** For `findIndexParallel`. Default `'utf16'`. */
  offsets?: OffsetUnit;
  signal?: AbortSignal;
}
