import { pastPair } from '../../../format/unicode.js';
import { HOST_SCRATCH, OFFSETS, RAW_TEXT } from '../interface.generated.js';
import type { Instance } from './instance.js';

/** A string, UTF-8, or UTF-16 units, which come only from inside the library. */
export type WindowSource = string | Uint8Array | Uint16Array;

/** A sequence that starts in the window may end this far past it. */
const UTF8_LOOKAHEAD = 3;

/** The piece of text that an instance holds. Any search on the instance, a callback's included, overwrites it. */
export class TextWindow {
  readonly #wasm: Instance;
  #isDecoded = false;
  /** In UTF-16 units. */
  length = 0;

  constructor(wasm: Instance) {
    this.#wasm = wasm;
  }

  /** Takes the source up to `end`, or just past it so as not to split a code point. Returns where it stopped. */
  fill(source: WindowSource, from: number, end: number): number {
    return typeof source === 'string' || source.BYTES_PER_ELEMENT === 2
      ? this.#copy(source as string | Uint16Array, from, end)
      : this.#decode(source as Uint8Array, from, end);
  }

  /** A view, not a copy. */
  units(): Uint16Array {
    const first = RAW_TEXT >> 1;
    return this.#wasm.units.subarray(first, first + this.length);
  }

  /** Works out each unit's offset, in bytes or else in code points, and gives that of the window's end. */
  measure(inBytes: boolean): number {
    // Decoding has measured the bytes, and only it knows which U+FFFD stands for a single invalid one.
    if (!inBytes || !this.#isDecoded) this.#wasm.exports.measureWindow(this.length, inBytes);
    return this.#wasm.units[(OFFSETS >> 1) + this.length];
  }

  /** A view of what `measure` worked out, the window's end included. */
  offsets(): Uint16Array {
    const first = OFFSETS >> 1;
    return this.#wasm.units.subarray(first, first + this.length + 1);
  }

  #copy(text: string | Uint16Array, from: number, limit: number): number {
    const end = pastPair(text, limit);
    if (typeof text === 'string') this.#wasm.writeString(RAW_TEXT, text, from, end);
    else this.#wasm.units.set(text.subarray(from, end), RAW_TEXT >> 1);
    this.#isDecoded = false;
    this.length = end - from;
    return end;
  }

  #decode(bytes: Uint8Array, from: number, end: number): number {
    const wasm = this.#wasm;
    const copiedEnd = Math.min(end + UTF8_LOOKAHEAD, bytes.length);
    wasm.bytes.set(copiedEnd - from === bytes.length ? bytes : bytes.subarray(from, copiedEnd), HOST_SCRATCH);
    wasm.bytes[HOST_SCRATCH + copiedEnd - from] = 0;
    this.#isDecoded = true;
    this.length = wasm.exports.decodeWindow(end - from);
    return from + wasm.units[(OFFSETS >> 1) + this.length];
  }
}
