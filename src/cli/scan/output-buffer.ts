/** The digits of the largest safe integer. */
const NUMBER_BYTES = 16;
const INT32_MAX = 2 ** 31 - 1;

/** Output gathered as bytes. Making a string of each line would cost more than finding its match. */
export class OutputBuffer {
  length = 0;
  #bytes = Buffer.allocUnsafe(0);

  /** Everything put since the last call, valid until the next put. */
  take(): Uint8Array {
    const taken = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return taken;
  }

  /** A loop, since the pieces are too short to repay a call into the host. */
  putBytes(source: Uint8Array, from = 0, to = source.length): void {
    const bytes = this.#reserve(to - from);
    let at = this.length;
    for (let i = from; i < to; i++) bytes[at++] = source[i];
    this.length = at;
  }

  putText(text: string): void {
    this.length += this.#reserve(text.length * 3).write(text, this.length);
  }

  putNumber(value: number): void {
    if (value > INT32_MAX) {
      this.putText(String(value));
      return;
    }
    const bytes = this.#reserve(NUMBER_BYTES);
    let end = this.length + 1;
    for (let limit = 10; limit <= value; limit *= 10) end++;
    for (let i = end - 1, rest = value | 0; i >= this.length; i--, rest = (rest / 10) | 0) {
      bytes[i] = 0x30 + (rest % 10);
    }
    this.length = end;
  }

  #reserve(count: number): Buffer {
    const needed = this.length + count;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], needed * 2);
    return this.#bytes;
  }
}
