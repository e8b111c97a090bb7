// The shallow part of the automaton. Instead of following failure links among its first SHALLOW_DEPTH levels,
// it walks down from every candidate, all walks one level at a time. A step does not depend on its neighbour
// and takes no branch, so cache misses overlap and nothing is mispredicted.
//
// A Walk is a u64: `cell << 32 | depth << 16 | position`, where position is that of the next unit to read.
import {
  BRANCH,
  CELL_LINK,
  CELL_SHIFT,
  Image,
  PAYLOAD_SHIFT,
  ROOT,
  TAIL,
  TAIL_LENGTH_SHIFT,
  TERMINAL,
  WIDE_TAIL,
} from '../image';
import { CANDIDATES, FOLDED, SEED_CELLS, SEED_MARKS, SHALLOW_DEPTH, TAIL_WALKS, WALKS } from '../layout';
import { capacity, hits, OVERFLOW } from './results';

export const WALK_BYTES: u32 = 8;
export const WALK_DEPTH: usize = 2;
export const WALK_CELL: usize = 4;
/** Added to a walk, moves it one unit on and one level down. */
const ONE_STEP: u32 = 0x10001;

/** Whether the last `walkCandidates` left seeds for the deep part. */
export let hasSeeds = false;

function plantSeed(position: u32, cell: u32, end: u32): void {
  if (position > end) return;
  store<u32>(position << 2, cell, SEED_CELLS);
  store<u8>(position >> 3, u32(load<u8>(position >> 3, SEED_MARKS)) | (1 << (position & 7)), SEED_MARKS);
  hasSeeds = true;
}

/** Compares each tail with the text, as far as SHALLOW_DEPTH. Returns the new end of the hits. */
function compareTails(image: Image, tailsEnd: usize, hitsEnd: usize, end: u32): usize {
  let nextHit = hitsEnd;
  for (let walk = TAIL_WALKS; walk < tailsEnd; walk += WALK_BYTES) {
    const position = u32(load<u16>(walk));
    const depth = u32(load<u16>(walk, WALK_DEPTH));
    const cell = load<u32>(walk, WALK_CELL);
    const headerAddress = image.tailHeaderAddress(image.linkOf(cell));
    const header = load<u32>(headerAddress);
    const keywordLength = header >> TAIL_LENGTH_SHIFT;
    const tail = headerAddress - ((keywordLength - depth) << (header & WIDE_TAIL));
    const first = header & WIDE_TAIL ? v128.load(tail) : v128.load8x8_u(tail);
    const second = header & WIDE_TAIL ? v128.load(tail, 16) : v128.load8x8_u(tail, 8);
    const equal = i8x16.narrow_i16x8_s(
      i16x8.eq(first, v128.load(position << 1, FOLDED)),
      i16x8.eq(second, v128.load(position << 1, FOLDED + 16)),
    );
    const needed = min(keywordLength, SHALLOW_DEPTH) - depth;
    const agrees = u32(ctz(~i8x16.bitmask(equal))) >= needed;
    store<u64>(nextHit, load<u64>(walk) + u64(needed * ONE_STEP));
    nextHit += usize(u32(agrees) & u32(keywordLength <= SHALLOW_DEPTH)) * WALK_BYTES;
    if (u32(agrees) & u32(keywordLength >= SHALLOW_DEPTH)) plantSeed(position + needed, cell, end);
  }
  return nextHit;
}

/**
 * Walks from each of CANDIDATES. Walks that spell a keyword go to `hits` and are counted; those that reach
 * SHALLOW_DEPTH by `end` become seeds, whether or not that is a keyword.
 */
export function walkCandidates(image: Image, candidateCount: u32, end: u32): i32 {
  const cells = image.at(image.cellsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const hitsLimit = hits + capacity * WALK_BYTES;
  hasSeeds = false;

  for (let i: u32 = 0; i < candidateCount; i++) {
    store<u64>(i * WALK_BYTES, (u64(ROOT) << 32) | load<u16>(i << 1, CANDIDATES), WALKS);
  }
  let walksEnd = WALKS + candidateCount * WALK_BYTES;
  let nextHit = hits;
  let nextTail = TAIL_WALKS;
  for (let depth: u32 = 0; depth < SHALLOW_DEPTH && walksEnd !== WALKS; depth++) {
    // Each walk, here or in a tail, can add one hit.
    if (nextHit + (walksEnd - WALKS) + (nextTail - TAIL_WALKS) > hitsLimit) return OVERFLOW;
    let nextWalk = WALKS;
    for (let walk = WALKS; walk < walksEnd; walk += WALK_BYTES) {
      const cell = load<u32>(walk, WALK_CELL);
      const unit = u32(load<u16>(u32(load<u16>(walk)) << 1, FOLDED));
      const unitClass = u32(load<u16>(classes + (min(unit, unitLimit) << 1)));
      const child = (load<u32>(cells + (cell << CELL_SHIFT), CELL_LINK) >> PAYLOAD_SHIFT) + unitClass;
      const address = cells + (child << CELL_SHIFT);
      const flags = load<u32>(address, CELL_LINK) & -u32(load<u32>(address) === cell);
      const stepped = (u64(child) << 32) | (load<u32>(walk) + ONE_STEP);
      // Written to every list, and kept by those whose flag is set.
      store<u64>(nextWalk, stepped);
      store<u64>(nextHit, stepped);
      store<u64>(nextTail, stepped);
      const goesOn = flags & BRANCH;
      nextWalk += goesOn * (WALK_BYTES / BRANCH);
      nextHit += (flags & TERMINAL) * (WALK_BYTES / TERMINAL);
      nextTail += (flags & TAIL) * (WALK_BYTES / TAIL);
    }
    walksEnd = nextWalk;
    // Only a damaged cell is both a branch and a tail; this keeps such walks inside their list.
    if (nextTail - TAIL_WALKS + (walksEnd - WALKS) > candidateCount * WALK_BYTES) unreachable();
  }
  if (nextHit + (nextTail - TAIL_WALKS) > hitsLimit) return OVERFLOW;
  for (let walk = WALKS; walk < walksEnd; walk += WALK_BYTES) {
    plantSeed(load<u16>(walk), load<u32>(walk, WALK_CELL), end);
  }
  return i32((compareTails(image, nextTail, nextHit, end) - hits) / WALK_BYTES);
}
