import { pause } from './abort.js';

/** Work between two pauses, in the engine's units of some 20 ns. */
export const SLICE_WORK = 150_000;

export interface PaceOptions {
  signal?: AbortSignal;
  /** Let the event loop run between slices. Off by default: a Worker's global scope has no timers. */
  background?: boolean;
}

/** Cuts long work into slices. It counts work, not time, because a Worker's clock stands still while it computes. */
export class Pacer {
  readonly #options: PaceOptions;
  #work = 0;

  constructor(options: PaceOptions) {
    this.#options = options;
  }

  /** Accounts for work done. Await the result, which is a promise only when it is time to pause. */
  spend(work: number): Promise<void> | undefined {
    this.#options.signal?.throwIfAborted();
    this.#work += work;
    if (!this.#options.background || this.#work < SLICE_WORK) return undefined;
    this.#work = 0;
    return pause(0, this.#options.signal);
  }
}
