// Settles matches that overlap, as they arrive by end: keeps the leftmost-longest, or merges them into runs.
import type { SpanQueue } from './span-queue.js';

/**
 * A new match covers every chosen one that starts no earlier, and replaces them. One that overlaps an earlier
 * choice is out for good: whatever replaces that choice covers it too.
 */
export function chooseLongest(chosen: SpanQueue, start: number, end: number, id: number): void {
  const covered = chosen.firstFrom(start);
  if (covered > chosen.head && chosen.ends[covered - 1] > start) return;
  // Folds, layers and spellings can give two entries the same span. The first is the better one.
  if (covered < chosen.tail && chosen.ends[covered] === end && chosen.starts[covered] === start) return;
  chosen.tail = covered;
  chosen.push(start, end, id);
}

/** A run is named by its leftmost-longest match. Matches that only touch stay apart. */
export function mergeRun(runs: SpanQueue, start: number, end: number, id: number): void {
  let first = runs.firstFrom(start);
  if (first > runs.head && runs.ends[first - 1] > start) first--;
  // Longest comes first at one end, so a run with this very span is named by a match with that span.
  const keepsName =
    first < runs.tail &&
    (runs.starts[first] < start || (runs.starts[first] === start && runs.ends[first] === end));
  if (keepsName) {
    runs.ends[first] = end;
    runs.tail = first + 1;
  } else {
    runs.tail = first;
    runs.push(start, end, id);
  }
}
