// Hashes grams to addresses in the prefilter's table. A gram is read as two u32 words, and its hash is the top bits of
// the sum of their products with two constants, which vectors work out for four grams at once.
import { Image } from '../image';
import { WALKS } from '../layout';

export const MAX_GRAM: u32 = 8;
/** Grams up to this long are read from whole units, longer ones from narrowed units. */
export const MAX_SHORT_GRAM: u32 = 4;

/** What `hashGrams` writes: a u32 address for each lookup. The walks have not begun, so their room is free. */
export const SLOTS: usize = WALKS;
/** Each 16 bytes of text have eight lookups: those at bytes 0, 4, 8 and 12, then those at 2, 6, 10 and 14. */
export const SLOT_GROUP_BYTES: u32 = 32;

const LOW_MULTIPLIER: u32 = 0x9e3779b1;
const HIGH_MULTIPLIER: u32 = 0x85ebca77;

/** The low word's multiplier, then the high word's. Each is shifted so that unhashed bytes fall out of the product. */
function multipliersFor(gramLength: u32): u64 {
  const hashedBits = gramLength > MAX_SHORT_GRAM ? (gramLength - 1) << 3 : gramLength << 4;
  return hashedBits <= 32
    ? u64(LOW_MULTIPLIER << (32 - hashedBits))
    : (u64(HIGH_MULTIPLIER << (64 - hashedBits)) << 32) | LOW_MULTIPLIER;
}

export function slotOf(image: Image, gram: u64, gramLength: u32): usize {
  const multipliers = inline.always(multipliersFor(gramLength));
  const hash = u32(gram) * u32(multipliers) + u32(gram >> 32) * u32(multipliers >> 32);
  return image.at(image.filterOffset) + (hash >> (32 - image.filterBits));
}

/**
 * Fills SLOTS for the grams at every second byte from `first` to `end`. This is a loop of its own because the lookups
 * would otherwise wait for each hash.
 */
export function hashGrams(image: Image, gramLength: u32, first: usize, end: usize): void {
  const multipliers = multipliersFor(gramLength);
  const highMultiplier = u32(multipliers >> 32);
  const low = i32x4.splat(u32(multipliers));
  const table = i32x4.splat(i32(image.at(image.filterOffset)));
  const shift = 32 - image.filterBits;
  let text = first;
  let slots = SLOTS;
  do {
    let even = i32x4.mul(v128.load(text), low);
    let odd = i32x4.mul(v128.load(text, 2), low);
    if (highMultiplier !== 0) {
      const high = i32x4.splat(highMultiplier);
      even = i32x4.add(even, i32x4.mul(v128.load(text, 4), high));
      odd = i32x4.add(odd, i32x4.mul(v128.load(text, 6), high));
    }
    v128.store(slots, i32x4.add(i32x4.shr_u(even, shift), table));
    v128.store(slots, i32x4.add(i32x4.shr_u(odd, shift), table), 16);
    text += 16;
    slots += SLOT_GROUP_BYTES;
  } while (text < end);
}
