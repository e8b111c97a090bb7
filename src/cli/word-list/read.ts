// Reads a word list in any of the forms that people keep one in.
import { trimWhiteSpace } from '../../format/keyword.js';
import { decode, wrongEncoding } from '../decode.js';
import { UsageError } from '../failures.js';
import { labelOf, readChunks } from '../input.js';
import { badLine, type ListFile, type ListFormat, lineAt, type WordListFlags } from './list-file.js';

/** `["`, `[]` or `{"`; a list of lines may well start with `[deleted]`. */
const STARTS_AS_JSON = /^\s*(?:\[\s*(?:["[\]{]|$)|\{\s*")/;
/** Files joined with `cat` keep each part's byte order mark, and DOS ends a file with Ctrl-Z. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Ctrl-Z is what it looks for
const FILE_MARKS = /^\ufeff+|\x1a(?=\s*$(?![\s\S]))/gm;

/** What a wrong encoding gives without an error: UTF-16's NULs, C1 controls, a swapped or misread BOM. */
const MISREAD = /[\0\x80-\x9f\ufffe]|^ï»¿/;
/** Of the other encodings, only UTF-16 passes for UTF-8. */
const MISREAD_AS_UTF8 = /\0/;

/** The keywords as they are written, each of them valid. `-` is standard input. */
export async function readWordLists(paths: string[], flags: WordListFlags): Promise<string[]> {
  return Array.from(await openWordLists(paths, flags));
}

/** As `readWordLists`, for one pass. A million lines that are held at once cost more to collect than to compile. */
export async function openWordLists(paths: string[], flags: WordListFlags): Promise<Iterable<string>> {
  const lists: Iterable<string>[] = [];
  for (const path of paths) lists.push(await readWordList(path, flags));
  return lists.length === 1 ? lists[0] : chain(lists);
}

function* chain(lists: Iterable<string>[]): Generator<string> {
  for (const list of lists) yield* list;
}

function* filledLines(text: string): Generator<string> {
  const lines = text.includes('\r') ? text.replaceAll('\r', '\n') : text;
  for (let start = 0, end = 0; start < lines.length; start = end + 1) {
    end = lines.indexOf('\n', start);
    if (end < 0) end = lines.length;
    const line = lines.slice(start, end);
    if (trimWhiteSpace(line) !== '') yield line;
  }
}

async function readWordList(path: string, flags: WordListFlags): Promise<Iterable<string>> {
  const file = await readListFile(path, flags.encoding);
  const format = flags.format ?? formatOf(path, file, flags);
  if (format === 'csv' || format === 'tsv') {
    return (await import('./table.js')).parseTable(file, { ...flags, format });
  }
  if (format === 'json') return (await import('./json.js')).parseJsonList(file);
  if (flags.format === undefined) refuseHiddenTable(file);
  return filledLines(file.text);
}

async function readListFile(path: string, encoding = 'utf-8'): Promise<ListFile> {
  const label = labelOf(path);
  if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new UsageError(`${label} is a workbook. Save it as CSV`);
  if (/\.acor$/i.test(path)) throw new UsageError(`${label} is a snapshot file. Give it to --snapshot`);
  let text = '';
  for await (const piece of decode(readChunks(path), { label, encoding, flag: '--encoding' })) text += piece;
  const file = { label, text: text.replace(FILE_MARKS, '') };
  const misread = (encoding === 'utf-8' ? MISREAD_AS_UTF8 : MISREAD).exec(file.text);
  if (misread) {
    const code = misread[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw wrongEncoding(
      `${label}, with U+${code} on line ${lineAt(file, misread.index)},`,
      encoding,
      '--encoding',
    );
  }
  if (file.text.startsWith('```')) throw badLine(file, 1, 'remove the Markdown fence around the list');
  return file;
}

function formatOf(path: string, file: ListFile, { column, delimiter, header }: WordListFlags): ListFormat {
  const extension = /\.(json|csv|tsv)$/i.exec(path)?.[1].toLowerCase() as ListFormat | undefined;
  if (extension) return extension;
  if (STARTS_AS_JSON.test(file.text)) return 'json';
  return column !== undefined || delimiter !== undefined || header ? 'csv' : 'lines';
}

/** Cells pasted from a spreadsheet would become keywords that never match. */
function refuseHiddenTable(file: ListFile): void {
  const tab = file.text.includes('\t') ? file.text.search(/\S *\t[ \t]*\S/) : -1;
  if (tab < 0) return;
  const advice = 'Choose a column with --column, or keep whole lines with --format lines';
  throw badLine(file, lineAt(file, tab), `a tab separates two cells. ${advice}`);
}
