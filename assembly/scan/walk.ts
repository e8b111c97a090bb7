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
import { CANDIDATES, LOWERED, SEED_CELLS, SHALLOW_DEPTH, TAIL_WALKS, WALKS } from '../layout';
import { setRepeatsAside, shareHits, shareSeeds } from './repeats';
import { capacity, hits, OVERFLOW, WALK_BYTES, WALK_CELL, WALK_DEPTH } from './results';
import { plantSeed } from './seeds';

/** Added to a walk, moves it one unit on and one level down. */
const ONE_STEP: u32 = 0x10001;

/** The ends of the three lists that a walk goes to by the flags of its cell: WALKS, TAIL_WALKS and `hits`. */
let walksEnd: usize = 0;
let tailsEnd: usize = 0;
let hitsEnd: usize = 0;

/** u32 by walk: the jump or the cell that it reads next. No seed has been planted yet, so their room is free. */
const TARGETS: usize = SEED_CELLS;
const MAX_UNPREFETCHED_BYTES: u32 = 1 << 20;

/**
 * A processor overlaps only the cache misses of its next hundred or so instructions, which is a few steps. So in a
 * large image, a loop that does nothing else loads each address first. An unused load stays, since it could trap.
 */
function needsPrefetch(image: Image): bool {
  return image.byteLength > MAX_UNPREFETCHED_BYTES;
}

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
  if (needsPrefetch(image)) {
    for (let walk = TAIL_WALKS; walk < tailsEnd; walk += WALK_BYTES) {
      load<u8>(image.tailHeaderAddress(image.linkOf(load<u32>(walk, WALK_CELL))));
    }
  }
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

/** Takes each of CANDIDATES, of which there is at least one, through the jump table. */
function startWalks(image: Image, candidateCount: u32): void {
  const jumps = image.at(image.jumpsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const depth = image.jumpDepth;
  const listBytes = candidateCount << 1;
  let at: u32;
  let level: u32 = 0;
  do {
    const text = LOWERED + (level << 1);
    // The first digit of an index discards what was there.
    const radix = level === 0 ? 0 : image.classCount;
    at = 0;
    do {
      const unitClass = classAt(text + (u32(load<u16>(at, CANDIDATES)) << 1), classes, unitLimit);
      store<u32>(at << 1, load<u32>(at << 1, TARGETS) * radix + unitClass, TARGETS);
      at += 2;
    } while (at < listBytes);
  } while (++level < depth);

  let nextWalk = WALKS;
  let nextTail = TAIL_WALKS;
  let nextHit = hits;
  at = 0;
  do {
    const entry = load<u32>(jumps + (load<u32>(at << 1, TARGETS) << 2));
    const stepped = (u64(entry >> PAYLOAD_SHIFT) << 32) | (u32(load<u16>(at, CANDIDATES)) + depth * ONE_STEP);
    nextWalk = inline.always(keepIf(nextWalk, stepped, entry, BRANCH));
    nextTail = inline.always(keepIf(nextTail, stepped, entry, TAIL));
    nextHit = inline.always(keepIf(nextHit, stepped, entry, TERMINAL));
    at += 2;
  } while (at < listBytes);
  walksEnd = nextWalk;
  tailsEnd = nextTail;
  hitsEnd = nextHit;
}

/** Moves each walk, of which there is at least one, one level down. */
function stepWalks(image: Image): void {
  const cells = image.at(image.cellsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const listBytes = u32(walksEnd - WALKS) >> 1;
  let at: u32 = 0;
  do {
    const unitClass = classAt(LOWERED + (u32(load<u16>(at << 1, WALKS)) << 1), classes, unitLimit);
    const link = load<u32>(cells + (load<u32>(at << 1, WALKS + WALK_CELL) << CELL_SHIFT), CELL_LINK);
    store<u32>(at, (link >> PAYLOAD_SHIFT) + unitClass, TARGETS);
    at += 4;
  } while (at < listBytes);

  if (needsPrefetch(image)) {
    at = 0;
    do {
      load<u32>(cells + (load<u32>(at, TARGETS) << CELL_SHIFT));
      at += 4;
    } while (at < listBytes);
  }

  let nextWalk = WALKS;
  let nextTail = tailsEnd;
  let nextHit = hitsEnd;
  at = 0;
  do {
    const child = load<u32>(at, TARGETS);
    const address = cells + (child << CELL_SHIFT);
    const isChild = load<u32>(address) === load<u32>(at << 1, WALKS + WALK_CELL);
    const flags = select<u32>(load<u32>(address, CELL_LINK), 0, isChild);
    const stepped = (u64(child) << 32) | (load<u32>(at << 1, WALKS) + ONE_STEP);
    nextWalk = inline.always(keepIf(nextWalk, stepped, flags, BRANCH));
    nextTail = inline.always(keepIf(nextTail, stepped, flags, TAIL));
    nextHit = inline.always(keepIf(nextHit, stepped, flags, TERMINAL));
    at += 4;
  } while (at < listBytes);
  walksEnd = nextWalk;
  tailsEnd = nextTail;
  hitsEnd = nextHit;
}

/** Whether the unfinished walks have taken over 1.5 steps a position: a sign of repetitive text. */
function isCrowded(depth: u32, end: u32): bool {
  return (u32(walksEnd - WALKS) / WALK_BYTES) * depth * 2 > end * 3;
}

/**
 * Walks from each of CANDIDATES. Walks that spell a keyword go to `hits` and are counted; those that reach
 * SHALLOW_DEPTH by `end` become seeds, whether or not that is a keyword.
 */
export function walkCandidates(image: Image, candidateCount: u32, end: u32): i32 {
  if (candidateCount === 0) return 0;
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
