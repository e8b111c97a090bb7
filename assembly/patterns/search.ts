// Searches one window for a set of patterns.
import { searchLiterals } from './literals';
import { program, useProgram } from './program';
import { clearOutput, outputWords } from './report';
import { searchShared } from './shared';
import { earliestUnfinished, startLongReaches } from './unfinished';
import { isTextEnd, nextFloor, setWindow, windowEnd } from './window';

/** The new text lies from `start` to `end` in the text buffer. The floors are described in window.ts. */
export function beginWindow(
  address: usize,
  start: i32,
  end: i32,
  isEnd: bool,
  floor: i32,
  nextFloor: i32,
): void {
  useProgram(address);
  setWindow(start, end, isEnd, floor, nextFloor);
  clearOutput();
}

/** Call after `resumeRun`. Returns the number of words in the output. */
export function searchWindow(): u32 {
  if (program.imageOffset !== 0) searchLiterals();
  if (program.sharedCount !== 0) searchShared();
  if (!isTextEnd) startLongReaches();
  return outputWords();
}

/** Call after that where a stream must wait for more text. Returns the next floor, made as late as it can be. */
export function pause(): i32 {
  return program.imageOffset === 0 ? windowEnd : max(earliestUnfinished(), nextFloor);
}

/** All in one call, for a text that is a single window. */
export function searchWhole(address: usize, length: i32): u32 {
  beginWindow(address, 0, length, true, 0, 0);
  return searchWindow();
}
