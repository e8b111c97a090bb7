// The library's terms, in the words of someone who keeps a list.
import type { Action, WholeWord } from 'acor-wasm';
import { type Condition, conditionsOf, type Entry } from './entries.js';
import type { Counts } from './model.js';
import type { Setting } from './policy.js';
import { fieldsOf } from './values.js';

export interface Described {
  label: string;
  example: string;
}

export const BOUNDARIES: (Described & { value: WholeWord })[] = [
  {
    value: 'auto',
    label: 'Whole words',
    example:
      '“bet” is found in “I bet!”, and not in “alphabet”. Korean particles may follow, as in 사기를. Chinese, Japanese and Thai need no spaces.',
  },
  { value: false, label: 'Anywhere', example: '“bet” is also found in “alphabet”.' },
  {
    value: 'prefix',
    label: 'Start of a word',
    example: '“scam” is found in “scammer”, and not in “antiscam”.',
  },
  {
    value: 'suffix',
    label: 'End of a word',
    example: '“coin” is found in “bitcoin”, and not in “coincide”.',
  },
  {
    value: 'domain',
    label: 'Host names',
    example: '“evil.com” is found in “mail.evil.com”, and not in “not-evil.com”.',
  },
  {
    value: 'mixed',
    label: 'Whole words, except in scripts without spaces',
    example: '“bet” is not found in “my_bet”, and 诈骗 is found in 这是诈骗吗.',
  },
  {
    value: true,
    label: 'Whole words, strictly',
    example: 'Go ACOR’s rule. No letter of any script may touch a match, so 사기 is not found in 사기를.',
  },
];

export const SPELLING_FOLDS: Record<string, Described> = {
  escapes: { label: 'Escapes in links and HTML', example: 'sp%61m and sp&#97;m are spam' },
  compatibility: { label: 'Wide and styled letters', example: 'ｓｐａｍ is spam' },
  accents: { label: 'Accents', example: 'café is cafe' },
  invisibles: { label: 'Invisible characters', example: 'a zero-width space inside a word' },
  case: { label: 'Special capitals', example: 'STRASSE is straße' },
  typography: { label: 'Spaces, quotes and dashes', example: "don’t is don't" },
  'vowel-marks': { label: 'Arabic and Hebrew vowel marks', example: 'كِتَاب is كتاب' },
  kana: { label: 'Hiragana and katakana', example: 'リンゴ is りんご' },
  han: { label: 'Traditional and simplified Chinese', example: '詐騙 is 诈骗' },
  emphasis: { label: 'Markdown emphasis', example: '**gift** card is gift card' },
};

export const DISGUISE_FOLDS: Record<string, Described> = {
  'look-alikes': { label: 'Look-alike letters', example: 'ѕрам in Cyrillic is spam' },
  leet: { label: 'Digits and symbols for letters', example: '$p4m is spam' },
  separators: { label: 'Separated letters', example: 's.p.a.m is spam' },
  repeats: { label: 'Repeated letters', example: 'spaaam is spam, but so “good” is “god”' },
  censored: { label: 'A star for a letter', example: 'sp*m is spam' },
  joins: { label: 'Words run together', example: '“scam” is a whole word in scam1 and BigScamHere' },
};

export const GRAMMAR_FOLDS: Record<string, Described> = {
  inflections: { label: 'English endings', example: '“scam” also finds scams, scammed and scamming' },
};

const FOLD_GROUPS: Record<string, string> = {
  spelling: 'All other spellings',
  moderation: 'All other spellings and disguises',
  all: 'Seven common spellings and disguises',
};

export const ACTION_WORDS: Record<Action | 'pass', Described> = {
  pass: { label: 'Pass', example: 'The message goes through as it is.' },
  log: {
    label: 'Log only',
    example: 'The match is counted, and the message goes through. Use it to try a rule out.',
  },
  mask: { label: 'Mask', example: 'The message goes through with the match hidden.' },
  review: { label: 'Review', example: 'The message waits for a person.' },
  block: { label: 'Block', example: 'The message is stopped.' },
};

export const SETTING_LABELS: Record<Setting, string> = {
  wholeWord: 'Where keywords are found',
  folds: 'Spellings and disguises',
  allow: 'Allowed phrases',
  otherwise: 'Entries with no rule of their own',
};

export const CHECKSUM_LABELS: Record<string, string> = {
  luhn: 'Card number (Luhn)',
  iban: 'Bank account (IBAN)',
  verhoeff: 'Verhoeff, as in India’s Aadhaar',
  'au-tfn': 'Australian tax file number',
  'br-cpf': 'Brazilian CPF',
  'cn-resident-id': 'Chinese resident ID',
  'de-tax-id': 'German tax ID',
  'es-dni': 'Spanish DNI or NIE',
  'fr-nir': 'French NIR',
  'it-fiscal-code': 'Italian fiscal code',
  'jp-my-number': 'Japanese My Number',
  'mx-curp': 'Mexican CURP',
  'pl-pesel': 'Polish PESEL',
  'ru-snils': 'Russian SNILS',
  'tr-kimlik': 'Turkish identity number',
  'uk-nhs': 'NHS number',
};

export function foldLabel(name: string): string {
  return FOLD_GROUPS[name] ?? (SPELLING_FOLDS[name] ?? DISGUISE_FOLDS[name] ?? GRAMMAR_FOLDS[name]).label;
}

export function boundaryOf(rule: WholeWord): Described {
  return BOUNDARIES.find(({ value }) => value === rule) as Described;
}

export function quoted(phrases: readonly string[], separator = ', '): string {
  return phrases.map((phrase) => `“${phrase}”`).join(separator);
}

export function phrasesOf({ any }: Pick<Condition, 'any'>): string[] {
  return any.map((item) => (typeof item === 'string' ? item : `/${item.pattern}/`));
}

/** The labels of an entry's rules, as the table shows them and as a search finds them. */
export function rulesOf(entry: Entry): string[] {
  const { pattern, flags = '', wholeWord, caseSensitive, except, folds, check, minEntropy } = entry;
  const place = (condition: Condition): string =>
    `within ${count(condition.within, 'character')} of ${quoted(phrasesOf(condition), ' or ')}`;
  return [
    pattern !== undefined && 'Pattern',
    wholeWord !== undefined && boundaryOf(wholeWord).label,
    caseSensitive !== undefined && (caseSensitive ? 'Capitals as written' : 'Any capitals'),
    flags.includes('m') && 'Line by line',
    flags.includes('s') && 'Across lines',
    folds === false && 'No other spellings',
    except !== undefined && `Except in ${quoted(except)}`,
    ...conditionsOf(entry.near).map((condition) => `Only ${place(condition)}`),
    ...conditionsOf(entry.unless).map((condition) => `Not ${place(condition)}`),
    check !== undefined && `Valid: ${CHECKSUM_LABELS[check] ?? check}`,
    minEntropy !== undefined && `Randomness at least ${minEntropy}`,
  ].filter((rule) => rule !== false);
}

/** The labels of an entry's data, as for its rules. */
export function dataOf({ data }: Entry): string[] {
  return fieldsOf(data).map(({ name, value }) => (name === '' ? value : `${name}: ${value}`));
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? one : many}`;
}

export function countEntries(number: number): string {
  return count(number, 'entry', 'entries');
}

export function summaryOf(counts: Counts): string {
  const parts = (['added', 'changed', 'removed'] as const).flatMap((kind) =>
    counts[kind] ? `${counts[kind].toLocaleString('en')} ${kind}` : [],
  );
  if (counts.policy) parts.push(`${count(counts.policy, 'change')} to the policy`);
  return parts.join(', ') || 'No changes';
}

export function sentence(text: string): string {
  return `${text[0].toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? '' : '.'}`;
}

export function timeOf(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
