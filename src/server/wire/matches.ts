// Matches as they are written in replies.
import type { SourceMatch } from '../../runtime/types.js';
import { jsonBytes, stringBytes } from './reply-size.js';

/** The names and offsets of a match in JSON. */
export const BYTES_PER_MATCH = 80;

export function toWireMatch(match: SourceMatch): Record<string, unknown> {
  const { keyword, isPattern, text, start, end, byteStart, byteEnd, data } = match;
  return { keyword, is_pattern: isPattern, text, start, end, byte_start: byteStart, byte_end: byteEnd, data };
}

export function matchBytes({ keyword, byteStart, byteEnd, data }: SourceMatch): number {
  return BYTES_PER_MATCH + stringBytes(keyword) + byteEnd - byteStart + jsonBytes(data);
}
