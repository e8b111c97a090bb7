import type { WindowSource } from '../engine/text-window.js';
import { type Cursor, MATCH_FIELDS, type SearchIndex } from '../search-index.js';
import { SpanQueue } from './span-queue.js';

/** Follows the phrases of `allow` through the same text as a search, at least as far as the search has read. */
export class AllowedPhrases {
  readonly #cursor: Cursor;
  /** None lies inside another, so both their starts and their ends increase. */
  readonly #found = new SpanQueue();
  #readTo = 0;
  #pendingStart = 0;

  constructor(index: SearchIndex) {
    this.#cursor = index.open();
  }

  /** Call after the search has read `text` from `from` to `next`. */
  catchUp(text: WindowSource, from: number, next: number, isLast: boolean): void {
    const cursor = this.#cursor;
    const found = this.#found;
    if (from === 0) this.#readTo = 0;
    else if (this.#readTo >= next) return;
    do {
      this.#readTo = cursor.read(text, this.#readTo, isLast);
      const { matches, origin } = cursor;
      for (let i = 0; i < cursor.matchCount * MATCH_FIELDS; i += MATCH_FIELDS) {
        const end = origin + matches[i];
        if (found.tail > found.head && found.ends[found.tail - 1] === end) continue;
        found.tail = found.firstFrom(end - matches[i + 1]);
        found.push(end - matches[i + 1], end, 0);
      }
    } while (this.#readTo < next);
    this.#pendingStart = isLast && this.#readTo === text.length ? Infinity : cursor.pendingStart(0);
  }

  /** Whether a phrase covers the span, or undefined while one still might. Ends must not decrease. */
  covers(start: number, end: number): boolean | undefined {
    const found = this.#found;
    this.forget(end);
    if (found.head < found.tail && found.starts[found.head] <= start) return true;
    return this.#pendingStart <= start ? undefined : false;
  }

  /** Drops the phrases that end before `position`. */
  forget(position: number): void {
    const found = this.#found;
    while (found.head < found.tail && found.ends[found.head] < position) found.head++;
    found.compact();
  }
}
