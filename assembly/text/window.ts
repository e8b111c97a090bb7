// Fills the window from UTF-8, and measures it in the units that callers want offsets in.
import { HOST_SCRATCH, OFFSETS, RAW_TEXT } from '../layout';
import { isHighSurrogate, isLowSurrogate } from './lowercase';
import { CODE_POINT_MASK, decodeSequence, WIDTH_SHIFT, writeUtf16 } from './utf8';

/** From a unit's address to that of its offset. */
const TO_OFFSET: usize = OFFSETS - RAW_TEXT;

/**
 * Decodes the sequences that start in the first `byteCount` bytes of HOST_SCRATCH and returns the number of
 * units. OFFSETS then holds each unit's byte offset and, last, the number of bytes used.
 */
export function decodeWindow(byteCount: u32): u32 {
  let offset: u32 = 0;
  let target = RAW_TEXT;
  while (offset < byteCount) {
    const lead = u32(load<u8>(offset, HOST_SCRATCH));
    if (lead < 0x80) {
      // Writes 16 units and keeps those before the first byte that is not ASCII.
      const bytes = v128.load(offset, HOST_SCRATCH);
      const offsets = i16x8.add(i16x8.splat(i16(offset)), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
      v128.store(target, i16x8.extend_low_i8x16_u(bytes));
      v128.store(target, i16x8.extend_high_i8x16_u(bytes), 16);
      v128.store(target, offsets, TO_OFFSET);
      v128.store(target, i16x8.add(offsets, i16x8.splat(8)), TO_OFFSET + 16);
      const nonAscii = i8x16.bitmask(bytes);
      if (nonAscii === 0 && offset + 16 <= byteCount) {
        offset += 16;
        target += 32;
      } else {
        const kept = min<u32>(ctz(nonAscii), byteCount - offset);
        offset += kept;
        target += kept << 1;
      }
    } else {
      const decoded = inline.always(decodeSequence(HOST_SCRATCH + offset));
      store<u16>(target, offset, TO_OFFSET);
      target = writeUtf16(target, decoded & CODE_POINT_MASK);
      offset += decoded >> WIDTH_SHIFT;
    }
  }
  store<u16>(target, offset, TO_OFFSET);
  return u32(target - RAW_TEXT) >> 1;
}

/** Each u16 lane becomes the sum of itself and the lanes before it. */
function runningSums(lanes: v128): v128 {
  const pairs = i16x8.add(lanes, i64x2.shl(lanes, 16));
  const halves = i16x8.add(pairs, i64x2.shl(pairs, 32));
  return i16x8.add(halves, v128.shuffle<u16>(halves, i16x8.splat(0), 8, 8, 8, 8, 3, 3, 3, 3));
}

/**
 * Fills OFFSETS for the window's units, in UTF-8 bytes or else in code points. A lone surrogate counts as
 * the U+FFFD that encoding it would give.
 */
export function measureWindow(unitCount: u32, inBytes: bool): void {
  const end = RAW_TEXT + (unitCount << 1);
  let offset: u32 = 0;
  for (let at = RAW_TEXT; at < end; at += 2) {
    const units = v128.load(at);
    if (at + 32 <= end && !v128.any_true(i16x8.shr_u(v128.or(units, v128.load(at, 16)), 7))) {
      const offsets = i16x8.add(i16x8.splat(i16(offset)), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
      v128.store(at, offsets, TO_OFFSET);
      v128.store(at, i16x8.add(offsets, i16x8.splat(8)), TO_OFFSET + 16);
      offset += 16;
      at += 30;
      continue;
    }
    const surrogates = i16x8.eq(i16x8.shr_u(units, 11), i16x8.splat(i16(0xd800 >> 11)));
    if (at + 16 <= end && !v128.any_true(surrogates)) {
      // A true comparison is -1, so subtracting it adds a byte.
      const isWide = i16x8.ge_u(units, i16x8.splat(0x80));
      const extra = inBytes ? i16x8.add(isWide, i16x8.ge_u(units, i16x8.splat(0x800))) : i16x8.splat(0);
      const widths = i16x8.sub(i16x8.splat(1), extra);
      const sums = runningSums(widths);
      v128.store(at, i16x8.add(i16x8.splat(i16(offset)), i16x8.sub(sums, widths)), TO_OFFSET);
      offset += i16x8.extract_lane_u(sums, 7);
      at += 14;
      continue;
    }
    const unit = u32(load<u16>(at));
    store<u16>(at, offset, TO_OFFSET);
    if (isHighSurrogate(unit) && at + 2 < end && isLowSurrogate(load<u16>(at, 2))) {
      at += 2;
      offset += u32(inBytes);
    }
    offset += inBytes ? 1 + u32(unit >= 0x80) + u32(unit >= 0x800) : 1;
  }
  store<u16>(end, offset, TO_OFFSET);
}

/** Whether the window may hold another spelling of a host: a unit beyond ASCII, a `%`, or punycode's `--`. */
export function mayRespellHost(unitCount: u32): bool {
  const end = RAW_TEXT + (unitCount << 1);
  const hyphen = i16x8.splat(0x2d);
  let found = i16x8.splat(0);
  v128.store(end, found);
  for (let at = RAW_TEXT; at < end; at += 16) {
    const units = v128.load(at);
    const isMark = v128.and(i16x8.eq(units, hyphen), i16x8.eq(v128.load(at, 2), hyphen));
    found = v128.or(
      v128.or(found, isMark),
      v128.or(i16x8.shr_u(units, 7), i16x8.eq(units, i16x8.splat(0x25))),
    );
  }
  return v128.any_true(found);
}
