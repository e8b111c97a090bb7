// Patterns that have a literal. The keyword engine finds the literals, and each hit starts the patterns that own it.
import { RAW_TEXT, WINDOW_UNITS } from '../layout';
import { Match, matchAt } from '../scan/results';
import { CONFIRMS, MAX_LITERAL_UNITS, Pattern } from './format';
import { scanWindow } from './imports';
import { inProgram, patternAt, program } from './program';
import { tryStarts } from './run';
import { floor, isTextEnd, windowBase, windowEnd, windowStart } from './window';
import { literalHits, text } from './workspace';

function replaceAliases(block: usize): void {
  const aliases = inProgram(program.aliasesOffset);
  let first = v128.load(block);
  let second = v128.load(block, 16);
  for (let pair = aliases; pair < aliases + (program.aliasCount << 3); pair += 8) {
    const alias = v128.load16_splat(pair);
    const letter = v128.load16_splat(pair, 4);
    first = v128.bitselect(letter, first, i16x8.eq(first, alias));
    second = v128.bitselect(letter, second, i16x8.eq(second, alias));
  }
  v128.store(block, first);
  v128.store(block, second, 16);
}

/** Copies text to the keyword engine, with each alias replaced. Up to 15 more units are written. */
export function copyText(target: usize, from: i32, end: i32): void {
  const source = text + (from << 1);
  const bytes = usize(end - from) << 1;
  for (let at: usize = 0; at < bytes; at += 32) {
    const first = v128.load(source + at);
    const second = v128.load(source + at, 16);
    const block = target + at;
    v128.store(block, first);
    v128.store(block, second, 16);
    if (v128.any_true(i16x8.shr_u(v128.or(first, second), 7))) inline.always(replaceAliases(block));
  }
}

function ownersOf(hit: Match): usize {
  return inProgram(load<u32>(inProgram(program.ownersOffset) + (hit.id << 2)));
}

function noteConfirmations(count: i32, from: i32): void {
  for (let i = 0; i < count; i++) {
    const hit = matchAt(literalHits, i);
    for (let list = ownersOf(hit); load<i32>(list) >= 0; list += 4) {
      const owner = load<u32>(list);
      if ((owner & CONFIRMS) !== 0) patternAt(owner - CONFIRMS).confirmedAt = windowBase + from + hit.end;
    }
  }
}

/** Whether a match around this hit would lie in the text up to `end`, where its second literal does not follow. */
function isRuledOut(pattern: Pattern, hitEnd: i32, end: i32): bool {
  if (pattern.confirmedWithin === 0 || pattern.confirmedAt + MAX_LITERAL_UNITS > windowBase + hitEnd)
    return false;
  return hitEnd + pattern.confirmedWithin <= end || (isTextEnd && end === windowEnd);
}

export function searchLiterals(): void {
  const image = inProgram(program.imageOffset);
  let size = i32(WINDOW_UNITS);
  for (let done = windowStart; done < windowEnd; ) {
    const from = max(done - MAX_LITERAL_UNITS, 0);
    const end = min(from + size, windowEnd);
    copyText(RAW_TEXT, from, end);
    const count = scanWindow(image, 0, end - from, false);
    if (count < 0) {
      // At most MAX_LITERAL_UNITS hits share an end, so they fit long before the size is down to that.
      size >>= 1;
      continue;
    }
    if (program.hasConfirmations !== 0) noteConfirmations(count, from);
    for (let i = 0; i < count; i++) {
      const hit = matchAt(literalHits, i);
      const hitEnd = from + i32(hit.end);
      if (hitEnd <= done) continue;
      for (let list = ownersOf(hit); load<i32>(list) >= 0; list += 4) {
        const index = load<u32>(list);
        if ((index & CONFIRMS) !== 0) continue;
        const pattern = patternAt(index);
        if (isRuledOut(pattern, hitEnd, end)) continue;
        tryStarts(index, max(hitEnd - pattern.reach, floor), hitEnd - pattern.minReach, hitEnd);
      }
    }
    done = end;
  }
}
