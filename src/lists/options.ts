import { isEntryObject } from '../format/entry.js';
import {
  type OptionNames,
  requireInteger,
  requireKnownOptions,
  requireOneOf,
  requireTypes,
} from '../support/options.js';

export const LIST_FORMATS = ['lines', 'json', 'csv', 'tsv', 'separated', 'hosts', 'mapping'] as const;
export type ListFormat = (typeof LIST_FORMATS)[number];
export const DELIMITER = /^[^"\r\n]+$/;

export interface ReadListOptions {
  /** The file's name, for its extension and for messages. Default: the name of a `File`. */
  name?: string;
  /** Default: by the extension and the first lines. A list that seems to have another format is refused. */
  format?: ListFormat;
  /** Where the keywords are: a table's heading or column number from 1, or a field of JSON. */
  column?: string | number;
  /** Whether a numbered column starts with a heading. */
  header?: boolean;
  /** What separates cells, or the two sides of a mapping. Default: the one that the list uses. */
  delimiter?: string;
  /** A `TextDecoder` label. Default `'utf-8'`. */
  encoding?: string;
  /** Skips lines that start with `#` or `//`. */
  comments?: boolean;
  /** With true, other columns give each entry's rules and data. With false, they are left out without a warning. */
  entries?: boolean;
  /** With `entries`, other names for columns or fields, as in `{ Exact: 'whole_word' }`. An empty name leaves one out. */
  rename?: Record<string, string>;
  /** Reads `scam*`, `*scam`, `*scam*` and `scam` as Discord's AutoMod does. */
  wildcards?: boolean;
  /** The case policy that the list is read for. An export that states the other one is refused. */
  caseSensitive?: boolean;
  /** For a preview: gives at most this many entries, and neither reads nor checks the rows far below them. */
  limit?: number;
}

const OPTION_NAMES: OptionNames<ReadListOptions> = {
  name: true,
  format: true,
  column: true,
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
  const { name, format, column, delimiter, encoding, rename, limit, ...switches } = options;
  requireTypes('string', { name, delimiter, encoding });
  requireTypes('boolean', switches);
  requireOneOf('format', format, LIST_FORMATS);
  if (column !== undefined && typeof column !== 'string') requireInteger('column', column, 1);
  if (delimiter !== undefined && !DELIMITER.test(delimiter)) {
    throw new RangeError('delimiter must not be empty, or hold a quote or a line break');
  }
  if (limit !== undefined) requireInteger('limit', limit, 1);
  if (
    rename !== undefined &&
    !(isObject(rename) && Object.values(rename).every((to) => typeof to === 'string'))
  ) {
    throw new TypeError('rename must be an object whose values are strings');
  }
}

/** A column is chosen by its number from 1, or else by its name. */
export function isName(column: string | number | undefined): column is string {
  return typeof column === 'string' && !/^\d+$/.test(column);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return isEntryObject(value);
}
