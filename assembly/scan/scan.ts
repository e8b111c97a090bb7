// Scans one window: lowercase, filter, then the walks and the deep run, or the dense automaton.
import { findCandidates } from '../filter';
import { DeepState, Image, REMOVED } from '../image';
import { BASE_STATE, FILLER_UNIT, PATCH_STATE, RAW, TEXT_START } from '../layout';
import { prepareText } from '../text/prepare';
import { longestPending, runDeep } from './deep';
import { runDense } from './dense';
import { base, hasAdditions, hasRemovals, patch, sharesFilter } from './installed';
import { orderHits } from './order';
import { matchAt, matches, mergeSpare, spare, writeMatch } from './results';
import { clearSeeds, hasSeeds } from './seeds';
import { walkCandidates } from './walk';

/** An image above this size has left the processor's second cache, and each dense step waits on the third. */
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

function dropRemoved(count: i32): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const match = matchAt(matches, i);
    if (base().linkOf(match.id) & REMOVED) continue;
    if (kept !== i) writeMatch(matches, kept, match.end, match.length, match.id);
    kept++;
  }
  return kept;
}

/**
 * Finds the matches that end in the `unitCount` units at RAW_TEXT, and returns their number or OVERFLOW.
 * With `resumes`, the text continues from the carry, whose states are then moved to the end of the window.
 */
export function scanWindow(unitCount: u32, resumes: bool): i32 {
  const from = resumes ? 0 : TEXT_START;
  const end = TEXT_START + unitCount;
  const image = base();
  const state = changetype<DeepState>(BASE_STATE);
  const patchState = changetype<DeepState>(PATCH_STATE);
  if (!resumes) {
    state.cell = 0;
    patchState.cell = 0;
    store<u16>((TEXT_START - 1) << 1, FILLER_UNIT, RAW);
  }
  prepareText(from, end, image.caseSensitive !== 0);

  let candidateCount = findCandidates(image, from, end);
  if (candidateCount === 0 && state.cell === 0 && !hasAdditions) return 0;
  let count: i32;
  if (prefersDense(image, candidateCount, end - from)) {
    count = runDense(image, state, from, end);
  } else {
    count = orderHits(walkCandidates(image, candidateCount, end), end, matches);
    count = addDeep(image, state, count, end, 0);
  }
  if (hasRemovals && count > 0) count = dropRemoved(count);
  if (hasAdditions && count >= 0) {
    if (!sharesFilter) candidateCount = findCandidates(patch(), from, end);
    const added = orderHits(walkCandidates(patch(), candidateCount, end), end, spare);
    count = addDeep(patch(), patchState, mergeSpare(count, added, image.cellCount), end, image.cellCount);
  }
  return count;
}

/** The length, at most `limit`, of the longest suffix of the carried text that could still become a match. */
export function pendingLength(limit: u32): u32 {
  prepareText(0, TEXT_START, base().caseSensitive !== 0);
  const pending = longestPending(base(), changetype<DeepState>(BASE_STATE), limit);
  return hasAdditions
    ? max(pending, longestPending(patch(), changetype<DeepState>(PATCH_STATE), limit))
    : pending;
}
