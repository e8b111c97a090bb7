// Lowercases UTF-16 by the table that the host wrote, 16 units at a time.
import { CASE_BLOCKS, CASE_DIRECTORY, CASE_PAGES } from '../layout';

const FIRST_CASED_BEYOND_ASCII: i16 = 0xc0;
/** Two long ranges with no cased letter: CJK with kana, and Hangul. */
const CJK_FIRST: i32 = 0x2d00;
const CJK_END: i32 = 0xa640;
const HANGUL_FIRST: i32 = 0xac00;
const HANGUL_END: i32 = 0xd800;

export function isHighSurrogate(unit: u32): bool {
  return (unit & 0xfc00) === 0xd800;
}

export function isLowSurrogate(unit: u32): bool {
  return (unit & 0xfc00) === 0xdc00;
}

export function joinSurrogates(high: u32, low: u32): u32 {
  return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

function isInRange(units: v128, first: i32, end: i32): v128 {
  return i16x8.lt_u(i16x8.sub(units, i16x8.splat(i16(first))), i16x8.splat(i16(end - first)));
}

function lowerAscii(units: v128): v128 {
  return v128.or(units, v128.and(isInRange(units, 0x41, 0x5b), i16x8.splat(0x20)));
}

function mayNeedTable(units: v128): v128 {
  const isCaseless = v128.or(
    isInRange(units, CJK_FIRST, CJK_END),
    isInRange(units, HANGUL_FIRST, HANGUL_END),
  );
  return v128.andnot(i16x8.ge_u(units, i16x8.splat(FIRST_CASED_BEYOND_ASCII)), isCaseless);
}

function caseDelta(codePoint: u32): u32 {
  const page = u32(load<u8>(codePoint >> 8, CASE_DIRECTORY));
  return load<u16>(((page << 8) | (codePoint & 0xff)) << 1, CASE_PAGES);
}

/** An astral letter and its lowercase share their high surrogate, so only the low one changes. */
function lowerByTable(source: usize, target: usize): void {
  for (let offset: usize = 0; offset < 32; offset += 2) {
    const unit = u32(load<u16>(source + offset));
    let codePoint = unit;
    if (isLowSurrogate(unit)) {
      const previous = u32(load<u16>(source + offset - 2));
      const astral = joinSurrogates(previous, unit);
      if (isHighSurrogate(previous) && astral < CASE_BLOCKS << 8) codePoint = astral;
    }
    store<u16>(target + offset, unit + caseDelta(codePoint));
  }
}

/** Lowercases 16 units. `target` may be `source`. The unit before `source` is read, to complete a pair. */
export function lowerBlock(source: usize, target: usize): void {
  const first = v128.load(source);
  const second = v128.load(source, 16);
  if (!v128.any_true(v128.or(mayNeedTable(first), mayNeedTable(second)))) {
    v128.store(target, lowerAscii(first));
    v128.store(target, lowerAscii(second), 16);
  } else {
    lowerByTable(source, target);
  }
}

/** Hashes each of 16 units to a byte. Latin-1 keeps its value. */
export function narrowBlock(source: usize): v128 {
  const first = v128.load(source);
  const second = v128.load(source, 16);
  const lowByte = i16x8.splat(0xff);
  return i8x16.narrow_i16x8_u(
    v128.and(v128.xor(first, i16x8.shr_u(first, 8)), lowByte),
    v128.and(v128.xor(second, i16x8.shr_u(second, 8)), lowByte),
  );
}
