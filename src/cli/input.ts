// The files that a command reads, where `-` is standard input.
import { type BigIntStats, closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { describeFileError, UsageError } from './failures.js';

export const STANDARD_INPUT = '-';

/** Small enough that a chunk's matches die young, and that a chunk stays in the processor's cache. */
const CHUNK_BYTES = 64 * 1024;

export function labelOf(path: string): string {
  return path === STANDARD_INPUT ? '(standard input)' : path;
}

export async function* readChunks(path: string): AsyncGenerator<Buffer> {
  let file: number | undefined;
  try {
    file = path === STANDARD_INPUT ? 0 : openSync(path, 'r');
    const input = fstatSync(file, { bigint: true });
    // Reading what we write would fill the disk.
    if (input.isFile() && haveOneInode(input, fstatSync(1, { bigint: true }))) {
      throw new Error('the input file is also the output');
    }
    // A pipe or a terminal that another program has made non-blocking can only be read as a stream.
    const mayBeNonBlocking = file === 0 && !input.isFile() && !input.isDirectory();
    yield* mayBeNonBlocking ? process.stdin : readBlocking(file);
  } catch (error) {
    throw new UsageError(describeFileError(labelOf(path), error));
  } finally {
    if (file) closeSync(file);
  }
}

export async function readWhole(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readChunks(path)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function isSameFile(path: string, other: string): boolean {
  const [a, b] = [path, other].map((name) => statSync(name, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && b !== undefined && haveOneInode(a, b);
}

/** A trip through the thread pool would take longer than searching the chunk does. */
function* readBlocking(file: number): Generator<Buffer> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(file, chunk);
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

function haveOneInode(a: BigIntStats, b: BigIntStats): boolean {
  return a.ino === b.ino && a.dev === b.dev;
}
