// The rules of `wholeWord`.
import type { WholeWord } from '../../format/entry.js';
import { isAsciiLetterOrDigit, isWordCharacter } from '../../format/unicode.js';
import { MAX_CONTEXT, NO_CHARACTER, type TextHistory } from './history.js';

export type BoundaryRule = Exclude<WholeWord, false>;
export type WordCharTest = (codePoint: number) => boolean;

/** The blocks of scripts that put no spaces between words, as pairs of first and last code point. */
// biome-ignore format: one script a line
export const UNSPACED_BLOCKS = [
  0x0e00, 0x109f, // Thai, Lao, Tibetan, Myanmar
  0x1780, 0x17ff, // Khmer
  0x2e80, 0x312f, // radicals, iteration marks, kana, Bopomofo
  0x3190, 0x9fff, // kana extensions, ideographs
  0xf900, 0xfaff, // compatibility ideographs
  0xff66, 0xff9f, // half-width katakana
  0x1aff0, 0x1b16f, // historic kana
  0x20000, 0x3ffff, // the ideographic planes
];

// biome-ignore format: one kind a line
export const HANGUL_BLOCKS = [
  0x1100, 0x11ff, // jamo
  0x3130, 0x318f, // compatibility jamo
  0xac00, 0xd7ff, // syllables
  0xffa0, 0xffdc, // half-width jamo
];
export const VARIATION_SELECTORS = [0x180b, 0x180f, 0xfe00, 0xfe0f, 0xe0100, 0xe01ef];

/** Asked only of word characters, so a runtime's newer Unicode cannot change the answer. */
const MARK = /\p{M}/u;
const FIRST_MARK = 0x300;
const HYPHEN = 0x2d;
const DOT = 0x2e;
const UNDERSCORE = 0x5f;

function isIn(blocks: readonly number[], codePoint: number): boolean {
  for (let i = 0; i < blocks.length && codePoint >= blocks[i]; i += 2) {
    if (codePoint <= blocks[i + 1]) return true;
  }
  return false;
}

function isUnspaced(codePoint: number): boolean {
  return isIn(UNSPACED_BLOCKS, codePoint);
}

function isMark(codePoint: number): boolean {
  return codePoint >= FIRST_MARK && isWordCharacter(codePoint) && MARK.test(String.fromCodePoint(codePoint));
}

function isSpacedMark(codePoint: number): boolean {
  return codePoint >= FIRST_MARK && !isUnspaced(codePoint) && isMark(codePoint);
}

/** Whether `text` has an ASCII letter or digit on each side of `at`. No rule sees a boundary there. */
export function isInsideAsciiWord(text: string, at: number): boolean {
  return (
    at > 0 &&
    at < text.length &&
    isAsciiLetterOrDigit(text.charCodeAt(at - 1)) &&
    isAsciiLetterOrDigit(text.charCodeAt(at))
  );
}

/** Whether no rule sees a boundary between this word character and another like it. */
export function joinsWords(codePoint: number): boolean {
  return !(
    codePoint === UNDERSCORE ||
    isUnspaced(codePoint) ||
    isIn(HANGUL_BLOCKS, codePoint) ||
    isMark(codePoint)
  );
}

export class Boundaries {
  isWordChar: WordCharTest = isWordCharacter;
  /** The caller gave `isWordChar`, so it alone says what can join a word. */
  isCustom = false;
  /** Folds move a match's end past its last letter's marks, which must not take a boundary away. */
  endsTakeMarks = false;
  readonly #history: TextHistory;

  constructor(history: TextHistory) {
    this.#history = history;
  }

  mayStartAt(rule: BoundaryRule, start: number): boolean {
    if (rule === 'suffix' || start === 0) return true;
    const history = this.#history;
    if (rule === 'auto') {
      return (
        !this.#isSpacedLetter(history.characterAt(start)) || !this.#isSpacedLetter(this.#baseBefore(start))
      );
    }
    if (rule === 'domain') {
      let at = start;
      while (start - at < MAX_CONTEXT - 2 && isLabelJoiner(history.characterBefore(at))) at--;
      return !this.#isInLabel(history.characterAt(start)) || !this.#extendsLabel(history.characterBefore(at));
    }
    return (
      (rule === 'mixed' && isUnspaced(history.characterAt(start))) ||
      this.#separates(rule, history.characterBefore(start))
    );
  }

  /** Undefined while that depends on text that has not been read. `isWhole` says that all of it has. */
  mayEndAt(rule: BoundaryRule, end: number, isWhole: boolean): boolean | undefined {
    if (rule === 'prefix') return true;
    const history = this.#history;
    let at = end;
    if (rule === 'mixed') {
      let last = history.characterBefore(at);
      while (this.endsTakeMarks && end - at < MAX_CONTEXT - 4 && isSpacedMark(last)) {
        at -= last > 0xffff ? 2 : 1;
        last = history.characterBefore(at);
      }
      if (isUnspaced(last)) return true;
      at = end;
    } else if (rule === 'auto') {
      const last = this.#baseBefore(end);
      // Korean particles follow a word without a space.
      if (!this.#isSpacedLetter(last) || isIn(HANGUL_BLOCKS, last)) return true;
    } else if (rule === 'domain') {
      if (!this.#isInLabel(history.characterBefore(end))) return true;
      if (history.characterAt(at) === DOT) at++;
      while (at - end < MAX_CONTEXT && isLabelJoiner(history.characterAt(at))) at++;
    }
    if (at === history.end) return isWhole ? true : undefined;
    const next = history.characterAt(at);
    if (rule === 'domain') return !this.#extendsLabel(next);
    return rule === 'auto' ? !this.#isSpacedLetter(next) : this.#separates(rule, next);
  }

  #isWord(codePoint: number): boolean {
    const { isWordChar } = this;
    return codePoint !== NO_CHARACTER && isWordChar(codePoint);
  }

  #separates(rule: BoundaryRule, neighbour: number): boolean {
    return !this.#isWord(neighbour) || (rule === 'mixed' && isUnspaced(neighbour));
  }

  /** A letter, digit or mark of a script that puts spaces between words. */
  #isSpacedLetter(codePoint: number): boolean {
    if (!this.#isWord(codePoint) || isUnspaced(codePoint)) return false;
    return this.isCustom || (codePoint !== UNDERSCORE && !isIn(VARIATION_SELECTORS, codePoint));
  }

  /** The character before `position` or, if that is a letter's mark, what it is written on. */
  #baseBefore(position: number): number {
    let at = position;
    let character = this.#history.characterBefore(at);
    while (position - at < MAX_CONTEXT - 4 && this.#isSpacedLetter(character) && isMark(character)) {
      at -= character > 0xffff ? 2 : 1;
      character = this.#history.characterBefore(at);
    }
    return character;
  }

  #isInLabel(codePoint: number): boolean {
    return this.#isWord(codePoint) || isLabelJoiner(codePoint);
  }

  /** Chinese, Japanese and Korean are written right up against a host name, and are no part of it. */
  #extendsLabel(codePoint: number): boolean {
    return this.#isSpacedLetter(codePoint) && !isIn(HANGUL_BLOCKS, codePoint);
  }
}

function isLabelJoiner(codePoint: number): boolean {
  return codePoint === HYPHEN || codePoint === UNDERSCORE;
}
