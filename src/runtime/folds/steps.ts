// What one fold does to one letter. A table runs the steps of its folds over each character that it meets.
import { LETTER } from '../engine/interface.generated.js';

/** A letter, or something that is passed over. `traits` are the flags of assembly/folds/tokens.ts. */
export interface Token {
  codePoint: number;
  traits: number;
  /** It has been given its last reading, and later steps leave it so. */
  isFinal?: boolean;
}

/** One fold, ready for use. */
export interface FoldStep {
  /** What a letter becomes, or undefined if it stays. */
  spell(letter: Token, caseSensitive: boolean): readonly Token[] | undefined;
  /** By kana: its voiced form, and its semi-voiced one. */
  voicings?: readonly ReadonlyMap<number, readonly number[]>[];
}

export function letter(codePoint: number, traits = 0): Token {
  return { codePoint, traits: LETTER | traits };
}

export function passedOver({ codePoint }: Token, traits: number): Token[] {
  return [{ codePoint, traits }];
}

/** A step that only puts letters in the place of letters. */
export function mappingStep(spellings: ReadonlyMap<number, readonly number[]>): FoldStep {
  return { spell: ({ codePoint }) => spellings.get(codePoint)?.map((each) => letter(each)) };
}
