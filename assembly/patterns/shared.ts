// Patterns that have no literal. One automaton of them all reads the text around the gates' marks, and says
// which pattern may have a match; that pattern is then run alone, to find exactly where.
import { emptyState, SHARED, State, threadsOf } from './automaton';
import { NO_CHARACTER } from './format';
import { markGates, nextMark } from './gates';
import { patternAt, program, setAt } from './program';
import { reachBack, tryStarts } from './run';
import { skim, skimmedState } from './skim';
import { ACTION, Action, itemOf, PLAIN, transition } from './transitions';
import { characterAt, characterBefore, isTextEnd, widthOf, windowEnd, windowStart } from './window';

function take(entry: u32, position: i32): State {
  if ((entry & PLAIN) !== 0) return changetype<State>(entry - PLAIN);
  const action = changetype<Action>(entry - ACTION);
  for (let i: u32 = 0; i < action.count; i++) {
    const index = itemOf(action, i);
    const pattern = patternAt(index);
    tryStarts(index, max(position - pattern.reach, windowStart), position - pattern.minReach, position);
  }
  return action.next;
}

function ownerOf(pc: u32): u32 {
  let low: u32 = 0;
  for (let high = program.sharedCount - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (patternAt(middle).endPc <= pc) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each pattern that is under way goes on alone, so the shared automaton begins the next window with no thread. */
function handOver(state: State): void {
  for (let i: u32 = 0; i < state.threadCount; i++) {
    const index = ownerOf(load<u32>(threadsOf(state) + (i << 2)));
    tryStarts(index, max(windowEnd - patternAt(index).reach, windowStart), windowEnd - 1, windowEnd);
  }
}

/** Reads from `from` until it is past `lastStart` with no thread left, and returns where that is. */
function run(from: i32, lastStart: i32): i32 {
  let state = emptyState(patternAt(program.patternCount), SHARED, characterBefore(from));
  let position = from;
  while (true) {
    position = inline.always(skim(state, position, lastStart));
    state = skimmedState;
    if (position >= windowEnd || (state.threadCount === 0 && position > lastStart)) break;
    const character = characterAt(position);
    state = take(transition(state, character, position), position);
    position += widthOf(character);
  }
  if (state.threadCount === 0) return position;
  if (isTextEnd) take(transition(state, NO_CHARACTER, position), position);
  else handOver(state);
  return position;
}

export function searchShared(): void {
  const hasMarks = markGates();
  if (!hasMarks && isTextEnd) return;
  const all = patternAt(program.patternCount);
  for (let position = windowStart; position < windowEnd; ) {
    const mark = hasMarks ? nextMark(position) : windowEnd;
    if (mark === windowEnd && isTextEnd) return;
    // A mark on the second half of a pair stands for the pair. The window's end is one too: a run may be cut there.
    const end = mark > position && characterAt(mark - 1) > 0xffff ? mark - 1 : mark;
    const from = min(
      reachBack(setAt(all.reachSet), end, max(end - all.reach, position)),
      reachBack(setAt(program.longReachSet), end, position),
    );
    position = run(from, mark);
  }
}
