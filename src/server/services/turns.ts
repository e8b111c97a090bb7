// Node handles every socket that is ready before it looks for new ones. Thirty long searches in a row would hold up
// a health check for seconds, and the memory of the clients that were cut off meanwhile would not be freed.
import { pause } from '../../support/abort.js';

const LONG_SEARCH_MS = 5;
/** A Worker drops the timers of a request that has ended, so the wait must also end by the clock. */
const LONGEST_WAIT_MS = 500;

let waitUntil = 0;

/** Runs a search. After a long one, the next waits until the event loop has had a turn. */
export async function inTurn<Result>(search: () => Result | Promise<Result>): Promise<Result> {
  while (performance.now() < waitUntil) await pause(0, undefined);
  const started = performance.now();
  try {
    return search();
  } finally {
    const ended = performance.now();
    if (ended - started > LONG_SEARCH_MS) {
      waitUntil = ended + LONGEST_WAIT_MS;
      setTimeout(() => (waitUntil = 0));
    }
  }
}
