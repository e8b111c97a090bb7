// Chooses a list's format, and reads it.
import type { Entry } from '../format/entry.js';
import { exportedCasePolicy } from './cells.js';
import type { Reading } from './collector.js';
import { isKeywordName } from './columns.js';
import { readJson, readJsonMapping } from './formats/json.js';
import { readHosts, readLines, readMapping, recordLines } from './formats/lines.js';
import { ListFile } from './list-file.js';
import { type ListFormat, type ReadListOptions, requireListOptions } from './options.js';
import { ListError, type ListProblem, problemOf } from './problems.js';
import { checkComments, checkShape, refuseDocument } from './shapes.js';

export interface List {
  /** In the file's order and spelling, and each of them valid. */
  entries: (string | Entry)[];
  /** The case policy that an export states, or else the option. */
  caseSensitive: boolean | undefined;
  /** What may have been misread, or was left out. Show them to whoever keeps the list. */
  warnings: ListProblem[];
  format: ListFormat;
  delimiter: string | undefined;
  /** A table's headings or first cells, or the fields of JSON objects. */
  columns: string[];
  /** Where the keywords were: a table's column from 1, or a field of JSON. */
  column: string | number | undefined;
  /** `limit` left some of the list out. */
  truncated: boolean;
}

type ListSource = string | Uint8Array | ArrayBuffer | Blob;

/** `["`, `[]` or `{"`; a list of lines may well start with `[deleted]`. */
const STARTS_AS_JSON = /^\s*(?:\[\s*(?:["[\]{]|$)|\{\s*")/;
const OTHER_FILES = [
  [/\.(xlsx?|ods|numbers)$/i, 'this is a workbook. Save it as CSV'],
  [/\.acor$/i, 'this is a snapshot file, not a list'],
] as const;
const HEADING_REACH = 10;

/**
 * Reads a list in any of the forms that people keep one in.
 *
 * @example const { entries, warnings } = await readList(file, { column: 'term', entries: true });
 * @throws ListError if the list is malformed, or would be misread with these options.
 */
export async function readList(source: ListSource, options: ReadListOptions = {}): Promise<List> {
  const list = await openList(source, options);
  const entries = Array.from(list.entries);
  const { limit = Infinity } = options;
  return entries.length > limit
    ? { ...list, entries: entries.slice(0, limit), truncated: true }
    : { ...list, entries };
}

/** As `readList`, with entries for one pass. Every check is made before it returns. */
export async function openList(
  source: ListSource,
  given: ReadListOptions,
): Promise<Omit<List, 'entries'> & Pick<Reading, 'entries'>> {
  requireListOptions(given);
  const options = { ...given, name: given.name ?? (source as File | undefined)?.name };
  const other = OTHER_FILES.find(([extension]) => extension.test(options.name ?? ''));
  if (other) throw new ListError(problemOf(options.name, undefined, other[1]));
  const file = new ListFile(await contentOf(source), options);
  if (options.format !== 'lines') refuseDocument(file);
  const format = options.format ?? formatOf(file);
  const {
    entries,
    caseSensitive = options.caseSensitive,
    delimiter,
    columns = [],
    column,
  } = await readAs(format, file);
  const { warnings, isTruncated: truncated } = file;
  return { entries, caseSensitive, warnings, format, delimiter, columns, column, truncated };
}

async function contentOf(source: ListSource): Promise<string | Uint8Array | ArrayBuffer> {
  if (typeof source === 'string' || ArrayBuffer.isView(source)) return source;
  if (typeof (source as Blob | undefined)?.arrayBuffer === 'function') return (source as Blob).arrayBuffer();
  if (typeof (source as ArrayBuffer | undefined)?.byteLength === 'number') return source as ArrayBuffer;
  throw new TypeError('a list must be a string of its text, bytes, or a Blob');
}

function formatOf(file: ListFile): ListFormat {
  const { name = '', column, delimiter, header, entries } = file.options;
  const extension = /\.(json|csv|tsv)$/i.exec(name)?.[1].toLowerCase() as ListFormat | undefined;
  if (extension) return extension;
  if (STARTS_AS_JSON.test(file.text)) return 'json';
  if (column !== undefined || delimiter !== undefined || header) return 'csv';
  return exportedCasePolicy(file.text) !== undefined || (entries && hasHeadings(file)) ? 'csv' : 'lines';
}

function hasHeadings({ text }: ListFile): boolean {
  return text.split('\n', HEADING_REACH).some((line) => {
    const cells = line.replaceAll('"', '').split(/[,;\t|]/);
    return cells.length > 1 && cells.some(isKeywordName);
  });
}

/** The CSV parser is loaded only for the formats that need it. */
async function readAs(format: ListFormat, file: ListFile): Promise<Reading> {
  if (format === 'json') return readJson(file);
  if (format === 'mapping' && /^\s*\{\s*["}]/.test(file.text)) return readJsonMapping(file);
  file.keepFirstLines();
  switch (format) {
    case 'csv':
    case 'tsv':
      return (await import('./formats/table.js')).readTable(file, format === 'tsv');
    case 'hosts':
      return readHosts(file);
    case 'separated':
    case 'mapping':
      checkComments(file, file.lines(), { action: 'keep them', options: { comments: false } });
      return format === 'mapping'
        ? readMapping(file)
        : (await import('./formats/separated.js')).readSeparated(file);
    case 'lines':
      if (file.options.format === undefined) {
        checkShape(file, recordLines(file));
        checkComments(file, file.lines());
      }
      return readLines(file);
  }
}
