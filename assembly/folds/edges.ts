// Widens the core of a match over the further copies of its first and last letters: "bad" to "bbbaddd".
//
// An edge moves only where it can lose no word boundary. From a word character it moves through word characters, so
// "hi!" leaves out its !. From any other it stops where no word touches, so "a$$pam" still holds the word "$pam".
import { isHighSurrogate, isLowSurrogate } from '../text/lowercase';
import { canRead, formLetters } from './align';
import { MAX_STRETCH } from './lexicon';
import { codePointAt, firstTokenOf } from './table';
import { CONTINUED, CONTINUES, REPEATS, SELECTOR, WORD } from './tokens';
import { letterAt, runs, source, sourceLength, unitAt } from './workspace';

/** The match would take part of a character: the f of ﬁ. */
export const NO_EDGE: u32 = u32.MAX_VALUE;

/** The letters that an edge last moved over. Cores come in order, so a long run is walked once. */
@unmanaged
class Run {
  first: i32;
  last: i32;
}

/** There is one for each end of a match, and each kind of core. */
function runOf(isEnd: bool, isInWord: bool): Run {
  return changetype<Run>(runs + ((u32(isEnd) << 1) | u32(isInWord)) * offsetof<Run>());
}

export function forgetEdges(): void {
  v128.store(runs, i32x4.splat(-2));
  v128.store(runs, i32x4.splat(-2), 16);
}

/** Whether the edge can move onto `copy`, as the form's letter `index`. Of it and the edge, `later` is the second. */
function runsOn(later: i32, copy: i32, index: i32, isInWord: bool): bool {
  const letter = letterAt(later);
  const token = letterAt(copy).token;
  return (
    (token & REPEATS) !== 0 &&
    letter.skipped === 0 &&
    !(letter.gapTraits & SELECTOR) &&
    (!isInWord || (token & WORD) !== 0) &&
    canRead(token, index)
  );
}

function isWordAt(position: u32): bool {
  if (position >= sourceLength) return false;
  const endsPair = isLowSurrogate(unitAt(position)) && isHighSurrogate(unitAt(position - 1));
  const address = source + ((position - u32(endsPair)) << 1);
  return (firstTokenOf(codePointAt(address, source + (sourceLength << 1))) & WORD) !== 0;
}

export function startOfMatch(core: i32): u32 {
  const isInWord = (letterAt(core).token & WORD) !== 0;
  const known = runOf(false, isInWord);
  const coreStart = letterAt(core).start;
  let first = core;
  while (
    first > 0 &&
    runsOn(first, first - 1, 0, isInWord) &&
    coreStart - letterAt(first - 1).start < MAX_STRETCH
  ) {
    first = first - 1 === known.last ? known.first : first - 1;
  }
  while (coreStart - letterAt(first).start >= MAX_STRETCH) first++;
  known.first = first;
  known.last = core;
  while (
    first < core &&
    (letterAt(first).token & CONTINUES || (!isInWord && isWordAt(letterAt(first).start - 1)))
  )
    first++;
  return letterAt(first).token & CONTINUES ? NO_EDGE : letterAt(first).start;
}

/** How far the last `endOfMatch` looked. If that is the end of the source, more text could move the end. */
export let seenEnd: u32 = 0;

export function endOfMatch(core: i32, count: i32): u32 {
  const isInWord = (letterAt(core).token & WORD) !== 0;
  const known = runOf(true, isInWord);
  const coreStart = letterAt(core).start;
  let last = core >= known.first && core <= known.last ? known.last : core;
  while (
    last + 1 < count &&
    runsOn(last + 1, last + 1, formLetters - 1, isInWord) &&
    letterAt(last + 1).start - coreStart < MAX_STRETCH
  )
    last++;
  while (letterAt(last).start - coreStart >= MAX_STRETCH) last--;
  known.first = core;
  known.last = last;
  seenEnd = limitedEnd(last);
  while (last > core && (letterAt(last).token & CONTINUED || (!isInWord && isWordAt(limitedEnd(last)))))
    last--;
  return letterAt(last).token & CONTINUED ? NO_EDGE : limitedEnd(last);
}

/** A letter takes its marks only as far as its stretch goes. */
function limitedEnd(index: i32): u32 {
  const end = min(letterAt(index).end, letterAt(index).start + MAX_STRETCH);
  return end - u32(end < letterAt(index).end && isLowSurrogate(unitAt(end)));
}
