import { isUtf8 } from 'node:buffer';

/** Tells whether a text that comes in chunks is UTF-8. A character may lie across two. */
export class Utf8Check {
  #held: Buffer = Buffer.alloc(0);

  /** A text that ends inside a character, as a log that was cut off may, hides no keyword there. */
  accepts(chunk: Buffer): boolean {
    const bytes = this.#held.length === 0 ? chunk : Buffer.concat([this.#held, chunk]);
    let last = bytes.length - 1;
    while (last > 0 && last > bytes.length - 4 && (bytes[last] & 0xc0) === 0x80) last--;
    const end = bytes[last] >= 0xc0 ? last : bytes.length;
    this.#held = bytes.subarray(end);
    return isUtf8(bytes.subarray(0, end));
  }
}
