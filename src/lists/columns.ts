// What the columns of a table, or the fields of a JSON object, mean for an entry.
import { type Entry, isEntryObject, WHOLE_WORD_RULES, type WholeWord } from '../format/entry.js';
import { trimWhiteSpace } from '../format/keyword.js';
import { FORMULA, parseJsonCell } from './cells.js';
import type { ListFile } from './list-file.js';
import { listSome, quote } from './problems.js';

export type Role = Exclude<keyof Entry, 'keyword'>;

/** A filled cell or a field. */
export interface Field {
  name: string;
  role: Role | undefined;
  value: unknown;
}

/** By `plainName`. */
const ROLES = new Map<string, Role>([
  ['wholeword', 'wholeWord'],
  ['wholewords', 'wholeWord'],
  ['casesensitive', 'caseSensitive'],
  ['except', 'except'],
  ['exception', 'except'],
  ['exceptions', 'except'],
  ['fold', 'folds'],
  ['folds', 'folds'],
  ['data', 'data'],
]);
const KEYWORD_NAME = /^(?:keyword|term|word|phrase)s?$/;
/** Spreadsheets save TRUE and FALSE in their user's language. */
const YES =
  /^(?:true|t|yes|y|1|1[.,]0|x|on|✓|✔|wahr|vrai|verdadero|verdadeiro|vero|waar|истина|ja|oui|s[ií])$/i;
const NO = /^(?:false|f|no|n|0|0[.,]0|off|falsch|faux|falso|onwaar|ложь|nein|non)$/i;
const PHRASE_SEPARATOR = /[;|\n；]/;
const COMMA = /[,，、]/;

/** `Whole word?` and `whole_word` are one name. */
function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_?-]/g, '');
}

export function roleOf(name: string): Role | undefined {
  return ROLES.get(plainName(name));
}

export function isKeywordName(name: string): boolean {
  return KEYWORD_NAME.test(plainName(name));
}

/** The name of the keywords' column, where the names leave no doubt. */
export function keywordNameAmong(names: string[]): string | undefined {
  const likely = names.filter(isKeywordName);
  return likely.length === 1 ? likely[0] : likely.find((name) => plainName(name) === 'keyword');
}

/** Tests for a name as a person would type it. */
export function named(name: string): (other: string) => boolean {
  const plain = (text: string) => text.trim().normalize().toLowerCase();
  const wanted = plain(name);
  return (other) => plain(other) === wanted;
}

/** The name that each of the columns or fields goes by. It is empty for one that is left out. */
export function renamed(file: ListFile, names: string[]): string[] {
  const result = [...names];
  for (const [from, to] of Object.entries(file.options.rename ?? {})) {
    const index = names.findIndex(named(from));
    if (index < 0) {
      const reason = `there is no ${quote(from)} to rename among ${listSome(names, quote)}`;
      throw file.error(undefined, reason, { option: 'rename', columns: names });
    }
    result[index] = to;
  }
  return result;
}

/** `names` are quoted, or are numbers. */
export function warnOfLeftOut(file: ListFile, kind: 'column' | 'field', names: string[]): void {
  if (names.length === 0 || file.options.entries === false) return;
  file.warn(undefined, `left out the ${kind}${names.length > 1 ? 's' : ''} ${listSome(names, String)}`, {
    fixes: [
      { action: 'read rules and data', options: { entries: true } },
      { action: 'read keywords alone', options: { entries: false } },
    ],
  });
}

/** @throws RangeError, with a reason for the reader to place. */
export function entryOf(keyword: string, fields: Field[]): Entry {
  const entry: Entry = { keyword };
  let others: Record<string, unknown> | undefined;
  const filled: Role[] = [];
  for (const field of fields) {
    const { name, role, value } = field;
    if (role === undefined) {
      others ??= {};
      // Assigning to `__proto__` would make no field.
      if (name === '__proto__') others = { ...others, [name]: value };
      else others[name] = value;
      continue;
    }
    if (filled.includes(role)) throw new RangeError(`${quote(name)} is given twice`);
    filled.push(role);
    if (role === 'data') entry.data = value;
    else if (value === null || value === '') continue;
    else if (role === 'except') entry.except = readPhrases(field);
    else if (role === 'wholeWord') entry.wholeWord = readWholeWord(field);
    else entry[role] = readBoolean(field, 'TRUE, FALSE, yes, no or nothing');
  }
  if (others) {
    const { data } = entry;
    entry.data = data === undefined ? others : { ...(isEntryObject(data) ? data : { data }), ...others };
  }
  return entry;
}

function readBoolean({ name, value }: Field, choices: string): boolean {
  const text = typeof value === 'object' ? JSON.stringify(value) : trimWhiteSpace(String(value));
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw new RangeError(`${quote(name)} is ${quote(text)}. Write ${choices}`);
}

function readWholeWord(field: Field): WholeWord {
  const text = typeof field.value === 'string' ? trimWhiteSpace(field.value).toLowerCase() : undefined;
  return (
    WHOLE_WORD_RULES.find((rule) => rule === text) ??
    readBoolean(field, `yes, no, ${WHOLE_WORD_RULES.slice(2).join(', ')} or nothing`)
  );
}

/** What is not text is passed on, for the check that every entry gets. */
function readPhrases({ name, value }: Field): string[] {
  if (typeof value !== 'string') return value as string[];
  if (/^\[\s*["'\]]/.test(value)) {
    const phrases = parseJsonCell(value);
    if (phrases === undefined)
      throw new RangeError(`${quote(name)} is not a valid JSON array: ${quote(value)}`);
    return phrases as string[];
  }
  return value
    .split(PHRASE_SEPARATOR.test(value) ? PHRASE_SEPARATOR : COMMA)
    .map(trimWhiteSpace)
    .filter(Boolean);
}

/** The text that `readPhrases` reads as `phrases`. */
export function writePhrases(phrases: readonly string[]): string {
  const isPlain = (phrase: string) =>
    !phrase.startsWith('[') && ![PHRASE_SEPARATOR, COMMA, FORMULA].some((mark) => mark.test(phrase));
  return phrases.every(isPlain) ? phrases.join('; ') : JSON.stringify(phrases);
}
