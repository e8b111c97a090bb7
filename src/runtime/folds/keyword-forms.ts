// The forms under which a keyword is compiled: each is a skeleton, and the traits of the letters behind it.
import { folderOf } from '../engine/folding.js';
import {
  AFTER_PUNCTUATION,
  CHECKED_GROUPS,
  FROM_DIGIT,
  GAP_FIELD,
  LETTER,
  LETTER_END_FIELD,
  LETTER_FIELDS,
  LETTER_START_FIELD,
  MAX_GROUP_LETTERS,
  MAX_OWN_GAP,
  NOT_WHITE,
  OWN_GAP_SHIFT,
  PINNED,
  READING_MASK,
  READING_SHIFT,
  REPEATS,
  SKIPPED_SHIFT,
  SPACE,
  STARTS_GROUP,
  TOKEN_FIELD,
  UNIT_MASK,
  VISIBLE,
} from '../engine/interface.generated.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { FoldTable } from './fold-table.js';
import { CENSOR, type Fold } from './folds.js';

/** A keyword has a form for each inner letter, so their room grows with the square of its length. */
const MAX_CENSORED_UNITS = 128;
const MIN_CENSORED_LETTERS = 4;
const LETTERS = /\p{L}/gu;
const NUMBER_PUNCTUATION = ' ,-./:';
/** Among ASCII characters, only symbols can be ambiguous in a list that ignores case. */
const SURELY_UNAMBIGUOUS = /^[a-z\d .'-]*$/;

export interface Form {
  skeleton: number[];
  /** One for each letter that is checked. */
  traits: number[];
  /** Its letters, and the tokens that it has between them. */
  weight: number;
  widestGap: number;
}

/** A keyword's forms under one table, and the smaller tables under which it must be compiled as well. */
export interface Forms {
  forms: Form[];
  fallbacks: FoldTable[];
}

export function formsOf(keyword: string, table: FoldTable): Forms {
  const forms: Form[] = [];
  const fallbacks: FoldTable[] = [];
  const variants = variantsOf(keyword, table);
  for (const variant of variants) {
    const form = readForm(keyword, table, variant, fallbacks);
    if (form) forms.push(form);
  }
  if (forms.length === 0 || !table.has('censored')) return { forms, fallbacks };
  const starless = table.spell(CENSOR.charCodeAt(0), 0).differsIn;
  for (const censored of censoredSpellings(keyword)) {
    for (const variant of variants) {
      const form = (starless >>> variant) & 1 ? undefined : readForm(censored, table, variant, []);
      if (form) forms.push(form);
    }
  }
  return { forms, fallbacks };
}

function censoredSpellings(keyword: string): string[] {
  const letters = keyword.length <= MAX_CENSORED_UNITS ? [...keyword.matchAll(LETTERS)] : [];
  if (letters.length < MIN_CENSORED_LETTERS) return [];
  return letters
    .slice(1, -1)
    .map(({ index, 0: { length } }) => keyword.slice(0, index) + CENSOR + keyword.slice(index + length));
}

/** One variant of each set that read the keyword alike. */
function variantsOf(keyword: string, table: FoldTable): number[] {
  if (SURELY_UNAMBIGUOUS.test(keyword)) return [0];
  let sets = [-1];
  for (const character of keyword) {
    const { differsIn } = table.spell(character.codePointAt(0) as number, 0);
    if (differsIn !== 0)
      sets = sets.flatMap((set) => [set & ~differsIn, set & differsIn].filter((part) => part !== 0));
  }
  return sets.map((set) => 31 - Math.clz32(set & -set));
}

/**
 * Folding can make another keyword of this one, as it would make "c" of "c++" or "ie" of "13". Then the keyword
 * falls back to the table without the folds that do so, where the other folds still apply to it.
 */
function readForm(
  keyword: string,
  table: FoldTable,
  variant: number,
  fallbacks: FoldTable[],
): Form | undefined {
  const [words, first, count] = folderOf(sharedScanner()).readKeyword(table, keyword, variant);
  const field = (letter: number, offset: number): number => words[first + letter * LETTER_FIELDS + offset];
  const fallBack = (names: Fold['name'][]): undefined => void fallbacks.push(table.without(names));
  /** Whatever is passed over from the end of the letter before `letter` to the start of it. */
  const passOverLess = (letter: number): boolean => {
    const isVisible = (field(letter, GAP_FIELD) & VISIBLE) !== 0;
    const from = letter === 0 ? 0 : field(letter - 1, LETTER_START_FIELD);
    const gap = keyword.slice(from, letter === count ? undefined : field(letter, LETTER_END_FIELD));
    if (variant === 0)
      fallBack([...gap].flatMap((each) => table.skippersOf(each.codePointAt(0) as number, isVisible)));
    return isVisible;
  };

  const form: Form = { skeleton: [], traits: [], weight: count, widestGap: 0 };
  let isNumber = table.has('leet');
  let hasDigit = false;
  for (let letter = 0, groupSize = 0; letter <= count; letter++) {
    const gap = field(letter, GAP_FIELD);
    const skipped = gap >>> SKIPPED_SHIFT;
    // An invisible edge is dropped from the form, which stays. A visible one is what the keyword is about.
    const isEdge = letter === 0 || letter === count;
    if (skipped > (isEdge ? 0 : MAX_OWN_GAP) && (passOverLess(letter) || !isEdge || count === 0))
      return undefined;
    if (letter === count) {
      // So are the last letter's marks, which a text may have after a gap.
      if (skipped === 0 && variant === 0 && endsInMark(keyword, table)) passOverLess(letter);
      break;
    }

    const token = field(letter, TOKEN_FIELD);
    const unit = token & UNIT_MASK;
    const isCopy = token & REPEATS && unit === form.skeleton.at(-1);
    if (isCopy && token & SPACE) continue;
    groupSize = isCopy ? groupSize + 1 : 1;
    if (groupSize > MAX_GROUP_LETTERS) return fallBack(['repeats']);
    if (!isCopy) form.skeleton.push(unit);
    const ownGap = isEdge ? 0 : skipped;
    form.weight += ownGap;
    form.widestGap = Math.max(form.widestGap, ownGap);
    form.traits.push(
      ((token >> READING_SHIFT) & READING_MASK) |
        (isCopy ? 0 : STARTS_GROUP) |
        (ownGap > 0 && gap & NOT_WHITE ? AFTER_PUNCTUATION : 0) |
        (ownGap << OWN_GAP_SHIFT),
    );
    hasDigit ||= (token & FROM_DIGIT) !== 0;
    isNumber &&= (token & FROM_DIGIT) !== 0 || NUMBER_PUNCTUATION.includes(String.fromCharCode(unit));
  }
  if (isNumber && hasDigit) return fallBack(['leet']);

  const { traits } = form;
  const written = (letter: number): string =>
    keyword.slice(field(letter, LETTER_START_FIELD), field(letter, LETTER_END_FIELD));
  const runsOn = (trait: number, letter: number): boolean =>
    !(trait & STARTS_GROUP) && trait >> OWN_GAP_SHIFT === 0 && written(letter) === written(letter - 1);
  for (let i = 1; i < traits.length && runsOn(traits[i], i); i++) traits[i] |= PINNED;
  for (let i = 1; i < traits.length && runsOn(traits[traits.length - i], count - i); i++)
    traits[traits.length - i - 1] |= PINNED;
  if (form.skeleton.length > CHECKED_GROUPS) {
    const groupStarts = traits.flatMap((trait, i) => (trait & STARTS_GROUP ? i : []));
    form.traits = [...traits.slice(0, groupStarts[CHECKED_GROUPS - 1]), ...traits.slice(groupStarts.at(-1))];
  }
  return form;
}

function endsInMark(keyword: string, table: FoldTable): boolean {
  if (keyword.charCodeAt(keyword.length - 1) < 0x80) return false;
  const last = [...keyword.slice(-2)].at(-1) as string;
  return table.spell(last.codePointAt(0) as number, 0).tokens.every((token) => !(token & LETTER));
}

/** Whether the skeleton of `text` holds that of one of the keyword's forms. */
export function holdsKeyword(text: string, keyword: string, table: FoldTable): boolean {
  const { forms, fallbacks } = formsOf(keyword, table);
  const wanted = forms.map(({ skeleton }) => `,${skeleton},`);
  return (
    variantsOf(text, table).some((variant) => {
      const [words, first, count] = folderOf(sharedScanner()).readKeyword(table, text, variant);
      const tokens = Array.from({ length: count }, (_, i) => words[first + i * LETTER_FIELDS + TOKEN_FIELD]);
      const units = tokens.filter(
        (token, i) => i === 0 || !(token & REPEATS) || (token ^ tokens[i - 1]) & UNIT_MASK,
      );
      const skeleton = `,${units.map((token) => token & UNIT_MASK)},`;
      return wanted.some((each) => skeleton.includes(each));
    }) || fallbacks.some((smaller) => holdsKeyword(text, keyword, smaller))
  );
}
