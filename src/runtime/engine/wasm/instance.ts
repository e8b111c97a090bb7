// One instance of the engine, and typed views of its memory.
import { AcorError } from '../../../support/errors.js';
import { CASE_DIRECTORY, type EngineExports, INITIAL_PAGES } from '../interface.generated.js';

const PAGE_BYTES = 65536;

/** `Buffer` copies a string in at memory speed. No web standard does, so elsewhere a loop does the copying. */
interface StringWriter {
  ucs2Write(text: string, byteOffset: number, maxBytes: number): number;
}
const HostBuffer = (globalThis as { Buffer?: { from(memory: ArrayBuffer): unknown } }).Buffer;
/** Below this length the loop beats the cost of calling into the host. */
const MIN_HOST_COPY = 24;

/** All that an instance is made from. It can be sent to another thread. */
export interface Program {
  compiled: WebAssembly.Module;
  caseTable: Uint8Array;
}

export function outOfMemory(cause?: unknown): AcorError {
  return new AcorError('OUT_OF_MEMORY', 'there is not enough memory for the dictionary', { cause });
}

export class Instance {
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
  constructor({ compiled, caseTable }: Program, expectedBytes = 0) {
    try {
      const memory = new WebAssembly.Memory({
        initial: Math.max(INITIAL_PAGES, Math.floor(expectedBytes / PAGE_BYTES)),
      });
      this.exports = new WebAssembly.Instance(compiled, { env: { memory } })
        .exports as unknown as EngineExports;
    } catch (cause) {
      // Firefox throws a bare string.
      throw cause instanceof RangeError || typeof cause === 'string' ? outOfMemory(cause) : cause;
    }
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
