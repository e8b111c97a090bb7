// Splits delimited text into rows of cells.
import { type CsvError, type Options, parse } from '#csv-parse';
import { trimWhiteSpace } from '../../format/keyword.js';
import { isKeywordName, named } from '../entries/columns.js';
import { mendText } from '../entries/mend.js';
import { isSkippedComment } from '../formats/comments.js';
import type { ListFile } from '../list-file.js';
import { quote } from '../problems.js';

export interface Row {
  /** Trimmed and mended. */
  cells: string[];
  /** The cells as they were, if that differs. A pattern is read from here. */
  written?: string[];
  line: number;
}

const SAMPLE_ROWS = 100;
const DELIMITERS = [',', ';', '\t', '|'];
/** Columns that are lined up by eye have any number of these between them. */
const SPACES = [' ', '\t', '\u3000'];
const LENIENT: Options = { record_delimiter: '\n', relax_column_count: true, relax_quotes: true };
/** Excel's way to name the separator, on the first line. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?=\n)/i;

/** A cell between tabs that is quoted as spreadsheets do it: whole, and with its own quotes doubled. */
const QUOTED_CELL = /"([^"\t]*(?:""[^"\t]*)*)"(?=[\t\n]|$)/y;
const PLAIN_CELL = /[^\t\n]*/y;

/** The delimiter that the options or the file name. */
export function statedDelimiter({ options, text }: ListFile): string | undefined {
  return options.delimiter ?? SEPARATOR_LINE.exec(text)?.[1];
}

/** The rows that hold anything, with their cells trimmed. */
export function readRows(file: ListFile, delimiter: string): Row[] {
  if (delimiter === '\t') return splitAtTabs(file, file.text.replace(SEPARATOR_LINE, ''));
  // csv-parse builds an error for each row that is not as wide as the first, which under a title is every row.
  // So a blank row of the usual width goes first, as line 0.
  const blank = delimiter.repeat(Math.max(0, usualWidth(sampleRows(file, delimiter)) - 1));
  const text = `${blank}\n${file.text.replace(SEPARATOR_LINE, '')}`;
  try {
    return parseRows(file, text, 0, { delimiter }).rows;
  } catch (error) {
    const { message, records } = error as CsvError;
    const { nextLine } = parseRows(file, text, 0, { delimiter, to: records as number });
    throw file.error(nextLine, `a quote is out of place (${message.split(':')[0]})`);
  }
}

function sampleRows(file: ListFile, delimiter: string): Row[] {
  const sample = file.text.split('\n', SAMPLE_ROWS).join('\n').replace(SEPARATOR_LINE, '');
  if (delimiter === '\t') return splitAtTabs(file, sample);
  return parseRows(file, sample, 1, { delimiter, skip_records_with_error: true }).rows;
}

/** Undefined for a record that holds nothing, or a comment. */
export function rowOf(file: ListFile, record: string[], line: number): Row | undefined {
  const isExport = file.marker !== undefined;
  // Later exports escape what mending would change.
  const isExact = file.marker?.version === 1;
  const cells = record.map((cell) => trimWhiteSpace(isExact ? cell : mendText(cell)));
  if (!cells.some(Boolean)) return undefined;
  // `# of hits` may head a column, and an export has no comments.
  const mayBeComment = () => file.options.comments ?? (!isExport && !cells.slice(1).some(Boolean));
  if (isSkippedComment(file, cells[0]) && mayBeComment()) return undefined;
  return cells.every((cell, i) => cell === record[i]) ? { cells, line } : { cells, written: record, line };
}

/** TSV has no quoting, so any other quote is itself. A CSV parser would join rows at it. */
function splitAtTabs(file: ListFile, text: string): Row[] {
  const rows: Row[] = [];
  const hasColumns = text.includes('\t');
  let record: string[] = [];
  for (let at = 0, line = 1, nextLine = 2; at <= text.length; at++) {
    QUOTED_CELL.lastIndex = PLAIN_CELL.lastIndex = at;
    const quoted = text[at] === '"' ? QUOTED_CELL.exec(text) : null;
    const isQuoted = quoted !== null && (hasColumns || !quoted[1].includes('\n'));
    const [whole] = isQuoted ? quoted : (PLAIN_CELL.exec(text) as RegExpExecArray);
    record.push(isQuoted ? quoted[1].replaceAll('""', '"') : whole);
    if (isQuoted) nextLine += whole.split('\n').length - 1;
    at += whole.length;
    if (text[at] === '\t') continue;
    const row = rowOf(file, record, line);
    if (row) rows.push(row);
    record = [];
    line = nextLine++;
  }
  return rows;
}

function parseRows(file: ListFile, text: string, firstLine: number, options: Options) {
  const isSpaced = options.delimiter === ' ';
  const rows: Row[] = [];
  let line = firstLine;
  // The parser's own trimming is slow, and matters only beside a quote.
  const trim = /[^\S\n]"|"[^\S\n]/.test(text);
  for (const record of parse(text, {
    ...LENIENT,
    trim,
    ...options,
    ...(isSpaced && { delimiter: SPACES }),
  })) {
    const row = rowOf(file, isSpaced ? record.filter(trimWhiteSpace) : record, line);
    if (row) rows.push(row);
    line++;
    for (const cell of record) if (cell.includes('\n')) line += cell.split('\n').length - 1;
  }
  return { rows, nextLine: line };
}

/** Spreadsheets save "CSV" with the separator of their locale. Ours is the one that most rows agree on. */
export function chooseDelimiter(file: ListFile, isTsv: boolean, heading: string | undefined): string {
  if (isTsv && (file.text.includes('\t') || heading === undefined)) return '\t';
  const candidates = DELIMITERS.map((delimiter) => {
    const rows = sampleRows(file, delimiter);
    const width = usualWidth(rows);
    const fitting = rows.filter(({ cells }) => cells.length === width);
    const isHeading = heading === undefined ? isKeywordName : named(heading);
    const hasHeading = rows.some(({ cells }) => cells.length > 1 && cells.some(isHeading));
    // A heading that this delimiter alone sets apart counts even if most rows leave their last cells off.
    const score = width > 1 ? fitting.length : 0;
    return { delimiter, score: hasHeading ? score + SAMPLE_ROWS : heading === undefined ? score : 0 };
  }).sort((a, b) => b.score - a.score);
  const [best, second] = candidates;
  if (best.score >= 1 && best.score === second.score) {
    const reason = `the cells could be separated by ${quote(best.delimiter)} or ${quote(second.delimiter)}`;
    throw file.error(undefined, reason, { option: 'delimiter' });
  }
  return best.score === 0 && isTsv ? '\t' : best.delimiter;
}

/** The commonest number of cells; of two as common, the larger. */
function usualWidth(rows: Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
