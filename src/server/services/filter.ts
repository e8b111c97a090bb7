// Searches under the operator's settings: what counts as a match, and what a request may cost.
import { WHOLE_WORD_RULES } from '../../format/entry.js';
import { requireFolds } from '../../runtime/folds/fold-choice.js';
import { type Fold, foldsNamed } from '../../runtime/folds/folds.js';
import { withFolds } from '../../runtime/folds/with-folds.js';
import { OVERLAPS } from '../../runtime/search/options.js';
import type { Searcher } from '../../runtime/searcher.js';
import type { FilterOptions, MatchOptions, ScanOptions, ScanResult } from '../../runtime/types.js';
import { AcorError } from '../../support/errors.js';
import { requireOneOf } from '../../support/options.js';
import { type Ceilings, type MatchSettings, readCeilings } from '../options.js';
import { RequestError } from '../request-error.js';
import { BYTES_PER_MATCH } from '../wire/matches.js';
import { replyTooLarge } from '../wire/reply-size.js';

export class Filter {
  constructor(
    readonly searcher: Searcher,
    readonly options: FilterOptions,
    readonly ceilings: Ceilings,
    readonly overlaps: MatchSettings['overlaps'],
  ) {}

  /** A scan that may be cut short by the client's `maxMatches`. Reaching the server's ceiling is an error. */
  scan(input: string, options: ScanOptions & { maxMatches: number }): ScanResult {
    const { maxMatches, maxCandidates, maxReplyBytes } = this.ceilings;
    const room = Math.min(maxMatches, Math.ceil(maxReplyBytes / BYTES_PER_MATCH));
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

  /** Runs a search that takes no limits from the client, and so gives every match or fails. */
  findAll<Result>(search: (searcher: Searcher, options: MatchOptions) => Result): Result {
    const { maxMatches, maxCandidates } = this.ceilings;
    try {
      return search(this.searcher, { ...this.options, maxMatches, maxCandidates, maxInputBytes: Infinity });
    } catch (error) {
      throw error instanceof AcorError && error.code === 'MATCH_LIMIT' ? tooManyMatches(maxMatches) : error;
    }
  }
}

/** Gives the filter of each matcher or dictionary. The folds are compiled on first use, and then follow it. */
export class Filters {
  readonly ceilings: Ceilings;
  readonly #settings: MatchSettings;
  readonly #prepared = new WeakMap<Searcher, { filter: Filter; policyFolds: string }>();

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
  async of(source: Searcher): Promise<Filter> {
    const { folds = [], allow, wholeWord, overlaps } = this.#settings;
    // An allowed phrase needs all the folds that the keywords have, or in disguise it would not cover the one inside it.
    const named = (allow && source.policy?.folds) ?? [];
    const policyFolds = named.join();
    const known = this.#prepared.get(source);
    if (known?.policyFolds === policyFolds) return known.filter;
    const options = {
      wholeWord,
      allow: allow && (await folded(allow, [...folds, ...named.flatMap(foldsNamed)])),
    };
    const filter = new Filter(await folded(source, folds), options, this.ceilings, overlaps);
    this.#prepared.set(source, { filter, policyFolds });
    return filter;
  }
}

function folded(searcher: Searcher, folds: readonly Fold[]): Searcher | Promise<Searcher> {
  return folds.length === 0 ? searcher : withFolds(searcher, folds);
}

export function tooManyMatches(ceiling: number): RequestError {
  return new RequestError(
    'INVALID_ARGUMENT',
    `there are more matches than this server's ceiling of ${ceiling}`,
  );
}
