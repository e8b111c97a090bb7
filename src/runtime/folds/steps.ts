// What a fold declares. A table runs the steps of its folds over each character that it meets, and knows none by name.
import { LETTER } from '../engine/interface.generated.js';
import type { Escapes } from './escapes.js';

/** A letter, or something that is passed over. `traits` are the flags of assembly/folds/read/tokens.ts. */
export interface Token {
  codePoint: number;
  traits: number;
  /** It has been given its last reading, and later steps leave it so. */
  isFinal?: boolean;
  /** A variant has left some fold out, and what that left a letter now goes through all the steps. */
  isReread?: boolean;
}

/** See `compose` in assembly/folds/imports.ts. */
export type Compose = (base: number, mark: number, next: number) => number;

/** One fold, ready for use. */
export interface FoldStep {
  /** What a letter becomes, or undefined if it stays. */
  spell?(letter: Token): readonly Token[] | undefined;
  /** A further reading, which is tried in texts but never in keywords. */
  guess?(letter: Token): readonly Token[] | undefined;
  /** The flags of assembly/folds/read/table.ts. */
  properties?: number;
  /** It can read a character otherwise than the other folds would, so texts and keywords are read without it too. */
  isOptional?: boolean;
  takesFinalLetters?: boolean;
  /** It makes a case-sensitive list ignore case. */
  ignoresCase?: boolean;
  /** What it passes over is no word character, so that it cannot hide the edge of a word. */
  hidesWordCharacters?: boolean;
  /** With COMPOSES. `fold` gives what the whole table makes of a letter. */
  composer?(fold: (codePoint: number) => number): Compose;
  /** Further ways to write a keyword, each of which is compiled for it. */
  spellingsOf?(keyword: string): string[];
  /** Texts are searched a second time with these decoded. */
  escapes?: Escapes;
  /** Patterns see a text as this step gives it, as well as in the way that it is written. */
  appliesToPatterns?: boolean;
  /** In a host, `[.]` and `(dot)` are dots. */
  readsDefangedDots?: boolean;
}

export function letter(codePoint: number, traits = 0): Token {
  return { codePoint, traits: LETTER | traits };
}

export function passedOver({ codePoint }: Token, traits: number): Token[] {
  return [{ codePoint, traits }];
}

/** A step that only puts letters in the place of letters. */
export function mappingStep(
  spellings: ReadonlyMap<number, readonly number[]>,
): Required<Pick<FoldStep, 'spell'>> {
  return { spell: ({ codePoint }) => spellings.get(codePoint)?.map((each) => letter(each)) };
}
