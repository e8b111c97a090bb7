// A small change is served as a patch: a second, tiny image for the additions, and a set of the removals.
// It shares the base's scanner and prefilter, so it costs a search almost nothing.
import type { Steps } from '../../support/pacer.js';
import { ImageBuilder } from './builder.js';
import type { Image } from './image.js';
import { PATCH_HEADER_BYTES } from './interface.generated.js';
import type { PresetSettings } from './presets.js';
import { Guest } from './wasm/guest.js';
import { alignTo64 } from './wasm/scanner.js';

const PATCH_SETTINGS: PresetSettings = {
  minFilterBits: 12,
  maxFilterBits: 14,
  filterSparsity: 256,
  maxDenseBytes: 0,
  cachedKeywords: 0,
};

export interface CompiledPatch {
  guest: Guest;
  /** The id that each added keyword's matches carry, in the order given. */
  ids: number[];
}

/** Lays a patch out as `Patch` in assembly/scan/patch.ts. `added` are normalised. */
export function* compilePatch(base: Image, added: string[], removedIds: Set<number>): Steps<CompiledPatch> {
  // At most a quarter full, since most ids that are asked for are not there.
  const slotCount = removedIds.size && 4 << (32 - Math.clz32(removedIds.size));
  const imageOffset = alignTo64(PATCH_HEADER_BYTES + slotCount * 4);
  const builder = new ImageBuilder(base.caseSensitive);
  yield* builder.addKeywords(added, true);
  const built = added.length > 0 ? yield* builder.finish(PATCH_SETTINGS) : undefined;

  const words = new Int32Array((imageOffset + (built?.image.length ?? 0)) >>> 2);
  words.set([slotCount, built ? imageOffset : 0]);
  const slots = words.subarray(PATCH_HEADER_BYTES >>> 2);
  for (const id of removedIds) {
    let slot = id & (slotCount - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (slotCount - 1);
    slots[slot] = id;
  }
  if (built) new Uint8Array(words.buffer).set(built.image, imageOffset);
  const ids = Array.from(built?.ids ?? [], (id) => base.cellCount + id);
  builder.release();
  return { guest: new Guest(words), ids };
}
