import { isHighSurrogate } from '../../format/unicode.js';
import { requireText } from '../search/search-text.js';
import type { SearchText } from '../search/types.js';

/** How many of the last bytes begin a sequence that the next chunk may complete. */
function incompleteBytes(bytes: Uint8Array): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return Math.clz32(~byte << 24) > count ? count : 0;
  }
  return 0;
}

/** Cuts a stream's chunks again, so that no piece ends inside a code point. */
export class ChunkJoiner {
  #rest: SearchText = '';

  join(chunk: SearchText): SearchText {
    requireText(chunk);
    const rest = this.#rest;
    if (rest.length > 0 && typeof rest !== typeof chunk) {
      throw new TypeError('a stream must not change between strings and bytes inside a character');
    }
    if (typeof chunk === 'string') {
      const text = rest.length > 0 ? rest + chunk : chunk;
      const isCut = text !== '' && isHighSurrogate(text.charCodeAt(text.length - 1));
      this.#rest = isCut ? text.slice(-1) : '';
      return isCut ? text.slice(0, -1) : text;
    }
    let bytes = chunk;
    if (rest.length > 0) {
      bytes = new Uint8Array(rest.length + chunk.length);
      bytes.set(rest as Uint8Array);
      bytes.set(chunk, rest.length);
    }
    const cut = bytes.length - incompleteBytes(bytes);
    // A copy: the producer may reuse its buffer.
    this.#rest = Uint8Array.from(bytes.subarray(cut));
    return bytes.subarray(0, cut);
  }

  /** What is left when the stream ends. */
  rest(): SearchText {
    return this.#rest;
  }
}
