// What a folded search tells the host: its matches, and what more text could still change.
import { writeMatch } from '../scan/results';
import { codePointAt, entryOf, READS_DIGITS, spellingOf, tableHas, variant } from './table';
import { JOINS, SIMPLE } from './tokens';
import { capacity, output, source, sourceLength, unitAt } from './workspace';

/** The host wants no match that starts, or ends, between two characters that join. */
export const WORD_START: u32 = 1;
export const WORD_END: u32 = 2;

export let wordEdges: u32 = 0;
/** More than `capacity` when they did not fit. */
export let matchCount: u32 = 0;
/** Matches that end here or earlier were reported before. */
export let reportedEnd: u32 = 0;
/** Every match that ends here or earlier is known. */
export let settledEnd: u32 = 0;
/** No match that is still to come starts before this. */
export let pendingStart: u32 = 0;

export function beginReport(length: u32, alreadyReported: u32, edges: u32): void {
  wordEdges = edges;
  matchCount = 0;
  reportedEnd = alreadyReported;
  settledEnd = length;
  pendingStart = length;
}

export function markFull(): void {
  matchCount = capacity + 1;
}

export function holdFrom(position: u32): void {
  pendingStart = min(pendingStart, position);
}

/** A match that ends at `earliestEnd` or later depends on text to come. */
export function unsettle(earliestEnd: u32): void {
  settledEnd = min(settledEnd, earliestEnd - 1);
}

/** 1 or 0, without a branch. */
export function isInsideWord(position: u32): u32 {
  const units = source + (position << 1);
  const joins = entryOf(load<u16>(units - 2)) & entryOf(load<u16>(units));
  return (joins >> ctz(JOINS)) & u32(position - 1 < sourceLength - 1);
}

/** Digits, with the spaces and punctuation that numbers are written with. */
function isNumber(start: u32, end: u32): bool {
  let hasDigit = false;
  for (let at = start; at < end; at++) {
    const unit = unitAt(at);
    if (unit !== 0x20 && unit - 0x2c > 0x3a - 0x2c) return false;
    if (unit - 0x30 < 10) hasDigit = true;
  }
  return hasDigit;
}

function dependsOnVariant(start: u32, end: u32): bool {
  for (let at = start; at < end; at++) {
    if (entryOf(unitAt(at)) & SIMPLE) continue;
    const codePoint = codePointAt(source + (at << 1), source + (end << 1));
    if ((spellingOf(codePoint).differsIn >> variant) & 1) return true;
    at += u32(codePoint > 0xffff);
  }
  return false;
}

/** With `isLong`, the checks that read the whole match are left out. So long a match is no accident. */
export function report(start: u32, end: u32, id: u32, isLong: bool): void {
  if (end <= reportedEnd || matchCount > capacity) return;
  if ((wordEdges & WORD_START && isInsideWord(start)) || (wordEdges & WORD_END && isInsideWord(end))) return;
  if (
    !isLong &&
    ((tableHas(READS_DIGITS) && isNumber(start, end)) || (variant !== 0 && !dependsOnVariant(start, end)))
  )
    return;
  writeMatch(output, matchCount++, end, end - start, id);
}
