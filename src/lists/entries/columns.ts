// What the columns of a table, or the fields of a JSON object, mean for an entry.
import { type Entry, WHOLE_WORD_RULES, type WholeWord } from '../../format/entry.js';
import { isPlainObject } from '../../format/fields.js';
import { trimWhiteSpace } from '../../format/keyword.js';
import type { ListFile } from '../list-file.js';
import { listSome, quote } from '../problems.js';
import { FORMULA, parseJsonCell } from '../tables/cells.js';
import { mendText } from './mend.js';

/** `within` is for the phrases of `near` and `unless`. */
export type Role = Exclude<keyof Entry, 'keyword'> | 'within';

/** The details beside data that two entries of one identity can differ in. */
export const RULES = ['wholeWord', 'except', 'folds', 'near', 'unless', 'check', 'minEntropy'] as const;
/** What an export gives. */
export const ALL_FIELDS = [...RULES, 'caseSensitive', 'pattern', 'flags', 'data'];

/** A filled cell or a field. */
export interface Field {
  name: string;
  role: Role | undefined;
  value: unknown;
  /** From an export, so nothing in it is a slip. */
  isExact?: boolean;
}

type Named = Pick<Field, 'name' | 'role'>;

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
/** The names that were data in exports of version 1, each with the columns without which it still is. */
const LATER_ROLES = new Map<string, [role: Role, ...needs: string[]]>([
  ['pattern', ['pattern']],
  ['patterns', ['pattern']],
  ['near', ['near']],
  ['unless', ['unless']],
  ['within', ['within', 'near', 'unless']],
  ['flags', ['flags', 'pattern', 'patterns']],
  ['check', ['check', 'pattern', 'patterns']],
  ['minentropy', ['minEntropy', 'pattern', 'patterns']],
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

/** `version` is that of an exported table. */
export function rolesOf(names: string[], version?: number): (Role | undefined)[] {
  const plain = names.map(plainName);
  const present = new Set(plain);
  return plain.map((name) => {
    const [role, ...needs] = (version !== 1 && LATER_ROLES.get(name)) || [ROLES.get(name)];
    return needs.length === 0 || needs.some((other) => present.has(other)) ? role : undefined;
  });
}

/** Whether a field of data cannot have a column of this name. */
export function isReservedName(name: string): boolean {
  return ROLES.has(plainName(name)) || LATER_ROLES.has(plainName(name)) || name.toLowerCase() === 'keyword';
}

/** Whether the file was plainly written to be read as entries. */
export function hasRuleNames(columns: Iterable<Named>): boolean {
  return [...columns].some(({ role }) => role !== undefined && role !== 'data');
}

/** A list's `fields`. */
export function fieldsNamed(columns: Iterable<Named>): string[] {
  return Array.from(columns, ({ name, role }) => role ?? `data.${name}`).filter(
    (field) => field !== 'within',
  );
}

export function isPatternName(name: string): boolean {
  return /^patterns?$/.test(plainName(name));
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

export function newNameOf({ options: { rename = {} } }: ListFile, name: string): string {
  return Object.entries(rename).find(([from]) => named(from)(name))?.[1] ?? name;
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

/** As everywhere, a pattern's `keyword` is its source, and is not enumerable. */
export function patternEntry(pattern: string): Entry {
  return Object.defineProperty({ pattern }, 'keyword', { value: pattern }) as Entry;
}

/** @throws RangeError, with a reason for the reader to place. */
export function fillEntry(entry: Entry, fields: Field[]): Entry {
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
    else if (role === 'near' || role === 'unless') entry[role] = readConditions(field, fields);
    else if (role === 'within' || role === 'pattern') continue;
    else if (role === 'flags') entry.flags = String(value);
    else if (role === 'check') entry.check = String(value).toLowerCase();
    else if (role === 'minEntropy') entry.minEntropy = readNumber(field);
    else if (role === 'wholeWord') entry.wholeWord = readWholeWord(field);
    else entry[role] = readBoolean(field, 'TRUE, FALSE, yes, no or nothing');
  }
  if (others) {
    const { data } = entry;
    entry.data = data === undefined ? others : { ...(isPlainObject(data) ? data : { data }), ...others };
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

function readNumber({ name, value }: Field): number {
  const number = Number(String(value).replace(/,(?=\d\d?$)/, '.'));
  if (Number.isNaN(number)) throw new RangeError(`${quote(name)} is ${quote(String(value))}. Write a number`);
  return number;
}

/** Phrases, at the distance in the column `within`; or conditions as an entry has them. */
function readConditions(field: Field, fields: Field[]): Entry['near'] {
  const items = [readPhrases(field)].flat() as unknown[];
  if (items.every((item) => isPlainObject(item) && 'any' in item))
    return (items.length === 1 ? items[0] : items) as Entry['near'];
  const within = fields.find(({ role, value }) => role === 'within' && value !== null && value !== '');
  return { any: items as string[], ...(within && { within: readNumber(within) }) };
}

/** What is not text is passed on, for the check that every entry gets. */
function readPhrases({ name, role, value, isExact }: Field): string[] {
  let phrases = value;
  if (typeof value === 'string' && (role === 'except' ? /^\[\s*["'\]]/ : /^[[{]\s*["'\]{]/).test(value)) {
    phrases = parseJsonCell(value);
    if (phrases === undefined) throw new RangeError(`${quote(name)} is not valid JSON: ${quote(value)}`);
  } else if (typeof value === 'string') {
    phrases = value
      .split(PHRASE_SEPARATOR.test(value) ? PHRASE_SEPARATOR : COMMA)
      .map(trimWhiteSpace)
      .filter(Boolean);
  }
  if (isExact || !Array.isArray(phrases)) return phrases as string[];
  return phrases.map((phrase) => (typeof phrase === 'string' ? mendText(phrase) : phrase));
}

/** The text that `readPhrases` reads as `phrases`. */
export function writePhrases(phrases: readonly string[]): string {
  const isPlain = (phrase: string) =>
    !phrase.startsWith('[') && ![PHRASE_SEPARATOR, COMMA, FORMULA].some((mark) => mark.test(phrase));
  return phrases.every(isPlain) ? phrases.join('; ') : JSON.stringify(phrases);
}
