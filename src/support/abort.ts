/** Starts `work` unless already aborted, and stops waiting for it as soon as the signal fires. */
export async function abortable<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work();
  signal.throwIfAborted();
  let onAbort = (): void => {};
  const aborted = new Promise<never>((_, reject) => {
    onAbort = () => reject(signal.reason);
  });
  signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([aborted, work()]);
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

export async function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await abortable(() => new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** A timer that does not keep the process alive, on runtimes that have such a notion. */
export function backgroundTimer(callback: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(callback, milliseconds);
  timer.unref?.();
  return timer;
}

/**
 * Runs `work` with a controller of its own, which also aborts when `parent` does. `AbortSignal.any` would do, but
 * Node 20.0, Chrome 100 and Safari 16.4 lack it.
 */
export async function withLinkedController<Result>(
  parent: AbortSignal | undefined,
  work: (controller: AbortController) => Result | Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(parent?.reason);
  if (parent?.aborted) abort();
  parent?.addEventListener('abort', abort);
  try {
    return await work(controller);
  } finally {
    parent?.removeEventListener('abort', abort);
  }
}

/** Aborts `work` with `parent`, or after `limitMs`. Work that fails once aborted fails with the abort's reason. */
export function withDeadline<Result>(
  limitMs: number,
  timeoutError: () => Error,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  return withLinkedController(parent, async (controller) => {
    const timer = setTimeout(() => controller.abort(timeoutError()), limitMs);
    try {
      return await work(controller.signal);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  });
}
