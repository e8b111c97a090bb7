import { isHighSurrogate, isLowSurrogate } from '../../format/unicode.js';
import { unitsToString } from '../../support/units.js';
import type { OffsetUnit, SearchText } from '../types.js';
import { OFFSETS, RAW_TEXT, UTF8_INPUT, WINDOW_UNITS } from './interface.generated.js';
import type { WasmInstance } from './wasm.js';

/** What a window can be filled from. UTF-16 units come only from inside the library. */
export type WindowSource = SearchText | Uint16Array;

/** A sequence that starts in the window may end this far past it. */
const UTF8_LOOKAHEAD = 3;

/** The piece of text that an instance holds. Any search on the instance, a callback's included, overwrites it. */
export class TextWindow {
  readonly #wasm: WasmInstance;
  #isDecoded = false;
  /** In UTF-16 units. */
  length = 0;

  constructor(wasm: WasmInstance) {
    this.#wasm = wasm;
  }

  /** Takes about `size` of the source's own units, never part of a code point. Returns where it stopped. */
  fill(source: WindowSource, from: number, size: number): number {
    const end = Math.min(from + size, source.length);
    if (typeof source === 'string') return this.#copyString(source, from, end);
    return source.BYTES_PER_ELEMENT === 2
      ? this.#copyUnits(source as Uint16Array, from, end)
      : this.#decode(source as Uint8Array, from, end);
  }

  /** A view, not a copy. */
  units(): Uint16Array {
    const first = RAW_TEXT >> 1;
    return this.#wasm.units.subarray(first, first + this.length);
  }

  /**
   * A view of the offset of each unit and, last, of the window's end. Ask for bytes before code points: only
   * the decoder knows which U+FFFD stands for a single invalid byte.
   */
  measure(unit: Exclude<OffsetUnit, 'utf16'>): Uint16Array {
    const wasm = this.#wasm;
    if (unit === 'codePoint' || !this.#isDecoded) wasm.exports.measureWindow(this.length, unit === 'utf8');
    const first = OFFSETS >> 1;
    return wasm.units.subarray(first, first + this.length + 1);
  }

  /** The text that the engine reads `bytes` as. */
  decodeAll(bytes: Uint8Array): string {
    let text = '';
    for (let at = 0; at < bytes.length; ) {
      at = this.fill(bytes, at, WINDOW_UNITS);
      text += unitsToString(this.units(), 0, this.length);
    }
    return text;
  }

  #copyString(text: string, from: number, limit: number): number {
    const splitsPair =
      limit < text.length &&
      isHighSurrogate(text.charCodeAt(limit - 1)) &&
      isLowSurrogate(text.charCodeAt(limit));
    const end = splitsPair ? limit + 1 : limit;
    this.#wasm.writeString(RAW_TEXT, text, from, end);
    this.#isDecoded = false;
    this.length = end - from;
    return end;
  }

  #copyUnits(units: Uint16Array, from: number, limit: number): number {
    const splitsPair =
      limit < units.length && isHighSurrogate(units[limit - 1]) && isLowSurrogate(units[limit]);
    const end = splitsPair ? limit + 1 : limit;
    this.#wasm.units.set(units.subarray(from, end), RAW_TEXT >> 1);
    this.#isDecoded = false;
    this.length = end - from;
    return end;
  }

  #decode(bytes: Uint8Array, from: number, end: number): number {
    const wasm = this.#wasm;
    const copiedEnd = Math.min(end + UTF8_LOOKAHEAD, bytes.length);
    wasm.bytes.set(copiedEnd - from === bytes.length ? bytes : bytes.subarray(from, copiedEnd), UTF8_INPUT);
    wasm.bytes[UTF8_INPUT + copiedEnd - from] = 0;
    this.#isDecoded = true;
    this.length = wasm.exports.decodeWindow(end - from);
    return from + wasm.units[(OFFSETS >> 1) + this.length];
  }
}
