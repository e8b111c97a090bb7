// Searches under the operator's settings: what counts as a match, and what a request may cost.
import { WHOLE_WORD_RULES } from '../../format/entry.js';
import { requireFolds } from '../../runtime/folds/folds.js';
import { FoldedSearcher, withFolds } from '../../runtime/folds/with-folds.js';
import { OVERLAPS } from '../../runtime/search/rules.js';
import type { Searcher } from '../../runtime/searcher.js';
import type { FilterOptions, ScanOptions, ScanResult } from '../../runtime/types.js';
import { requireOneOf } from '../../support/options.js';
import { utf8Length } from '../../support/text-length.js';
import { type Ceilings, type MatchSettings, readCeilings } from '../options.js';
import { RequestError } from '../request-error.js';

type Foldable = Parameters<typeof withFolds>[0];

/** What JSON puts around a string in an array. */
const BYTES_PER_STRING = 3;
const NOT_ASCII = /[\x80-\uffff]/;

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

/** Sizes a reply before it is encoded, since a million references to one long keyword take little memory. */
export function requireReplyWithin<Item>(
  { maxMatches, maxReplyBytes }: Omit<Ceilings, 'maxCandidates'>,
  items: Item[],
  bytesOf: (item: Item) => number,
  otherBytes = 0,
): Item[] {
  if (items.length > maxMatches) throw tooManyMatches(maxMatches);
  let bytes = otherBytes;
  for (let i = 0; i < items.length && bytes <= maxReplyBytes; i++) bytes += bytesOf(items[i]);
  if (bytes > maxReplyBytes) throw replyTooLarge(maxReplyBytes);
  return items;
}

export function stringBytes(text: string): number {
  return (NOT_ASCII.test(text) ? utf8Length(text) : text.length) + BYTES_PER_STRING;
}

export function jsonBytes(value: unknown): number {
  return value === undefined ? 0 : stringBytes(JSON.stringify(value));
}

function tooManyMatches(ceiling: number): RequestError {
  return new RequestError(
    'INVALID_ARGUMENT',
    `there are more matches than this server's ceiling of ${ceiling}`,
  );
}

function replyTooLarge(ceiling: number): RequestError {
  return new RequestError(
    'INVALID_ARGUMENT',
    `the reply is larger than this server's ceiling of ${ceiling} bytes`,
  );
}
