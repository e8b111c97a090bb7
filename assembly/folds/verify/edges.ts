// Widens the core of a match over the further copies of its first and last letters: "bad" to "bbbaddd".
//
// An edge moves only where it can lose no word boundary. From a word character it moves through word characters, so
// "hi!" leaves out its !. From any other it stops where no word touches, so "a$$pam" still holds the word "$pam".
// Where that leaves it touching a word, it may also stop at a join, so "BigAssShow" holds "Ass".
import { NEEDS_END, NEEDS_START } from '../../rules';
import { tokenAt } from '../read/table';
import { CONTINUED, CONTINUES, REPEATS, SELECTOR, WORD } from '../read/tokens';
import { findsJoins, wordEdges } from '../report';
import { letterAt, runs } from '../workspace';
import { JOIN, seamAt } from './context';
import { canRead, formLetters } from './form';

/** The match would take part of a character: the f of ﬁ. */
export const NO_EDGE: u32 = u32.MAX_VALUE;
const NO_LETTER = -1;
const RUN_KINDS: usize = 8;

/** The copies that an edge last moved over. The cores of a group come in order, so a long run is walked once. */
@unmanaged
class Run {
  first: i32;
  last: i32;
  /** The outermost letter at which the edge may stop, or NO_LETTER. */
  stop: i32;
}

/** There is one for each end of a match, each kind of core, and each test of a stop. */
function runOf(kind: u32): Run {
  return changetype<Run>(runs + kind * offsetof<Run>());
}

export function forgetEdges(): void {
  for (let at: usize = 0; at < RUN_KINDS * offsetof<Run>(); at += 16)
    v128.store(runs + at, i32x4.splat(NO_LETTER));
}

/** Whether the edge can move from a letter onto its neighbour `copy`. */
function runsOn(from: i32, copy: i32, isInWord: bool): bool {
  const later = letterAt(max(from, copy));
  const token = letterAt(copy).token;
  return (
    (token & REPEATS) !== 0 &&
    later.skipped === 0 &&
    !(later.gapTraits & SELECTOR) &&
    (!isInWord || (token & WORD) !== 0) &&
    canRead(token, copy > from ? formLetters - 1 : 0)
  );
}

function isWhole(at: i32, isEnd: bool): bool {
  return !(letterAt(at).token & (isEnd ? CONTINUED : CONTINUES));
}

function edgeOf(at: i32, isEnd: bool): u32 {
  return isEnd ? letterAt(at).end : letterAt(at).start;
}

function touchesWord(at: i32, isEnd: bool): bool {
  return (tokenAt(edgeOf(at, isEnd) - u32(!isEnd)) & WORD) !== 0;
}

function mayStopAt(at: i32, isEnd: bool, isInWord: bool, needsJoin: bool): bool {
  if (!isWhole(at, isEnd)) return false;
  return needsJoin ? seamAt(edgeOf(at, isEnd), isEnd) === JOIN : isInWord || !touchesWord(at, isEnd);
}

/** The last copy that an end was widened over. If that ends the source, more text could move the end. */
export let lastCopy = 0;

/** The outermost copy, from `core` on, at which the edge may stop, or NO_LETTER. */
function outermostStop(core: i32, count: i32, isEnd: bool, needsJoin: bool): i32 {
  const isInWord = (letterAt(core).token & WORD) !== 0;
  const run = runOf((u32(isEnd) << 2) | (u32(isInWord) << 1) | u32(needsJoin));
  if (isEnd) {
    if (core < run.first || core > run.last) {
      run.first = run.last = core;
      while (run.last + 1 < count && runsOn(run.last, run.last + 1, isInWord)) run.last++;
      run.stop = run.last;
      while (run.stop >= core && !mayStopAt(run.stop, true, isInWord, needsJoin)) run.stop--;
    }
    lastCopy = run.last;
    return run.stop >= core ? run.stop : NO_LETTER;
  }
  let first = core;
  while (first > 0 && first !== run.last && runsOn(first, first - 1, isInWord)) first--;
  if (first !== run.last) run.stop = NO_LETTER;
  for (let at = first; at <= core && run.stop === NO_LETTER; at++)
    if (mayStopAt(at, false, isInWord, needsJoin)) run.stop = at;
  run.last = core;
  return run.stop;
}

/** What the last `widen` gives as a second choice: a join among the copies, or NO_EDGE. */
export let joinedEdge: u32 = NO_EDGE;

/** The start or the end of a match whose core has this letter there. Only the first `count` letters are looked at. */
export function widen(core: i32, count: i32, isEnd: bool): u32 {
  const hasNeighbour = isEnd ? core + 1 < count : core > 0;
  let stop = hasNeighbour ? outermostStop(core, count, isEnd, false) : NO_LETTER;
  if (stop === NO_LETTER) stop = core;
  if (isEnd && !hasNeighbour) lastCopy = core;
  joinedEdge = NO_EDGE;
  if (
    stop !== core &&
    findsJoins &&
    wordEdges & (isEnd ? NEEDS_END : NEEDS_START) &&
    touchesWord(stop, isEnd)
  ) {
    const join = outermostStop(core, count, isEnd, true);
    if (join !== NO_LETTER && join !== stop) joinedEdge = edgeOf(join, isEnd);
  }
  return isWhole(stop, isEnd) ? edgeOf(stop, isEnd) : NO_EDGE;
}
