// The dense automaton: one table lookup a unit, whatever the text. It takes the windows in which the
// prefilter passes too much for walking to pay.
import { DeepState, Image } from '../image';
import { FOLDED, SHALLOW_DEPTH, TEXT_START, WALKS } from '../layout';
import { capacity, matches, OVERFLOW, writeMatch } from './results';

/** u32 list: `output row << 16 | end position` wherever a keyword ends. */
const ENDINGS = WALKS;

/** Writes the window's matches to `matches` and counts them. Moves `state` to `end`. */
export function runDense(image: Image, state: DeepState, from: u32, end: u32): i32 {
  const transitions = image.at(image.transitionsOffset);
  const outputs = image.at(image.outputsOffset);
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;
  const rowBytesShift = image.rowShift + 1;

  // A state that is not deep is decided by the lookback, so reading that again restores it.
  let row: u32 = 0;
  let position = from;
  if (state.cell !== 0) {
    row = load<u32>(image.at(image.rowBiasOffset) + (state.cell << 2)) + state.depth;
    position = TEXT_START;
  }
  let endingsEnd = ENDINGS;
  while (position < end) {
    const unit = u32(load<u16>(position << 1, FOLDED));
    const column = transitions + (u32(load<u16>(classes + (min(unit, unitLimit) << 1))) << 1);
    row = load<u16>(column + (row << rowBytesShift));
    position++;
    const output = u32(load<u16>(outputs + (row << 1)));
    store<u32>(endingsEnd, (output << 16) | position);
    endingsEnd += usize(output !== 0) << 2;
  }

  let count: u32 = 0;
  for (let ending = ENDINGS; ending < endingsEnd; ending += 4) {
    position = load<u16>(ending);
    if (position <= TEXT_START) continue;
    for (let output = u32(load<u16>(ending, 2)); output !== 0; output = image.row(output).nextOutput) {
      if (count === capacity) return OVERFLOW;
      const keyword = image.row(output);
      writeMatch(matches, count++, position - TEXT_START, keyword.depth, keyword.cell);
    }
  }
  const last = image.row(row);
  state.cell = u32(last.depth) >= SHALLOW_DEPTH ? last.cell : 0;
  state.depth = last.depth;
  return count;
}
