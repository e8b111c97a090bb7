import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves to the first truthy result of `check`. A check that throws counts as not yet. */
export async function waitUntil(check, what = String(check), timeoutMs = 45_000) {
  const deadline = Date.now() + timeoutMs;
  for (let cause; ; await sleep(10)) {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
  }
}
