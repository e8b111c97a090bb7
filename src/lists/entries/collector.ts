// The last step of every format: wildcards, the check of each entry, and keywords that are given twice.
import { storedKeywordOf } from '../../format/details.js';
import { type Entry, normalizeEntry } from '../../format/entry.js';
import { normalizeKeyword } from '../../format/keyword.js';
import type { Policy } from '../../format/policy.js';
import type { AcorError } from '../../support/errors.js';
import { Pacer, runPaced } from '../../support/pacer.js';
import { hostOf } from '../formats/host-rules.js';
import type { Line, ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import { type Field, fillEntry, patternEntry, RULES } from './columns.js';
import { doubtKeywords, reportOtherRules } from './doubts.js';
import { gatherEntries } from './merge.js';
import { readWildcards, settleForms } from './wildcards.js';

/** What a format's reader makes of a file. */
export interface Reading {
  entries: Iterable<string | Entry>;
  fields?: string[];
  caseSensitive?: boolean;
  policy?: Policy;
  delimiter?: string;
  columns?: string[];
  column?: string | number;
  /** Where it is not the format that was asked for. */
  format?: 'automod';
}

interface Settings {
  /** The case policy, if the file states one. Its keywords are then meant as they are written. */
  statedCase?: boolean;
  /** Gives the line of a place that `add` was told, where finding it takes time. */
  lineOf?: (place: number) => number;
  wildcards?: boolean;
  gather?: boolean;
}

/** What tells normalised entries apart. No stored keyword starts with the tab that marks a spelling. */
export function identityOf(entry: Entry): string {
  return entry.caseSensitive && entry.pattern === undefined ? `\t${entry.keyword}` : storedKeywordOf(entry);
}

export class Collector {
  readonly #file: ListFile;
  readonly #statedCase: boolean | undefined;
  readonly #caseSensitive: boolean;
  readonly #lineOf: (place: number) => number;
  readonly #wildcards: boolean;
  readonly #gather: boolean;
  /** Whether each keyword is a host name, which gets the rule `domain` unless it has another. */
  readonly #hosts: boolean;
  /** Undefined where an entry gave way to another. */
  readonly #entries: (string | Entry | undefined)[] = [];
  readonly #places: number[] = [];
  /** The index of each entry that is an object, by its identity and, with wildcards, its form. */
  readonly #indexes = new Map<string, number>();
  /** With wildcards, the indexes of each keyword's forms. */
  readonly #forms = new Map<string, number[]>();
  /** By index, the rows of each entry that has several, and the place of the second. */
  readonly #repeats = new Map<number, { place: number; rows: Entry[] }>();
  readonly #notHosts: Line[] = [];

  constructor(file: ListFile, settings: Settings = {}) {
    const { caseSensitive, wildcards, gather, format, entries } = file.options;
    const { statedCase } = settings;
    if (statedCase !== undefined && caseSensitive === !statedCase) {
      const policy = statedCase ? 'tells upper case from lower' : 'ignores case';
      throw file.error(undefined, `the list comes from one that ${policy}, and is read as one that does not`);
    }
    this.#file = file;
    this.#statedCase = statedCase;
    this.#caseSensitive = statedCase ?? caseSensitive ?? false;
    this.#lineOf = settings.lineOf ?? ((place) => place);
    this.#wildcards = settings.wildcards ?? wildcards ?? false;
    this.#gather = settings.gather ?? gather ?? false;
    this.#hosts = format === 'hosts' && entries !== false;
  }

  /** With `fields`, even none, the keyword becomes an object, which in a write sets all of its details. */
  add(keyword: string, place: number, fields?: Field[]): void {
    if (this.#file.options.format === 'patterns') {
      this.addPattern(keyword, place, fields);
      return;
    }
    try {
      normalizeKeyword(keyword, { caseSensitive: true });
      if (fields || this.#wildcards || this.#hosts) {
        const entry = fillEntry({ keyword }, fields ?? []);
        if (this.#hosts) this.#addHost(entry, place);
        else this.#addEntry(this.#wildcards ? readWildcards(entry) : entry, place);
      } else this.#append(keyword, place);
    } catch (error) {
      throw this.#errorAt(place, error);
    }
  }

  addPattern(source: string, place: number, fields: Field[] = []): void {
    try {
      this.#addEntry(fillEntry(patternEntry(source), fields), place);
    } catch (error) {
      throw this.#errorAt(place, error);
    }
  }

  /** `given` are the details that the file has a column or field for. */
  async finish(given: string[] = []): Promise<Required<Pick<Reading, 'entries' | 'fields'>>> {
    const fields = new Set(given);
    if (this.#wildcards || this.#hosts) fields.add('wholeWord');
    if (this.#file.options.format === 'patterns') fields.add('pattern');
    if (this.#statedCase === undefined)
      doubtKeywords(this.#file, () => this.#keywords(), this.#lineOf, fields.has('wholeWord'));
    reportOtherRules(this.#file, this.#notHosts, this.#entries.length > 0, this.#lineOf);
    this.#settleRepeats();
    for (const indexes of this.#forms.values()) {
      if (indexes.length === 1) continue;
      const settled = settleForms(indexes.map((index) => this.#entries[index] as Entry));
      for (const [i, index] of indexes.entries()) this.#entries[index] = settled[i];
    }
    await this.#compilePatterns();
    return { entries: this.#entries.filter((entry) => entry !== undefined), fields: [...fields] };
  }

  *#keywords(): Generator<Line> {
    for (const [i, entry] of this.#entries.entries()) {
      if (typeof entry === 'string') yield { text: entry, line: this.#places[i] };
      else if (entry && entry.pattern === undefined) yield { text: entry.keyword, line: this.#places[i] };
    }
  }

  #append(entry: string | Entry, place: number): number {
    this.#places.push(place);
    return this.#entries.push(entry) - 1;
  }

  #addHost(entry: Entry, place: number): void {
    const host = hostOf(entry.keyword.trim());
    if (host === undefined) this.#notHosts.push({ text: entry.keyword, line: place });
    else this.#addEntry({ wholeWord: 'domain', ...entry, keyword: host }, place);
  }

  #addEntry(entry: Entry, place: number): void {
    const identity = identityOf(this.#normalize(entry));
    const hasForms = this.#wildcards && entry.pattern === undefined;
    const key = hasForms ? `${entry.wholeWord} ${identity}` : identity;
    const index = this.#indexes.get(key);
    if (index === undefined) {
      const added = this.#append(entry, place);
      this.#indexes.set(key, added);
      if (hasForms) this.#forms.set(identity, [...(this.#forms.get(identity) ?? []), added]);
    } else if (!this.#repeats.get(index)?.rows.push(entry)) {
      this.#repeats.set(index, { place, rows: [this.#entries[index] as Entry, entry] });
    }
  }

  #settleRepeats(): void {
    const conflicts: { place: number; rows: Entry[] }[] = [];
    for (const [index, repeat] of this.#repeats) {
      const { place, rows } = repeat;
      try {
        const entry = this.#gather ? gatherEntries(rows) : rows[rows.length - 1];
        this.#normalize(entry);
        this.#entries[index] = entry;
      } catch (error) {
        throw this.#errorAt(place, error);
      }
      const normal = rows.map((row) => this.#normalize(row));
      if (this.#gather ? haveRivalRules(normal) : differ(normal)) conflicts.push(repeat);
    }
    if (conflicts.length === 0) return;
    const [{ place, rows }] = conflicts;
    const others = conflicts.length > 1 ? `, as do ${conflicts.length - 1} more` : '';
    const reason = `${quote(rows[0].keyword)} comes again with other rules${this.#gather ? '' : ' or data'}${others}`;
    const fixes = this.#gather ? [] : [{ action: 'keep the data of every row', options: { gather: true } }];
    this.#file.warn(this.#lineOf(place), `${reason}. The last of each counts`, { fixes });
  }

  /** The pattern compiler is loaded only for a list that may have work for it. */
  async #compilePatterns(): Promise<void> {
    const placed: [place: number, entry: Entry][] = [];
    for (const [i, entry] of this.#entries.entries()) {
      if (typeof entry === 'object' && (entry.pattern ?? entry.near ?? entry.unless) !== undefined)
        placed.push([this.#places[i], this.#normalize(entry)]);
    }
    if (placed.length === 0) return;
    const { validateEntries } = await import('../../runtime/parts/validate.js');
    await runPaced(validateEntries(placed, this.#caseSensitive), new Pacer({})).catch((error: AcorError) => {
      if (error.code !== 'INVALID_KEYWORD') throw error;
      throw this.#file.error(this.#lineOf(error.index as number), error.message.replace(/ at index \d+/, ''));
    });
  }

  #normalize(entry: Entry): Entry {
    return normalizeEntry(entry, this.#caseSensitive, undefined);
  }

  #errorAt(place: number, error: unknown): Error {
    return this.#file.error(this.#lineOf(place), (error as Error).message);
  }
}

function differ(values: unknown[]): boolean {
  return new Set(values.map((value) => JSON.stringify(value))).size > 1;
}

function haveRivalRules(rows: Entry[]): boolean {
  return RULES.some(
    (rule) =>
      rule !== 'except' && differ(rows.map((row) => row[rule]).filter((value) => value !== undefined)),
  );
}
