// The prefilter of the patterns that have no literal: each of their matches holds a run that passes some Gate.
import { Gate } from './format';
import { inProgram, program } from './program';
import { windowEnd, windowStart } from './window';
import { gateMarks, text } from './workspace';

/** Sixteen units as bytes, with 128 for whatever is beyond ASCII. */
function narrow(address: usize, beyondAscii: v128): v128 {
  return i8x16.narrow_i16x8_u(
    i16x8.min_u(v128.load(address), beyondAscii),
    i16x8.min_u(v128.load(address, 16), beyondAscii),
  );
}

/** A bit for each byte that is not in the gate's table. `rows` has the bit of each byte's high nibble. */
function absentFrom(nibbles: v128, columns: v128, rows: v128): u64 {
  return u64(i8x16.bitmask(i8x16.eq(v128.and(i8x16.swizzle(nibbles, columns), rows), i8x16.splat(0))));
}

/** Fills `gateMarks` for the new text, 64 units at a time. False if no gate passes. */
export function markGates(): bool {
  const source = text + (windowStart << 1);
  const length = u32(windowEnd - windowStart);
  const marks = gateMarks;
  const gates = inProgram(program.gatesOffset);
  const gatesEnd = gates + program.gateCount * offsetof<Gate>();
  const beyondAscii = i16x8.splat(128);
  const lowNibble = i8x16.splat(15);
  const bitByHighNibble = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  let any: u64 = 0;
  for (let at: u32 = 0; at < length; at += 64) {
    const address = source + (at << 1);
    const bytes0 = inline.always(narrow(address, beyondAscii));
    const bytes1 = inline.always(narrow(address + 32, beyondAscii));
    const bytes2 = inline.always(narrow(address + 64, beyondAscii));
    const bytes3 = inline.always(narrow(address + 96, beyondAscii));
    const wide =
      (u64(i8x16.bitmask(bytes0) | (i8x16.bitmask(bytes1) << 16)) & 0xffffffff) |
      (u64(i8x16.bitmask(bytes2) | (i8x16.bitmask(bytes3) << 16)) << 32);
    const rows0 = i8x16.swizzle(bitByHighNibble, v128.and(i16x8.shr_u(bytes0, 4), lowNibble));
    const rows1 = i8x16.swizzle(bitByHighNibble, v128.and(i16x8.shr_u(bytes1, 4), lowNibble));
    const rows2 = i8x16.swizzle(bitByHighNibble, v128.and(i16x8.shr_u(bytes2, 4), lowNibble));
    const rows3 = i8x16.swizzle(bitByHighNibble, v128.and(i16x8.shr_u(bytes3, 4), lowNibble));
    const columns0 = v128.and(bytes0, lowNibble);
    const columns1 = v128.and(bytes1, lowNibble);
    const columns2 = v128.and(bytes2, lowNibble);
    const columns3 = v128.and(bytes3, lowNibble);
    let passed: u64 = 0;
    for (let next = gates; next < gatesEnd; next += offsetof<Gate>()) {
      const gate = changetype<Gate>(next);
      const nibbles = v128.load(next);
      const absent =
        inline.always(absentFrom(nibbles, columns0, rows0)) |
        (inline.always(absentFrom(nibbles, columns1, rows1)) << 16) |
        (inline.always(absentFrom(nibbles, columns2, rows2)) << 32) |
        (inline.always(absentFrom(nibbles, columns3, rows3)) << 48);
      const members = ~absent | (wide & u64(i64(gate.wideMask)));
      // Each shift but the last doubles the length of the runs that are left. One of 0 changes nothing.
      const doubled = u64(1) << u64(31 - clz(max<u32>(gate.length - 1, 1)));
      let runs = members & (members << ((doubled - 1) & 1));
      runs &= runs << ((doubled - 1) & 2);
      runs &= runs << ((doubled - 1) & 4);
      runs &= runs << ((doubled - 1) & 8);
      passed |= runs & (runs << (gate.length - doubled));
      // A run that began in the last block is marked from this one's start.
      const carried: u32 = at === 0 ? 0 : gate.carried;
      if (carried + u32(ctz(~members)) >= gate.length) passed |= members & ~(members + 1);
      gate.carried = u32(clz(~members));
    }
    if (length - at < 64) passed &= (u64(1) << (length - at)) - 1;
    store<u64>(marks + (at >> 3), passed);
    any |= passed;
  }
  return any !== 0;
}

/** The first marked unit from `position` on, or the window's end. */
export function nextMark(position: i32): i32 {
  for (let at = position - windowStart; at < windowEnd - windowStart; at = (at | 63) + 1) {
    const marks = load<u64>(gateMarks + ((at >> 6) << 3)) >> (at & 63);
    if (marks !== 0) return windowStart + at + i32(ctz(marks));
  }
  return windowEnd;
}
