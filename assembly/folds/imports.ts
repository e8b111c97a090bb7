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
/** Writes a character's Spelling at the address, and its entry in the table if it is SIMPLE. */
export declare function spell(key: u32, spelling: usize): void;
