const NO_UNITS = new Uint16Array(0);
const MAX_KEPT_UNITS = 64 << 10;

/** The end of the text that has been read, from `start` to `end`. */
export class TextTail {
  start = 0;
  end = 0;
  #units = NO_UNITS;
  /** The position of `#units[0]`. */
  #origin = 0;

  /** Empties it, so that the next units added stand at `position`. */
  reset(position: number): void {
    this.start = this.end = this.#origin = position;
    if (this.#units.length > MAX_KEPT_UNITS) this.#units = NO_UNITS;
  }

  append(units: Uint16Array): void {
    if (this.end + units.length - this.#origin > this.#units.length) {
      const kept = this.view(this.start, this.end);
      const needed = kept.length + units.length;
      // Half stays free, so each unit is moved a constant number of times on average.
      if (needed * 2 > this.#units.length) this.#units = new Uint16Array(needed * 3);
      this.#units.set(kept);
      this.#origin = this.start;
    }
    this.#units.set(units, this.end - this.#origin);
    this.end += units.length;
  }

  forgetBefore(position: number): void {
    this.start = Math.max(this.start, position);
  }

  view(start: number, end: number): Uint16Array {
    return this.#units.subarray(start - this.#origin, end - this.#origin);
  }
}
