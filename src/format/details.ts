// How entries' details are written, the same in Redis, in snapshot files and in change files.
//
// A stored keyword has one or more entries: one for each case-sensitive spelling, in order, then at most one that
// follows the list's case policy. Its *details* are those entries as JSON objects, joined by commas. An object has
// `spelling` where the entry is case-sensitive, and no keyword. A keyword whose only entry is bare has no details.
//
// A *details text* has a line for each keyword with details: `["us",{"spelling":"US","data":840}]`. The keyword is
// in Go's JSON, so its bytes are those that its chunk has.
import { type Entry, normalizeEntry } from './entry.js';
import { encodeGoJson } from './go-json.js';
import { compareKeywords, toLowercase } from './keyword.js';
import { corrupt, fromUtf8, toUtf8 } from './stored-json.js';

/** Equal details are equal strings. */
export type Details = string;
export const NO_DETAILS: Details = '';

const LINE_FEED = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const PIECE_BYTES = 1 << 16;

/** Whether some entry has more than data. The order of fields and of entries shows it without parsing. */
export function hasRules(details: Details, start = 0): boolean {
  return details !== NO_DETAILS && !details.startsWith('{"data":', start);
}

/** The keyword that is stored for a normalised entry, and that Go sees. */
export function storedKeywordOf(entry: Entry): string {
  return entry.caseSensitive ? toLowercase(entry.keyword) : entry.keyword;
}

/** `entries` are normalised, share a stored keyword, and are in order. */
export function encodeDetails(entries: readonly Entry[]): Details {
  const details = entries
    .map(({ keyword, caseSensitive, wholeWord, except, folds, data }) =>
      JSON.stringify({ spelling: caseSensitive ? keyword : undefined, wholeWord, except, folds, data }),
    )
    .join();
  return details === '{}' ? NO_DETAILS : details;
}

/** A field that this release does not know is damage: passing over a rule could let a match go unseen. */
export function decodeDetails<Data = unknown>(keyword: string, details: Details): Entry<Data>[] {
  if (details === NO_DETAILS) return [{ keyword }];
  try {
    const entries: (Entry<Data> & { spelling?: string })[] = JSON.parse(`[${details}]`);
    // Data alone is the usual case, and any JSON is valid data.
    if (entries.length === 1 && !hasRules(details) && Object.keys(entries[0]).length === 1) {
      return [{ keyword, data: entries[0].data }];
    }
    return entries.map(({ spelling, ...rest }) => {
      const entry = normalizeEntry({ ...rest, keyword: spelling ?? keyword }, true, undefined);
      return spelling === undefined ? entry : normalizeOrder({ ...entry, caseSensitive: true });
    });
  } catch {
    throw corrupt(`the details of ${JSON.stringify(keyword.slice(0, 40))} cannot be read`);
  }
}

function normalizeOrder<Data>({ keyword, wholeWord, caseSensitive, ...rest }: Entry<Data>): Entry<Data> {
  return { keyword, ...(wholeWord !== undefined && { wholeWord }), caseSensitive, ...rest };
}

function isSameEntry(a: Entry, b: Entry): boolean {
  return a.keyword === b.keyword && a.caseSensitive === b.caseSensitive;
}

/** A keyword's entries, less the one that `entry` names. */
export function withoutEntry(entries: readonly Entry[], entry: Entry): Entry[] {
  return entries.filter((other) => !isSameEntry(other, entry));
}

/** A keyword's entries, in order, with `entry` added or put in place of the one that it names. */
export function withEntry(entries: readonly Entry[], entry: Entry): Entry[] {
  return [...withoutEntry(entries, entry), entry].sort(
    (a, b) => Number(!a.caseSensitive) - Number(!b.caseSensitive) || compareKeywords(a.keyword, b.keyword),
  );
}

/** Lines come in the order given. In a bucket that must be the order of its keywords. */
export function encodeDetailsText(
  records: Iterable<readonly [keyword: string, details: Details]>,
): Uint8Array {
  let text = '';
  for (const [keyword, details] of records) {
    if (details !== NO_DETAILS) text += `${encodeGoJson([keyword]).slice(0, -1)},${details}]\n`;
  }
  return toUtf8(text);
}

export function decodeDetailsText(bytes: Uint8Array): Map<string, Details> {
  const records = new Map<string, Details>();
  for (const line = new DetailsLines(bytes); line.next(); ) {
    records.set(line.keyword(), line.text.slice(line.detailsStart, line.detailsEnd));
  }
  return records;
}

/** A line at a time, as places in `text`. A long text is decoded in pieces, so it is never held twice. */
export class DetailsLines {
  text = '';
  /** Of the keyword as JSON writes it, inside its quotes. */
  keywordStart = 0;
  keywordEnd = 0;
  detailsStart = 0;
  detailsEnd = -']\n'.length;
  readonly #bytes: Uint8Array;
  #decodedEnd = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  next(): boolean {
    let at = this.detailsEnd + ']\n'.length;
    if (at === this.text.length) {
      const [bytes, start] = [this.#bytes, this.#decodedEnd];
      if (start === bytes.length) return false;
      this.#decodedEnd = bytes.indexOf(LINE_FEED, start + PIECE_BYTES) + 1 || bytes.length;
      this.text = fromUtf8(bytes.subarray(start, this.#decodedEnd), 'a text of details');
      at = 0;
    }
    const { text } = this;
    const lineEnd = text.indexOf('\n', at);
    let keywordEnd = at + '["'.length;
    for (let unit = 0; keywordEnd < lineEnd; keywordEnd += unit === BACKSLASH ? 2 : 1) {
      unit = text.charCodeAt(keywordEnd);
      if (unit === QUOTE) break;
    }
    if (
      !text.startsWith('["', at) ||
      !text.startsWith('",{', keywordEnd) ||
      !text.startsWith('}]\n', lineEnd - 2) ||
      keywordEnd > lineEnd
    ) {
      throw corrupt('a line of details is malformed');
    }
    this.keywordStart = at + '["'.length;
    this.keywordEnd = keywordEnd;
    this.detailsStart = keywordEnd + '",'.length;
    this.detailsEnd = lineEnd - 1;
    return true;
  }

  keyword(): string {
    return parseKeyword(this.text.slice(this.keywordStart, this.keywordEnd));
  }
}

function parseKeyword(escaped: string): string {
  try {
    return escaped.includes('\\') ? JSON.parse(`"${escaped}"`) : escaped;
  } catch {
    throw corrupt('a line of details has a malformed keyword');
  }
}
