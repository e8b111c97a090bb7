// How values stand in a table's cells. The writer and the reader of exports share these rules.
import { trimWhiteSpace } from '../format/keyword.js';

/** An export's heading over an empty column. Unlike a row, it survives sorting, and a list with no entries. */
export const CASE_HEADINGS = { sensitive: 'acor:case-sensitive', ignored: 'acor:ignore-case' };
const CASE_HEADING = /(?:^|[,;\t|]) *"?acor:(case-sensitive|ignore-case)"? *(?=[,;\t|]|$)/im;
const HEADING_REACH = 65_536;

/** A spreadsheet runs a cell that starts with one of these, or with its full-width form. */
export const FORMULA = /^[=+\-@＝＋－＠]/;
/** A spreadsheet that expects semicolons does not see our quotes, and starts a cell here. */
const INNER_FORMULA = /[;\n][^\S\n]*[=+\-@＝＋－＠]/;
/** A spreadsheet would save these as another text: `007`, `1/2`, `1e5`, a card number. */
const NUMERIC = /^\d[\d.,:/%eE +-]*$/;
/** A spreadsheet shows, and saves, a longer number as `1.23E+11`. */
const SHOWN_DIGITS = 11;
const SHORT_INTEGER = /^(?:0|[1-9]\d{0,10})$/;
/** Not `1.234`, which has two meanings. */
const NUMBER = /^-?(?![1-9]\d{0,2}\.\d{3}$)\d{1,15}(?:\.\d+)?$/;
const BOOLEAN = /^(?:true|false)$/i;
/** An apostrophe is a guard only before these, so `'tis` is itself. */
const GUARDED = /^'+(?:[=+\-@＝＋－＠\d"]|true$|false$)/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: reading a table changes or refuses them
const LOST_IN_A_CELL = /[\0-\t\v-\x1f\ufeff]/;

/** The case policy that an exported table states. Undefined for any other text. */
export function exportedCasePolicy(text: string): boolean | undefined {
  const policy = CASE_HEADING.exec(text.slice(0, HEADING_REACH))?.[1];
  return policy === undefined ? undefined : policy.toLowerCase() === 'case-sensitive';
}

export function isCaseHeading(heading: string): boolean {
  return Object.values(CASE_HEADINGS).includes(heading.toLowerCase());
}

/** The cell of an export that `unguard` reads as `text`, and that a spreadsheet keeps as text. */
export function guard(text: string): string {
  if (text === '' || LOST_IN_A_CELL.test(text) || INNER_FORMULA.test(text) || trimWhiteSpace(text) !== text) {
    return `'${JSON.stringify(text).replaceAll(';', '\\u003b')}`;
  }
  const isRetyped = (NUMERIC.test(text) && !SHORT_INTEGER.test(text)) || BOOLEAN.test(text);
  return isRetyped || FORMULA.test(text) || GUARDED.test(text) ? `'${text}` : text;
}

export function unguard(cell: string): string {
  if (!GUARDED.test(cell)) return cell;
  if (cell[1] !== '"') return cell.slice(1);
  return (parseJsonCell(cell.slice(1)) as string | undefined) ?? cell;
}

/** The cell of a data column that `readValue` reads as `value`, if there is one. */
export function writeValue(value: unknown): string | undefined {
  if (typeof value === 'string') return SHORT_INTEGER.test(value) ? `'${value}` : guard(value);
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  const cell = String(value);
  const isShort = typeof value === 'number' && value >= 0 && cell.length <= SHOWN_DIGITS;
  return isShort && readValue(cell, true) === value ? cell : undefined;
}

/** A cell becomes a number only if that number is written as the cell is, so `007` and `1.10` stay text. */
export function readValue(cell: string, isExport: boolean): string | number | boolean {
  if (NUMBER.test(cell) && String(Number(cell)) === cell) return Number(cell);
  if (BOOLEAN.test(cell)) return cell.toLowerCase() === 'true';
  return isExport ? unguard(cell) : cell;
}

/** Undefined if the cell is not JSON. */
export function parseJsonCell(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}
