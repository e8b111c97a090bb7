// What a keyword is: valid Unicode, trimmed, not blank, and lowercased unless case-sensitive.
import { AcorError } from '../support/errors.js';
import { quote } from './fields.js';
import { isWhiteSpace, lowercaseTable } from './unicode.js';

const LONE_SURROGATE = /\p{Surrogate}/u;
const NON_ASCII = /[^\0-\x7f]/;

/**
 * The form in which a keyword is stored, and in which matches name it.
 *
 * @example normalizeKeyword('  İstanbul ') // 'istanbul'
 * @throws AcorError `INVALID_KEYWORD` when it is blank or holds a lone surrogate.
 */
export function normalizeKeyword(keyword: string, options: { caseSensitive?: boolean } = {}): string {
  return normalizeKeywordAt(keyword, options.caseSensitive ?? false, undefined);
}

/** As `normalizeKeyword`; an error gives `index` as the keyword's place in its list. */
export function normalizeKeywordAt(
  keyword: string,
  caseSensitive: boolean,
  index: number | undefined,
): string {
  if (typeof keyword !== 'string') {
    throw new TypeError(`${describePlace(index)} must be a string, not ${typeof keyword}`);
  }
  const trimmed = trimWhiteSpace(keyword);
  if (trimmed === '') throw invalidKeyword(keyword, index, 'is blank');
  if (!NON_ASCII.test(trimmed)) return caseSensitive ? trimmed : trimmed.toLowerCase();
  if (LONE_SURROGATE.test(trimmed)) throw invalidKeyword(keyword, index, 'holds a lone surrogate');
  return caseSensitive ? trimmed : toLowercase(trimmed);
}

/** Refuses what cannot be a list of keywords. A string is iterable, but would give one keyword a character. */
export function requireKeywordList(keywords: Iterable<string>): void {
  if (typeof keywords === 'string' || typeof keywords?.[Symbol.iterator] !== 'function') {
    throw new TypeError('keywords must be an array or another iterable of strings');
  }
}

export function hasLoneSurrogate(text: string): boolean {
  return LONE_SURROGATE.test(text);
}

export function trimWhiteSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isWhiteSpace(text.charCodeAt(start))) start++;
  while (end > start && isWhiteSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** One code point to one code point, with no regard to context. */
export function toLowercase(text: string): string {
  const table = lowercaseTable();
  let result = '';
  let copied = 0;
  for (let i = 0; i < text.length; i++) {
    const lower = table.get(text.codePointAt(i) as number);
    if (lower === undefined) continue;
    result += text.slice(copied, i) + String.fromCodePoint(lower);
    copied = result.length;
  }
  return result + text.slice(copied);
}

/** Orders by code point, as Go orders UTF-8 bytes. `<` would put astral characters before U+E000. */
export function compareKeywords(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const difference = codePointRank(a.charCodeAt(i)) - codePointRank(b.charCodeAt(i));
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

function codePointRank(unit: number): number {
  return (unit & 0xf800) === 0xd800 ? unit + 0x10000 : unit;
}

function describePlace(index: number | undefined): string {
  return index === undefined ? 'keyword' : `keyword at index ${index}`;
}

function invalidKeyword(keyword: string, index: number | undefined, reason: string): AcorError {
  return new AcorError('INVALID_KEYWORD', `${describePlace(index)} ${reason}: ${quote(keyword)}`, {
    keyword,
    index,
  });
}
