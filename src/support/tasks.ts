// Running work side by side, in batches, and again.
import { pause } from './abort.js';

/** How long an operation waits to give back its lease or lock, when the store may be unreachable. */
const CLEANUP_WAIT_MS = 3000;
const CLEANUP_RETRY_DELAYS_MS = [20, 200];

/**
 * Yields results in order, with at most `limit` items started and not yet yielded. Items are pulled only as
 * room appears. Work that is still running when the consumer stops, or when one item fails, is aborted.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item>,
  limit: number,
  signal: AbortSignal,
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
): AsyncGenerator<Result> {
  // A controller each, because Node warns of a leak when one signal has more than ten listeners.
  const running: { controller: AbortController; result: Promise<Result> }[] = [];
  const abortAll = (): void => {
    for (const { controller } of running) controller.abort(signal.reason);
  };
  const iterator = items[Symbol.iterator]();
  signal.addEventListener('abort', abortAll);
  try {
    for (;;) {
      signal.throwIfAborted();
      for (let next = running.length < limit && iterator.next(); next && !next.done; ) {
        const controller = new AbortController();
        const result = work(next.value, controller.signal);
        result.catch(() => {});
        running.push({ controller, result });
        next = running.length < limit && iterator.next();
      }
      if (running.length === 0) return;
      const result = await running[0].result;
      running.shift();
      yield result;
    }
  } finally {
    signal.removeEventListener('abort', abortAll);
    abortAll();
    await Promise.allSettled(running.map(({ result }) => result));
  }
}

/** Cuts items, in order, into runs whose weight is within `budget`. An item above it is a run of its own. */
export function* inRuns<Item>(
  items: Iterable<Item>,
  budget: number,
  weigh: (item: Item) => number,
): Generator<Item[]> {
  let run: Item[] = [];
  let weight = 0;
  for (const item of items) {
    if (run.length > 0 && weight + weigh(item) > budget) {
      yield run;
      run = [];
      weight = 0;
    }
    run.push(item);
    weight += weigh(item);
  }
  if (run.length > 0) yield run;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Doubles from `first` up to `last`, less a random part so that rivals fall out of step. */
export function backoff(attempt: number, first: number, last: number): number {
  return Math.min(first * 2 ** attempt, last) * (0.5 + Math.random() / 2);
}

/** Runs a step that is safe to repeat until it succeeds, once more for each delay. */
export async function withRetries<Result>(
  step: () => Promise<Result>,
  delaysMs: readonly number[],
  signal?: AbortSignal,
  mayPass: (error: unknown) => boolean = () => true,
): Promise<Result> {
  for (const delay of delaysMs) {
    try {
      return await step();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await pause(delay, signal);
    }
  }
  return step();
}

/** Gives `undefined` if the work fails or takes longer than `limitMs`. It is left to finish by itself. */
export async function within<Result>(limitMs: number, work: Promise<Result>): Promise<Result | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<undefined>(
    (resolve) => (timer = setTimeout(() => resolve(undefined), limitMs)),
  );
  try {
    return await Promise.race([work.catch(() => undefined), timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Undoes a step that took a lease or a lock, whatever became of the operation. It waits for that step first,
 * or over HTTP it could overtake it. If it fails, expiry does the job.
 */
export function cleanUp<Result>(
  taken: Promise<unknown>,
  undo: () => Promise<Result>,
): Promise<Result | undefined> {
  const undone = taken.catch(() => {}).then(() => withRetries(undo, CLEANUP_RETRY_DELAYS_MS));
  return within(CLEANUP_WAIT_MS, undone);
}
