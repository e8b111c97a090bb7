// One instance of the engine, and typed views of its memory.

import loadEngineModule from '#engine-module';
import { lowercaseTable } from '../../format/unicode.js';
import { AcorError } from '../../support/errors.js';
import {
  CARRY,
  CASE_DIRECTORY,
  CASE_PAGES,
  type EngineExports,
  INITIAL_PAGES,
} from './interface.generated.js';

const PAGE_BYTES = 65536;

/** `Buffer` copies a string in at memory speed. No web standard does, so elsewhere a loop does the copying. */
interface StringWriter {
  ucs2Write(text: string, byteOffset: number, maxBytes: number): number;
}
const HostBuffer = (globalThis as { Buffer?: { from(memory: ArrayBuffer): unknown } }).Buffer;
/** Below this length the loop beats the cost of calling into the host. */
const MIN_HOST_COPY = 24;

let module: WebAssembly.Module | undefined;
let caseTable: Uint8Array | undefined;

export function engineModule(): WebAssembly.Module {
  module ??= loadEngineModule();
  return module;
}

export function outOfMemory(cause?: unknown): AcorError {
  return new AcorError('OUT_OF_MEMORY', 'there is not enough memory for the dictionary', { cause });
}

/** Lays the lowercase table out as assembly/text/lowercase.ts reads it. Page 0 stays zero, for blocks with no case. */
function buildCaseTable(): Uint8Array {
  const table = new Uint8Array(CARRY - CASE_DIRECTORY);
  const deltas = new Uint16Array(table.buffer, CASE_PAGES - CASE_DIRECTORY);
  let pageCount = 0;
  for (const [from, to] of lowercaseTable()) {
    table[from >> 8] ||= ++pageCount;
    deltas[(table[from >> 8] << 8) | (from & 0xff)] = to - from;
  }
  return table;
}

export class WasmInstance {
  readonly exports: EngineExports;
  /** Growing memory empties these views: call `refreshViews` after anything that may grow it. */
  bytes!: Uint8Array;
  units!: Uint16Array;
  words!: Int32Array;
  #writer: StringWriter | undefined;

  /**
   * Give `expectedBytes` where it is known. workerd counts the size that a memory is made with towards its next
   * collection, but not what it grows by, and so would keep every replaced version.
   */
  constructor(expectedBytes = 0) {
    const compiled = engineModule();
    try {
      const memory = new WebAssembly.Memory({
        initial: Math.max(INITIAL_PAGES, Math.floor(expectedBytes / PAGE_BYTES)),
      });
      this.exports = new WebAssembly.Instance(compiled, { env: { memory } })
        .exports as unknown as EngineExports;
    } catch (cause) {
      throw cause instanceof RangeError ? outOfMemory(cause) : cause;
    }
    caseTable ??= buildCaseTable();
    this.refreshViews();
    this.bytes.set(caseTable, CASE_DIRECTORY);
  }

  refreshViews(): void {
    if (this.bytes?.length) return;
    const { buffer } = this.exports.memory;
    this.bytes = new Uint8Array(buffer);
    this.units = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    const writer = HostBuffer?.from(buffer) as Partial<StringWriter> | undefined;
    this.#writer = writer?.ucs2Write && (writer as StringWriter);
  }

  growTo(byteLength: number): void {
    const missingPages = Math.ceil((byteLength - this.bytes.length) / PAGE_BYTES);
    try {
      if (missingPages > 0) this.exports.memory.grow(missingPages);
    } catch (cause) {
      throw outOfMemory(cause);
    }
    this.refreshViews();
  }

  /** Writes the units of `text` from `start` to `end` at an even address. */
  writeString(address: number, text: string, start: number, end: number): void {
    const length = end - start;
    if (length >= MIN_HOST_COPY && this.#writer !== undefined) {
      this.#writer.ucs2Write(start === 0 ? text : text.substring(start, end), address, length * 2);
      return;
    }
    const { units } = this;
    for (let i = start, at = address >>> 1; i < end; i++) units[at++] = text.charCodeAt(i);
  }
}
