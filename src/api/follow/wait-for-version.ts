import { dictionaryIdOf } from '../../format/version.js';
import { pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { backoff } from '../../support/tasks.js';
import type { Refresher } from './refresher.js';

const FIRST_RETRY_MS = 10;
const LAST_RETRY_MS = 1000;

/** Refreshes until that commit, or a later one, is serving. An unreachable store is waited for. */
export async function waitForVersion(
  refresher: Refresher,
  version: string,
  maxReplicaLagMs: number,
  signal: AbortSignal,
): Promise<void> {
  const { source } = refresher;
  // A replica may not have the version yet, so it is given time.
  const deadline = Date.now() + (source.locateLatest ? 0 : maxReplicaLagMs);
  for (let attempt = 0; refresher.serving?.version !== version; attempt++) {
    if (attempt > 0) await pause(backoff(attempt, FIRST_RETRY_MS, LAST_RETRY_MS), signal);
    try {
      await refresher.refresh(signal, true);
      const serving = refresher.serving?.version ?? '';
      if (serving === version) return;
      // The serving version's sequence is read too: if a failover lost that commit, it does not count as a later one.
      const [wanted, reached] = await source.readSequences([version, serving], signal);
      const isSameDictionary = dictionaryIdOf(version) === dictionaryIdOf(serving);
      if (isSameDictionary && wanted !== undefined) {
        if (reached !== undefined && reached > wanted) return;
      } else if (!isSameDictionary) {
        throw new AcorError('INVALID_VERSION', `Version ${version} belongs to another collection`);
      } else if (Date.now() >= deadline) {
        throw new AcorError('NOT_FOUND', `Version ${version} was never committed, or the store has lost it`);
      }
    } catch (error) {
      if (!(error instanceof AcorError) || error.code !== 'UNAVAILABLE') throw error;
    }
  }
}
