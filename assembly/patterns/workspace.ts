// The memory that searches write in. All sets in a scanner share it, and only the caches outlast a call.
import { alignTo64 } from '../layout';
import { CACHE_HEADER_BYTES, Cache, emptyCache } from './cache';
import { MATCH_WORDS, RUN_WORDS, TEXT_UNITS, THREAD_WORDS } from './records';

/** The output is drained before a run once it holds this much. */
export const DRAIN_BYTES: u32 = 32 << 10;
/** A match's start, its group's start and end, and a spare lane. */
export const SLOT_BYTES: u32 = 16;

/** u16: the text. */
export let text: usize = 0;
/** A bit for each unit of new text: whether a gate's run ends with it. */
export let gateMarks: usize = 0;
/** Records from the host, and for it. */
export let input: usize = 0;
export let output: usize = 0;
/** The positions that a run's threads remember. Neighbouring threads that agree share a slot. */
export let slots: usize = 0;
export let movedSlots: usize = 0;
/** What a step gives, in u32: threads, where each slot comes from, the patterns that matched, and the looks it took. */
export let nextThreads: usize = 0;
export let nextSources: usize = 0;
export let matchedPatterns: usize = 0;
export let answers: usize = 0;
/** The branches that a step has yet to follow, in pairs of u32. */
export let branches: usize = 0;
/** Two stacks of u32, for look-arounds. */
export let lookWork: usize = 0;
export let lookNext: usize = 0;
/** The keyword engine's list of matches. */
export let literalHits: usize = 0;

/** Apart, since the shared automaton runs single patterns while it is in the middle of a step. */
export let patternCache: Cache = changetype<Cache>(0);
export let sharedCache: Cache = changetype<Cache>(0);

let free: usize = 0;
let patternCacheEnd: usize = 0;

function take(bytes: u32): usize {
  const address = free;
  free = alignTo64(free + bytes + 64);
  return address;
}

/**
 * Lays the workspace out from `start` and returns its end. `patternSize` is the most instructions of one pattern,
 * and `sharedSize` of a shared automaton. Each cache has `cacheBytes` beyond what its largest step needs.
 */
export function placeWorkspace(start: usize, patternSize: u32, sharedSize: u32, cacheBytes: u32): usize {
  const size = max(patternSize, sharedSize);
  const runBytes = (RUN_WORDS + patternSize * THREAD_WORDS) << 2;
  free = start;
  text = take(TEXT_UNITS << 1);
  gateMarks = take(TEXT_UNITS >> 3);
  input = take(runBytes);
  output = take(DRAIN_BYTES + ((TEXT_UNITS * MATCH_WORDS) << 2) + runBytes);
  slots = take(patternSize * SLOT_BYTES);
  movedSlots = take(patternSize * SLOT_BYTES);
  nextThreads = take(size << 2);
  nextSources = take(patternSize << 2);
  matchedPatterns = take(sharedSize << 2);
  answers = take(patternSize << 2);
  branches = take(size << 3);
  lookWork = take(patternSize << 3);
  lookNext = take(patternSize << 2);
  patternCache = changetype<Cache>(take(CACHE_HEADER_BYTES + cacheBytes + patternSize * 64));
  patternCacheEnd = free;
  sharedCache = changetype<Cache>(take(CACHE_HEADER_BYTES + cacheBytes + sharedSize * 64));
  return free;
}

/** Call once the workspace lies where it was last placed. `matches` is the scanning instance's. */
export function useWorkspace(matches: usize): void {
  literalHits = matches;
  patternCache.end = patternCacheEnd;
  sharedCache.end = free;
  emptyCache(patternCache);
  emptyCache(sharedCache);
}
