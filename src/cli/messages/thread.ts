// A thread that takes batches of messages. The module is its own program, so it needs no file that a bundler could lose.
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { loadMatcher } from '../../runtime/matcher/load-matcher.js';
import { applyFlags, type Ingredients } from '../source/matching.js';
import type { Batch } from './records.js';
import { type Outcome, prepareTask, type Task } from './task.js';

interface Setup {
  acorTask: Task;
  /** Snapshot files, which load far faster than a list compiles, and give every thread the same version. */
  matcher: Uint8Array;
  phrases: Uint8Array | undefined;
}

export class Thread {
  readonly #worker: Worker;
  /** It answers in the order in which it was asked. */
  readonly #waiting: { resolve(outcome: Outcome): void; reject(error: Error): void }[] = [];
  #failure: Error | undefined;

  static async start(count: number, { matcher, phrases }: Ingredients, task: Task): Promise<Thread[]> {
    const setup = { acorTask: task, matcher: await matcher.toBytes(), phrases: await phrases?.toBytes() };
    return Array.from({ length: count }, () => new Thread(setup));
  }

  private constructor(setup: Setup) {
    this.#worker = new Worker(new URL(import.meta.url), { workerData: setup })
      .on('message', (outcome: Outcome) => this.#waiting.shift()?.resolve(outcome))
      .on('error', (error: Error) => {
        this.#failure = error;
        for (const { reject } of this.#waiting.splice(0)) reject(error);
      });
  }

  /** The batches that it has yet to answer. */
  get load(): number {
    return this.#waiting.length;
  }

  run(batch: Batch): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#waiting.push({ resolve, reject });
      this.#worker.postMessage(batch);
    });
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}

async function serve({ acorTask: task, matcher, phrases }: Setup): Promise<void> {
  const ingredients = {
    matcher: await loadMatcher(matcher),
    phrases: phrases && (await loadMatcher(phrases)),
  };
  const run = prepareTask(await applyFlags(ingredients, task), task);
  parentPort?.on('message', (batch: Batch) => {
    const outcome = run(batch);
    parentPort?.postMessage(outcome, [outcome.output.buffer]);
  });
}

// A failure ends the thread, and reaches `Thread` as its error.
if (workerData?.acorTask) void serve(workerData);
