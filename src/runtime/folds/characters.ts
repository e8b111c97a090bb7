// What a character is as written. It depends on no fold, so more folds never make prose of a disguise.
import { isWhiteSpace } from '../../format/unicode.js';
import {
  APOSTROPHE,
  CAPITAL_LETTER,
  CASELESS_LETTER,
  CYRILLIC_OR_GREEK,
  DIGIT,
  HANGUL_LETTER,
  LINE_BREAK,
  MARK,
  NOT_WHITE,
  SMALL_LETTER,
  TERMINAL,
  WHITE,
  WIDE_STOP,
} from '../engine/interface.generated.js';
import { isHangul, isMarkOrTatweel, isSpacedWordCharacter } from '../search/boundaries.js';

export const NATIVE_LETTER = /[\p{sc=Cyrillic}\p{sc=Greek}]/u;

const PROSE_TRAITS: readonly [characters: string, traits: number][] = [
  ['.!?…؟।', TERMINAL],
  ['。！？｡', WIDE_STOP],
  ["'’", APOSTROPHE],
  ['\n\r\v\f\x85\u2028\u2029', LINE_BREAK],
];
const CLASSES: readonly [pattern: RegExp, kind: number][] = [
  [/\p{Ll}/u, SMALL_LETTER],
  [/[\p{Lu}\p{Lt}]/u, CAPITAL_LETTER],
  [/\p{Nd}/u, DIGIT],
];

/** The gap traits of a character that is passed over. */
export function gapTraitsOf(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const prose = PROSE_TRAITS.find(([characters]) => characters.includes(character))?.[1] ?? 0;
  return prose | (isWhiteSpace(codePoint) ? WHITE : NOT_WHITE);
}

/** Of a word character. See the kinds in assembly/folds/read/tokens.ts. */
export function kindOf(codePoint: number): number {
  if (!isSpacedWordCharacter(codePoint)) return 0;
  if (isMarkOrTatweel(codePoint)) return MARK;
  if (isHangul(codePoint)) return HANGUL_LETTER;
  const character = String.fromCodePoint(codePoint);
  const kind = CLASSES.find(([pattern]) => pattern.test(character))?.[1] ?? CASELESS_LETTER;
  return NATIVE_LETTER.test(character) ? kind | CYRILLIC_OR_GREEK : kind;
}

/** Whether a folded unit is neither a letter nor white space. Half of a surrogate pair is one. */
export function isSymbol(unit: number): boolean {
  return !/[\p{L}\s]/u.test(String.fromCharCode(unit));
}

/** Whether a symbol is one of those that every text has. */
export function isPunctuation(unit: number): boolean {
  return /(?![#%&*/@\\_])\p{P}/u.test(String.fromCharCode(unit));
}

/** Among a character's symbols, this stands for any unit that COMBINES. */
export const COMBINING_SYMBOL = 0x3099;

const ASCII_SYMBOLS = '!"#$%&\'()*+,-./0123456789:;<=>?@[\\]^_`{|}~';

/** Sets a symbol's bit among 64, in two words. Each printable ASCII symbol has one of its own. */
export function addSymbol(bits: number[], unit: number): void {
  const index = ASCII_SYMBOLS.indexOf(String.fromCharCode(unit));
  const bit = index >= 0 ? index : ASCII_SYMBOLS.length + (unit % (64 - ASCII_SYMBOLS.length));
  bits[bit >> 5] |= 1 << (bit & 31);
}
