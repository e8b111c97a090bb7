// Whether a version may replace the one that is serving, or the one that a folder holds.
import { dictionaryIdOf } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { toError } from '../../support/callbacks.js';
import { AcorError } from '../../support/errors.js';
import type { VersionSummary } from '../sources/version-source.js';
import type { DictionaryOptions } from '../types.js';

/** Throws `REFUSED` unless `next` may replace `previous`. An `accept` that throws has refused. */
export async function requireAccepted(
  next: VersionSummary,
  previous: VersionSummary,
  accept: DictionaryOptions['accept'],
  signal: AbortSignal | undefined,
): Promise<void> {
  const { version, size } = next;
  const isRecreated = dictionaryIdOf(version) !== dictionaryIdOf(previous.version);
  const refusal = (reason: string, cause?: unknown): AcorError => {
    const message = `A version with ${size} keywords, in place of ${previous.size}, was refused: ${reason}`;
    return new AcorError('REFUSED', message, { cause });
  };
  // What a store looks like after it lost its data and some process opened the name again.
  if (isRecreated && size === 0 && previous.size > 0) {
    throw refusal('the dictionary was created again, and is empty');
  }
  if (!accept) return;
  const candidate = {
    version,
    previousVersion: previous.version,
    size,
    previousSize: previous.size,
    isRecreated,
  };
  const verdict = await abortable(async () => accept(candidate), signal).catch((cause) => {
    signal?.throwIfAborted();
    throw refusal(toError(cause).message, cause);
  });
  if (!verdict) throw refusal(`accept returned ${verdict}`);
}

export function isRefused(error: unknown): error is AcorError {
  return error instanceof AcorError && error.code === 'REFUSED';
}
