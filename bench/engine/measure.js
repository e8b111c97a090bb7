// Timing and memory. Memory needs --expose-gc.
import { setTimeout as sleep } from 'node:timers/promises';

/** The mean time of as many runs as fit in `budgetMs`, at least one. A mean, so that garbage collection counts. */
export async function meanMs(run, budgetMs) {
  const start = performance.now();
  let runs = 0;
  do {
    await run();
    runs++;
  } while (performance.now() - start < budgetMs);
  return (performance.now() - start) / runs;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/**
 * Times the jobs in turns, so that a busy spell on the machine falls on all alike. Each job gives its own time.
 * Returns each job's median, and the median of its ratios to the first job.
 */
export async function inTurns(jobs, rounds) {
  const times = jobs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, job] of jobs.entries()) times[i].push(await job());
  }
  return times.map((own) => ({
    ms: median(own),
    ratio: median(own.map((ms, round) => ms / times[0][round])),
  }));
}

/** The JavaScript heap, with buffers and WebAssembly memory, after collection. */
export async function bytesInUse() {
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    await sleep(10);
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
