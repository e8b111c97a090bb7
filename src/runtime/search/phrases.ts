import type { Reader } from '../engine/cursor.js';
import type { SearchIndex } from './search-index.js';
import { SpanQueue } from './span-queue.js';

/** Where any phrase will do, they are all kept under this one name. */
const ANY_PHRASE = [''];

/** Follows allowed phrases, or entries' exceptions, through the same text as a search. */
export class Phrases {
  readonly #reader: Reader;
  /** Set where a match is excused by some phrases only. */
  readonly #names: SearchIndex | undefined;
  /** By phrase. In each queue none lies inside another, so both the starts and the ends increase. */
  #found: Map<string, SpanQueue> | undefined;
  #piece: string | Uint16Array = '';
  #isLast = false;
  #readTo = 0;
  /** How far the search has read the piece, or -1 once the reader has come as far. */
  #neededTo = -1;
  /** No question will be about a span that ends before this. */
  #floor = 0;
  #pendingStart = 0;

  constructor(reader: Reader, names?: SearchIndex) {
    this.#reader = reader;
    this.#names = names;
  }

  /** Call after the search has read `piece` from `from` to `next`. The last piece is read only if a match asks. */
  follow(piece: string | Uint16Array, from: number, next: number, isLast: boolean, frontier: number): void {
    if (from === 0) this.#readTo = 0;
    this.#piece = piece;
    this.#isLast = isLast;
    this.#floor = Math.max(this.#floor, frontier);
    this.#neededTo = from > 0 && this.#readTo >= next ? -1 : next;
    if (!isLast) this.#catchUp();
  }

  /** Whether one of `phrases` covers the span, or undefined while one still might. Ends must not decrease. */
  covers(start: number, end: number, phrases: readonly string[] = ANY_PHRASE): boolean | undefined {
    this.#floor = end;
    this.#catchUp();
    for (const phrase of phrases) {
      const queue = this.#found?.get(phrase);
      if (queue === undefined) continue;
      this.#dropPassed(queue);
      if (!queue.isEmpty && queue.starts[queue.head] <= start) return true;
    }
    return this.#pendingStart <= start ? undefined : false;
  }

  close(): void {
    this.#reader.close();
  }

  #catchUp(): void {
    if (this.#neededTo < 0) return;
    const reader = this.#reader;
    const { found } = reader;
    do {
      this.#readTo = reader.read(this.#piece, this.#readTo, this.#isLast);
      for (let i = 0; i < found.count; i++) {
        if (found.end(i) >= this.#floor) this.#keep(found.start(i), found.end(i), found.id(i));
      }
    } while (this.#readTo < this.#neededTo);
    this.#neededTo = -1;
    this.#pendingStart =
      this.#isLast && this.#readTo === this.#piece.length ? Infinity : reader.pendingStart(0);
  }

  #keep(start: number, end: number, id: number): void {
    const phrase = this.#names?.keyword(id) ?? ANY_PHRASE[0];
    this.#found ??= new Map();
    const queue = this.#found.get(phrase) ?? new SpanQueue();
    this.#found.set(phrase, queue);
    this.#dropPassed(queue);
    if (!queue.isEmpty && queue.ends[queue.tail - 1] === end) return;
    queue.tail = queue.firstFrom(start);
    queue.push(start, end, id);
  }

  #dropPassed(queue: SpanQueue): void {
    while (!queue.isEmpty && queue.ends[queue.head] < this.#floor) queue.head++;
    queue.compact();
  }
}
