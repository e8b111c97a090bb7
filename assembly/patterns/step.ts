// One step of Pike's machine: every thread, by priority, follows its branches and then reads one character.
//
// A match cuts off the threads below it, and a new thread starts at every position all the same. So the search for
// the next match runs beside the threads that may yet replace this one, and no text is read twice. Where two threads
// meet, the lower is dropped: if the upper goes on to match, that overlaps whatever the lower would have found.
import { Automaton, LISTER, SEARCHER, SHARED, SLOT_BITS, State, threadsOf } from './automaton';
import {
  CHARACTER,
  CLOSE,
  FAIL,
  MATCH,
  NEXT_SHIFT,
  NO_BOUNDARY,
  NOT_BEHIND,
  OPEN,
  OPERATION_MASK,
  SPLIT,
} from './format';
import { answerLook, holdsBetween, NO, UNDECIDED } from './looks';
import { contains, instructionAt, keepStampsFromWrapping, newStamp, setAt } from './program';
import { answers, branches, matchedPatterns, nextSources, nextThreads } from './workspace';

// A source says how to fill a slot: `old slot << SOURCE_SHIFT`, and what has happened at this position.
export const OPENS: u32 = 1;
export const CLOSES: u32 = 2;
export const FORGETS: u32 = 4;
export const STARTS: u32 = 8;
export const SOURCE_SHIFT: u32 = 4;
export const NO_SOURCE: u32 = u32.MAX_VALUE;

/** How much of each of the workspace's lists the last step filled. An answer is `pc << 1 | YES or NO`. */
export let threadCount: u32 = 0;
export let sourceCount: u32 = 0;
export let matchedCount: u32 = 0;
export let answerCount: u32 = 0;
/** The source of the match that ends before the character. */
export let matchSource: u32 = NO_SOURCE;

/** False if a look-around needs text that has not come yet. */
export function step(automaton: Automaton, state: State, character: u32, position: i32): bool {
  keepStampsFromWrapping();
  const stamp = newStamp();
  const kind = automaton.kind;
  const isShared = kind === SHARED;
  const firstPc = automaton.pattern.firstPc;
  const previous = state.previous;
  const threads = threadsOf(state);
  const oldCount = state.threadCount;
  const bottom = branches;
  let newCount: u32 = 0;
  let lastSource = NO_SOURCE;
  sourceCount = matchedCount = answerCount = 0;
  matchSource = NO_SOURCE;

  for (let i: u32 = 0; i < oldCount + u32(kind !== LISTER); i++) {
    let pc = automaton.pattern.entry;
    let source = STARTS;
    if (i < oldCount) {
      const thread = load<u32>(threads + (i << 2));
      pc = isShared ? thread : firstPc + (thread >> SLOT_BITS);
      source = (thread & ((1 << SLOT_BITS) - 1)) << SOURCE_SHIFT;
    }
    let top = bottom;
    while (true) {
      const instruction = instructionAt(pc);
      const operation = instruction.head & OPERATION_MASK;
      const next = instruction.head >> NEXT_SHIFT;
      let goesOn = false;
      if (instruction.stamp !== stamp) {
        instruction.stamp = stamp;
        if (operation === CHARACTER) {
          const set = setAt(instruction.argument);
          if (inline.always(contains(set, character))) {
            if (!isShared && source !== lastSource) store<u32>(nextSources + (sourceCount++ << 2), source);
            lastSource = source;
            const thread = isShared ? next : ((next - firstPc) << SLOT_BITS) | (sourceCount - 1);
            store<u32>(nextThreads + (newCount++ << 2), thread);
          }
        } else if (operation === SPLIT) {
          store<u32>(top, instruction.argument);
          store<u32>(top, source, 4);
          top += 8;
          goesOn = true;
        } else if (operation <= NO_BOUNDARY) {
          goesOn = holdsBetween(operation, instruction.argument, previous, character);
        } else if (operation === MATCH) {
          if (isShared) store<u32>(matchedPatterns + (matchedCount++ << 2), instruction.argument);
          else matchSource = source;
          if (kind === SEARCHER) {
            top = bottom;
            i = oldCount - 1;
          }
        } else if (isShared || operation === FAIL) {
          goesOn = operation !== FAIL;
        } else if (operation <= NOT_BEHIND) {
          const answer = answerLook(instruction, position);
          if (answer === UNDECIDED) return false;
          store<u32>(answers + (answerCount++ << 2), (pc << 1) | answer);
          goesOn = answer !== NO;
        } else {
          if (operation === OPEN) source |= OPENS;
          else source = operation === CLOSE ? source | CLOSES : (source & ~CLOSES) | FORGETS;
          goesOn = true;
        }
      }
      pc = next;
      if (goesOn) continue;
      if (top === bottom) break;
      top -= 8;
      pc = load<u32>(top);
      source = load<u32>(top, 4);
    }
  }
  threadCount = newCount;
  return true;
}
