// The bytes of a snapshot file, from memory or from a stream, taken in order and checksummed on the way.

import { CHECKSUM_BYTES, damagedFile } from '../../format/snapshot-file.js';
import { AcorError } from '../../support/errors.js';
import { Pacer, runPaced, type Steps } from '../../support/pacer.js';
import { Checksum } from '../engine/checksum.js';

export type SnapshotSource = Uint8Array | ArrayBuffer | Response | ReadableStream<Uint8Array>;

type Reader = Pick<ReadableStreamDefaultReader<Uint8Array>, 'read' | 'cancel'>;

const READ_BYTES = 1 << 18;

/**
 * A byte stream is read through one buffer. Chunks of its own would lie about until the next collection, and
 * double the memory that a load takes.
 */
function openReader(stream: ReadableStream<Uint8Array>): Reader {
  try {
    const reader = stream.getReader({ mode: 'byob' });
    let buffer = new ArrayBuffer(READ_BYTES);
    return {
      cancel: () => reader.cancel(),
      async read() {
        const next = await reader.read(new Uint8Array(buffer));
        buffer = next.value?.buffer ?? buffer;
        return next;
      },
    };
  } catch {
    return stream.getReader();
  }
}

export class SnapshotInput {
  /** Known in advance only for a file in memory. */
  readonly length: number | undefined;
  readonly #checksum = new Checksum();
  readonly #reader: Reader | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #onProgress: (() => void) | undefined;
  #chunk: Uint8Array = new Uint8Array(0);
  #hasEnded = false;

  /** Goes by shape, not by class: a source may come from another realm or a polyfill. */
  constructor(source: SnapshotSource, signal: AbortSignal | undefined, onProgress?: () => void) {
    const shape = Object(source);
    if ('ok' in shape) {
      if (!shape.ok) {
        shape.body?.cancel().catch(() => {});
        // The query is left out, since it may hold a signature.
        throw new AcorError(
          shape.status === 404 ? 'NOT_FOUND' : 'UNAVAILABLE',
          `the request for ${shape.url?.split('?')[0] || 'the file'} failed with HTTP ${shape.status}`,
        );
      }
      this.#reader = shape.body ? openReader(shape.body) : undefined;
    } else if ('getReader' in shape) {
      this.#reader = openReader(shape);
    } else if ('byteLength' in shape) {
      this.#chunk = new Uint8Array(shape.buffer ?? shape, shape.byteOffset, shape.byteLength);
      this.length = shape.byteLength;
    } else {
      throw new TypeError('loadMatcher takes a Uint8Array, an ArrayBuffer, a Response or a ReadableStream');
    }
    this.#signal = signal;
    this.#onProgress = onProgress;
    signal?.addEventListener('abort', this.close);
  }

  /** Ends the download, and with it any read that is waiting. */
  readonly close = (): void => {
    this.#signal?.removeEventListener('abort', this.close);
    this.#reader?.cancel().catch(() => {});
  };

  /** Takes up to `length` bytes, into `target` if there is one. Returns how many the file still had. */
  *take(length: number, target?: Uint8Array): Steps<number> {
    let taken = 0;
    while (taken < length) {
      const reader = this.#reader;
      while (this.#chunk.length === 0 && reader && !this.#hasEnded) yield () => this.#pull(reader);
      if (this.#chunk.length === 0) break;
      const piece = this.#chunk.subarray(0, length - taken);
      this.#chunk = this.#chunk.subarray(piece.length);
      this.#checksum.update(piece);
      target?.set(piece, taken);
      taken += piece.length;
    }
    return taken;
  }

  *takeExactly(length: number, target?: Uint8Array): Steps {
    if ((yield* this.take(length, target)) < length) throw damagedFile('is cut short');
  }

  /** Takes a checksum, which must be that of every byte before it. */
  *verify(): Steps {
    const expected = this.#checksum.digest();
    const stored = new Uint8Array(CHECKSUM_BYTES);
    yield* this.takeExactly(CHECKSUM_BYTES, stored);
    if (stored.some((byte, i) => byte !== expected[i])) throw damagedFile('is damaged: a checksum is wrong');
  }

  async #pull(reader: Reader): Promise<void> {
    const next = await reader.read().catch((cause) => {
      this.#signal?.throwIfAborted();
      throw new AcorError('UNAVAILABLE', 'the download broke off', { cause });
    });
    this.#signal?.throwIfAborted();
    this.#hasEnded = next.done;
    if (next.done) return;
    if (!ArrayBuffer.isView(next.value)) throw new TypeError('the stream must give bytes');
    this.#chunk = next.value;
    this.#onProgress?.();
  }
}

/** For a small file that comes from the same places as a snapshot. */
export async function readAtMost(
  source: SnapshotSource,
  limit: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(limit);
  const input = new SnapshotInput(source, signal);
  return bytes.subarray(0, await runPaced(input.take(limit, bytes), new Pacer({})).finally(input.close));
}
