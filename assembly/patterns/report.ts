// Writes the records of records.ts.
import { drain } from './imports';
import {
  FINAL_MATCH,
  KIND_BITS,
  MATCH_END,
  MATCH_START,
  MATCH_WORDS,
  OPEN_MATCH,
  SPAN_END,
  SPAN_START,
} from './records';
import { DRAIN_BYTES, output } from './workspace';

/** In a slot, for the end of a group that has not matched. */
export const UNSET: i32 = i32.MIN_VALUE;
const MATCH_BYTES: u32 = MATCH_WORDS << 2;

let written: usize = 0;
/** Where the matches of the run in progress begin. */
let runMatches: usize = 0;

export function field(record: usize, index: u32): i32 {
  return load<i32>(record + (index << 2));
}

export function setField(record: usize, index: u32, value: i32): void {
  store<i32>(record + (index << 2), value);
}

export function clearOutput(): void {
  written = output;
}

export function outputWords(): u32 {
  return u32(written - output) >> 2;
}

/** Makes room for all that one run can report. */
export function beginRunReport(): void {
  if (written - output >= DRAIN_BYTES) {
    drain(outputWords());
    written = output;
  }
  runMatches = written;
}

export function addRecord(index: u32, kind: u32, words: u32): usize {
  const record = written;
  store<u32>(record, (index << KIND_BITS) | kind);
  written += words << 2;
  return record;
}

export function reportMatch(index: u32, slot: v128, end: i32, replaces: bool): void {
  const start = i32x4.extract_lane(slot, 0);
  const groupEnd = i32x4.extract_lane(slot, 2);
  while (replaces && written > runMatches && field(written - MATCH_BYTES, MATCH_END) > start)
    written -= MATCH_BYTES;
  const record = addRecord(index, FINAL_MATCH, MATCH_WORDS);
  setField(record, MATCH_START, start);
  setField(record, MATCH_END, end);
  setField(record, SPAN_START, groupEnd === UNSET ? start : i32x4.extract_lane(slot, 1));
  setField(record, SPAN_END, groupEnd === UNSET ? end : groupEnd);
}

/** Marks the run's matches that a thread which began at `start` would replace. */
export function leaveOpen(start: i32): void {
  for (let record = written - MATCH_BYTES; record >= runMatches; record -= MATCH_BYTES) {
    if (field(record, MATCH_END) <= start) break;
    store<u32>(record, load<u32>(record) | OPEN_MATCH);
  }
}
