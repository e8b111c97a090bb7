// The set of patterns that is being searched for.
import { CharSet, Instruction, Pattern, Program } from './format';

export let program: Program = changetype<Program>(0);
let sets: usize = 0;
let instructions: usize = 0;
let patterns: usize = 0;

export function useProgram(address: usize): void {
  program = changetype<Program>(address);
  sets = address + program.setsOffset;
  instructions = address + program.instructionsOffset;
  patterns = address + program.patternsOffset;
}

export function inProgram(offset: u32): usize {
  return changetype<usize>(program) + offset;
}

export function instructionAt(pc: u32): Instruction {
  return changetype<Instruction>(instructions + pc * offsetof<Instruction>());
}

export function patternAt(index: u32): Pattern {
  return changetype<Pattern>(patterns + index * offsetof<Pattern>());
}

export function setAt(offset: u32): CharSet {
  return changetype<CharSet>(sets + offset);
}

function containsWide(set: CharSet, codePoint: u32): bool {
  const edges = changetype<usize>(set) + offsetof<CharSet>();
  let low: u32 = 0;
  for (let high = set.edgeCount; low < high; ) {
    const middle = (low + high) >> 1;
    if (load<u32>(edges + (middle << 2)) <= codePoint) low = middle + 1;
    else high = middle;
  }
  return (low & 1) !== 0;
}

export function containsAscii(set: CharSet, unit: u32): bool {
  return (u32(load<u32>(changetype<usize>(set) + ((unit >> 5) << 2)) >> unit) & 1) !== 0;
}

export function contains(set: CharSet, codePoint: u32): bool {
  return codePoint < 128 ? inline.always(containsAscii(set, codePoint)) : containsWide(set, codePoint);
}

/** A number that no instruction bears yet. */
export function newStamp(): u32 {
  return ++program.stamp;
}

/** Call between walks. One walk, with its look-arounds, takes far fewer stamps than are left. */
export function keepStampsFromWrapping(): void {
  if (program.stamp < 1 << 31) return;
  for (let pc: u32 = 0; pc < program.instructionCount; pc++) instructionAt(pc).stamp = 0;
  program.stamp = 0;
}
