// The text that a call reads.
import { isHighSurrogate, isLowSurrogate, joinSurrogates } from '../text/lowercase';
import { NO_CHARACTER } from './format';
import { text } from './workspace';

/** Where the new text begins and ends. What lies before it has been searched already. */
export let windowStart: i32 = 0;
export let windowEnd: i32 = 0;
/** No text follows. */
export let isTextEnd = false;
/** Every start before `floor` has been tried for every pattern. After this window, that holds for `nextFloor`. */
export let floor: i32 = 0;
export let nextFloor: i32 = 0;
/** Added to the positions that patterns remember. It grows with each window, so that older ones lie before the text. */
export let windowBase: u64 = 0;

export function setWindow(start: i32, end: i32, isEnd: bool, firstStart: i32, nextFirstStart: i32): void {
  windowStart = start;
  windowEnd = end;
  isTextEnd = isEnd;
  floor = firstStart;
  nextFloor = nextFirstStart;
  windowBase += 1 << 16;
}

export function unitAt(position: i32): u32 {
  return load<u16>(text + (position << 1));
}

export function characterAt(position: i32): u32 {
  if (position >= windowEnd) return NO_CHARACTER;
  const unit = unitAt(position);
  if (!isHighSurrogate(unit) || position + 1 === windowEnd) return unit;
  const next = unitAt(position + 1);
  return isLowSurrogate(next) ? joinSurrogates(unit, next) : unit;
}

export function characterBefore(position: i32): u32 {
  if (position <= 0) return NO_CHARACTER;
  const unit = unitAt(position - 1);
  if (!isLowSurrogate(unit) || position === 1) return unit;
  const previous = unitAt(position - 2);
  return isHighSurrogate(previous) ? joinSurrogates(previous, unit) : unit;
}

export function widthOf(codePoint: u32): i32 {
  return 1 + i32(codePoint > 0xffff);
}
