// How entries' details are written, the same in Redis, in snapshot files and in change files.
//
// A version is a set of *records*, each a key and its details. Most keys are stored keywords. A keyword is trimmed, so
// the keys that begin with a space are free for the rest: one for each pattern, and one for the policy.
//
// A stored keyword has one or more entries: one for each case-sensitive spelling, in order, then at most one that
// follows the list's case policy. Its *details* are those entries as JSON objects, joined by commas. An object has
// `spelling` where the entry is case-sensitive, and no keyword. A keyword whose only entry is bare has no details.
//
// A *details text* has a line for each record with details: `["us",{"spelling":"US","data":840}]`. The key is in
// Go's JSON, so a keyword's bytes are those that its chunk has.
import { AS_STORED, type Entry, normalizeEntry } from './entry.js';
import { quote } from './fields.js';
import { encodeGoJson } from './go-json.js';
import { compareKeywords, toLowercase } from './keyword.js';
import { type Pattern, patternKey, patternOfKey } from './pattern.js';
import { corrupt, fromUtf8, toUtf8 } from './stored-json.js';

/** Equal details are equal strings. */
export type Details = string;
export const NO_DETAILS: Details = '';
export const POLICY_KEY = ' policy';

/** Data can have these keys too, so this only says when decoding is needed. */
const CONTEXT = /"(?:near|unless)":/;
const LINE_FEED = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const PIECE_BYTES = 1 << 16;

/** Whether some entry has more than data. The order of fields and of entries shows it without parsing. */
export function hasRules(details: Details, start = 0): boolean {
  return details !== NO_DETAILS && !details.startsWith('{"data":', start);
}

export function isKeywordKey(key: string): boolean {
  return key[0] !== ' ';
}

export function isPatternKey(key: string): boolean {
  return key.startsWith(' /');
}

/** Whether Go sees the record, as a keyword in its chunks. It could not apply `near`, and would flag too much. */
export function isListed(key: string, details: Details): boolean {
  return (
    isKeywordKey(key) && !(CONTEXT.test(details) && decodeDetails(key, details).every(({ near }) => near))
  );
}

/** Whether 0.1.0 would misread the record, so that what holds it needs a format number that 0.1.0 refuses. */
export function needsNewFormat(key: string, details: Details): boolean {
  return (
    !isKeywordKey(key) ||
    (CONTEXT.test(details) && decodeDetails(key, details).some(({ near, unless }) => near ?? unless))
  );
}

/** The key of a normalised entry's record. */
export function storedKeywordOf(entry: Entry): string {
  if (entry.pattern !== undefined) return patternKey(entry as Pattern);
  return entry.caseSensitive ? toLowercase(entry.keyword) : entry.keyword;
}

/** `entries` are normalised, share a key, and are in order. */
export function encodeDetails(entries: readonly Entry[]): Details {
  const details = entries
    .map((entry) => {
      const { pattern, wholeWord, except, folds, near, unless, check, minEntropy, data } = entry;
      const isPattern = pattern === undefined ? undefined : true;
      const spelling = entry.caseSensitive && !isPattern ? entry.keyword : undefined;
      const rules = { isPattern, spelling, wholeWord, except, folds, near, unless, check, minEntropy, data };
      return JSON.stringify(rules);
    })
    .join();
  return details === '{}' ? NO_DETAILS : details;
}

/** A field that this release does not know is damage: passing over a rule could let a match go unseen. */
export function decodeDetails<Data = unknown>(key: string, details: Details): Entry<Data>[] {
  if (details === NO_DETAILS && isKeywordKey(key)) return [{ keyword: key }];
  if (key === POLICY_KEY) return [];
  try {
    const entries: { isPattern?: true; spelling?: string; data?: Data }[] = JSON.parse(`[${details}]`);
    // Data alone is the usual case, and any JSON is valid data.
    if (entries.length === 1 && !hasRules(details) && Object.keys(entries[0]).length === 1) {
      return [{ keyword: key, data: entries[0].data }];
    }
    return entries.map(({ isPattern, spelling, ...rest }) => {
      const name = isPattern
        ? patternOfKey(key)
        : { keyword: spelling ?? key, caseSensitive: spelling === undefined ? undefined : true };
      return normalizeEntry({ ...rest, ...name }, AS_STORED, undefined);
    });
  } catch {
    throw corrupt(`the details of ${quote(key)} cannot be read`);
  }
}

/** Tells apart the entries of one key. */
function spellingOf(entry: Entry): string {
  return entry.caseSensitive ? entry.keyword : '';
}

/** A record's entries, less those that `removed` name. */
export function withoutEntries(entries: readonly Entry[], removed: readonly Entry[]): Entry[] {
  const spellings = new Set(removed.map(spellingOf));
  return entries.filter((entry) => !spellings.has(spellingOf(entry)));
}

/** A record's entries, in order, with each of `added` put in, or in place of the one that it names. */
export function withEntries(entries: readonly Entry[], added: readonly Entry[]): Entry[] {
  const bySpelling = new Map([...entries, ...added].map((entry) => [spellingOf(entry), entry]));
  return [...bySpelling.values()].sort(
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
