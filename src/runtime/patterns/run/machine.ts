// The pattern module in one scanner's memory, with the workspace that all sets there share.
import { loadPatternModule } from '#patterns-module';
import { Guest } from '../../engine/wasm/guest.js';
import type { Scanner } from '../../engine/wasm/scanner.js';
import type { PatternExports } from '../interface.generated.js';

/** Takes the records from word `first` to word `end`. It must not search. */
export interface RecordSink {
  take(words: Int32Array, first: number, end: number): void;
}

/** A set of patterns, with the machine that it is on and how far it reads to either side of a match. */
export interface Runnable {
  readonly machine: Machine;
  readonly program: Guest;
  readonly lookBehind: number;
  readonly lookAhead: number;
}

/** Sizes are rounded up to this at least, so that few sets make the workspace move. */
const LEAST_SIZE = 1024;

let patternModule: WebAssembly.Module | undefined;

export class Machine {
  readonly scanner: Scanner;
  readonly exports: PatternExports;
  /** Held apart because each instance's `exports` is an object of another shape. */
  readonly searchWhole: PatternExports['searchWhole'];
  /** Set for the length of a call. */
  sink: RecordSink | undefined;
  /** Valid after `place`: the address of the text, and the first word of the input and of the output. */
  text = 0;
  input = 0;
  output = 0;
  readonly #cacheBytes: number;
  #workspace = new Guest(0);
  #patternSize = 0;
  #sharedSize = 0;
  #epoch = 0;

  constructor(scanner: Scanner, cacheBytes: number) {
    this.scanner = scanner;
    this.#cacheBytes = cacheBytes;
    patternModule ??= loadPatternModule();
    const { memory, scanWindow } = scanner.exports;
    this.exports = new WebAssembly.Instance(patternModule, {
      env: { memory },
      imports: { scanWindow, drain: (words: number) => this.drain(words) },
    }).exports as unknown as PatternExports;
    this.searchWhole = this.exports.searchWhole;
  }

  /** Makes the workspace fit a set. */
  reserve(patternSize: number, sharedSize: number): void {
    if (patternSize <= this.#patternSize && sharedSize <= this.#sharedSize && this.#patternSize > 0) return;
    const rounded = (size: number) => Math.ceil((size + 1) / LEAST_SIZE) * LEAST_SIZE;
    this.#patternSize = Math.max(this.#patternSize, rounded(patternSize));
    this.#sharedSize = Math.max(this.#sharedSize, rounded(sharedSize));
    this.#workspace = new Guest(this.#layOut(0));
    this.#epoch = 0;
  }

  /** For a scanner that will hold nothing else, and so needs no room to spare. */
  growFor(program: Guest): void {
    this.scanner.growTo(this.scanner.bytes.length + this.#workspace.byteLength + program.byteLength);
  }

  /** Call before each use of the addresses. Nearly always there is nothing to do. */
  place(program: Guest): void {
    const { epoch } = this.scanner;
    if (program.epoch !== epoch || this.#epoch !== epoch) this.#placeAgain(program);
  }

  drain(words: number): void {
    this.sink?.take(this.scanner.words, this.output, this.output + words);
  }

  #layOut(address: number): number {
    return this.exports.placeWorkspace(address, this.#patternSize, this.#sharedSize, this.#cacheBytes);
  }

  #placeAgain(program: Guest): void {
    const { scanner, exports } = this;
    scanner.admit([this.#workspace, program]);
    if (this.#epoch === scanner.epoch) return;
    this.#layOut(this.#workspace.address);
    exports.useWorkspace(scanner.exports.matches.value);
    this.text = exports.text.value >>> 0;
    this.input = exports.input.value >>> 2;
    this.output = exports.output.value >>> 2;
    this.#epoch = scanner.epoch;
  }
}
