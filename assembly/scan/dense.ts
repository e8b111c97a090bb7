// The dense automaton: one table lookup a unit, whatever the text. It takes the windows in which the
// prefilter passes too much for walking to pay.
import { DeepState, DenseRow, Image, MOVE_HAS_OUTPUT, MOVE_ROW_MASK } from '../image';
import { LOWERED, SHALLOW_DEPTH, TEXT_START, WALKS } from '../layout';
import { capacity, matches, OVERFLOW, writeMatch } from './results';

/** A list with an entry wherever a keyword ends: the u32 end position, then the u32 move that led there. */
const ENDINGS = WALKS;
const ENDING_MOVE: usize = 4;
const ENDING_BYTES: u32 = 8;

/** Writes the window's matches to `matches` and counts them. Moves `state` to `end`. */
export function runDense(image: Image, state: DeepState, from: u32, end: u32): i32 {
  const moves = image.at(image.rowsOffset) + offsetof<DenseRow>();
  const classes = image.at(image.classesOffset);
  const unitLimit = image.unitLimit;

  // A state that is not deep is decided by the lookback, so reading that again restores it.
  let row: u32 = 0;
  let position = from;
  if (state.cell !== 0) {
    row = (load<u32>(image.at(image.rowBiasOffset) + (state.cell << 2)) + state.depth) * image.rowBytes;
    position = TEXT_START;
  }
  let endingsEnd = ENDINGS;
  while (position < end) {
    const unit = u32(load<u16>(position << 1, LOWERED));
    const move = load<u32>(moves + (u32(load<u16>(classes + (min(unit, unitLimit) << 1))) << 2) + row);
    row = move & MOVE_ROW_MASK;
    store<u32>(endingsEnd, ++position);
    store<u32>(endingsEnd, move, ENDING_MOVE);
    endingsEnd += (move & MOVE_HAS_OUTPUT) * ENDING_BYTES;
  }

  let count: u32 = 0;
  for (let ending = ENDINGS; ending < endingsEnd; ending += ENDING_BYTES) {
    position = load<u32>(ending);
    if (position <= TEXT_START) continue;
    for (let output = image.firstOutput(load<u32>(ending, ENDING_MOVE)); output !== 0; ) {
      const keyword = image.row(output);
      if (count === capacity || keyword.depth > image.longestKeyword) return OVERFLOW;
      writeMatch(matches, count++, position - TEXT_START, keyword.depth, keyword.cell);
      output = keyword.nextOutput;
    }
  }
  const last = image.row(row);
  state.cell = last.depth >= SHALLOW_DEPTH ? last.cell : 0;
  state.depth = last.depth;
  return count;
}
