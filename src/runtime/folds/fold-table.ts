// What a choice of folds makes of each character. It is worked out when the character is first met.
import { isWordCharacter, lowercaseTable } from '../../format/unicode.js';
import type { Fold } from './folds.js';
import { CODE_POINT, COMBINES, type Composer, type FoldStep, SEPARATOR } from './letters.js';

/** A lone surrogate, which no match can cross. It also stands for the lone surrogates of a text. */
export const BARRIER = 0xdbff;

/** The order in which folds apply, whatever order they are given in. */
const ORDER: readonly Fold['name'][] = [
  'invisibles',
  'compatibility',
  'accents',
  'look-alikes',
  'leet',
  'separators',
  'repeats',
];
const CODE_POINTS = 0x110000;

/** Checks a caller's folds. Returns each once, in the order in which they apply. */
export function requireFolds(folds: Iterable<Fold>): Fold[] {
  const given = typeof folds?.[Symbol.iterator] === 'function' ? [...folds] : [undefined];
  if (!given.every((fold) => typeof fold?.load === 'function')) {
    throw new TypeError('folds must be a list of folds, such as [foldAccents, foldLeet]');
  }
  return ORDER.flatMap((name) => given.find((fold) => fold?.name === name) ?? []);
}

export class FoldTable {
  /** By UTF-16 unit: the one ordinary letter or separator that it is known to make. Otherwise 0: ask `spell`. */
  readonly letters = new Int32Array(0x10000);
  readonly caseSensitive: boolean;
  readonly composer: Composer | undefined;
  readonly hasAttached: boolean;
  readonly hasLeet: boolean;
  /** The engine's finding a keyword is not enough: its letters' traits must be compared. */
  readonly comparesTraits: boolean;
  /** A text can have a double letter as two letters: `s.s`, `$s`. */
  readonly splitsRuns: boolean;
  /** Each of `letters` is a letter of its own, with no traits. */
  readonly isOneForOne: boolean;
  readonly #steps: FoldStep[];
  readonly #invisibles: FoldStep | undefined;
  /** A bit for each astral code point that is known to stay as it is. There are too many to keep their spellings. */
  readonly #unchanged = new Uint8Array(CODE_POINTS / 8);
  /** What is neither there nor in `letters`: a few thousand characters at most. */
  readonly #spellings = new Map<number, readonly number[]>();

  constructor(folds: readonly Fold[], caseSensitive: boolean) {
    const names = folds.map((fold) => fold.name);
    this.#steps = folds.map((fold) => fold.load(caseSensitive));
    this.#invisibles = this.#steps[names.indexOf('invisibles')];
    this.caseSensitive = caseSensitive;
    this.composer = this.#steps.find((step) => step.composer)?.composer;
    this.hasAttached = names.includes('accents') || names.includes('invisibles');
    this.hasLeet = names.includes('leet');
    this.comparesTraits = this.hasLeet || names.includes('repeats');
    this.isOneForOne = !this.comparesTraits && !names.includes('separators');
    this.splitsRuns = names.includes('repeats') && (this.hasLeet || names.includes('separators'));
  }

  /** Some invisible characters are letters or marks. One of them beside a word must not hide its edge. */
  readonly isWordChar = (codePoint: number): boolean =>
    isWordCharacter(codePoint) && (codePoint < 0x80 || !this.#invisibles?.spell(codePoint, codePoint));

  get memoryBytes(): number {
    return this.letters.byteLength + this.#unchanged.byteLength;
  }

  /** A character's letters, with an astral one as two surrogates. */
  spell(codePoint: number): readonly number[] {
    const isAstral = codePoint > 0xffff;
    const bit = 1 << (codePoint & 7);
    if (isAstral && this.#unchanged[codePoint >> 3] & bit) return toUnits(codePoint);
    if (!isAstral && this.letters[codePoint] !== 0) return [this.letters[codePoint]];
    if (codePoint >= 0xd800 && codePoint <= 0xdfff) return [BARRIER];
    const known = this.#spellings.get(codePoint);
    if (known !== undefined) return known;

    const folded = this.#applySteps(codePoint);
    const spelling = folded.length === 1 ? toUnits(folded[0]) : folded.flatMap(toUnits);
    const [letter] = spelling;
    const isPlain = spelling.length === 1 && (letter === SEPARATOR || (letter >= 0 && !(letter & COMBINES)));
    if (isPlain && !isAstral) this.letters[codePoint] = letter;
    else if (folded.length === 1 && folded[0] === codePoint) this.#unchanged[codePoint >> 3] |= bit;
    else this.#spellings.set(codePoint, spelling);
    return spelling;
  }

  /** Lowercasing comes first, so that folds keep every match that ignoring case gives, and after each step. */
  #applySteps(codePoint: number): readonly number[] {
    const lower = (letter: number): number =>
      this.caseSensitive ? letter : (lowercaseTable().get(letter) ?? letter);
    let letters = [lower(codePoint)];
    for (const step of this.#steps) {
      const next: number[] = [];
      for (const letter of letters) {
        const spelling = letter < 0 ? undefined : step.spell(letter & CODE_POINT, letter);
        if (spelling === undefined) next.push(letter);
        else next.push(...spelling.map(lower));
      }
      letters = next;
    }
    return letters;
  }
}

function toUnits(letter: number): number[] {
  const codePoint = letter & CODE_POINT;
  return letter < 0 || codePoint < 0x10000
    ? [letter]
    : [0xd7c0 + (codePoint >> 10), 0xdc00 | (codePoint & 0x3ff)];
}
