// A skeleton is a text with its letters folded, all that is passed over left out, and each group of copies of a
// letter written once. Whatever can match a keyword has the keyword's skeleton, so the automaton finds it.
import { compose } from '../imports';
import {
  IS_NOTABLE,
  IS_PUNCTUATION,
  letterAt,
  MAX_WORD_STARTS,
  markFull,
  NO_WORD_STARTS,
  noteAt,
  notes,
  PLACE_SHIFT,
  packings,
  placeOf,
  places,
  READ_OTHERWISE,
  SKELETON_BUFFER,
  setWordStartCount,
  skeleton,
  skeletonAt,
  skeletonCapacity,
  source,
  TO_RANKS,
  unitAt,
  wordStartAt,
  wordStarts,
} from '../workspace';
import { readLetters } from './letters';
import { codePointAt, entryOf, isSimple, simpleMask, spellingAfter, table } from './table';
import {
  COMBINES,
  LETTER,
  NOTABLE,
  READS_AS_CAPITAL,
  READS_AS_SMALL,
  REPEATS,
  SIMPLE,
  UNIT_MASK,
  VARIES,
  WORD,
} from './tokens';

let length: u32 = 0;
/** 0 before the first letter. */
let lastUnit: u32 = 0;
let startCount: u32 = 0;

/** The entries of the four units at `text`. Written out because lanes must be constants. */
function gatherEntries(entries: usize, text: usize): v128 {
  let tokens = v128.load32_zero(entries + (u32(load<u16>(text)) << 2));
  tokens = v128.load32_lane(entries + (u32(load<u16>(text, 2)) << 2), tokens, 1);
  tokens = v128.load32_lane(entries + (u32(load<u16>(text, 4)) << 2), tokens, 2);
  return v128.load32_lane(entries + (u32(load<u16>(text, 6)) << 2), tokens, 3);
}

/** Moves a flag of the tokens' high halves to each lane's sign. */
function toSigns(flags: v128, flag: u32): v128 {
  return i16x8.shl(flags, clz(flag));
}

/** Sets the sign of the lanes whose character is a cased letter after another, unless it is a capital after a small one. */
function signsInsideWords(before: v128, flags: v128): v128 {
  const areWords = v128.andnot(
    toSigns(v128.and(before, flags), WORD),
    toSigns(v128.or(before, flags), VARIES),
  );
  const afterCapital = toSigns(before, READS_AS_CAPITAL);
  const afterEither = v128.or(afterCapital, toSigns(before, READS_AS_SMALL));
  const goesOn = v128.or(
    v128.and(toSigns(flags, READS_AS_SMALL), afterEither),
    v128.and(toSigns(flags, READS_AS_CAPITAL), afterCapital),
  );
  return v128.and(areWords, goesOn);
}

/**
 * Takes SIMPLE characters, eight at a time, and returns where it stopped. It packs the letters together, and then
 * those of them that are not a copy of the one before.
 */
function takeSimple(from: u32, to: u32): u32 {
  const entries = table;
  const swizzles = packings;
  const simpleBits = i16x8.splat(i16(simpleMask >> 16));
  let count = length;
  let previous = lastUnit;
  let starts = startCount;
  let earlierFlags = i16x8.splat(0);
  let position = from;
  while (true) {
    const text = source + (position << 1);
    const low = inline.always(gatherEntries(entries, text));
    const high = inline.always(gatherEntries(entries, text + 8));
    const flags = v128.shuffle<u16>(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
    const units = v128.shuffle<u16>(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
    const simpleLanes = i16x8.bitmask(i16x8.eq(v128.and(flags, simpleBits), i16x8.splat(i16(SIMPLE >> 16))));
    let letterLanes = i16x8.bitmask(inline.always(toSigns(flags, LETTER)));
    // A branch and not arithmetic, so that the next block's loads need not wait for this one's.
    const isLast = simpleLanes !== 0xff || to - position <= 8;
    let taken: u32 = 8;
    if (isLast) {
      taken = min<u32>(ctz(~simpleLanes), to - position);
      letterLanes &= (1 << taken) - 1;
    }

    // NOTABLE and PUNCTUATION are the highest flags, and their notes the lowest.
    const notable = i16x8.shr_u(flags, ctz(NOTABLE) - 16);
    const oldNotes = load<u64>(notes + position) & ~(u64(READ_OTHERWISE) * (u64.MAX_VALUE / 0xff));
    store<u64>(notes + position, oldNotes | i64x2.extract_lane(i8x16.narrow_i16x8_u(notable, notable), 0));

    const toLetters = v128.load(swizzles + (letterLanes << 4));
    const letters = i8x16.swizzle(units, toLetters);
    const earlier = i16x8.replace_lane(
      v128.shuffle<u16>(letters, letters, 7, 0, 1, 2, 3, 4, 5, 6),
      0,
      i16(previous),
    );
    const repeats = i8x16.swizzle(inline.always(toSigns(flags, REPEATS)), toLetters);
    const newLanes =
      ~i16x8.bitmask(v128.and(i16x8.eq(letters, earlier), repeats)) & ((1 << popcnt(letterLanes)) - 1);
    const toNew = v128.load(swizzles + (newLanes << 4));
    v128.store(skeleton + (count << 1), i8x16.swizzle(letters, toNew));
    // The high byte of a lane's swizzle is twice its index, plus one.
    const offsets = i16x8.shl(i16x8.shr_u(i8x16.swizzle(toLetters, toNew), 9), PLACE_SHIFT);
    const firstPlace = i32x4.splat(position << PLACE_SHIFT);
    v128.store(places + (count << 2), i32x4.add(firstPlace, i32x4.extend_low_i16x8_u(offsets)));
    v128.store(places + (count << 2), i32x4.add(firstPlace, i32x4.extend_high_i16x8_u(offsets)), 16);

    const flagsBefore = v128.shuffle<u16>(earlierFlags, flags, 7, 8, 9, 10, 11, 12, 13, 14);
    const isInside = i8x16.swizzle(inline.always(signsInsideWords(flagsBefore, flags)), toLetters);
    const startLanes = ~i16x8.bitmask(isInside) & ((1 << popcnt(letterLanes)) - 1);
    const ranks = i16x8.add(v128.load(swizzles + (newLanes << 4), TO_RANKS), i16x8.splat(i16(count)));
    v128.store(wordStarts + (starts << 1), i8x16.swizzle(ranks, v128.load(swizzles + (startLanes << 4))));
    starts = (starts + popcnt(startLanes)) & (MAX_WORD_STARTS - 1);
    earlierFlags = flags;
    count += popcnt(newLanes);
    if (letterLanes !== 0)
      previous = load<u16>(entries + (u32(load<u16>(text + ((31 - clz(letterLanes)) << 1))) << 2));
    if (isLast) {
      length = count;
      startCount = starts;
      lastUnit = previous;
      return position + taken;
    }
    position += 8;
  }
}

/** Fuses a mark with the last letter, by the rule of `readLetters`. */
function fuse(mark: u32, place: u32, next: u32): bool {
  const fused = length === 0 ? 0 : compose(table, skeletonAt(length - 1), mark, next);
  if (fused === 0 || letterAt(readLetters(placeOf(length - 1), place)).separators !== 0) return false;
  store<u16>(skeleton + ((length - 1) << 1), fused);
  lastUnit = fused;
  return true;
}

/** Takes any one character, and returns where it ends. */
function takeCharacter(position: u32): u32 {
  const codePoint = codePointAt(position);
  const end = position + 1 + u32(codePoint > 0xffff);
  const previous = lastUnit;
  let spelling = spellingAfter(codePoint, previous);
  const note = IS_NOTABLE | IS_PUNCTUATION | (spelling.differs * READ_OTHERWISE);
  // A plain character comes here only when the table has not met it yet.
  const entry = entryOf(unitAt(position));
  store<u8>(
    notes + position,
    (noteAt(position) & ~READ_OTHERWISE) | (isSimple(entry) ? entry >> ctz(NOTABLE) : note),
  );
  for (let i: u32 = 0; i < spelling.count; i++) {
    const token = spelling.token(i);
    const unit = token & UNIT_MASK;
    const place = (position << PLACE_SHIFT) + i;
    if (!(token & LETTER)) continue;
    if (token & COMBINES) {
      const isFused = fuse(unit, place, unitAt(end));
      // Fusing reads other characters, whose spellings may have taken the slot.
      spelling = spellingAfter(codePoint, previous);
      if (isFused) continue;
    }
    if (!(token & REPEATS && unit === lastUnit)) {
      store<u16>(skeleton + (length << 1), unit);
      store<u32>(places + (length++ << 2), place);
      lastUnit = unit;
    }
    if (startCount > 0 && wordStartAt(startCount - 1) === length - 1) continue;
    store<u16>(wordStarts + (startCount << 1), length - 1);
    startCount = (startCount + 1) & (MAX_WORD_STARTS - 1);
  }
  return end;
}

/** Makes the skeleton of the source from `from` to `to`, and returns its length, or 0 for no room. */
export function makeSkeleton(from: u32, to: u32): u32 {
  length = lastUnit = startCount = 0;
  for (let position = from; position < to; ) {
    if (length >= skeletonCapacity) {
      markFull(SKELETON_BUFFER);
      return 0;
    }
    position = isSimple(entryOf(unitAt(position)))
      ? takeSimple(position, min(to, position + skeletonCapacity - length))
      : takeCharacter(position);
  }
  store<u32>(places + (length << 2), to << PLACE_SHIFT);
  setWordStartCount(to - from + length < MAX_WORD_STARTS ? startCount : NO_WORD_STARTS);
  return length;
}
