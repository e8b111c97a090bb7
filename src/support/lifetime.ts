import { withLinkedController } from './abort.js';
import { AcorError } from './errors.js';

/** The operations of one dictionary. Closing aborts them all, and waits until they have cleaned up. */
export class Lifetime {
  readonly #running = new Map<AbortController, Promise<unknown>>();
  #closed = false;

  get closed(): boolean {
    return this.#closed;
  }

  requireOpen(): void {
    if (this.#closed) throw closedError();
  }

  /** `work` gets a signal that fires with the caller's, and on close. It must settle soon after. */
  async run<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    this.requireOpen();
    signal?.throwIfAborted();
    return withLinkedController(signal, async (controller) => {
      const result = work(controller.signal);
      this.#running.set(controller, result);
      // `work` may have called back into code that closed, before its first await.
      if (this.#closed) controller.abort(closedError());
      try {
        return await result;
      } finally {
        this.#running.delete(controller);
      }
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const controller of this.#running.keys()) controller.abort(closedError());
    await Promise.allSettled(this.#running.values());
  }
}

function closedError(): AcorError {
  return new AcorError('CLOSED', 'The dictionary is closed');
}
