// The text that a search has read and may still need: for the neighbours of a match, and for its offsets.
import { isHighSurrogate, isLowSurrogate } from '../../format/unicode.js';
import type { TextWindow, WindowSource } from '../engine/text-window.js';
import type { OffsetUnit } from '../types.js';

/** The edge of the text, in place of a code point. */
export const NO_CHARACTER = -1;

export interface HistoryNeeds {
  characters: boolean;
  bytes: boolean;
  codePoints: boolean;
}

/** The offsets of one window in one unit. Without a table, each UTF-16 unit counts for one. */
interface Ruler {
  start: number;
  table: Uint16Array | undefined;
}

/** One window. It never ends inside a code point. */
interface Stretch {
  start: number;
  text: string | Uint16Array;
  /** From a position to its index in `text`. */
  shift: number;
  utf8: Ruler | undefined;
  codePoint: Ruler | undefined;
}

export class TextHistory {
  readonly #needs: HistoryNeeds;
  readonly #stretches: Stretch[] = [];
  #first = 0;
  #end = 0;
  readonly #totals = { utf8: 0, codePoint: 0 };

  constructor(needs: HistoryNeeds) {
    this.#needs = needs;
  }

  /** Call when `window` has just been filled from `source` at `from`. */
  record(window: TextWindow, source: WindowSource, from: number): void {
    if (window.length === 0) return;
    const { characters, bytes, codePoints } = this.#needs;
    const isString = typeof source === 'string';
    this.#stretches.push({
      start: this.#end,
      text: isString ? source : characters ? window.units().slice() : '',
      shift: (isString ? from : 0) - this.#end,
      utf8: bytes ? this.#measure(window, 'utf8') : undefined,
      codePoint: codePoints ? this.#measure(window, 'codePoint') : undefined,
    });
    this.#end += window.length;
  }

  /** Lets go of the text before `position`, except the character just before it. */
  forget(position: number): void {
    const stretches = this.#stretches;
    while (this.#first + 1 < stretches.length && stretches[this.#first + 1].start < position) this.#first++;
    if (this.#first * 2 > stretches.length) {
      stretches.splice(0, this.#first);
      this.#first = 0;
    }
  }

  characterAt(position: number): number {
    if (position >= this.#end) return NO_CHARACTER;
    const unit = this.#unitAt(position);
    if (!isHighSurrogate(unit) || position + 1 === this.#end) return unit;
    const low = this.#unitAt(position + 1);
    return isLowSurrogate(low) ? 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff) : unit;
  }

  characterBefore(position: number): number {
    if (position <= 0) return NO_CHARACTER;
    const unit = this.#unitAt(position - 1);
    const endsPair = isLowSurrogate(unit) && position > 1 && isHighSurrogate(this.#unitAt(position - 2));
    return endsPair ? this.characterAt(position - 2) : unit;
  }

  offsetOf(position: number, unit: OffsetUnit): number {
    if (unit === 'utf16') return position;
    if (position >= this.#end) return this.#totals[unit];
    const stretch = this.#stretchOf(position);
    const { start, table } = (unit === 'utf8' ? stretch.utf8 : stretch.codePoint) as Ruler;
    return start + (table === undefined ? position - stretch.start : table[position - stretch.start]);
  }

  #measure(window: TextWindow, unit: 'utf8' | 'codePoint'): Ruler {
    const offsets = window.measure(unit);
    const start = this.#totals[unit];
    this.#totals[unit] += offsets[window.length];
    return { start, table: offsets[window.length] === window.length ? undefined : offsets.slice() };
  }

  #unitAt(position: number): number {
    const { text, shift } = this.#stretchOf(position);
    return typeof text === 'string' ? text.charCodeAt(position + shift) : text[position + shift];
  }

  #stretchOf(position: number): Stretch {
    const stretches = this.#stretches;
    let high = stretches.length - 1;
    if (stretches[high].start <= position) return stretches[high];
    let low = this.#first;
    while (low + 1 < high) {
      const middle = (low + high) >> 1;
      if (stretches[middle].start <= position) low = middle;
      else high = middle;
    }
    return stretches[low];
  }
}
