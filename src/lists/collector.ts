// The last step of every format: wildcards, the check of each entry, and keywords that are given twice.
import { type Entry, normalizeEntry } from '../format/entry.js';
import { normalizeKeyword, trimWhiteSpace } from '../format/keyword.js';
import { entryOf, type Field } from './columns.js';
import { doubtKeywords } from './doubts.js';
import type { Line, ListFile } from './list-file.js';
import { quote } from './problems.js';

/** What a format's reader makes of a file. */
export interface Reading {
  entries: Iterable<string | Entry>;
  caseSensitive?: boolean;
  delimiter?: string;
  columns?: string[];
  column?: string | number;
}

export class Collector {
  readonly #file: ListFile;
  readonly #lineOf: (place: number) => number;
  readonly #caseSensitive: boolean;
  readonly #entries: (string | Entry)[] = [];
  /** The first entry of each keyword, by what tells entries apart. */
  readonly #firsts = new Map<string, Entry>();
  /** The entries of each keyword that has several. */
  readonly #repeats = new Map<Entry, { place: number; entries: Entry[] }>();
  readonly #places: number[] = [];
  readonly #isExport: boolean;

  /**
   * @param statedCase The case policy, if the file is an export.
   * @param lineOf Gives the line of a place that `add` was told, where finding it takes time.
   */
  constructor(file: ListFile, statedCase?: boolean, lineOf = (place: number) => place) {
    const { caseSensitive } = file.options;
    if (statedCase !== undefined && caseSensitive === !statedCase) {
      const policy = statedCase ? 'tells upper case from lower' : 'ignores case';
      throw file.error(
        undefined,
        `the list was exported from a dictionary that ${policy}, and is read as one that does not`,
      );
    }
    this.#file = file;
    this.#lineOf = lineOf;
    this.#caseSensitive = statedCase ?? caseSensitive ?? false;
    this.#isExport = statedCase !== undefined;
  }

  /** With `fields`, even none, the keyword becomes an object, which in a write sets all of its details. */
  add(keyword: string, place: number, fields?: Field[]): void {
    const { entries, wildcards } = this.#file.options;
    try {
      normalizeKeyword(keyword, { caseSensitive: true });
      if (fields || entries || wildcards) {
        const entry = entryOf(keyword, fields ?? []);
        this.#addEntry(wildcards ? readWildcards(entry) : entry, place);
      } else this.#entries.push(keyword);
    } catch (error) {
      throw this.#file.error(this.#lineOf(place), (error as Error).message);
    }
    this.#places.push(place);
  }

  finish(): (string | Entry)[] {
    if (!this.#isExport) doubtKeywords(this.#file, () => this.#keywords(), this.#lineOf);
    const conflicts = [...this.#repeats.values()].filter(({ entries }) => {
      const isExact = !this.#file.options.wildcards || joinWildcards(entries);
      return !isExact || new Set(entries.map((entry) => this.#detailsOf(entry))).size > 1;
    });
    if (conflicts.length > 0) {
      const [{ place, entries }] = conflicts;
      const others = conflicts.length > 1 ? `, as do ${conflicts.length - 1} more` : '';
      const outcome = this.#file.options.wildcards
        ? 'A keyword has one rule, so it takes one that covers them all, and its last data'
        : 'The last of each counts';
      const reason = `${quote(entries[0].keyword)} comes again with other rules or data${others}. ${outcome}`;
      this.#file.warn(this.#lineOf(place), reason);
    }
    return this.#entries;
  }

  *#keywords(): Generator<Line> {
    for (const [i, entry] of this.#entries.entries()) {
      yield { text: typeof entry === 'string' ? entry : entry.keyword, line: this.#places[i] };
    }
  }

  #addEntry(entry: Entry, place: number): void {
    const { keyword, caseSensitive } = normalizeEntry(entry, this.#caseSensitive, undefined);
    // A keyword is trimmed, so none starts with the space that marks a case-sensitive spelling.
    const key = caseSensitive ? ` ${keyword}` : keyword;
    const first = this.#firsts.get(key);
    if (first === undefined) this.#firsts.set(key, entry);
    else if (this.#repeats.has(first)) this.#repeats.get(first)?.entries.push(entry);
    else this.#repeats.set(first, { place, entries: [first, entry] });
    this.#entries.push(entry);
  }

  #detailsOf(entry: Entry): string {
    return JSON.stringify(normalizeEntry(entry, this.#caseSensitive, undefined));
  }
}

function readWildcards(entry: Entry): Entry {
  const written = trimWhiteSpace(entry.keyword);
  const [opens, closes] = [written.startsWith('*'), written.endsWith('*')];
  if (!opens && !closes) return { ...entry, wholeWord: entry.wholeWord ?? true };
  const keyword = trimWhiteSpace(written.slice(Number(opens), closes ? -1 : undefined));
  if (keyword === '') throw new RangeError(`the wildcard ${quote(written)} would match every text`);
  const wholeWord = opens && closes ? false : opens ? 'suffix' : 'prefix';
  if ((entry.wholeWord ?? wholeWord) !== wholeWord) {
    throw new RangeError(`the wildcard ${quote(written)} contradicts its whole_word`);
  }
  return { ...entry, keyword, wholeWord };
}

/**
 * Gives the entries of one keyword a rule that matches wherever any of theirs does. False if it matches in more
 * places too, as for `scam*` and `*scam`.
 */
function joinWildcards(entries: Entry[]): boolean {
  const rules = new Set(entries.map(({ wholeWord }) => wholeWord));
  if (rules.size > 1) rules.delete(true);
  const [rule] = rules.size === 1 ? rules : [false];
  for (const entry of entries) entry.wholeWord = rule;
  return rules.has(rule);
}
