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

/** Long work, written once to run at a stretch or in slices. It yields the work done, or starts something to wait for. */
export type Steps<Result = void> = Generator<number | (() => Promise<unknown>), Result, undefined>;

/** What `runNow` throws inside steps that want to wait. */
export const CANNOT_WAIT = Symbol();

export function runNow<Result>(steps: Steps<Result>, signal?: AbortSignal): Result {
  signal?.throwIfAborted();
  for (let next = steps.next(); ; ) {
    if (next.done) return next.value;
    if (signal?.aborted) next = steps.throw(signal.reason);
    else next = typeof next.value === 'number' ? steps.next() : steps.throw(CANNOT_WAIT);
  }
}

/** An abort, or a promise that fails, is thrown inside the steps, so that they clean up. */
export async function runPaced<Result>(steps: Steps<Result>, pacer: Pacer): Promise<Result> {
  for (let next = steps.next(); ; ) {
    if (next.done) return next.value;
    try {
      const wait = typeof next.value === 'number' ? pacer.spend(next.value) : next.value();
      if (wait) await wait;
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next();
  }
}
