// Runs the prefilter over a window: the tiny filter if the image has one, then a pass for each gram length. A pass that
// has no ASCII keyword skips the ASCII parts of the text.
import { Image } from '../image';
import { CANDIDATES, LOWERED, MARKS, NARROW, WIDE_RUNS } from '../layout';
import { RUN_BYTES, RUN_END, wideRunsEnd } from '../text/prepare';
import { hashGrams, MAX_SHORT_GRAM, SLOT_GROUP_BYTES, SLOTS } from './hash';
import { markTiny } from './tiny';

/** Two bytes of the table for each lookup of a group, in the text's order. Written out because lanes are constants. */
function gather(slots: usize): v128 {
  let pairs = v128.load32_zero(load<u32>(slots));
  pairs = v128.load16_lane(load<u32>(slots, 16), pairs, 1);
  pairs = v128.load16_lane(load<u32>(slots, 4), pairs, 2);
  pairs = v128.load16_lane(load<u32>(slots, 20), pairs, 3);
  let later = v128.load32_zero(load<u32>(slots, 8));
  later = v128.load16_lane(load<u32>(slots, 24), later, 1);
  later = v128.load16_lane(load<u32>(slots, 12), later, 2);
  later = v128.load16_lane(load<u32>(slots, 28), later, 3);
  return v128.shuffle<u64>(pairs, later, 0, 2);
}

/** Sets MARKS for one gram length, from `from`, a multiple of 16, up to the first such multiple from `end`. */
function markGrams(image: Image, gramLength: u32, from: u32, end: u32): void {
  const isShort = gramLength <= MAX_SHORT_GRAM;
  // A long gram's lookups are at the odd positions, and each also answers for the position before.
  const text = isShort ? LOWERED : NARROW + 1;
  hashGrams(image, gramLength, text + (from << u32(isShort)), text + (((end + 15) & ~15) << u32(isShort)));
  const bitByLowBits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const lowBits = i8x16.splat(7);
  let position = from;
  let slots = SLOTS;
  do {
    let bytes = inline.always(gather(slots));
    slots += SLOT_GROUP_BYTES;
    if (isShort) {
      const later = inline.always(gather(slots));
      bytes = i8x16.shuffle(bytes, later, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
      slots += SLOT_GROUP_BYTES;
    }
    const bits = v128.or(
      i8x16.swizzle(bitByLowBits, v128.and(v128.load(position, NARROW), lowBits)),
      i8x16.swizzle(bitByLowBits, v128.and(v128.load(position + gramLength, NARROW - 1), lowBits)),
    );
    const passed = i8x16.bitmask(i8x16.eq(v128.and(bytes, bits), bits));
    store<u16>(position >> 3, passed | load<u16>(position >> 3, MARKS), MARKS);
    position += 16;
  } while (position < end);
}

/** Moves the positions below `end` from MARKS to CANDIDATES, and counts them. */
function listMarks(end: u32): u32 {
  const lastBlock = (end >> 4) << 1;
  store<u16>(lastBlock, u32(load<u16>(lastBlock, MARKS)) & ((1 << (end & 15)) - 1), MARKS);
  let next = CANDIDATES;
  for (let first: u32 = 0; first < end; first += 64) {
    let marks = load<u64>(first >> 3, MARKS);
    if (marks === 0) continue;
    store<u64>(first >> 3, 0, MARKS);
    // Four at a time, whether or not so many are left: fewer branches to mispredict.
    const last = next + (usize(popcnt(marks)) << 1);
    do {
      store<u16>(next, first + u32(ctz(marks)));
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 2);
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 4);
      marks &= marks - 1;
      store<u16>(next, first + u32(ctz(marks)), 6);
      marks &= marks - 1;
      next += 8;
    } while (next < last);
    next = last;
  }
  return u32(next - CANDIDATES) >> 1;
}

/** Lists in CANDIDATES the passing positions of the text that was last prepared, `from` to `end`, and counts them. */
export function findCandidates(image: Image, from: u32, end: u32): u32 {
  // Every pass takes at least one block.
  if (from === end) return 0;
  const trailer = image.filterTrailer;
  if (image.hasTinyFilter) markTiny(trailer, from, end);
  for (let lengths = image.gramLengths; lengths !== 0; lengths &= lengths - 1) {
    const gramLength = ctz(lengths);
    if (trailer.readsAscii(gramLength)) {
      markGrams(image, gramLength, from, end);
      continue;
    }
    for (let run = WIDE_RUNS; run < wideRunsEnd; run += RUN_BYTES) {
      markGrams(image, gramLength, load<u16>(run), load<u16>(run, RUN_END));
    }
  }
  return listMarks(end);
}
