// A patch is what one version changes in a base image: the ids that it removes, and an image of what it adds.
// Versions share their base, and each scan names its own patch.
import { addToFilter } from '../filter/enter';
import { MAX_TINY_LOAD } from '../filter/tiny';
import { Image } from '../image';
import { isKeywordId, spellAt } from './keywords';
import { matchAt, matches, spare, writeMatch } from './results';

/** A patch adds no keyword longer than this, so the buffers that were placed for the base hold its matches. */
export const MAX_PATCH_KEYWORD_UNITS: u32 = 256;

/** This header, then the set of removed ids, then the image. The host writes it. */
@unmanaged
export class Patch {
  /** The set has this many u32 slots: 0 or a power of two. An id lies at its low bits, or in the next vacant slot. */
  removedSlots: u32;
  /** 0 when nothing is added. */
  imageOffset: u32;
  /** Added to the ids of its image, so that they follow the base's. */
  firstId: u32;

  @inline get image(): Image {
    return changetype<Image>(changetype<usize>(this) + this.imageOffset);
  }

  @inline removes(id: u32): bool {
    const slots = changetype<usize>(this) + offsetof<Patch>();
    const mask = this.removedSlots - 1;
    let slot = id & mask;
    let held = load<u32>(slots + (slot << 2));
    while (held !== id && held !== 0) {
      slot = (slot + 1) & mask;
      held = load<u32>(slots + (slot << 2));
    }
    return held !== 0;
  }
}

export const PATCH_HEADER_BYTES: u32 = offsetof<Patch>();

export function hasAdditions(patch: Patch): bool {
  return changetype<usize>(patch) !== 0 && patch.imageOffset !== 0;
}

/**
 * Whether the base's filter can pass every added keyword, so that the patch needs no pass of its own. A tiny
 * filter takes keywords of any length, but only a small patch may crowd it.
 */
export function sharesFilter(base: Image, patch: Patch): bool {
  const added = patch.image;
  return (
    base.gramLengths !== 0 &&
    (added.shortestKeyword >= u32(ctz(base.gramLengths)) ||
      (base.hasTinyFilter !== 0 && added.keywordCount <= MAX_TINY_LOAD))
  );
}

/**
 * Enters the added keywords in the base's filter, and returns false if they are too short for it. The bits stay,
 * which is harmless to other versions: a filter may always pass more.
 */
export function admitPatch(baseAddress: usize, patchAddress: usize): bool {
  const base = changetype<Image>(baseAddress);
  const patch = changetype<Patch>(patchAddress);
  if (!hasAdditions(patch)) return true;
  if (!sharesFilter(base, patch)) return false;
  const added = patch.image;
  for (let id: u32 = 0; id < added.cellCount; id++) {
    if (isKeywordId(changetype<usize>(added), id)) addToFilter(base, spare, spellAt(added, id, spare));
  }
  return true;
}

/** Takes the removed keywords out of the first `count` matches, and returns how many are left. */
export function dropRemoved(patch: Patch, count: i32): i32 {
  if (changetype<usize>(patch) === 0 || patch.removedSlots === 0 || count <= 0) return count;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const match = matchAt(matches, i);
    if (patch.removes(match.id)) continue;
    if (kept !== i) writeMatch(matches, kept, match.end, match.length, match.id);
    kept++;
  }
  return kept;
}
