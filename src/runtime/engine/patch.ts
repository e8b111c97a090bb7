// A small change is served as a patch: a second, tiny automaton for the additions, and marks on the removals.
// It shares the base's memory and prefilter, so it costs a search almost nothing.

import { Pacer } from '../../support/pacer.js';
import { type BucketChunks, ImageBuilder } from './builder.js';
import type { Engine, Patch } from './engine.js';
import { MAX_PATCH_KEYWORD_UNITS } from './interface.generated.js';
import type { PresetSettings } from './presets.js';

/** How one bucket differs from the base image. */
export interface BucketChange {
  added: string[];
  removedIds: number[];
}

const PATCH_SETTINGS: PresetSettings = {
  minFilterBits: 12,
  maxFilterBits: 14,
  filterSparsity: 256,
  maxDenseBytes: 0,
  cachedKeywords: 0,
};

/**
 * Compares a bucket, which a builder has checked, with the ids that it has in the base. Undefined when a patch
 * cannot express the difference.
 */
export function compareBucket(
  engine: Engine,
  baseIds: Int32Array,
  { chunks }: BucketChunks,
): BucketChange | undefined {
  const missing = new Set(baseIds);
  const added: string[] = [];
  for (const chunk of chunks) {
    for (const keyword of JSON.parse(new TextDecoder().decode(chunk)) as string[]) {
      const id = engine.lookUp(keyword);
      if (id === 0) added.push(keyword);
      if (id === 0 ? keyword.length > MAX_PATCH_KEYWORD_UNITS : !missing.delete(id)) return undefined;
    }
  }
  return { added, removedIds: [...missing] };
}

export async function compilePatch(engine: Engine, changes: BucketChange[]): Promise<Patch> {
  const keywords = changes.flatMap((change) => change.added);
  const patch: Patch = {
    image: undefined,
    added: new Map(),
    removedIds: new Set(changes.flatMap((change) => change.removedIds)),
    sharesFilter: keywords.every((keyword) => engine.admitToFilter(keyword)),
  };
  if (keywords.length > 0) {
    const pacer = new Pacer({});
    const builder = new ImageBuilder(engine.caseSensitive);
    await builder.addKeywords(keywords, true, pacer);
    const { image, ids } = await builder.finish(PATCH_SETTINGS, pacer);
    patch.image = image.slice();
    for (const [i, keyword] of keywords.entries()) patch.added.set(engine.cellCount + ids[i], keyword);
  }
  return patch;
}
