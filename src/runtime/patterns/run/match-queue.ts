import type { MatchList } from '../../engine/match-list.js';
import { SpanQueue } from '../../search/span-queue.js';

/** A match that belongs further back in the sorted list than this goes into the heap. */
const MAX_INSERTION = 12;

/** In the order of a Cursor. */
function isBefore(
  { starts, ends, ids }: SpanQueue,
  at: number,
  start: number,
  end: number,
  id: number,
): boolean {
  return (ends[at] - end || starts[at] - start || ids[at] - id) < 0;
}

function write({ starts, ends, ids }: SpanQueue, at: number, start: number, end: number, id: number): void {
  starts[at] = start;
  ends[at] = end;
  ids[at] = id;
}

function move(queue: SpanQueue, from: number, to: number): void {
  write(queue, to, queue.starts[from], queue.ends[from], queue.ids[from]);
}

function dropTop(heap: SpanQueue): void {
  const { starts, ends, ids } = heap;
  const last = --heap.tail;
  let at = 0;
  for (let child = 1; child < last; at = child, child = at * 2 + 1) {
    if (child + 1 < last && isBefore(heap, child + 1, starts[child], ends[child], ids[child])) child++;
    if (!isBefore(heap, child, starts[last], ends[last], ids[last])) break;
    move(heap, child, at);
  }
  move(heap, last, at);
}

/** Matches that stand, and wait until all that come before them are known. Most arrive nearly in order. */
export class MatchQueue {
  readonly #sorted = new SpanQueue();
  readonly #heap = new SpanQueue();

  get isLarge(): boolean {
    return this.#sorted.isLarge || this.#heap.isLarge;
  }

  clear(): void {
    this.#sorted.clear();
    this.#heap.clear();
  }

  add(start: number, end: number, id: number): void {
    const sorted = this.#sorted;
    const furthest = sorted.tail - MAX_INSERTION;
    const isStray = furthest > sorted.head && !isBefore(sorted, furthest, start, end, id);
    const queue = isStray ? this.#heap : sorted;
    let at = queue.tail;
    queue.push(start, end, id);
    while (at > queue.head) {
      const above = isStray ? (at - 1) >> 1 : at - 1;
      if (isBefore(queue, above, start, end, id)) break;
      move(queue, above, at);
      write(queue, above, start, end, id);
      at = above;
    }
  }

  /** Moves the matches that end by `settledEnd` to `found`. */
  release(settledEnd: number, found: MatchList): void {
    const sorted = this.#sorted;
    const heap = this.#heap;
    for (;;) {
      const { starts, ends, ids, head } = sorted;
      const isStray =
        !heap.isEmpty && (sorted.isEmpty || isBefore(heap, 0, starts[head], ends[head], ids[head]));
      const queue = isStray ? heap : sorted;
      if (queue.isEmpty || queue.ends[queue.head] > settledEnd) break;
      found.push(queue.starts[queue.head], queue.ends[queue.head], queue.ids[queue.head]);
      if (isStray) dropTop(heap);
      else sorted.head++;
    }
    sorted.compact();
  }

  earliestStart(notBefore: number): number {
    return Math.min(this.#sorted.earliestStart(notBefore), this.#heap.earliestStart(notBefore));
  }
}
