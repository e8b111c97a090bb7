// A compiled set of keywords. A large image is the resident of a scanner of its own, and a small one is a guest
// of the scanner that all share.
import { SLICE_WORK, type Steps } from '../../support/pacer.js';
import { unitsToString } from '../../support/units.js';
import { Automaton } from './automaton.js';
import {
  BYTE_LENGTH_FIELD,
  CASE_SENSITIVE_FIELD,
  CELL_COUNT_FIELD,
  FILTER_BITS_FIELD,
  FILTER_OFFSET_FIELD,
  FIXED_END,
  ID_BATCH,
  IDS,
  KEYWORD_COUNT_FIELD,
  LENGTHS,
  LONGEST_KEYWORD_FIELD,
  MAX_NESTED,
  MAX_PATCH_KEYWORD_UNITS,
} from './interface.generated.js';
import { Guest } from './wasm/guest.js';
import { engineProgram, sharedScanner } from './wasm/program.js';
import { alignTo64, damagedImage, LARGE_GUEST_BYTES, Scanner } from './wasm/scanner.js';

const MAX_GUEST_BYTES = 1 << 20;
const COPY_SLICE_BYTES = 4 << 20;

/** Spelled keywords, end to end. Views that the next use of the engine overwrites. */
export interface SpelledBatch {
  lengths: Int32Array;
  units: Uint16Array;
}

/** Memory for an image, to be filled through `bytes` and then handed to `new Image`. */
export interface ImageSlot {
  bytes: Uint8Array;
  /** The scanner whose memory that is, for a large image. */
  owner?: Scanner;
}

export function imageSlot(byteLength: number): ImageSlot {
  if (byteLength <= MAX_GUEST_BYTES)
    return { bytes: new Uint8Array(alignTo64(byteLength)).subarray(0, byteLength) };
  const owner = new Scanner(engineProgram(), byteLength);
  return { bytes: owner.bytes.subarray(FIXED_END, FIXED_END + byteLength), owner };
}

/** `built` is a builder's memory, which nothing else uses meanwhile. `appendix` goes at the next multiple of 64. */
export function* copyImage(built: Uint8Array, appendix?: Uint8Array): Steps<Image> {
  if (!appendix && built.length <= MAX_GUEST_BYTES) return new Image({ bytes: built });
  const slot = imageSlot(appendix ? alignTo64(built.length) + alignTo64(appendix.length) : built.length);
  for (let at = 0; at < built.length; at += COPY_SLICE_BYTES) {
    const slice = built.subarray(at, at + COPY_SLICE_BYTES);
    slot.bytes.set(slice, at);
    yield (SLICE_WORK * slice.length) / COPY_SLICE_BYTES;
  }
  if (appendix) slot.bytes.set(appendix, alignTo64(built.length));
  return new Image(slot, built.length);
}

export class Image {
  /** The image with no patch. */
  readonly automaton: Automaton;
  readonly byteLength: number;
  readonly keywordCount: number;
  readonly longestKeyword: number;
  /** Every id is below this. */
  readonly cellCount: number;
  readonly caseSensitive: boolean;
  /** A resident's filter as it was built, once patches have entered keywords in it. */
  #builtFilter: Uint8Array | undefined;

  /** What the slot holds after `imageBytes` stays beside the image. */
  constructor({ bytes, owner }: ImageSlot, imageBytes = bytes.length) {
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, Math.ceil(bytes.length / 4));
    this.automaton = new Automaton(owner ?? sharedScanner(), owner ? undefined : new Guest(words));
    const { scanner, address } = this.#placed();
    if (!scanner.exports.isPlausible(address, imageBytes)) throw damagedImage();
    this.byteLength = this.#field(BYTE_LENGTH_FIELD);
    this.keywordCount = this.#field(KEYWORD_COUNT_FIELD);
    this.longestKeyword = this.#field(LONGEST_KEYWORD_FIELD);
    this.cellCount = this.#field(CELL_COUNT_FIELD);
    this.caseSensitive = this.#field(CASE_SENSITIVE_FIELD) !== 0;
    const nested = Math.min(this.keywordCount, this.longestKeyword, MAX_NESTED) + MAX_PATCH_KEYWORD_UNITS;
    // Rounded up, since each growth of the buffers moves the guests.
    scanner.reserve(alignTo64(nested), alignTo64(this.longestKeyword));
  }

  /** A large guest counts twice, since the shared scanner makes room to keep its copy. */
  get memoryBytes(): number {
    const { scanner, image } = this.automaton;
    if (image === undefined) return scanner.bytes.length + (this.#builtFilter?.length ?? 0);
    return image.heldBytes + (image.heldBytes >= LARGE_GUEST_BYTES ? image.byteLength : 0);
  }

  withPatch(patch: Guest): Automaton {
    const { scanner, image } = this.automaton;
    if (image === undefined && this.#builtFilter === undefined) {
      const start = FIXED_END + this.#field(FILTER_OFFSET_FIELD);
      const length = 2 ** this.#field(FILTER_BITS_FIELD) + scanner.exports.FILTER_TRAILER_BYTES.value;
      this.#builtFilter = scanner.bytes.slice(start, start + length);
    }
    const automaton = new Automaton(scanner, image, patch);
    // Now, so that a lack of memory fails the update and not a search.
    automaton.place();
    return automaton;
  }

  /** Writes the image as it was built. */
  copyTo(target: Uint8Array, at: number): void {
    const { scanner, image } = this.automaton;
    if (image) {
      const words = new Int32Array(image.byteLength >>> 2);
      image.writeTo(words, 0);
      target.set(new Uint8Array(words.buffer, 0, this.byteLength), at);
      return;
    }
    target.set(scanner.bytes.subarray(FIXED_END, FIXED_END + this.byteLength), at);
    if (this.#builtFilter) target.set(this.#builtFilter, at + this.#field(FILTER_OFFSET_FIELD));
  }

  hasId(id: number): boolean {
    const { scanner, address } = this.#placed();
    return id < this.cellCount && scanner.exports.isKeywordId(address, id) !== 0;
  }

  /** Every id, in batches. */
  *ids(): Generator<Int32Array> {
    const first = IDS >> 2;
    for (let cell = 0; cell < this.cellCount; cell += ID_BATCH) {
      const { scanner, address } = this.#placed();
      yield scanner.words.slice(first, first + scanner.exports.listIds(address, cell));
    }
  }

  spell(id: number): string {
    const { scanner, address } = this.#placed();
    try {
      return unitsToString(scanner.units, scanner.spare >>> 1, scanner.exports.spell(address, id));
    } catch (cause) {
      throw scanner.recover(cause);
    }
  }

  /** Spells the keywords of `ids`, in order, in as many batches as it takes. */
  *spellAll(ids: Int32Array): Generator<SpelledBatch> {
    for (let at = 0; at < ids.length; ) {
      const { scanner, address } = this.#placed();
      const batch = ids.subarray(at, at + ID_BATCH);
      scanner.words.set(batch, IDS >> 2);
      let count: number;
      try {
        count = scanner.exports.spellBatch(address, batch.length);
      } catch (cause) {
        throw scanner.recover(cause);
      }
      const lengths = scanner.words.subarray(LENGTHS >> 2, (LENGTHS >> 2) + count);
      const first = scanner.spare >>> 1;
      yield { lengths, units: scanner.units.subarray(first, first + lengths.reduce((sum, n) => sum + n, 0)) };
      at += count;
    }
  }

  /** Every keyword with its id. The caller may search between two of them. */
  *keywords(): Generator<[id: number, keyword: string]> {
    for (const ids of this.ids()) {
      const keywords: string[] = [];
      for (const { lengths, units } of this.spellAll(ids)) {
        for (let i = 0, start = 0; i < lengths.length; start += lengths[i++]) {
          keywords.push(unitsToString(units, start, lengths[i]));
        }
      }
      for (let i = 0; i < ids.length; i++) yield [ids[i], keywords[i]];
    }
  }

  /** The keyword's id, or 0. */
  lookUp(keyword: string): number {
    if (keyword.length > this.longestKeyword) return 0;
    const { scanner, address } = this.#placed();
    scanner.writeString(scanner.spare, keyword, 0, keyword.length);
    try {
      return scanner.exports.lookUp(address, keyword.length);
    } catch (cause) {
      throw scanner.recover(cause);
    }
  }

  #placed(): Automaton {
    this.automaton.place();
    return this.automaton;
  }

  #field(index: number): number {
    const { scanner, address } = this.#placed();
    return scanner.words[(address >>> 2) + index] >>> 0;
  }
}
