// Decides whether a stretch of the text that has a keyword's skeleton is that keyword, and where it starts and ends.
import {
  alignEdge,
  alignsWhole,
  canCross,
  canRead,
  formLetters,
  groupBudget,
  groupSize,
  metProse,
  traitsOf,
  useForm,
} from './align';
import { endOfMatch, forgetEdges, NO_EDGE, seenEnd, startOfMatch } from './edges';
import { contractsAt, readLetters } from './letters';
import { CHECKED_GROUPS, MAX_STRETCH, OWN_GAP_SHIFT, STARTS_GROUP } from './lexicon';
import { holdFrom, markFull, report, unsettle } from './report';
import { entryOf, HAS_ATTACHED, tableHas } from './table';
import { APOSTROPHE, ATTACHED, LETTER, REPEATS, SIMPLE } from './tokens';
import { ends, letterAt, ONE_UNIT, placeOf, positionOf, sourceLength, starts, unitAt } from './workspace';

/** Fewer letters, each alone, are as likely to be prose. */
const MIN_SPELLED_OUT = 3;

/** The letter of the skeleton to which more text can add, if there is one, and whether it can turn into another. */
let openLetter: u32 = 0;
let mayFuse = false;

export function setOpenLetter(letter: u32, isBase: bool): void {
  openLetter = letter;
  mayFuse = isBase;
}

/** Lists a group's letters and counts them. 0 when there is no room. */
function readGroup(group: u32): i32 {
  const count = readLetters(placeOf(group), placeOf(group + 1));
  if (count < 0) markFull();
  forgetEdges();
  return max(count, 0);
}

/** The units of the stretch that is being verified, if it is written plainly, or 0. */
let plainLength: u32 = 0;

/**
 * The common case: letters of one unit each, with nothing between them, and after them nothing that is attached.
 * Call this once for a stretch, before `verify` for each of its forms.
 */
export function measureStretch(first: u32, last: u32): void {
  plainLength = 0;
  const start = positionOf(first);
  const next = positionOf(last + 1);
  const isWhole = ((placeOf(first) | placeOf(last + 1)) & (ONE_UNIT - 1)) === 0;
  if (!isWhole || last === openLetter || next - start > CHECKED_GROUPS) return;
  let end = start;
  while (end < next && (entryOf(unitAt(end)) & (SIMPLE | LETTER)) === (SIMPLE | LETTER)) end++;
  for (let at = end; at < next; at++)
    if ((entryOf(unitAt(at)) & (SIMPLE | LETTER | ATTACHED)) !== SIMPLE) return;
  plainLength = end - start;
}

/** Whether a plain stretch, of as many letters as the form, has them in the same groups and readings. */
function isPlainlyForm(first: u32): bool {
  const start = positionOf(first);
  let group = first;
  for (let i = 0; i < formLetters; i++) {
    if (traitsOf(i) & STARTS_GROUP && positionOf(group++) !== start + i) return false;
    if (!canRead(entryOf(unitAt(start + i)), i)) return false;
  }
  return true;
}

/** Reports the match for each end that the last group gives, with each of the `startCount` positions in `starts`. */
function reportEnds(stopCount: i32, count: i32, startCount: i32, first: u32, last: u32, id: u32): void {
  let previousEnd = NO_EDGE;
  for (let i = 0; i < stopCount; i++) {
    const core = load<i32>(ends + (i << 2));
    const end = endOfMatch(core, count);
    const mayGrow =
      seenEnd === sourceLength && (tableHas(HAS_ATTACHED) || (letterAt(core).token & REPEATS) !== 0);
    if (last === openLetter && (mayGrow || mayFuse)) {
      holdFrom(positionOf(first));
      unsettle(min(end, letterAt(core).end));
    }
    if (end === NO_EDGE || end === previousEnd) continue;
    previousEnd = end;
    const isLong = last - first >= CHECKED_GROUPS;
    for (let j = 0; j < startCount; j++) {
      const start = load<u32>(starts + (j << 2));
      if (!isLong || end - start <= (last - first + 1) * MAX_STRETCH) report(start, end, id, isLong);
    }
  }
}

/** A keyword that is all copies of one letter can lie anywhere in the group, and many times. */
function verifyWithinGroup(group: u32, id: u32): void {
  const count = readGroup(group);
  const budget = groupBudget(0, formLetters);
  for (let core = 0; core + formLetters <= count; core++) {
    const stopCount = alignEdge(core, 1, count, 0, formLetters, letterAt(core).start, budget, ends);
    const start = stopCount === 0 ? NO_EDGE : startOfMatch(core);
    if (start === NO_EDGE) continue;
    store<u32>(starts, start);
    reportEnds(stopCount, count, 1, group, group, id);
  }
}

/** Turns the letters in `starts` into distinct positions, and counts those. */
function locateStarts(stopCount: i32): i32 {
  let startCount = 0;
  let previous = NO_EDGE;
  for (let i = 0; i < stopCount; i++) {
    const start = startOfMatch(load<i32>(starts + (i << 2)));
    if (start !== NO_EDGE && start !== previous) store<u32>(starts + (startCount++ << 2), start);
    previous = start;
  }
  return startCount;
}

/** The t of "isn't it" is no start of a word. */
function followsContraction(position: u32): bool {
  const before = entryOf(unitAt(position - 1));
  return (before & (LETTER | APOSTROPHE)) === APOSTROPHE && contractsAt(position - 1);
}

function verifyGroups(first: u32, last: u32, id: u32): void {
  let count = readGroup(first);
  let size = groupSize(0);
  if (count === 0) return;
  const isContracted = count === 1 && followsContraction(positionOf(first));
  const anchor = positionOf(first + 1);
  const startCount = locateStarts(
    alignEdge(count - 1, -1, count, size - 1, size, anchor, groupBudget(0, size), starts),
  );
  if (startCount === 0) return;

  let index = size;
  for (let group = first + 1; ; group++) {
    const gap = letterAt(count);
    const isProse =
      isContracted && group === first + 1 && gap.separators > 0 && traitsOf(index) >> OWN_GAP_SHIFT === 0;
    if (group - first === CHECKED_GROUPS - 1 && group < last) group = last;
    else if (!canCross(gap, index, positionOf(group) === letterAt(count - 1).start, isProse)) return;
    size = groupSize(index);
    if (group === last) break;
    if (positionOf(group + 1) - positionOf(group) > groupBudget(index, size)) return;
    count = readGroup(group);
    if (count === 0 || !alignsWhole(count, index, size)) return;
    index += size;
  }
  // Copies that are still to come may complete the last group.
  if (last === openLetter && size > 1) holdFrom(positionOf(first));
  count = readGroup(last);
  if (count === 0) return;
  const stopCount = alignEdge(0, 1, count, index, size, positionOf(last), groupBudget(index, size), ends);
  reportEnds(stopCount, count, startCount, first, last, id);
}

/** The skeleton's letters from `first` to `last` are those of a form, whose `traits` are 0 if it is bare. */
export function verify(first: u32, last: u32, id: u32, traits: usize, letterCount: u32): void {
  const groups = last - first + 1;
  useForm(traits, traits === 0 ? min(groups, CHECKED_GROUPS) : letterCount, false);
  if (plainLength !== 0 && plainLength <= u32(formLetters)) {
    const isForm = plainLength === u32(formLetters) && (traits === 0 || isPlainlyForm(first));
    if (isForm) report(positionOf(first), positionOf(first) + plainLength, id, false);
    return;
  }
  if (first === last && last === openLetter && formLetters > 1) holdFrom(positionOf(first));
  for (let isSpelledOut = false; ; isSpelledOut = true) {
    if (first === last) verifyWithinGroup(first, id);
    else verifyGroups(first, last, id);
    if (isSpelledOut || !metProse || formLetters < MIN_SPELLED_OUT) return;
    useForm(traits, formLetters, true);
  }
}
