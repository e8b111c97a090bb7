// UTF-8 as Go reads it: every byte that is not part of a valid sequence is one U+FFFD.

const REPLACEMENT_CHARACTER: u32 = 0xfffd;
/** `decodeSequence` returns `width << WIDTH_SHIFT | codePoint`. */
export const WIDTH_SHIFT: u32 = 24;
export const CODE_POINT_MASK: u32 = (1 << WIDTH_SHIFT) - 1;
export const INVALID_BYTE: u32 = (1 << WIDTH_SHIFT) | REPLACEMENT_CHARACTER;

/** Decodes the sequence that a byte above 0x7f begins. Four bytes are read, so `at` needs a zero after the text. */
export function decodeSequence(at: usize): u32 {
  const bytes = load<u32>(at);
  const second = (bytes >> 8) & 0x3f;
  const third = (bytes >> 16) & 0x3f;
  if ((bytes & 0xc0c0f0) === 0x8080e0) {
    const point = ((bytes & 0x0f) << 12) | (second << 6) | third;
    if (point >= 0x800 && (point & 0xf800) !== 0xd800) return (3 << WIDTH_SHIFT) | point;
  } else if ((bytes & 0xc0e0) === 0x80c0) {
    const point = ((bytes & 0x1f) << 6) | second;
    if (point >= 0x80) return (2 << WIDTH_SHIFT) | point;
  } else if ((bytes & 0xc0c0c0f8) === 0x808080f0) {
    const point = ((bytes & 0x07) << 18) | (second << 12) | (third << 6) | ((bytes >> 24) & 0x3f);
    if (point >= 0x10000 && point <= 0x10ffff) return (4 << WIDTH_SHIFT) | point;
  }
  return INVALID_BYTE;
}

/** Writes one or two units and returns the address after them. */
export function writeUtf16(target: usize, codePoint: u32): usize {
  if (codePoint < 0x10000) {
    store<u16>(target, codePoint);
    return target + 2;
  }
  store<u16>(target, 0xd7c0 + (codePoint >> 10));
  store<u16>(target, 0xdc00 | (codePoint & 0x3ff), 2);
  return target + 4;
}
