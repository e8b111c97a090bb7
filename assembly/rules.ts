// An entry's rules as bits. They are read from its details once, when a version is built.

/** With OWN_BOUNDARY: that rule needs a boundary at the start, or at the end, of a match. A search's has them too. */
export const NEEDS_START: u32 = 1;
export const NEEDS_END: u32 = 2;
/** The entry has a `wholeWord` of its own, which the search's does not replace. */
export const OWN_BOUNDARY: u32 = 4;
/** In place of a search's NEEDS_START and NEEDS_END: the engine must not judge boundaries, even an entry's own. */
export const ANY_EDGES: u32 = 4;
/** A case-sensitive entry of a list that ignores case. */
export const EXACT_CASE: u32 = 8;
/** `folds: false`. */
export const UNFOLDED: u32 = 16;
export const HAS_EXCEPT: u32 = 32;
/** `near` or `unless`. */
export const HAS_CONTEXT: u32 = 64;
/** With OWN_BOUNDARY, the bits from here on are the rule's index in `WHOLE_WORD_RULES`. */
export const BOUNDARY_SHIFT: u32 = 8;
