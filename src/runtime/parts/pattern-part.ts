// Patterns as a part. An entry's id is its place among them, from 1.
import { type Details, encodeDetails, storedKeywordOf } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import type { PatternSet, PatternSpec } from '../patterns/types.js';
import { type Part, weigh } from './part.js';

/** What V8 takes for an entry with its key, about. */
const ENTRY_BYTES = 300;

export function specOf(entry: Entry, isListCaseSensitive: boolean): PatternSpec {
  const { keyword, flags = '', caseSensitive = isListCaseSensitive, wholeWord, check, minEntropy } = entry;
  return { source: keyword, ignoresCase: !caseSensitive, flags, wholeWord, check, minEntropy };
}

export class PatternPart implements Part {
  readonly set: PatternSet;
  readonly idCount: number;
  readonly size: number;
  readonly hasDetails = true;
  readonly hasRules = true;
  readonly exceptions: Part | undefined;
  readonly context: readonly Part[];
  readonly #entries: readonly Entry[];
  readonly #rules: readonly number[];
  readonly #keys: readonly string[];
  readonly #ids: Map<string, number>;

  constructor(
    set: PatternSet,
    entries: Entry[],
    rules: number[],
    exceptions: Part | undefined,
    context: Part[],
  ) {
    this.set = set;
    this.size = entries.length;
    this.idCount = entries.length + 1;
    this.exceptions = exceptions;
    this.context = context;
    this.#entries = entries;
    this.#rules = rules;
    this.#keys = entries.map(storedKeywordOf);
    this.#ids = new Map(this.#keys.map((key, i) => [key, i + 1]));
  }

  get memoryBytes(): number {
    return weigh([this.set, this.exceptions, ...this.context]) + this.size * ENTRY_BYTES;
  }

  hasId(id: number): boolean {
    return id > 0 && id < this.idCount;
  }

  rulesOf(id: number): number {
    return this.#rules[id - 1];
  }

  entry(id: number): Entry {
    return this.#entries[id - 1];
  }

  idsOf(key: string): number[] {
    const id = this.#ids.get(key);
    return id ? [id] : [];
  }

  key(id: number): string {
    return this.#keys[id - 1];
  }

  detailsOf(id: number): Details {
    return encodeDetails([this.entry(id)]);
  }

  keys(): Iterable<[id: number, key: string]> {
    return this.#keys.map((key, i) => [i + 1, key]);
  }
}
