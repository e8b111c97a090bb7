import { isPlainObject } from '../format/fields.js';
import {
  type OptionNames,
  requireInteger,
  requireKnownOptions,
  requireOneOf,
  requireTypes,
} from '../support/options.js';

export const LIST_FORMATS = [
  'lines',
  'json',
  'yaml',
  'csv',
  'tsv',
  'xlsx',
  'separated',
  'hosts',
  'patterns',
  'mapping',
] as const;
export type ListFormat = (typeof LIST_FORMATS)[number];
export const DELIMITER = /^[^"\r\n]+$/;

export interface ReadListOptions {
  /** The file's name, for its extension and for messages. Default: the name of a `File`. */
  name?: string;
  /** Default: by the extension and the first lines. A list that seems to have another format is refused. */
  format?: ListFormat;
  /** Where the keywords are: a table's heading or column number from 1, or a field of JSON. Several give aliases. */
  column?: string | number | readonly (string | number)[];
  /** A workbook's sheet, by its name. Default: the only one with cells, or with a heading such as `Term`. */
  sheet?: string;
  /** Whether the list starts with a heading. Default: if it has a name such as `Term`. */
  header?: boolean;
  /** What separates cells, or the two sides of a mapping. Default: the one that the list uses. */
  delimiter?: string;
  /** A `TextDecoder` label. Default: UTF-16 after its byte order mark, else UTF-8. */
  encoding?: string;
  /** Skips lines that start with `#` or `//`. Default: only those with a space after the mark. */
  comments?: boolean;
  /** With true, other columns give each entry's rules and data. With false, they are left out without a warning. */
  entries?: boolean;
  /** With `entries`, other names for columns or fields, as in `{ Exact: 'whole_word' }`. An empty name leaves one out. */
  rename?: Record<string, string>;
  /** Reads `scam*`, `*scam`, `*scam*` and `scam` as Discord's AutoMod does. */
  wildcards?: boolean;
  /** Makes one entry of a keyword's rows, whose fields of data hold every value. */
  gather?: boolean;
  /** The case policy that the list is read for. An export that states the other one is refused. */
  caseSensitive?: boolean;
  /** For a preview: gives at most this many entries, and neither reads nor checks the rows far below them. */
  limit?: number;
}

const OPTION_NAMES: OptionNames<ReadListOptions> = {
  name: true,
  format: true,
  column: true,
  sheet: true,
  gather: true,
  header: true,
  delimiter: true,
  encoding: true,
  comments: true,
  entries: true,
  rename: true,
  wildcards: true,
  caseSensitive: true,
  limit: true,
};

export function requireListOptions(options: ReadListOptions): void {
  requireKnownOptions(options, OPTION_NAMES);
  const { name, format, column, sheet, delimiter, encoding, rename, limit, ...switches } = options;
  requireTypes('string', { name, sheet, delimiter, encoding });
  requireTypes('boolean', switches);
  requireOneOf('format', format, LIST_FORMATS);
  const columns = column === undefined ? [] : [column].flat();
  if (column !== undefined && columns.length === 0) throw new RangeError('column must name at least one');
  for (const each of columns) if (typeof each !== 'string') requireInteger('column', each, 1);
  if (delimiter !== undefined && !DELIMITER.test(delimiter)) {
    throw new RangeError('delimiter must not be empty, or hold a quote or a line break');
  }
  if (limit !== undefined) requireInteger('limit', limit, 1);
  if (
    rename !== undefined &&
    !(isPlainObject(rename) && Object.values(rename).every((to) => typeof to === 'string'))
  ) {
    throw new TypeError('rename must be an object whose values are strings');
  }
}

/** A column is chosen by its number from 1, or else by its name. */
export function isName(column: string | number | undefined): column is string {
  return typeof column === 'string' && !/^\d+$/.test(column);
}
