// A serving instance: one image, shared by every version that is a patch of it.

import { AcorError } from '../../support/errors.js';
import { type Pacer, SLICE_WORK } from '../../support/pacer.js';
import { unitsToString } from '../../support/units.js';
import {
  BASE_IMAGE,
  type EngineExports,
  ID_BATCH,
  IDS,
  LENGTHS,
  OUT_OF_MEMORY,
} from './interface.generated.js';
import { KeywordCache } from './keyword-cache.js';
import type { PresetSettings } from './presets.js';
import { TextWindow } from './text-window.js';
import { outOfMemory, WasmInstance } from './wasm.js';

const COPY_SLICE_BYTES = 4 << 20;

/** What one version changes in the base image. */
export interface Patch {
  /** The image of the added keywords, if there are any. */
  image: Uint8Array | undefined;
  /** The added keywords, by the id that their matches carry. */
  added: Map<number, string>;
  removedIds: Set<number>;
  sharesFilter: boolean;
}

/** All that another instance of the module needs to serve one version. */
export interface EngineCopy {
  memory: Uint8Array<ArrayBuffer>;
  imageBytes: number;
  patchFlags: PatchFlags;
}

type PatchFlags = [hasAdditions: boolean, hasRemovals: boolean, sharesFilter: boolean];

function flagsOf(patch: Patch | undefined): PatchFlags {
  return [patch?.image !== undefined, Boolean(patch?.removedIds.size), patch?.sharesFilter ?? false];
}

/** Spelled keywords, end to end. Views that the next use of the engine overwrites. */
export interface SpelledBatch {
  lengths: Int32Array;
  units: Uint16Array;
}

/** An image passes its checksum before it gets here, so a trap means that it was written wrongly on purpose. */
export function damagedImage(cause?: unknown): AcorError {
  return new AcorError('CORRUPT', "the matcher's compiled tables are damaged", { cause });
}

/** Memory for an image of `byteLength`, to be filled through `bytes` and then handed to `new Engine`. */
export class ImageSlot {
  readonly wasm: WasmInstance;
  readonly bytes: Uint8Array;

  constructor(byteLength: number) {
    this.wasm = new WasmInstance(byteLength);
    const start = BASE_IMAGE;
    this.wasm.growTo(start + byteLength);
    this.bytes = this.wasm.bytes.subarray(start, start + byteLength);
  }
}

export class Engine {
  readonly wasm: WasmInstance;
  readonly window: TextWindow;
  readonly keywordCount: number;
  readonly longestKeyword: number;
  readonly cellCount: number;
  readonly caseSensitive: boolean;
  /** The base image's keywords, by id. */
  readonly keywords: KeywordCache;
  /** Three integers a match: end, length, id. */
  matches!: Int32Array;
  readonly #spare: number;
  /** Held apart because each instance's `exports` is an object of another shape. */
  readonly #scanWindow: EngineExports['scanWindow'];
  #installed: Patch | undefined;

  static async fromImage(image: Uint8Array, settings: PresetSettings, pacer: Pacer): Promise<Engine> {
    const slot = new ImageSlot(image.length);
    for (let at = 0; at < image.length; at += COPY_SLICE_BYTES) {
      const slice = image.subarray(at, at + COPY_SLICE_BYTES);
      slot.bytes.set(slice, at);
      await pacer.spend((SLICE_WORK * slice.length) / COPY_SLICE_BYTES);
    }
    return new Engine(slot, settings);
  }

  constructor({ wasm, bytes }: ImageSlot, settings: PresetSettings) {
    const { exports } = wasm;
    const status = exports.openBase(bytes.length);
    if (status !== 0) throw status === OUT_OF_MEMORY ? outOfMemory() : damagedImage();
    const image = BASE_IMAGE;
    this.wasm = wasm;
    this.window = new TextWindow(wasm);
    this.keywordCount = exports.imageKeywordCount(image);
    this.longestKeyword = exports.imageLongestKeyword(image);
    this.cellCount = exports.imageCellCount(image);
    this.caseSensitive = exports.imageIsCaseSensitive(image) !== 0;
    this.#scanWindow = exports.scanWindow;
    this.#spare = exports.spare.value >>> 0;
    const cacheSlots = Math.min(settings.cachedKeywords, 2 ** (32 - Math.clz32(this.cellCount)));
    this.keywords = new KeywordCache(cacheSlots, (id) => this.#spell(id));
    this.#refreshViews();
  }

  /** WebAssembly memory, and the keyword cache as it is now. */
  get memoryBytes(): number {
    return this.wasm.bytes.length + this.keywords.memoryBytes;
  }

  /** A view of the image as it was built. */
  image(): Uint8Array {
    this.install(undefined);
    const start = BASE_IMAGE;
    return this.wasm.bytes.subarray(start, start + (this.wasm.exports.imageByteLength(start) >>> 0));
  }

  copy(patch: Patch | undefined): EngineCopy {
    this.install(patch);
    const imageBytes = this.wasm.exports.imageByteLength(BASE_IMAGE) >>> 0;
    return { memory: this.wasm.bytes.slice(), imageBytes, patchFlags: flagsOf(patch) };
  }

  /** Makes the instance serve one version. Nearly always it serves that version already. */
  install(patch: Patch | undefined): void {
    if (patch !== this.#installed) this.#switchTo(patch);
  }

  #switchTo(patch: Patch | undefined): void {
    const { exports } = this.wasm;
    if (patch?.image) {
      const address = exports.patchAddress.value >>> 0;
      this.wasm.growTo(address + patch.image.length);
      this.#refreshViews();
      this.wasm.bytes.set(patch.image, address);
    }
    for (const id of this.#installed?.removedIds ?? []) exports.setRemoved(id, false);
    for (const id of patch?.removedIds ?? []) exports.setRemoved(id, true);
    exports.setPatch(...flagsOf(patch));
    this.#installed = patch;
  }

  /** Fills `matches` from the window, and counts them. Negative when they do not fit. */
  scan(resumesFromCarry: boolean): number {
    try {
      return this.#scanWindow(this.window.length, resumesFromCarry ? 1 : 0);
    } catch (cause) {
      throw damagedImage(cause);
    }
  }

  /** Every id of the base image, in batches. */
  *ids(): Generator<Int32Array> {
    const first = IDS >> 2;
    for (let cell = 0; cell < this.cellCount; cell += ID_BATCH) {
      yield this.wasm.words.slice(first, first + this.wasm.exports.listIds(cell));
    }
  }

  /** Spells the keywords of `ids`, in order, in as many batches as it takes. */
  *spellAll(ids: Int32Array): Generator<SpelledBatch> {
    for (let at = 0; at < ids.length; ) {
      const batch = ids.subarray(at, at + ID_BATCH);
      this.wasm.words.set(batch, IDS >> 2);
      let count: number;
      try {
        count = this.wasm.exports.spellBatch(batch.length);
      } catch (cause) {
        throw damagedImage(cause);
      }
      const lengths = this.wasm.words.subarray(LENGTHS >> 2, (LENGTHS >> 2) + count);
      const first = this.#spare >>> 1;
      yield {
        lengths,
        units: this.wasm.units.subarray(first, first + lengths.reduce((sum, n) => sum + n, 0)),
      };
      at += count;
    }
  }

  /** The keyword's id in the base image, or 0. */
  lookUp(keyword: string): number {
    if (keyword.length > this.longestKeyword) return 0;
    this.wasm.writeString(this.#spare, keyword, 0, keyword.length);
    return this.wasm.exports.lookUp(keyword.length);
  }

  /** Makes the base's prefilter pass a patch's keyword. False when the keyword is too short for it. */
  admitToFilter(keyword: string): boolean {
    this.wasm.writeString(this.#spare, keyword, 0, keyword.length);
    return this.wasm.exports.admitToFilter(keyword.length) !== 0;
  }

  #spell(id: number): string {
    try {
      return unitsToString(this.wasm.units, this.#spare >>> 1, this.wasm.exports.spell(id));
    } catch (cause) {
      throw damagedImage(cause);
    }
  }

  #refreshViews(): void {
    this.wasm.refreshViews();
    this.matches = this.wasm.words.subarray(this.wasm.exports.matches.value >>> 2, this.#spare >>> 2);
  }
}
