// XXH64 with seed 0, the checksum of snapshot files. The host keeps the four lanes between calls, so that any
// number of files can be read at once through one instance.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript reads these literals as 64-bit integers.

const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;

/** The input is taken in stripes of four u64, one for each lane. */
export const STRIPE_BYTES: u32 = 32;

function mix(lane: u64, word: u64): u64 {
  return rotl<u64>(lane + word * PRIME_2, 31) * PRIME_1;
}

/** Mixes in the whole stripes among the `length` bytes that follow the lanes. `hashed` bytes came before. */
export function checksumStripes(lanes: usize, length: u32, hashed: u32): void {
  let a = hashed ? load<u64>(lanes) : PRIME_1 + PRIME_2;
  let b = hashed ? load<u64>(lanes, 8) : PRIME_2;
  let c = hashed ? load<u64>(lanes, 16) : u64(0);
  let d = hashed ? load<u64>(lanes, 24) : u64(0) - PRIME_1;
  for (let at = lanes + STRIPE_BYTES; at <= lanes + length; at += STRIPE_BYTES) {
    a = inline.always(mix(a, load<u64>(at)));
    b = inline.always(mix(b, load<u64>(at, 8)));
    c = inline.always(mix(c, load<u64>(at, 16)));
    d = inline.always(mix(d, load<u64>(at, 24)));
  }
  store<u64>(lanes, a);
  store<u64>(lanes, b, 8);
  store<u64>(lanes, c, 16);
  store<u64>(lanes, d, 24);
}

/** Writes the checksum of `total` bytes over the first lane. The last, partial stripe follows the lanes. */
export function checksumFinish(lanes: usize, total: u32): void {
  let at = lanes + STRIPE_BYTES;
  const end = at + (total % STRIPE_BYTES);
  let hash = PRIME_5;
  if (total >= STRIPE_BYTES) {
    hash =
      rotl<u64>(load<u64>(lanes), 1) +
      rotl<u64>(load<u64>(lanes, 8), 7) +
      rotl<u64>(load<u64>(lanes, 16), 12) +
      rotl<u64>(load<u64>(lanes, 24), 18);
    for (let lane = lanes; lane < at; lane += 8) hash = (hash ^ mix(0, load<u64>(lane))) * PRIME_1 + PRIME_4;
  }
  hash += total;
  for (; at + 8 <= end; at += 8) hash = rotl<u64>(hash ^ mix(0, load<u64>(at)), 27) * PRIME_1 + PRIME_4;
  for (; at + 4 <= end; at += 4)
    hash = rotl<u64>(hash ^ (u64(load<u32>(at)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; at < end; at++) hash = rotl<u64>(hash ^ (u64(load<u8>(at)) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  store<u64>(lanes, hash ^ (hash >> 32));
}
