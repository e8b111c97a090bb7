// Cycle detection for the deep run. If some text leads from a state back to it with no match, so does each repeat of
// that text. The run remembers one state, and on reaching it again skips the repeats that follow.
import { LOWERED } from '../layout';

/** A mark is kept for this many units. */
const LONGEST_CYCLE: u32 = 64;

let markedCell: u32 = 0;
let markedDepth: u32 = 0;
let markedMatchCount: u32 = 0;
let markedPosition: u32 = 0;

export function forgetCycle(): void {
  markedCell = 0;
}

/** How many units from `position` on repeat the `period` before it, in whole periods. */
function repeatedUnits(position: u32, period: u32, end: u32): u32 {
  let at = position;
  while (at < end && load<u16>(at << 1, LOWERED) === load<u16>((at - period) << 1, LOWERED)) at++;
  return at - position - ((at - position) % period);
}

/** How many units the run can skip without changing state. Within a run, `position` must grow from call to call. */
export function skipCycles(cell: u32, depth: u32, matchCount: u32, position: u32, end: u32): u32 {
  const period = position - markedPosition;
  let skipped: u32 = 0;
  if (markedCell !== 0 && matchCount === markedMatchCount) {
    if (cell === markedCell && depth === markedDepth) skipped = repeatedUnits(position, period, end);
    else if (period < LONGEST_CYCLE) return 0;
  }
  markedCell = cell;
  markedDepth = depth;
  markedMatchCount = matchCount;
  markedPosition = position + skipped;
  return skipped;
}
