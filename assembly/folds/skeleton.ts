// A skeleton is a text with its letters folded, all that is passed over left out, and each group of copies of a
// letter written once. Whatever can match a keyword has the keyword's skeleton, so the automaton finds it.
import { compose, MAX_FUSING_DISTANCE } from './compose';
import { readLetters } from './letters';
import { noteAmbiguity } from './regions';
import { codePointAt, entryOf, spellingOf, table } from './table';
import { BARRIER, COMBINES, LETTER, REPEATS, SIMPLE, UNIT_MASK } from './tokens';
import { capacity, letterAt, ONE_UNIT, PLACE_SHIFT, placeOf, places, skeleton, source } from './workspace';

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

/** Takes SIMPLE characters, and returns where it stopped. A token that adds nothing is written and not counted. */
function takeSimple(from: u32, to: u32): u32 {
  const entries = table;
  let unitSlot = skeleton + (skeletonLength << 1);
  let placeSlot = places + (skeletonLength << 2);
  let copy = nextCopy;
  let place = from << PLACE_SHIFT;
  for (let at = source + (from << 1), end = source + (to << 1); at < end; at += 2) {
    const token = load<u32>(entries + (u32(load<u16>(at)) << 2));
    if (!(token & SIMPLE)) break;
    store<u16>(unitSlot, token);
    store<u32>(placeSlot, place);
    const key = token & COPY_MASK;
    const isNew = (token >> ctz(LETTER)) & u32(key !== copy);
    unitSlot += isNew << 1;
    placeSlot += isNew << 2;
    copy = select<u32>(key | REPEATS, copy, token & LETTER);
    place += ONE_UNIT;
  }
  skeletonLength = u32(unitSlot - skeleton) >> 1;
  nextCopy = copy;
  return place >> PLACE_SHIFT;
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
