// Some searches can succeed only near certain characters: a variant near those that it reads otherwise, and a lexicon
// of keywords like "c++" near their symbols. Only the regions around such characters are folded and searched again.
import { meetAmbiguity } from '../imports';
import { IS_NOTABLE, isAsciiLetterOrDigit, notes, sourceLength, unitAt } from '../workspace';
import { codePointAt, entryOf, isOwnMark, kindOfUnit, spellingOf, table } from './table';
import { DIGIT, LETTER, MAY_STRAY, NOTABLE, SIMPLE, UNIT_MASK, VARIES } from './tokens';

/** The first notable position from `from` on, or the end of the source. */
function nextNotable(from: u32): u32 {
  for (let block = from; block < sourceLength; block += 16) {
    const lanes = i8x16.bitmask(i8x16.shl(v128.load(notes + block), 7 - ctz(IS_NOTABLE)));
    if (lanes !== 0) return min(block + ctz(lanes), sourceLength);
  }
  return sourceLength;
}

function isPlainLetter(entry: u32): bool {
  return (entry & (SIMPLE | LETTER | NOTABLE)) === (SIMPLE | LETTER);
}

/** False for the digits and marks of ordinary text, which no variant passes over. See `spellingAfter`. */
function mayVary(position: u32, unit: u32): bool {
  if (kindOfUnit(unit) === DIGIT) {
    let before = position - 1;
    while (before < position && unitAt(before) < 0x80 && !isAsciiLetterOrDigit(unitAt(before))) before--;
    const previous = unitAt(before);
    return previous >= 0x80 && (previous >= 0xe00 || !isPlainLetter(entryOf(previous)));
  }
  const previous = entryOf(unitAt(position - 1));
  return !(kindOfUnit(unit) & MAY_STRAY && previous & LETTER && isOwnMark(unit, previous & UNIT_MASK));
}

function ambiguityAt(position: u32): u32 {
  const unit = unitAt(position);
  if ((entryOf(unit) & (SIMPLE | VARIES)) === SIMPLE || !mayVary(position, unit)) return 0;
  return spellingOf(codePointAt(position), 0).ambiguity;
}

/** The first character from `from` on that has one of `anchors` or, with none, that is ambiguous. */
function nextTrigger(from: u32, anchors: u64): u32 {
  let position = nextNotable(from);
  while (position < sourceLength) {
    if (
      anchors === 0
        ? ambiguityAt(position) !== 0
        : (spellingOf(codePointAt(position), 0).symbols & anchors) !== 0
    )
      break;
    position = nextNotable(position + 1);
  }
  return position;
}

/**
 * Goes from `from` by `step`, past `reach` letters or to `limit`. It counts only plain letters, and a run of one
 * letter once, so it never counts more than any variant's skeleton has.
 */
function beyondReach(from: u32, step: i32, reach: u32, limit: u32): u32 {
  let left = reach;
  let previous: u32 = 0;
  for (let position = from; position !== limit; ) {
    position += step;
    const entry = entryOf(unitAt(position));
    const isLetter = isPlainLetter(entry);
    left -= u32(isLetter) & u32((entry & UNIT_MASK) !== previous);
    previous = select<u32>(entry & UNIT_MASK, previous, isLetter);
    if (left === 0) return position;
  }
  return limit;
}

export let regionStart: u32 = 0;
export let regionEnd: u32 = 0;

/**
 * Finds the first region from `from` on, where `longestForm` counts letters. With `includesEnd`, the end of the source
 * counts as a trigger. False if there is no more.
 */
export function findRegion(from: u32, anchors: u64, longestForm: u32, includesEnd: bool): bool {
  // Leaving a character out can make one letter of the two beside it.
  const reach = longestForm + 2;
  let trigger = nextTrigger(from, anchors);
  if (trigger === sourceLength && !includesEnd) return false;
  regionStart = beyondReach(trigger, -1, reach, from);
  regionEnd = sourceLength;
  while (trigger < sourceLength) {
    const next = nextTrigger(trigger + 1, anchors);
    const end = beyondReach(trigger, 1, reach, next);
    if ((next === sourceLength && !includesEnd) || beyondReach(next, -1, reach, end) !== end) {
      regionEnd = end;
      break;
    }
    trigger = next;
  }
  return true;
}

/** Tells the host of the region's ambiguous characters. False if it has none. */
export function meetAmbiguities(): bool {
  let previous: u32 = 0;
  for (let position = nextNotable(regionStart); position < regionEnd; position = nextNotable(position + 1)) {
    const ambiguity = ambiguityAt(position);
    if (ambiguity === 0 || ambiguity === previous) continue;
    meetAmbiguity(table, ambiguity, previous === 0);
    previous = ambiguity;
  }
  return previous !== 0;
}
