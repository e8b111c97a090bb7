// A lexicon is an image of keywords' skeletons, and after it what tells the keywords of each skeleton apart.

/** This header, then a u32 link for each cell of the image, then the forms. The host writes it. */
@unmanaged
export class Lexicon {
  /** In letters of a skeleton. */
  longestForm: u32;
  /** The most separators that any form lets a text have in a row. */
  widestGap: u32;
  /** 0 where a form has no anchor, and all of a text must be searched. See anchors.ts. */
  anchorCount: u64;
  anchorsLow: u64;
  anchorsHigh: u64;
  asciiLow: u64;
  asciiHigh: u64;

  /** MAX_ANCHORS of u16: the units, repeated to fill the room. */
  @inline get anchors(): usize {
    return changetype<usize>(this) + offsetof<Lexicon>('anchorsLow');
  }

  /** 16 of u8: bit `unit >> 4` of byte `unit & 15` says that this ASCII character makes an anchor in some variant. */
  @inline get asciiAnchors(): usize {
    return changetype<usize>(this) + offsetof<Lexicon>('asciiLow');
  }

  /** A link is 0 for none, a form's offset from the lexicon, or a keyword's id shifted left with BARE set. */
  @inline firstLink(cell: u32): u32 {
    return load<u32>(changetype<usize>(this) + (cell << 2), offsetof<Lexicon>());
  }
}

export const MAX_ANCHORS: u32 = 8;

/** A bare form has one letter for each of its skeleton's, with no gap and no reading. It is the last of its chain. */
export const BARE: u32 = 1;
export const LEXICON_HEADER_BYTES: u32 = offsetof<Lexicon>();

/** One way to write a keyword: this header, then a u8 of traits for each of its letters, padded to four bytes. */
@unmanaged
export class Form {
  next: u32;
  id: u32;
  /** 0 for a bare form. A form with more than CHECKED_GROUPS has only the letters of those that are checked. */
  letterCount: u32;
}

export const FORM_HEADER_BYTES: u32 = offsetof<Form>();

// A letter's traits. The lowest two are its reading, as in a token.
export const READING_MASK: u32 = 3;
/** It is not a copy of the letter before it. */
export const STARTS_GROUP: u32 = 4;
/** It is in the run of one character that begins or ends the keyword. Further copies lie outside the core. */
export const PINNED: u32 = 8;
/** The keyword has more than white space before it. */
export const AFTER_PUNCTUATION: u32 = 16;
/** The number of tokens that the keyword has between it and the letter before. */
export const OWN_GAP_SHIFT: u32 = 5;
export const MAX_OWN_GAP: u32 = 7;

/** A match crosses this many separators in a row, or as many as the keyword has there. */
export const MAX_GAP: u32 = 4;
/** A letter, with its copies and what is passed over after it, takes at most this many units. It bounds a stream's memory. */
export const MAX_STRETCH: u32 = 1024;
/** The states of an alignment are the bits of a u64. */
export const MAX_GROUP_LETTERS: u32 = 64;
/** Of a longer form, only the first groups and the last are checked, so that each match costs a bounded time. */
export const CHECKED_GROUPS: u32 = 64;
