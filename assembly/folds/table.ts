// What a choice of folds makes of each character. The host fills the table as characters are first met.
//
// Some characters can be read in two ways: `$` is an s to leet and a separator without it. A *variant* is a set of
// folds that are left out where that changes a character, so that adding a fold never loses a match.
import { isHighSurrogate, isLowSurrogate, joinSurrogates } from '../text/lowercase';
import { spell } from './imports';
import { SIMPLE } from './tokens';

/** A key is a code point, and above that a variant. */
export const VARIANT_SHIFT: u32 = 21;
export const VARIANTS: u32 = 32;
/** The most that a character makes is 18. */
const MAX_TOKENS: u32 = 21;

/** This header, then the tokens. */
@unmanaged
export class Spelling {
  /** Plus one, so that a vacant slot matches none. */
  key: u32;
  /** Bit `v` says that variant `v` reads the character otherwise than variant 0 does. */
  differsIn: u32;
  count: u32;

  @inline token(index: u32): u32 {
    return load<u32>(changetype<usize>(this) + (index << 2), offsetof<Spelling>());
  }
}

const SPELLING_BYTES: u32 = offsetof<Spelling>() + MAX_TOKENS * 4;
const SPELLING_SLOT_BITS: u32 = 9;

// The table's parts, by offset.
/** u32 by UTF-16 unit: its token if it is known to be SIMPLE, or 0. */
export const ENTRIES: usize = 0;
/** u32: the flags below. */
export const TABLE_FLAGS: usize = ENTRIES + (0x10000 << 2);
/** u16 by kana and mark: the voiced and the semi-voiced form, or 0. */
export const VOICED_FORMS: usize = TABLE_FLAGS + 4;
export const FIRST_KANA: u32 = 0x3040;
export const KANA_COUNT: u32 = 0xc0;
/** Spellings of the other characters, one to a slot. */
const SPELLINGS: usize = VOICED_FORMS + KANA_COUNT * 4;
export const TABLE_BYTES: u32 = u32(SPELLINGS) + (SPELLING_BYTES << SPELLING_SLOT_BITS);

export const HAS_ATTACHED: u32 = 1;
export const COMPOSES: u32 = 2;
/** Leet is on, and a number in the text must not be read as a word. */
export const READS_DIGITS: u32 = 4;

export let table: usize = 0;
export let variant: u32 = 0;

export function useTable(address: usize, chosenVariant: u32): void {
  table = address;
  variant = chosenVariant;
}

export function tableHas(flag: u32): bool {
  return (load<u32>(table, TABLE_FLAGS) & flag) !== 0;
}

export function entryOf(unit: u32): u32 {
  return load<u32>(table + (unit << 2), ENTRIES);
}

/** The entries of the four units at `text`. Written out because lanes must be constants. */
export function gatherEntries(entries: usize, text: usize): v128 {
  let tokens = v128.load32_zero(entries + (u32(load<u16>(text)) << 2));
  tokens = v128.load32_lane(entries + (u32(load<u16>(text, 2)) << 2), tokens, 1);
  tokens = v128.load32_lane(entries + (u32(load<u16>(text, 4)) << 2), tokens, 2);
  return v128.load32_lane(entries + (u32(load<u16>(text, 6)) << 2), tokens, 3);
}

export function codePointAt(address: usize, end: usize): u32 {
  const unit = u32(load<u16>(address));
  const isPair = isHighSurrogate(unit) && address + 2 < end && isLowSurrogate(load<u16>(address, 2));
  return isPair ? joinSurrogates(unit, load<u16>(address, 2)) : unit;
}

/** Valid until the next call. */
export function spellingOf(codePoint: u32): Spelling {
  const key = codePoint | (variant << VARIANT_SHIFT);
  const slot = table + SPELLINGS + ((key * 0x9e3779b1) >> (32 - SPELLING_SLOT_BITS)) * SPELLING_BYTES;
  if (changetype<Spelling>(slot).key !== key + 1) spell(key, slot);
  return changetype<Spelling>(slot);
}

export function firstTokenOf(codePoint: u32): u32 {
  const entry = codePoint > 0xffff ? 0 : entryOf(codePoint);
  return entry & SIMPLE ? entry : spellingOf(codePoint).token(0);
}
