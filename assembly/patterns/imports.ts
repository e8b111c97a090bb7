// What the host gives this module. The first two are the scanning instance's own: see scan/scan.ts.
export declare function scanWindow(image: usize, patch: usize, unitCount: u32, resumes: bool): i32;
export declare function pendingLength(image: usize, patch: usize, limit: u32): u32;
/** Takes the first `words` words of the output, which is then written from its start again. */
export declare function drain(words: u32): void;
