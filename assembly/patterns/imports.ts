// What the host gives this module. The first is the scanning instance's own: see scan/scan.ts.
export declare function scanWindow(image: usize, patch: usize, unitCount: u32, resumes: bool): i32;
/** Takes the first `words` words of the output, which is then written from its start again. */
export declare function drain(words: u32): void;
