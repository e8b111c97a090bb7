// XXH64 of bytes that arrive in pieces. See assembly/checksum.ts.

import { CHECKSUM_BYTES } from '../../format/snapshot-file.js';
import { ENGINE_REVISION, HOST_SCRATCH, STRIPE_BYTES } from './interface.generated.js';
import { sharedScanner } from './wasm/program.js';

/** Small enough to stay in the processor's first cache between the copy and the hashing. */
const BLOCK_BYTES = 16_384;

/** The layout of compiled tables that this release reads and writes. */
export function engineRevision(): number {
  return ENGINE_REVISION;
}

export class Checksum {
  readonly #wasm = sharedScanner();
  readonly #exports = this.#wasm.exports;
  /** The lanes, then the bytes that do not yet fill a stripe. */
  #state = new Uint8Array(2 * STRIPE_BYTES);
  #total = 0;

  update(bytes: Uint8Array): this {
    const memory = this.#wasm.bytes;
    const input = HOST_SCRATCH + STRIPE_BYTES;
    memory.set(this.#state, HOST_SCRATCH);
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
      const block = bytes.subarray(at, at + BLOCK_BYTES);
      const waiting = this.#total % STRIPE_BYTES;
      const length = waiting + block.length;
      memory.set(block, input + waiting);
      this.#exports.checksumStripes(HOST_SCRATCH, length, this.#total - waiting);
      memory.copyWithin(input, input + length - (length % STRIPE_BYTES), input + length);
      this.#total += block.length;
    }
    this.#state = memory.slice(HOST_SCRATCH, input + STRIPE_BYTES);
    return this;
  }

  /** The checksum of the bytes so far, little-endian. */
  digest(): Uint8Array {
    this.#wasm.bytes.set(this.#state, HOST_SCRATCH);
    this.#exports.checksumFinish(HOST_SCRATCH, this.#total);
    return this.#wasm.bytes.slice(HOST_SCRATCH, HOST_SCRATCH + CHECKSUM_BYTES);
  }
}

/** Does now what the first load would have to: the first instance, the shared tables and the first calls. */
export function warmUpEngine(): void {
  new Checksum().update(new Uint8Array(STRIPE_BYTES)).digest();
}
