// What the text around a match says of it: whether it is inside a word, a number, a hash or a Russian sentence.
import { HAS_LEET } from '../lexicon';
import { kindAt, READS_DIGITS, tableHas, tokenAt } from '../read/table';
import {
  CAPITAL_LETTER,
  CLASS_MASK,
  CYRILLIC_OR_GREEK,
  DIGIT,
  FROM_LEET,
  MARK,
  SMALL_LETTER,
  UNIT_MASK,
} from '../read/tokens';
import { isAsciiLetterOrDigit, sourceLength, unitAt } from '../workspace';
import { formHas } from './form';

/** No test here looks further than this from a match, so a stream keeps this much before what it holds. */
export const CONTEXT_UNITS: u32 = 32;
/** A shorter run of letters and digits is not taken for a hash. */
const MIN_CODE_UNITS: u32 = 20;
const MIN_HEX_CHANGES: u32 = 5;
/** Base64 changes between small letters, capitals and digits at 43 units in 100, and names in camel case at about 20. */
const MIN_BASE64_CHANGES_IN_100: u32 = 30;

/** A test has looked for text past the end of the source, so more text could change its answer. */
export let sawEnd = false;

export function beginLooking(): void {
  sawEnd = false;
}

function isInText(position: u32): bool {
  if (position === sourceLength) sawEnd = true;
  return position < sourceLength;
}

// What lies between two characters. 0 is where no word goes on.
/** A word meets digits, or small letters meet a capital. */
export const JOIN: u32 = 1;
export const INSIDE: u32 = 2;

/** The class of the character before `position` or, if that is a mark, of what it is on. MARK if that is far away. */
export function classBefore(position: u32): u32 {
  let before = MARK;
  for (let back: u32 = 1; before === MARK && back < CONTEXT_UNITS; back++)
    before = kindAt(position - back) & CLASS_MASK;
  return before;
}

/** At the start or the end of a match. */
export function seamAt(position: u32, isEnd: bool): u32 {
  const before = classBefore(position);
  if (before === 0 || !isInText(position)) return 0;
  const after = kindAt(position) & CLASS_MASK;
  if (after === 0) return 0;
  if (after === MARK) return INSIDE;
  // No pile of marks may hide a join.
  if (before === MARK || (before === SMALL_LETTER && after === CAPITAL_LETTER)) return JOIN;
  if ((before === DIGIT) === (after === DIGIT)) return INSIDE;
  // A digit that stands for the match's first or last letter makes no join: "cl4ss".
  const isLeet = (isEnd ? before : after) === DIGIT && tableHas(READS_DIGITS) && !formHas(HAS_LEET);
  return isLeet ? INSIDE : JOIN;
}

/** Digits, with the spaces and punctuation that numbers are written with. */
export function isNumber(start: u32, end: u32): bool {
  let hasDigit = false;
  for (let at = start; at < end; at++) {
    const unit = unitAt(at);
    if (unit !== 0x20 && unit - 0x2c > 0x3a - 0x2c) return false;
    if (unit - 0x30 < 10) hasDigit = true;
  }
  return hasDigit;
}

export function isMostlyDigits(start: u32, end: u32): bool {
  let digits: u32 = 0;
  for (let at = start; at < end; at++) digits += u32(unitAt(at) - 0x30 < 10);
  return digits * 2 > end - start;
}

export function hasLeet(start: u32, end: u32): bool {
  for (let at = start; at < end; at++) if (tokenAt(at) & FROM_LEET) return true;
  return false;
}

/** Letters, digits and `+ - / _`. */
function isCodeUnit(position: u32): bool {
  if (!isInText(position)) return false;
  const unit = unitAt(position);
  return isAsciiLetterOrDigit(unit) || unit === 0x2b || unit === 0x2d || unit === 0x2f || unit === 0x5f;
}

/** Whether `start` is in a run of hexadecimal digits and hyphens that often goes from digits to letters. */
function isInHex(start: u32, end: u32, first: u32, last: u32): bool {
  let length: u32 = 0;
  let changes: u32 = 0;
  let wasDigit = false;
  for (let at = first; at < last; at++) {
    const unit = unitAt(at);
    const isDigit = unit - 0x30 < 10;
    if (isDigit || (unit | 0x20) - 0x61 < 6) {
      changes += u32(length++ > 0 && isDigit !== wasDigit);
      wasDigit = isDigit;
    } else if (unit !== 0x2d) {
      if (at >= end) break;
      if (at >= start) return false;
      length = changes = 0;
    }
  }
  return length >= MIN_CODE_UNITS && changes >= MIN_HEX_CHANGES;
}

/** Whether the run has both cases and digits, and changes between them as random text does. */
function isBase64(first: u32, last: u32): bool {
  let classes: u32 = 0;
  let changes: u32 = 0;
  let previous: u32 = 0;
  for (let at = first; at < last; at++) {
    const current = kindAt(at) & CLASS_MASK;
    if (current === 0) continue;
    // Words begin with a capital, so that change says nothing.
    changes += u32(
      previous !== 0 && current !== previous && !(previous === CAPITAL_LETTER && current === SMALL_LETTER),
    );
    classes |= 1 << current;
    previous = current;
  }
  return popcnt(classes) === 3 && changes * 100 >= (last - first) * MIN_BASE64_CHANGES_IN_100;
}

/** Whether the span lies in a hash, a UUID or base64. A longer span is no accident. */
export function isInCode(start: u32, end: u32): bool {
  if (end - start >= MIN_CODE_UNITS) return false;
  let last = start;
  while (last < end + CONTEXT_UNITS && isCodeUnit(last)) last++;
  let first = start;
  while (start - first < CONTEXT_UNITS && isCodeUnit(first - 1)) first--;
  if (last < end || last - first < MIN_CODE_UNITS) return false;
  return isInHex(start, end, first, last) || isBase64(first, last);
}

// What `scriptBeside` finds.
const UNKNOWN_SCRIPT: u32 = 0;
const SAME_SCRIPT: u32 = 1;
const MIXED_WORD: u32 = 2;

/** Goes from `from` by `step` to a letter of another script, or a Cyrillic or Greek one that is like no Latin letter. */
function scriptBeside(from: u32, step: i32): u32 {
  let found = UNKNOWN_SCRIPT;
  let isInWord = true;
  for (let i: u32 = 0, at = from; i < CONTEXT_UNITS && isInText(at); i++, at += step) {
    const kind = kindAt(at) & (CLASS_MASK | CYRILLIC_OR_GREEK);
    if (kind === 0) isInWord = false;
    else if (kind & CYRILLIC_OR_GREEK) {
      if ((tokenAt(at) & UNIT_MASK) >= 0x80) found = SAME_SCRIPT;
    } else if ((kind & CLASS_MASK) !== MARK && kind !== DIGIT) return isInWord ? MIXED_WORD : found;
    if (found === SAME_SCRIPT && !isInWord) break;
  }
  return found;
}

/** Whether the span is in a word that is wholly Cyrillic or Greek, and has more of that script beside it. */
export function isNativeWord(start: u32, end: u32): bool {
  if (!(kindAt(start) & CYRILLIC_OR_GREEK)) return false;
  for (let at = start + 1; at < end; at++) {
    const kind = kindAt(at) & (CLASS_MASK | CYRILLIC_OR_GREEK);
    if (kind !== 0 && (kind & CLASS_MASK) !== MARK && !(kind & CYRILLIC_OR_GREEK)) return false;
  }
  return (scriptBeside(start - 1, -1) | scriptBeside(end, 1)) === SAME_SCRIPT;
}
