import { abortable } from './abort.js';
import { within } from './tasks.js';

/** A Worker's request can end in mid-turn and never come back, so a turn holds the others only this long. */
const PATIENCE_MS = 5000;

/** Takes turns, so that one process's writes do not conflict with each other. */
export class TurnQueue {
  #last: Promise<unknown> = Promise.resolve();
  #turnsEnded = 0;

  async take<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const before = this.#last.then(() => true);
    const result = this.#wait(before, signal).then(work);
    // One that gave up waiting, by its signal, must not let the next one past those ahead of it.
    this.#last = result.then(
      () => {},
      () => signal.aborted && within(PATIENCE_MS, before),
    );
    try {
      return await result;
    } finally {
      this.#turnsEnded++;
    }
  }

  async #wait(before: Promise<boolean>, signal: AbortSignal): Promise<void> {
    for (let seen = -1; seen !== this.#turnsEnded; ) {
      seen = this.#turnsEnded;
      if (
        await within(
          PATIENCE_MS,
          abortable(() => before, signal),
        )
      )
        return;
      signal.throwIfAborted();
    }
  }
}
