import type { Rule } from '../compile/plan.js';
import {
  KIND_BITS,
  RUN_LAST_START,
  RUN_MAY_END,
  RUN_POSITION,
  RUN_THREADS,
  RUN_WORDS,
  THREAD_WORDS,
} from '../interface.generated.js';
import type { Machine } from './machine.js';

const NO_WORDS = new Int32Array(0);
const MAX_KEPT_WORDS = 16 << 10;

function sizeOf(words: Int32Array, run: number): number {
  return RUN_WORDS + words[run + RUN_THREADS] * THREAD_WORDS;
}

/** The RUN records of one window (assembly/patterns/records.ts), which the next takes up. */
export class RunList {
  /** The least position of a run. */
  firstPosition = Infinity;
  #words = NO_WORDS;
  #length = 0;
  /** What the records count from. */
  #origin = 0;

  clear(origin = 0): void {
    this.firstPosition = Infinity;
    this.#length = 0;
    this.#origin = origin;
    if (this.#words.length > MAX_KEPT_WORDS) this.#words = NO_WORDS;
  }

  /** Copies the record at `run`, and returns its end. */
  add(source: Int32Array, run: number): number {
    const size = sizeOf(source, run);
    if (this.#length + size > this.#words.length) {
      const full = this.#words;
      this.#words = new Int32Array((this.#length + size) * 2);
      this.#words.set(full);
    }
    for (let i = 0; i < size; i++) this.#words[this.#length + i] = source[run + i];
    this.#length += size;
    this.firstPosition = Math.min(this.firstPosition, this.#origin + source[run + RUN_POSITION]);
    return run + size;
  }

  /** Gives the runs back to the engine, whose text now begins at `origin`. */
  resume(machine: Machine, origin: number): void {
    const words = this.#words;
    const target = machine.scanner.words;
    for (let run = 0; run < this.#length; ) {
      const size = sizeOf(words, run);
      for (let i = 0; i < size; i++) target[machine.input + i] = words[run + i];
      machine.exports.resumeRun(origin - this.#origin);
      run += size;
    }
  }

  /** For each run that may yet match: its pattern, the earliest start of such a match, and an end that none has. */
  forEachUnderWay(visit: (index: number, firstStart: number, settledEnd: number) => void): void {
    const words = this.#words;
    for (let run = 0; run < this.#length; run += sizeOf(words, run)) {
      if (!this.#isUnderWay(run)) continue;
      const firstStart = words[run + (words[run + RUN_THREADS] > 0 ? RUN_WORDS : RUN_POSITION)];
      const settledEnd = words[run + RUN_POSITION] - words[run + RUN_MAY_END];
      visit(words[run] >>> KIND_BITS, this.#origin + firstStart, this.#origin + settledEnd);
    }
  }

  /** The earliest start, from `notBefore` on, of what the runs may yet report. */
  earliestStart(notBefore: number, rules: readonly Rule[]): number {
    const words = this.#words;
    const least = notBefore - this.#origin;
    let first = Infinity;
    for (let run = 0; run < this.#length; run += sizeOf(words, run)) {
      if (!this.#isUnderWay(run)) continue;
      const end = run + sizeOf(words, run);
      let thread = run + RUN_WORDS;
      if (!rules[words[run] >>> KIND_BITS].isNarrowed)
        while (thread < end && words[thread] < least) thread += THREAD_WORDS;
      first = Math.min(first, Math.max(least, words[thread < end ? thread : run + RUN_POSITION]));
    }
    return this.#origin + first;
  }

  #isUnderWay(run: number): boolean {
    const words = this.#words;
    return words[run + RUN_THREADS] > 0 || words[run + RUN_POSITION] <= words[run + RUN_LAST_START];
  }
}
