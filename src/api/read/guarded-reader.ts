// Makes every store, a program's own included, fail in one way: with an AcorError, and within a time limit.
import type { CollectionReader } from '../../adapters/store.js';
import { toError } from '../../support/callbacks.js';
import { AcorError } from '../../support/errors.js';
import { guardAgainstStall } from '../../support/stall-guard.js';

export function guardReader(reader: CollectionReader, timeoutMs: number): CollectionReader {
  const guarded: CollectionReader = {
    maxPayloadBytes: reader.maxPayloadBytes,
    readHead: ({ signal }) => guardRead(timeoutMs, signal, (signal) => reader.readHead({ signal })),
    async read(groups, { signal }) {
      const outcomes = await guardRead(timeoutMs, signal, (signal) => reader.read(groups, { signal }));
      return outcomes.map((outcome) => (Array.isArray(outcome) ? outcome : toAcorError(outcome)));
    },
  };
  if (reader.readGenerations) {
    guarded.readGenerations = ({ signal }) =>
      guardRead(timeoutMs, signal, async (signal) => reader.readGenerations?.({ signal }));
  }
  if (!reader.watch) return guarded;
  guarded.watch = (onChange, { signal }) =>
    guardRead(timeoutMs, signal, async (signal) => {
      const subscription = await (reader as Required<CollectionReader>).watch(onChange, { signal });
      // Nobody is waiting for it any more.
      if (signal.aborted) subscription.close();
      return subscription;
    });
  return guarded;
}

export async function guardRead<Result>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  read: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  try {
    return await guardAgainstStall('The store', timeoutMs, signal, ({ signal }) => read(signal));
  } catch (error) {
    signal?.throwIfAborted();
    throw toAcorError(error);
  }
}

function toAcorError(cause: unknown): AcorError {
  if (cause instanceof AcorError) return cause;
  return new AcorError('UNAVAILABLE', `The store failed: ${toError(cause).message}`, { cause });
}
