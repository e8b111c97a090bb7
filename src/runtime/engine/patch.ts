// A small change is served as a patch: a second, tiny image for the additions, and a set of the removals.
// It shares the base's scanner and prefilter, so it costs a search almost nothing.
import type { Image } from './image.js';
import { PATCH_HEADER_BYTES } from './interface.generated.js';
import type { PresetSettings } from './presets.js';
import { Guest } from './wasm/guest.js';
import { alignTo64 } from './wasm/scanner.js';

export const PATCH_SETTINGS: PresetSettings = {
  minFilterBits: 12,
  maxFilterBits: 14,
  filterSparsity: 256,
  maxDenseBytes: 0,
  cachedKeywords: 1 << 13,
};

/** As `Patch` in assembly/scan/patch.ts. */
export function layOutPatch(
  firstId: number,
  added: Image | undefined,
  removedIds?: ReadonlySet<number>,
): Guest {
  // At most a quarter full, since most ids that are asked for are not there.
  const slotCount = removedIds ? 4 << (32 - Math.clz32(removedIds.size)) : 0;
  const imageOffset = alignTo64(PATCH_HEADER_BYTES + slotCount * 4);
  const words = new Int32Array((imageOffset + (added?.byteLength ?? 0)) >>> 2);
  words.set([slotCount, added ? imageOffset : 0, firstId]);
  const slots = words.subarray(PATCH_HEADER_BYTES >>> 2);
  for (const id of removedIds ?? []) {
    let slot = id & (slotCount - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (slotCount - 1);
    slots[slot] = id;
  }
  added?.copyTo(new Uint8Array(words.buffer), imageOffset);
  return new Guest(words);
}
