// Finds a table's heading row and its column of keywords.
import { keywordNameAmong, named } from '../columns.js';
import type { ListFile } from '../list-file.js';
import { isName } from '../options.js';
import { type ListError, type ListFix, listSome, quote } from '../problems.js';
import { type Row, SAMPLE_ROWS } from './rows.js';

/** Where the keywords are: their cell in each row, and the heading row if there is one. */
export interface Column {
  index: number;
  heading?: Row;
}

const HEADER_FIXES: ListFix[] = [
  { action: 'take it as a heading', options: { header: true } },
  { action: 'take it as a keyword', options: { header: false } },
];

export function findColumn(file: ListFile, rows: Row[], column: string | number | undefined): Column {
  return isName(column) ? findNamedColumn(file, rows, column) : findNumberedColumn(file, rows, column);
}

/** Titles above a table fill one cell; the table starts at the first row that fills more. */
export function firstTableRow(rows: Row[]): Row {
  return rows.find(({ cells }) => cells.filter(Boolean).length > 1) ?? rows[0];
}

function findNamedColumn(file: ListFile, rows: Row[], name: string): Column {
  const first = firstTableRow(rows);
  const isWanted = named(name);
  const holdsName = ({ cells }: Row) => cells.some(isWanted);
  const heading = holdsName(first) ? first : rows.slice(0, SAMPLE_ROWS).find(holdsName);
  if (!heading) throw wrongColumn(file, first, `no column is named ${quote(name)}`);
  const index = heading.cells.findIndex(isWanted);
  if (heading.cells.findLastIndex(isWanted) !== index) {
    throw wrongColumn(
      file,
      heading,
      `two columns are named ${quote(name)}, so only a number can tell them apart`,
    );
  }
  const rival = rowsAbove(heading, rows).find(({ cells }) => isWanted(cells[index] ?? ''));
  if (rival) throw file.error(rival.line, `${describeRivalry(heading)}. Remove the title rows`);
  return { index, heading };
}

function findNumberedColumn(file: ListFile, rows: Row[], column: string | number | undefined): Column {
  const { header, entries } = file.options;
  const first = firstTableRow(rows);
  const isWide = rows.some(({ cells }) => cells.slice(1).some(Boolean));
  if (column === undefined && isWide) {
    const name = keywordNameAmong(first.cells);
    const fix: ListFix =
      name === undefined
        ? { action: 'read every cell', options: { format: 'separated' } }
        : { action: `read ${quote(name)}`, options: { column: name } };
    throw wrongColumn(file, first, 'one column must be chosen for the keywords', fix);
  }
  const index = Number(column ?? 1) - 1;
  if (index < 0 || rows.every(({ cells }) => index >= cells.length)) {
    throw wrongColumn(file, first, `there is no column ${column}`);
  }
  const [{ cells, line }] = rows;
  if (header === undefined && entries && isWide) {
    throw file.error(first.line, 'this row may or may not name the columns', { fixes: HEADER_FIXES });
  }
  if (header === undefined && cells[index]) {
    file.warn(line, `reading ${quote(cells[index])} as a keyword`, { fixes: HEADER_FIXES });
  }
  if (!header) return { index };
  const rival = rowsAbove(first, rows).find(({ cells }) => cells[index]);
  if (rival) {
    const reason = `${describeRivalry(first)}. Remove the title rows, or give the column by its name`;
    throw file.error(rival.line, reason, { option: 'column', columns: first.cells });
  }
  return { index, heading: first };
}

/**
 * A list of one column with a note beside one keyword has the shape of titles above a table. Taking that row
 * for the heading would drop every keyword down to it, so the rows above a heading are checked for a rival.
 */
function rowsAbove(heading: Row, rows: Row[]): Row[] {
  return rows.slice(0, rows.indexOf(heading));
}

function describeRivalry(heading: Row): string {
  return `either this line or line ${heading.line} could be the heading`;
}

function wrongColumn(file: ListFile, { cells, line }: Row, reason: string, ...fixes: ListFix[]): ListError {
  const choices = listSome(cells, (cell, index) => `${index + 1} ${quote(cell)}`);
  return file.error(line, reason, {
    option: 'column',
    choices: `The columns are ${choices}`,
    columns: cells,
    fixes,
  });
}
