// Searches under the operator's settings: what counts as a match, and what a request may cost.
import { WHOLE_WORD_RULES } from '../../format/entry.js';
import { requireFolds } from '../../runtime/folds/folds.js';
import { FoldedSearcher, withFolds } from '../../runtime/folds/with-folds.js';
import { OVERLAPS } from '../../runtime/search/options.js';
import type { Searcher } from '../../runtime/searcher.js';
import type { FilterOptions, ScanOptions, ScanResult } from '../../runtime/types.js';
import { requireOneOf } from '../../support/options.js';
import { type Ceilings, type MatchSettings, readCeilings } from '../options.js';
import { RequestError } from '../request-error.js';
import { BYTES_PER_STRING, replyTooLarge } from '../wire/reply-size.js';

type Foldable = Parameters<typeof withFolds>[0];

export class Filter {
  constructor(
    readonly searcher: Searcher,
    readonly options: FilterOptions,
    readonly ceilings: Ceilings,
    readonly overlaps: MatchSettings['overlaps'],
  ) {}

  /** A scan that may be cut short by the client's `maxMatches`. Reaching the server's ceiling is an error. */
  scan(input: string, options: ScanOptions & { maxMatches: number }, leastBytesPerMatch: number): ScanResult {
    const { maxMatches, maxCandidates, maxReplyBytes } = this.ceilings;
    const room = Math.min(maxMatches, Math.ceil(maxReplyBytes / leastBytesPerMatch));
    const result = this.searcher.scan(input, {
      ...this.options,
      ...options,
      maxMatches: Math.min(options.maxMatches, room),
      maxCandidates: Math.min(options.maxCandidates ?? maxCandidates, maxCandidates),
    });
    if (result.truncated && options.maxMatches > room) {
      throw room === maxMatches ? tooManyMatches(maxMatches) : replyTooLarge(maxReplyBytes);
    }
    return result;
  }

  /** Every match, for the operations that take no limits from the client. */
  findAll(input: string, options: ScanOptions): ScanResult['matches'] {
    const unlimited = { ...options, maxMatches: Infinity, maxInputBytes: Infinity };
    return this.scan(input, unlimited, BYTES_PER_STRING + 1).matches;
  }
}

/** Gives the filter of each matcher or dictionary. The folds are compiled on first use, and then follow it. */
export class Filters {
  readonly ceilings: Ceilings;
  readonly #settings: MatchSettings;
  readonly #prepared = new WeakMap<Foldable, Filter>();

  constructor(options: MatchSettings & Partial<Ceilings>) {
    const { folds = [], allow, wholeWord } = options;
    const overlaps = requireOneOf('overlaps', options.overlaps, OVERLAPS);
    if (allow !== undefined && typeof allow?.scan !== 'function') {
      throw new TypeError('allow must be a matcher or a dictionary');
    }
    requireOneOf('wholeWord', wholeWord, WHOLE_WORD_RULES);
    this.#settings = { folds: requireFolds(folds), allow, wholeWord, overlaps };
    this.ceilings = readCeilings(options);
  }

  /** Keeps results and not promises, since a Worker's request must not wait on the work of another. */
  async of(source: Foldable): Promise<Filter> {
    let filter = this.#prepared.get(source);
    if (filter) return filter;
    const { folds = [], allow, wholeWord, overlaps } = this.#settings;
    const fold = (searcher: Searcher) =>
      folds.length === 0 || searcher instanceof FoldedSearcher
        ? searcher
        : withFolds(searcher as Foldable, folds);
    // An allowed phrase must be folded too, or in disguise it would not cover the keyword that is found in it.
    filter = new Filter(
      await fold(source),
      { wholeWord, allow: allow && (await fold(allow)) },
      this.ceilings,
      overlaps,
    );
    this.#prepared.set(source, filter);
    return filter;
  }
}

export function tooManyMatches(ceiling: number): RequestError {
  return new RequestError(
    'INVALID_ARGUMENT',
    `there are more matches than this server's ceiling of ${ceiling}`,
  );
}
