// A compiled set of patterns, as the host writes it. Offsets are in bytes from the start of the Program.

/** Stands before the first character and after the last. Only the sets of assertions contain it. */
export const NO_CHARACTER: u32 = 0x110000;
/** The reach of a pattern whose trigger can lie any distance after its start. */
export const UNBOUNDED: i32 = 1 << 30;
/** The host gives this much text again with the next window. A pattern that reaches further back is started early. */
export const MAX_SHORT_REACH: i32 = 256;
/** Shorter than SHALLOW_DEPTH, so that the keyword engine needs no state between windows. */
export const MAX_LITERAL_UNITS: i32 = 15;

// Operations. The argument of the first five is a CharSet's offset among the sets.
export const CHARACTER: u32 = 0;
export const NEXT_IS: u32 = 1;
export const PREVIOUS_IS: u32 = 2;
export const BOUNDARY: u32 = 3;
export const NO_BOUNDARY: u32 = 4;
/** Goes on at `next` and, with lower priority, at the argument. */
export const SPLIT: u32 = 5;
/** The argument is the pattern's index. */
export const MATCH: u32 = 6;
// The argument of these four is where the body begins. The body of a look-behind reads backwards.
export const LOOK_AHEAD: u32 = 7;
export const NOT_AHEAD: u32 = 8;
export const LOOK_BEHIND: u32 = 9;
export const NOT_BEHIND: u32 = 10;
// The group named `match` begins, ends, or is forgotten because a loop around it goes round again.
export const OPEN: u32 = 11;
export const CLOSE: u32 = 12;
export const FORGET: u32 = 13;
export const FAIL: u32 = 14;

export const OPERATION_MASK: u32 = 15;
/** MATCH can be reached from here without reading a character. */
export const MAY_END: u32 = 16;
export const NEXT_SHIFT: u32 = 5;

/** No path from an instruction comes back to it without reading a character. */
@unmanaged
export class Instruction {
  /** `next << NEXT_SHIFT | MAY_END | operation` */
  head: u32;
  argument: u32;
  /** The last walk that came here. */
  stamp: u32;
}
export const INSTRUCTION_WORDS: u32 = offsetof<Instruction>() >> 2;

/** Followed by `edgeCount` ascending code points from 128 on. The set begins at the first, ends at the second, and so on. */
@unmanaged
export class CharSet {
  /** A bit for each ASCII character. */
  asciiLow: u64;
  asciiHigh: u64;
  /** It has some characters beyond ASCII, but not all. */
  isWide: u32;
  edgeCount: u32;
  /** 0, except while a list of distinct sets is being made. */
  isListed: u32;
}

/** A trigger is something that every match contains: a literal, a gate's run, or the whole of the match. */
@unmanaged
export class Pattern {
  firstPc: u32;
  endPc: u32;
  entry: u32;
  /** The most and the fewest units from a match's start to its trigger's end. */
  reach: i32;
  minReach: i32;
  /** What can stand in the last `triggerUnits` of those, what can stand before them, and what can begin a match. */
  triggerUnits: i32;
  triggerSet: u32;
  reachSet: u32;
  firstSet: u32;
  /** If a second literal must follow the first: the most units of a match. Otherwise 0. */
  confirmedWithin: i32;
  /** From here on the host writes zeros. Every start before this place has been tried: see `windowBase`. */
  scannedTo: u64;
  /** Where the last of its second literals ends, counted in the same way. */
  confirmedAt: u64;
  /** Each automaton is valid while its era is that of its cache. */
  searcher: usize;
  searcherEra: u32;
  lister: usize;
  listerEra: u32;
}
export const PATTERN_WORDS: u32 = offsetof<Pattern>() >> 2;

/** Marks a pattern's index where the literal is its second one, which starts nothing. */
export const CONFIRMS: u32 = 1 << 30;

/** Passes where `length` characters of a set stand in a row. */
@unmanaged
export class Gate {
  /** Bit `h` of byte `l` is set for the character `h * 16 + l`. */
  nibblesLow: u64;
  nibblesHigh: u64;
  /** From 1 to 32. */
  length: u32;
  /** All bits if characters beyond ASCII pass, or else none. */
  wideMask: i32;
  /** The host writes 0. While a text is read: how many of its characters the last block ended with. */
  carried: u32;
}

/** A literal that a pattern's matches begin with: MAX_LITERAL_UNITS u16, padded with 0, then the pattern's index. */
export const OPENING_UNITS: u32 = MAX_LITERAL_UNITS + 1;

@unmanaged
export class Program {
  setsOffset: u32;
  instructionsOffset: u32;
  instructionCount: u32;
  /** The patterns without a literal come first. After the last pattern is one that stands for all of those. */
  patternsOffset: u32;
  sharedCount: u32;
  patternCount: u32;
  /** What can stand before a gate in those of them whose reach is long. */
  longReachSet: u32;
  gatesOffset: u32;
  gateCount: u32;
  /** The keyword engine's image of the literals, or 0. */
  imageOffset: u32;
  /** By literal's id: the offset of a list of pattern indexes, which -1 ends. */
  ownersOffset: u32;
  /** Some index there has CONFIRMS set. */
  hasConfirmations: u32;
  /** Such lists of the patterns that have a literal and a long reach, and of the others that read before their literal. */
  longReachOffset: u32;
  prefixedOffset: u32;
  /** The Openings, sorted. */
  openingsOffset: u32;
  openingCount: u32;
  /** Pairs of a letter that lowercasing leaves apart from its other cases, and the letter that literals have for it. */
  aliasesOffset: u32;
  aliasCount: u32;
  stamp: u32;
}
export const PROGRAM_WORDS: u32 = offsetof<Program>() >> 2;
