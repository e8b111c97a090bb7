// Runs one pattern over the text around a trigger. A pattern reads each unit at most once.
import { isHighSurrogate, isLowSurrogate } from '../text/lowercase';
import { emptyState, enterState, LISTER, SEARCHER, SLOT_BITS, State, threadsOf } from './automaton';
import { CharSet, MATCH, MAY_END, NO_CHARACTER, OPERATION_MASK, Pattern } from './format';
import { contains, containsAscii, instructionAt, patternAt, setAt, useProgram } from './program';
import {
  KIND_BITS,
  RUN,
  RUN_LAST_START,
  RUN_MAY_END,
  RUN_POSITION,
  RUN_THREADS,
  RUN_WORDS,
  THREAD_WORDS,
} from './records';
import {
  addRecord,
  beginRunReport,
  clearOutput,
  field,
  leaveOpen,
  outputWords,
  reportMatch,
  setField,
  UNSET,
} from './report';
import { skim, skimmedEntry, skimmedState } from './skim';
import { CLOSES, FORGETS, NO_SOURCE, OPENS, SOURCE_SHIFT, STARTS } from './step';
import { ACTION, Action, itemOf, PLAIN, STALLED, stalledState, transition } from './transitions';
import {
  characterAt,
  characterBefore,
  isTextEnd,
  nextFloor,
  setWindow,
  unitAt,
  widthOf,
  windowBase,
  windowEnd,
} from './window';
import { input, movedSlots, nextThreads, SLOT_BYTES, slots, text } from './workspace';

/** A stretch this short is read sooner than it is narrowed by `reachSet`. */
const MAX_UNNARROWED: i32 = 4;

/** The earliest start that a run has been suspended with since `forgetPending`, or else the window's end. */
export let earliestPending: i32 = 0;

export function forgetPending(): void {
  earliestPending = windowEnd;
}

function filledSlot(source: u32, position: i32): v128 {
  let slot =
    (source & STARTS) !== 0
      ? i32x4.replace_lane(i32x4.splat(UNSET), 0, position)
      : v128.load(slots + (source >> SOURCE_SHIFT) * SLOT_BYTES);
  if ((source & (OPENS | CLOSES | FORGETS)) === 0) return slot;
  if ((source & OPENS) !== 0) slot = i32x4.replace_lane(slot, 1, position);
  if ((source & FORGETS) !== 0) slot = i32x4.replace_lane(slot, 2, UNSET);
  return (source & CLOSES) !== 0 ? i32x4.replace_lane(slot, 2, position) : slot;
}

/** Does what a PLAIN or ACTION entry says, and returns the next state. */
function take(entry: u32, index: u32, position: i32, replaces: bool): State {
  if ((entry & PLAIN) !== 0) return changetype<State>(entry - PLAIN);
  const action = changetype<Action>(entry - ACTION);
  if (action.matchSource !== NO_SOURCE)
    reportMatch(index, filledSlot(action.matchSource, position), position, replaces);
  const count = action.count;
  const target = slots + action.keptSlots * SLOT_BYTES;
  if (count === 1) {
    v128.store(target, filledSlot(itemOf(action, 0), position));
    return action.next;
  }
  for (let i: u32 = 0; i < count; i++) {
    v128.store(movedSlots + i * SLOT_BYTES, filledSlot(itemOf(action, i), position));
  }
  for (let at: u32 = 0; at < count * SLOT_BYTES; at += SLOT_BYTES)
    v128.store(target + at, v128.load(movedSlots + at));
  return action.next;
}

/** Reads from `from` until it is past `lastStart` with no thread left, or the text runs out. */
function run(index: u32, first: State, from: i32, lastStart: i32): void {
  const end = windowEnd;
  let state = first;
  let position = from;
  beginRunReport();
  while (true) {
    position = inline.always(skim(state, position, lastStart));
    state = skimmedState;
    if (position >= end || (state.threadCount === 0 && position > lastStart)) break;
    let character = unitAt(position);
    let entry = skimmedEntry;
    if ((entry & ACTION) === 0) {
      character = characterAt(position);
      entry = transition(state, character, position);
      if (entry === STALLED) {
        suspend(index, stalledState, position, end - 1);
        return;
      }
    }
    state = inline.always(take(entry, index, position, true));
    position += widthOf(character);
  }
  if (!isTextEnd) {
    if (position > nextFloor || state.threadCount !== 0) suspend(index, state, position, position - 1);
    else patternAt(index).scannedTo = windowBase + position;
    return;
  }
  if (state.threadCount !== 0) take(transition(state, NO_CHARACTER, position), index, position, true);
  patternAt(index).scannedTo = windowBase + position;
}

/** Reports how far the run has come, so that the next window can take it up. */
function suspend(index: u32, state: State, position: i32, lastStart: i32): void {
  const pattern = patternAt(index);
  const threads = threadsOf(state);
  let count = state.threadCount;
  pattern.scannedTo = windowBase + lastStart + 1;
  if (count !== 0 && (headOf(pattern, load<u32>(threads)) & OPERATION_MASK) === MATCH) {
    // Nothing that follows can change this match, so a stream need not wait.
    reportMatch(index, v128.load(slots), position, true);
    count = 0;
  }
  if (count !== 0) {
    leaveOpen(load<i32>(slots));
    earliestPending = min(earliestPending, load<i32>(slots));
  }
  const record = addRecord(index, RUN, RUN_WORDS + count * THREAD_WORDS);
  let heads: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const thread = load<u32>(threads + (i << 2));
    const slot = v128.load(slots + (thread & ((1 << SLOT_BITS) - 1)) * SLOT_BYTES);
    v128.store(record + ((RUN_WORDS + i * THREAD_WORDS) << 2), i32x4.replace_lane(slot, 3, thread));
    heads |= headOf(pattern, thread);
  }
  setField(record, RUN_POSITION, position);
  setField(record, RUN_LAST_START, lastStart);
  setField(record, RUN_MAY_END, i32((heads & MAY_END) !== 0));
  setField(record, RUN_THREADS, count);
}

function headOf(pattern: Pattern, thread: u32): u32 {
  return instructionAt(pattern.firstPc + (thread >> SLOT_BITS)).head;
}

/** Takes up the run whose record is in the input. The text buffer now begins `shift` units later. */
export function resumeRun(shift: i32): void {
  const index = load<u32>(input) >> KIND_BITS;
  const position = field(input, RUN_POSITION) - shift;
  const count = u32(field(input, RUN_THREADS));
  for (let i: u32 = 0; i < count; i++) {
    const saved = v128.load(input + ((RUN_WORDS + i * THREAD_WORDS) << 2));
    const thread = u32(i32x4.extract_lane(saved, 3));
    const shifts = v128.andnot(i32x4.splat(shift), i32x4.eq(saved, i32x4.splat(UNSET)));
    v128.store(slots + (thread & ((1 << SLOT_BITS) - 1)) * SLOT_BYTES, i32x4.sub(saved, shifts));
    store<u32>(nextThreads + (i << 2), thread);
  }
  const state = enterState(patternAt(index), SEARCHER, count, characterBefore(position));
  run(index, state, position, field(input, RUN_LAST_START) - shift);
}

/** Where the characters of `set` that stand before `end` begin, but not before `limit`. Never inside a pair. */
export function reachBack(set: CharSet, end: i32, limit: i32): i32 {
  const units = text;
  let position = end;
  while (position > limit) {
    const unit = u32(load<u16>(units + ((position - 1) << 1)));
    if (unit < 128) {
      if (!inline.always(containsAscii(set, unit))) break;
      position--;
      continue;
    }
    const character = characterBefore(position);
    if (!contains(set, character) || position - widthOf(character) < limit) break;
    position -= widthOf(character);
  }
  return position;
}

function narrowStart(pattern: Pattern, end: i32, limit: i32): i32 {
  const triggerStart = max(end - pattern.triggerUnits, limit);
  const reached = reachBack(setAt(pattern.triggerSet), end, triggerStart);
  // A pair that lies across the trigger's start is no part of the trigger.
  const isAcross = reached === triggerStart + 1 && characterBefore(reached) > 0xffff;
  return reached > triggerStart && !isAcross ? reached : reachBack(setAt(pattern.reachSet), reached, limit);
}

/** The first start up to `lastStart` that is untried and from which the pattern could read on to `end`, or one past it. */
export function firstPossibleStart(index: u32, firstStart: i32, lastStart: i32, end: i32): i32 {
  const pattern = patternAt(index);
  let from = firstStart;
  if (pattern.scannedTo > windowBase) from = max(from, i32(pattern.scannedTo - windowBase));
  if (from > lastStart) return from;
  if (lastStart - from > MAX_UNNARROWED) from = narrowStart(pattern, end, from);
  else if (from > 0 && isLowSurrogate(unitAt(from)) && isHighSurrogate(unitAt(from - 1))) from++;
  const firstSet = setAt(pattern.firstSet);
  while (from <= lastStart) {
    let character = unitAt(from);
    if (character >= 128) character = characterAt(from);
    if (inline.always(contains(firstSet, character))) break;
    from += widthOf(character);
  }
  // So that the next trigger does not look back over the same text.
  pattern.scannedTo = windowBase + from;
  return from;
}

/** Tries the pattern at those starts. For each pattern, calls must come in the order of `end`. */
export function tryStarts(index: u32, firstStart: i32, lastStart: i32, end: i32): void {
  const from = inline.always(firstPossibleStart(index, firstStart, lastStart, end));
  if (from <= lastStart)
    run(index, emptyState(patternAt(index), SEARCHER, characterBefore(from)), from, lastStart);
}

/**
 * Reports, for each end up to `lastEnd`, the pattern's best match from `start` to there, in a text of `length`
 * units. Returns the number of words, or -1 if that depends on text that has not come yet.
 */
export function listEnds(
  program: usize,
  index: u32,
  start: i32,
  lastEnd: i32,
  length: i32,
  isEnd: bool,
): i32 {
  useProgram(program);
  setWindow(0, length, isEnd, 0, 0);
  clearOutput();
  const pattern = patternAt(index);
  store<u32>(nextThreads, (pattern.entry - pattern.firstPc) << SLOT_BITS);
  v128.store(slots, filledSlot(STARTS, start));
  let state = enterState(pattern, LISTER, 1, characterBefore(start));
  for (let position = start; position <= lastEnd && state.threadCount !== 0; ) {
    const character = characterAt(position);
    const entry = position < length || isEnd ? transition(state, character, position) : STALLED;
    if (entry === STALLED) return -1;
    state = take(entry, index, position, false);
    position += widthOf(character);
  }
  return outputWords();
}
