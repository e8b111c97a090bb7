// Writes a list that `readList` reads back as the same entries.
import { storedKeywordOf } from '../format/details.js';
import { type Entries, type Entry, isEntryObject, listOf, normalizeEntry } from '../format/entry.js';
import { compareKeywords } from '../format/keyword.js';
import { type OptionNames, requireBoolean, requireKnownOptions, requireOneOf } from '../support/options.js';
import { CASE_HEADINGS, guard, writeValue } from './cells.js';
import { roleOf, writePhrases } from './columns.js';
import { ListError, problemOf, quote } from './problems.js';

export interface WriteListOptions {
  /** Default `'json'`. `'lines'` holds neither details nor the case policy. */
  format?: 'json' | 'csv' | 'lines';
  /** The case policy of the matcher or dictionary that the entries are from. Default false. */
  caseSensitive?: boolean;
}

const OPTION_NAMES: OptionNames<WriteListOptions> = { format: true, caseSensitive: true };
/** What a list of lines would not give back as it was. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: reading a list changes or refuses them
const BREAKS_A_LINE = /[\0\t\r\n]|^\ufeff|\x1a$/;
const PLAIN_HEADING = /^[\p{L}_](?:[\p{L}\p{N}_ -]*[\p{L}\p{N}_])?$/u;
const MAX_DATA_COLUMNS = 50;

/**
 * The text of a file that holds the entries, normalised and sorted.
 *
 * @example writeList(matcher.entries(), { format: 'csv', caseSensitive: matcher.caseSensitive })
 * @throws ListError if `'lines'` cannot hold them.
 */
export function writeList<Data>(entries: Entries<Data>, options: WriteListOptions = {}): string {
  requireKnownOptions(options, OPTION_NAMES);
  const format = requireOneOf('format', options.format, ['json', 'csv', 'lines']);
  const caseSensitive = requireBoolean('caseSensitive', options.caseSensitive);
  const sorted = sortedEntries(entries, caseSensitive);
  if (format === 'lines') return sorted.map(toLine).join('');
  return format === 'csv' ? toCsv(sorted, caseSensitive) : toJson(sorted, caseSensitive);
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
  return Object.keys(entry).length > 1;
}

function toLine(entry: Entry): string {
  const { keyword } = entry;
  if (!hasDetails(entry) && !BREAKS_A_LINE.test(keyword)) return `${keyword}\n`;
  const reason = `the keyword ${quote(keyword)} ${hasDetails(entry) ? 'has rules or data, and ' : ''}cannot be a line`;
  const fixes = [{ action: 'write all of it', options: { format: 'json' as const } }];
  throw new ListError(problemOf(undefined, undefined, reason, { fixes }));
}

/** An entry on each line, so that two exports can be compared line by line. */
function toJson(entries: Entry[], caseSensitive: boolean): string {
  const lines = entries.map((entry) => `\n${JSON.stringify(hasDetails(entry) ? entry : entry.keyword)}`);
  return `{"caseSensitive":${caseSensitive},"entries":[${lines.join()}\n]}\n`;
}

function toCsv(entries: Entry[], caseSensitive: boolean): string {
  const names = new Set<string>();
  const spread = entries.map(({ data }) => spreadData(data, names));
  const columns = [...names].sort(compareKeywords);
  const hasJson = entries.some(({ data }, i) => data !== undefined && !spread[i]);
  const headings = ['keyword', 'whole_word', 'case_sensitive', 'except', 'folds', ...columns];
  if (hasJson) headings.push('data');
  const rows = entries.map(({ keyword, wholeWord, caseSensitive, except, folds, data }, i) => {
    const cells = [
      guard(keyword),
      toCell(wholeWord),
      toCell(caseSensitive),
      except ? guard(writePhrases(except)) : '',
    ];
    cells.push(toCell(folds), ...columns.map((name) => spread[i]?.get(name) ?? ''));
    if (hasJson) cells.push(data === undefined || spread[i] ? '' : guard(JSON.stringify(data)));
    return toRow([...cells, '']);
  });
  headings.push(caseSensitive ? CASE_HEADINGS.sensitive : CASE_HEADINGS.ignored);
  // Without the byte order mark, Excel reads the file in the system's code page.
  return `\ufeff${toRow(headings)}${rows.join('')}`;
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
      const isFree = PLAIN_HEADING.test(name) && !roleOf(name) && name.toLowerCase() !== 'keyword';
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
