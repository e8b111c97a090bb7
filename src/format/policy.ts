// What a policy is: how a list is searched, and what is done about a match. It is data, and is checked here.
import { AcorError, newerFormat } from '../support/errors.js';
import type { Details } from './details.js';
import { WHOLE_WORD_RULES, type WholeWord } from './entry.js';
import { exceeds, freezeDeeply, isPlainObject, oneOf } from './fields.js';
import { FOLD_NAMES, GROUP_NAMES } from './fold-names.js';
import { hasLoneSurrogate, trimWhiteSpace } from './keyword.js';

/** Weakest first. */
export const ACTIONS = ['log', 'mask', 'review', 'block'] as const;
export type Action = (typeof ACTIONS)[number];

type Value = string | number | boolean | null;

/** A value, any of several, none of several, or a range of numbers. */
export type FieldTest =
  Value | readonly Value[] | { not: Value | readonly Value[] } | { atLeast?: number; atMost?: number };

export interface PolicyRule {
  /** Unique in its policy. Verdicts and hits name it. */
  name: string;
  /** Tests of the entry's data, by field. Without any, the rule is for every entry. */
  when?: Readonly<Record<string, FieldTest>>;
  /** Tests of what the caller of `check` passed. A field that was not passed fits. */
  context?: Readonly<Record<string, FieldTest>>;
  action: Action;
  /** Written over a match that this rule masks or blocks, in place of stars. */
  replacement?: string;
  /** The rule does not apply inside these phrases. */
  allow?: readonly string[];
  /** When it stops applying: an ISO 8601 time with its zone, or a date, which begins at 00:00 UTC. */
  until?: string;
  enabled?: boolean;
}

export interface Policy {
  /** Names of folds and of their groups. */
  folds?: readonly string[];
  wholeWord?: WholeWord;
  /** No match counts inside these phrases. */
  allow?: readonly string[];
  rules?: readonly PolicyRule[];
  /** For an entry that no rule's `when` fits. Default `'block'`. */
  otherwise?: Action;
}

const MAX_RULES = 1000;
const MAX_POLICY_BYTES = 1 << 20;
/** For a name or a replacement. */
const MAX_LABEL_UNITS = 200;
const TIME = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:\d\d))?$/;

/** Gives a copy of the value, or throws. */
type Check = (value: unknown, path: string) => unknown;

function refuse(path: string, reason: string): never {
  throw new AcorError('INVALID_POLICY', `the policy${path && `'s ${path}`} ${reason}`, { path });
}

const checkThat =
  (wanted: string, isValid: (value: unknown) => unknown): Check =>
  (value, path) =>
    isValid(value) ? value : refuse(path, `must be ${wanted}`);

const choice = (choices: readonly unknown[]): Check =>
  checkThat(oneOf(choices), (value) => choices.includes(value));

const listOf =
  (check: Check, most = MAX_POLICY_BYTES): Check =>
  (value, path) =>
    Array.isArray(value) && value.length <= most
      ? Array.from(value, (item, i) => check(item, `${path}[${i}]`))
      : refuse(path, Array.isArray(value) ? `has more than ${most} items` : 'must be an array');

/** Fields come out in the order of `checks`, so that equal policies are stored alike. */
const objectOf =
  (checks: Record<string, Check>, required: string[] = []): Check =>
  (value, path) => {
    if (!isPlainObject(value)) refuse(path, 'must be an object');
    const pathOf = (field: string): string => (path ? `${path}.${field}` : field);
    const known = Object.keys(checks);
    for (const field of Object.keys(value)) {
      if (!known.includes(field)) refuse(pathOf(field), `is unknown. Choose from ${known.join(', ')}`);
    }
    const given = known.filter((field) => value[field] !== undefined || required.includes(field));
    return Object.fromEntries(given.map((field) => [field, checks[field](value[field], pathOf(field))]));
  };

const isText = (value: unknown): value is string => typeof value === 'string' && !hasLoneSurrogate(value);
const isLabel = (value: unknown): value is string => isText(value) && value.length <= MAX_LABEL_UNITS;
const phrases = listOf(
  checkThat('a phrase that is not blank', (value) => isText(value) && trimWhiteSpace(value)),
);
const number = checkThat('a number', Number.isFinite);
const single = checkThat(
  'a string, a number, true, false or null. Write a long id as a string',
  (value) =>
    value === null ||
    typeof value === 'boolean' ||
    isText(value) ||
    (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER),
);
const values: Check = (value, path) => (Array.isArray(value) ? listOf(single) : single)(value, path);

const test: Check = (value, path) => {
  if (Array.isArray(value) && value.length === 0) refuse(path, 'names no value, so nothing would fit it');
  if (!isPlainObject(value)) return values(value, path);
  const checked = objectOf({ not: values, atLeast: number, atMost: number })(value, path) as Record<
    string,
    number
  >;
  const { length } = Object.keys(checked);
  if (length === 0 || ('not' in checked && length > 1))
    refuse(path, 'needs either not, or atLeast and atMost');
  if (checked.atLeast > checked.atMost) refuse(path, 'has atLeast above atMost');
  return checked;
};

const tests: Check = (value, path) => {
  if (!isPlainObject(value)) refuse(path, 'must be an object');
  const fields = Object.keys(value).sort();
  return Object.fromEntries(fields.map((field) => [field, test(value[field], `${path}.${field}`)]));
};

/** Runtimes disagree on other spellings of a time, and on a day that its month lacks. */
function isTime(value: unknown): boolean {
  const day = isText(value) && TIME.exec(value)?.[1];
  return Boolean(day && !Number.isNaN(Date.parse(value)) && new Date(day).toJSON()?.startsWith(day));
}

const policy = objectOf({
  folds: listOf(choice([...GROUP_NAMES, ...FOLD_NAMES])),
  wholeWord: choice(WHOLE_WORD_RULES),
  allow: phrases,
  rules: listOf(
    objectOf(
      {
        name: checkThat(
          `a name of 1 to ${MAX_LABEL_UNITS} characters`,
          (value) => isLabel(value) && value.trim(),
        ),
        when: tests,
        context: tests,
        action: choice(ACTIONS),
        replacement: checkThat(`a string of at most ${MAX_LABEL_UNITS} characters`, isLabel),
        allow: phrases,
        until: checkThat('a date or a time, such as "2027-02-01T00:00:00Z"', isTime),
        enabled: choice([true, false]),
      },
      ['name', 'action'],
    ),
    MAX_RULES,
  ),
  otherwise: choice(ACTIONS),
});

/** A frozen copy, with its fields in a fixed order. Nothing else is changed. */
export function normalizePolicy(value: unknown): Policy {
  const normal = policy(value, '') as Policy;
  const names = normal.rules?.map(({ name }) => name) ?? [];
  for (const [i, name] of names.entries()) {
    if (names.indexOf(name) < i) refuse(`rules[${i}].name`, 'is that of an earlier rule');
  }
  if (exceeds(normal, MAX_POLICY_BYTES)) refuse('', `has more than ${MAX_POLICY_BYTES} bytes`);
  return freezeDeeply(normal);
}

/** The details of the record whose key is `POLICY_KEY`. */
export function encodePolicy(normal: Policy): Details {
  return JSON.stringify({ policy: normal });
}

/** It passed its hash and was valid to its writer, so what is not valid here comes from a later release. */
export function decodePolicy(details: Details): Policy {
  try {
    return normalizePolicy(JSON.parse(details).policy);
  } catch (error) {
    throw newerFormat(`the policy has something new in ${(error as AcorError).path || 'it'}`);
  }
}

/** A number and its digits are one value, since a context often comes as text. */
function isAmong(item: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) return wanted.some((each) => isAmong(item, each));
  return (
    item === wanted ||
    (typeof item !== 'object' && typeof item !== typeof wanted && `${item}` === `${wanted}`)
  );
}

/** For `not`, this says whether the item is one of those that it rules out. */
function isNamedBy(test: FieldTest, item: unknown): boolean {
  if (Array.isArray(item)) return item.some((each) => isNamedBy(test, each));
  if (typeof test !== 'object' || test === null || Array.isArray(test)) return isAmong(item, test);
  if ('not' in test) return isAmong(item, test.not);
  const { atLeast = -Infinity, atMost = Infinity } = test as { atLeast?: number; atMost?: number };
  const amount = typeof item === 'string' && item.trim() ? Number(item) : item;
  return typeof amount === 'number' && amount >= atLeast && amount <= atMost;
}

/** A Set, an object or NaN in a context says nothing, and must not let a text off a rule. */
function isReadable(test: FieldTest, item: unknown): boolean {
  if (Array.isArray(item)) return item.every((each) => isReadable(test, each));
  const isRange = isPlainObject(test) && !('not' in test);
  return (
    typeof item !== 'object' && !Number.isNaN(isRange ? Number(item) : item) && (!isRange || item !== '')
  );
}

/** Field names ignore case. With `fitsIfAbsent`, a field that the subject lacks, or that cannot be read, fits any test. */
export function fitsTests(tests: PolicyRule['when'], subject: unknown, fitsIfAbsent: boolean): boolean {
  const fields = (typeof subject === 'object' && !Array.isArray(subject) ? subject : {}) as Record<
    string,
    unknown
  >;
  for (const name in tests) {
    const test = tests[name];
    let isHeld = false;
    let isNamed = false;
    for (const field in fields) {
      if (field !== name && (field.length !== name.length || field.toLowerCase() !== name.toLowerCase()))
        continue;
      if (fields[field] === undefined || (fitsIfAbsent && !isReadable(test, fields[field]))) continue;
      isHeld = true;
      isNamed ||= isNamedBy(test, fields[field]);
    }
    const isNegated = typeof test === 'object' && test !== null && 'not' in test;
    if ((isHeld || !fitsIfAbsent) && isNamed === isNegated) return false;
  }
  return true;
}

/** Whether the rule's `when` fits an entry with this data. */
export function fitsData(rule: PolicyRule, data: unknown): boolean {
  return fitsTests(rule.when, data, false);
}
