// Patterns that have a literal. The keyword engine finds the literals, and each hit starts the patterns that own it.
import { RAW_TEXT, WINDOW_UNITS } from '../layout';
import { matchAt } from '../scan/results';
import { MAX_LITERAL_UNITS } from './format';
import { scanWindow } from './imports';
import { inProgram, patternAt, program } from './program';
import { tryStarts } from './run';
import { floor, windowEnd, windowStart } from './window';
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

export function searchLiterals(): void {
  const image = inProgram(program.imageOffset);
  const owners = inProgram(program.ownersOffset);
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
    for (let i = 0; i < count; i++) {
      const hit = matchAt(literalHits, i);
      const hitEnd = from + i32(hit.end);
      if (hitEnd <= done) continue;
      for (let list = inProgram(load<u32>(owners + (hit.id << 2))); load<i32>(list) >= 0; list += 4) {
        const index = load<u32>(list);
        const pattern = patternAt(index);
        tryStarts(index, max(hitEnd - pattern.reach, floor), hitEnd - pattern.minReach, hitEnd);
      }
    }
    done = end;
  }
}
