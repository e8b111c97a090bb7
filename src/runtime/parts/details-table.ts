// The details of an image's keywords, by id, kept as text: a million parsed entries would take ten times the room.
//
// The details of one list mostly begin and end alike, so a record leaves out what it shares with the first. It is
// the two lengths, as characters, then the rest, then a line feed. Records lie end to end in pages.
import { type Details, NO_DETAILS } from '../../format/details.js';
import { fromUtf8, toUtf8 } from '../../format/stored-json.js';
import { unitsToString } from '../../support/units.js';

/** A record's place is its page, then this many bits for where it starts there. */
const PAGE_BITS = 16;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
/** Lengths and shared characters stay ASCII, so no surrogate pair is cut. */
const ASCII_END = 0x80;
const LINE_FEED = 0x0a;
const FIRST_PAGE_UNITS = 32;
const BEYOND_LATIN_1 = /[^\0-\xff]/;

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export class DetailsTable {
  /** Some entry has more than data. */
  hasRules = false;
  memoryBytes = 0;
  #totalLength = 0;
  #first: Details = NO_DETAILS;
  readonly #pages: string[] = [];
  /** A bit for each id that has details, and for each word of them, the bits that are set before it. */
  readonly #bits: Int32Array;
  readonly #ranks: Int32Array;
  /** By rank. Until `seal`, triples of id, place and rules. */
  #places = new Int32Array(12);
  /** By rank, if `hasRules`: the rules of each keyword's first entry. */
  #rules = new Uint16Array(0);
  #count = 0;
  #openPage = new Uint16Array(FIRST_PAGE_UNITS);
  #openLength = 0;

  constructor(cellCount: number) {
    this.#bits = new Int32Array((cellCount >>> 5) + 1);
    this.#ranks = new Int32Array(this.#bits.length);
  }

  /** Of the details that were added. `#count` has three for each. */
  get meanLength(): number {
    return Math.ceil((this.#totalLength * 3) / this.#count);
  }

  /** Takes the details that lie in `text` from `start` to `end`. The last that are added for an id are the ones that it has. */
  add(id: number, text: string, start: number, end: number, rules: number): void {
    const length = end - start;
    this.#first ||= ownCopy(text.slice(start, end));
    this.#totalLength += length;
    const first = this.#first;
    const most = Math.min(first.length, length, ASCII_END - 1);
    let head = 0;
    while (head < most && isShared(first.charCodeAt(head), text.charCodeAt(start + head))) head++;
    let tail = 0;
    while (
      head + tail < most &&
      isShared(first.charCodeAt(first.length - 1 - tail), text.charCodeAt(end - 1 - tail))
    )
      tail++;

    if (this.#openLength > PAGE_MASK) this.#closePage();
    if (this.#count === this.#places.length) {
      const full = this.#places;
      this.#places = new Int32Array(full.length * 2);
      this.#places.set(full);
    }
    this.#places[this.#count++] = id;
    this.#places[this.#count++] = (this.#pages.length << PAGE_BITS) | this.#openLength;
    this.#places[this.#count++] = rules;
    this.hasRules ||= rules !== 0;
    this.#bits[id >>> 5] |= 1 << id;
    let at = this.#openLength;
    if (at + length + 3 > this.#openPage.length) {
      const full = this.#openPage;
      this.#openPage = new Uint16Array((at + length + 3) * 2);
      this.#openPage.set(full.subarray(0, at));
    }
    const page = this.#openPage;
    page[at++] = head;
    page[at++] = tail;
    for (let i = start + head; i < end - tail; i++) page[at++] = text.charCodeAt(i);
    page[at++] = LINE_FEED;
    this.#openLength = at;
  }

  /** Call once, after the last `add`. */
  seal(): void {
    this.#closePage();
    this.#openPage = new Uint16Array(0);
    let total = 0;
    for (let word = 0; word < this.#bits.length; total += countBits(this.#bits[word++]))
      this.#ranks[word] = total;
    const triples = this.#places;
    this.#places = new Int32Array(total);
    if (this.hasRules) this.#rules = new Uint16Array(total);
    for (let at = 0; at < this.#count; at += 3) {
      const rank = this.#rankOf(triples[at]);
      this.#places[rank] = triples[at + 1];
      if (this.hasRules) this.#rules[rank] = triples[at + 2];
    }
    this.memoryBytes +=
      this.#places.byteLength + this.#rules.byteLength + this.#bits.byteLength * 2 + this.#first.length * 2;
  }

  rulesOf(id: number): number {
    return this.hasRules && this.#has(id) ? this.#rules[this.#rankOf(id)] : 0;
  }

  get(id: number): Details {
    if (!this.#has(id)) return NO_DETAILS;
    const place = this.#places[this.#rankOf(id)];
    const page = this.#pages[place >>> PAGE_BITS];
    const at = place & PAGE_MASK;
    const first = this.#first;
    const rest = page.slice(at + 2, page.indexOf('\n', at + 2));
    return first.slice(0, page.charCodeAt(at)) + rest + first.slice(first.length - page.charCodeAt(at + 1));
  }

  #has(id: number): boolean {
    return (this.#bits[id >>> 5] & (1 << id)) !== 0;
  }

  #rankOf(id: number): number {
    return this.#ranks[id >>> 5] + countBits(this.#bits[id >>> 5] & ~(-1 << id));
  }

  #closePage(): void {
    const page = ownCopy(unitsToString(this.#openPage, 0, this.#openLength));
    this.#pages.push(page);
    this.memoryBytes += page.length * (BEYOND_LATIN_1.test(page) ? 2 : 1);
    this.#openLength = 0;
  }
}

function isShared(unit: number, other: number): boolean {
  return unit === other && unit < ASCII_END;
}

/** A slice keeps the string that it was cut from alive, and at two bytes a unit if any of that needs them. */
function ownCopy(text: string): string {
  return fromUtf8(toUtf8(text), 'a text of details');
}
