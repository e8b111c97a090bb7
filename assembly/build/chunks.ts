// Reads a V3 bucket's chunks into records. Go checks a bucket by encoding it again, so only the very bytes
// that Go's encoder writes are accepted here.
import { CODE_POINT_MASK, decodeSequence, INVALID_BYTE, WIDTH_SHIFT, writeUtf16 } from '../text/utf8';
import { commitRecord, countUnit, draftRecord, KeywordRecord } from './records';

export const NOT_CANONICAL: i32 = -1;
export const UNSORTED: i32 = -2;
export const TOO_MANY: i32 = -3;

const QUOTE: u32 = 0x22;
const COMMA: u32 = 0x2c;
const OPEN_BRACKET: u32 = 0x5b;
const BACKSLASH: u32 = 0x5c;
const CLOSE_BRACKET: u32 = 0x5d;
const LETTER_U: u32 = 0x75;
const NO_ESCAPE: u32 = u32.MAX_VALUE;

/** Bit `n` is set when the byte `n` cannot stand for itself: the controls, and `"`, `&`, `<` and `>`. */
const ESCAPED_BELOW_64: u64 = 0xffffffff | (1 << 0x22) | (1 << 0x26) | (1 << 0x3c) | (1 << 0x3e);
/** The controls that have a one-letter escape, with the quote. */
const SHORT_ESCAPED: u64 = (1 << 8) | (1 << 9) | (1 << 10) | (1 << 12) | (1 << 13) | (1 << 0x22);

function isIn(set: u64, value: u32): bool {
  return (u32(value < 64) & u32(set >> value)) !== 0;
}

function isLineSeparator(codePoint: u32): bool {
  return (codePoint | 1) === 0x2029;
}

function shortEscape(letter: u32): u32 {
  if (letter === QUOTE || letter === BACKSLASH) return letter;
  if (letter === 0x62) return 8;
  if (letter === 0x74) return 9;
  if (letter === 0x6e) return 10;
  if (letter === 0x66) return 12;
  return letter === 0x72 ? 13 : NO_ESCAPE;
}

function longEscape(digits: usize): u32 {
  let value: u32 = 0;
  for (let i: usize = 0; i < 4; i++) {
    const digit = u32(load<u8>(digits + i));
    if (digit - 0x30 < 10) value = (value << 4) | (digit - 0x30);
    else if (digit - 0x61 < 6) value = (value << 4) | (digit - 0x61 + 10);
    else return NO_ESCAPE;
  }
  return isIn(ESCAPED_BELOW_64 & ~SHORT_ESCAPED, value) || isLineSeparator(value) ? value : NO_ESCAPE;
}

/** Makes a record of the string whose text begins at `start`. Returns the address after it, or 0. */
function readString(start: usize): usize {
  const record = draftRecord();
  let target = record.text;
  let bits: u32 = 0;
  let at = start;
  while (true) {
    let codePoint = u32(load<u8>(at));
    if (codePoint >= 0x80) {
      const decoded = inline.always(decodeSequence(at));
      codePoint = decoded & CODE_POINT_MASK;
      if (decoded === INVALID_BYTE || isLineSeparator(codePoint)) return 0;
      at += decoded >> WIDTH_SHIFT;
      if (codePoint >= 0x10000) {
        writeUtf16(target, codePoint);
        countUnit(load<u16>(target));
        target += 2;
        codePoint = load<u16>(target);
      }
    } else if (isIn(ESCAPED_BELOW_64, codePoint)) {
      if (codePoint === QUOTE && target !== record.text) break;
      return 0;
    } else if (codePoint === BACKSLASH) {
      const letter = u32(load<u8>(at, 1));
      codePoint = letter === LETTER_U ? longEscape(at + 2) : shortEscape(letter);
      if (codePoint === NO_ESCAPE) return 0;
      at += letter === LETTER_U ? 6 : 2;
    } else {
      at++;
    }
    store<u16>(target, codePoint);
    countUnit(codePoint);
    bits |= codePoint;
    target += 2;
  }
  commitRecord(record, u32(target - record.text) >> 1, bits);
  return at + 1;
}

/** Code point order: surrogates sort after all other units. */
function rank(unit: u32): u32 {
  return (unit & 0xf800) === 0xd800 ? unit + 0x10000 : unit;
}

function precedes(first: KeywordRecord, second: KeywordRecord): bool {
  const shared = min(first.length, second.length);
  for (let i: u32 = 0; i < shared; i += 8) {
    const equal = i16x8.eq(v128.load(first.text + (i << 1)), v128.load(second.text + (i << 1)));
    const lane = u32(ctz(~i16x8.bitmask(equal)));
    if (lane < 8 && i + lane < shared) return rank(first.unitAt(i + lane)) < rank(second.unitAt(i + lane));
  }
  return first.length < second.length;
}

/** Adds the keywords of one bucket, whose chunks are staged end to end. Returns their count, or a reason. */
export function addBucket(staged: usize, byteCount: u32, maxCount: u32): i32 {
  const end = staged + byteCount;
  // A zero is valid nowhere, so no loop below runs past the end.
  store<u64>(end, 0);
  let previous = draftRecord();
  let count: u32 = 0;
  for (let at = staged; at < end; at++) {
    let separator = OPEN_BRACKET;
    do {
      if (u32(load<u16>(at)) !== ((QUOTE << 8) | separator)) return NOT_CANONICAL;
      if (count === maxCount) return TOO_MANY;
      const record = draftRecord();
      at = readString(at + 2);
      if (at === 0) return NOT_CANONICAL;
      if (count++ !== 0 && !precedes(previous, record)) return UNSORTED;
      previous = record;
      separator = COMMA;
    } while (u32(load<u8>(at)) !== CLOSE_BRACKET);
  }
  return count;
}
