// Puts the hits of the shallow walks in reporting order without comparing them. Hits that share an end have
// distinct lengths of at most 16, so a 16-bit set for each end gives every hit its rank.
import { LENGTH_SETS, MARKS, TEXT_START, WALKS } from '../layout';
import { hits, WALK_BYTES, WALK_CELL, WALK_DEPTH, writeMatch } from './results';

/** u32 by end position: `index of its first match << 16 | its set of lengths`. The walks are over by now. */
const RANKS = WALKS;

/** A hit in the lookback was reported with the previous window, and one past `end` read stale text. */
function isInWindow(position: u32, end: u32): bool {
  return position - (TEXT_START + 1) < end - TEXT_START;
}

/** Writes the hits that end in the window to `list` as matches, and counts them. */
export function orderHits(hitCount: i32, end: u32, list: usize): i32 {
  if (hitCount <= 0) return hitCount;
  const hitsEnd = hits + hitCount * WALK_BYTES;
  for (let hit = hits; hit < hitsEnd; hit += WALK_BYTES) {
    const position = u32(load<u16>(hit));
    if (!isInWindow(position, end)) continue;
    const lengthBit: u32 = 1 << (u32(load<u16>(hit, WALK_DEPTH)) - 1);
    store<u16>(position << 1, u32(load<u16>(position << 1, LENGTH_SETS)) | lengthBit, LENGTH_SETS);
    store<u8>(position >> 3, u32(load<u8>(position >> 3, MARKS)) | (1 << (position & 7)), MARKS);
  }

  let count: u32 = 0;
  for (let first: u32 = 0; first <= end; first += 64) {
    for (let marks = load<u64>(first >> 3, MARKS); marks !== 0; marks &= marks - 1) {
      const position = first + u32(ctz(marks));
      const lengths = u32(load<u16>(position << 1, LENGTH_SETS));
      store<u16>(position << 1, 0, LENGTH_SETS);
      store<u32>(position << 2, (count << 16) | lengths, RANKS);
      count += popcnt(lengths);
    }
    store<u64>(first >> 3, 0, MARKS);
  }

  for (let hit = hits; hit < hitsEnd; hit += WALK_BYTES) {
    const position = u32(load<u16>(hit));
    if (!isInWindow(position, end)) continue;
    const length = u32(load<u16>(hit, WALK_DEPTH));
    const rank = load<u32>(position << 2, RANKS);
    const index = (rank >> 16) + popcnt((rank & 0xffff) >> length);
    writeMatch(list, index, position - TEXT_START, length, load<u32>(hit, WALK_CELL));
  }
  return count;
}
