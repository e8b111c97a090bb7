// SHA-256 (FIPS 180-4). Web Crypto costs about 10 µs a call whatever the length, which for a million
// keywords is ten seconds, so short inputs are hashed here.

const BLOCK_BYTES = 64;
/** Below this, a call into Web Crypto costs more than the hash. */
const NATIVE_FROM_BYTES = 1024;

const PRIMES: number[] = [];
for (let candidate = 2; PRIMES.length < 64; candidate++) {
  if (PRIMES.every((prime) => candidate % prime !== 0)) PRIMES.push(candidate);
}
const fractionBits = (root: number): number => (root % 1) * 2 ** 32;
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => fractionBits(Math.cbrt(prime)));
const INITIAL_STATE = Int32Array.from(PRIMES.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

// Scratch shared by all calls. Each is synchronous from its first use of these to its last.
const state = new Int32Array(8);
const schedule = new Int32Array(64);
const textBytes = new Uint8Array(1024);
const encoder = new TextEncoder();

/** Mixes the block in the first 16 words of `schedule` into `state`. */
function compress(): void {
  const w = schedule;
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15];
    const y = w[i - 2];
    const s0 = ((x >>> 7) | (x << 25)) ^ ((x >>> 18) | (x << 14)) ^ (x >>> 3);
    const s1 = ((y >>> 17) | (y << 15)) ^ ((y >>> 19) | (y << 13)) ^ (y >>> 10);
    w[i] = w[i - 16] + s0 + w[i - 7] + s1;
  }
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let e = state[4];
  let f = state[5];
  let g = state[6];
  let h = state[7];
  for (let i = 0; i < 64; i++) {
    const s1 = ((e >>> 6) | (e << 26)) ^ ((e >>> 11) | (e << 21)) ^ ((e >>> 25) | (e << 7));
    const s0 = ((a >>> 2) | (a << 30)) ^ ((a >>> 13) | (a << 19)) ^ ((a >>> 22) | (a << 10));
    const t = (h + s1 + (g ^ (e & (f ^ g))) + ROUND_CONSTANTS[i] + w[i]) | 0;
    const majority = (a & b) | (c & (a | b));
    h = g;
    g = f;
    f = e;
    e = (d + t) | 0;
    d = c;
    c = b;
    b = a;
    a = (t + s0 + majority) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

function clearBlock(): void {
  for (let i = 0; i < 16; i++) schedule[i] = 0;
}

/** Leaves the digest of the first `length` bytes in `state`. */
function digest(bytes: Uint8Array, length: number): void {
  for (let i = 0; i < 8; i++) state[i] = INITIAL_STATE[i];
  let at = 0;
  while (length - at >= BLOCK_BYTES) {
    for (let i = 0; i < 16; i++, at += 4) {
      schedule[i] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    }
    compress();
  }
  // What is left, a one bit, zeros, and the length in bits as the last two words of a block.
  const left = length - at;
  clearBlock();
  for (let i = 0; i < left; i++) schedule[i >> 2] |= bytes[at + i] << (24 - 8 * (i & 3));
  schedule[left >> 2] |= 0x80 << (24 - 8 * (left & 3));
  if (left >= BLOCK_BYTES - 8) {
    compress();
    clearBlock();
  }
  schedule[14] = length >>> 29;
  schedule[15] = length << 3;
  compress();
}

/** The first 32 bits of the hash of a text's UTF-8 bytes, unsigned. */
export function sha256FirstWord(text: string): number {
  if (text.length * 3 <= textBytes.length) {
    digest(textBytes, encoder.encodeInto(text, textBytes).written);
  } else {
    const bytes = encoder.encode(text);
    digest(bytes, bytes.length);
  }
  return state[0] >>> 0;
}

export function sha256HexSync(bytes: Uint8Array): string {
  digest(bytes, bytes.length);
  return toHex(Array.from({ length: 32 }, (_, i) => (state[i >> 2] >>> (24 - 8 * (i & 3))) & 0xff));
}

export async function sha256Hex(bytes: Uint8Array): Promise<string> {
  // A page served without TLS has no `crypto.subtle`.
  if (bytes.length < NATIVE_FROM_BYTES || !crypto.subtle) return sha256HexSync(bytes);
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)));
}

/** Joined rather than concatenated: ids are kept, and a chain of 32 concatenations holds a kilobyte. */
export function toHex(bytes: ArrayLike<number>): string {
  const digits = new Array<string>(bytes.length);
  for (let i = 0; i < bytes.length; i++) digits[i] = HEX_BYTES[bytes[i]];
  return digits.join('');
}
