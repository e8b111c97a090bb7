// How values stand in a table's cells. The writer and the reader of exports share these rules.
import { trimWhiteSpace } from '../../format/keyword.js';
import { MAY_NEED_MENDING, mendText } from '../entries/mend.js';

/** An export's heading over a column with no entries' cells. Unlike a row, it survives sorting and an empty list. */
export interface Marker {
  /** In version 1, which has no number, columns named `pattern`, `near` and so on are data. */
  version: number;
  caseSensitive: boolean;
}

export const EXPORT_VERSION = 2;
const MARKER = /(?:^|[,;\t|]) *"?acor(?:-(\d+))?:(case-sensitive|ignore-case)"? *(?=[,;\t|]|$)/im;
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
/** As a spreadsheet's scientific format writes a number. With a higher power, it is what is left of a long code. */
const SCIENTIFIC = /^-?\d(?:[.,]\d+)?E[+-]0\d$/i;
const WHOLE_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:[.,]00?)?$/;
const DECIMAL_COMMA = /^-?(?:0|[1-9]\d{0,11})(?:,\d?[1-9])?$/;
/** A spreadsheet would make a date or a time of these: `Mar 1`, `SEPT2`, `1-Dec`, `5 pm`. */
const LIKE_A_DATE =
  /^(?=.*\d)[\d ,./:-]{0,12}(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|[ap]m)[\d ,./-]{0,12}$/i;
const BOOLEAN = /^(?:true|false)$/i;
/** An apostrophe is a guard only before these, so `'tis` is itself. */
const GUARDED = /^'+(?:[=+\-@＝＋－＠\d"]|true$|false$)/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: reading a table changes or refuses them
const LOST_IN_A_CELL = /[\0-\t\v-\x1f\ufeff]/;
const ESCAPED = new RegExp(`;|${MAY_NEED_MENDING.source}`, 'g');

export function markerIn(text: string): Marker | undefined {
  const [marker, version = '1', policy] = MARKER.exec(text.slice(0, HEADING_REACH)) ?? [];
  return marker ? { version: Number(version), caseSensitive: /^c/i.test(policy) } : undefined;
}

export function isMarker(heading: string): boolean {
  return markerIn(heading) !== undefined;
}

export function markerFor(caseSensitive: boolean): string {
  return `acor-${EXPORT_VERSION}:${caseSensitive ? 'case-sensitive' : 'ignore-case'}`;
}

/** The cell of an export that `unguard` reads as `text`, and that a spreadsheet keeps as text. */
export function guard(text: string): string {
  const isLost =
    text === '' || trimWhiteSpace(text) !== text || LOST_IN_A_CELL.test(text) || mendText(text) !== text;
  if (isLost || INNER_FORMULA.test(text) || LIKE_A_DATE.test(text)) {
    const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return `'${JSON.stringify(text).replace(ESCAPED, escaped)}`;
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
  if (SCIENTIFIC.test(cell)) return Number(cell.replace(',', '.'));
  if (BOOLEAN.test(cell)) return cell.toLowerCase() === 'true';
  return isExport ? unguard(cell) : cell;
}

/**
 * Reads a column in which every cell is a number that `readValue` might leave as text: whole numbers such as `3.0`,
 * full-width digits, or decimal commas where semicolons show that the spreadsheet writes them.
 */
export function numberReaderFor(
  cells: string[],
  delimiter: string | undefined,
): ((cell: string) => number) | undefined {
  const forms = delimiter === ';' ? [WHOLE_NUMBER, DECIMAL_COMMA] : [WHOLE_NUMBER];
  const isNumber = (cell: string) =>
    typeof readValue(cell, false) === 'number' || forms.some((form) => form.test(cell));
  const areNumbers = cells.every((cell) => isNumber(cell.normalize('NFKC')));
  return areNumbers ? (cell) => Number(cell.normalize('NFKC').replace(',', '.')) : undefined;
}

/** The values of a cell such as `["spam","fraud"]`. `[1]` alone is more likely a footnote. */
export function readArray(cell: string): unknown[] | undefined {
  return /^\[\s*(?:"|[^\],]+,)/.test(cell) ? (parseJsonCell(cell) as unknown[] | undefined) : undefined;
}

/** Undefined if the cell is not JSON. */
export function parseJsonCell(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}
