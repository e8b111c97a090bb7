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
const BUCKET_COUNT: u32 = 8;

/** 1 for a keyword of three units, 4 for one of two and 16 for one of one: a shorter keyword lets more through. */
export function tinyLoadOf(length: u32): u32 {
  return 64 >> (length << 1);
}

/** The table's entries that a keyword needs at a place, a bit each. Any unit may follow its end. */
function neededAt(place: u32, narrowed: u32, length: u32): u32 {
  return place < length ? 1 << ((narrowed >> (place << 3)) % TINY_TABLE_BYTES) : u32.MAX_VALUE;
}

/** The bucket to which a keyword adds the fewest triples that pass. */
function cheapestBucket(tables: usize, narrowed: u32, length: u32): u32 {
  let least = u32.MAX_VALUE;
  for (let bucket: u32 = 0; bucket < BUCKET_COUNT; bucket++) {
    let before: u32 = 1;
    let after: u32 = 1;
    for (let place: u32 = 0; place < MAX_TINY_UNITS; place++) {
      const table = tables + place * TINY_TABLE_BYTES;
      const allowed: u32 =
        i8x16.bitmask(i8x16.shl(v128.load(table), 7 - bucket)) |
        (i8x16.bitmask(i8x16.shl(v128.load(table, 16), 7 - bucket)) << 16);
      before *= popcnt(allowed);
      after *= popcnt(allowed | neededAt(place, narrowed, length));
    }
    least = min(least, (after - before) * BUCKET_COUNT + bucket);
  }
  return least % BUCKET_COUNT;
}

/** `narrowed` holds the keyword's first units, a byte each. */
export function addTiny(trailer: FilterTrailer, narrowed: u32, length: u32): void {
  const tables = trailer.tinyTables;
  const bucket = cheapestBucket(tables, narrowed, length);
  for (let i: u32 = 0; i < MAX_TINY_UNITS * TINY_TABLE_BYTES; i++) {
    const isNeeded = (neededAt(i / TINY_TABLE_BYTES, narrowed, length) >> (i % TINY_TABLE_BYTES)) & 1;
    store<u8>(tables + i, u32(load<u8>(tables + i)) | (isNeeded << bucket));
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
