// Folds turn each character into letters. A letter is a code point with flags, or one of three negative
// values for what is passed over.

/** Passed over, and part of the letter before it: an accent or a variation selector. */
export const ATTACHED = -1;
export const INVISIBLE = -2;
export const SEPARATOR = -3;

export const CODE_POINT = 0x1fffff;

/**
 * `1` may be i or l, so the engine sees one unit for all three. These flags tell the two real letters apart
 * afterwards: a match that puts one on the other is refused.
 */
export const READING_SHIFT = 21;
export const READS_AS_I = 0x200000;
export const READS_AS_L = 0x400000;
/** Never merged with a real letter beside it, so that the match in "hi!" leaves the `!` out. */
export const SYMBOL = 0x800000;
/** Copies of it in a row are one letter. */
export const REPEATS = 0x1000000;
/** It may fuse with the letter before it. */
export const COMBINES = 0x2000000;

/** One fold, ready for use. */
export interface FoldStep {
  /** What a letter becomes, or undefined if it stays. */
  spell(codePoint: number, letter: number): readonly number[] | undefined;
  composer?: Composer;
}

export interface Composer {
  /** Whether some unit that follows can fuse with this one. */
  isBase(unit: number): boolean;
  /** The two as one unit, or 0. */
  compose(base: number, unit: number): number;
}
