// The prefilter: which positions may start a keyword?
//
// Each keyword is entered by its first few units, its gram. A dictionary uses up to three gram lengths, and
// a keyword takes the longest that fits. A hash picks a byte of the table, and the gram's first and last units
// pick two bits of it, so the bits of 16 positions are tested in one step. The filter errs only by passing.
//
// A short gram is hashed whole. A long one is entered twice, by all but its first unit and by all but its last,
// so that one lookup of two bytes answers for two positions.
import { Image } from './image';
import { CANDIDATES, LOWERED, MARKS, NARROW } from './layout';
import { narrowBlock } from './text/lowercase';

export const MAX_GRAM: u32 = 8;
/** Grams up to this long are read from whole units, longer ones from narrowed units. */
export const MAX_SHORT_GRAM: u32 = 4;
export const HASH_MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Shifted so that the bytes of an 8-byte load that are not to be hashed fall out of the product. */
function multiplierFor(gramLength: u32): u64 {
  const hashedBits = gramLength > MAX_SHORT_GRAM ? (gramLength - 1) << 3 : gramLength << 4;
  return HASH_MULTIPLIER << (64 - hashedBits);
}

function slotOf(gram: u64, multiplier: u64, shift: u64): usize {
  return usize((gram * multiplier) >> shift);
}

function setBits(address: usize, bits: u32): void {
  store<u8>(address, u32(load<u8>(address)) | bits);
}

function bitsOf(narrowed: u64, gramLength: u32): u32 {
  return (1 << (u32(narrowed) & 7)) | (1 << (u32(narrowed >> ((gramLength - 1) << 3)) & 7));
}

/** Whether a keyword of MAX_GRAM units or more may start at `text`, where 32 bytes are read. */
export function mayStartLongKeyword(image: Image, text: usize): bool {
  const gramLength: u32 = 31 - clz(image.gramLengths);
  const narrowed = u64(i64x2.extract_lane(narrowBlock(text), 0));
  const gram = gramLength > MAX_SHORT_GRAM ? narrowed >> 8 : load<u64>(text);
  const slot = slotOf(gram, multiplierFor(gramLength), u64(64 - image.filterBits));
  const bits = bitsOf(narrowed, gramLength);
  return (u32(load<u8>(image.at(image.filterOffset) + slot)) & bits) === bits;
}

/** Enters a keyword that is at least as long as the shortest gram. 32 bytes are read at `text`. */
export function addToFilter(image: Image, text: usize, length: u32): void {
  const gramLength: u32 = 31 - clz(image.gramLengths & ((2 << min(length, MAX_GRAM)) - 1));
  const table = image.at(image.filterOffset);
  const multiplier = multiplierFor(gramLength);
  const shift = u64(64 - image.filterBits);
  const narrowed = u64(i64x2.extract_lane(narrowBlock(text), 0));
  const bits = bitsOf(narrowed, gramLength);
  if (gramLength > MAX_SHORT_GRAM) {
    setBits(table + slotOf(narrowed >> 8, multiplier, shift), bits);
    setBits(table + slotOf(narrowed, multiplier, shift) + 1, bits);
  } else {
    setBits(table + slotOf(load<u64>(text), multiplier, shift), bits);
  }
}

/** The table's bytes for the short grams at eight positions. Written out because lanes must be constants. */
function gatherShort(text: usize, table: usize, multiplier: u64, shift: u64): v128 {
  let bytes = v128.load32_zero(table + slotOf(load<u64>(text), multiplier, shift));
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 2), multiplier, shift), bytes, 1);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 4), multiplier, shift), bytes, 2);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 6), multiplier, shift), bytes, 3);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 8), multiplier, shift), bytes, 4);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 10), multiplier, shift), bytes, 5);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 12), multiplier, shift), bytes, 6);
  bytes = v128.load8_lane(table + slotOf(load<u64>(text, 14), multiplier, shift), bytes, 7);
  return bytes;
}

/** The same for long grams: each lookup, at an odd position, answers for that and the one before. */
function gatherLong(text: usize, table: usize, multiplier: u64, shift: u64): v128 {
  let bytes = v128.load32_zero(table + slotOf(load<u64>(text, 1), multiplier, shift));
  bytes = v128.load16_lane(table + slotOf(load<u64>(text, 3), multiplier, shift), bytes, 1);
  bytes = v128.load16_lane(table + slotOf(load<u64>(text, 5), multiplier, shift), bytes, 2);
  bytes = v128.load16_lane(table + slotOf(load<u64>(text, 7), multiplier, shift), bytes, 3);
  return bytes;
}

/** Sets MARKS, and returns 0 if it set none. `Unit` is u16 for a short gram and u8 for a long one. */
function markGrams<Unit>(image: Image, gramLength: u32, from: u32, end: u32): u32 {
  const table = image.at(image.filterOffset);
  const multiplier = multiplierFor(gramLength);
  const shift = u64(64 - image.filterBits);
  const bitByLowBits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const lowBits = i8x16.splat(7);
  let position = from;
  let anyPassed = 0;
  do {
    let bytes: v128;
    if (sizeof<Unit>() === 1) {
      const text = NARROW + position;
      const low = inline.always(gatherLong(text, table, multiplier, shift));
      bytes = v128.shuffle<u64>(low, inline.always(gatherLong(text + 8, table, multiplier, shift)), 0, 2);
    } else {
      const text = LOWERED + (position << 1);
      const low = inline.always(gatherShort(text, table, multiplier, shift));
      bytes = v128.shuffle<u64>(low, inline.always(gatherShort(text + 16, table, multiplier, shift)), 0, 2);
    }
    const bits = v128.or(
      i8x16.swizzle(bitByLowBits, v128.and(v128.load(position, NARROW), lowBits)),
      i8x16.swizzle(bitByLowBits, v128.and(v128.load(position + gramLength, NARROW - 1), lowBits)),
    );
    const passed = i8x16.bitmask(i8x16.eq(v128.and(bytes, bits), bits));
    store<u16>(position >> 3, load<u16>(position >> 3, MARKS) | passed, MARKS);
    anyPassed |= passed;
    position += 16;
  } while (position < end);
  return anyPassed;
}

/** Lists in CANDIDATES the passing positions from `from`, a multiple of 16, up to `end`, and counts them. */
export function findCandidates(image: Image, from: u32, end: u32): u32 {
  let anyPassed: u32 = 0;
  for (let lengths = image.gramLengths; lengths !== 0; lengths &= lengths - 1) {
    const gramLength = ctz(lengths);
    if (gramLength > MAX_SHORT_GRAM) anyPassed |= markGrams<u8>(image, gramLength, from, end);
    else anyPassed |= markGrams<u16>(image, gramLength, from, end);
  }
  if (anyPassed === 0) return 0;
  let next = CANDIDATES;
  for (let first: u32 = 0; first < end; first += 64) {
    let marks = load<u64>(first >> 3, MARKS);
    store<u64>(first >> 3, 0, MARKS);
    if (end - first < 64) marks &= (u64(1) << (end - first)) - 1;
    // Four at a time, whether or not so many are left: fewer branches to mispredict.
    const last = next + (usize(popcnt(marks)) << 1);
    for (; next < last; next += 8) {
      store<u16>(next, first + u32(ctz(marks)));
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 2);
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 4);
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 6);
      marks &= marks - 1;
    }
    next = last;
  }
  return u32(next - CANDIDATES) >> 1;
}
