// A child process whose functions its parent calls, one at a time.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { ioredisStore } from 'acor-wasm/ioredis';
import { Redis } from 'ioredis';
import { flatten, scaleKeywords } from '../engine/workloads.js';

export function startRole(role, redisUrl) {
  const execArgv = [...process.execArgv, '--expose-gc'];
  const child = fork(new URL(`./${role}.js`, import.meta.url), [redisUrl], { execArgv });
  const exited = once(child, 'exit');
  let fail = () => {};
  exited.then(() => fail(new Error(`The ${role} ended early`)));
  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        fail = reject;
        child.once('message', ({ result }) => resolve(result)).send({ name, args });
      }),
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

export function serveRole(functions) {
  process.on('message', async ({ name, args }) => process.send({ result: await functions[name](...args) }));
  process.on('disconnect', () => process.exit());
}

/** In the child: options for a dictionary that does nothing until it is asked. */
export function dictionaryOptions() {
  return { store: ioredisStore(new Redis(process.argv[2])), subscribe: false, pollIntervalMs: 0 };
}

/** The first or the second half of one list, so the two share no keyword. */
export function keywordsOf(pattern, half, count = 1_000_000) {
  return flatten(scaleKeywords(pattern, count * (half + 1)).slice(count * half));
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
