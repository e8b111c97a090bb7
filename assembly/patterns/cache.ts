// Where automata are built as the text asks for them. A full cache is emptied, so memory is bounded.

export const BUCKET_BITS: u32 = 13;
export const WIDE_BITS: u32 = 13;

@unmanaged
export class Cache {
  free: usize;
  end: usize;
  /** Changes whenever it is emptied. */
  era: u32;
}

/** u32 by hash: the first State of a chain. */
export const BUCKETS: u32 = 16;
/** u64 by hash: an automaton, a character beyond ASCII and its column. */
export const WIDE_COLUMNS: u32 = BUCKETS + (4 << BUCKET_BITS);
export const CACHE_HEADER_BYTES: u32 = WIDE_COLUMNS + (8 << WIDE_BITS);

let lastEra: u32 = 0;

export function emptyCache(cache: Cache): void {
  const address = changetype<usize>(cache);
  memory.fill(address + BUCKETS, 0, CACHE_HEADER_BYTES - BUCKETS);
  cache.free = address + CACHE_HEADER_BYTES;
  cache.era = ++lastEra;
}

/** The caller has made sure of the room. Addresses are multiples of 8, so their low bits can hold a tag. */
export function allocate(cache: Cache, bytes: u32): usize {
  const address = cache.free;
  cache.free = (address + bytes + 7) & ~7;
  return address;
}
