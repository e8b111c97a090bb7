import type { Candidate } from './filters.js';

const FIELDS = 4;

/** One pattern's matches, in order, that a later one may replace or that are still to be filtered. */
export class HeldMatches {
  /** The start of the pattern's first thread. A match that ends by then stands. */
  openFrom = Infinity;
  /** The fields of each Candidate. Numbers, since a hostile text can have millions wait. */
  readonly #fields: number[] = [];
  #head = 0;
  #tail = 0;

  /** Drops the matches that the new one overlaps. */
  add(start: number, end: number, spanStart: number, spanEnd: number): void {
    const fields = this.#fields;
    while (this.#tail > this.#head && fields[this.#tail - FIELDS + 1] > start) this.#tail -= FIELDS;
    fields[this.#tail++] = start;
    fields[this.#tail++] = end;
    fields[this.#tail++] = spanStart;
    fields[this.#tail++] = spanEnd;
  }

  first(): Candidate | undefined {
    const fields = this.#fields;
    const at = this.#head;
    if (at === this.#tail) return undefined;
    return { start: fields[at], end: fields[at + 1], spanStart: fields[at + 2], spanEnd: fields[at + 3] };
  }

  dropFirst(): void {
    this.#head += FIELDS;
  }

  compact(): void {
    if (this.#head * 2 <= this.#tail) return;
    this.#fields.copyWithin(0, this.#head, this.#tail);
    this.#tail -= this.#head;
    this.#head = 0;
  }

  /** The earliest start from `notBefore` on, or Infinity. With `isNarrowed`, one may lie anywhere inside a match. */
  earliestStart(notBefore: number, isNarrowed: boolean): number {
    const fields = this.#fields;
    let low = this.#head / FIELDS;
    for (let high = this.#tail / FIELDS; low < high; ) {
      const middle = (low + high) >> 1;
      const lastStart = isNarrowed ? fields[middle * FIELDS + 1] - 1 : fields[middle * FIELDS];
      if (lastStart < notBefore) low = middle + 1;
      else high = middle;
    }
    return low * FIELDS < this.#tail ? Math.max(fields[low * FIELDS], notBefore) : Infinity;
  }
}
