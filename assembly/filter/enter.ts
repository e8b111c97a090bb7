// Enters keywords in the prefilter, which says where a keyword may start. It may pass too much, but never too little.
//
// Each keyword is entered by its first few units, its gram. A dictionary uses up to three gram lengths, and a keyword
// takes the longest that fits. A hash of the gram picks a byte of the table, and the gram's first and last units pick
// two bits of that byte, so the bits of 16 positions are tested in one step.
//
// A short gram is hashed whole. A long one is entered twice, by all but its first unit and by all but its last,
// so that one lookup of two bytes answers for two positions.
import { Image } from '../image';
import { SHALLOW_DEPTH } from '../layout';
import { narrowBlock } from '../text/lowercase';
import { MAX_GRAM, MAX_SHORT_GRAM, slotOf } from './hash';
import { addTiny, MAX_TINY_UNITS } from './tiny';

function setBits(address: usize, bits: u32): void {
  store<u8>(address, u32(load<u8>(address)) | bits);
}

function bitsOf(narrowed: u64, gramLength: u32): u32 {
  return (1 << (u32(narrowed) & 7)) | (1 << (u32(narrowed >> ((gramLength - 1) << 3)) & 7));
}

function narrowedAt(text: usize): u64 {
  return i64x2.extract_lane(narrowBlock(text), 0);
}

/** Whether a keyword is ASCII as far as a walk reads it. 32 bytes are read at `text`. */
export function startsInAscii(text: usize, length: u32): bool {
  const highBits = i8x16.narrow_i16x8_s(i16x8.shr_u(v128.load(text), 7), i16x8.shr_u(v128.load(text, 16), 7));
  return u32(ctz(i8x16.bitmask(i8x16.neg(highBits)))) >= min(length, SHALLOW_DEPTH);
}

/** Whether a keyword goes to the tiny filter, in an image that has one. */
export function isTiny(text: usize, length: u32): bool {
  return length <= MAX_TINY_UNITS && startsInAscii(text, length);
}

/** Whether a keyword of SHALLOW_DEPTH units or more may start at `text`, where 32 bytes are read. */
export function mayStartLongKeyword(image: Image, text: usize): bool {
  const gramLength: u32 = 31 - clz(image.gramLengths);
  const narrowed = narrowedAt(text);
  const gram = gramLength > MAX_SHORT_GRAM ? narrowed >> 8 : load<u64>(text);
  const bits = bitsOf(narrowed, gramLength);
  return (u32(load<u8>(slotOf(image, gram, gramLength))) & bits) === bits;
}

/** Enters a keyword. One that is shorter than every gram needs the tiny filter. 32 bytes are read at `text`. */
export function addToFilter(image: Image, text: usize, length: u32): void {
  const fitting = image.gramLengths & ((2 << min(length, MAX_GRAM)) - 1);
  const narrowed = narrowedAt(text);
  const trailer = image.filterTrailer;
  if (fitting === 0 || (image.hasTinyFilter && isTiny(text, length))) {
    addTiny(trailer, u32(narrowed), length);
    return;
  }
  const gramLength: u32 = 31 - clz(fitting);
  const bits = bitsOf(narrowed, gramLength);
  const isLong = gramLength > MAX_SHORT_GRAM;
  setBits(slotOf(image, isLong ? narrowed >> 8 : load<u64>(text), gramLength), bits);
  if (isLong) setBits(slotOf(image, narrowed, gramLength) + 1, bits);
  if (!trailer.readsAscii(gramLength)) trailer.asciiLengths |= u32(startsInAscii(text, length)) << gramLength;
}
