// A skeleton is a text with its letters folded, all that is passed over left out, and each group of copies of a
// letter written once. Whatever can match a keyword has the keyword's skeleton, so the automaton finds it.
import { compose, MAX_FUSING_DISTANCE } from './compose';
import { readLetters } from './letters';
import { noteAmbiguity } from './regions';
import { codePointAt, entryOf, gatherEntries, spellingOf, table } from './table';
import { BARRIER, COMBINES, LETTER, REPEATS, SIMPLE, UNIT_MASK } from './tokens';
import { capacity, letterAt, PLACE_SHIFT, packings, placeOf, places, skeleton, source } from './workspace';

/** What two tokens share if the second is a copy of the first. */
const COPY_MASK: u32 = UNIT_MASK | LETTER | REPEATS;

export let skeletonLength: u32 = 0;
/** A copy of the last letter, under COPY_MASK. */
let nextCopy: u32 = 0;

export function clearSkeleton(): void {
  skeletonLength = 0;
  nextCopy = 0;
}

function push(unit: u32, place: u32): void {
  store<u16>(skeleton + (skeletonLength << 1), unit);
  store<u32>(places + (skeletonLength++ << 2), place);
  nextCopy = unit | LETTER | REPEATS;
}

/** Ends a stretch of the source, so that no match joins it to the next. */
export function pushBarrier(): void {
  push(BARRIER, placeOf(skeletonLength));
}

/** Moves a flag of the tokens' high halves to each lane's sign. */
function toSigns(flags: v128, flag: u32): v128 {
  return i16x8.shl(flags, clz(flag));
}

/**
 * Takes SIMPLE characters, eight at a time, and returns where it stopped. It packs the letters together, and then
 * those of them that are not a copy of the one before.
 */
function takeSimple(from: u32, to: u32): u32 {
  const entries = table;
  const swizzles = packings;
  let length = skeletonLength;
  let lastUnit = nextCopy & UNIT_MASK;
  let position = from;
  while (true) {
    const text = source + (position << 1);
    const low = inline.always(gatherEntries(entries, text));
    const high = inline.always(gatherEntries(entries, text + 8));
    const flags = i16x8.narrow_i32x4_u(i32x4.shr_u(low, 16), i32x4.shr_u(high, 16));
    const units = v128.shuffle<u16>(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
    const simpleLanes = i16x8.bitmask(inline.always(toSigns(flags, SIMPLE)));
    let letterLanes = i16x8.bitmask(inline.always(toSigns(flags, LETTER)));
    // A branch and not arithmetic, so that the next block's loads need not wait for this one's.
    const isLast = simpleLanes !== 0xff || to - position <= 8;
    let taken: u32 = 8;
    if (isLast) {
      taken = min<u32>(ctz(~simpleLanes), to - position);
      letterLanes &= (1 << taken) - 1;
    }

    const toLetters = v128.load(swizzles + (letterLanes << 4));
    const letters = i8x16.swizzle(units, toLetters);
    const earlier = i16x8.replace_lane(
      v128.shuffle<u16>(letters, letters, 7, 0, 1, 2, 3, 4, 5, 6),
      0,
      i16(lastUnit),
    );
    const repeats = i8x16.swizzle(inline.always(toSigns(flags, REPEATS)), toLetters);
    const newLanes =
      ~i16x8.bitmask(v128.and(i16x8.eq(letters, earlier), repeats)) & ((1 << popcnt(letterLanes)) - 1);
    const toNew = v128.load(swizzles + (newLanes << 4));
    v128.store(skeleton + (length << 1), i8x16.swizzle(letters, toNew));
    // The high byte of a lane's swizzle is twice its index, plus one.
    const offsets = i16x8.shl(i16x8.shr_u(i8x16.swizzle(toLetters, toNew), 9), PLACE_SHIFT);
    const firstPlace = i32x4.splat(position << PLACE_SHIFT);
    v128.store(places + (length << 2), i32x4.add(firstPlace, i32x4.extend_low_i16x8_u(offsets)));
    v128.store(places + (length << 2), i32x4.add(firstPlace, i32x4.extend_high_i16x8_u(offsets)), 16);
    length += popcnt(newLanes);
    if (letterLanes !== 0)
      lastUnit = load<u16>(entries + (u32(load<u16>(text + ((31 - clz(letterLanes)) << 1))) << 2));
    if (isLast) {
      skeletonLength = length;
      nextCopy = lastUnit | LETTER | REPEATS;
      return position + taken;
    }
    position += 8;
  }
}

/** Fuses a mark with the last letter, by the rule of `readLetters`. */
function fuse(token: u32, place: u32): bool {
  if (skeletonLength === 0) return false;
  const last = skeleton + ((skeletonLength - 1) << 1);
  const fused = compose(load<u16>(last), token & UNIT_MASK);
  const basePlace = placeOf(skeletonLength - 1);
  if (fused === 0 || (place >> PLACE_SHIFT) - (basePlace >> PLACE_SHIFT) > MAX_FUSING_DISTANCE) return false;
  if (letterAt(readLetters(basePlace, place)).separators !== 0) return false;
  store<u16>(last, fused);
  return true;
}

/** Takes any one character, and returns where it ends. */
function takeCharacter(position: u32, to: u32): u32 {
  const codePoint = codePointAt(source + (position << 1), source + (to << 1));
  let spelling = spellingOf(codePoint);
  if (spelling.differsIn !== 0) noteAmbiguity(spelling.differsIn, skeletonLength, spelling.count);
  for (let i: u32 = 0; i < spelling.count; i++) {
    const token = spelling.token(i);
    const place = (position << PLACE_SHIFT) + i;
    if (!(token & LETTER) || (token & COPY_MASK) === nextCopy) continue;
    if (!(token & COMBINES && fuse(token, place))) push(token & UNIT_MASK, place);
    // Fusing reads other characters, whose spellings may have taken the slot.
    if (token & COMBINES) spelling = spellingOf(codePoint);
  }
  return position + 1 + u32(codePoint > 0xffff);
}

/** Adds the source from `from` to `to`. False when there is no room. */
export function extendSkeleton(from: u32, to: u32): bool {
  for (let position = from; position < to; ) {
    if (skeletonLength + (to - position) > capacity) return false;
    position = takeSimple(position, to);
    while (position < to && !(entryOf(load<u16>(source + (position << 1))) & SIMPLE)) {
      if (skeletonLength > capacity) return false;
      position = takeCharacter(position, to);
    }
  }
  store<u32>(places + (skeletonLength << 2), to << PLACE_SHIFT);
  return skeletonLength < capacity;
}
