// Steps are remembered in their state's row, so that taking one again costs one load. An entry of a row is 0
// until it is known, and then an address with one of three tags.
import { columnOf, enterState, hasRoom, internState, SPARE_COLUMN, State, threadsOf } from './automaton';
import { allocate, Cache, emptyCache } from './cache';
import { answerLook, UNDECIDED } from './looks';
import { instructionAt, keepStampsFromWrapping } from './program';
import {
  answerCount,
  matchedCount,
  matchSource,
  NO_SOURCE,
  SOURCE_SHIFT,
  sourceCount,
  step,
  threadCount,
} from './step';
import { answers, matchedPatterns, nextSources, nextThreads } from './workspace';

/** The next State, with nothing else to do. */
export const PLAIN: u32 = 1;
export const ACTION: u32 = 2;
const QUESTION: u32 = 4;
/** In place of an entry: the step depends on text that has not come yet. */
export const STALLED: u32 = 0;
/** The state that stalled, which has moved if the cache was emptied. */
export let stalledState: State = changetype<State>(0);

/** Followed by `count` u32: the sources of the slots after those kept or, in the shared automaton, pattern indexes. */
@unmanaged
export class Action {
  next: State;
  matchSource: u32;
  keptSlots: u32;
  count: u32;
}

/** A look-around on which a step depends, and the entry for each answer. */
@unmanaged
class Question {
  ifNo: u32;
  ifYes: u32;
  pc: u32;
}

export function rowEntry(state: State, column: u32): usize {
  return changetype<usize>(state) + offsetof<State>() + (column << 2);
}

/** The PLAIN or ACTION entry for reading `character`, or STALLED. It may empty the cache, and so end `state`. */
export function transition(state: State, character: u32, position: i32): u32 {
  let entry = load<u32>(rowEntry(state, columnOf(state.automaton, character)));
  while ((entry & QUESTION) !== 0) {
    keepStampsFromWrapping();
    const answer = answerLook(instructionAt(changetype<Question>(entry - QUESTION).pc), position);
    if (answer === UNDECIDED) return stall(state);
    entry = load<u32>(entry - QUESTION + (answer << 2));
  }
  return entry !== 0 ? entry : learn(withRoom(state), character, position);
}

function stall(state: State): u32 {
  stalledState = state;
  return STALLED;
}

function withRoom(state: State): State {
  const automaton = state.automaton;
  if (hasRoom(automaton.cache, automaton.pattern)) return state;
  memory.copy(nextThreads, threadsOf(state), state.threadCount << 2);
  emptyCache(automaton.cache);
  return enterState(automaton.pattern, automaton.kind, state.threadCount, state.previous);
}

function learn(state: State, character: u32, position: i32): u32 {
  const automaton = state.automaton;
  if (!step(automaton, state, character, position)) return stall(state);
  const entry = entryOfStep(automaton.cache, internState(automaton, threadCount, character));
  const column = columnOf(automaton, character);
  if (column === SPARE_COLUMN) return entry;
  let place = rowEntry(state, column);
  for (let i: u32 = 0; i < answerCount; i++) {
    const answer = load<u32>(answers + (i << 2));
    if (load<u32>(place) === 0) {
      const question = changetype<Question>(allocate(automaton.cache, offsetof<Question>()));
      question.ifNo = question.ifYes = 0;
      question.pc = answer >> 1;
      store<u32>(place, changetype<u32>(question) + QUESTION);
    }
    place = load<u32>(place) - QUESTION + ((answer & 1) << 2);
  }
  store<u32>(place, entry);
  return entry;
}

function entryOfStep(cache: Cache, next: State): u32 {
  let kept: u32 = 0;
  while (kept < sourceCount && load<u32>(nextSources + (kept << 2)) === kept << SOURCE_SHIFT) kept++;
  const count = matchedCount + sourceCount - kept;
  if (count === 0 && matchSource === NO_SOURCE) return changetype<u32>(next) + PLAIN;
  const address = allocate(cache, offsetof<Action>() + (count << 2));
  const action = changetype<Action>(address);
  action.next = next;
  action.matchSource = matchSource;
  action.keptSlots = kept;
  action.count = count;
  const list = matchedCount !== 0 ? matchedPatterns : nextSources + (kept << 2);
  for (let at: u32 = 0; at < count << 2; at += 4)
    store<u32>(address + at, load<u32>(list + at), offsetof<Action>());
  return u32(address) + ACTION;
}

export function itemOf(action: Action, index: u32): u32 {
  return load<u32>(changetype<usize>(action) + (index << 2), offsetof<Action>());
}
