// Limits that follow the memory which Node has been given, so that a small container refuses what a large one takes.
import { getHeapStatistics } from 'node:v8';

/** What a value of a request takes at most while it is parsed, written and compiled, with room for the rest. */
const HEAP_BYTES_PER_VALUE = 240;

export function shareOfHeap(share: number): number {
  return Math.floor(getHeapStatistics().heap_size_limit * share);
}

export function maxValuesForHeap(): number {
  return shareOfHeap(1 / HEAP_BYTES_PER_VALUE);
}
