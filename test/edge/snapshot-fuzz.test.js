import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';

/** One seed takes a few milliseconds. */
const HANG_MS = 15_000;
/** `ACOR_FUZZ_SEEDS=1-1000000` for a longer run. */
const [firstSeed, lastSeed] = (process.env.ACOR_FUZZ_SEEDS ?? '1-1500').split('-').map(Number);

test('a file with forged checksums never hangs, and fails only with an AcorError', {
  timeout: 0,
}, async () => {
  const currentSeed = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(new URL('fuzz-thread.js', import.meta.url), {
    workerData: { firstSeed, lastSeed, currentSeed },
  });
  let seen;
  const watch = setInterval(() => {
    const seed = Atomics.load(currentSeed, 0);
    if (seed === seen) thread.emit('error', new Error(`seed ${seed} hangs`));
    seen = seed;
  }, HANG_MS);
  onTestFinished(async () => {
    clearInterval(watch);
    await thread.terminate();
  });
  const [{ refused, loaded, escaped }] = await once(thread, 'message');
  expect(escaped).toEqual([]);
  expect(refused + loaded).toBe(lastSeed - firstSeed + 1);
  // Neither the checks nor the searches may go untried.
  if (lastSeed - firstSeed > 100) expect(Math.min(refused, loaded)).toBeGreaterThan((refused + loaded) / 10);
});
