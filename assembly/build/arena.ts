// A building instance allocates upwards and frees nothing: the host copies the image out, and then resets or drops it.
import { Image } from '../image';
import { alignTo64, ensureMemory, FIXED_END } from '../layout';

const NO_FAILURE = 0;
export const NO_MEMORY = 1;
export const TOO_LARGE = 2;

/** Why the build trapped. */
export let failure = NO_FAILURE;

/** The end of what is allocated. */
export let top: usize = FIXED_END;

/** Nothing above this has been written. */
let highWater: usize = 0;

/** The image under construction. It is the last allocation, and grows table by table. */
export let image = changetype<Image>(0);

export function fail(reason: i32): void {
  failure = reason;
  unreachable();
}

/**
 * Makes `bytes` above `top` usable. Memory grows by half at least: V8 counts all of it as newly allocated at each
 * growth, which sets off collections of the host's heap. Pages cost nothing until they are written.
 */
export function reserve(bytes: u64): void {
  const end = u64(top) + bytes + 128;
  const size = u64(memory.size()) << 16;
  if (end > size) {
    if (end > u32.MAX_VALUE || !(ensureMemory(max(end, size + (size >> 1))) || ensureMemory(end)))
      fail(NO_MEMORY);
  }
  highWater = max(highWater, usize(end));
}

/** Zeroes the arena from `start`. The gaps between an image's tables must not show an earlier build's keywords. */
export function wipeFrom(start: usize): void {
  if (highWater > start) memory.fill(start, 0, highWater - start);
  highWater = 0;
}

export function setTop(address: usize): void {
  top = address;
}

/** The bytes may hold anything. */
export function allocate(bytes: u64): usize {
  top = alignTo64(top);
  reserve(bytes);
  top += usize(bytes);
  return top - usize(bytes);
}

export function allocateZeroed(bytes: u64): usize {
  const address = allocate(bytes);
  memory.fill(address, 0, usize(bytes));
  return address;
}

export function beginImage(): void {
  image = changetype<Image>(allocateZeroed(offsetof<Image>()));
}

/** Adds a zeroed table to the image and returns its offset. */
export function addTable(bytes: u64): u32 {
  return u32(allocateZeroed(bytes) - changetype<usize>(image));
}
