// Some searches can succeed only near certain characters: a variant near those that it reads otherwise, and a lexicon
// of keywords like "c++" near their symbols. Only the regions around such characters are folded and searched again.
import { meetAmbiguity } from '../imports';
import { Lexicon } from '../lexicon';
import { mayMatchAcross } from '../starts';
import { IS_NOTABLE, isAsciiLetterOrDigit, nextNote, sourceLength, unitAt } from '../workspace';
import { codePointAt, entryOf, isOwnMark, kindOfUnit, spellingOf, table } from './table';
import {
  CLASS_MASK,
  DIGIT,
  LETTER,
  MAY_ONLY_VANISH,
  MAY_STRAY,
  NOTABLE,
  SIMPLE,
  UNIT_MASK,
  VARIES,
} from './tokens';

function isPlainLetter(entry: u32): bool {
  return (entry & (SIMPLE | LETTER | NOTABLE)) === (SIMPLE | LETTER);
}

/** False for the digits and marks of ordinary text, which no variant passes over. See `spellingAfter`. */
function mayVary(position: u32, unit: u32): bool {
  if ((kindOfUnit(unit) & CLASS_MASK) === DIGIT) {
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

/** Of all the lexicons that are searched. See `Lexicon`. */
let anchors: u64 = 0;
let anchorNotes: u32 = 0;
let beforeAnchors: u32 = 0;
let afterAnchors: u32 = 0;

/** With no anchors, the triggers are the ambiguous characters, and the skeleton in use is that of the whole text. */
export function clearAnchors(): void {
  anchors = beforeAnchors = afterAnchors = 0;
  anchorNotes = IS_NOTABLE;
}

export function addAnchors(lexicon: Lexicon): void {
  anchors |= lexicon.anchors;
  anchorNotes |= lexicon.anchorNotes;
  beforeAnchors |= lexicon.beforeAnchors;
  afterAnchors |= lexicon.afterAnchors;
}

/** False if the character is plain, is one unit below `limit`, and is not one of `neighbours`. */
function mayBeAmong(neighbours: u32, position: u32, limit: u32): bool {
  const entry = entryOf(unitAt(position));
  if (position >= sourceLength || !isPlainLetter(entry)) return true;
  return (entry & UNIT_MASK) >= limit || ((neighbours >> entry) & 1) !== 0;
}

function isAnchor(position: u32): bool {
  const isOneUnit = (entryOf(unitAt(position)) & (SIMPLE | VARIES)) === SIMPLE;
  if (isOneUnit && !mayBeAmong(beforeAnchors, position - 1, 0x10000)) return false;
  // A later mark may still change a letter beyond ASCII.
  if (isOneUnit && !mayBeAmong(afterAnchors, position + 1, 0x80)) return false;
  return (spellingOf(codePointAt(position), 0).symbols & anchors) !== 0;
}

function isTrigger(position: u32): bool {
  if (anchors !== 0) return isAnchor(position);
  if (ambiguityAt(position) === 0) return false;
  // Most exclamation marks stand between words that make no keyword.
  const mayOnlyVanish = (kindOfUnit(unitAt(position)) & MAY_ONLY_VANISH) !== 0;
  return !mayOnlyVanish || mayMatchAcross(position);
}

/** The first from `from` on, or the end of the source. */
export function nextTrigger(from: u32): u32 {
  let position = nextNote(from, anchorNotes);
  while (position < sourceLength && !isTrigger(position)) position = nextNote(position + 1, anchorNotes);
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
export function findRegion(from: u32, longestForm: u32, includesEnd: bool): bool {
  // Leaving a character out can make one letter of the two beside it.
  const reach = longestForm + 2;
  let trigger = nextTrigger(from);
  if (trigger === sourceLength && !includesEnd) return false;
  regionStart = beyondReach(trigger, -1, reach, from);
  regionEnd = sourceLength;
  while (trigger < sourceLength) {
    const next = nextTrigger(trigger + 1);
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
  for (
    let position = nextNote(regionStart, IS_NOTABLE);
    position < regionEnd;
    position = nextNote(position + 1, IS_NOTABLE)
  ) {
    const ambiguity = ambiguityAt(position);
    if (ambiguity === 0 || ambiguity === previous) continue;
    meetAmbiguity(table, ambiguity, previous === 0);
    previous = ambiguity;
  }
  return previous !== 0;
}
