// A seed is a walk that has reached SHALLOW_DEPTH, kept by its end for the deep run to go on from.
import { SEED_CELLS, SEED_MARKS } from '../layout';

export let hasSeeds = false;

export function plantSeed(position: u32, cell: u32, end: u32): void {
  if (position > end) return;
  store<u32>(position << 2, cell, SEED_CELLS);
  store<u8>(position >> 3, u32(load<u8>(position >> 3, SEED_MARKS)) | (1 << (position & 7)), SEED_MARKS);
  hasSeeds = true;
}

export function isSeed(position: u32): bool {
  return (u32(load<u8>(position >> 3, SEED_MARKS)) & (1 << (position & 7))) !== 0;
}

/** The cell of a position that is a seed. */
export function seedAt(position: u32): u32 {
  return load<u32>(position << 2, SEED_CELLS);
}

/** The first seed after `position`, or a position beyond `end`. */
export function nextSeed(position: u32, end: u32): u32 {
  for (let first = position + 1; first <= end; first = (first | 63) + 1) {
    const marks = load<u64>((first >> 6) << 3, SEED_MARKS) >> (first & 63);
    if (marks !== 0) return first + u32(ctz(marks));
  }
  return end + 1;
}

export function clearSeeds(end: u32): void {
  for (let first: u32 = 0; first <= end; first += 64) store<u64>(first >> 3, 0, SEED_MARKS);
  hasSeeds = false;
}
