// At the end of a window, a pattern may have begun to match although its literal has not come yet.
import { RAW_TEXT } from '../layout';
import { lowerBlock } from '../text/lowercase';
import { MAX_LITERAL_UNITS, OPENING_UNITS } from './format';
import { copyText } from './literals';
import { inProgram, patternAt, program } from './program';
import { earliestPending, firstPossibleStart, forgetPending, tryStarts } from './run';
import { floor, windowEnd } from './window';

const OPENING_BYTES: u32 = OPENING_UNITS << 1;

/** Starts the patterns whose literal may come too far on for a later window to look back from. */
export function startLongReaches(): void {
  for (let list = inProgram(program.longReachOffset); load<i32>(list) >= 0; list += 4) {
    const index = load<u32>(list);
    tryStarts(index, max(windowEnd - patternAt(index).reach, floor), windowEnd - 1, windowEnd);
  }
}

/**
 * The earliest start of a match of the other patterns that is possible and not yet under way. One pattern that is
 * still running from there proves it, so those that could only start there or later are left for the next window.
 */
export function earliestUnfinished(): i32 {
  forgetPending();
  for (let list = inProgram(program.prefixedOffset); load<i32>(list) >= 0; list += 4) {
    const index = load<u32>(list);
    const first = max(windowEnd - patternAt(index).reach, floor);
    const start = firstPossibleStart(index, first, windowEnd - 1, windowEnd);
    if (start < earliestPending) tryStarts(index, start, windowEnd - 1, windowEnd);
  }
  const first = max(windowEnd - MAX_LITERAL_UNITS, floor);
  store<u16>(RAW_TEXT - 2, 0);
  copyText(RAW_TEXT, first, windowEnd);
  lowerBlock(RAW_TEXT, RAW_TEXT);
  for (let start = first; start < earliestPending; start++)
    tryOpenings(RAW_TEXT + ((start - first) << 1), start);
  return earliestPending;
}

function compare(opening: usize, lowered: usize, length: i32): i32 {
  for (let at = 0; at < length << 1; at += 2) {
    const difference = i32(load<u16>(opening + at)) - i32(load<u16>(lowered + at));
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Starts the patterns whose literal begins with the rest of the text, until one of them keeps running. */
function tryOpenings(lowered: usize, start: i32): void {
  const openings = inProgram(program.openingsOffset);
  const length = windowEnd - start;
  let low: u32 = 0;
  for (let high = program.openingCount; low < high; ) {
    const middle = (low + high) >> 1;
    if (compare(openings + middle * OPENING_BYTES, lowered, length) < 0) low = middle + 1;
    else high = middle;
  }
  for (; low < program.openingCount && start < earliestPending; low++) {
    const opening = openings + low * OPENING_BYTES;
    if (compare(opening, lowered, length) !== 0) break;
    tryStarts(load<u16>(opening, MAX_LITERAL_UNITS << 1), start, windowEnd - 1, windowEnd);
  }
}
