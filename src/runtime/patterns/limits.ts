// What a list of patterns may hold. This file imports nothing, so a writer can read it without loading the engine.

export const MAX_PATTERNS = 20_000;
/** The sum of `checkPattern` over one list. */
export const MAX_TOTAL_SIZE = 2_000_000;

/** In UTF-16 units. */
export const MAX_SOURCE_LENGTH = 20_000;
export const MAX_NESTING = 100;
/** About one for each character and each choice, with counted repeats written out. */
export const MAX_PATTERN_SIZE = 10_000;
/** Each takes some milliseconds to read from the platform. */
export const MAX_PROPERTIES = 32;
/** How far look-arounds may read to either side, in UTF-16 units. */
export const MAX_LOOK_UNITS = 2000;
/** The most steps that a pattern's look-arounds can take at one position. */
export const MAX_LOOK_WORK = 250_000;
/** The longest match of a pattern that has a `check`, in UTF-16 units. */
export const MAX_CHECKED_UNITS = 256;
