/** A queue of matches, kept as plain numbers so that passing one along allocates nothing. */
export class SpanQueue {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly ids: number[] = [];
  /** The queue is the entries from `head` up to `tail`. */
  head = 0;
  tail = 0;

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  clear(): void {
    this.head = this.tail = 0;
  }

  push(start: number, end: number, id: number): void {
    this.starts[this.tail] = start;
    this.ends[this.tail] = end;
    this.ids[this.tail++] = id;
  }

  /** Moves the entries to the front once that costs less than those already taken. */
  compact(): void {
    const { head, tail } = this;
    if (head * 2 < tail) return;
    this.head = this.tail = 0;
    for (let i = head; i < tail; i++) this.push(this.starts[i], this.ends[i], this.ids[i]);
  }

  /** The first entry that starts at `start` or later, in a queue that is ordered by start. */
  firstFrom(start: number): number {
    let low = this.head;
    let high = this.tail;
    if (low === high || this.starts[high - 1] < start) return high;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] < start) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
