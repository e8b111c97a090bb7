// Puts the hits of the shallow walks in reporting order without comparing them. Hits that share an end have distinct
// lengths of at most 16, so each hit is one bit of LENGTH_SETS, and its rank is the number of bits set before it.
//
// A u64 holds the sets of four ends, with the first end in the highest bits, so higher bits come first.
import { LENGTH_SETS, MARKS, TAIL_WALKS, TEXT_START, WALKS } from '../layout';
import { hits, WALK_BYTES, WALK_CELL, WALK_DEPTH, writeMatch } from './results';

/** Two u64 of sets make a group, for which MARKS has a byte that says whether it has a hit. */
const GROUP_SHIFT: u32 = 3;
/** The walks are over, so their room takes a copy of LENGTH_SETS and, at the same offsets, the hits before each u64. */
const SETS: usize = WALKS;
const RANKS: usize = TAIL_WALKS;

/** A hit in the lookback was reported with the previous window, and one past `end` read stale text. */
function isInWindow(position: u32, end: u32): bool {
  return position - (TEXT_START + 1) < end - TEXT_START;
}

/** Writes the hits that end in the window to `list` as matches, and counts them. */
export function orderHits(hitCount: i32, end: u32, list: usize): i32 {
  if (hitCount <= 0) return hitCount;
  const hitsEnd = hits + hitCount * WALK_BYTES;
  let hit = hits;
  do {
    const position = u32(load<u16>(hit));
    if (isInWindow(position, end)) {
      const offset = (position ^ 3) << 1;
      const lengthBit: u32 = 1 << (u32(load<u16>(hit, WALK_DEPTH)) - 1);
      store<u16>(offset, u32(load<u16>(offset, LENGTH_SETS)) | lengthBit, LENGTH_SETS);
      store<u8>(position >> GROUP_SHIFT, 0xff, MARKS);
    }
    hit += WALK_BYTES;
  } while (hit < hitsEnd);

  let count: u32 = 0;
  for (let first: u32 = 0; first <= end >> GROUP_SHIFT; first += 16) {
    for (let groups = i8x16.bitmask(v128.load(first, MARKS)); groups !== 0; groups &= groups - 1) {
      const offset = (first + ctz(groups)) << (GROUP_SHIFT + 1);
      const early = load<u64>(offset, LENGTH_SETS);
      const late = load<u64>(offset, LENGTH_SETS + 8);
      v128.store(offset, i8x16.splat(0), LENGTH_SETS);
      store<u64>(offset, early, SETS);
      store<u64>(offset, late, SETS + 8);
      store<u32>(offset, count, RANKS);
      count += u32(popcnt(early));
      store<u32>(offset, count, RANKS + 8);
      count += u32(popcnt(late));
    }
    v128.store(first, i8x16.splat(0), MARKS);
  }

  hit = hits;
  do {
    const position = u32(load<u16>(hit));
    if (isInWindow(position, end)) {
      const length = u32(load<u16>(hit, WALK_DEPTH));
      const offset = (position >> 2) << 3;
      // A shift counts modulo 64. The hit's own bit is the lowest that is left.
      const before = u32(popcnt(load<u64>(offset, SETS) >> u64((~position << 4) + length - 1))) - 1;
      writeMatch(
        list,
        load<u32>(offset, RANKS) + before,
        position - TEXT_START,
        length,
        load<u32>(hit, WALK_CELL),
      );
    }
    hit += WALK_BYTES;
  } while (hit < hitsEnd);
  return count;
}
