// XXH64 of bytes that arrive in pieces. See assembly/checksum.ts.

import { CHECKSUM_BYTES } from '../../format/snapshot-file.js';
import { BASE_IMAGE, ENGINE_REVISION, STRIPE_BYTES } from './interface.generated.js';
import { WasmInstance } from './wasm.js';

/** Small enough to stay in the processor's first cache between the copy and the hashing. */
const BLOCK_BYTES = 16_384;

let shared: WasmInstance | undefined;

/** An instance that holds no image, so the place of one is free for hashing. */
function hasher(): WasmInstance {
  shared ??= new WasmInstance();
  shared.growTo(BASE_IMAGE + 2 * STRIPE_BYTES + BLOCK_BYTES);
  return shared;
}

/** The layout of compiled tables that this release reads and writes. */
export function engineRevision(): number {
  return ENGINE_REVISION;
}

export class Checksum {
  readonly #wasm = hasher();
  readonly #exports = this.#wasm.exports;
  readonly #lanes = BASE_IMAGE;
  /** The lanes, then the bytes that do not yet fill a stripe. */
  #state = new Uint8Array(2 * STRIPE_BYTES);
  #total = 0;

  update(bytes: Uint8Array): this {
    const memory = this.#wasm.bytes;
    const input = this.#lanes + STRIPE_BYTES;
    memory.set(this.#state, this.#lanes);
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
      const block = bytes.subarray(at, at + BLOCK_BYTES);
      const waiting = this.#total % STRIPE_BYTES;
      const length = waiting + block.length;
      memory.set(block, input + waiting);
      this.#exports.checksumStripes(this.#lanes, length, this.#total - waiting);
      memory.copyWithin(input, input + length - (length % STRIPE_BYTES), input + length);
      this.#total += block.length;
    }
    this.#state = memory.slice(this.#lanes, input + STRIPE_BYTES);
    return this;
  }

  /** The checksum of the bytes so far, little-endian. */
  digest(): Uint8Array {
    this.#wasm.bytes.set(this.#state, this.#lanes);
    this.#exports.checksumFinish(this.#lanes, this.#total);
    return this.#wasm.bytes.slice(this.#lanes, this.#lanes + CHECKSUM_BYTES);
  }
}

/** Does now what the first load would have to: the first instance, the shared tables and the first calls. */
export function warmUpEngine(): void {
  new Checksum().update(new Uint8Array(STRIPE_BYTES)).digest();
}
