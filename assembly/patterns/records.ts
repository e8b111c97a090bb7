// What a search tells the host: records of i32 words. Positions count units from the start of the text buffer.
// The first word of each is `pattern index << KIND_BITS | kind`.

export const KIND_BITS: u32 = 2;
/** A match that stands. */
export const FINAL_MATCH: u32 = 0;
/** A match that one of higher priority may yet replace. A match replaces those of its pattern that end after its start. */
export const OPEN_MATCH: u32 = 1;
/** How far a pattern has been run. The host gives it back with the next window. */
export const RUN: u32 = 2;

export const MATCH_START: u32 = 1;
export const MATCH_END: u32 = 2;
/** The group named `match`, or else the whole. */
export const SPAN_START: u32 = 3;
export const SPAN_END: u32 = 4;
export const MATCH_WORDS: u32 = 5;

export const RUN_POSITION: u32 = 1;
/** The run goes on until it is past this and has no thread. */
export const RUN_LAST_START: u32 = 2;
/** 1 if a match may yet turn out to end at the position. */
export const RUN_MAY_END: u32 = 3;
export const RUN_THREADS: u32 = 4;
export const RUN_WORDS: u32 = 5;
/** Threads follow their run, by priority: the match's start, the group's start and end, and the instruction. */
export const THREAD_WORDS: u32 = 4;

/** The most new text in one call. Each window's end has a cost, so it is longer than the keyword engine's. */
export const NEW_UNITS: u32 = 16 << 10;
/** Holds that, and the text before it: a stalled run's look-ahead, and what it looks back at. */
export const TEXT_UNITS: u32 = NEW_UNITS + (5 << 10);
