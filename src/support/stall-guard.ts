import { abortable, withLinkedController } from './abort.js';
import { AcorError } from './errors.js';

/** Checking costs less than setting a timer again for every chunk. */
const CHECKS_PER_LIMIT = 10;

export interface Download {
  /** Fires with the caller's, and on a stall. */
  readonly signal: AbortSignal;
  readonly onProgress: () => void;
  /** Every byte has come, and what follows may take as long as it needs. */
  readonly onEnd: () => void;
}

/** Fails a download that makes no progress for `limitMs`. A large file on a slow line is not cut off. */
export async function guardAgainstStall<Result>(
  what: string,
  limitMs: number,
  signal: AbortSignal | undefined,
  download: (download: Download) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  return withLinkedController(signal, async (controller) => {
    let idleChecks = 0;
    const watch = setInterval(() => {
      if (idleChecks++ < CHECKS_PER_LIMIT) return;
      controller.abort(new AcorError('UNAVAILABLE', `${what} sent nothing for ${limitMs} ms`));
    }, limitMs / CHECKS_PER_LIMIT);
    try {
      const hooks = { onProgress: () => (idleChecks = 0), onEnd: () => clearInterval(watch) };
      return await abortable(() => download({ ...hooks, signal: controller.signal }), controller.signal);
    } finally {
      clearInterval(watch);
    }
  });
}
