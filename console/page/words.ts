// The library's terms, in the words of someone who keeps a list.
import type { Entry, Fold, WholeWord } from 'acor-wasm';
import type { Counts } from '../model.js';

interface Described {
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

export const SPELLING_FOLDS: Partial<Record<Fold['name'], Described>> = {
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

export const DISGUISE_FOLDS: Partial<Record<Fold['name'], Described>> = {
  'look-alikes': { label: 'Look-alike letters', example: 'ѕрам in Cyrillic is spam' },
  leet: { label: 'Digits and symbols for letters', example: '$p4m is spam' },
  separators: { label: 'Separated letters', example: 's.p.a.m is spam' },
  repeats: { label: 'Repeated letters', example: 'spaaam is spam, but so “good” is “god”' },
  censored: { label: 'A star for a letter', example: 'sp*m is spam' },
};

export function foldLabel(name: Fold['name']): string {
  return (SPELLING_FOLDS[name] ?? (DISGUISE_FOLDS[name] as Described)).label;
}

export function boundaryOf(rule: WholeWord): Described {
  return BOUNDARIES.find(({ value }) => value === rule) as Described;
}

export function rulesOf({ wholeWord, caseSensitive, except, folds }: Entry): string[] {
  return [
    wholeWord !== undefined && boundaryOf(wholeWord).label,
    caseSensitive === true && 'Capitals as written',
    folds === false && 'No other spellings',
    except !== undefined && `Except in ${except.map((phrase) => `“${phrase}”`).join(', ')}`,
  ].filter((rule) => rule !== false);
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? one : many}`;
}

export function summaryOf(counts: Partial<Counts>): string {
  if (counts.added === undefined) return 'Its changes are no longer known';
  const parts = (['added', 'changed', 'removed'] as const).flatMap((kind) =>
    counts[kind] ? `${counts[kind].toLocaleString('en')} ${kind}` : [],
  );
  return parts.join(', ') || 'No changes';
}
