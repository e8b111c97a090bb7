// A word list as one column of a CSV or TSV file.
import { type CsvError, type Options, parse } from 'csv-parse/sync';
import { trimWhiteSpace } from '../../format/keyword.js';
import { UsageError } from '../failures.js';
import { report } from '../output.js';
import { badLine, type ListFile, quote, type WordListFlags } from './list-file.js';

interface Row {
  cells: string[];
  line: number;
}

/** Where the keywords are: their cell in each row, and the heading row if there is one. */
interface Column {
  index: number;
  heading?: Row;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 100;
const LENIENT: Options = { record_delimiter: '\n', relax_column_count: true, relax_quotes: true, trim: true };
/** Excel's way to name the separator, on the first line. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?=[\r\n])/i;

export function parseTable(source: ListFile, flags: WordListFlags): string[] {
  // csv-parse counts a CRLF inside quotes as two lines.
  const file = { ...source, text: source.text.replace(SEPARATOR_LINE, '').replace(/\r\n?/g, '\n') };
  const delimiter = flags.delimiter ?? SEPARATOR_LINE.exec(source.text)?.[1] ?? chooseDelimiter(file, flags);
  const rows = readRows(file, delimiter);
  if (rows.length === 0) return [];

  const { index, heading } = isName(flags.column)
    ? findNamedColumn(file, rows, flags.column)
    : findNumberedColumn(file, rows, flags);
  const body = heading ? rows.filter((row) => row.line > heading.line && !repeats(heading, row)) : rows;
  return body.map(({ cells, line }) => {
    if (heading && cells.slice(heading.cells.length).some(Boolean)) {
      const advice = `Quote a cell that holds ${quote(delimiter)}, or name another separator with --delimiter`;
      throw badLine(file, line, `more cells than headings. ${advice}`);
    }
    if (!cells[index]) throw badLine(file, line, `the keyword in column ${index + 1} is blank`);
    return cells[index];
  });
}

/** The rows that hold anything, with their cells trimmed. */
function readRows(file: ListFile, delimiter: string): Row[] {
  // csv-parse builds an error for each row that is not as wide as the first, which under a title is every row.
  // So a blank row of the usual width goes first, as line 0.
  const blank = delimiter.repeat(Math.max(0, usualWidth(sampleRows(file, delimiter)) - 1));
  const text = `${blank}\n${file.text}`;
  try {
    return parseRows(text, 0, { delimiter }).rows;
  } catch (error) {
    const { message, records } = error as CsvError;
    const { nextLine } = parseRows(text, 0, { delimiter, to: records as number });
    throw badLine(file, nextLine, `a quote is out of place (${message.split(':')[0]})`);
  }
}

function sampleRows({ text }: ListFile, delimiter: string): Row[] {
  const sample = text.split('\n', SAMPLE_ROWS).join('\n');
  return parseRows(sample, 1, { delimiter, skip_records_with_error: true }).rows;
}

function parseRows(text: string, firstLine: number, options: Options): { rows: Row[]; nextLine: number } {
  const rows: Row[] = [];
  let line = firstLine;
  for (const record of parse(text, { ...LENIENT, ...options })) {
    const cells = record.map(trimWhiteSpace);
    if (cells.some(Boolean)) rows.push({ cells, line });
    line++;
    for (const cell of record) if (cell.includes('\n')) line += cell.split('\n').length - 1;
  }
  return { rows, nextLine: line };
}

/** Spreadsheets save "CSV" with the separator of their locale. Ours is the one that most rows agree on. */
function chooseDelimiter(file: ListFile, { format, column }: WordListFlags): string {
  if (format === 'tsv' && (file.text.includes('\t') || !isName(column))) return '\t';
  const candidates = DELIMITERS.map((delimiter) => {
    const rows = sampleRows(file, delimiter);
    const width = usualWidth(rows);
    const fitting = rows.filter(({ cells }) => cells.length === width);
    const hasHeading =
      !isName(column) || rows.some(({ cells }) => cells.length > 1 && cells.some(named(column)));
    return { delimiter, score: width > 1 && hasHeading ? fitting.length : 0 };
  }).sort((a, b) => b.score - a.score);
  const [best, second] = candidates;
  if (best.score > 0 && best.score === second.score) {
    throw new UsageError(
      `${file.label} could be separated by ${quote(best.delimiter)} or ${quote(second.delimiter)}. ` +
        'Say which with --delimiter',
    );
  }
  return best.score === 0 && format === 'tsv' ? '\t' : best.delimiter;
}

/** The commonest number of cells; of two as common, the larger. */
function usualWidth(rows: Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Titles above a table fill one cell; the table starts at the first row that fills more. */
function firstTableRow(rows: Row[]): Row {
  return rows.find(({ cells }) => cells.filter(Boolean).length > 1) ?? rows[0];
}

function findNamedColumn(file: ListFile, rows: Row[], name: string): Column {
  const first = firstTableRow(rows);
  const holdsName = ({ cells }: Row) => cells.some(named(name));
  const heading = holdsName(first) ? first : rows.slice(0, SAMPLE_ROWS).find(holdsName);
  if (!heading) throw badLine(file, first.line, `no column is named ${quote(name)}. ${listColumns(first)}`);
  const index = heading.cells.findIndex(named(name));
  if (heading.cells.findLastIndex(named(name)) !== index) {
    throw badLine(file, heading.line, `two columns are named ${quote(name)}. Give --column a number`);
  }
  requireOnlyTitlesAbove(
    file,
    rows,
    heading,
    ({ cells }) => named(name)(cells[index] ?? ''),
    'Remove the title rows',
  );
  return { index, heading };
}

function findNumberedColumn(file: ListFile, rows: Row[], { column, header }: WordListFlags): Column {
  const first = firstTableRow(rows);
  if (column === undefined && rows.some(({ cells }) => cells.slice(1).some(Boolean))) {
    throw badLine(
      file,
      first.line,
      `choose the keywords with --column NAME or NUMBER. ${listColumns(first)}`,
    );
  }
  const index = Number(column ?? 1) - 1;
  if (index < 0 || rows.every(({ cells }) => index >= cells.length)) {
    throw badLine(file, first.line, `there is no column ${column}. ${listColumns(first)}`);
  }
  if (header === undefined && rows[0].cells[index]) {
    report(
      `${file.label}, line ${rows[0].line}: reading ${quote(rows[0].cells[index])} as a keyword. ` +
        'Pass --header if it is a heading, or --no-header if not',
    );
  }
  if (!header) return { index };
  requireOnlyTitlesAbove(
    file,
    rows,
    first,
    ({ cells }) => Boolean(cells[index]),
    'Name the column, as in --column NAME, or remove the title rows',
  );
  return { index, heading: first };
}

/**
 * A list of one column with a note beside one keyword has the shape of titles above a table. Taking that row
 * for the heading would drop every keyword down to it.
 */
function requireOnlyTitlesAbove(
  file: ListFile,
  rows: Row[],
  heading: Row,
  mayBeHeading: (row: Row) => boolean,
  advice: string,
): void {
  const rival = rows.slice(0, rows.indexOf(heading)).find(mayBeHeading);
  if (rival)
    throw badLine(
      file,
      rival.line,
      `either this line or line ${heading.line} could be the heading. ${advice}`,
    );
}

/** Joined exports repeat their heading row. In a table of one column, such a row may be a keyword. */
function repeats(heading: Row, { cells }: Row): boolean {
  return heading.cells.filter(Boolean).length > 1 && heading.cells.every((cell, i) => cell === cells[i]);
}

function isName(column: string | undefined): column is string {
  return column !== undefined && !/^\d+$/.test(column);
}

function named(name: string): (cell: string) => boolean {
  const wanted = name.trim().normalize().toLowerCase();
  return (cell) => cell.normalize().toLowerCase() === wanted;
}

function listColumns({ cells }: Row): string {
  return `The columns are ${cells.map((cell, i) => `${i + 1} ${quote(cell)}`).join(', ')}`;
}
