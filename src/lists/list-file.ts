// A list's text, with what its readers need to report on it.
import { trimWhiteSpace } from '../format/keyword.js';
import { newerFormat } from '../support/errors.js';
import type { ReadListOptions } from './options.js';
import { ListError, type ListFix, type ListProblem, problemOf, type Remedy } from './problems.js';
import { EXPORT_VERSION, type Marker, markerIn } from './tables/cells.js';

export interface Line {
  /** Trimmed. */
  text: string;
  line: number;
}

export const KEEP_LINES: ListFix = { action: 'take each line as it is', options: { format: 'lines' } };

/** Files joined with `cat` keep each part's byte order mark, and DOS ends a file with Ctrl-Z. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Ctrl-Z is what it looks for
const FILE_MARKS = /(?<![^\n])\ufeff+|\x1a(?=\s*$)/g;
/** What a wrong encoding gives without an error: UTF-16's NULs, C1 controls, a swapped or misread BOM. */
const MISREAD = /[\0\x80-\x9f\ufffe]|^ï»¿/;
/** Of the other encodings, only UTF-16 passes for UTF-8. */
const MISREAD_AS_UTF8 = /\0/;
/** Read past a preview's limit, for headings and comments, and so that it sees the shape that a full read sees. */
const SPARE_LINES = 1000;
const COMMON_ENCODINGS = 'Lists are often in utf-16le, windows-1252, euc-kr, shift_jis or gb18030';

/** Control characters that no text has, in any encoding that keeps ASCII. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY = /[\x01-\x08\x0e-\x19]/g;
const SAMPLE_BYTES = 1024;
/** A line that is surely a comment, and says something. */
const COMMENT_LINE = /^[ \t]*(?:#+|\/\/+)[ \t]+\S/m;

export function firstOf<Item>(items: Iterable<Item>, count: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) >= count) break;
  return first;
}

/** A byte order mark of UTF-16 overrides the option, as it does a web page's label. */
function encodingOf(source: string | Uint8Array, given: string | undefined): string | undefined {
  if (source[0] === 0xff && source[1] === 0xfe) return 'utf-16le';
  return source[0] === 0xfe && source[1] === 0xff ? 'utf-16be' : given;
}

export class ListFile {
  readonly options: ReadListOptions;
  /** Every line ends with `\n` alone. */
  text: string;
  readonly warnings: ListProblem[] = [];
  /** Whether `limit` has left any of the list unread. */
  isTruncated = false;
  #marker: Marker | undefined | null = null;
  #hasComments: boolean | undefined;

  constructor(source: string | Uint8Array, options: ReadListOptions) {
    this.options = options;
    const isText = typeof source === 'string';
    const decoder = new TextDecoder(encodingOf(source, options.encoding), { fatal: true });
    let text = isText ? source : this.#decode(source, decoder);
    if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
    if (text.includes('\ufeff') || text.includes('\x1a')) text = text.replace(FILE_MARKS, '');
    this.text = text;

    const misread = (isText || decoder.encoding === 'utf-8' ? MISREAD_AS_UTF8 : MISREAD).exec(text);
    if (misread) {
      const code = misread[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
      const sign = `, with U+${code} on line ${this.lineAt(misread.index)},`;
      throw this.#wrongEncoding(source, decoder, sign);
    }
    const surrogate = isText ? text.search(/\p{Surrogate}/u) : -1;
    if (surrogate >= 0) throw this.error(this.lineAt(surrogate), 'the text holds a lone surrogate');
  }

  /** What marks a table as an export. */
  get marker(): Marker | undefined {
    if (this.#marker === null) {
      this.#marker = markerIn(this.text);
      this.requireKnownVersion(this.#marker?.version);
    }
    return this.#marker;
  }

  /** Whether some line is surely a comment. In other files, `#` alone and `we are # 1` are keywords. */
  get hasComments(): boolean {
    this.#hasComments ??=
      this.options.format !== 'lines' &&
      (this.text.includes('#') || this.text.includes('//')) &&
      COMMENT_LINE.test(this.text);
    return this.#hasComments;
  }

  requireKnownVersion(version: unknown): void {
    if (typeof version === 'number' && version > EXPORT_VERSION)
      throw this.error(undefined, newerFormat(`this is an export of format ${version}`).message);
  }

  error(line: number | undefined, reason: string, remedy?: Remedy): ListError {
    return new ListError(problemOf(this.options.name, line, reason, remedy));
  }

  warn(line: number | undefined, reason: string, remedy?: Remedy): void {
    this.warnings.push(problemOf(this.options.name, line, reason, remedy));
  }

  lineAt(offset: number): number {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < offset; at = this.text.indexOf('\n', at + 1))
      line++;
    return line;
  }

  /** The lines that hold anything. */
  *lines(): Generator<Line> {
    const all = this.text;
    for (let start = 0, end = 0, line = 1; start < all.length; start = end + 1, line++) {
      end = all.indexOf('\n', start);
      if (end < 0) end = all.length;
      const text = trimWhiteSpace(all.slice(start, end));
      if (text !== '') yield { text, line };
    }
  }

  /** With `limit`, drops the lines that a preview has no need of. */
  keepFirstLines(): void {
    const { limit } = this.options;
    if (limit === undefined) return;
    const lines = this.text.split('\n', limit + 2 * SPARE_LINES + 1);
    let quotes = 0;
    for (let kept = 1; kept < lines.length; kept++) {
      quotes += lines[kept - 1].split('"').length - 1;
      // A cut inside a quoted cell would look like a fault of the file.
      if (kept < limit + SPARE_LINES * (1 + (quotes % 2))) continue;
      const text = lines.slice(0, kept).join('\n');
      this.isTruncated = /\S/.test(this.text.slice(text.length));
      this.text = text;
      return;
    }
  }

  /** As `keepFirstLines`, for what JSON has parsed to. */
  firstItems<Item>(items: Item[]): Item[] {
    const kept = (this.options.limit ?? Infinity) + SPARE_LINES;
    this.isTruncated = items.length > kept;
    return this.isTruncated ? items.slice(0, kept) : items;
  }

  #decode(bytes: Uint8Array, decoder: TextDecoder): string {
    try {
      // Without `stream`, Node 20 reads windows-1252 as ISO 8859-1.
      return decoder.decode(bytes, { stream: true }) + decoder.decode();
    } catch {
      throw this.#wrongEncoding(bytes, decoder, '');
    }
  }

  #wrongEncoding(source: string | Uint8Array, { encoding }: TextDecoder, sign: string): ListError {
    const start = typeof source === 'string' ? '' : String.fromCharCode(...source.subarray(0, SAMPLE_BYTES));
    // Text in UTF-16 has a few such bytes, once for each script. Other data has most of them.
    if (new Set(start.match(BINARY)).size > 16 && !/[\n ]\0|\0[\n ]/.test(start))
      return this.error(undefined, 'this is not a text file');
    const reason = `the list${sign} is not ${encoding} text`;
    return this.error(undefined, reason, { option: 'encoding', choices: COMMON_ENCODINGS });
  }
}
