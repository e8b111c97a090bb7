// The rules of `wholeWord`.
import type { WholeWord } from '../../format/entry.js';
import { isAsciiLetterOrDigit, isWordCharacter } from '../../format/unicode.js';
import { MAX_CONTEXT, NO_CHARACTER, type TextHistory } from './history.js';

export type BoundaryRule = Exclude<WholeWord, false>;
export type WordCharTest = (codePoint: number) => boolean;

/** Added to the id of an occurrence that `foldJoins` gives a boundary at its start, or at its end. See joins.ts. */
export const JOINED_START = 1 << 29;
export const JOINED_END = 1 << 30;
/** Takes both away. No id is larger. */
export const ID_MASK = JOINED_START - 1;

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
const TATWEEL = 0x640;
/** In place of the character under more marks than the history keeps. It makes a boundary, so that padding hides nothing. */
const UNDER_MANY_MARKS = NO_CHARACTER;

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

/** Tatweel stretches the letter before it, and under folds counts as one of its marks. */
export function isMarkOrTatweel(codePoint: number): boolean {
  return codePoint === TATWEEL || isMark(codePoint);
}

export function isHangul(codePoint: number): boolean {
  return isIn(HANGUL_BLOCKS, codePoint);
}

/** Whether a word character is a letter, digit or mark of a script that puts spaces between words. */
export function isSpacedWordCharacter(codePoint: number): boolean {
  return codePoint !== UNDERSCORE && !isUnspaced(codePoint) && !isIn(VARIATION_SELECTORS, codePoint);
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
        !this.#isSpacedLetter(history.characterAt(start)) ||
        !this.#isSpacedLetter(this.#baseBefore(start, false))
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
      const last = this.endsTakeMarks ? this.#baseBefore(end, true) : history.characterBefore(end);
      if (last === UNDER_MANY_MARKS || isUnspaced(last)) return true;
    } else if (rule === 'auto') {
      const last = this.#baseBefore(end, false);
      // Korean particles follow a word without a space.
      if (!this.#isSpacedLetter(last) || isHangul(last)) return true;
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
    return (
      this.#isWord(codePoint) && (this.isCustom ? !isUnspaced(codePoint) : isSpacedWordCharacter(codePoint))
    );
  }

  /** The character before `position` or, if that is a letter's mark, what it is written on. */
  #baseBefore(position: number, passesSelectors: boolean): number {
    for (let at = position; position - at < MAX_CONTEXT - 2; ) {
      const character = this.#history.characterBefore(at);
      if (!(this.endsTakeMarks ? isMarkOrTatweel(character) : isMark(character))) return character;
      if (passesSelectors ? isUnspaced(character) : !this.#isSpacedLetter(character)) return character;
      at -= character > 0xffff ? 2 : 1;
    }
    return UNDER_MANY_MARKS;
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
