// Searches one window for a set of patterns.
import { searchLiterals, startLongReaches, startUnfinished } from './literals';
import { program, useProgram } from './program';
import { CONTINUES, ENDS, PAUSES } from './records';
import { clearOutput, outputWords } from './report';
import { searchShared } from './shared';
import { setWindow } from './window';

let ending = ENDS;

/** The new text lies from `start` to `end` in the text buffer. The floors are described in window.ts. */
export function beginWindow(
  address: usize,
  start: i32,
  end: i32,
  how: u32,
  floor: i32,
  nextFloor: i32,
): void {
  useProgram(address);
  setWindow(start, end, how === ENDS, floor, nextFloor);
  clearOutput();
  ending = how;
}

/** Call after `resumeRun`. Returns the number of words in the output. */
export function finishWindow(): u32 {
  if (program.imageOffset !== 0) {
    searchLiterals();
    if (ending === CONTINUES) startLongReaches();
    else if (ending === PAUSES) startUnfinished();
  }
  if (program.sharedCount !== 0) searchShared();
  return outputWords();
}

/** Both in one call, for a text that is a single window. */
export function searchWhole(address: usize, length: i32): u32 {
  beginWindow(address, 0, length, ENDS, 0, 0);
  return finishWindow();
}
