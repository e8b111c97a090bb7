// Makes the two forms of the window that the scan reads, LOWERED and NARROW, and lists WIDE_RUNS.
import { FILLER_UNIT, LOWERED, NARROW, RAW, WIDE_RUNS } from '../layout';
import { lowerBlock, narrowBlock } from './lowercase';

export const RUN_END: usize = 2;
export const RUN_BYTES: u32 = 4;
export let wideRunsEnd: usize = 0;

/** Prepares blocks of 16 units for as long as they are ASCII, as bytes. Returns where it stopped. */
function prepareAscii(from: u32, end: u32, caseBit: i8): u32 {
  // Moves 'A' to the least signed byte, so that one comparison finds the capitals.
  const toLeast = i8x16.splat(i8(0x80 - 0x41));
  const afterCapitals = i8x16.splat(i8(-0x80 + 26));
  const caseBits = i8x16.splat(caseBit);
  const beyondAscii = i16x8.splat(-0x80);
  let position = from;
  do {
    const first = v128.load(position << 1, RAW);
    const second = v128.load(position << 1, RAW + 16);
    const bytes = i8x16.narrow_i16x8_u(first, second);
    const isCapital = i8x16.gt_s(afterCapitals, i8x16.add(bytes, toLeast));
    const lowered = v128.or(bytes, v128.and(isCapital, caseBits));
    // Stored before the test, since V8 keeps a constant in a register only if every iteration uses it.
    v128.store(position, lowered, NARROW);
    v128.store(position << 1, i16x8.extend_low_i8x16_u(lowered), LOWERED);
    v128.store(position << 1, i16x8.extend_high_i8x16_u(lowered), LOWERED + 16);
    if (v128.any_true(v128.and(v128.or(first, second), beyondAscii))) break;
    position += 16;
  } while (position < end);
  return position;
}

function isAsciiBlock(position: u32): bool {
  const units = v128.or(v128.load(position << 1, RAW), v128.load(position << 1, RAW + 16));
  return !v128.any_true(i16x8.shr_u(units, 7));
}

/** Filler follows the text, so that stale units make no candidates. */
export function prepareText(from: u32, end: u32, isCaseSensitive: bool): void {
  // Spaces, unlike the filler, keep the last block on the fast path.
  v128.store(end << 1, i16x8.splat(0x20), RAW);
  v128.store(end << 1, i16x8.splat(0x20), RAW + 16);
  let position = from;
  let runsEnd = WIDE_RUNS;
  let covered = from;
  while (position < end) {
    if (isAsciiBlock(position)) {
      position = prepareAscii(position, end, isCaseSensitive ? 0 : 0x20);
      continue;
    }
    const offset = position << 1;
    if (isCaseSensitive) {
      v128.store(offset, v128.load(offset, RAW), LOWERED);
      v128.store(offset, v128.load(offset, RAW + 16), LOWERED + 16);
    } else {
      inline.always(lowerBlock(RAW + offset, LOWERED + offset));
    }
    v128.store(position, narrowBlock(LOWERED + offset), NARROW);
    // A run starts a block early, for the keywords that begin in ASCII. Runs that would touch are joined.
    if (runsEnd === WIDE_RUNS || position > covered + 16) {
      store<u16>(runsEnd, max(position, from + 16) - 16);
      runsEnd += RUN_BYTES;
    }
    position += 16;
    covered = position;
    store<u16>(runsEnd - RUN_BYTES, covered, RUN_END);
  }
  wideRunsEnd = runsEnd;
  v128.store(position << 1, i16x8.splat(FILLER_UNIT), LOWERED);
  v128.store(position, i8x16.splat(0), NARROW);
}
