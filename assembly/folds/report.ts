// What a folded search tells the host: its occurrences, and what more text could still change.

import { NEEDS_END, NEEDS_START } from '../rules';
import { AS_WRITTEN, HAS_LEET, IS_NATIVE } from './lexicon';
import {
  FINDS_JOINS,
  kindOfUnit,
  READS_DIGITS,
  READS_LOOK_ALIKES,
  table,
  tableHas,
  variant,
} from './read/table';
import {
  CAPITAL_LETTER,
  CASELESS_LETTER,
  CLASS_MASK,
  DIGIT,
  HANGUL_LETTER,
  SMALL_LETTER,
} from './read/tokens';
import { crossedSpace } from './verify/align';
import {
  beginLooking,
  classBefore,
  hasLeet,
  INSIDE,
  isInCode,
  isMostlyDigits,
  isNativeWord,
  isNumber,
  JOIN,
  sawEnd,
  seamAt,
} from './verify/context';
import { formHas, formId, formLetters } from './verify/form';
import {
  addNote,
  DROPPED_HERE,
  ENDED_HERE,
  hasNote,
  isAsciiLetterOrDigit,
  markFull,
  noteAt,
  Occurrence,
  OUTPUT_BUFFER,
  occurrenceAt,
  outputCapacity,
  READ_OTHERWISE,
  STARTED_HERE,
  source,
  sourceLength,
  status,
  unitAt,
} from './workspace';

// An occurrence's flags, which only a table with joins sets. src/runtime/search/joins.ts reads them.
export const STARTS_AT_JOIN: u32 = JOIN;
export const STARTS_INSIDE: u32 = INSIDE;
const END_SHIFT: u32 = 2;
export const ENDS_AT_JOIN: u32 = JOIN << END_SHIFT;
export const ENDS_INSIDE: u32 = INSIDE << END_SHIFT;
/** It ends inside a Korean word, where particles follow without a space. */
export const ENDS_IN_HANGUL: u32 = 16;
/** It lacks a boundary that it needs, unless it makes a whole word with others. */
export const NEEDS_CHAIN: u32 = 32;
export const PASS_SHIFT: u32 = 6;

const MIN_JOINED_LETTERS = 3;

// Bit `before << 3 | after` says that no rule sees a boundary between characters of these classes.
const LETTERS: u64 = (1 << SMALL_LETTER) | (1 << CAPITAL_LETTER) | (1 << CASELESS_LETTER);
const AFTER_LETTERS: u64 =
  (1 << (SMALL_LETTER << 3)) | (1 << (CAPITAL_LETTER << 3)) | (1 << (CASELESS_LETTER << 3));
const AFTER_DIGIT: u64 = u64(1) << (DIGIT << 3);
const IN_WORD: u64 = (LETTERS | (1 << DIGIT)) * (AFTER_LETTERS | AFTER_DIGIT);
const IN_WORD_WITH_JOINS: u64 =
  ((LETTERS * AFTER_LETTERS) | (AFTER_DIGIT << DIGIT)) & ~(u64(1) << ((SMALL_LETTER << 3) | CAPITAL_LETTER));

export let occurrenceCount: u32 = 0;
/** Occurrences that end here or earlier were reported before. */
export let reportedEnd: u32 = 0;
/** The text before this is only context. */
let earliestStart: u32 = 0;
export let isTextOpen = false;
/** Every occurrence that ends here or earlier is known. */
let settledEnd: u32 = 0;
/** No occurrence that is still to come starts before this. */
let pendingStart: u32 = 0;
/** The same, leaving out the passes that are aside. */
let pendingMainStart: u32 = 0;
/** Some occurrence has ended inside a word. */
export let hasEnds = false;
/** One did so after the starts there had been passed by, so the search must be made again with `isThorough`. */
export let droppedTooSoon = false;
export let isThorough = false;
let hasSearchedText = false;

// Of the pass that is being searched.
export let wordEdges: u32 = 0;
export let findsJoins = false;
let isMainPass = false;
let passBits: u32 = 0;
let inWord: u64 = 0;

export function beginReport(from: u32, alreadyReported: u32, isEnd: bool, triesEveryStart: bool): void {
  occurrenceCount = 0;
  isThorough = triesEveryStart;
  earliestStart = from;
  reportedEnd = alreadyReported;
  isTextOpen = !isEnd;
  settledEnd = pendingStart = pendingMainStart = sourceLength;
  droppedTooSoon = hasEnds = hasSearchedText = false;
}

/** Call after each skeleton. */
export function endSkeleton(): void {
  hasSearchedText = true;
}

export function endReport(): void {
  store<u32>(status, settledEnd);
  store<u32>(status, pendingStart, 4);
  store<u32>(status, pendingMainStart, 8);
}

export function reportFor(passIndex: u32, edges: u32, isMain: bool): void {
  isMainPass = isMain;
  passBits = passIndex << PASS_SHIFT;
  wordEdges = edges;
  findsJoins = edges !== 0 && tableHas(FINDS_JOINS);
  inWord = findsJoins ? IN_WORD_WITH_JOINS : IN_WORD;
}

export function holdFrom(position: u32): void {
  pendingStart = min(pendingStart, position);
  if (isMainPass) pendingMainStart = min(pendingMainStart, position);
}

/** An occurrence that starts at `start`, and ends at `earliestEnd` or later, depends on text to come. */
export function unsettle(start: u32, earliestEnd: u32): void {
  holdFrom(start);
  settledEnd = min(settledEnd, earliestEnd - 1);
}

function isBetween(pairs: u64, position: u32): u32 {
  const units = source + (position << 1);
  const pair =
    ((kindOfUnit(load<u16>(units - 2)) & CLASS_MASK) << 3) | (kindOfUnit(load<u16>(units)) & CLASS_MASK);
  return u32(pairs >> pair) & u32(position < sourceLength);
}

/** 1 where only a chain of occurrences could make a boundary, or 0. It takes no branch. */
export function isInsideWord(position: u32): u32 {
  return inline.always(isBetween(inWord, position));
}

/** Whether an occurrence that starts inside a word could join one before it. */
export function mayJoinAt(position: u32): bool {
  if (!findsJoins) return false;
  addNote(position, position, DROPPED_HERE);
  return isThorough || (noteAt(position) & ENDED_HERE) !== 0;
}

function splitsWord(position: u32): bool {
  if (table !== 0) return isBetween(IN_WORD, position) !== 0;
  return isAsciiLetterOrDigit(unitAt(position - 1)) && isAsciiLetterOrDigit(unitAt(position));
}

/** Whether the span only looks like the keyword because ordinary text was read as a disguise. */
function isFalseAlarm(start: u32, end: u32): bool {
  if (tableHas(READS_DIGITS)) {
    if (isNumber(start, end) || (!formHas(HAS_LEET) && hasLeet(start, end) && isInCode(start, end)))
      return true;
  }
  return tableHas(READS_LOOK_ALIKES) && !formHas(IS_NATIVE) && isNativeWord(start, end);
}

function joinFlags(start: u32, end: u32, coreStart: u32, coreEnd: u32): u32 {
  let flags = seamAt(start, false) | (seamAt(end, true) << END_SHIFT);
  if (flags === 0) return 0;
  const isHangul = classBefore(end) === HANGUL_LETTER;
  // Ordinary text falls apart into short keywords by chance: "10|am", "am|ass", "a mi|stake".
  if (formLetters < MIN_JOINED_LETTERS && !isHangul) return 0;
  if (crossedSpace) flags &= STARTS_AT_JOIN | ENDS_AT_JOIN;
  // The T00:54 of a timestamp is not "toosa".
  if (flags === 0 || (!formHas(HAS_LEET) && tableHas(READS_DIGITS) && isMostlyDigits(coreStart, coreEnd)))
    return 0;
  if (isInCode(start, end)) return 0;
  return flags & ENDS_INSIDE && isHangul ? flags | ENDS_IN_HANGUL : flags;
}

/** Of the current form. With `isLong`, the tests that read the whole span are left out: so long a match is no accident. */
export function report(start: u32, end: u32, coreStart: u32, coreEnd: u32, isLong: bool): void {
  if (end <= reportedEnd || start < earliestStart) return;
  beginLooking();
  let flags = findsJoins && !formHas(AS_WRITTEN) ? joinFlags(start, end, coreStart, coreEnd) : 0;
  const lacksStart = (wordEdges & NEEDS_START) !== 0 && !(flags & STARTS_AT_JOIN) && splitsWord(start);
  const lacksEnd = (wordEdges & NEEDS_END) !== 0 && !(flags & ENDS_AT_JOIN) && splitsWord(end);
  if (lacksStart || lacksEnd) flags |= NEEDS_CHAIN;
  const isDropped =
    (lacksStart && !(flags & STARTS_INSIDE)) ||
    (lacksEnd && !(flags & ENDS_INSIDE)) ||
    (!isLong && ((variant !== 0 && !hasNote(start, end - 1, READ_OTHERWISE)) || isFalseAlarm(start, end)));
  if (sawEnd && isTextOpen) unsettle(start, coreEnd);
  if (isDropped) return;
  if (flags & ENDS_INSIDE) {
    if (!(noteAt(end) & ENDED_HERE) && (hasSearchedText || noteAt(end) & DROPPED_HERE)) droppedTooSoon = true;
    hasEnds = true;
    addNote(coreEnd, end, ENDED_HERE);
  }
  if (flags & STARTS_INSIDE) addNote(start, coreStart, STARTED_HERE);
  if (occurrenceCount === outputCapacity) {
    markFull(OUTPUT_BUFFER);
    return;
  }
  const occurrence = occurrenceAt(occurrenceCount++);
  occurrence.start = start;
  occurrence.end = end;
  occurrence.id = formId;
  occurrence.flags = passBits | flags;
  occurrence.coreStart = coreStart;
  occurrence.coreEnd = coreEnd;
}

/** Whether the occurrence needs a chain, and has an end inside a word that no other touches or still could. */
function isUnchained(occurrence: Occurrence): bool {
  const flags = occurrence.flags;
  if (!(flags & NEEDS_CHAIN)) return false;
  if (flags & STARTS_INSIDE && !hasNote(occurrence.start, occurrence.coreStart, ENDED_HERE)) return true;
  const isFinal = !isTextOpen || (occurrence.end < pendingMainStart && occurrence.end <= settledEnd);
  return (
    (flags & (ENDS_INSIDE | ENDS_IN_HANGUL)) === ENDS_INSIDE &&
    isFinal &&
    !hasNote(occurrence.coreEnd, occurrence.end, STARTED_HERE)
  );
}

/** Most occurrences that need a chain only begin a longer word, as "ass" does "assume". The host need not see those. */
export function dropUnchained(): void {
  let kept: u32 = 0;
  for (let i: u32 = 0; i < occurrenceCount; i++) {
    if (isUnchained(occurrenceAt(i))) continue;
    const from = changetype<usize>(occurrenceAt(i));
    const to = changetype<usize>(occurrenceAt(kept++));
    for (let at: usize = 0; at < offsetof<Occurrence>(); at += 8) store<u64>(to + at, load<u64>(from + at));
  }
  occurrenceCount = kept;
}
