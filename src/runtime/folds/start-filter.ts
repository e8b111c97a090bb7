// Builds a lexicon's filter of starts. `Lexicon.startSlots` in assembly/folds/lexicon.ts has the layout.
import {
  FIRST_UNIT,
  GRAM_FACTOR,
  MAX_START_GRAM,
  MIN_START_SLOTS,
  ONE_LETTER_FORM,
} from '../engine/interface.generated.js';

/** With more forms, the walks miss the cache, and the automaton's, which overlap, are quicker. */
const MAX_FORMS = 1 << 15;
/** A walk is made from every start, so its length is a factor of the worst case. */
const MAX_LETTERS = 128;
const UNIT_BITS = 16;

export class StartFilter {
  /** The first letters of each skeleton. Undefined once the lexicon has outgrown a filter. */
  #starts: number[][] | undefined = [];

  add(skeleton: readonly number[]): void {
    if (skeleton.length > MAX_LETTERS || this.#starts?.length === MAX_FORMS) this.#starts = undefined;
    this.#starts?.push(skeleton.slice(0, MAX_START_GRAM));
  }

  /** The number of slots, or 0, and the filter. */
  finish(): [slots: number, words: Int32Array] {
    const starts = this.#starts;
    if (!starts) return [0, new Int32Array(0)];
    const slots = Math.max(MIN_START_SLOTS, 2 ** (32 - Math.clz32(starts.length)));
    const words = new Int32Array(slots / 4 + slots);
    const shifts = new Uint8Array(words.buffer, 0, slots);
    const slotOf = ([first, second]: number[]): number =>
      Math.imul(first | (second << UNIT_BITS), GRAM_FACTOR) >>> (Math.clz32(slots) + 1);
    const longer = starts.filter((start) => start.length > 1);
    for (const start of longer)
      shifts[slotOf(start)] = Math.max(shifts[slotOf(start)], (MAX_START_GRAM - start.length) * UNIT_BITS);
    for (const start of longer) {
      const leftOut = shifts[slotOf(start)] / UNIT_BITS;
      const unit = (index: number): number => (index < leftOut ? 0 : start[index - leftOut]);
      const [low, high] = [0, 2].map((index) => unit(index) | (unit(index + 1) << UNIT_BITS));
      const bit = Math.imul(Math.imul(low, GRAM_FACTOR) + high, GRAM_FACTOR) >>> (Math.clz32(slots * 32) + 1);
      words[slots / 4 + (bit >>> 5)] |= 1 << bit;
    }
    for (const start of starts)
      shifts[start[0] & (slots - 1)] |= FIRST_UNIT | (start.length === 1 ? ONE_LETTER_FORM : 0);
    return [slots, words];
  }
}
