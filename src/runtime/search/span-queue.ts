/** Past this many, a queue is not kept for the next search, nor read through for its earliest start. */
const MANY_SPANS = 1 << 13;

/** A queue of matches, kept as plain numbers so that passing one along allocates nothing. */
export class SpanQueue {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly ids: number[] = [];
  /** The queue is the entries from `head` up to `tail`. */
  head = 0;
  tail = 0;
  /** Of all that were pushed since the queue was last moved. */
  #lowestStart = Infinity;

  get isLarge(): boolean {
    return this.starts.length > MANY_SPANS;
  }

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  clear(): void {
    this.head = this.tail = 0;
    this.#lowestStart = Infinity;
  }

  push(start: number, end: number, id: number): void {
    if (start < this.#lowestStart) this.#lowestStart = start;
    this.starts[this.tail] = start;
    this.ends[this.tail] = end;
    this.ids[this.tail++] = id;
  }

  /** Moves the entries to the front once that costs less than those already taken. */
  compact(): void {
    const { head, tail } = this;
    if (head * 2 < tail) return;
    this.clear();
    for (let i = head; i < tail; i++) this.push(this.starts[i], this.ends[i], this.ids[i]);
  }

  /** From `notBefore` on. A long queue may give an earlier one than it has. */
  earliestStart(notBefore: number): number {
    const { starts, head, tail } = this;
    if (tail - head > MANY_SPANS) return Math.max(this.#lowestStart, notBefore);
    let earliest = Infinity;
    for (let i = head; i < tail; i++)
      if (starts[i] < earliest && starts[i] >= notBefore) earliest = starts[i];
    return earliest;
  }

  /** The first entry that starts at `start` or later, in a queue that is ordered by start. */
  firstFrom(start: number): number {
    return this.#firstAtLeast(this.starts, start);
  }

  /** Likewise, in one that is ordered by end. */
  firstEndingAfter(position: number): number {
    return this.#firstAtLeast(this.ends, position + 1);
  }

  #firstAtLeast(ascending: number[], least: number): number {
    let low = this.head;
    let high = this.tail;
    if (low === high || ascending[high - 1] < least) return high;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ascending[middle] < least) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
