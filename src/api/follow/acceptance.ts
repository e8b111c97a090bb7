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
  allowEmpty = false,
): Promise<void> {
  const { version, size } = next;
  const isRecreated = dictionaryIdOf(version) !== dictionaryIdOf(previous.version);
  const refusal = (reason: string, cause?: unknown): AcorError => {
    const message = `A version with ${size} keywords, in place of ${previous.size}, was refused: ${reason}`;
    return new AcorError('REFUSED', message, { cause });
  };
  // A store that lost its data looks like this once some process has opened the name again, or added a keyword.
  if (isRecreated && size < previous.size / 2) {
    if (size === 0 && !(accept && allowEmpty))
      throw refusal('the dictionary was created again, and is empty');
    if (!accept) throw refusal('the dictionary was created again, and is less than half as large');
  }
  if (isRecreated && previous.hasPolicy && !next.hasPolicy && !accept)
    throw refusal('the dictionary was created again, and has no policy');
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
