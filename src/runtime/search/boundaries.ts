// The rules of `wholeWord`.
import { isWordCharacter } from '../../format/unicode.js';
import type { FilterOptions } from '../types.js';
import { NO_CHARACTER, type TextHistory } from './history.js';

export type BoundaryRule = Exclude<FilterOptions['wholeWord'], false | undefined>;

/** The blocks of scripts that put no spaces between words, as pairs of first and last code point. */
// biome-ignore format: one script a line
const UNSPACED_BLOCKS = [
  0x0e00, 0x109f, // Thai, Lao, Tibetan, Myanmar
  0x1780, 0x17ff, // Khmer
  0x2e80, 0x312f, // radicals, iteration marks, kana, Bopomofo
  0x3190, 0x9fff, // kana extensions, ideographs
  0xf900, 0xfaff, // compatibility ideographs
  0xff66, 0xff9f, // half-width katakana
  0x1aff0, 0x1b16f, // historic kana
  0x20000, 0x3ffff, // the ideographic planes
];

function isUnspaced(codePoint: number): boolean {
  for (let i = 0; i < UNSPACED_BLOCKS.length && codePoint >= UNSPACED_BLOCKS[i]; i += 2) {
    if (codePoint <= UNSPACED_BLOCKS[i + 1]) return true;
  }
  return false;
}

export class Boundaries {
  readonly #rule: BoundaryRule;
  readonly #isWordChar: (codePoint: number) => boolean;
  readonly #history: TextHistory;

  constructor(rule: BoundaryRule, isWordChar: FilterOptions['isWordChar'], history: TextHistory) {
    this.#rule = rule;
    this.#isWordChar = isWordChar ?? isWordCharacter;
    this.#history = history;
  }

  mayStartAt(start: number): boolean {
    if (this.#rule === 'suffix' || this.#separates(this.#history.characterBefore(start))) return true;
    return this.#rule === 'mixed' && isUnspaced(this.#history.characterAt(start));
  }

  /** Whether a match may end here whatever follows it. */
  alwaysEndsAt(end: number): boolean {
    return (
      this.#rule === 'prefix' || (this.#rule === 'mixed' && isUnspaced(this.#history.characterBefore(end)))
    );
  }

  /** Needs the character at `end` to have been read, unless the text ends there. */
  isFollowedByBoundary(end: number): boolean {
    return this.#separates(this.#history.characterAt(end));
  }

  #separates(neighbour: number): boolean {
    const isWordChar = this.#isWordChar;
    return (
      neighbour === NO_CHARACTER ||
      !isWordChar(neighbour) ||
      (this.#rule === 'mixed' && isUnspaced(neighbour))
    );
  }
}
