// Chooses a list's format, and reads it.
import type { Entry } from '../format/entry.js';
import type { Policy } from '../format/policy.js';
import { contentOf, extensionOf, isZip, type ListSource } from './content.js';
import type { Reading } from './entries/collector.js';
import { mendText } from './entries/mend.js';
import { checkComments, recordLines } from './formats/comments.js';
import { isBlocklist, readHosts } from './formats/hosts.js';
import { readDocument, readJsonMapping } from './formats/json.js';
import { parseJsonText } from './formats/json-text.js';
import { isMapping, readLines, readMapping } from './formats/lines.js';
import { readPatterns } from './formats/patterns.js';
import { firstOf, ListFile } from './list-file.js';
import { type ListFormat, type ReadListOptions, requireListOptions } from './options.js';
import type { ListProblem } from './problems.js';
import { refuseDocument } from './shapes.js';
import { findHeading, HEADING_REACH } from './tables/headings.js';

export interface List {
  /** In the file's order and spelling, and each of them valid. Where the file gives no details, they are strings. */
  entries: (string | Entry)[];
  /** The details that the file gives, such as `wholeWord` and `data.severity`. For `mergeEntry`. */
  fields: string[];
  /** The case policy that an export states, or else the option. */
  caseSensitive: boolean | undefined;
  /** That of an export, or of AutoMod rules. */
  policy: Policy | undefined;
  /** What may have been misread, or was left out. Show them to whoever keeps the list. */
  warnings: ListProblem[];
  format: ListFormat | 'automod';
  delimiter: string | undefined;
  /** A table's headings or first cells, or the fields of JSON objects. */
  columns: string[];
  /** Where the keywords were: a table's column from 1, or a field of JSON. Of several, the first. */
  column: string | number | undefined;
  /** `limit` left some of the list out. */
  truncated: boolean;
}

/** `["`, `[]` or `{"`; a list of lines may well start with `[deleted]`. */
const STARTS_AS_JSON = /^\s*(?:\[\s*(?:["[\]{]|$)|\{\s*")/;
const BY_EXTENSION = new Map<string, ListFormat>([
  ['json', 'json'],
  ['jsonl', 'json'],
  ['yaml', 'yaml'],
  ['yml', 'yaml'],
  ['csv', 'csv'],
  ['tsv', 'tsv'],
  ['xlsx', 'xlsx'],
]);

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
  const content = await contentOf(source, options);
  const file = new ListFile(isZip(content) ? '' : content, options);
  if (extensionOf(options) === 'acor') throw file.error(undefined, 'this is a snapshot file, not a list');
  if (options.format !== 'lines' && options.format !== 'patterns') refuseDocument(file);
  const format = isZip(content) ? 'xlsx' : formatOf(file);
  const reading = isZip(content)
    ? await (await import('./tables/workbook.js')).readWorkbook(file, content)
    : await readAs(format, file);
  const {
    entries,
    fields = [],
    caseSensitive = options.caseSensitive,
    policy,
    delimiter,
    columns = [],
    column,
  } = reading;
  const { warnings, isTruncated: truncated } = file;
  return {
    entries,
    fields,
    caseSensitive,
    policy,
    warnings,
    format: reading.format ?? format,
    delimiter,
    columns,
    column,
    truncated,
  };
}

function formatOf(file: ListFile): ListFormat {
  const { format, column, delimiter, header, wildcards } = file.options;
  const named = BY_EXTENSION.get(extensionOf(file.options));
  const isJson = STARTS_AS_JSON.test(file.text);
  // These two say what the items are, and the items may be in a column or an array.
  const areItemsInside =
    (format === 'hosts' || format === 'patterns') &&
    (column !== undefined ||
      named === 'json' ||
      named === 'yaml' ||
      (format === 'hosts' ? isJson || hasHeadings(file) : named !== undefined));
  if (format && !areItemsInside) return format;
  if (named) return named;
  if (isJson) return 'json';
  if (column !== undefined || delimiter !== undefined || file.marker || hasHeadings(file)) return 'csv';
  if (header && /^\s*[^\n,;\t|]*[,;\t|]/.test(file.text)) return 'csv';
  if (!wildcards && isBlocklist(file)) return 'hosts';
  return isMapping(file) ? 'mapping' : 'lines';
}

/** Whether a row near the top names the keywords among other columns, and has a row below it. */
function hasHeadings(file: ListFile): boolean {
  if (file.options.header === false) return false;
  const rows = firstOf(file.lines(), HEADING_REACH + 1).map(({ text, line }) => {
    const cells = text.split(/[,;\t|]/).map((cell) => cell.replaceAll('"', '').trim());
    return { cells, line };
  });
  const filled = rows.filter(({ cells }) => cells.some(Boolean));
  const heading = findHeading(file, filled);
  if (!heading || (heading === filled.at(-1) && !file.options.entries)) return false;
  return heading.cells.length > 1 || (Boolean(file.options.entries) && /^patterns?$/i.test(heading.cells[0]));
}

/** Each library is loaded only for the formats that need it. */
async function readAs(format: ListFormat, file: ListFile): Promise<Reading> {
  const isDocument = format === 'json' || format === 'yaml';
  const isYaml = isDocument ? format === 'yaml' : BY_EXTENSION.get(extensionOf(file.options)) === 'yaml';
  if (isDocument || (format === 'mapping' && (isYaml || /^\s*\{\s*["}]/.test(file.text)))) {
    const document = isYaml
      ? (await import('./formats/yaml-text.js')).parseYamlText(file)
      : parseJsonText(file);
    return isDocument ? readDocument(file, document) : readJsonMapping(file, document);
  }
  file.keepFirstLines();
  if (format === 'csv' || format === 'tsv')
    return (await import('./tables/table.js')).readTable(file, format === 'tsv');
  if (format === 'patterns') return readPatterns(file);
  if (file.options.format !== 'lines') file.text = mendText(file.text);
  switch (format) {
    case 'xlsx':
      throw file.error(undefined, 'this is not a workbook', { option: 'format' });
    case 'hosts':
      file.options.format = 'hosts';
      return readHosts(file);
    case 'lines':
      return readLines(file);
    default:
      checkComments(file, recordLines(file), { action: 'keep them', options: { comments: false } });
      return format === 'mapping'
        ? readMapping(file)
        : (await import('./tables/separated.js')).readSeparated(file);
  }
}
