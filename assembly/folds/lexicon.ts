// A lexicon is an image of keywords' skeletons, and after it what tells the keywords of each skeleton apart.
import { Image } from '../image';

/** One lexicon's part in a search. The host lists the passes that share a table together. */
@unmanaged
export class Pass {
  /** 0 for keywords that match only as written. */
  table: usize;
  /** The list's own table. Some of its keywords fall back to smaller ones, or to none. */
  listTable: usize;
  image: Image;
  lexicon: Lexicon;
  /** NEEDS_START and NEEDS_END of rules.ts, or SEARCH_EDGES. */
  edges: u32;
  /** MAIN_PASS or ASIDE_PASS. */
  role: u32;
}

export const PASS_BYTES: u32 = offsetof<Pass>();
export const SEARCH_EDGES: u32 = 4;
export const MAIN_PASS: u32 = 1;
/** Its occurrences matter only if a main pass has some. */
export const ASIDE_PASS: u32 = 2;

/** This header, then a u32 link for each cell of the image, the forms, and the filter of starts. The host writes it. */
@unmanaged
export class Lexicon {
  /**
   * 0, or a bit for a digit or symbol of each form. Only the text around characters that have one of these among
   * their `Spelling.symbols` can match.
   */
  anchors: u64;
  /** The notes of workspace.ts that those characters have. */
  anchorNotes: u32;
  /** A bit for the lowest five bits of each unit that a form has before its anchor, and after it. All where it has none. */
  beforeAnchors: u32;
  afterAnchors: u32;
  /** The most separators that any form lets a text have in a row. */
  widestGap: u32;
  /**
   * 0, or the size of the filter of starts, a power of two. That is a u8 for each slot, and then 32 bits for each.
   * The hash of a skeleton's first two units picks a slot, which says how many bits of its first four are left out of
   * its gram. The gram's hash picks a bit, which is set if a form has that gram. Each form also sets FIRST_UNIT in
   * the slot that its first unit's low bits pick, and a form of one letter, which has no gram, ONE_LETTER_FORM.
   */
  startSlots: u32;
  filterOffset: u32;

  @inline get gramShifts(): usize {
    return changetype<usize>(this) + this.filterOffset;
  }

  /** A link is 0 for none, a form's offset from the lexicon, or a bare form. */
  @inline firstLink(cell: u32): u32 {
    return load<u32>(changetype<usize>(this) + (cell << 2), offsetof<Lexicon>());
  }
}

export const MAX_START_GRAM: u32 = 4;
export const MIN_START_SLOTS: u32 = 128;
// A shift of a u64 ignores these bits.
export const FIRST_UNIT: u32 = 64;
export const ONE_LETTER_FORM: u32 = 128;
export const GRAM_FACTOR: u32 = 0x2c1b3c6d;
export const LEXICON_HEADER_BYTES: u32 = offsetof<Lexicon>();

/**
 * A bare form has one letter for each of its skeleton's, with no traits. It ends its chain, and is stored in the link:
 * BARE, maybe IS_NATIVE, and the id.
 */
export const BARE: u32 = 1;
export const BARE_ID_SHIFT: u32 = 2;

/** One way to write a keyword: this header, a u8 of traits for each letter, and maybe as many extras. */
@unmanaged
export class Form {
  next: u32;
  id: u32;
  /** 0 if no letter has a trait. A form with more than CHECKED_GROUPS has only the letters of those that are checked. */
  letterCount: u16;
  flags: u16;
}

export const FORM_HEADER_BYTES: u32 = offsetof<Form>();

// A form's flags.
/** The keyword itself has a Cyrillic or Greek letter. */
export const IS_NATIVE: u32 = 2;
/** The keyword itself has a digit or symbol that is read as a letter. */
export const HAS_LEET: u32 = 4;
/** No star stands for a letter of it, although it is long enough. */
export const TAKES_NO_STAR: u32 = 8;
export const HAS_EXTRAS: u32 = 16;
/** The entry takes no folds. In place of traits and extras, the form has its units, which the text must have. */
export const AS_WRITTEN: u32 = 32;
/** With AS_WRITTEN: once the text is lowercased. */
export const IN_ANY_CASE: u32 = 64;

// A letter's traits. The lowest two are READS_AS_I and READS_AS_L, as in a token less READING_SHIFT.
export const LETTER_READINGS: u32 = 3;
/** It is not a copy of the letter before it. */
export const STARTS_GROUP: u32 = 4;
/** It is in the run of one character that begins or ends the keyword. Further copies lie outside the core. */
export const PINNED: u32 = 8;
/** The keyword has more than white space before it. */
export const AFTER_PUNCTUATION: u32 = 16;
/** The number of tokens that the keyword has between it and the letter before. */
export const OWN_GAP_SHIFT: u32 = 5;
export const MAX_OWN_GAP: u32 = 7;

// A letter's extras, which few forms have.
/** READS_AS_CAPITAL and READS_AS_SMALL, less READING_SHIFT, where the entry asks for its case. */
export const CASE_READINGS: u32 = 12;
/** No star stands for it. The first and last letters need no such mark. */
export const KEEPS_LETTER: u32 = 1;

/** A match crosses this many separators in a row, or as many as the keyword has there. */
export const MAX_GAP: u32 = 4;
/** The states of an alignment are the bits of a u64. */
export const MAX_GROUP_LETTERS: u32 = 64;
/** Of a longer form, only the first groups and the last are checked, so that each match costs a bounded time. */
export const CHECKED_GROUPS: u32 = 64;
/** A star stands for a letter only in keywords of these lengths. */
export const MIN_STARRED_LETTERS: u32 = 4;
export const MAX_STARRED_LETTERS: u32 = 128;
