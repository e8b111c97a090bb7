// Where the phrases of one part have been seen in a text, for as long as a match may ask about them.
import { SpanQueue } from './span-queue.js';

/** Where any phrase will do, they are all kept under this one name. */
export const ANY_PHRASE = '';

export class Sightings {
  /** In each queue the ends increase. Of those that cover matches, none lies inside another, so the starts do too. */
  readonly #any = new SpanQueue();
  readonly #named = new Map<string, SpanQueue>();

  clear(): void {
    this.#any.clear();
    if (this.#named.size > 0) this.#named.clear();
  }

  /** `floor` is a position before which no match will start. */
  addCover(phrase: string, start: number, end: number, floor: number): void {
    const queue = this.#queueOf(phrase);
    while (!queue.isEmpty && queue.ends[queue.head] < floor) queue.head++;
    queue.compact();
    if (!queue.isEmpty && queue.ends[queue.tail - 1] === end) return;
    queue.tail = queue.firstFrom(start);
    queue.push(start, end, 0);
  }

  /** The start of one that covers the span, or -1. */
  coverOf(phrase: string, start: number, end: number): number {
    const queue = this.#find(phrase);
    if (queue === undefined) return -1;
    const last = queue.firstFrom(start + 1) - 1;
    return last >= queue.head && queue.ends[last] >= end ? queue.starts[last] : -1;
  }

  /** `mark` is where the phrase ends, as distances are counted. Only the last one before `floor` is kept. */
  addNeighbour(phrase: string, start: number, end: number, mark: number, floor: number): void {
    const queue = this.#queueOf(phrase);
    while (queue.head + 1 < queue.tail && queue.ends[queue.head + 1] <= floor) queue.head++;
    queue.compact();
    queue.push(start, end, mark);
  }

  /** The mark of the last one that ends by `position`. */
  markBefore(phrase: string, position: number): number {
    const queue = this.#find(phrase);
    if (queue === undefined) return -Infinity;
    const last = queue.firstEndingAfter(position) - 1;
    return last < queue.head ? -Infinity : queue.ids[last];
  }

  /** The start of the first one that starts at `position` or later. */
  startAfter(phrase: string, position: number): number {
    const queue = this.#find(phrase);
    if (queue === undefined) return Infinity;
    let next = queue.firstEndingAfter(position);
    while (next < queue.tail && queue.starts[next] < position) next++;
    return next < queue.tail ? queue.starts[next] : Infinity;
  }

  #find(phrase: string): SpanQueue | undefined {
    return phrase === ANY_PHRASE ? this.#any : this.#named.size > 0 ? this.#named.get(phrase) : undefined;
  }

  #queueOf(phrase: string): SpanQueue {
    let queue = this.#find(phrase);
    if (queue === undefined) {
      queue = new SpanQueue();
      this.#named.set(phrase, queue);
    }
    return queue;
  }
}
