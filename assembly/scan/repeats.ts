// Repetitive text makes the same walk again and again. Two walks over the same SHALLOW_DEPTH units give the same hits,
// so only the first goes on, and its results are then copied along a chain to the others.
import {
  LATEST_START_BITS,
  LATEST_STARTS,
  LOWERED,
  NARROW,
  NEXT_REPEAT,
  SHALLOW_DEPTH,
  WALKS,
} from '../layout';
import { WALK_BYTES, WALK_DEPTH } from './results';
import { isSeed, plantSeed, seedAt } from './seeds';

const HASH_MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** Until a repeat is found, only TRIAL_WALKS of every TRIAL_INTERVAL walks are checked. */
const TRIAL_WALKS: u32 = 24;
const TRIAL_INTERVAL: u32 = 256;

function startOf(walk: usize): u32 {
  return u32(load<u16>(walk)) - u32(load<u16>(walk, WALK_DEPTH));
}

function nextRepeat(start: u32): u32 {
  return load<u16>(start << 1, NEXT_REPEAT);
}

function readAlike(first: u32, second: u32): bool {
  return !v128.any_true(
    v128.or(
      v128.xor(v128.load(first << 1, LOWERED), v128.load(second << 1, LOWERED)),
      v128.xor(v128.load(first << 1, LOWERED + 16), v128.load(second << 1, LOWERED + 16)),
    ),
  );
}

/** Chains `start` to the latest walk over the same units. False when none is known. */
function chainToEarlier(start: u32): bool {
  const hash = (load<u64>(start, NARROW) + rotl(load<u64>(start, NARROW + 8), 5)) * HASH_MULTIPLIER;
  const slot = LATEST_STARTS + (usize(hash >> (64 - LATEST_START_BITS)) << 1);
  const earlier = u32(load<u16>(slot));
  store<u16>(slot, start);
  if (earlier === 0 || !readAlike(earlier, start)) return false;
  store<u16>(earlier << 1, start, NEXT_REPEAT);
  return true;
}

/** Takes repeats out of WALKS, which is in order of position, and returns its new end. */
export function setRepeatsAside(walksEnd: usize, end: u32): usize {
  memory.fill(NEXT_REPEAT, 0, end << 1);
  memory.fill(LATEST_STARTS, 0, 2 << LATEST_START_BITS);
  let kept = WALKS;
  let keptInARow: u32 = 0;
  for (let walk = WALKS; walk < walksEnd; walk += WALK_BYTES) {
    if (keptInARow % TRIAL_INTERVAL < TRIAL_WALKS && chainToEarlier(startOf(walk))) {
      keptInARow = 0;
    } else {
      store<u64>(kept, load<u64>(walk));
      kept += WALK_BYTES;
      keptInARow++;
    }
  }
  return kept;
}

/**
 * Copies each hit from `firstHit` on to the next repeat of its walk; the loop then copies the copies too.
 * Returns the new end of the hits, which is past `hitsLimit` if they do not fit.
 */
export function shareHits(firstHit: usize, hitsEnd: usize, hitsLimit: usize): usize {
  let nextHit = hitsEnd;
  for (let hit = firstHit; hit < nextHit && nextHit <= hitsLimit; hit += WALK_BYTES) {
    const start = startOf(hit);
    if (nextRepeat(start) === 0) continue;
    store<u64>(nextHit, load<u64>(hit) + u64(nextRepeat(start) - start));
    nextHit += WALK_BYTES;
  }
  return nextHit;
}

/** A chain only leads forward, so one pass takes a seed to all its repeats. */
export function shareSeeds(end: u32): void {
  for (let position = SHALLOW_DEPTH; position < end; position++) {
    const repeat = nextRepeat(position - SHALLOW_DEPTH);
    if (repeat !== 0 && isSeed(position)) plantSeed(repeat + SHALLOW_DEPTH, seedAt(position), end);
  }
}
