import { hasCode, Interrupted } from './failures.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Runs work that holds leases, locks or clients. The first Ctrl-C or SIGTERM aborts `signal`, so that
 * the work can let go of them; a second one ends the process at once.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (name: (typeof SIGNALS)[number]) => {
    const reason = new Interrupted(name);
    if (controller.signal.aborted) process.exit(reason.exitCode);
    controller.abort(reason);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    // A commit that may have happened matters more than why we stopped waiting for it.
    throw controller.signal.aborted && !hasCode(error, 'COMMIT_UNKNOWN') ? controller.signal.reason : error;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}
