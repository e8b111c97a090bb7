// What the host gives this module. The first three are the scanning instance's own: see scan/scan.ts.
export declare function filterWindow(image: usize, unitCount: u32, resumes: bool): u32;
export declare function scanCandidates(
  image: usize,
  patch: usize,
  candidateCount: u32,
  unitCount: u32,
  resumes: bool,
): i32;
export declare function pendingLength(image: usize, patch: usize, limit: u32): u32;
/** Writes a character's Spelling at the address, and its entry and kind in the table. */
export declare function spell(table: usize, codePoint: u32, variant: u32, spelling: usize): void;
/**
 * The one unit that a letter and a unit that COMBINES make, or 0. `next` is the unit after them in the text. With
 * `mark` 0, the result is not 0 if any mark could change the letter.
 */
export declare function compose(table: usize, base: u32, mark: u32, next: u32): u32;
/** Tells the host that the region being read has a character with this `Spelling.ambiguity`. */
export declare function meetAmbiguity(table: usize, ambiguity: u32, isFirst: bool): void;
/** One variant for each further way to read the characters met, in turn, and then 0. */
export declare function variantAt(index: u32): u32;
