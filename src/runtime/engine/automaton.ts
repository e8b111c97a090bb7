// An image and a patch, in a scanner, and the cursor that takes a text through them.
import type { Cursor } from './cursor.js';
import { CARRY, FILLER_UNIT, FIXED_END, RAW, TEXT_START, WINDOW_UNITS } from './interface.generated.js';
import { MatchList } from './match-list.js';
import type { Guest } from './wasm/guest.js';
import { damagedImage, type Scanner } from './wasm/scanner.js';
import type { WindowSource } from './wasm/text-window.js';

/** The carry is the automata's states, then the lookback. */
const STATE_UNITS = (RAW - CARRY) >> 1;

export class Automaton {
  readonly scanner: Scanner;
  /** Undefined for the scanner's resident image. */
  readonly image: Guest | undefined;
  readonly patch: Guest | undefined;
  /** Valid after `place`. */
  address = FIXED_END;
  patchAddress = 0;
  /** False when the patch needs a pass of its own over each text. */
  sharesFilter = true;
  spareCursor: Cursor | undefined;
  #epoch = 0;

  constructor(scanner: Scanner, image: Guest | undefined, patch?: Guest) {
    this.scanner = scanner;
    this.image = image;
    this.patch = patch;
  }

  /** Call before each use of the addresses. Nearly always there is nothing to do. */
  place(): void {
    if (this.#epoch !== this.scanner.epoch) this.#placeAgain();
  }

  open(): Cursor {
    const cursor = this.spareCursor ?? new AutomatonCursor(this);
    this.spareCursor = undefined;
    return cursor;
  }

  #placeAgain(): void {
    const { scanner, image, patch } = this;
    scanner.admit([image, patch].filter((guest) => guest !== undefined));
    this.address = image?.address ?? FIXED_END;
    if (patch) {
      this.patchAddress = patch.address;
      this.sharesFilter = scanner.exports.admitPatch(this.address, patch.address) !== 0;
    }
    this.#epoch = scanner.epoch;
  }
}

/** Keeps all of a search's state on this side, so that any number of searches can share a scanner. */
class AutomatonCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  readonly #automaton: Automaton;
  /** Undefined for as long as the whole text may fit in one window. */
  #carry: Uint16Array | undefined;
  /** Halves when a window has more matches than the engine's buffers hold, and doubles back. */
  #windowSize = WINDOW_UNITS;

  constructor(automaton: Automaton) {
    this.#automaton = automaton;
  }

  get settledEnd(): number {
    return this.position;
  }

  read(text: WindowSource, from: number, isLast: boolean, to = text.length): number {
    const { found } = this;
    const { scanner } = this.#automaton;
    this.#automaton.place();
    let next = scanner.window.fill(text, from, Math.min(from + this.#windowSize, to));
    const isWholeText = isLast && next === text.length && this.#carry === undefined;
    found.count = isWholeText ? this.#scan(0) : this.#resume();
    // The buffers of a sound image hold all the matches of one code point.
    while (found.count < 0) {
      if (this.#windowSize === 1) throw damagedImage();
      this.#windowSize >>= 1;
      next = scanner.window.fill(text, from, Math.min(from + this.#windowSize, to));
      found.count = this.#resume();
    }
    if (found.count > 0) found.fields = scanner.matches;
    found.origin = this.position;
    this.position += scanner.window.length;
    return next;
  }

  pendingStart(notBefore: number): number {
    if (this.#carry === undefined || notBefore >= this.position) return this.position;
    const automaton = this.#automaton;
    const { scanner } = automaton;
    automaton.place();
    scanner.units.set(this.#carry, CARRY >> 1);
    const limit = Math.min(this.position - notBefore, 2 ** 30);
    try {
      return this.position - scanner.exports.pendingLength(automaton.address, automaton.patchAddress, limit);
    } catch (cause) {
      throw scanner.recover(cause);
    }
  }

  close(): void {
    this.position = 0;
    this.#carry = undefined;
    this.#windowSize = WINDOW_UNITS;
    this.#automaton.spareCursor = this;
  }

  /** Counts the window's matches. Negative when they do not fit. */
  #scan(resumes: number): number {
    const { scanner, address, patchAddress } = this.#automaton;
    try {
      return scanner.scanWindow(address, patchAddress, scanner.window.length, resumes);
    } catch (cause) {
      throw scanner.recover(cause);
    }
  }

  /** Scans the window from the carry, and moves the carry past it unless the matches overflow. */
  #resume(): number {
    const { units, window } = this.#automaton.scanner;
    const states = CARRY >> 1;
    this.#carry ??= new Uint16Array(STATE_UNITS + TEXT_START).fill(FILLER_UNIT, STATE_UNITS);
    const carry = this.#carry;
    units.set(carry, states);
    const count = this.#scan(1);
    if (count < 0) return count;
    const lookback = states + window.length;
    for (let i = 0; i < STATE_UNITS; i++) carry[i] = units[states + i];
    for (let i = STATE_UNITS; i < carry.length; i++) carry[i] = units[lookback + i];
    if (this.#windowSize < WINDOW_UNITS && count < WINDOW_UNITS / 2) this.#windowSize <<= 1;
    return count;
  }
}
