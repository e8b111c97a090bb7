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
/** Fewer units than this are not worth a call to copy them. */
const MIN_COPY = 32;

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
  count = 1;
  /** Separators since the last letter. */
  gap = 0;
  readonly table: FoldTable;
  #sourcePairs = new Int32Array(this.source.buffer);
  // Each store in `#takePlain` costs a third of its speed, so an ordinary letter needs no more than two.
  /** `(start - letter) << 2 | reading`, which is the same all along a stretch of plain text. */
  #places = new Int32Array(FIRST_CAPACITY);
  /** `(source units - 1) << 16 | (copies - 1) << COPIES_SHIFT`. Zero from `count` on. */
  #extras = new Int32Array(FIRST_CAPACITY);
  /** The last letter with its flags, while nothing but marks and invisible characters has followed it. */
  #latest = BARRIER;

  constructor(table: FoldTable) {
    this.table = table;
    this.clear();
  }

  clear(): void {
    this.#extras.fill(0, 0, this.count);
    this.units[0] = this.#latest = BARRIER;
    // Letter 0 takes up the unit before the text.
    this.#places[0] = -1 << 2;
    this.sourceLength = this.gap = 0;
    this.count = 1;
  }

  startOf(letter: number): number {
    return letter + (this.#places[letter] >> 2);
  }

  endOf(letter: number): number {
    return this.startOf(letter) + 1 + (this.#extras[letter] >> 16);
  }

  traitsOf(letter: number): number {
    return (this.#extras[letter] & 0xffff) + ONE_COPY + (this.#places[letter] & READINGS);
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
    return (
      this.gap === 0 && !this.endsInBarrier && (this.table.hasAttached || (this.#latest & REPEATS) !== 0)
    );
  }

  /** `units` must not end inside a code point. */
  append(units: Uint16Array): void {
    let at = this.sourceLength;
    this.sourceLength += units.length;
    if (this.sourceLength > this.source.length) {
      this.source = withRoom(this.source, this.sourceLength);
      this.#sourcePairs = new Int32Array(this.source.buffer, 0, this.source.length >> 1);
    }
    this.source.set(units, at);
    this.#makeRoom(units.length);
    while (at < this.sourceLength) {
      at = this.table.isOneForOne ? this.#takeOneForOne(at) : this.#takePlain(at);
      if (at < this.sourceLength) at = this.#takeCharacter(at);
    }
  }

  /** Whether the letters from `first` up to `end` are made of whole characters: not the f of ﬁ. */
  coversWholeCharacters(first: number, end: number): boolean {
    return this.#beginsCharacter(first) && (end === this.count || this.#beginsCharacter(end));
  }

  /** The first letter after letter 0 that starts at `position` or later, or `count`. */
  firstLetterFrom(position: number): number {
    let low = 1;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.startOf(middle) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Drops all but the last `kept` letters, once that frees more than it moves. */
  trim(kept: number): void {
    const first = this.count - kept - 1;
    if (this.endsInBarrier) this.clear();
    if (this.count === 1 || first <= kept) return;
    const cut = this.startOf(first);
    this.source.copyWithin(0, cut, this.sourceLength);
    this.units.copyWithin(0, first, this.count);
    this.#extras.copyWithin(0, first, this.count).fill(0, this.count - first, this.count);
    this.sourceLength -= cut;
    this.count -= first;
    for (let i = 0; i < this.count; i++) this.#places[i] = this.#places[first + i] + ((first - cut) << 2);
  }

  #beginsCharacter(letter: number): boolean {
    return this.endOf(letter - 1) <= this.startOf(letter);
  }

  #makeRoom(letters: number): void {
    const room = this.count + letters;
    if (room <= this.units.length) return;
    this.units = withRoom(this.units, room);
    this.#places = withRoom(this.#places, room);
    this.#extras = withRoom(this.#extras, room);
  }

  /**
   * The common case of `#take` for folds that make a unit of a unit. Returns where it ends. They change no plain
   * ASCII, so that is copied, and left for the engine to lowercase.
   */
  #takeOneForOne(from: number): number {
    const { source, sourceLength, units, count } = this;
    const { letters } = this.table;
    const lag = from - count;
    let at = from;
    for (let end = at; at === end && end < sourceLength; ) {
      const asciiEnd = this.#asciiEnd(at);
      if (asciiEnd - at >= MIN_COPY) {
        units.set(source.subarray(at, asciiEnd), at - lag);
        at = asciiEnd;
      }
      // An even end, so that `#asciiEnd` can start there.
      for (end = Math.min((at + MIN_COPY) & ~1, sourceLength); at < end; at++) {
        const letter = letters[source[at]];
        if (letter === 0) break;
        units[at - lag] = letter;
      }
    }
    this.count = at - lag;
    if (at > from) this.#places.fill(lag << 2, count, this.count);
    return at;
  }

  /** Reads two units at a time, to near the end of the printable ASCII and line feeds at an even `from`. */
  #asciiEnd(from: number): number {
    if (from & 1) return from;
    const pairs = this.#sourcePairs;
    let at = from >> 1;
    for (const end = this.sourceLength >> 1; at < end; at++) {
      const pair = pairs[at];
      const isPrintable = (((pair + 0x00010001) | (pair - 0x00200020)) & 0xff80ff80) === 0;
      if (!isPrintable && !(isPlainAscii(pair & 0xffff) && isPlainAscii(pair >>> 16))) break;
    }
    return at << 1;
  }

  /** The common cases of `#take` for the others: new letters, and the first separator after one. */
  #takePlain(from: number): number {
    const { source, sourceLength, units } = this;
    const { letters } = this.table;
    if (letters[source[from]] === SEPARATOR) return from;
    const places = this.#places;
    let { count } = this;
    let latest = this.#latest;
    let at = from;
    for (; at < sourceLength; at++) {
      const letter = letters[source[at]];
      // SEPARATOR has the REPEATS bit too.
      if (letter === 0 || (letter === latest && letter & REPEATS)) break;
      // A separator is written and then not counted, since a branch at each space would be mispredicted.
      units[count] = letter;
      places[count] = ((at - count) << 2) | ((letter >> READING_SHIFT) & READINGS);
      count = (count + 1 + (letter >> 31)) | 0;
      latest = letter;
    }
    if (at > from) this.gap = Number(latest === SEPARATOR);
    this.count = count;
    this.#latest = latest;
    return at;
  }

  #takeCharacter(start: number): number {
    const plain = this.table.letters[this.source[start]];
    if (plain !== 0) {
      this.#take(plain, start, start + 1);
      return start + 1;
    }
    const codePoint = codePointAt(this.source, start, this.sourceLength);
    const end = start + (codePoint > 0xffff ? 2 : 1);
    const spelling = this.table.spell(codePoint);
    this.#makeRoom(spelling.length + this.sourceLength - end);
    for (const letter of spelling) this.#take(letter, start, end);
    return end;
  }

  #take(letter: number, start: number, end: number): void {
    const last = this.count - 1;
    const isNear = end - this.startOf(last) <= MAX_STRETCH;
    if (letter < 0) {
      if (this.endsInBarrier) return;
      if (letter === SEPARATOR) {
        this.gap++;
        this.#latest = SEPARATOR;
      }
      if (this.gap > MAX_GAP || !isNear) this.#push(BARRIER, start, end);
      else if (letter === ATTACHED && this.gap === 0) this.#moveEnd(last, end);
    } else if (letter === this.#latest && letter & REPEATS && isNear) {
      this.#extras[last] += ONE_COPY;
      this.#moveEnd(last, end);
    } else {
      const mayFuse = letter & COMBINES && this.gap === 0;
      const fused = mayFuse && this.table.composer?.compose(this.units[last], letter & 0xffff);
      if (fused) {
        this.units[last] = fused;
        this.#moveEnd(last, end);
      } else this.#push(letter, start, end);
    }
  }

  #push(letter: number, start: number, end: number): void {
    this.units[this.count] = this.#latest = letter;
    this.#places[this.count] = ((start - this.count) << 2) | ((letter >> READING_SHIFT) & READINGS);
    this.#moveEnd(this.count++, end);
    this.gap = 0;
  }

  #moveEnd(letter: number, end: number): void {
    this.#extras[letter] = ((end - this.startOf(letter) - 1) << 16) | (this.#extras[letter] & 0xffff);
  }
}

function isPlainAscii(unit: number): boolean {
  return unit === 0x0a || (unit >= 0x20 && unit < 0x7f);
}

function codePointAt(units: Uint16Array, at: number, end: number): number {
  const isPair = isHighSurrogate(units[at]) && at + 1 < end && isLowSurrogate(units[at + 1]);
  return isPair ? 0x10000 + ((units[at] & 0x3ff) << 10) + (units[at + 1] & 0x3ff) : units[at];
}
