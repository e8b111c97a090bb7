// Writes a list that `readList` reads back as the same entries.
import { storedKeywordOf } from '../format/details.js';
import { type Entries, type Entry, isEntryObject, listOf, normalizeEntry } from '../format/entry.js';
import { compareKeywords } from '../format/keyword.js';
import { normalizePolicy, type Policy } from '../format/policy.js';
import { type OptionNames, requireBoolean, requireKnownOptions, requireOneOf } from '../support/options.js';
import { isReservedName, writePhrases } from './entries/columns.js';
import { ListError, problemOf, quote } from './problems.js';
import { EXPORT_VERSION, guard, markerFor, writeValue } from './tables/cells.js';

export interface WriteListOptions {
  /** Default `'json'`. `'lines'` holds keywords alone. */
  format?: 'json' | 'csv' | 'lines';
  /** The case policy of the matcher or dictionary that the entries are from. Default false. */
  caseSensitive?: boolean;
  /** Their policy, which `readList` gives back. */
  policy?: Policy;
}

const OPTION_NAMES: OptionNames<WriteListOptions> = { format: true, caseSensitive: true, policy: true };
/** What a list of lines would not give back as it was. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: reading a list changes or refuses them
const BREAKS_A_LINE = /[\0\t\r\n]|^\ufeff|\x1a$/;
const PLAIN_HEADING = /^[\p{L}_](?:[\p{L}\p{N}_ -]*[\p{L}\p{N}_])?$/u;
const MAX_DATA_COLUMNS = 50;
/** The columns of rules, with each one's cell. Those from `pattern` on are written only if some entry has them. */
const RULE_COLUMNS: [heading: string, cellOf: (entry: Entry) => string][] = [
  ['keyword', ({ keyword, pattern }) => (pattern === undefined ? guard(keyword) : '')],
  ['whole_word', ({ wholeWord }) => toCell(wholeWord)],
  ['case_sensitive', ({ caseSensitive }) => toCell(caseSensitive)],
  ['except', ({ except }) => (except ? guard(writePhrases(except)) : '')],
  ['folds', ({ folds }) => toCell(folds)],
  ['pattern', ({ pattern }) => (pattern === undefined ? '' : guard(pattern))],
  ['flags', ({ flags }) => toCell(flags)],
  ['check', ({ check }) => (check ? guard(check) : '')],
  ['min_entropy', ({ minEntropy }) => String(minEntropy ?? '')],
  ['near', ({ near }) => toJsonCell(near)],
  ['unless', ({ unless }) => toJsonCell(unless)],
];
const USUAL_COLUMNS = RULE_COLUMNS.findIndex(([heading]) => heading === 'pattern');

/**
 * The text of a file that holds the entries, normalised and sorted.
 *
 * @example writeList(matcher.entries(), { format: 'csv', caseSensitive: matcher.caseSensitive, policy: matcher.policy })
 * @throws ListError if `'lines'` cannot hold them.
 */
export function writeList<Data>(entries: Entries<Data>, options: WriteListOptions = {}): string {
  requireKnownOptions(options, OPTION_NAMES);
  const format = requireOneOf('format', options.format, ['json', 'csv', 'lines']);
  const caseSensitive = requireBoolean('caseSensitive', options.caseSensitive);
  const sorted = sortedEntries(entries, caseSensitive);
  const policy = options.policy === undefined ? undefined : normalizePolicy(options.policy);
  if (format !== 'lines') return (format === 'csv' ? toCsv : toJson)(sorted, caseSensitive, policy);
  if (policy) throw cannotBeLines('the list has a policy, which cannot be a line');
  return sorted.map(toLine).join('');
}

/** A case-sensitive spelling goes beside its lowercase keyword. Entries of one keyword keep their order. */
export function sortedEntries(entries: Entries, caseSensitive: boolean): Entry[] {
  return Array.from(listOf(entries), (entry, index) => normalizeEntry(entry, caseSensitive, index)).sort(
    (a, b) =>
      compareKeywords(storedKeywordOf(a), storedKeywordOf(b)) || compareKeywords(a.keyword, b.keyword),
  );
}

/** For a normalised entry. */
export function hasDetails(entry: Entry): boolean {
  return entry.pattern !== undefined || Object.keys(entry).length > 1;
}

function toLine(entry: Entry): string {
  const { keyword } = entry;
  if (!hasDetails(entry) && !BREAKS_A_LINE.test(keyword)) return `${keyword}\n`;
  if (entry.pattern !== undefined) throw cannotBeLines(`the pattern ${quote(keyword)} cannot be a line`);
  throw cannotBeLines(
    `the keyword ${quote(keyword)} ${hasDetails(entry) ? 'has rules or data, and ' : ''}cannot be a line`,
  );
}

function cannotBeLines(reason: string): ListError {
  const fixes = [{ action: 'write all of it', options: { format: 'json' as const } }];
  return new ListError(problemOf(undefined, undefined, reason, { fixes }));
}

/** An entry on each line, so that two exports can be compared line by line. It has a version only if it needs one. */
function toJson(entries: Entry[], caseSensitive: boolean, policy: Policy | undefined): string {
  const lines = entries.map((entry) => `\n${JSON.stringify(hasDetails(entry) ? entry : entry.keyword)}`);
  const isNew =
    policy || entries.some(({ pattern, near, unless }) => (pattern ?? near ?? unless) !== undefined);
  const version = isNew ? `"format":${EXPORT_VERSION},` : '';
  const policyLines = policy ? `"policy":${JSON.stringify(policy, null, 2)},` : '';
  return `{${version}"caseSensitive":${caseSensitive},${policyLines}"entries":[${lines.join()}\n]}\n`;
}

function toCsv(entries: Entry[], caseSensitive: boolean, policy: Policy | undefined): string {
  const names = new Set<string>();
  const spread = entries.map(({ data }) => spreadData(data, names));
  const columns = [...names].sort(compareKeywords);
  const rules = RULE_COLUMNS.filter(([, cellOf], i) => i < USUAL_COLUMNS || entries.some(cellOf));
  const hasJson = entries.some(({ data }, i) => data !== undefined && !spread[i]);
  const headings = [...rules.map(([heading]) => heading), ...columns];
  if (hasJson) headings.push('data');
  const rows = entries.map((entry, i) => {
    const cells = [
      ...rules.map(([, cellOf]) => cellOf(entry)),
      ...columns.map((name) => spread[i]?.get(name) ?? ''),
    ];
    if (hasJson) cells.push(spread[i] ? '' : toJsonCell(entry.data));
    return toRow([...cells, '']);
  });
  const policyRow = policy ? toRow([...headings.map(() => ''), toJsonCell(policy)]) : '';
  // Without the byte order mark, Excel reads the file in the system's code page.
  return `\ufeff${toRow([...headings, markerFor(caseSensitive)])}${policyRow}${rows.join('')}`;
}

function toJsonCell(value: unknown): string {
  return value === undefined ? '' : guard(JSON.stringify(value));
}

/** The cells of data that can have a column for each field, whose names it adds to `names`. */
function spreadData(data: unknown, names: Set<string>): Map<string, string> | undefined {
  if (!isEntryObject(data)) return undefined;
  const cells = new Map<string, string>();
  let added = 0;
  for (const [name, value] of Object.entries(data)) {
    const cell = writeValue(value);
    if (cell === undefined) return undefined;
    if (!names.has(name)) {
      const isFree = PLAIN_HEADING.test(name) && !isReservedName(name);
      if (!isFree || names.size + ++added > MAX_DATA_COLUMNS) return undefined;
    }
    cells.set(name, cell);
  }
  for (const name of cells.keys()) names.add(name);
  return cells.size > 0 ? cells : undefined;
}

function toCell(rule: boolean | string | undefined): string {
  return typeof rule === 'boolean' ? String(rule).toUpperCase() : (rule ?? '');
}

function toRow(cells: string[]): string {
  return `${cells.map((cell) => (/[",;|\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join()}\r\n`;
}
