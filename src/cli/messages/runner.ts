// Shares batches of messages among threads, and prints their results in the order of the input.
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UsageError } from '../failures.js';
import { report, writeOut } from '../output.js';
import type { Matching } from '../source/matching.js';
import type { Batch } from './records.js';
import { type Outcome, prepareTask, type Task } from './task.js';
import type { Thread } from './thread.js';

export interface Totals {
  messages: number;
  findings: number;
}

/** Enough that a thread never waits for this one to finish a batch of its own. */
const QUEUED_BATCHES = 4;
/** For each thread, the input that may be read and not yet printed. This is what bounds memory. */
const UNPRINTED_BYTES = 4 * 2 ** 20;
const MAX_REPORTED_PROBLEMS = 20;

/** The calling thread is one of the workers: it takes a batch whenever the others have enough. */
export class Runner {
  #problems = 0;
  readonly #matching: Matching;
  readonly #task: Task;
  readonly #runHere: (batch: Batch) => Outcome;
  readonly #workers: number;
  #threads: Thread[] | undefined;
  #batches = 0;

  /** 0 workers is one for each core. */
  constructor(matching: Matching, task: Task, workers = 1) {
    this.#matching = matching;
    this.#task = task;
    this.#runHere = prepareTask(matching, task);
    this.#workers = workers || availableParallelism();
  }

  /** Whether a file or a line could not be read. */
  get hasFailed(): boolean {
    return this.#problems > 0;
  }

  /** Gives undefined for a file that could not be read to its end, and says why. */
  async run(batches: AsyncIterable<Batch> | Iterable<Batch>): Promise<Totals | undefined> {
    const totals = { messages: 0, findings: 0 };
    const unprinted: { bytes: number; printed: Promise<void> }[] = [];
    let unprintedBytes = 0;
    let printed = Promise.resolve();
    try {
      for await (const batch of batches) {
        // Printing does not wait for the next read, which may take as long as a log is quiet.
        printed = Promise.all([this.#dispatch(batch), printed]).then(([outcome]) =>
          this.#print(outcome, totals),
        );
        // A failure is thrown below, where it is awaited.
        printed.catch(() => {});
        if (this.#workers === 1) {
          await printed;
          if (this.#task.quiet && totals.findings > 0) break;
          continue;
        }
        // Short batches from a slow pipe count for more, so that few are read after a failure.
        const bytes = Math.max(batch.bytes.length, UNPRINTED_BYTES / 64);
        unprinted.push({ bytes, printed });
        for (unprintedBytes += bytes; unprintedBytes > UNPRINTED_BYTES * this.#workers; ) {
          const [oldest] = unprinted.splice(0, 1);
          await oldest.printed;
          unprintedBytes -= oldest.bytes;
        }
        // A short input is done before a thread could start.
        if (++this.#batches === 2) await this.#startThreads();
        // Files are read without yielding, and the threads' answers would never be seen.
        await nextTurn();
      }
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      await printed;
      this.#reportProblem(error.message);
      return undefined;
    }
    await printed;
    return totals;
  }

  async close(): Promise<void> {
    if (this.#problems > MAX_REPORTED_PROBLEMS)
      report(`and ${this.#problems - MAX_REPORTED_PROBLEMS} more errors`);
    await Promise.all(this.#threads?.map((thread) => thread.stop()) ?? []);
  }

  async #startThreads(): Promise<void> {
    const { Thread } = await import('./thread.js');
    this.#threads = await Thread.start(this.#workers - 1, this.#matching, this.#task);
  }

  #dispatch(batch: Batch): Outcome | Promise<Outcome> {
    const idlest = this.#threads?.reduce((a, b) => (b.load < a.load ? b : a));
    return idlest && idlest.load < QUEUED_BATCHES ? idlest.run(batch) : this.#runHere(batch);
  }

  #print({ output, messages, findings, problems }: Outcome, totals: Totals): Promise<void> {
    totals.messages += messages;
    totals.findings += findings;
    for (const problem of problems) this.#reportProblem(problem);
    return writeOut(output);
  }

  #reportProblem(problem: string): void {
    if (++this.#problems <= MAX_REPORTED_PROBLEMS) report(problem);
  }
}
