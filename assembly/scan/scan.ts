// Scans one window: lowercase, filter, then the walks and the deep run, or the dense automaton.
import { findCandidates } from '../filter/candidates';
import { DeepState, Image } from '../image';
import { BASE_STATE, FILLER_UNIT, PATCH_STATE, RAW, TEXT_START } from '../layout';
import { prepareText } from '../text/prepare';
import { longestPending, runDeep } from './deep';
import { runDense } from './dense';
import { orderHits } from './order';
import { dropRemoved, hasAdditions, Patch, sharesFilter } from './patch';
import { matches, mergeSpare, spare } from './results';
import { clearSeeds, hasSeeds } from './seeds';
import { walkCandidates } from './walk';

/** An image above this size does not fit in the L2 cache, which makes each dense step slow. */
const CACHED_BYTES: u32 = 2 << 20;

/** Whether so many positions are candidates that walking costs more than the dense automaton does. */
function prefersDense(image: Image, candidateCount: u32, positions: u32): bool {
  const eighths: u32 = image.byteLength <= CACHED_BYTES ? 2 : 6;
  return image.rowsOffset !== 0 && candidateCount * 8 > positions * eighths;
}

/** Merges the deep matches of `image` into the `count` matches so far. */
function addDeep(image: Image, state: DeepState, count: i32, end: u32, firstId: u32): i32 {
  if (!hasSeeds && state.cell === 0) return count;
  const deepCount = runDeep(image, state, end);
  clearSeeds(end);
  return mergeSpare(count, deepCount, firstId);
}

/** Finds the matches that end in the prepared text, from CANDIDATES and the states in the carry. */
function scanPrepared(image: Image, patch: Patch, candidateCount: u32, from: u32, end: u32): i32 {
  const state = changetype<DeepState>(BASE_STATE);
  if (candidateCount === 0 && state.cell === 0 && !hasAdditions(patch)) return 0;
  let count: i32;
  if (prefersDense(image, candidateCount, end - from)) {
    count = runDense(image, state, from, end);
  } else {
    count = orderHits(walkCandidates(image, candidateCount, end), end, matches);
    count = addDeep(image, state, count, end, 0);
  }
  count = dropRemoved(patch, count);
  if (!hasAdditions(patch) || count < 0) return count;

  if (!sharesFilter(image, patch)) candidateCount = findCandidates(patch.image, from, end);
  const added = orderHits(walkCandidates(patch.image, candidateCount, end), end, spare);
  count = mergeSpare(count, added, patch.firstId);
  return addDeep(patch.image, changetype<DeepState>(PATCH_STATE), count, end, patch.firstId);
}

/** Makes the next scan begin a text. */
function forgetCarry(): void {
  changetype<DeepState>(BASE_STATE).cell = 0;
  changetype<DeepState>(PATCH_STATE).cell = 0;
  store<u16>((TEXT_START - 1) << 1, FILLER_UNIT, RAW);
}

/**
 * Finds the matches that end in the `unitCount` units at RAW_TEXT, and returns their number or OVERFLOW. `patch`
 * may be 0. With `resumes`, the text continues from the carry, whose states are then moved to the window's end.
 */
export function scanWindow(address: usize, patch: usize, unitCount: u32, resumes: bool): i32 {
  return scanCandidates(address, patch, filterWindow(address, unitCount, resumes), unitCount, resumes);
}

/** The first half of `scanWindow`. It lists CANDIDATES and counts them, and the caller may then drop some. */
export function filterWindow(address: usize, unitCount: u32, resumes: bool): u32 {
  const image = changetype<Image>(address);
  const from = resumes ? 0 : TEXT_START;
  if (!resumes) forgetCarry();
  prepareText(from, TEXT_START + unitCount, image.caseSensitive !== 0);
  return findCandidates(image, from, TEXT_START + unitCount);
}

/** The second half. */
export function scanCandidates(
  address: usize,
  patch: usize,
  candidateCount: u32,
  unitCount: u32,
  resumes: bool,
): i32 {
  const from = resumes ? 0 : TEXT_START;
  return scanPrepared(
    changetype<Image>(address),
    changetype<Patch>(patch),
    candidateCount,
    from,
    TEXT_START + unitCount,
  );
}

/** The length, at most `limit`, of the longest suffix of the carried text that could still become a match. */
export function pendingLength(address: usize, patchAddress: usize, limit: u32): u32 {
  const image = changetype<Image>(address);
  const patch = changetype<Patch>(patchAddress);
  prepareText(0, TEXT_START, image.caseSensitive !== 0);
  const pending = longestPending(image, changetype<DeepState>(BASE_STATE), limit);
  return hasAdditions(patch)
    ? max(pending, longestPending(patch.image, changetype<DeepState>(PATCH_STATE), limit))
    : pending;
}
