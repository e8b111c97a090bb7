// What searches take and give. The options that name a searcher are in searcher.ts.

/** A string, or UTF-8 bytes. Each byte that is not valid UTF-8 reads as one U+FFFD. */
export type SearchText = string | Uint8Array;

export type OffsetUnit = 'utf16' | 'codePoint' | 'utf8';

/** What a result has only where it applies. */
export interface Extras<Data = unknown> {
  /** The entry's data, frozen. */
  data?: Data;
  /** From `combine`: the index of the list that matched. */
  layer?: number;
  /** The entry is a pattern, and `keyword` is its source. */
  isPattern?: true;
}

export interface Match<Data = unknown> extends Extras<Data> {
  /** The keyword as the list holds it: normalised, or a case-sensitive entry's spelling. */
  keyword: string;
  start: number;
  /** Exclusive. */
  end: number;
}

export interface SourceMatch<Data = unknown> extends Match<Data> {
  /** The matched part of the text, as it was written. */
  text: string;
  byteStart: number;
  byteEnd: number;
}

/** A stretch of the text. `keyword` is set where it is a match. */
export interface Segment<Data = unknown> extends Extras<Data> {
  text: string;
  keyword: string | undefined;
}

/** For each limit, 0 means the default and `Infinity` none. Only `scan`, `maskText` and `replaceText` have defaults. */
export interface Limits {
  /** In UTF-8 bytes. Default 1 MiB. */
  maxInputBytes?: number;
  /** Default 1,000. */
  maxMatches?: number;
  /** Occurrences before any filter. Default 100,000. */
  maxCandidates?: number;
}

/** A literal (`$&` means nothing), or a function of the match. */
export type Replacement<Data = unknown> = string | { replace(match: SourceMatch<Data>): string }['replace'];

export interface ScanResult<Data = unknown> {
  matches: SourceMatch<Data>[];
  /** There were more than `maxMatches`. */
  truncated: boolean;
}

export interface RewriteResult<Data = unknown> {
  text: string;
  /** What was rewritten, with offsets in the original text. */
  matches: SourceMatch<Data>[];
}

/** Rewrites a text that comes in pieces. Each call returns the text that is settled, which may be empty. */
export interface Rewriter {
  push(text: string): string;
  /** Ends the text. The next `push` begins another, on the version that is serving then. */
  flush(): string;
}

export interface ThreadOptions {
  /** Threads to use, the caller's included. Default, or 0: the number of cores. */
  workers?: number;
  /** What a thread is given at once, in UTF-16 units. Raised to 262,144, below which a thread does not pay. */
  chunkSize?: number;
  /** Where a chunk prefers to end. Default `'word'`. */
  boundary?: 'word' | 'sentence' | 'line';
  /** Units that a chunk reads of the one before. Raised to the longest keyword, so no match is lost. */
  overlap?: number;
  signal?: AbortSignal;
}
