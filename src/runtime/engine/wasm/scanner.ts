// An instance that scans. After the fixed part, its memory holds a resident image if it has one, then the
// buffers for matches, then guests. When the guests' room is full, all are forgotten, and come back on demand.
import { AcorError } from '../../../support/errors.js';
import { CARRY, type EngineExports, FIXED_END } from '../interface.generated.js';
import type { Guest } from './guest.js';
import { Instance, type Program } from './instance.js';
import { TextWindow } from './text-window.js';

const USUAL_BUFFER_BYTES = 192 << 10;
const SHARED_GUEST_ROOM = 8 << 20;
const RESIDENT_GUEST_ROOM = 256 << 10;
/** A guest that holds this much is slow to copy in again, so the room grows to keep those that return. */
export const LARGE_GUEST_BYTES = 32 << 10;

/** An image passes its checksum before it gets here, so a trap means that it was written wrongly on purpose. */
export function damagedImage(cause?: unknown): AcorError {
  return new AcorError('CORRUPT', "the matcher's compiled tables are damaged", { cause });
}

export function alignTo64(bytes: number): number {
  return Math.ceil(bytes / 64) * 64;
}

export class Scanner extends Instance {
  readonly window: TextWindow = new TextWindow(this);
  /** Held apart because each instance's `exports` is an object of another shape. */
  readonly scanWindow: EngineExports['scanWindow'] = this.exports.scanWindow;
  /** Moves on whenever the guests are forgotten. */
  epoch = 1;
  /** The buffer of a scan's matches. */
  matches!: Int32Array;
  /** The address of the room where keywords are spelled and looked up. */
  spare = 0;
  readonly #buffersStart: number;
  #nested = 0;
  #longest = 0;
  #guestsStart = 0;
  #guestsEnd = 0;
  #guestRoom: number;
  #returnedBytes = 0;

  /** The resident image, if `residentBytes` is not 0, is to be written at FIXED_END. */
  constructor(program: Program, residentBytes: number) {
    super(program, FIXED_END + residentBytes + USUAL_BUFFER_BYTES);
    this.#buffersStart = FIXED_END + residentBytes;
    this.#guestRoom = residentBytes > 0 ? RESIDENT_GUEST_ROOM : SHARED_GUEST_ROOM;
    this.reserve(1, 1);
  }

  get reserved(): [nested: number, longest: number] {
    return [this.#nested, this.#longest];
  }

  /** Makes the buffers fit an image with so many matches at one end, and so long a keyword. */
  reserve(nested: number, longest: number): void {
    if (nested <= this.#nested && longest <= this.#longest) return;
    const most = [Math.max(nested, this.#nested), Math.max(longest, this.#longest)] as const;
    const place = (): number =>
      this.exports.placeBuffers(this.#buffersStart, this.#nested, this.#longest) >>> 0;
    const end = this.exports.placeBuffers(this.#buffersStart, ...most) >>> 0;
    try {
      this.growTo(end);
      [this.#nested, this.#longest] = most;
    } finally {
      // Without the memory, this puts the buffers back for the images that are here already.
      this.#guestsStart = place();
      this.spare = this.exports.spare.value >>> 0;
      this.#forgetGuests();
      this.#viewMatches();
    }
  }

  /** Makes sure that all of `guests` are in memory together. */
  admit(guests: readonly Guest[]): void {
    let missingBytes = 0;
    for (const guest of guests) if (guest.epoch !== this.epoch) missingBytes += guest.byteLength;
    if (missingBytes === 0) return;
    if (this.#guestsEnd - this.#guestsStart + missingBytes > this.#guestRoom) this.#forgetGuests();
    for (const guest of guests) {
      if (guest.epoch === this.epoch) continue;
      const end = this.#guestsEnd + alignTo64(guest.byteLength);
      if (end > this.bytes.length) {
        // In steps of a half, since each growth can cost a collection of the heap.
        this.growTo(end + Math.min(end - this.#guestsStart, this.#guestRoom) / 2);
        this.#viewMatches();
      }
      guest.writeTo(this.words, this.#guestsEnd >>> 2);
      if (guest.epoch !== 0 && guest.heldBytes >= LARGE_GUEST_BYTES) this.#returnedBytes += guest.byteLength;
      guest.address = this.#guestsEnd;
      guest.epoch = this.epoch;
      this.#guestsEnd = end;
    }
  }

  /** Call when the engine has trapped. A scan that stopped halfway has left marks that the next would trust. */
  recover(cause: unknown): AcorError {
    this.bytes.fill(0, CARRY, FIXED_END);
    this.#forgetGuests();
    return damagedImage(cause);
  }

  #forgetGuests(): void {
    this.epoch++;
    this.#guestsEnd = this.#guestsStart;
    this.#guestRoom = Math.max(this.#guestRoom, this.#returnedBytes * 2);
    this.#returnedBytes = 0;
  }

  #viewMatches(): void {
    this.matches = this.words.subarray(this.exports.matches.value >>> 2, this.spare >>> 2);
  }
}
