// The text that a search has read and may still need: for the neighbours of a match, and for its offsets.
import { isHighSurrogate, isLowSurrogate, pastPair } from '../../format/unicode.js';
import { unitsToString } from '../../support/units.js';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { OffsetUnit } from './types.js';

/** The edge of the text, in place of a code point. */
export const NO_CHARACTER = -1;
/** A boundary rule looks no further than this many units to either side. */
export const MAX_CONTEXT = 64;

const SHORT_STRETCH = 512;

export type MeasuredUnit = Exclude<OffsetUnit, 'utf16'>;

/** The offsets of one stretch in one unit. */
interface Ruler {
  start: number;
  end: number;
  /** Made when a position inside is asked for, unless each UTF-16 unit counts for one. */
  table: Uint16Array | undefined;
}

/** What one read took. It never ends inside a code point. */
interface Stretch {
  start: number;
  end: number;
  text: string | Uint16Array;
  /** From a position to its index in `text`. */
  shift: number;
  /** Measured when first needed, and always after those of the stretches before. */
  utf8: Ruler | undefined;
  codePoint: Ruler | undefined;
}

export class TextHistory {
  /** Units recorded so far. */
  end = 0;
  /** The whole text is known to be ASCII, so its offsets need no measuring. */
  isAscii = false;
  #stretches: Stretch[] = [];
  #first = 0;
  /** Serves as the first table of each text, since allocating one costs as much as searching a message. */
  readonly #ownTable = new Uint16Array(SHORT_STRETCH + 1);
  #isOwnTableFree = true;

  clear(): void {
    this.#isOwnTableFree = true;
    if (this.end > 0) this.#stretches = [];
    this.end = this.#first = 0;
  }

  /** Adds the units of `text` from `from` to `to`. */
  record(text: string | Uint16Array, from: number, to: number): void {
    let at = from;
    // A stretch is measured in the engine's window, so it must fit that.
    while (to - at > WINDOW_UNITS + 1) {
      const next = pastPair(text, at + WINDOW_UNITS);
      this.#addStretch(text, at, next);
      at = next;
    }
    if (to > at) this.#addStretch(text, at, to);
  }

  #addStretch(text: string | Uint16Array, from: number, to: number): void {
    const start = this.end;
    this.end += to - from;
    this.#stretches.push({
      start,
      end: this.end,
      text,
      shift: from - start,
      utf8: undefined,
      codePoint: undefined,
    });
  }

  /** Adds what was decoded from UTF-8. Only the decoder knows which U+FFFD stands for a single invalid byte. */
  recordDecoded(units: Uint16Array, byteOffsets: Uint16Array): void {
    if (units.length === 0) return;
    const start = this.offsetOf(this.end, 'utf8');
    this.record(units, 0, units.length);
    this.#stretches[this.#stretches.length - 1].utf8 = {
      start,
      end: start + byteOffsets[units.length],
      table: byteOffsets,
    };
  }

  /** Lets go of the text before `position`, but for its context. Offsets in `units` can still be asked for. */
  forget(position: number, units: readonly MeasuredUnit[]): void {
    const stretches = this.#stretches;
    while (this.#first + 1 < stretches.length && stretches[this.#first].end + MAX_CONTEXT < position) {
      for (const unit of units) this.#rulerOf(this.#first + 1, unit, false);
      this.#first++;
    }
    if (this.#first * 2 > stretches.length) {
      stretches.splice(0, this.#first);
      this.#first = 0;
    }
  }

  characterAt(position: number): number {
    if (position >= this.end) return NO_CHARACTER;
    const unit = this.#unitAt(position);
    if (!isHighSurrogate(unit) || position + 1 === this.end) return unit;
    const low = this.#unitAt(position + 1);
    return isLowSurrogate(low) ? 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff) : unit;
  }

  characterBefore(position: number): number {
    if (position <= 0) return NO_CHARACTER;
    const unit = this.#unitAt(position - 1);
    const endsPair = isLowSurrogate(unit) && position > 1 && isHighSurrogate(this.#unitAt(position - 2));
    return endsPair ? this.characterAt(position - 2) : unit;
  }

  slice(start: number, end: number): string {
    let sliced = '';
    for (let at = start, i = this.#indexOf(start); at < end; i++) {
      const { text, shift, end: stretchEnd } = this.#stretches[i];
      const to = Math.min(end, stretchEnd);
      sliced +=
        typeof text === 'string'
          ? text.slice(at + shift, to + shift)
          : unitsToString(text, at + shift, to - at);
      at = to;
    }
    return sliced;
  }

  offsetOf(position: number, unit: OffsetUnit): number {
    if (unit === 'utf16' || position === 0 || this.isAscii) return position;
    const index = this.#indexOf(position);
    const { start, table } = this.#rulerOf(index, unit, true);
    const within = position - this.#stretches[index].start;
    return start + (table === undefined ? within : table[within]);
  }

  #rulerOf(index: number, unit: MeasuredUnit, needsTable: boolean): Ruler {
    const stretches = this.#stretches;
    const { utf8, codePoint, start, end } = stretches[index];
    const known = unit === 'utf8' ? utf8 : codePoint;
    if (
      known !== undefined &&
      (known.table !== undefined || known.end - known.start === end - start || !needsTable)
    ) {
      return known;
    }
    let next = index;
    while (next > 0 && stretches[next - 1][unit] === undefined) next--;
    const { window } = sharedScanner();
    // The stretches before the first may have been forgotten.
    let offset = known?.start ?? (next > 0 ? (stretches[next - 1][unit] as Ruler).end : 0);
    for (next = known ? index : next; next <= index; next++) {
      const stretch = stretches[next];
      window.fill(stretch.text, stretch.start + stretch.shift, stretch.end + stretch.shift);
      const length = window.measure(unit === 'utf8');
      const hasTable = needsTable && next === index && length !== window.length;
      stretch[unit] = {
        start: offset,
        end: offset + length,
        table: hasTable ? this.#keep(window.offsets()) : undefined,
      };
      offset += length;
    }
    return stretches[index][unit] as Ruler;
  }

  #keep(offsets: Uint16Array): Uint16Array {
    if (!this.#isOwnTableFree || offsets.length > SHORT_STRETCH) return offsets.slice();
    this.#isOwnTableFree = false;
    this.#ownTable.set(offsets);
    return this.#ownTable;
  }

  #unitAt(position: number): number {
    const { text, shift } = this.#stretches[this.#indexOf(position)];
    return typeof text === 'string' ? text.charCodeAt(position + shift) : text[position + shift];
  }

  #indexOf(position: number): number {
    const stretches = this.#stretches;
    let high = stretches.length - 1;
    if (stretches[high].start <= position) return high;
    let low = this.#first;
    while (low + 1 < high) {
      const middle = (low + high) >> 1;
      if (stretches[middle].start <= position) low = middle;
      else high = middle;
    }
    return low;
  }
}
