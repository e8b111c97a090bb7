import { abortable } from '../../adapters/abortable.js';

const PATIENCE_MS = 5_000;

/**
 * Runs tasks one at a time, in order. This only spares repeated work, so when the line stops moving a waiter
 * goes ahead: in a Worker, a task never settles once the request that began it has ended.
 */
export class Turns {
  #last: Promise<unknown> | undefined;
  #started = 0;

  async take<T>(task: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    const previous = this.#last;
    let finish = (_?: unknown): void => {};
    const turn = new Promise((resolve) => (finish = resolve));
    this.#last = turn;
    try {
      if (previous) await this.#waitFor(previous, signal);
    } catch (error) {
      // Whoever is behind an aborted waiter still waits for the one ahead of it.
      finish(previous);
      throw error;
    }
    try {
      this.#started++;
      return await task();
    } finally {
      if (this.#last === turn) this.#last = undefined;
      finish();
    }
  }

  async #waitFor(previous: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
    let timer: ReturnType<typeof setInterval> | undefined;
    const stalled = new Promise<void>((resolve) => {
      let seen = this.#started;
      timer = setInterval(() => {
        if (seen === this.#started) resolve();
        seen = this.#started;
      }, PATIENCE_MS);
    });
    try {
      await abortable(() => Promise.race([previous, stalled]), signal);
    } finally {
      clearInterval(timer);
    }
  }
}
