// A table: columns of keywords or patterns, and perhaps others of rules and data.
import { Collector, type Reading } from '../entries/collector.js';
import {
  ALL_FIELDS,
  type Field,
  fieldsNamed,
  hasRuleNames,
  isPatternName,
  type Role,
  renamed,
  rolesOf,
  warnOfLeftOut,
} from '../entries/columns.js';
import { checkComments, SKIP_COMMENTS } from '../formats/comments.js';
import { doubtPatterns } from '../formats/patterns.js';
import type { Line, ListFile } from '../list-file.js';
import { isName } from '../options.js';
import { checkPolicy } from '../policy.js';
import { listSome, quote } from '../problems.js';
import { checkShape } from '../shapes.js';
import { isMarker, numberReaderFor, parseJsonCell, readArray, readValue, unguard } from './cells.js';
import { findLayout, firstTableRow, type Layout } from './headings.js';
import { chooseDelimiter, type Row, readRows, statedDelimiter } from './rows.js';

/** A column beside those of the keywords. */
interface OtherColumn {
  index: number;
  /** Its heading, which may be blank; or its number if the table has no headings. */
  name: string;
  role: Role | undefined;
  isFilled: boolean;
  /** Set where the column as a whole shows that its cells are numbers. */
  readNumber?: (cell: string) => number;
}

const LIKE_A_NUMBER = /^[+-]?\p{Nd}[\p{Nd}\s.,．]*(?:e[+-]?\d+)?$/iu;
const FRACTION = /^-?\d+[.,]\d+$/;
const TOTAL = /^(?:grand )?totals?:?$/i;

export function readTable(file: ListFile, isTsv: boolean): Promise<Reading> {
  const delimiter = statedDelimiter(file) ?? chooseDelimiter(file, isTsv, chosenColumns(file).find(isName));
  return readTableRows(file, readRows(file, delimiter), delimiter);
}

export async function readTableRows(
  file: ListFile,
  rows: Row[],
  delimiter: string | undefined,
): Promise<Reading> {
  if (rows.length === 0) return { entries: [], delimiter };
  const { options, marker } = file;
  const layout = findLayout(file, rows, chosenColumns(file));
  const { heading } = layout;
  // Its heading says what a column is, even one that was chosen.
  const isOfPatterns = (index: number) => options.entries && isPatternName(heading?.cells[index] ?? '');
  const indexes = layout.indexes.filter((index) => !isOfPatterns(index));
  const { body, policy } = takePolicy(file, layout);
  if (!marker) dropTotal(file, body, indexes[0]);
  const others = otherColumns(file, { heading, body, indexes });
  const readsEntries =
    options.entries ?? (marker !== undefined || (options.column === undefined && hasRuleNames(others)));
  const patternAt = others.find(({ role }) => role === 'pattern')?.index ?? -1;
  const used = readsEntries ? others.filter(({ name }) => name !== '') : [];
  requireDistinctNames(file, used, heading);
  const details = used.filter(({ index }) => index !== patternAt);
  for (const column of details) if (column.role === undefined) typeNumbers(file, body, column, delimiter);
  for (const column of details)
    if (column.role === undefined && !marker) doubtSeveralValues(file, body, column);
  if (!marker && indexes.length > 0)
    doubtRows(file, body, indexes[0], !others.some(({ isFilled }) => isFilled));

  const collector = new Collector(file, { statedCase: marker?.caseSensitive });
  const patterns: Line[] = [];
  // Spaces around a pattern are part of it, unless its heading has them too.
  const isPadded = /^\s|\s$/.test(heading?.written?.[patternAt] ?? '');
  for (const row of body) {
    const { cells, written = cells, line } = row;
    requireWidth(file, row, heading, delimiter);
    const fields = details.length > 0 || (marker && readsEntries) ? fieldsOf(file, row, details) : undefined;
    const keywordAt = indexes.find((index) => cells[index]);
    if (cells[patternAt] && readsEntries) {
      if (keywordAt !== undefined) {
        const reason =
          'a row has a keyword or a pattern, and this one has both. If the column is data, rename it';
        throw file.error(line, reason, { option: 'rename' });
      }
      const text = marker ? unguard(cells[patternAt]) : isPadded ? cells[patternAt] : written[patternAt];
      if (!marker) patterns.push({ text, line });
      collector.addPattern(text, line, fields);
    } else if (keywordAt === undefined && !cells[patternAt]) {
      const what = indexes.length === 0 ? 'the pattern' : `the keyword in column ${indexes[0] + 1}`;
      throw file.error(line, `${what} is blank`, { fixes: cells[0].startsWith('#') ? [SKIP_COMMENTS] : [] });
    }
    for (const index of indexes) {
      if (!cells[index]) continue;
      const text = options.format === 'patterns' ? written[index] : cells[index];
      collector.add(marker ? unguard(text) : text, line, fields);
    }
  }
  doubtPatterns(file, patterns);
  const leftOut = others
    .filter((other) => other.isFilled && !used.includes(other))
    .map(({ name, index }) => (heading && name ? quote(name) : String(index + 1)));
  if (!readsEntries) warnOfLeftOut(file, 'column', leftOut);
  else if (leftOut.length > 0) {
    file.warn(heading?.line, `left out each column that has no heading: ${listSome(leftOut, String)}`);
  }
  return {
    ...(await collector.finish(marker && readsEntries ? ALL_FIELDS : fieldsNamed(used))),
    caseSensitive: marker?.caseSensitive,
    policy: readsEntries ? policy : undefined,
    delimiter,
    columns: (heading ?? firstTableRow(rows)).cells,
    column: (indexes[0] ?? patternAt) + 1,
  };
}

function chosenColumns({ options, marker }: ListFile): (string | number)[] {
  return [options.column ?? (marker ? 'keyword' : [])].flat();
}

/** An export has its policy under its marker, in a row of its own, which can be sorted to any place. */
function takePolicy(
  file: ListFile,
  { heading, body, indexes }: Layout,
): Pick<Reading, 'policy'> & { body: Row[] } {
  const index = file.marker?.version === 2 ? (heading?.cells.findIndex(isMarker) ?? -1) : -1;
  const [row, second] = index < 0 ? [] : body.filter(({ cells }) => cells[index]);
  if (!row) return { body };
  if (second && second.cells[index] !== row.cells[index])
    throw file.error(second.line, 'the table has a second policy');
  const value = parseJsonCell(unguard(row.cells[index]));
  if (value === undefined)
    throw file.error(row.line, `the policy is not valid JSON: ${quote(row.cells[index])}`);
  const isEntryCell = (i: number) => indexes.includes(i) || isPatternName(heading?.cells[i] ?? '');
  return {
    policy: checkPolicy(file, value, () => row.line),
    body: body.filter(({ cells }) => !cells[index] || cells.some((cell, i) => cell && isEntryCell(i))),
  };
}

function requireWidth(
  file: ListFile,
  { cells, line }: Row,
  heading: Row | undefined,
  delimiter = '\t',
): void {
  if (heading && cells.length > heading.cells.length && cells.slice(heading.cells.length).some(Boolean)) {
    const reason = `more cells than headings. Quote a cell that holds ${quote(delimiter)}, unless the separator is another`;
    throw file.error(line, reason, { option: 'delimiter' });
  }
}

function otherColumns(file: ListFile, { indexes, heading, body }: Layout): OtherColumn[] {
  const filled = new Set<number>();
  let width = 0;
  for (const { cells } of body) {
    width = Math.max(width, cells.length);
    for (let i = 0; i < cells.length; i++) if (cells[i] !== '') filled.add(i);
  }
  const written = heading?.cells ?? Array.from({ length: width }, (_, i) => String(i + 1));
  const names = renamed(file, written);
  const roles = rolesOf(names, file.marker?.version);
  return names.flatMap((name, index) => {
    const isLeftOut = name === '' && written[index] !== '';
    const isFilled = filled.has(index);
    if (indexes.includes(index) || isLeftOut || (!heading && !isFilled)) return [];
    if (isMarker(name))
      return { index, name: '', role: undefined, isFilled: isFilled && file.marker?.version === 1 };
    return { index, name, role: roles[index], isFilled };
  });
}

/** A file of one column may be any other kind of list under the name `.csv`. */
function doubtRows(file: ListFile, body: Row[], index: number, isBare: boolean): void {
  function* keywords(): Generator<Line> {
    for (const { cells, line } of body) if (cells[index]) yield { text: cells[index], line };
  }
  const { format, delimiter, column } = file.options;
  const isUndescribed = isBare && !format && !delimiter && column === undefined;
  if (isUndescribed && !file.text.includes('"') && !file.text.includes('\t')) checkShape(file, keywords());
  checkComments(file, keywords(), { action: 'keep them', options: { comments: false } });
  const guarded = body.find(({ cells }) => /^'[=+\-@]\w/.test(cells[index]));
  if (guarded) {
    const reason = `${quote(guarded.cells[index])} keeps its apostrophe, which is dropped only under an export's marker`;
    file.warn(guarded.line, reason);
  }
}

/** `severity === 3` is false for the text `3.0`, so a column that stays text for such a cell gets a warning. */
function typeNumbers(file: ListFile, body: Row[], column: OtherColumn, delimiter: string | undefined): void {
  const { index, name } = column;
  const isNumber = ({ cells }: Row) => typeof readValue(cells[index] ?? '', false) === 'number';
  const texts = body.filter((row) => row.cells[index] && !isNumber(row));
  if (texts.length === 0) return;
  const filled = body.map(({ cells }) => cells[index]).filter(Boolean);
  column.readNumber = numberReaderFor(filled, delimiter);
  if (column.readNumber) return;
  const numbers = filled.length - texts.length;
  const odd = texts.find(({ cells }) =>
    LIKE_A_NUMBER.test(cells[index])
      ? numbers > 0 || FRACTION.test(cells[index])
      : numbers >= texts.length * 3,
  );
  if (odd)
    file.warn(
      odd.line,
      `${quote(odd.cells[index])} in ${quote(name)} stays text. A number is written as 3, -2 or 0.5`,
    );
}

/** A last row named `Total` is no entry if one of its cells is the sum of those above it. */
function dropTotal(file: ListFile, body: Row[], index: number): void {
  const last = body.at(-1);
  if (!last || !TOTAL.test(last.cells[index] ?? '') || last.cells.filter(Boolean).length === 1) return;
  const amountOf = (cell = '') => Number(cell.replace(',', '.'));
  const above = body.slice(0, -1);
  const isSum = (cell: string, i: number) =>
    amountOf(cell) !== 0 &&
    Math.abs(above.reduce((rest, { cells }) => rest - amountOf(cells[i]), amountOf(cell))) < 0.01;
  const isTotal = above.length > 1 && last.cells.some(isSum);
  if (isTotal) body.pop();
  const outcome = isTotal
    ? 'is a row of sums, and was left out'
    : 'may be a row of sums, and was read as a keyword';
  file.warn(last.line, `${quote(last.cells[index])} ${outcome}`);
}

function requireDistinctNames(file: ListFile, columns: OtherColumn[], heading: Row | undefined): void {
  const seen = new Set<string>();
  for (const { name, role, isFilled } of columns) {
    if (!isFilled) continue;
    if (seen.has(role ?? name)) throw file.error(heading?.line, `two columns are named ${quote(name)}`);
    seen.add(role ?? name);
  }
}

/** `spam; fraud` is one value, which no test of `spam` fits. A cell with `spam` alone shows that it is meant as two. */
function doubtSeveralValues(file: ListFile, body: Row[], { index, name }: OtherColumn): void {
  const joined = body.filter(({ cells }) => /\D[;,|]/.test(cells[index] ?? '') && !readArray(cells[index]));
  if (joined.length === 0) return;
  const values = new Set(body.map(({ cells }) => cells[index]).filter(Boolean));
  const row = joined.find(({ cells }) => cells[index].split(/[;,|]/).some((part) => values.has(part.trim())));
  if (row)
    file.warn(
      row.line,
      `${quote(row.cells[index])} in ${quote(name)} is one value. Write several as ["a","b"]`,
    );
}

function fieldsOf(file: ListFile, { cells, line }: Row, columns: OtherColumn[]): Field[] {
  const isExport = file.marker !== undefined;
  const fields: Field[] = [];
  for (const { index, name, role, readNumber } of columns) {
    const cell = cells[index];
    if (!cell) continue;
    const text = isExport ? unguard(cell) : cell;
    let value: unknown = role === undefined ? (readNumber?.(cell) ?? readValue(cell, isExport)) : text;
    // An export's cell that looks like an array holds a string.
    if (role === undefined && !isExport) value = readArray(cell) ?? value;
    if (role === 'data') {
      // An export has JSON here. In anyone else's table, only what is plainly JSON is taken for it.
      const json = isExport || /^[[{]/.test(text) ? parseJsonCell(text) : undefined;
      if (json === undefined && /^[[{]\s*"/.test(text)) {
        throw file.error(line, `${quote(name)} is not valid JSON: ${quote(text)}`);
      }
      value = json === undefined ? readValue(cell, isExport) : json;
    }
    fields.push({ name, role, value, isExact: isExport });
  }
  return fields;
}
