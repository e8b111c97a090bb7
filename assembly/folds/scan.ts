// Runs one lexicon's automaton over a skeleton, or over the source itself, and has its hits verified.
import { DeepState } from '../image';
import { BASE_STATE, CANDIDATES, RAW, TEXT_START, WINDOW_UNITS } from '../layout';
import { NEEDS_END, NEEDS_START } from '../rules';
import { matchAt, writeMatch } from '../scan/results';
import { filterWindow, pendingLength, scanCandidates } from './imports';
import { image, lastLetter, letterCount, lexicon, settledLetters, verifyLink } from './passes';
import { table } from './read/table';
import { findsJoins, holdFrom, reportedEnd, wordEdges } from './report';
import { endsInsideWord, mayStartAt, startsInsideWord } from './starts';
import { IS_CLOSED } from './verify/verify';
import { fullBuffer, positionOf, skeleton, source } from './workspace';

/** Where the automaton leaves its hits. */
let hits: usize = 0;

export function useHits(address: usize): void {
  hits = address;
}

/** Most of what a skeleton holds lies inside a word, so those starts are not walked from. Counts the rest. */
function keepWordStarts(candidateCount: u32, origin: u32): u32 {
  let kept: u32 = 0;
  for (let i: u32 = 0; i < candidateCount; i++) {
    const position = u32(load<u16>(i << 1, CANDIDATES));
    store<u16>(kept << 1, position, CANDIDATES);
    kept += inline.always(startsInsideWord(origin + position - TEXT_START)) ^ 1;
  }
  return kept;
}

/** Likewise drops the hits that end inside a word. */
function keepWordEnds(count: i32, origin: u32): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const hit = matchAt(hits, i);
    const last = origin + hit.end - 1;
    writeMatch(hits, kept, hit.end, hit.length, hit.id);
    kept += inline.always(endsInsideWord(last)) ^ 1;
  }
  return kept;
}

function verifyHits(count: i32, origin: u32): void {
  // With no branch between them, the cache misses of these lookups overlap.
  for (let i = 0; i < count; i++) matchAt(hits, i).id = lexicon.firstLink(matchAt(hits, i).id);
  for (let i = 0; i < count && fullBuffer === 0; i++) {
    const hit = matchAt(hits, i);
    const end = origin + hit.end;
    const first = end - hit.length;
    if (table === 0 || (positionOf(end) >= reportedEnd && mayStartAt(first)))
      verifyLink(hit.id, first, end - 1, end);
  }
}

/** Gives the automaton the letters from `from` to `to`, after their lookback. */
function fillWindow(from: u32, to: u32): void {
  const start = (table === 0 ? source : skeleton) + ((from - TEXT_START) << 1);
  for (let at: u32 = 0; at < (to - from + TEXT_START) << 1; at += 16)
    v128.store(at, v128.load(start + at), RAW);
}

function scan(from: u32, to: u32): void {
  const address = changetype<usize>(image);
  // A join may make a boundary of any end, and of any start that follows one.
  const edges = table === 0 || findsJoins ? 0 : wordEdges;
  for (let at = from, size = WINDOW_UNITS; at < to && fullBuffer === 0; ) {
    const length = min(size, to - at);
    const state = load<u64>(BASE_STATE);
    fillWindow(at, at + length);
    let candidateCount = filterWindow(address, length, at !== 0);
    // A lookback that reaches before the skeleton has no places.
    if (edges & NEEDS_START && (at === 0 || at >= TEXT_START))
      candidateCount = keepWordStarts(candidateCount, at);
    const count = scanCandidates(address, 0, candidateCount, length, at !== 0);
    if (count >= 0) {
      if (count > 0) verifyHits(edges & NEEDS_END ? keepWordEnds(count, at) : count, at);
      at += length;
    } else {
      // The automaton's buffers hold all the hits that end with one letter.
      if (length === 1) unreachable();
      store<u64>(BASE_STATE, state);
      size = length >> 1;
    }
  }
}

/** Searches the current pass. */
export function scanPass(): void {
  changetype<DeepState>(BASE_STATE).cell = 0;
  // A letter that may turn into another may go on with whatever the letters before it have begun.
  const settled = settledLetters();
  scan(0, settled);
  if (lastLetter === IS_CLOSED) return;
  fillWindow(settled, settled);
  const pending = settled - pendingLength(changetype<usize>(image), 0, settled);
  holdFrom(table === 0 ? pending : positionOf(pending));
  scan(settled, letterCount);
}
