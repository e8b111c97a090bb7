// The prefilter for a few keywords of up to three units, after Hyperscan's Teddy. Its tables fit in registers, so it
// costs far less than the pass for short grams that those keywords would need.
//
// Keywords are shared among eight buckets. For each of a keyword's three places, a 32-byte table gives, by the low
// five bits of a unit, the set of buckets that allow it there. A position passes if one bucket allows all three units.
import { FilterTrailer, TINY_TABLE_BYTES } from '../image';
import { MARKS, NARROW } from '../layout';

export const MAX_TINY_UNITS: u32 = 3;
/** Past this load, the buckets pass so much that a hashed pass is cheaper. */
export const MAX_TINY_LOAD: u32 = 64;
/** A shorter keyword allows any unit after its end, so those have the last two buckets to themselves. */
const FULL_LENGTH_BUCKETS: u32 = 6;

/** 1 for a keyword of three units, 4 for one of two and 16 for one of one: a shorter keyword lets more through. */
export function tinyLoadOf(length: u32): u32 {
  return 64 >> (length << 1);
}

/** `narrowed` holds the keyword's first units, a byte each. */
export function addTiny(trailer: FilterTrailer, narrowed: u32, length: u32): void {
  const first = narrowed & 0xff;
  const bucket = length < MAX_TINY_UNITS ? FULL_LENGTH_BUCKETS + (first & 1) : first % FULL_LENGTH_BUCKETS;
  for (let i: u32 = 0; i < MAX_TINY_UNITS * TINY_TABLE_BYTES; i++) {
    const place = i / TINY_TABLE_BYTES;
    const isAllowed = place >= length || ((narrowed >> (place << 3)) ^ i) % TINY_TABLE_BYTES === 0;
    const address = trailer.tinyTables + i;
    store<u8>(address, u32(load<u8>(address)) | (u32(isAllowed) << bucket));
  }
}

/** A swizzle gives 0 for an index above 15, so each half of the table answers only for its own units. */
function bucketsAllowing(units: v128, lowHalf: v128, highHalf: v128): v128 {
  const index = v128.and(units, i8x16.splat(31));
  return v128.or(i8x16.swizzle(lowHalf, index), i8x16.swizzle(highHalf, v128.xor(index, i8x16.splat(16))));
}

/** Writes MARKS, so it must be the first pass. */
export function markTiny(trailer: FilterTrailer, from: u32, end: u32): void {
  const tables = trailer.tinyTables;
  const firstLow = v128.load(tables);
  const firstHigh = v128.load(tables, 16);
  const secondLow = v128.load(tables, 32);
  const secondHigh = v128.load(tables, 48);
  const thirdLow = v128.load(tables, 64);
  const thirdHigh = v128.load(tables, 80);
  let position = from;
  do {
    const buckets = v128.and(
      v128.and(
        inline.always(bucketsAllowing(v128.load(position, NARROW), firstLow, firstHigh)),
        inline.always(bucketsAllowing(v128.load(position, NARROW + 1), secondLow, secondHigh)),
      ),
      inline.always(bucketsAllowing(v128.load(position, NARROW + 2), thirdLow, thirdHigh)),
    );
    store<u16>(position >> 3, ~i8x16.bitmask(i8x16.eq(buckets, i8x16.splat(0))), MARKS);
    position += 16;
  } while (position < end);
}
