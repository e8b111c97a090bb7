// Decides whether a stretch of the text that has a keyword's skeleton is that keyword, and where it starts and ends.
import { lowerBlock } from '../../text/lowercase';
import {
  AS_WRITTEN,
  BARE,
  BARE_ID_SHIFT,
  CHECKED_GROUPS,
  FORM_HEADER_BYTES,
  Form,
  IN_ANY_CASE,
  IS_NATIVE,
  Lexicon,
  MAX_GROUP_LETTERS,
  STARTS_GROUP,
} from '../lexicon';
import { contractsAt, readLetters } from '../read/letters';
import { ATTACHES_MARKS, entryOf, isSimple, table, tableHas } from '../read/table';
import { APOSTROPHE, ATTACHED, LETTER, REPEATS } from '../read/tokens';
import { holdFrom, isInsideWord, report, unsettle } from '../report';
import {
  ends,
  letterAt,
  ONE_UNIT,
  placeOf,
  positionOf,
  source,
  sourceLength,
  starts,
  unitAt,
} from '../workspace';
import {
  alignEdge,
  alignedTo,
  alignsWhole,
  beginAlignment,
  canCross,
  crossedSpace,
  hasFarStop,
  MIN_SPELLED_OUT,
  mayBeSpelledOut,
  NO_STAR,
  SPELLED_OUT,
  starPosition,
  UNSPACED,
} from './align';
import { forgetEdges, joinedEdge, lastCopy, NO_EDGE, widen } from './edges';
import {
  canRead,
  formHas,
  formLetters,
  groupSize,
  hasTraits,
  ownGapBefore,
  traitsOf,
  useForm,
  writtenUnit,
} from './form';

/** Of the alignments that start in one group, one at a time may be longer than this, so that they take linear time. */
const SHORT_ALIGNMENT: i32 = 2 * MAX_GROUP_LETTERS;

/** More text can add to the stretch's last letter, or turn it into another. */
let isOpen = false;
let mayFuse = false;

/** Lists a group's letters and counts them. 0 when there is no room. */
function readGroup(group: u32): i32 {
  forgetEdges();
  return readLetters(placeOf(group), placeOf(group + 1));
}

/**
 * The common case: letters of one unit each, with nothing between them, and after them nothing that is attached.
 * Gives the number of units if the stretch is so, or 0.
 */
function plainLengthOf(first: u32, last: u32): u32 {
  const start = positionOf(first);
  const next = positionOf(last + 1);
  const isWhole = ((placeOf(first) | placeOf(last + 1)) & (ONE_UNIT - 1)) === 0;
  if (!isWhole || isOpen || starPosition !== NO_STAR || next - start > CHECKED_GROUPS) return 0;
  let end = start;
  while (end < next && isSimple(entryOf(unitAt(end))) && entryOf(unitAt(end)) & LETTER) end++;
  for (let at = end; at < next; at++) {
    const entry = entryOf(unitAt(at));
    if (!isSimple(entry) || entry & (LETTER | ATTACHED)) return 0;
  }
  return end - start;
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

/** The span that the current form last reported. The cores in a run of copies all give the same one. */
let lastStart: u32 = 0;
let lastEnd: u32 = 0;
/** A match was refused for a space that only another way to align it may have crossed. */
let mayBeUnspaced = false;

/** Reports a match with this end for each of the `startCount` entries of `starts`: the start, and that of the core. */
function reportEnd(end: u32, coreEnd: u32, startCount: i32, isLong: bool): void {
  for (let i = 0; i < startCount; i++) {
    const start = load<u32>(starts + (i << 3));
    const coreStart = load<u32>(starts + (i << 3), 4);
    const leavesStarOut = starPosition !== NO_STAR && (starPosition < coreStart || starPosition >= coreEnd);
    if (leavesStarOut || (start === lastStart && end === lastEnd)) continue;
    lastStart = start;
    lastEnd = end;
    // "Push it" does not hold "shit", whatever the boundary rule.
    if (crossedSpace && isInsideWord(start)) mayBeUnspaced = true;
    else report(start, end, coreStart, coreEnd, isLong);
  }
}

/** Reports the matches for each of the `stopCount` letters in `ends`, of the `count` that the last group has. */
function reportEnds(stopCount: i32, count: i32, startCount: i32, first: u32, last: u32): void {
  const isLong = last - first >= CHECKED_GROUPS;
  for (let i = 0; i < stopCount; i++) {
    const core = load<i32>(ends + (i << 2));
    const end = widen(core, count, true);
    const coreEnd = letterAt(core).end;
    const mayGrow =
      letterAt(lastCopy).end === sourceLength &&
      (tableHas(ATTACHES_MARKS) || (letterAt(core).token & REPEATS) !== 0);
    const mayMove = hasFarStop && i === stopCount - 1 && alignedTo === count;
    if (isOpen && (mayGrow || mayFuse || mayMove)) unsettle(positionOf(first), coreEnd);
    if (end !== NO_EDGE) reportEnd(end, coreEnd, startCount, isLong);
    if (joinedEdge !== NO_EDGE) reportEnd(joinedEdge, coreEnd, startCount, isLong);
  }
}

function addStart(start: u32, core: i32, count: i32): i32 {
  if (start === NO_EDGE || (count > 0 && start === load<u32>(starts + ((count - 1) << 3)))) return count;
  store<u32>(starts + (count << 3), start);
  store<u32>(starts + (count << 3), letterAt(core).start, 4);
  return count + 1;
}

/** Adds the starts that a core's first letter gives to the `count` in `starts`, and counts them. */
function addStarts(core: i32, count: i32): i32 {
  const added = addStart(widen(core, 0, false), core, count);
  return addStart(joinedEdge, core, added);
}

/** A keyword that is all copies of one letter can lie anywhere in the group, and many times. */
function verifyWithinGroup(group: u32): void {
  const count = readGroup(group);
  for (let core = 0, furthest = 0; core + formLetters <= count; core++) {
    const limit = core + SHORT_ALIGNMENT < furthest ? core + SHORT_ALIGNMENT : count;
    const stopCount = alignEdge(core, 1, limit, 0, formLetters, ends);
    furthest = max(furthest, alignedTo);
    if (stopCount > 0) reportEnds(stopCount, count, addStarts(core, 0), group, group);
  }
}

/** The t of "isn't it" is no start of a word. */
function followsContraction(position: u32): bool {
  const before = entryOf(unitAt(position - 1));
  return (before & (LETTER | APOSTROPHE)) === APOSTROPHE && contractsAt(position - 1);
}

function verifyGroups(first: u32, last: u32): void {
  let count = readGroup(first);
  let size = groupSize(0);
  if (count === 0) return;
  const isContracted = count === 1 && followsContraction(positionOf(first));
  let startCount = 0;
  for (let i = 0, stopCount = alignEdge(count - 1, -1, count, size - 1, size, ends); i < stopCount; i++)
    startCount = addStarts(load<i32>(ends + (i << 2)), startCount);
  if (startCount === 0) return;

  let index = size;
  for (let group = first + 1; ; group++) {
    const isProse =
      isContracted && group === first + 1 && letterAt(count).separators > 0 && ownGapBefore(index) === 0;
    if (group - first === CHECKED_GROUPS - 1 && group < last) group = last;
    else if (!canCross(count, index, positionOf(group) === letterAt(count - 1).start, isProse)) return;
    size = groupSize(index);
    if (group === last) break;
    count = readGroup(group);
    if (count === 0 || !alignsWhole(count, index, size)) return;
    index += size;
  }
  // Copies that are still to come may complete the last group.
  if (isOpen && size > 1) holdFrom(positionOf(first));
  count = readGroup(last);
  if (count > 0) reportEnds(alignEdge(0, 1, count, index, size, ends), count, startCount, first, last);
}

function verifyInMode(first: u32, last: u32, mode: u32): void {
  for (let each = mode; ; each |= UNSPACED) {
    beginAlignment(each);
    lastEnd = 0;
    mayBeUnspaced = false;
    if (first === last) verifyWithinGroup(first);
    else verifyGroups(first, last);
    if (!mayBeUnspaced) return;
  }
}

function verifyForm(first: u32, last: u32, plainLength: u32): void {
  if (plainLength !== 0 && plainLength <= u32(formLetters)) {
    const start = positionOf(first);
    beginAlignment(0);
    if (plainLength === u32(formLetters) && (!hasTraits() || isPlainlyForm(first)))
      report(start, start + plainLength, start, start + plainLength, false);
    return;
  }
  if (first === last && isOpen && formLetters > 1) holdFrom(positionOf(first));
  verifyInMode(first, last, 0);
  if (mayBeSpelledOut && formLetters >= MIN_SPELLED_OUT) verifyInMode(first, last, SPELLED_OUT);
}

function isWrittenAt(start: u32): bool {
  for (let i = 0; i < formLetters; i++) {
    const text = source + ((start + i) << 1);
    if ((i & 15) === 0 && formHas(IN_ANY_CASE)) lowerBlock(text, ends);
    if (load<u16>(formHas(IN_ANY_CASE) ? ends + ((i & 15) << 1) : text) !== writtenUnit(i)) return false;
  }
  return true;
}

/** Looks for the form's own units from each position of the first group. */
function verifyAsWritten(first: u32): void {
  if (isOpen) holdFrom(positionOf(first));
  const end = min(positionOf(first + 1) + formLetters, sourceLength + 1);
  for (let start = positionOf(first); start + formLetters < end; start++)
    if (isWrittenAt(start)) report(start, start + formLetters, start, start + formLetters, true);
}

// What more text can do to the last letter of a stretch.
export const IS_CLOSED: u32 = 0;
export const MAY_GROW: u32 = 1;
export const MAY_FUSE: u32 = 2;

/** Verifies each form of the chain that begins at `firstLink`, on the skeleton's letters from `first` to `last`. */
export function verify(lexicon: Lexicon, firstLink: u32, first: u32, last: u32, lastLetter: u32): void {
  isOpen = lastLetter !== IS_CLOSED;
  mayFuse = lastLetter === MAY_FUSE;
  const groups = min(last - first + 1, CHECKED_GROUPS);
  const plainLength = table === 0 ? 0 : plainLengthOf(first, last);
  for (let link = firstLink; link !== 0; ) {
    if (link & BARE) {
      useForm(link >> BARE_ID_SHIFT, link & IS_NATIVE, 0, groups);
      link = 0;
    } else {
      const address = changetype<usize>(lexicon) + link;
      const form = changetype<Form>(address);
      if (form.letterCount === 0) useForm(form.id, form.flags, 0, groups);
      else useForm(form.id, form.flags, address + FORM_HEADER_BYTES, form.letterCount);
      link = form.next;
    }
    // With no table, the letters are the source's own units.
    if (table === 0) report(first, last + 1, first, last + 1, true);
    else if (formHas(AS_WRITTEN)) verifyAsWritten(first);
    else verifyForm(first, last, plainLength);
  }
}
