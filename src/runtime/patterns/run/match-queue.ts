import type { MatchList } from '../../engine/match-list.js';

const MAX_KEPT = 1024;
/** Past this many, `firstStart` gives a bound without looking. */
const MAX_SEARCHED = 256;

/** Matches that stand, and wait until all that come before them are known. A binary heap, in the order of a Cursor. */
export class MatchQueue {
  count = 0;
  #starts: number[] = [];
  #ends: number[] = [];
  #ids: number[] = [];

  clear(): void {
    this.count = 0;
    if (this.#ids.length > MAX_KEPT) [this.#starts, this.#ends, this.#ids] = [[], [], []];
  }

  add(start: number, end: number, id: number): void {
    let at = this.count++;
    for (; at > 0 && !this.#isBefore((at - 1) >> 1, start, end, id); at = (at - 1) >> 1)
      this.#move((at - 1) >> 1, at);
    this.#write(at, start, end, id);
  }

  /** Moves the matches that end by `settledEnd` to `found`. */
  release(settledEnd: number, found: MatchList): void {
    const starts = this.#starts;
    const ends = this.#ends;
    const ids = this.#ids;
    while (this.count > 0 && ends[0] <= settledEnd) {
      found.push(starts[0], ends[0], ids[0]);
      const last = --this.count;
      let at = 0;
      for (let child = 1; child < last; at = child, child = at * 2 + 1) {
        if (child + 1 < last && this.#isBefore(child + 1, starts[child], ends[child], ids[child])) child++;
        if (!this.#isBefore(child, starts[last], ends[last], ids[last])) break;
        this.#move(child, at);
      }
      this.#move(last, at);
    }
  }

  /** The earliest start from `notBefore` on, or Infinity. */
  firstStart(notBefore: number): number {
    if (this.count > MAX_SEARCHED) return notBefore;
    let first = Infinity;
    for (let i = 0; i < this.count; i++)
      if (this.#starts[i] >= notBefore) first = Math.min(first, this.#starts[i]);
    return first;
  }

  #isBefore(at: number, start: number, end: number, id: number): boolean {
    return (this.#ends[at] - end || this.#starts[at] - start || this.#ids[at] - id) < 0;
  }

  #move(from: number, to: number): void {
    this.#write(to, this.#starts[from], this.#ends[from], this.#ids[from]);
  }

  #write(at: number, start: number, end: number, id: number): void {
    this.#starts[at] = start;
    this.#ends[at] = end;
    this.#ids[at] = id;
  }
}
