// What the host reads of an image's header.
import { MAX_GRAM } from './filter/hash';
import { CELL_SHIFT, FILTER_TRAILER_BYTES, Image, SuffixLink } from './image';
import { SHALLOW_DEPTH } from './layout';

export const MAX_KEYWORD_UNITS: u32 = 1 << 24;
/** Keywords that end together differ in length, so the limit on a dictionary's units bounds their number. */
export const MAX_NESTED: u32 = 1 << 15;

// Each field's index among the header's u32 words.
export const BYTE_LENGTH_FIELD: u32 = offsetof<Image>('byteLength') >> 2;
export const KEYWORD_COUNT_FIELD: u32 = offsetof<Image>('keywordCount') >> 2;
export const LONGEST_KEYWORD_FIELD: u32 = offsetof<Image>('longestKeyword') >> 2;
export const CASE_SENSITIVE_FIELD: u32 = offsetof<Image>('caseSensitive') >> 2;
export const CELL_COUNT_FIELD: u32 = offsetof<Image>('cellCount') >> 2;
export const FILTER_OFFSET_FIELD: u32 = offsetof<Image>('filterOffset') >> 2;
export const FILTER_BITS_FIELD: u32 = offsetof<Image>('filterBits') >> 2;

/**
 * Checks the fields that size a buffer, bound a loop or place a write. Other damage can only misdirect a
 * read, which gives a wrong answer or a trap, and the host reports a trap as corruption.
 */
export function isPlausible(address: usize, byteLength: u32): bool {
  const image = changetype<Image>(address);
  return (
    byteLength >= offsetof<Image>() &&
    image.byteLength === byteLength &&
    image.longestKeyword <= MAX_KEYWORD_UNITS &&
    image.keywordCount <= image.cellCount &&
    image.gramLengths < 2 << MAX_GRAM &&
    image.filterBits - 1 < 30 &&
    image.jumpDepth - 1 < SHALLOW_DEPTH &&
    image.filterOffset >= offsetof<Image>() &&
    u64(image.filterOffset) + (u64(1) << image.filterBits) + FILTER_TRAILER_BYTES <= byteLength &&
    u64(image.cellsOffset) + (u64(image.cellCount) << CELL_SHIFT) <= byteLength &&
    u64(image.linksOffset) + u64(image.linkSlots) * offsetof<SuffixLink>() <= byteLength
  );
}
