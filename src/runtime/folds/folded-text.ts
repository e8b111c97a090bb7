// A text as folds see it: a row of letters, each of which knows the stretch of the source that it came from.
import { isHighSurrogate, isLowSurrogate } from '../../format/unicode.js';
import { BARRIER, type FoldTable } from './fold-table.js';
import { ATTACHED, COMBINES, READING_SHIFT, REPEATS, SEPARATOR } from './letters.js';

/**
 * A letter, with its copies and all that is passed over after it, takes at most this many source units. No match
 * crosses more. Without such a limit, a stream would have to hold an endless run of zero-width spaces.
 */
export const MAX_STRETCH = 1024;
/** No match crosses more separators in a row. */
const MAX_GAP = 4;

/** A letter's traits: its reading (as i, as l or as either), and above that its number of copies. */
export const READINGS = 3;
export const COPIES_SHIFT = 3;
export const ONE_COPY = 1 << COPIES_SHIFT;

const FIRST_CAPACITY = 256;
const NO_LETTERS: readonly number[] = [];

/** `array`, or a copy of it with room for `length` elements. */
export function withRoom<Numbers extends Uint16Array | Int32Array>(array: Numbers, length: number): Numbers {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => Numbers)(
    Math.max(length, array.length * 2),
  );
  grown.set(array);
  return grown;
}

export class FoldedText {
  source = new Uint16Array(FIRST_CAPACITY);
  sourceLength = 0;
  /** By letter. Letter 0 is never part of a match: it is a barrier, or what is left of earlier text. */
  units = new Uint16Array(FIRST_CAPACITY);
  traits = new Uint16Array(FIRST_CAPACITY);
  starts = new Int32Array(FIRST_CAPACITY);
  ends = new Int32Array(FIRST_CAPACITY);
  count = 0;
  /** Separators since the last letter. */
  gap = 0;
  readonly table: FoldTable;
  /** The last letter, while a copy of it would join it. Otherwise -1. */
  #repeatable = -1;

  constructor(table: FoldTable) {
    this.table = table;
    this.clear();
  }

  clear(): void {
    this.units[0] = BARRIER;
    this.starts[0] = this.ends[0] = this.sourceLength = this.gap = 0;
    this.count = 1;
    this.#repeatable = -1;
  }

  get endsInBarrier(): boolean {
    return this.units[this.count - 1] === BARRIER;
  }

  /** More text may turn the last letter into another. */
  get mayCompose(): boolean {
    return this.gap === 0 && this.table.composer?.isBase(this.units[this.count - 1]) === true;
  }

  /** More text may move the last letter's end. */
  get mayExtend(): boolean {
    return this.#repeatable >= 0 || (this.table.hasAttached && this.gap === 0 && !this.endsInBarrier);
  }

  /** `units` must not end inside a code point. */
  append(units: Uint16Array): void {
    let at = this.sourceLength;
    this.sourceLength += units.length;
    this.source = withRoom(this.source, this.sourceLength);
    this.source.set(units, at);
    for (let room = this.count + units.length; at < this.sourceLength; room = this.units.length + 1) {
      if (room > this.units.length) this.#grow(room);
      at = this.#fold(at);
    }
  }

  /** Whether the letters from `first` up to `end` are made of whole characters: not the f of ﬁ. */
  coversWholeCharacters(first: number, end: number): boolean {
    const { starts, ends } = this;
    return ends[first - 1] <= starts[first] && (end === this.count || ends[end - 1] <= starts[end]);
  }

  /** The first letter after letter 0 that starts at `position` or later, or `count`. */
  firstLetterFrom(position: number): number {
    let low = 1;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Drops all but the last `kept` letters, once that frees more than it moves. */
  trim(kept: number): void {
    const first = this.count - kept - 1;
    if (this.endsInBarrier) this.clear();
    if (this.count === 1 || first <= kept) return;
    const { starts, ends } = this;
    const cut = starts[first];
    this.source.copyWithin(0, cut, this.sourceLength);
    this.units.copyWithin(0, first, this.count);
    this.traits.copyWithin(0, first, this.count);
    this.sourceLength -= cut;
    this.count -= first;
    for (let i = 0; i < this.count; i++) {
      starts[i] = starts[first + i] - cut;
      ends[i] = ends[first + i] - cut;
    }
  }

  #grow(room: number): void {
    this.units = withRoom(this.units, room);
    this.traits = withRoom(this.traits, room);
    this.starts = withRoom(this.starts, room);
    this.ends = withRoom(this.ends, room);
  }

  /** Folds the source from `from` on, given room for a letter a unit. Returns early if it needs more. */
  #fold(from: number): number {
    const { source, sourceLength, units, traits, starts, ends, table } = this;
    const { letters } = table;
    let last = this.count - 1;
    let gap = this.gap;
    let repeatable = this.#repeatable;
    // The character in hand, and those of its letters that are still to be taken.
    let start = from;
    let end = from;
    let spelling = NO_LETTERS;
    let left = 0;
    for (;;) {
      let letter: number;
      if (left > 0) {
        letter = spelling[spelling.length - left--];
      } else if (end < sourceLength) {
        start = end;
        letter = letters[source[end++]];
        if (letter === 0) {
          const codePoint = codePointAt(source, start, sourceLength);
          if (codePoint > 0xffff) end++;
          spelling = table.spell(codePoint);
          left = spelling.length;
          if (last + left + sourceLength - end < units.length) continue;
          end = start;
          break;
        }
      } else break;

      if (letter < 0) {
        if (units[last] === BARRIER) continue;
        if (letter === SEPARATOR) {
          gap++;
          repeatable = -1;
        }
        if (gap <= MAX_GAP && end - starts[last] <= MAX_STRETCH) {
          if (letter === ATTACHED && gap === 0) ends[last] = end;
          continue;
        }
        letter = BARRIER;
      } else if (letter === repeatable && end - starts[last] <= MAX_STRETCH) {
        traits[last] += ONE_COPY;
        ends[last] = end;
        continue;
      } else if (letter & COMBINES && gap === 0) {
        const composed = table.composer?.compose(units[last], letter & 0xffff);
        if (composed) {
          units[last] = composed;
          ends[last] = end;
          continue;
        }
      }
      last++;
      units[last] = letter;
      traits[last] = ONE_COPY | ((letter >> READING_SHIFT) & READINGS);
      starts[last] = start;
      ends[last] = end;
      gap = 0;
      repeatable = letter & REPEATS ? letter : -1;
    }
    this.count = last + 1;
    this.gap = gap;
    this.#repeatable = repeatable;
    return end;
  }
}

function codePointAt(units: Uint16Array, at: number, end: number): number {
  const isPair = isHighSurrogate(units[at]) && at + 1 < end && isLowSurrogate(units[at + 1]);
  return isPair ? 0x10000 + ((units[at] & 0x3ff) << 10) + (units[at + 1] & 0x3ff) : units[at];
}
