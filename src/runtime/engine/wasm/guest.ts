/** Above this, a block is seldom mostly zero, and looking takes too long. */
const MAX_SPARSE_BYTES = 256 << 10;

/**
 * Bytes that JavaScript owns and a scanner copies in on demand: a small image, a patch, a table. A scanner keeps
 * no reference to its guests, so one that is dropped is freed by the ordinary collector, on every runtime.
 */
export class Guest {
  readonly byteLength: number;
  /** Where it lies, for as long as `epoch` is its scanner's. */
  address = 0;
  epoch = 0;
  /** The words or, when most are zero, the index and value of each other one. */
  readonly #words: Int32Array;
  readonly #isSparse: boolean;

  /** Copies `words`. A number stands for that many bytes of zero. */
  constructor(words: Int32Array | number) {
    if (typeof words === 'number') {
      this.byteLength = words;
      this.#words = new Int32Array(0);
      this.#isSparse = true;
      return;
    }
    const { length } = words;
    this.byteLength = length * 4;
    let used = length;
    if (this.byteLength <= MAX_SPARSE_BYTES) for (let i = 0; i < length; i++) if (words[i] === 0) used--;
    this.#isSparse = used * 3 < length;
    const held = this.#isSparse ? new Int32Array(used * 2) : words.slice();
    for (let i = 0, at = 0; this.#isSparse && i < length; i++) {
      if (words[i] === 0) continue;
      held[at++] = i;
      held[at++] = words[i];
    }
    this.#words = held;
  }

  get heldBytes(): number {
    return this.#words.byteLength;
  }

  writeTo(target: Int32Array, first: number): void {
    const words = this.#words;
    if (this.#isSparse) {
      target.fill(0, first, first + (this.byteLength >>> 2));
      for (let i = 0; i < words.length; i += 2) target[first + words[i]] = words[i + 1];
    } else target.set(words, first);
  }
}
