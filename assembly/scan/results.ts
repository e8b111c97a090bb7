// The buffers that matches pass through. Their size depends on the images, so the host places them.
import { alignTo64, WINDOW_UNITS } from '../layout';

/** What the host reads. Lists of them are ordered by end, then longest first. */
@unmanaged
export class Match {
  /** Units from the start of the window's new text. */
  end: u32;
  length: u32;
  /** The keyword's last cell; for a patch's keyword, plus the patch's `firstId`. */
  id: u32;
}

export const MATCH_BYTES: u32 = offsetof<Match>();
// The same layout in u32 words, for the host.
export const MATCH_FIELDS: u32 = MATCH_BYTES >> 2;
export const END_FIELD: u32 = offsetof<Match>('end') >> 2;
export const LENGTH_FIELD: u32 = offsetof<Match>('length') >> 2;
export const ID_FIELD: u32 = offsetof<Match>('id') >> 2;

// A Walk is a u64: `cell << 32 | depth << 16 | position`, where position is that of the next unit to read.
export const WALK_BYTES: u32 = 8;
export const WALK_DEPTH: usize = 2;
export const WALK_CELL: usize = 4;

/** A stage returns this when its buffer is full. The host then tries again with less text. */
export const OVERFLOW: i32 = -1;

/** Matches that each buffer holds. */
export let capacity: u32 = 0;
/** Walks that ended on a keyword, in no order. */
export let hits: usize = 0;
/** The window's matches. */
export let matches: usize = 0;
/** A second list, to be merged into `matches`; between scans, room for spelling keywords. */
export let spare: usize = 0;
export let spareBytes: u32 = 0;

/** Places the buffers from `start` and returns their end. `nested` is the most matches that can share an end. */
export function placeBuffers(start: usize, nested: u32, longestKeyword: u32): usize {
  capacity = WINDOW_UNITS + WINDOW_UNITS / 4 + nested;
  hits = alignTo64(start);
  matches = alignTo64(hits + (capacity + 1) * WALK_BYTES);
  spare = alignTo64(matches + (capacity + 1) * MATCH_BYTES);
  spareBytes = max((capacity + 1) * MATCH_BYTES, longestKeyword * 2 + 64);
  return alignTo64(spare + spareBytes);
}

export function matchAt(list: usize, index: u32): Match {
  return changetype<Match>(list + index * MATCH_BYTES);
}

export function writeMatch(list: usize, index: u32, end: u32, length: u32, id: u32): void {
  const match = matchAt(list, index);
  match.end = end;
  match.length = length;
  match.id = id;
}

/** Merges `spare` into `matches`, from the back, adding `firstId` to its ids. Returns the new count. */
export function mergeSpare(count: i32, spareCount: i32, firstId: u32): i32 {
  if ((count | spareCount) < 0 || u32(count + spareCount) > capacity) return OVERFLOW;
  let kept = count;
  for (let left = spareCount; left > 0; left--) {
    const added = matchAt(spare, left - 1);
    for (; kept > 0; kept--) {
      const old = matchAt(matches, kept - 1);
      if (old.end < added.end || (old.end === added.end && old.length > added.length)) break;
      writeMatch(matches, kept + left - 1, old.end, old.length, old.id);
    }
    writeMatch(matches, kept + left - 1, added.end, added.length, added.id + firstId);
  }
  return count + spareCount;
}
