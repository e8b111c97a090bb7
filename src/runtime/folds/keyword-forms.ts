// The forms under which a keyword is compiled: each is a skeleton, and the traits of the letters behind it.
import {
  AFTER_PUNCTUATION,
  AS_WRITTEN,
  ATTACHED,
  CASE_READINGS,
  CHECKED_GROUPS,
  COMBINES,
  CONTINUED,
  CONTINUES,
  FROM_DIGIT,
  FROM_LEET,
  HAS_LEET,
  IN_ANY_CASE,
  IS_NATIVE,
  KEEPS_LETTER,
  LETTER,
  LETTER_READINGS,
  MAX_GROUP_LETTERS,
  MAX_OWN_GAP,
  MAX_STARRED_LETTERS,
  MERGES_COPIES,
  MIN_STARRED_LETTERS,
  NOT_WHITE,
  OWN_GAP_SHIFT,
  PINNED,
  READING_SHIFT,
  READS_DIGITS,
  READS_LOOK_ALIKES,
  READS_STARS,
  REPEATS,
  SEPARATES,
  STAR,
  STARTS_GROUP,
  TAKES_NO_STAR,
  UNIT_MASK,
  VISIBLE,
} from '../engine/interface.generated.js';
import { COMBINING_SYMBOL, isSymbol, NATIVE_LETTER } from './characters.js';
import type { Speller } from './speller.js';

/** A keyword that folds to more tokens is matched as written, so that reading one is a short step. */
const MAX_FOLDED_TOKENS = 1 << 16;
const MAX_TOKENS_A_UNIT = 18;
/** A star is one letter to the engine. For this many letters that fold to several, as ß does, a form has the star. */
const MAX_STARRED_FORMS = 4;
const MAX_WRITTEN_UNITS = 64;
const NUMBER_PUNCTUATION = ' ,-./:';
const SPACE = 0x20;
const ONLY_ASCII_LETTERS = /^[a-z]*$/i;

export interface Form {
  /** Undefined for a keyword that matches only as written. */
  speller: Speller | undefined;
  skeleton: number[];
  /** One of each for each letter that is checked. There may be no extras. With AS_WRITTEN, the traits are units. */
  traits: number[];
  extras: number[];
  flags: number;
  widestGap: number;
  /** The symbols of which a text must have one, if not those of the skeleton. */
  anchors?: number[];
}

/** As `Letter` in assembly/folds/workspace.ts. */
interface Letter {
  token: number;
  start: number;
  end: number;
  gapTraits: number;
  skipped: number;
}

function unitsOf(keyword: string): number[] {
  const units = new Array<number>(keyword.length);
  for (let i = 0; i < keyword.length; i++) units[i] = keyword.charCodeAt(i);
  return units;
}

/**
 * The forms of a keyword that takes no folds. Where it has a skeleton wherever it is written, it is found by that, so
 * that the text is not searched again. The others are looked for in the text itself, if that has one of their `anchors`.
 */
export function formsAsWritten(keyword: string, speller: Speller, inAnyCase: boolean): Form[] {
  const units = unitsOf(keyword);
  const plain: Form = { speller: undefined, skeleton: units, traits: [], extras: [], flags: 0, widestGap: 0 };
  const firstToken = (unit: number): number => speller.tokensOf(unit, 0)[0];
  const isEligible =
    speller.steps.length > 0 &&
    units.length <= MAX_WRITTEN_UNITS &&
    units.every((unit) => firstToken(unit) && speller.entryOf(unit) !== 0) &&
    firstToken(units[0]) & firstToken(units[units.length - 1]) & LETTER;
  const letters = isEligible ? lettersOf(keyword, speller, 0) : [];
  const folded =
    isEligible &&
    letters.every(({ skipped }) => skipped <= MAX_OWN_GAP) &&
    formOf(keyword, letters, speller, false, () => {});
  if (!folded) return [plain];
  const flags = AS_WRITTEN | (inAnyCase ? IN_ANY_CASE : 0);
  const form = { ...folded, traits: units, extras: [], flags };
  // A mark after it would change its last letter.
  const mayFuse = speller.compose(folded.skeleton[folded.skeleton.length - 1], 0, 0) !== 0;
  return mayFuse ? [form, { ...plain, anchors: [COMBINING_SYMBOL] }] : [form];
}

export function isTooLongToFold(keyword: string, speller: Speller): boolean {
  if (keyword.length * MAX_TOKENS_A_UNIT <= MAX_FOLDED_TOKENS) return false;
  let count = 0;
  for (const character of keyword) {
    count += speller.tokensOf(character.codePointAt(0) as number, 0).length;
    if (count > MAX_FOLDED_TOKENS) return true;
  }
  return false;
}

/** The keyword's letters, and one more that holds the gap after them. */
function lettersOf(keyword: string, speller: Speller, variant: number): Letter[] {
  let next: Letter = { token: 0, start: 0, end: 0, gapTraits: 0, skipped: 0 };
  let last: Letter | undefined;
  const letters = [next];
  for (let start = 0, end = 0; start < keyword.length; start = end) {
    const codePoint = keyword.codePointAt(start) as number;
    const entry = variant === 0 ? speller.entryOf(codePoint) : 0;
    const tokens = entry === 0 ? speller.tokensOf(codePoint, variant) : undefined;
    end += codePoint > 0xffff ? 2 : 1;
    for (let i = 0; i < (tokens?.length ?? 1); i++) {
      const token = tokens?.[i] ?? entry;
      const mayFuse = last && token & COMBINES && !(next.gapTraits & SEPARATES);
      const fused = last && mayFuse ? speller.compose(last.token & UNIT_MASK, token & UNIT_MASK, 0) : 0;
      if (last && fused !== 0) {
        last.token = (last.token & ~UNIT_MASK) | fused;
        last.end = end;
        next.gapTraits = next.skipped = 0;
      } else if (token & LETTER) {
        last = next;
        last.token = token;
        last.start = start;
        last.end = end;
        next = { token: 0, start: 0, end: 0, gapTraits: 0, skipped: 0 };
        letters.push(next);
      } else if (last && token & ATTACHED && next.skipped === 0) last.end = end;
      else {
        next.gapTraits |= token;
        next.skipped++;
      }
    }
  }
  next.start = next.end = keyword.length;
  return letters;
}

/**
 * Folding can make another keyword of this one, as it would make "c" of "c++" or "ie" of "13". Then the keyword falls
 * back to the table without the folds that do so, where the other folds still apply to it.
 */
export function formsOf(keyword: string, listSpeller: Speller, keepsCase: boolean): Form[] {
  const forms: Form[] = [];
  const tables: [speller: Speller, needsSymbol: boolean][] = [[listSpeller, false]];
  for (const [speller, needsSymbol] of tables) {
    const fallBack = (smaller: Speller, onlyForSymbol: boolean): void => {
      const mustHave = needsSymbol || onlyForSymbol;
      if (!tables.some(([known, needs]) => known === smaller && (mustHave || !needs)))
        tables.push([smaller, mustHave]);
    };
    for (const variant of speller.variantsOf(keyword)) {
      const letters = lettersOf(keyword, speller, variant);
      const form =
        keepsItsGaps(keyword, letters, speller, variant, fallBack) &&
        formOf(keyword, letters, speller, keepsCase, fallBack);
      if (!form || (needsSymbol && !form.skeleton.some(isSymbol))) continue;
      forms.push(form);
      for (const at of speller.properties & READS_STARS ? longInnerLetters(keyword, letters) : []) {
        const starred = keyword.slice(0, at) + keyword.slice(at).replace(/./u, '*');
        const starredLetters = lettersOf(starred, speller, variant);
        const hasStar = starredLetters.some(
          ({ token, start }) => start === at && (token & UNIT_MASK) === STAR,
        );
        const starredForm = hasStar && formOf(starred, starredLetters, speller, keepsCase, () => {});
        if (starredForm) forms.push({ ...starredForm, flags: starredForm.flags | TAKES_NO_STAR });
      }
    }
  }
  return forms;
}

type FallBack = (smaller: Speller, onlyForSymbol: boolean) => void;

/** False if what is passed over is what the keyword is about: something visible at an edge, a wide gap, or all of it. */
function keepsItsGaps(
  keyword: string,
  letters: Letter[],
  speller: Speller,
  variant: number,
  fallBack: FallBack,
): boolean {
  const count = letters.length - 1;
  for (let i = 0; i <= count; i++) {
    const { skipped, gapTraits, end } = letters[i];
    const isEdge = i === 0 || i === count;
    // A text may have an invisible edge, or the last letter's marks, after a gap. So those fall back too.
    if (skipped <= (isEdge ? 0 : MAX_OWN_GAP) && !(i === count && endsInMark(keyword, speller, variant)))
      continue;
    const isVisible = (gapTraits & VISIBLE) !== 0;
    const skippers = [...new Set(keyword.slice(i === 0 ? 0 : letters[i - 1].start, end))].flatMap((each) =>
      speller.skippersOf(each.codePointAt(0) as number, variant, isVisible),
    );
    // Of another variant's forms, those that are all letters, as leet makes "a$$", are in this table already.
    fallBack(
      speller.without((step) => skippers.includes(step)),
      variant !== 0,
    );
    if (isVisible || !isEdge || count === 0) return false;
  }
  return true;
}

function endsInMark(keyword: string, speller: Speller, variant: number): boolean {
  if (keyword.charCodeAt(keyword.length - 1) < 0x80) return false;
  const last = [...keyword.slice(-2)].at(-1) as string;
  return speller.tokensOf(last.codePointAt(0) as number, variant).every((token) => !(token & LETTER));
}

/** Where the letters start that a star may stand for. */
function innerLetters(keyword: string): number[] {
  const letters =
    keyword.length > MAX_STARRED_LETTERS ? [] : Array.from(keyword.matchAll(/\p{L}/gu), ({ index }) => index);
  return letters.length < MIN_STARRED_LETTERS ? [] : letters.slice(1, -1);
}

function longInnerLetters(keyword: string, letters: Letter[]): number[] {
  if (!letters.some(({ token }) => token & CONTINUED)) return [];
  const long = new Set(letters.flatMap(({ token, start }) => (token & CONTINUED ? start : [])));
  return innerLetters(keyword)
    .filter((at) => long.has(at))
    .slice(0, MAX_STARRED_FORMS);
}

function formOf(
  keyword: string,
  all: Letter[],
  speller: Speller,
  keepsCase: boolean,
  fallBack: FallBack,
): Form | undefined {
  const { properties } = speller;
  const form: Form = { speller, skeleton: [], traits: [], extras: [], flags: 0, widestGap: 0 };
  const { skeleton, traits } = form;
  const letters: Letter[] = [];
  const leaveOut = (property: number): undefined =>
    void fallBack(
      speller.without((step) => (step.properties ?? 0) & property),
      false,
    );
  let isNumber = true;
  let hasDigit = false;
  for (let i = 0, groupSize = 0; i < all.length - 1; i++) {
    const { token, skipped, gapTraits } = all[i];
    const unit = token & UNIT_MASK;
    const isCopy = token & REPEATS && unit === skeleton[skeleton.length - 1];
    // A keyword asks for one space, however many it has.
    if (isCopy && unit === SPACE) continue;
    groupSize = isCopy ? groupSize + 1 : 1;
    if (groupSize > MAX_GROUP_LETTERS) return leaveOut(MERGES_COPIES);
    if (!isCopy) skeleton.push(unit);
    const ownGap = i === 0 ? 0 : skipped;
    form.widestGap = Math.max(form.widestGap, ownGap);
    letters.push(all[i]);
    traits.push(
      ((token >> READING_SHIFT) & LETTER_READINGS) |
        (isCopy ? 0 : STARTS_GROUP) |
        (ownGap > 0 && gapTraits & NOT_WHITE ? AFTER_PUNCTUATION : 0) |
        (ownGap << OWN_GAP_SHIFT),
    );
    if (token & FROM_LEET) form.flags |= HAS_LEET;
    hasDigit ||= (token & FROM_DIGIT) !== 0;
    isNumber &&= (token & FROM_DIGIT) !== 0 || NUMBER_PUNCTUATION.includes(String.fromCharCode(unit));
  }
  if (isNumber && hasDigit) return leaveOut(READS_DIGITS);

  const written = (i: number): string => keyword.slice(letters[i].start, letters[i].end);
  const runsOn = (i: number): boolean =>
    !(traits[i] & STARTS_GROUP) && traits[i] >> OWN_GAP_SHIFT === 0 && written(i) === written(i - 1);
  for (let i = 1; i < traits.length && runsOn(i); i++) traits[i] |= PINNED;
  for (let i = traits.length - 1; i > 0 && runsOn(i); i--) traits[i - 1] |= PINNED;
  if (keepsCase) form.extras = letters.map(({ token }) => (token >> READING_SHIFT) & CASE_READINGS);
  if (keyword.length > MAX_STARRED_LETTERS || !ONLY_ASCII_LETTERS.test(keyword)) {
    if (properties & READS_LOOK_ALIKES && NATIVE_LETTER.test(keyword.normalize('NFKC')))
      form.flags |= IS_NATIVE;
    if (properties & READS_STARS && letters.length >= MIN_STARRED_LETTERS) limitStars(form, keyword, letters);
  }
  if (skeleton.length > CHECKED_GROUPS) keepCheckedGroups(form);
  return form;
}

/** The engine takes a star for any inner letter of a form, but for those that this marks. */
function limitStars(form: Form, keyword: string, letters: Letter[]): void {
  const inner = new Set(innerLetters(keyword));
  const isKept = ({ token, start }: Letter, i: number): boolean =>
    i > 0 && i < letters.length - 1 && (!inner.has(start) || (token & (CONTINUES | CONTINUED)) !== 0);
  if (inner.size === 0) form.flags |= TAKES_NO_STAR;
  else if (letters.some(isKept))
    form.extras = letters.map((each, i) => (form.extras[i] ?? 0) | (isKept(each, i) ? KEEPS_LETTER : 0));
}

function keepCheckedGroups(form: Form): void {
  const { traits, extras } = form;
  let from = 0;
  for (let groups = 1; groups < CHECKED_GROUPS; ) if (traits[++from] & STARTS_GROUP) groups++;
  let to = traits.length - 1;
  while (!(traits[to] & STARTS_GROUP)) to--;
  traits.splice(from, to - from);
  extras.splice(from, to - from);
}
