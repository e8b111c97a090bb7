// What an entry is: a keyword with optional details. Every entry that comes in is checked and made canonical here.
import { AcorError } from '../support/errors.js';
import { utf8Length } from '../support/text-length.js';
import { compareKeywords, normalizeKeywordAt } from './keyword.js';

/** Where a match needs a word boundary. */
export type WholeWord = boolean | 'auto' | 'domain' | 'prefix' | 'suffix' | 'mixed';

export interface Entry<Data = unknown> {
  keyword: string;
  /** Overrides the search's `wholeWord`, even when it is false. */
  wholeWord?: WholeWord;
  /** In a list that ignores case, matches this spelling alone. */
  caseSensitive?: boolean;
  /** This entry's matches are dropped inside these phrases. */
  except?: readonly string[];
  /** With false, the entry matches only as it is written, whatever folds a searcher has. */
  folds?: boolean;
  /** Any JSON value of up to 16,384 bytes. Matches carry it. */
  data?: Data;
}

/** Keywords and entries in any mix, or a `Map` from keyword to data. */
export type Entries<Data = unknown> = Iterable<string | Entry<Data>> | ReadonlyMap<string, Data>;

export const WHOLE_WORD_RULES = [false, true, 'auto', 'domain', 'prefix', 'suffix', 'mixed'] as const;
/** Both in bytes of JSON. */
const MAX_DATA_BYTES = 16_384;
const MAX_EXCEPT_BYTES = 65_536;
const MAX_DATA_DEPTH = 64;
const FIELDS = ['keyword', 'wholeWord', 'caseSensitive', 'except', 'folds', 'data'];
const QUOTED_LENGTH = 40;

/** Refuses what cannot be a list. A string is iterable, but would give one keyword a character. */
export function listOf<Data>(entries: Entries<Data>): Iterable<string | Entry<Data>> {
  if (typeof entries === 'string' || typeof entries?.[Symbol.iterator] !== 'function') {
    throw new TypeError('keywords must be an array or another iterable of strings or entries');
  }
  // The tag, unlike instanceof, also knows a Map from another realm.
  if (tagOf(entries) !== '[object Map]') return entries as Iterable<string | Entry<Data>>;
  return (function* () {
    for (const [keyword, data] of entries as ReadonlyMap<string, Data>) yield { keyword, data };
  })();
}

export function isEntryObject(value: unknown): value is Entry {
  return tagOf(value) === '[object Object]';
}

/**
 * The one form of an entry: fields in a fixed order, defaults left out, phrases and the keys of `data` sorted. Its
 * keyword is the one that matches name. It shares nothing with `entry`. `index` is its place in a list, for errors.
 */
export function normalizeEntry<Data>(
  entry: string | Entry<Data>,
  isListCaseSensitive: boolean,
  index: number | undefined,
): Entry<Data> {
  if (!isEntryObject(entry)) return { keyword: normalizeKeywordAt(entry, isListCaseSensitive, index) };
  const { keyword, wholeWord, caseSensitive, except, folds, data } = entry;
  const refuse = (reason: string): never => {
    const place = index === undefined ? 'the entry' : `the entry at index ${index}`;
    if (typeof keyword !== 'string') throw new TypeError(`${place} ${reason}`);
    throw new AcorError('INVALID_KEYWORD', `${place} (${quote(keyword)}) ${reason}`, { keyword, index });
  };
  for (const field of Object.keys(entry)) {
    if (!FIELDS.includes(field))
      refuse(`has the unknown field ${quote(field)}. Choose from ${FIELDS.join(', ')}`);
  }
  if (typeof keyword !== 'string') refuse('needs a keyword that is a string');
  if (caseSensitive !== undefined && typeof caseSensitive !== 'boolean')
    refuse('needs true or false for caseSensitive');
  if (folds !== undefined && typeof folds !== 'boolean') refuse('needs true or false for folds');
  if (caseSensitive === false && isListCaseSensitive) refuse('cannot ignore case in a case-sensitive list');
  if (wholeWord !== undefined && !WHOLE_WORD_RULES.includes(wholeWord)) {
    refuse(`needs one of ${WHOLE_WORD_RULES.map((rule) => JSON.stringify(rule)).join(', ')} for wholeWord`);
  }

  const normal: Entry<Data> = {
    keyword: normalizeKeywordAt(keyword, caseSensitive ?? isListCaseSensitive, index),
  };
  if (wholeWord !== undefined) normal.wholeWord = wholeWord;
  if (caseSensitive && !isListCaseSensitive) normal.caseSensitive = true;
  const phrases = except === undefined ? [] : normalizePhrases(except, isListCaseSensitive, refuse);
  if (phrases.length > 0) normal.except = phrases;
  if (folds === false) normal.folds = false;
  if (data !== undefined) normal.data = normalizeData(data, refuse) as Data;
  return normal;
}

type Refuse = (reason: string) => never;

function normalizePhrases(except: unknown, caseSensitive: boolean, refuse: Refuse): string[] {
  if (!Array.isArray(except)) refuse('needs an array of phrases for except');
  const phrases = Array.from(except, (phrase) => {
    try {
      return normalizeKeywordAt(phrase, caseSensitive, undefined);
    } catch {
      return refuse('has a phrase in except that is blank, or is not a string of valid Unicode');
    }
  });
  if (exceeds(phrases, MAX_EXCEPT_BYTES)) refuse(`has more than ${MAX_EXCEPT_BYTES} bytes in except`);
  return [...new Set(phrases)].sort(compareKeywords);
}

/** Refuses whatever JSON would change without a word: NaN, a Date, a Map, a hole in an array. */
function normalizeData(data: unknown, refuse: Refuse): unknown {
  const tooLarge = (): never => refuse(`has more than ${MAX_DATA_BYTES} bytes of data`);
  let values = 0;
  const copy = (value: unknown, depth: number): unknown => {
    // Each value takes a byte at least, so this also ends a walk over shared parts early.
    if (++values > MAX_DATA_BYTES) tooLarge();
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (Number.isFinite(value)) return value || 0;
    if (depth === MAX_DATA_DEPTH)
      refuse(`has data that is circular, or nested more than ${MAX_DATA_DEPTH} deep`);
    if (Array.isArray(value)) return Array.from(value, (item) => copy(item, depth + 1));
    if (tagOf(value) !== '[object Object]') {
      refuse(`has data that is not JSON: ${typeof value === 'number' ? value : tagOf(value).slice(8, -1)}`);
    }
    const fields = Object.entries(value as object).filter(([, item]) => item !== undefined);
    if (fields.length > 1) fields.sort(([a], [b]) => compareKeywords(a, b));
    return Object.fromEntries(fields.map(([key, item]) => [key, copy(item, depth + 1)]));
  };
  const normal = copy(data, 0);
  if (typeof normal !== 'number' && exceeds(normal, MAX_DATA_BYTES)) tooLarge();
  return normal;
}

function exceeds(value: unknown, maxBytes: number): boolean {
  const json = JSON.stringify(value);
  return json.length > maxBytes || (json.length * 3 > maxBytes && utf8Length(json) > maxBytes);
}

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}

function quote(text: string): string {
  return JSON.stringify(text.slice(0, QUOTED_LENGTH)) + (text.length > QUOTED_LENGTH ? '…' : '');
}
