// Where every form of a lexicon has a digit or a symbol, only the stretches of a text around those are folded and
// searched. Such a lexicon is mostly the few keywords, like "c++", that a list keeps apart from some fold.
import { Lexicon } from './lexicon';
import { extendSkeleton, pushBarrier, skeletonLength } from './skeleton';
import { codePointAt, entryOf, gatherEntries, spellingOf, table } from './table';
import { LETTER, SIMPLE, UNIT_MASK } from './tokens';
import { source, sourceLength, unitAt } from './workspace';

let lexicon: Lexicon = changetype<Lexicon>(0);

/** Whether the character at `position` makes an anchor, or might in some variant. */
function mayAnchor(position: u32): bool {
  const unit = unitAt(position);
  if (unit < 0x80) return ((u32(load<u8>(lexicon.asciiAnchors + (unit & 15))) >> (unit >> 4)) & 1) !== 0;
  // The second half of a pair is judged as a character of its own, which can only add a stretch.
  const spelling = spellingOf(codePointAt(source + (position << 1), source + (sourceLength << 1)));
  let isAnchor = spelling.differsIn !== 0;
  for (let i: u32 = 0; i < spelling.count; i++) {
    if (v128.any_true(i16x8.eq(i16x8.splat(i16(spelling.token(i))), v128.load(lexicon.anchors))))
      isAnchor = true;
  }
  return isAnchor;
}

/** A bit for each of the eight units at `text` that `mayAnchor` must look at. */
function doubtfulLanes(text: usize): u32 {
  const units = v128.load(text);
  if (!v128.any_true(i16x8.shr_u(units, 7))) {
    // Each unit's high byte is 0, and `bits` has nothing for the index that this gives it.
    const rows = i8x16.swizzle(v128.load(lexicon.asciiAnchors), v128.and(units, i16x8.splat(15)));
    const bits = i8x16.swizzle(
      i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0),
      v128.or(i16x8.shr_u(units, 4), i16x8.splat(0x800)),
    );
    return i16x8.bitmask(i16x8.ne(v128.and(rows, bits), i16x8.splat(0)));
  }
  const low = inline.always(gatherEntries(table, text));
  const high = inline.always(gatherEntries(table, text + 8));
  const folded = v128.shuffle<u16>(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
  let isDoubtful = v128.not(i16x8.shl(v128.shuffle<u16>(low, high, 1, 3, 5, 7, 9, 11, 13, 15), clz(SIMPLE)));
  for (let i: u32 = 0; i < u32(lexicon.anchorCount); i++) {
    isDoubtful = v128.or(isDoubtful, i16x8.eq(folded, v128.load16_splat(lexicon.anchors + (i << 1))));
  }
  return i16x8.bitmask(isDoubtful);
}

/** The first position from `from` on that may make an anchor, or the end of the source. */
function nextAnchor(from: u32): u32 {
  for (let block = from; block < sourceLength; block += 8) {
    for (let lanes = inline.always(doubtfulLanes(source + (block << 1))); lanes !== 0; lanes &= lanes - 1) {
      const position = block + ctz(lanes);
      if (position >= sourceLength) return sourceLength;
      if (mayAnchor(position)) return position;
    }
  }
  return sourceLength;
}

/**
 * Goes from `from` by `step`, to the first letter that no form can reach, or to `limit`. It counts only letters that
 * are the same in every variant, and a run of one letter once, so it never counts more than a skeleton has.
 */
function beyondReach(from: u32, step: i32, limit: u32): u32 {
  let left = lexicon.longestForm + 2;
  let previous: u32 = 0;
  for (let position = from; position !== limit; ) {
    position += step;
    const entry = entryOf(unitAt(position)) & (SIMPLE | LETTER | UNIT_MASK);
    const isLetter = (entry & ~UNIT_MASK) === (SIMPLE | LETTER);
    left -= u32(isLetter) & u32(entry !== previous);
    previous = select<u32>(entry, previous, isLetter);
    if (left === 0) return position;
  }
  return limit;
}

function addStretch(from: u32, to: u32): bool {
  if (skeletonLength > 0) pushBarrier();
  return extendSkeleton(from, to);
}

/** Makes the skeleton of those stretches. The end of a text that goes on counts as an anchor. False when there is no room. */
export function foldAroundAnchors(anchored: Lexicon, isEnd: bool): bool {
  lexicon = anchored;
  let anchor = nextAnchor(0);
  if (anchor === sourceLength && isEnd) return true;
  let from = beyondReach(anchor, -1, 0);
  while (anchor < sourceLength) {
    const next = nextAnchor(anchor + 1);
    const to = beyondReach(anchor, 1, next);
    if (next === sourceLength && isEnd) return addStretch(from, to);
    const nextFrom = beyondReach(next, -1, to);
    if (nextFrom !== to) {
      if (!addStretch(from, to)) return false;
      from = nextFrom;
    }
    anchor = next;
  }
  return addStretch(from, sourceLength);
}
