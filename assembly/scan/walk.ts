// The shallow part of the automaton. Instead of following failure links among its first SHALLOW_DEPTH levels,
// it walks down from every candidate, all walks one level at a time. A step does not depend on its neighbour
// and takes no branch, so cache misses overlap and nothing is mispredicted.
import {
  BRANCH,
  CELL_LINK,
  CELL_SHIFT,
  Image,
  PAYLOAD_SHIFT,
  TAIL,
  TAIL_LENGTH_SHIFT,
  TERMINAL,
  WIDE_TAIL,
} from '../image';
import { CANDIDATES, LOWERED, SHALLOW_DEPTH, TAIL_WALKS, WALKS } from '../layout';
import { setRepeatsAside, shareHits, shareSeeds } from './repeats';
import { capacity, hits, OVERFLOW, WALK_BYTES, WALK_CELL, WALK_DEPTH } from './results';
import { plantSeed } from './seeds';

/** Added to a walk, moves it one unit on and one level down. */
const ONE_STEP: u32 = 0x10001;

/** The ends of the three lists that a walk goes to by the flags of its cell: WALKS, TAIL_WALKS and `hits`. */
let walksEnd: usize = 0;
let tailsEnd: usize = 0;
let hitsEnd: usize = 0;

function classAt(text: usize, classes: usize, unitLimit: u32): u32 {
  return load<u16>(classes + (min(u32(load<u16>(text)), unitLimit) << 1));
}

/** Writes a walk at the end of a list, and moves the end past it only if `flag` is set. Returns the end. */
function keepIf(listEnd: usize, walk: u64, flags: u32, flag: u32): usize {
  store<u64>(listEnd, walk);
  return listEnd + (flags & flag) * (WALK_BYTES / flag);
}

/** Compares each tail with the text, as far as SHALLOW_DEPTH. */
function compareTails(image: Image, end: u32): void {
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
      i16x8.eq(first, v128.load(position << 1, LOWERED)),
      i16x8.eq(second, v128.load(position << 1, LOWERED + 16)),
    );
    const needed = min(keywordLength, SHALLOW_DEPTH) - depth;
    const agrees = u32(ctz(~i8x16.bitmask(equal))) >= needed;
    store<u64>(nextHit, load<u64>(walk) + u64(needed * ONE_STEP));
    nextHit += usize(u32(agrees) & u32(keywordLength <= SHALLOW_DEPTH)) * WALK_BYTES;
    if (u32(agrees) & u32(keywordLength >= SHALLOW_DEPTH)) plantSeed(position + needed, cell, end);
  }
  hitsEnd = nextHit;
}

/** Takes each of CANDIDATES through the jump table. */
function startWalks(image: Image, candidateCount: u32): void {
  const jumps = image.at(image.jumpsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const classCount = image.classCount;
  const depth = image.jumpDepth;
  for (let i: u32 = 0; i < candidateCount; i++) {
    const position = u32(load<u16>(i << 1, CANDIDATES));
    store<u32>(i * WALK_BYTES, position + depth * ONE_STEP, WALKS);
    store<u32>(i * WALK_BYTES, classAt(LOWERED + (position << 1), classes, unitLimit), WALKS + WALK_CELL);
  }
  const startedEnd = WALKS + candidateCount * WALK_BYTES;
  // Until it has a cell, a walk holds its index there.
  for (let left = depth - 1; left !== 0; left--) {
    const text = LOWERED - (left << 1);
    for (let walk = WALKS; walk < startedEnd; walk += WALK_BYTES) {
      const unitClass = classAt(text + (u32(load<u16>(walk)) << 1), classes, unitLimit);
      store<u32>(walk, load<u32>(walk, WALK_CELL) * classCount + unitClass, WALK_CELL);
    }
  }
  let nextWalk = WALKS;
  let nextTail = TAIL_WALKS;
  let nextHit = hits;
  for (let walk = WALKS; walk < startedEnd; walk += WALK_BYTES) {
    const entry = load<u32>(jumps + (load<u32>(walk, WALK_CELL) << 2));
    const stepped = (u64(entry >> PAYLOAD_SHIFT) << 32) | load<u32>(walk);
    nextWalk = inline.always(keepIf(nextWalk, stepped, entry, BRANCH));
    nextTail = inline.always(keepIf(nextTail, stepped, entry, TAIL));
    nextHit = inline.always(keepIf(nextHit, stepped, entry, TERMINAL));
  }
  walksEnd = nextWalk;
  tailsEnd = nextTail;
  hitsEnd = nextHit;
}

/** Moves each walk one level down. */
function stepWalks(image: Image): void {
  const cells = image.at(image.cellsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const end = walksEnd;
  let nextWalk = WALKS;
  let nextTail = tailsEnd;
  let nextHit = hitsEnd;
  for (let walk = WALKS; walk < end; walk += WALK_BYTES) {
    const cell = load<u32>(walk, WALK_CELL);
    const unitClass = classAt(LOWERED + (u32(load<u16>(walk)) << 1), classes, unitLimit);
    const child = (load<u32>(cells + (cell << CELL_SHIFT), CELL_LINK) >> PAYLOAD_SHIFT) + unitClass;
    const address = cells + (child << CELL_SHIFT);
    const flags = select<u32>(load<u32>(address, CELL_LINK), 0, load<u32>(address) === cell);
    const stepped = (u64(child) << 32) | (load<u32>(walk) + ONE_STEP);
    nextWalk = inline.always(keepIf(nextWalk, stepped, flags, BRANCH));
    nextTail = inline.always(keepIf(nextTail, stepped, flags, TAIL));
    nextHit = inline.always(keepIf(nextHit, stepped, flags, TERMINAL));
  }
  walksEnd = nextWalk;
  tailsEnd = nextTail;
  hitsEnd = nextHit;
}

/** Whether the walks still under way have taken three steps for every two positions, which prose seldom does. */
function isCrowded(depth: u32, end: u32): bool {
  return (u32(walksEnd - WALKS) / WALK_BYTES) * depth * 2 > end * 3;
}

/**
 * Walks from each of CANDIDATES. Walks that spell a keyword go to `hits` and are counted; those that reach
 * SHALLOW_DEPTH by `end` become seeds, whether or not that is a keyword.
 */
export function walkCandidates(image: Image, candidateCount: u32, end: u32): i32 {
  const hitsLimit = hits + capacity * WALK_BYTES;
  let firstSharedHit: usize = 0;
  startWalks(image, candidateCount);
  for (let depth = image.jumpDepth; ; depth++) {
    const unfinishedBytes = walksEnd - WALKS + (tailsEnd - TAIL_WALKS);
    // Only a damaged cell is both a branch and a tail; this keeps such walks inside their list.
    if (unfinishedBytes > candidateCount * WALK_BYTES) unreachable();
    // Each walk, here or in a tail, can add one hit.
    if (hitsEnd + unfinishedBytes > hitsLimit) return OVERFLOW;
    if (depth === SHALLOW_DEPTH || walksEnd === WALKS) break;
    if (firstSharedHit === 0 && isCrowded(depth, end)) {
      walksEnd = setRepeatsAside(walksEnd, end);
      firstSharedHit = hitsEnd;
    }
    stepWalks(image);
  }
  for (let walk = WALKS; walk < walksEnd; walk += WALK_BYTES) {
    plantSeed(load<u16>(walk), load<u32>(walk, WALK_CELL), end);
  }
  compareTails(image, end);
  if (firstSharedHit !== 0) {
    shareSeeds(end);
    hitsEnd = shareHits(firstSharedHit, hitsEnd, hitsLimit);
    if (hitsEnd > hitsLimit) return OVERFLOW;
  }
  return i32((hitsEnd - hits) / WALK_BYTES);
}
