// Assertions. Those about one character are decided by a step's two characters; longer look-arounds read the text.
import {
  BOUNDARY,
  CHARACTER,
  FAIL,
  Instruction,
  LOOK_BEHIND,
  MATCH,
  NEXT_IS,
  NEXT_SHIFT,
  NO_BOUNDARY,
  NO_CHARACTER,
  NOT_AHEAD,
  NOT_BEHIND,
  OPERATION_MASK,
  PREVIOUS_IS,
  SPLIT,
} from './format';
import { contains, instructionAt, newStamp, setAt } from './program';
import { characterAt, characterBefore, isTextEnd, widthOf, windowEnd } from './window';
import { lookNext, lookWork } from './workspace';

export const NO: u32 = 0;
export const YES: u32 = 1;
/** It depends on text that has not come yet. */
export const UNDECIDED: u32 = 2;

/** For the operations up to NO_BOUNDARY. */
export function holdsBetween(operation: u32, setOffset: u32, previous: u32, next: u32): bool {
  const set = setAt(setOffset);
  if (operation <= NEXT_IS) return contains(set, next);
  if (operation === PREVIOUS_IS) return contains(set, previous);
  return (contains(set, previous) !== contains(set, next)) === (operation === BOUNDARY);
}

export function answerLook(look: Instruction, position: i32): u32 {
  return answerAbove(look, position, lookWork, lookNext);
}

/** Follows all paths of the body together, a character at a time. The two stacks are free from the addresses given. */
function answerAbove(look: Instruction, origin: i32, workBottom: usize, nextBottom: usize): u32 {
  const kind = look.head & OPERATION_MASK;
  const isBehind = kind >= LOOK_BEHIND;
  const found = kind === NOT_AHEAD || kind === NOT_BEHIND ? NO : YES;
  let otherwise = found ^ 1;
  let work = workBottom + 4;
  store<u32>(workBottom, look.argument);
  for (let position = origin; work > workBottom; ) {
    const stamp = newStamp();
    const before = characterBefore(position);
    const after = characterAt(position);
    const isAfterUnknown = position >= windowEnd && !isTextEnd;
    const read = isBehind ? before : after;
    let next = nextBottom;
    while (work > workBottom) {
      work -= 4;
      const instruction = instructionAt(load<u32>(work));
      if (instruction.stamp === stamp) continue;
      instruction.stamp = stamp;
      const operation = instruction.head & OPERATION_MASK;
      let answer = YES;
      if (operation === MATCH) return found;
      if (operation === CHARACTER) {
        if (isAfterUnknown && !isBehind) otherwise = UNDECIDED;
        if (read === NO_CHARACTER || !contains(setAt(instruction.argument), read)) continue;
        store<u32>(next, instruction.head >> NEXT_SHIFT);
        next += 4;
        continue;
      }
      if (operation === SPLIT) {
        store<u32>(work, instruction.argument);
        work += 4;
      } else if (operation <= NO_BOUNDARY) {
        if (isAfterUnknown && operation !== PREVIOUS_IS) answer = UNDECIDED;
        else answer = u32(holdsBetween(operation, instruction.argument, before, after));
      } else {
        answer = operation === FAIL ? NO : answerAbove(instruction, position, work, next);
      }
      if (answer === UNDECIDED) otherwise = UNDECIDED;
      if (answer !== YES) continue;
      store<u32>(work, instruction.head >> NEXT_SHIFT);
      work += 4;
    }
    for (let at = nextBottom; at < next; at += 4, work += 4) store<u32>(work, load<u32>(at));
    position += isBehind ? -widthOf(read) : widthOf(read);
  }
  return otherwise;
}
