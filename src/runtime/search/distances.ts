// Positions as `within` counts them under folds: without the units that the folds pass over.
import type { TextHistory } from './history.js';

const BLOCK_UNITS = 32;

export class Distances {
  readonly #history: TextHistory;
  readonly #passesOver: (codePoint: number) => boolean;
  /** The mark at the start of each block, from block number `#firstBlock` on. */
  #marks = [0];
  #firstBlock = 0;

  constructor(history: TextHistory, passesOver: (codePoint: number) => boolean) {
    this.#history = history;
    this.#passesOver = passesOver;
  }

  markAt(position: number): number {
    const marks = this.#marks;
    const block = Math.floor(position / BLOCK_UNITS);
    for (let next = this.#firstBlock + marks.length; next <= block; next++)
      marks.push(marks[marks.length - 1] + this.#count((next - 1) * BLOCK_UNITS, next * BLOCK_UNITS));
    return marks[block - this.#firstBlock] + this.#count(block * BLOCK_UNITS, position);
  }

  /** Call before the history forgets the text before `position`. */
  forget(position: number): void {
    this.markAt(position);
    const passed = Math.floor(position / BLOCK_UNITS) - this.#firstBlock;
    if (passed * 2 < this.#marks.length) return;
    this.#marks = this.#marks.slice(passed);
    this.#firstBlock += passed;
  }

  #count(from: number, to: number): number {
    const history = this.#history;
    let count = 0;
    for (let at = from; at < to; at++) {
      // The second half of a pair counts as the first does.
      const before = history.characterBefore(at + 1);
      if (!this.#passesOver(before > 0xffff ? before : history.characterAt(at))) count++;
    }
    return count;
  }
}
