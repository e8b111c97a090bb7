// Finds a table's heading row, the titles above it, and its columns of keywords.
import { isKeywordName, isPatternName, keywordNameAmong, named, newNameOf } from '../entries/columns.js';
import type { ListFile } from '../list-file.js';
import { isName } from '../options.js';
import { type ListError, type ListFix, listSome, quote } from '../problems.js';
import type { Row } from './rows.js';

export interface Layout {
  /** The keywords' cells in each row. A table of patterns alone has none. */
  indexes: number[];
  heading?: Row;
  /** The rows below the heading and the titles. */
  body: Row[];
}

/** How far down a heading is looked for: one that the options name, and any other. */
const NAMED_HEADING_REACH = 100;
export const HEADING_REACH = 10;
const NUMBER = /^-?\d+(?:[.,]\d+)?$/;

export const AS_HEADING: ListFix = { action: 'take it as a heading', options: { header: true } };
export const AS_KEYWORD: ListFix = { action: 'take it as a keyword', options: { header: false } };

export function findLayout(file: ListFile, rows: Row[], columns: (string | number)[]): Layout {
  const name = columns.find(isName);
  const layout = name === undefined ? findUnnamed(file, rows, columns[0]) : findNamed(file, rows, name);
  const { heading, body } = layout;
  if (columns.length > 1) {
    layout.indexes = columns.map((column) =>
      heading && isName(column) ? indexOfName(file, heading, column) : indexOfNumber(file, rows, column),
    );
  }
  const [index] = layout.indexes;
  if (
    heading &&
    !file.options.header &&
    !isKeywordName(heading.cells[index] ?? 'keyword') &&
    isLike(heading, body[0])
  ) {
    const fixes = [{ action: AS_KEYWORD.action, options: { column: index + 1, header: false } }];
    file.warn(
      heading.line,
      `${quote(heading.cells[index])} was taken as a heading, but its row looks like the next`,
      { fixes },
    );
  }
  return layout;
}

/** Titles above a table fill one cell; the table starts at the first row that fills more. */
export function firstTableRow(rows: Row[]): Row {
  return rows.find((row) => widthOf(row) > 1) ?? rows[0];
}

/** A row with a name such as `Term`, that has only titles above it. A title may have such a name too. */
export function findHeading(file: ListFile, rows: Row[]): Row | undefined {
  const top = rows.slice(0, HEADING_REACH);
  const candidates = top.filter((row, index) => {
    const names = row.cells.map((cell) => newNameOf(file, cell));
    // A list of one column may start with the keyword "pattern".
    const isOfPatterns = names.some(isPatternName) && (widthOf(row) > 1 || file.options.entries);
    if (!names.some(isKeywordName) && !isOfPatterns) return false;
    return index === 0 || (!hasNumber(row) && top.slice(0, index).every((above) => isTitleOf(row, above)));
  });
  return candidates.at(-1);
}

function isTitleOf(heading: Row, row: Row): boolean {
  if (widthOf(row) < widthOf(heading)) return true;
  const text = row.cells.find(Boolean) as string;
  if (widthOf(row) > 1 && row.cells.some((cell) => /\D\d{4}|\d{4}\D/.test(cell))) return true;
  // Keywords are seldom capitalised, and titles and headings often are.
  const isSetApart = /\s/.test(text) || (heading.line > row.line + 1 && !/^\p{Ll}/u.test(text));
  return isSetApart && [text, heading.cells.find(Boolean) as string].some((each) => !/^\p{Ll}/u.test(each));
}

/** Rows that are as wide as their heading could be keywords, so they are not dropped without a word. */
export function warnOfTitles(file: ListFile, rows: Row[], heading: Row): void {
  const title = rowsAbove(heading, rows).find((row) => widthOf(row) >= widthOf(heading));
  if (!title || file.options.header) return;
  const reason = `left out ${quote(title.cells.find(Boolean) as string)} as a title above the heading on line ${heading.line}`;
  file.warn(title.line, reason, { fixes: [AS_KEYWORD] });
}

function findNamed(file: ListFile, rows: Row[], name: string): Layout {
  const first = findHeading(file, rows) ?? firstTableRow(rows);
  const holdsName = ({ cells }: Row) => cells.some(named(name));
  const heading =
    [first, firstTableRow(rows), ...rows.slice(0, NAMED_HEADING_REACH)].find(holdsName) ?? first;
  return layoutUnder(file, rows, heading, indexOfName(file, heading, name));
}

function layoutUnder(file: ListFile, rows: Row[], heading: Row, index: number): Layout {
  const rival = rowsAbove(heading, rows).find(({ cells }) => named(heading.cells[index])(cells[index] ?? ''));
  if (rival) throw file.error(rival.line, `${describeRivalry(heading)}. Remove the title rows`);
  return { indexes: [index], heading, body: rowsBelow(heading, rows) };
}

function findUnnamed(file: ListFile, rows: Row[], column: string | number | undefined): Layout {
  const { header, entries } = file.options;
  const heading = header === false ? undefined : findHeading(file, rows);
  if (heading) {
    const names = heading.cells.map((cell) => newNameOf(file, cell));
    const name =
      keywordNameAmong(names) ?? (names.some(isKeywordName) ? undefined : names.find(isPatternName));
    if (column === undefined && name === undefined)
      throw wrongColumn(file, heading, 'one column must be chosen for the keywords');
    warnOfTitles(file, rows, heading);
    if (column !== undefined) return layoutUnder(file, rows, heading, indexOfNumber(file, rows, column));
    const index = indexOfName(file, { ...heading, cells: names }, name as string);
    const layout = layoutUnder(file, rows, heading, index);
    return isPatternName(names[index]) ? { ...layout, indexes: [] } : layout;
  }

  const first = firstTableRow(rows);
  const isWide = rows.some(({ cells }) => cells.slice(1).some(Boolean));
  const isHeadless = header === false || (header === undefined && isLike(first, rowsBelow(first, rows)[0]));
  const texts = first.cells.flatMap((cell, index) => (cell === '' || NUMBER.test(cell) ? [] : index + 1));
  const chosen = column ?? (!isWide ? 1 : isHeadless && texts.length === 1 ? texts[0] : undefined);
  if (chosen === undefined) {
    const isOneColumn = rowsBelow(first, rows).every(({ cells }) => !cells.slice(1).some(Boolean));
    const fix: ListFix =
      isOneColumn && first !== rows.at(-1)
        ? { action: 'take this row as a title', options: { column: 1, header: true } }
        : { action: 'read every cell', options: { format: 'separated' } };
    throw wrongColumn(file, first, 'one column must be chosen for the keywords', fix);
  }
  const index = indexOfNumber(file, rows, chosen);
  if (header) {
    const rival = rowsAbove(first, rows).find(({ cells }) => cells[index]);
    if (!rival) return { indexes: [index], heading: first, body: rowsBelow(first, rows) };
    const reason = `${describeRivalry(first)}. Remove the title rows, or give the column by its name`;
    throw file.error(rival.line, reason, { option: 'column', columns: first.cells });
  }
  if (!isHeadless && entries && isWide)
    throw file.error(first.line, 'this row may or may not name the columns', {
      fixes: [AS_HEADING, AS_KEYWORD],
    });
  const body = withoutTitles(file, rows, first, index);
  const [{ cells, line }] = body;
  if (!isHeadless && cells[index])
    file.warn(line, `reading ${quote(cells[index])} as a keyword`, { fixes: [AS_HEADING, AS_KEYWORD] });
  return { indexes: [index], body };
}

/** In a table with no heading, titles are the capitalised phrases above rows that all have more cells. */
function withoutTitles(file: ListFile, rows: Row[], first: Row, index: number): Row[] {
  const titles = rowsAbove(first, rows);
  const body = rows.slice(titles.length);
  const areTitles = titles.every(({ cells }) => !cells[index] || /^\P{Ll}.*\s/u.test(cells[index]));
  if (titles.length === 0 || !areTitles || body.some((row) => widthOf(row) === 1)) return rows;
  const [{ cells, line }] = titles;
  if (cells[index]) file.warn(line, `left out ${quote(cells[index])} as a title`);
  return body;
}

function indexOfName(file: ListFile, heading: Row, name: string): number {
  const isWanted = named(name);
  const index = heading.cells.findIndex(isWanted);
  if (index < 0) throw wrongColumn(file, heading, `no column is named ${quote(name)}`);
  if (heading.cells.findLastIndex(isWanted) === index) return index;
  throw wrongColumn(
    file,
    heading,
    `two columns are named ${quote(name)}, so only a number can tell them apart`,
  );
}

function indexOfNumber(file: ListFile, rows: Row[], column: string | number): number {
  const index = Number(column) - 1;
  if (index >= 0 && rows.some(({ cells }) => index < cells.length)) return index;
  throw wrongColumn(file, firstTableRow(rows), `there is no column ${column}`);
}

function widthOf({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

function hasNumber({ cells }: Row): boolean {
  return cells.some((cell) => NUMBER.test(cell));
}

/** Whether both have a number in one column, as a heading and its first row would not. */
function isLike(row: Row, next: Row | undefined): boolean {
  return (
    widthOf(row) > 1 && row.cells.some((cell, i) => NUMBER.test(cell) && NUMBER.test(next?.cells[i] ?? ''))
  );
}

/**
 * A list of one column with a note beside one keyword has the shape of titles above a table. Taking that row
 * for the heading would drop every keyword down to it, so the rows above a heading are checked for a rival.
 */
function rowsAbove(heading: Row, rows: Row[]): Row[] {
  return rows.slice(0, rows.indexOf(heading));
}

/** Joined exports repeat their heading row. In a table of one column, such a row may be a keyword. */
function rowsBelow(heading: Row, rows: Row[]): Row[] {
  const below = rows.slice(rows.indexOf(heading) + 1);
  if (widthOf(heading) < 2) return below;
  return below.filter(({ cells }) => heading.cells.some((cell, i) => cell !== cells[i]));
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
