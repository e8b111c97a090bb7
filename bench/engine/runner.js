import { fork } from 'node:child_process';
import { once } from 'node:events';

/** A contender in its own process. One that crashes or overruns a step's limit is ended, and gives undefined. */
export class Runner {
  #child;
  #closed;

  constructor(name, workload, corpora) {
    this.name = name;
    this.#child = fork(
      new URL('runner-process.js', import.meta.url),
      [JSON.stringify({ name, workload, corpora })],
      {
        execArgv: ['--expose-gc', '--max-old-space-size=4096'],
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    this.#closed = once(this.#child, 'close').then(() => [{}]);
  }

  async run(step, limitMs = 60_000) {
    if (!this.#child.connected) return undefined;
    const timer = setTimeout(() => this.end(), limitMs);
    this.#child.send(step);
    const [{ result }] = await Promise.race([once(this.#child, 'message'), this.#closed]);
    clearTimeout(timer);
    return result;
  }

  async end() {
    this.#child.kill('SIGKILL');
    await this.#closed;
  }
}
