// One sheet of an .xlsx workbook, as rows of text.
import { strFromU8, unzipSync, zipSync } from 'fflate';
import readSheets from 'read-excel-file/universal';
import { MAX_EXPANDED_BYTES, TOO_LARGE } from '../content.js';
import type { Reading } from '../entries/collector.js';
import { named } from '../entries/columns.js';
import type { ListFile } from '../list-file.js';
import { ListError, listSome, quote } from '../problems.js';
import { findHeading, HEADING_REACH } from './headings.js';
import { rowOf } from './rows.js';
import { readTableRows } from './table.js';

/** Counts empty cells too, since the library fills the rectangle that holds a sheet's values. */
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 1_048_576;
const SPARE_ROWS = 1000;

export async function readWorkbook(file: ListFile, bytes: Uint8Array): Promise<Reading> {
  const sheets = (await parseSheets(file, bytes)).filter(({ data }) => data.length > 0);
  const { sheet: wanted, limit = Infinity } = file.options;
  const headed = sheets.filter(({ data }) =>
    findHeading(
      file,
      textsOf(data, HEADING_REACH)
        .map((cells, i) => ({ cells, line: i + 1 }))
        .filter(({ cells }) => cells.some(Boolean)),
    ),
  );
  const likely = headed.length === 1 ? headed : sheets;
  const chosen = wanted === undefined ? likely : sheets.filter(({ sheet }) => named(wanted)(sheet));
  if (chosen.length > 1 || (chosen.length === 0 && wanted !== undefined)) {
    const columns = sheets.map(({ sheet }) => sheet);
    const reason =
      wanted === undefined ? 'one sheet must be chosen' : `no sheet with cells is named ${quote(wanted)}`;
    throw file.error(undefined, reason, {
      option: 'sheet',
      choices: `The sheets are ${listSome(columns, quote)}`,
      columns,
    });
  }
  if (wanted === undefined && sheets.length > 1) {
    const columns = sheets.map(({ sheet }) => sheet);
    const reason = `read only the sheet ${quote(chosen[0].sheet)}, of ${listSome(columns, quote)}`;
    file.warn(undefined, reason, { option: 'sheet', columns });
  }
  const all = chosen[0]?.data ?? [];
  const texts = textsOf(all, limit + SPARE_ROWS);
  file.isTruncated = texts.length < all.length;
  file.text = texts.map((cells) => cells.join('\t')).join('\n');
  const rows = texts.flatMap((cells, index) => rowOf(file, cells, index + 1) ?? []);
  const reading = await readTableRows(file, rows, undefined);
  const column = Number(reading.column) - 1;
  const dated = all.findIndex((cells) => cells[column] instanceof Date);
  if (dated >= 0)
    throw file.error(
      dated + 1,
      'the spreadsheet has made a date of this keyword. Format its cell as text, and type it again',
    );
  return reading;
}

async function parseSheets(file: ListFile, bytes: Uint8Array) {
  try {
    // The library would expand any size, and on a thread, which a Worker cannot start. So it gets the parts expanded.
    let size = 0;
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.xml(?:\.rels)?$/.test(name)) return false;
        size += originalSize;
        if (size > MAX_EXPANDED_BYTES) throw file.error(undefined, TOO_LARGE);
        return true;
      },
    });
    if (!parts['xl/workbook.xml'])
      throw file.error(
        undefined,
        'this is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV',
      );
    const cells = Object.values(parts).reduce((sum, part) => sum + extentOf(strFromU8(part)), 0);
    if (cells > MAX_CELLS) throw file.error(undefined, `the sheets span more than ${MAX_CELLS} cells`);
    return await readSheets(zipSync(parts, { level: 0 }).buffer as ArrayBuffer, { trim: false });
  } catch (error) {
    if (error instanceof ListError) throw error;
    throw file.error(
      undefined,
      `the workbook is cut short or damaged (${(error as Error).message.slice(0, 100)})`,
    );
  }
}

/** The cells of the rectangle that holds a sheet's values. A cell that only has a style closes its own tag. */
function extentOf(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row, isEmpty] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)["'][^<>/]{0,200}(\/)?/g)) {
    rows = Math.max(rows, Number(row));
    let column = 0;
    for (const letter of isEmpty ? '' : letters) column = column * 26 + letter.charCodeAt(0) - 64;
    columns = Math.max(columns, column);
  }
  return rows > MAX_ROWS ? Infinity : rows * columns;
}

function textsOf(rows: unknown[][], count: number): string[][] {
  return rows.slice(0, count).map((cells) => cells.map(textOf));
}

function textOf(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return typeof value === 'boolean' ? String(value).toUpperCase() : String(value ?? '');
}
