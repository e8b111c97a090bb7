// An entry's rules as bits. They are read from its details once, when a version is built.

/** The entry has a `wholeWord` of its own, which the search's does not replace. */
export const OWN_BOUNDARY: u32 = 1;
/** With OWN_BOUNDARY: that rule needs a boundary at the start, or at the end, of a match. */
export const NEEDS_START: u32 = 2;
export const NEEDS_END: u32 = 4;
/** A case-sensitive entry of a list that ignores case. */
export const EXACT_CASE: u32 = 8;
/** `folds: false`. */
export const UNFOLDED: u32 = 16;
export const HAS_EXCEPT: u32 = 32;
/** `near` or `unless`. */
export const HAS_CONTEXT: u32 = 64;
/** The keyword has case-sensitive spellings, which are entries with ids of their own. */
export const HAS_SPELLINGS: u32 = 128;
/** With OWN_BOUNDARY, the bits from here on are the rule's index in `WHOLE_WORD_RULES`. */
export const BOUNDARY_SHIFT: u32 = 8;
