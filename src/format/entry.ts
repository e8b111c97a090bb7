// What an entry is: a keyword or a pattern, with optional details. Every entry that comes in is checked and made
// canonical here.
import { AcorError } from '../support/errors.js';
import { type Nearby, normalizeConditions, normalizeExceptions } from './context.js';
import { exceeds, isPlainObject, oneOf, quote, type Refuse, requireKnownFields, tagOf } from './fields.js';
import { compareKeywords, normalizeKeywordAt } from './keyword.js';
import { isRegExp, normalizePattern, type PatternInput } from './pattern.js';

/** Where a match needs a word boundary. */
export type WholeWord = boolean | 'auto' | 'domain' | 'prefix' | 'suffix' | 'mixed';

interface EntryDetails<Data> {
  /** Overrides the search's `wholeWord`, even when it is false. */
  wholeWord?: WholeWord;
  /** In a list that ignores case, matches this spelling alone. */
  caseSensitive?: boolean;
  /** This entry's matches are dropped inside these phrases. */
  except?: readonly string[];
  /** With false, the entry matches only as it is written, whatever folds a searcher has. */
  folds?: boolean;
  /** A match is kept only if all of these hold. */
  near?: Nearby | readonly Nearby[];
  /** A match is dropped if any of these holds. */
  unless?: Nearby | readonly Nearby[];
  /** For a pattern: the checksum that a match's letters and digits must pass, such as `'luhn'` or `'iban'`. */
  check?: string;
  /** For a pattern: the least entropy of a match, in bits a character. */
  minEntropy?: number;
  /** Any JSON value of up to 16,384 bytes. Matches carry it. */
  data?: Data;
}

/** A keyword as it is given, and any entry as it is given back. */
export interface Entry<Data = unknown> extends EntryDetails<Data> {
  /** What matches name. A pattern has its source here too, as a property that is not enumerable. */
  keyword: string;
  pattern?: string;
  /** A pattern's `m` and `s`. */
  flags?: string;
}

export interface PatternEntry<Data = unknown> extends EntryDetails<Data>, PatternInput {}

export type EntryInput<Data = unknown> = string | RegExp | Entry<Data> | PatternEntry<Data>;

/** Keywords, patterns and entries in any mix, or a `Map` from keyword or pattern to data. */
export type Entries<Data = unknown> = Iterable<EntryInput<Data>> | ReadonlyMap<string | RegExp, Data>;

export const WHOLE_WORD_RULES = [false, true, 'auto', 'domain', 'prefix', 'suffix', 'mixed'] as const;
/** In place of a list's case policy, for an entry that was normalised before it was stored. */
export const AS_STORED = undefined;
/** In bytes of JSON. */
const MAX_DATA_BYTES = 16_384;
const MAX_DATA_DEPTH = 64;
const MAX_ENTROPY = 21;
const FIELDS = [
  'keyword',
  'pattern',
  'wholeWord',
  'caseSensitive',
  'except',
  'folds',
  'near',
  'unless',
  'data',
];
const PATTERN_FIELDS = [...FIELDS, 'flags', 'check', 'minEntropy'];

/** Refuses what cannot be a list. A string is iterable, but would give one keyword a character. */
export function listOf<Data>(entries: Entries<Data>): Iterable<EntryInput<Data>> {
  if (typeof entries === 'string' || typeof entries?.[Symbol.iterator] !== 'function') {
    throw new TypeError('keywords must be an array or another iterable of strings or entries');
  }
  if (tagOf(entries) !== 'Map') return entries as Iterable<EntryInput<Data>>;
  return (function* () {
    for (const [name, data] of entries as ReadonlyMap<string | RegExp, Data>)
      yield isRegExp(name) ? { pattern: name, data } : { keyword: name, data };
  })();
}

export function isEntryObject(value: unknown): value is Entry {
  return isPlainObject(value);
}

/** `index` is the entry's place in its list, and `position` that of a fault in a pattern. */
export function invalidEntry(
  name: unknown,
  index: number | undefined,
  reason: string,
  position?: number,
): Error {
  const place = index === undefined ? 'the entry' : `the entry at index ${index}`;
  if (typeof name !== 'string') return new TypeError(`${place} ${reason}`);
  const details = { keyword: name, index, ...(position !== undefined && { position }) };
  return new AcorError('INVALID_KEYWORD', `${place} (${quote(name)}) ${reason}`, details);
}

/**
 * The one form of an entry: fields in a fixed order, defaults left out, phrases and the keys of `data` sorted. Its
 * keyword is the one that matches name. It shares nothing with `input`. `index` is its place in a list, for errors.
 */
export function normalizeEntry<Data>(
  input: EntryInput<Data>,
  isListCaseSensitive: boolean | typeof AS_STORED,
  index: number | undefined,
): Entry<Data> {
  const keepsCase = isListCaseSensitive ?? true;
  const entry = (isRegExp(input) ? { pattern: input } : input) as string | Entry<Data>;
  if (!isEntryObject(entry)) return { keyword: normalizeKeywordAt(entry, keepsCase, index) };
  const { keyword, pattern, wholeWord, caseSensitive, except, folds, check, minEntropy, data } = entry;
  const name = isRegExp(pattern) ? (pattern as RegExp).source : (pattern ?? keyword);
  const refuse: Refuse = (reason) => {
    throw invalidEntry(name, index, reason);
  };
  requireKnownFields(entry, pattern === undefined ? FIELDS : PATTERN_FIELDS, refuse);
  if (folds !== undefined && typeof folds !== 'boolean') refuse('needs true or false for folds');
  if (wholeWord !== undefined && !WHOLE_WORD_RULES.includes(wholeWord))
    refuse(`needs ${oneOf(WHOLE_WORD_RULES)} for wholeWord`);

  let normal: Entry<Data>;
  if (pattern === undefined) {
    if (typeof keyword !== 'string') refuse('needs a keyword that is a string, or a pattern');
    if (caseSensitive !== undefined && typeof caseSensitive !== 'boolean')
      refuse('needs true or false for caseSensitive');
    if (caseSensitive === false && keepsCase) refuse('cannot ignore case in a case-sensitive list');
    normal = { keyword: normalizeKeywordAt(keyword, caseSensitive ?? keepsCase, index) };
    if (wholeWord !== undefined) normal.wholeWord = wholeWord;
    if (caseSensitive && !isListCaseSensitive) normal.caseSensitive = true;
  } else {
    if ((keyword ?? name) !== name) refuse('cannot have both a keyword and a pattern');
    if (check !== undefined && typeof check !== 'string') refuse("needs a checksum's name for check");
    if (
      minEntropy !== undefined &&
      !(typeof minEntropy === 'number' && minEntropy >= 0 && minEntropy <= MAX_ENTROPY)
    )
      refuse(`needs a number from 0 to ${MAX_ENTROPY} for minEntropy`);
    const named = normalizePattern(entry as PatternInput, isListCaseSensitive, refuse);
    normal = Object.defineProperty(named, 'keyword', { value: name }) as Entry<Data>;
    if (wholeWord !== undefined) normal.wholeWord = wholeWord;
  }
  const phrases = except === undefined ? [] : normalizeExceptions(except, keepsCase, refuse);
  if (phrases.length > 0) normal.except = phrases;
  if (folds === false) normal.folds = false;
  for (const field of ['near', 'unless'] as const) {
    const given = entry[field];
    const conditions =
      given === undefined ? given : normalizeConditions(given, field, isListCaseSensitive, refuse);
    if (conditions) normal[field] = conditions;
  }
  if (check !== undefined) normal.check = check;
  if (minEntropy) normal.minEntropy = minEntropy;
  if (data !== undefined) normal.data = normalizeData(data, refuse) as Data;
  return normal;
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
    if (!isPlainObject(value)) {
      refuse(`has data that is not JSON: ${typeof value === 'number' ? value : tagOf(value)}`);
    }
    const fields = Object.entries(value as object).filter(([, item]) => item !== undefined);
    if (fields.length > 1) fields.sort(([a], [b]) => compareKeywords(a, b));
    return Object.fromEntries(fields.map(([key, item]) => [key, copy(item, depth + 1)]));
  };
  const normal = copy(data, 0);
  if (typeof normal !== 'number' && exceeds(normal, MAX_DATA_BYTES)) tooLarge();
  return normal;
}
