// The fixed part of an instance's memory. What follows FIXED_END depends on the instance's job: a
// scanning instance holds images and result buffers where the host puts them, a building instance an arena.

/** Most UTF-16 units that one scan reads. */
export const WINDOW_UNITS: u32 = 4096;

/**
 * Keywords up to this long are found by walking down the trie from each candidate; states from this depth
 * on have stored failure links. It is also how much of the previous window is kept before the next.
 */
export const SHALLOW_DEPTH: u32 = 16;

/** A position counts units from the start of the lookback, so new text begins here. */
export const TEXT_START: u32 = SHALLOW_DEPTH;

/** Vector loads and walks may run this far past the text. What they find there is dropped. */
const OVERRUN_UNITS: u32 = 112;
const POSITIONS: u32 = TEXT_START + WINDOW_UNITS + OVERRUN_UNITS;

/** A lone low surrogate: no keyword can start with it, so it stands for "no text". */
export const FILLER_UNIT: u16 = 0xdc00;

/** Lowercasing, by blocks of 256 code points: a byte for each block names its page of u16 deltas. */
export const CASE_DIRECTORY: usize = 1024;
export const CASE_BLOCKS: u32 = 512;
export const CASE_PAGES: usize = CASE_DIRECTORY + CASE_BLOCKS;
const CASE_PAGE_BYTES: u32 = 512;
const CASE_PAGE_COUNT: u32 = 25;

/** What a search keeps between windows: a DeepState for each automaton, then the lookback. */
export const CARRY: usize = CASE_PAGES + CASE_PAGE_COUNT * CASE_PAGE_BYTES + 48;
export const BASE_STATE: usize = CARRY;
export const PATCH_STATE: usize = CARRY + 8;

/** u16 by position: the text as given. Its first TEXT_START units are the end of the carry. */
export const RAW: usize = CARRY + 16;
export const RAW_TEXT: usize = RAW + TEXT_START * 2;
/** u16 by position: the text lowercased. */
export const LOWERED: usize = RAW + POSITIONS * 2;
/** u8 by position: each lowered unit hashed to a byte, so that one load covers eight units. */
export const NARROW: usize = LOWERED + POSITIONS * 2;

/** A bit by position, or a byte by eight. Each stage that uses it leaves it clear. */
export const MARKS: usize = NARROW + POSITIONS;
/** u16 list: the positions at which a keyword may start. */
export const CANDIDATES: usize = MARKS + 576;
/** Lists of Walk (see scan/results.ts): those still descending, and those that reached a tail. */
export const WALKS: usize = CANDIDATES + POSITIONS * 2;
export const TAIL_WALKS: usize = WALKS + POSITIONS * 8;
/** u16 by `end position ^ 3`: bit `n - 1` says that a keyword of length `n` ends there. Left clear. */
export const LENGTH_SETS: usize = TAIL_WALKS + POSITIONS * 8;
/** u32 by position: the cell that the walk ending there reached at SHALLOW_DEPTH, or 0. */
export const SEED_CELLS: usize = LENGTH_SETS + POSITIONS * 2;
/** A bit by position: which SEED_CELLS are set. Left clear. */
export const SEED_MARKS: usize = SEED_CELLS + POSITIONS * 4;
/** u16 by start position: the next position with the same SHALLOW_DEPTH units, or 0. */
export const NEXT_REPEAT: usize = SEED_MARKS + 576;
/** u16 by hash of a walk's units: the latest start that had them. */
export const LATEST_STARTS: usize = NEXT_REPEAT + POSITIONS * 2;
export const LATEST_START_BITS: u32 = 7;
/** u16 by unit of new text, and one more: its offset in the window, in bytes or code points. */
export const OFFSETS: usize = LATEST_STARTS + (2 << LATEST_START_BITS);

/** Pairs of u16 positions: the stretches in which a keyword beyond ASCII may start. At most one for three blocks. */
export const WIDE_RUNS: usize = OFFSETS + POSITIONS * 2;

export const FIXED_END: usize = (WIDE_RUNS + POSITIONS / 8 + 63) & ~63;

/** Between scans, the host may put 32 KiB here: UTF-8 to decode, or bytes to checksum. */
export const HOST_SCRATCH: usize = WALKS;

/** Grows memory to hold `end` bytes. False when the platform refuses. */
export function ensureMemory(end: u64): bool {
  const missingPages = i32((end + 0xffff) >> 16) - memory.size();
  return missingPages <= 0 || memory.grow(missingPages) >= 0;
}

export function alignTo64(address: usize): usize {
  return (address + 63) & ~63;
}
