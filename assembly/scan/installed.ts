// What a serving instance holds: a base image, and at times a patch that adds and removes a few keywords.
import { MAX_GRAM } from '../filter';
import { CELL_SHIFT, Image, REMOVED, SuffixLink } from '../image';
import { alignTo64, ensureMemory, FIXED_END, SHALLOW_DEPTH } from '../layout';
import { placeBuffers } from './results';

export const BASE_IMAGE: usize = (FIXED_END + 63) & ~63;
export const MAX_KEYWORD_UNITS: u32 = 1 << 24;
/** Keywords that end together differ in length, so the limit on a dictionary's units bounds their number. */
const MAX_NESTED: u32 = 1 << 15;
/** A patch adds no keyword longer than this, so the buffers that were placed for the base hold its matches. */
export const MAX_PATCH_KEYWORD_UNITS: u32 = 256;

export const OUT_OF_MEMORY: i32 = -1;
export const DAMAGED: i32 = -2;

export function base(): Image {
  return changetype<Image>(BASE_IMAGE);
}

/** Where a patch's image goes: after the buffers, at the end of memory. */
export let patchAddress: usize = 0;
export let hasAdditions = false;
export let hasRemovals = false;
/** The base's filter passes every keyword of the patch, so the patch needs no pass of its own. */
export let sharesFilter = false;

export function patch(): Image {
  return changetype<Image>(patchAddress);
}

/**
 * Checks the header fields that size a buffer or bound a loop. Other damage can only make a read go astray,
 * which gives a wrong answer or a trap, and the host reports a trap as corruption.
 */
function isPlausible(image: Image, byteLength: u32): bool {
  return (
    byteLength >= offsetof<Image>() &&
    image.byteLength === byteLength &&
    image.longestKeyword <= MAX_KEYWORD_UNITS &&
    image.keywordCount <= image.cellCount &&
    image.gramLengths < 2 << MAX_GRAM &&
    image.filterBits - 1 < 30 &&
    image.jumpDepth - 1 < SHALLOW_DEPTH &&
    u64(image.filterOffset) + (u64(1) << image.filterBits) <= byteLength &&
    u64(image.cellsOffset) + (u64(image.cellCount) << CELL_SHIFT) <= byteLength &&
    u64(image.linksOffset) + u64(image.linkSlots) * offsetof<SuffixLink>() <= byteLength
  );
}

/** Readies the image that the host has written at BASE_IMAGE. Returns 0, OUT_OF_MEMORY or DAMAGED. */
export function openBase(byteLength: u32): i32 {
  const image = base();
  if (!isPlausible(image, byteLength)) return DAMAGED;
  const nested = min(min(image.keywordCount, image.longestKeyword), MAX_NESTED) + MAX_PATCH_KEYWORD_UNITS;
  patchAddress = alignTo64(placeBuffers(BASE_IMAGE + byteLength, nested, image.longestKeyword));
  return ensureMemory(patchAddress) ? 0 : OUT_OF_MEMORY;
}

export function setPatch(additions: bool, removals: bool, isFilterShared: bool): void {
  hasAdditions = additions;
  hasRemovals = removals;
  sharesFilter = isFilterShared;
}

export function setRemoved(cell: u32, isRemoved: bool): void {
  const link = base().linkOf(cell);
  base().setLink(cell, isRemoved ? link | REMOVED : link & ~REMOVED);
}
