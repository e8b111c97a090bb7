// A CSV or TSV file: one column of keywords, and perhaps others of rules and data.
import { exportedCasePolicy, isCaseHeading, parseJsonCell, readValue, unguard } from '../cells.js';
import { Collector, type Reading } from '../collector.js';
import { type Field, keywordNameAmong, type Role, renamed, roleOf, warnOfLeftOut } from '../columns.js';
import type { Line, ListFile } from '../list-file.js';
import { isName } from '../options.js';
import { listSome, quote } from '../problems.js';
import { checkComments, checkShape } from '../shapes.js';
import { type Column, findColumn, firstTableRow } from './headings.js';
import { chooseDelimiter, type Row, readRows, statedDelimiter } from './rows.js';

/** A column beside the keywords' in which some row has a cell. */
interface OtherColumn {
  index: number;
  /** Its heading, which may be blank; or its number if the table has no headings. */
  name: string;
  role: Role | undefined;
}

const LIKE_A_NUMBER = /^[+-]?\p{Nd}[\p{Nd}\s.,．]*(?:e[+-]?\d+)?$/iu;
const FRACTION = /^-?\d+[.,]\d+$/;
const TOTAL = /^(?:grand )?totals?:?$/i;

export function readTable(file: ListFile, isTsv: boolean): Reading {
  const { options } = file;
  const caseSensitive = exportedCasePolicy(file.text);
  const isExport = caseSensitive !== undefined;
  const readsEntries = options.entries ?? isExport;
  const chosen = options.column ?? (isExport ? 'keyword' : undefined);
  const delimiter =
    statedDelimiter(file) ?? chooseDelimiter(file, isTsv, isName(chosen) ? chosen : undefined);
  const rows = readRows(file, delimiter);
  if (rows.length === 0) return { entries: [], delimiter };

  const findsName = readsEntries && options.header !== false;
  const wanted = chosen ?? (findsName ? keywordNameAmong(firstTableRow(rows).cells) : undefined);
  const column = findColumn(file, rows, wanted);
  const { index, heading } = column;
  const body = heading ? rows.filter((row) => row.line > heading.line && !repeats(heading, row)) : rows;
  for (const row of body) requireWellFormed(file, row, column, delimiter);
  const others = otherColumns(file, column, body);
  if (!isExport) doubtRows(file, body, index, others.length === 0 && wanted === undefined);

  const used = readsEntries ? others.filter(({ name }) => name !== '') : [];
  requireDistinctNames(file, used, heading);
  const collector = new Collector(file, caseSensitive);
  for (const row of body) {
    const keyword = isExport ? unguard(row.cells[index]) : row.cells[index];
    collector.add(keyword, row.line, readsEntries ? fieldsOf(file, row, used, isExport) : undefined);
  }
  for (const other of used) if (other.role === undefined) doubtNumbers(file, body, other);
  const leftOut = others
    .filter((other) => !used.includes(other))
    .map(({ name, index }) => (heading && name ? quote(name) : String(index + 1)));
  if (!readsEntries) warnOfLeftOut(file, 'column', leftOut);
  else if (leftOut.length > 0) {
    file.warn(heading?.line, `left out each column that has no heading: ${listSome(leftOut, String)}`);
  }
  const columns = (heading ?? firstTableRow(rows)).cells;
  return { entries: collector.finish(), caseSensitive, delimiter, columns, column: index + 1 };
}

/** Joined exports repeat their heading row. In a table of one column, such a row may be a keyword. */
function repeats(heading: Row, { cells }: Row): boolean {
  return heading.cells.every((cell, i) => cell === cells[i]) && heading.cells.filter(Boolean).length > 1;
}

function requireWellFormed(
  file: ListFile,
  { cells, line }: Row,
  { index, heading }: Column,
  delimiter: string,
) {
  if (heading && cells.length > heading.cells.length && cells.slice(heading.cells.length).some(Boolean)) {
    const reason = `more cells than headings. Quote a cell that holds ${quote(delimiter)}, unless the separator is another`;
    throw file.error(line, reason, { option: 'delimiter' });
  }
  if (cells[index]) return;
  const fixes = cells[0].startsWith('#') ? [{ action: 'skip comments', options: { comments: true } }] : [];
  throw file.error(line, `the keyword in column ${index + 1} is blank`, { fixes });
}

function otherColumns(file: ListFile, { index, heading }: Column, body: Row[]): OtherColumn[] {
  const filled = new Set<number>();
  let width = 0;
  for (const { cells } of body) {
    width = Math.max(width, cells.length);
    for (let i = 0; i < cells.length; i++) if (i !== index && cells[i] !== '') filled.add(i);
  }
  const written = heading?.cells ?? Array.from({ length: width }, (_, i) => String(i + 1));
  return renamed(file, written).flatMap((name, index) => {
    const isLeftOut = name === '' && written[index] !== '';
    if (!filled.has(index) || isLeftOut) return [];
    return { index, name: isCaseHeading(name) ? '' : name, role: roleOf(name) };
  });
}

/** A file of one column may be any other kind of list under the name `.csv`. */
function doubtRows(file: ListFile, body: Row[], index: number, isBare: boolean): void {
  function* keywords(): Generator<Line> {
    for (const { cells, line } of body) yield { text: cells[index], line };
  }
  const { format, delimiter } = file.options;
  if (isBare && !format && !delimiter && !file.text.includes('"')) checkShape(file, keywords());
  checkComments(file, keywords(), { action: 'keep them', options: { comments: false } });
  const last = body.at(-1);
  if (last && !isBare && TOTAL.test(last.cells[index])) {
    file.warn(last.line, `${quote(last.cells[index])} may be a row of sums, and was read as a keyword`);
  }
  const guarded = body.find(({ cells }) => /^'[=+\-@]\w/.test(cells[index]));
  if (guarded) {
    const reason = `${quote(guarded.cells[index])} keeps its apostrophe, which is dropped only under an export's acor: heading`;
    file.warn(guarded.line, reason);
  }
}

/** `severity === 3` is false for the text `3.0`. */
function doubtNumbers(file: ListFile, body: Row[], { index, name }: OtherColumn): void {
  const isNumber = ({ cells }: Row) => typeof readValue(cells[index] ?? '', false) === 'number';
  const odd = body.find((row) => LIKE_A_NUMBER.test(row.cells[index] ?? '') && !isNumber(row));
  if (odd && (FRACTION.test(odd.cells[index]) || body.some(isNumber))) {
    const reason = `${quote(odd.cells[index])} in ${quote(name)} stays text. A number is written as 3, -2 or 0.5`;
    file.warn(odd.line, reason);
  }
}

function requireDistinctNames(file: ListFile, columns: OtherColumn[], heading: Row | undefined): void {
  const seen = new Set<string>();
  for (const { name, role } of columns) {
    if (seen.has(role ?? name)) throw file.error(heading?.line, `two columns are named ${quote(name)}`);
    seen.add(role ?? name);
  }
}

function fieldsOf(file: ListFile, { cells, line }: Row, columns: OtherColumn[], isExport: boolean): Field[] {
  const fields: Field[] = [];
  for (const { index, name, role } of columns) {
    const cell = cells[index];
    if (!cell) continue;
    const text = isExport ? unguard(cell) : cell;
    let value: unknown = role === undefined ? readValue(cell, isExport) : text;
    if (role === 'data') {
      // An export has JSON here. In anyone else's table, only what is plainly JSON is taken for it.
      const json = isExport || /^[[{]/.test(text) ? parseJsonCell(text) : undefined;
      if (json === undefined && /^[[{]\s*"/.test(text)) {
        throw file.error(line, `${quote(name)} is not valid JSON: ${quote(text)}`);
      }
      value = json === undefined ? readValue(cell, isExport) : json;
    }
    fields.push({ name, role, value });
  }
  return fields;
}
