// The prefilter of the patterns that have no literal: each of their matches holds a run that passes some Gate.
import { Gate } from './format';
import { inProgram, program } from './program';
import { windowEnd, windowStart } from './window';
import { gateMarks, narrowed, text } from './workspace';

function narrowWindow(length: u32): void {
  const source = text + (windowStart << 1);
  const target = narrowed;
  const marks = gateMarks;
  const beyondAscii = i16x8.splat(128);
  for (let at: u32 = 0; at < length; at += 16) {
    const first = i16x8.min_u(v128.load(source + (at << 1)), beyondAscii);
    const second = i16x8.min_u(v128.load(source + (at << 1), 16), beyondAscii);
    v128.store(target + at, i8x16.narrow_i16x8_u(first, second));
    store<u16>(marks + (at >> 3), 0);
  }
}

/** Returns 0 if it marked nothing. */
function markGate(gate: Gate, length: u32): u32 {
  const bytes = narrowed;
  const marks = gateMarks;
  const nibbles = v128.load(changetype<usize>(gate));
  const bitByHighNibble = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const lowNibble = i8x16.splat(15);
  const wideMask = gate.wideMask;
  // Each shift doubles the length of the runs that are left. One of 0 changes nothing.
  const shifts = gate.length - 1;
  let members: u32 = 0;
  let any: u32 = 0;
  for (let at: u32 = 0; at < length; at += 16) {
    const block = v128.load(bytes + at);
    const row = i8x16.swizzle(nibbles, v128.and(block, lowNibble));
    const bit = i8x16.swizzle(bitByHighNibble, v128.and(i16x8.shr_u(block, 4), lowNibble));
    const absent = i8x16.bitmask(i8x16.eq(v128.and(row, bit), i8x16.splat(0)));
    members = (members >> 16) | ((~absent | (i8x16.bitmask(block) & wideMask)) << 16);
    let runs = members & (members << (shifts & 1));
    runs &= runs << (shifts & 2);
    runs &= runs << (shifts & 4);
    runs = (runs & (runs << (shifts & 8))) >> 16;
    store<u16>(marks + (at >> 3), load<u16>(marks + (at >> 3)) | runs);
    any |= runs;
  }
  return any;
}

/** Fills `gateMarks` for the new text. False if no gate passes. */
export function markGates(): bool {
  const length = u32(windowEnd - windowStart);
  // What an earlier text left after the end would only cost time.
  v128.store(text + (windowEnd << 1), i16x8.splat(0));
  v128.store(text + (windowEnd << 1), i16x8.splat(0), 16);
  narrowWindow(length);
  let any: u32 = 0;
  for (let i: u32 = 0; i < program.gateCount; i++) {
    any |= markGate(changetype<Gate>(inProgram(program.gatesOffset) + i * offsetof<Gate>()), length);
  }
  return any !== 0;
}

/** The first marked unit from `position` on, or the window's end. */
export function nextMark(position: i32): i32 {
  for (let at = position - windowStart; at < windowEnd - windowStart; at = (at | 31) + 1) {
    const marks = load<u32>(gateMarks + ((at >> 5) << 2)) >> (at & 31);
    if (marks !== 0) return min(windowStart + at + i32(ctz(marks)), windowEnd);
  }
  return windowEnd;
}
