// What a choice of folds makes of each character. The host fills the table as characters are first met.
//
// Some characters can be read in two ways: `$` is an s to leet and a separator without it. A *variant* is one
// consistent choice among such readings, so that adding a fold never loses a match. The host numbers them.
import { isHighSurrogate, isLowSurrogate, joinSurrogates } from '../../text/lowercase';
import { spell } from '../imports';
import { sourceLength, unitAt } from '../workspace';
import { DIGIT_FILLER, LETTER, SIMPLE, STRAY_MARK, VARIES } from './tokens';

/** The most that a character makes is 18. */
const MAX_TOKENS: u32 = 18;

/** This header, then the tokens. The host writes it. */
@unmanaged
export class Spelling {
  /** A bit for each digit or symbol that some variant makes of the character. See `Lexicon.anchors`. */
  symbols: u64;
  /** The code point plus one, so that a vacant slot matches none. */
  key: u32;
  variant: u32;
  /** 0 if every variant reads the character alike. Characters that vary together have one number. */
  ambiguity: u32;
  /** 1 if this variant reads it otherwise than variant 0 does. */
  differs: u32;
  kind: u32;
  count: u32;

  @inline token(index: u32): u32 {
    return load<u32>(changetype<usize>(this) + (index << 2), offsetof<Spelling>());
  }
}

const SPELLING_BYTES: u32 = offsetof<Spelling>() + MAX_TOKENS * 4;
const SPELLING_SLOT_BITS: u32 = 10;

// The table's parts, by offset.
/** u32 by UTF-16 unit: its token if it is known to be SIMPLE, or 0. */
export const ENTRIES: usize = 0;
/** u8 by UTF-16 unit: its kind if that is known, or 0. */
export const KINDS: usize = ENTRIES + (0x10000 << 2);
/** u32: the flags below. */
export const TABLE_FLAGS: usize = KINDS + 0x10000;
/** Spellings, one to a slot. */
const SPELLINGS: usize = TABLE_FLAGS + 8;
export const TABLE_BYTES: u32 = u32(SPELLINGS) + (SPELLING_BYTES << SPELLING_SLOT_BITS);

// What the folds of a table declare that they do.
export const ATTACHES_MARKS: u32 = 1;
export const COMPOSES: u32 = 2;
/** Digits are read as letters, so a number or a hash must not be read as a word. */
export const READS_DIGITS: u32 = 4;
/** Cyrillic and Greek letters are read as Latin ones, so a word of theirs must not be. */
export const READS_LOOK_ALIKES: u32 = 8;
export const READS_STARS: u32 = 16;
export const FINDS_JOINS: u32 = 32;
export const MERGES_COPIES: u32 = 64;
export const MERGES_SPACES: u32 = 128;

export let table: usize = 0;
export let variant: u32 = 0;
/** An entry holds in this variant if it has only SIMPLE of these bits. */
export let simpleMask: u32 = SIMPLE;
let flags: u32 = 0;

/** Address 0 stands for no folds. */
export function useTable(address: usize, chosenVariant: u32): void {
  table = address;
  variant = chosenVariant;
  simpleMask = chosenVariant === 0 ? SIMPLE : SIMPLE | VARIES;
  flags = address === 0 ? 0 : load<u32>(address, TABLE_FLAGS);
}

export function tableHas(flag: u32): bool {
  return (flags & flag) !== 0;
}

export function entryOf(unit: u32): u32 {
  return load<u32>(table + (unit << 2), ENTRIES);
}

export function isSimple(entry: u32): bool {
  return (entry & simpleMask) === SIMPLE;
}

export function kindOfUnit(unit: u32): u32 {
  return load<u8>(table + unit, KINDS);
}

/** The character that has a unit at `position`. */
export function codePointAt(position: u32): u32 {
  const unit = unitAt(position);
  if (isHighSurrogate(unit) && isLowSurrogate(unitAt(position + 1)))
    return joinSurrogates(unit, unitAt(position + 1));
  const endsPair = isLowSurrogate(unit) && isHighSurrogate(unitAt(position - 1));
  return endsPair ? joinSurrogates(unitAt(position - 1), unit) : unit;
}

function slotAt(slot: u32): Spelling {
  return changetype<Spelling>(table + SPELLINGS + slot * SPELLING_BYTES);
}

/** Valid until the next call. */
export function spellingOf(codePoint: u32, inVariant: u32): Spelling {
  const slot = ((codePoint + inVariant * 0x3001) * 0x9e3779b1) >> (32 - SPELLING_SLOT_BITS);
  const spelling = slotAt(slot);
  if (spelling.key === codePoint + 1 && spelling.variant === inVariant) return spelling;
  // With a second slot, two common characters do not keep replacing each other.
  const other = slotAt(slot ^ 1);
  if (other.key === codePoint + 1 && other.variant === inVariant) return other;
  memory.copy(changetype<usize>(other), changetype<usize>(spelling), spelling.key === 0 ? 0 : SPELLING_BYTES);
  spell(table, codePoint, inVariant, changetype<usize>(spelling));
  return spelling;
}

/** The first token of the character at `position`, in variant 0. 0 outside the text. */
export function tokenAt(position: u32): u32 {
  if (position >= sourceLength) return 0;
  const entry = entryOf(unitAt(position));
  return entry !== 0 ? entry : spellingOf(codePointAt(position), 0).token(0);
}

export function kindAt(position: u32): u32 {
  if (position >= sourceLength) return 0;
  const unit = unitAt(position);
  return entryOf(unit) !== 0 ? kindOfUnit(unit) : spellingOf(codePointAt(position), 0).kind;
}

/** Thai, Lao, Tibetan, Myanmar, Khmer, kana, Hangul and ideographs. */
function takesFillers(unit: u32): bool {
  return (
    (unit >= 0xe00 && unit < 0x10a0) ||
    (unit >= 0x1780 && unit < 0x1800) ||
    (unit >= 0x3040 && unit < 0x3190) ||
    (unit >= 0x3400 && unit < 0xa000) ||
    (unit >= 0xac00 && unit < 0xd800)
  );
}

/** A script's marks lie in the same 256 code points as its letters. All astral scripts count as one. */
export function isOwnMark(mark: u32, letter: u32): bool {
  return mark > 0xffff ? isLowSurrogate(letter) : mark >> 8 === letter >> 8;
}

/** As the current variant reads the character after the letter `previous`, which is 0 where there is none. */
export function spellingAfter(codePoint: u32, previous: u32): Spelling {
  const spelling = spellingOf(codePoint, variant);
  const token = spelling.token(0);
  if (token & LETTER) return spelling;
  const staysLetter =
    token & DIGIT_FILLER
      ? !takesFillers(previous)
      : (token & STRAY_MARK) !== 0 && (previous === 0 || isOwnMark(codePoint, previous));
  return staysLetter ? spellingOf(codePoint, 0) : spelling;
}
