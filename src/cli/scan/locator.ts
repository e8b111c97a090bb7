// Turns byte offsets in a stream of UTF-8 into lines and columns, keeping only the bytes still needed.

interface Place {
  /** In bytes, from the first one held. */
  index: number;
  line: number;
  column: number;
}

const NEWLINE = 0x0a;
const MIN_WORDWISE_BYTES = 16;

export class Locator {
  bytes: Buffer = Buffer.alloc(0);
  /** The stream's offset of `bytes[0]`, which always starts a character. */
  offset = 0;
  /** Where the last `seek` ended. Lines and columns count from 1, and a column is a code point. */
  readonly place: Place = { index: 0, line: 1, column: 1 };
  #first: Place = { ...this.place };
  /** The whole memory that `bytes` is part of. */
  #words: Int32Array<ArrayBufferLike> = new Int32Array(0);

  append(chunk: Buffer): void {
    this.#hold(this.bytes.length === 0 ? chunk : Buffer.concat([this.bytes, chunk]));
    // Editors do not count a byte order mark as a column.
    if (this.offset === 0 && this.bytes.toString('hex', 0, 3) === 'efbbbf' && this.#first.column === 1) {
      this.#first.column = 0;
      Object.assign(this.place, this.#first);
    }
  }

  /** Overlapping matches come in the order of their ends, so `offset` may be a little behind the last one. */
  seek(offset: number): void {
    const { bytes, place } = this;
    const index = offset - this.offset;
    if (index < place.index) {
      if (this.#countNewlines(index, place.index) > 0) Object.assign(place, this.#first);
      else {
        place.column -= countCharacters(bytes, index, place.index);
        place.index = index;
      }
    }
    const newlines = this.#countNewlines(place.index, index);
    if (newlines > 0) {
      place.line += newlines;
      place.column = 1;
      place.index = index;
      while (bytes[place.index - 1] !== NEWLINE) place.index--;
    }
    place.column += countCharacters(bytes, place.index, index);
    place.index = index;
  }

  /** No later `seek` goes before `offset`. */
  forgetBefore(offset: number): void {
    this.seek(offset);
    this.#hold(this.bytes.subarray(this.place.index));
    this.offset = offset;
    this.place.index = 0;
    this.#first = { ...this.place };
  }

  #hold(bytes: Buffer): void {
    this.bytes = bytes;
    this.#words = new Int32Array(bytes.buffer, 0, bytes.buffer.byteLength >>> 2);
  }

  /** On text with few matches this is most of what is not the search, so it goes four bytes at a time. */
  #countNewlines(from: number, to: number): number {
    const { bytes } = this;
    let count = 0;
    let i = from;
    if (to - from >= MIN_WORDWISE_BYTES) {
      const base = bytes.byteOffset;
      for (; (base + i) & 3; i++) if (bytes[i] === NEWLINE) count++;
      count += countNewlinesInWords(this.#words, (base + i) >>> 2, (base + to) >>> 2);
      i += (to - i) & ~3;
    }
    for (; i < to; i++) if (bytes[i] === NEWLINE) count++;
    return count;
  }
}

function countNewlinesInWords(words: Int32Array<ArrayBufferLike>, from: number, to: number): number {
  let others = 0;
  for (let i = from; i < to; ) {
    // One counter in each byte. After 63 words their sum still fits a byte.
    let counters = 0;
    for (const stop = Math.min(to, i + 63); i < stop; i++) {
      const differences = words[i] ^ 0x0a0a0a0a;
      const isOther = ((differences & 0x7f7f7f7f) + 0x7f7f7f7f) | differences;
      counters = (counters + ((isOther >>> 7) & 0x01010101)) | 0;
    }
    others += Math.imul(counters, 0x01010101) >>> 24;
  }
  return (to - from) * 4 - others;
}

/** Each byte that is no part of a valid sequence is a character, as it is to the matcher. */
function countCharacters(bytes: Buffer, from: number, to: number): number {
  let count = 0;
  for (let i = from; i < to; count++) i += bytes[i] < 0x80 ? 1 : sequenceLength(bytes, i, to);
  return count;
}

function sequenceLength(bytes: Buffer, at: number, end: number): number {
  const lead = bytes[at];
  const length = lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (length === 1 || at + length > end) return 1;
  // These bounds rule out overlong forms, surrogates and values above U+10FFFF.
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (bytes[at + 1] < lowest || bytes[at + 1] > highest) return 1;
  for (let i = 2; i < length; i++) if ((bytes[at + i] & 0xc0) !== 0x80) return 1;
  return length;
}
