// Reads a stretch of the source in full detail: each copy of each letter, and each gap. A text is read this way only
// where its skeleton holds a keyword's.
import { compose } from '../imports';
import {
  isAsciiLetterOrDigit,
  LETTER_BUFFER,
  letterAt,
  letterCapacity,
  markFull,
  ONE_UNIT,
  PLACE_SHIFT,
  unitAt,
} from '../workspace';
import { codePointAt, entryOf, isSimple, spellingAfter, table } from './table';
import {
  APOSTROPHE,
  ATTACHED,
  COMBINES,
  CONTINUED,
  CONTRACTION,
  LETTER,
  RUNS_TOGETHER,
  SELECTOR,
  SEPARATES,
  SPACE_AFTER_STOP,
  STOP_RUN,
  TERMINAL,
  UNIT_MASK,
  WHITE,
  WIDE_STOP,
} from './tokens';

/** A bit for each letter from a to z: those that begin 's 't 'd 'm 'll 're 've, and those of c' d' j' l' m' n' o' s' t'. */
const CONTRACTED: u32 = 0b10_1110_0001_1000_0000_1000;
const ELIDED: u32 = 0b1100_0111_1010_0000_1100;

let count = 0;
let wasWhite = false;

function isOneOf(alphabet: u32, unit: u32): bool {
  const index = (unit | 0x20) - 0x61;
  return index < 26 && ((alphabet >> index) & 1) !== 0;
}

/** Whether an apostrophe at this position is that of an English contraction or a French or Italian elision. */
export function contractsAt(position: u32): bool {
  const before = unitAt(position - 1);
  if (!isAsciiLetterOrDigit(before)) return false;
  return (
    isOneOf(CONTRACTED, unitAt(position + 1)) ||
    (isOneOf(ELIDED, before) && !isAsciiLetterOrDigit(unitAt(position - 2)))
  );
}

function clearGap(): void {
  const next = letterAt(count);
  next.gapTraits = 0;
  next.separators = 0;
  next.skipped = 0;
  wasWhite = false;
}

function takeLetter(token: u32, start: u32, end: u32): void {
  const next = letterAt(count);
  if (token & COMBINES && count > 0 && next.separators === 0) {
    const base = letterAt(count - 1);
    const fused = compose(table, base.token & UNIT_MASK, token & UNIT_MASK, unitAt(end));
    if (fused !== 0) {
      base.token = (base.token & ~(UNIT_MASK | CONTINUED)) | (token & CONTINUED) | fused;
      base.end = end;
      clearGap();
      return;
    }
  }
  next.token = token;
  next.start = start;
  next.end = end;
  count++;
  clearGap();
}

function passOver(token: u32, start: u32, end: u32): void {
  const next = letterAt(count);
  if (token & ATTACHED && count > 0 && next.skipped === 0) {
    letterAt(count - 1).end = end;
    next.gapTraits |= u16(token & SELECTOR);
    return;
  }
  const repeatsStop = (token & WIDE_STOP) !== 0 && unitAt(start - 1) === unitAt(start);
  if (repeatsStop) next.gapTraits |= u16(STOP_RUN);
  if (token & WHITE && next.gapTraits & (TERMINAL | WIDE_STOP)) next.gapTraits |= u16(SPACE_AFTER_STOP);
  if (token & APOSTROPHE && contractsAt(start)) next.gapTraits |= u16(CONTRACTION);
  next.gapTraits |= u16(token);
  next.skipped = u8(min(u32(next.skipped) + 1, 255));
  if (!(token & SEPARATES) || repeatsStop) return;
  if (!(wasWhite && token & RUNS_TOGETHER)) next.separators = u8(min(u32(next.separators) + 1, 255));
  wasWhite = (token & RUNS_TOGETHER) !== 0;
}

/** Lists the letters between two places and counts them, or gives 0 for no room. One more holds the gap after them. */
export function readLetters(from: u32, to: u32): i32 {
  count = 0;
  clearGap();
  for (let place = from; place < to; ) {
    const start = place >> PLACE_SHIFT;
    const entry = entryOf(unitAt(start));
    let end = start + 1;
    if (isSimple(entry)) {
      if (entry & LETTER) takeLetter(entry, start, end);
      else passOver(entry, start, end);
    } else {
      const codePoint = codePointAt(start);
      const spelling = spellingAfter(codePoint, count > 0 ? letterAt(count - 1).token & UNIT_MASK : 0);
      end += u32(codePoint > 0xffff);
      for (let i = place & (ONE_UNIT - 1); i < spelling.count && place < to; i++, place++) {
        const token = spelling.token(i);
        if (token & LETTER) takeLetter(token, start, end);
        else passOver(token, start, end);
      }
    }
    if (u32(count) > letterCapacity) {
      markFull(LETTER_BUFFER);
      return 0;
    }
    place = end << PLACE_SHIFT;
  }
  letterAt(count).start = to >> PLACE_SHIFT;
  return count;
}
