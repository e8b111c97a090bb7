// A pool of search threads: worker_threads in Node, Deno and Bun, and Web Workers in a browser.
import { loadFoldModule } from '#folds-module';
import { THREAD_PROGRAM } from '#thread-module';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { engineProgram, sharedScanner } from '../engine/wasm/program.js';
import type { Answer, Job } from './job.js';
import type { ChunkTask, Recording } from './recording.js';
import type { ScanSet } from './scan-set.js';

/** One for each scan, or null when the thread could not search the text. */
export type Reply = Recording[] | null;

/** A thread holds a copy of a matcher's memory, so one that has nothing to do is ended after this long. */
const IDLE_MS = 30_000;

/** What the two kinds of worker have in common. */
interface Port {
  postMessage(job: Job, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

/** Through `globalThis`, so that a bundler for the web sees nothing of Node's. */
const builtIn = <Module>(name: string): Module | undefined =>
  (globalThis as { process?: { getBuiltinModule?(name: string): unknown } }).process?.getBuiltinModule?.(
    name,
  ) as Module | undefined;

export function coreCount(): number {
  return (
    globalThis.navigator?.hardwareConcurrency ??
    builtIn<typeof import('os')>('os')?.availableParallelism() ??
    1
  );
}

/** Throws where the platform has no threads. */
function startWorker(onAnswer: (answer: Answer) => void, onError: () => void): Port {
  const threads = builtIn<typeof import('worker_threads')>('worker_threads');
  if (threads) {
    const program = `const port = require('worker_threads').parentPort;${THREAD_PROGRAM}`;
    return new threads.Worker(program, { eval: true, execArgv: [] })
      .on('message', onAnswer)
      .on('error', onError);
  }
  const url = URL.createObjectURL(
    new Blob([`const port = self;${THREAD_PROGRAM}`], { type: 'text/javascript' }),
  );
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.onmessage = ({ data }) => onAnswer(data);
  worker.onerror = onError;
  return worker;
}

const pool: (SearchThread | undefined)[] = [];
/** Set when a thread cannot start, as under a Content Security Policy that forbids it. */
let areThreadsRefused = THREAD_PROGRAM === '';

class SearchThread {
  readonly #port: Port;
  readonly #place: number;
  /** A thread answers its jobs in order. */
  readonly #waiting: ((reply: Reply) => void)[] = [];
  /** Fresh memory for each chunk, as posting a string takes, costs more than searching a clean one. */
  readonly #spareBuffers: ArrayBuffer[] = [];
  /** What the thread will hold when it has done the jobs that it was sent. */
  #heldSet = 0;
  #heldKeys = new Set<number>();
  #hasReplied = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(place: number) {
    this.#place = place;
    this.#port = startWorker(
      (answer) => this.#receive(answer),
      () => this.#end(),
    );
    this.#port.unref?.();
  }

  search(set: ScanSet, text: string, task: ChunkTask): Promise<Reply> {
    const modules =
      this.#heldSet === 0 ? { engine: engineProgram().compiled, folds: loadFoldModule() } : undefined;
    const lacking = [...set.sources].filter(([key]) => !this.#heldKeys.has(key));
    const sources = new Map(lacking.map(([key, source]) => [key, source()]));
    const setUp = set.id === this.#heldSet ? undefined : { scans: set.keys, sources };
    const units = this.#toUnits(text);
    const images = [...sources.values()].flatMap((source) => ('image' in source ? source.image.buffer : []));
    this.#port.postMessage({ modules, setUp, task, text: units }, [units.buffer, ...images]);
    this.#heldSet = set.id;
    this.#heldKeys = new Set(set.sources.keys());
    this.#port.ref?.();
    clearTimeout(this.#idleTimer);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #toUnits(text: string): Uint16Array<ArrayBuffer> {
    const { window } = sharedScanner();
    const spare = this.#spareBuffers.pop();
    // With room to spare, as chunks differ a little in length.
    const buffer = spare && spare.byteLength >= text.length * 2 ? spare : new ArrayBuffer(text.length * 3);
    const units = new Uint16Array(buffer, 0, text.length);
    for (let at = 0; at < text.length; at += window.length) {
      window.fill(text, at, Math.min(at + WINDOW_UNITS, text.length));
      units.set(window.units(), at);
    }
    return units;
  }

  #receive([recordings, textBuffer]: Answer): void {
    this.#spareBuffers.push(textBuffer);
    this.#hasReplied = true;
    this.#waiting.shift()?.(recordings);
    if (this.#waiting.length > 0) return;
    this.#port.unref?.();
    this.#idleTimer = setTimeout(() => this.#end(), IDLE_MS);
    this.#idleTimer.unref?.();
  }

  #end(): void {
    areThreadsRefused ||= !this.#hasReplied;
    if (pool[this.#place] === this) pool[this.#place] = undefined;
    this.#port.terminate();
    for (const resolve of this.#waiting.splice(0)) resolve(null);
  }
}

/** Searches on the pool's thread at `place`. Null when it could not, and the caller must do the work itself. */
export async function searchOnThread(
  place: number,
  set: ScanSet,
  text: string,
  task: ChunkTask,
): Promise<Reply> {
  if (areThreadsRefused) return null;
  try {
    pool[place] ??= new SearchThread(place);
    return pool[place].search(set, text, task);
  } catch {
    // A thread that did start has only lacked the memory for a copy of this matcher.
    areThreadsRefused = pool[place] === undefined;
    return null;
  }
}
