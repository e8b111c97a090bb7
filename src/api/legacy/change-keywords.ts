import { readTrie, type StoredKeywords } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import { writeTrie } from '../../adapters/legacy/writes.js';
import type { CallOptions } from '../../adapters/redis/transport.js';
import { EMPTY_TRIE, withKeywords, withoutKeywords } from '../../format/legacy-trie.js';
import { pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { backoff } from '../../support/tasks.js';
import type { Change } from './keyword-batch.js';

export interface ChangeOptions extends CallOptions {
  /** Throws, unless a missing collection is to be created. */
  onMissing(): void;
}

const MAX_ATTEMPTS = 24;
const FIRST_BACKOFF_MS = 10;
const LAST_BACKOFF_MS = 1_000;

/** Reads the trie, plans locally and writes under the version read, again from the start if that has moved. */
export async function changeKeywords(
  session: LegacySession,
  change: Change,
  keywords: string[],
  options: ChangeOptions,
): Promise<{ changed: string[]; written?: StoredKeywords }> {
  for (let attempt = 1; ; attempt++) {
    const stored = await readTrie(session, options);
    if (stored === 'v1') {
      throw new AcorError(
        'READ_ONLY',
        `The keywords of a V1 collection cannot change; migrate ${session.describe()} to V2`,
      );
    }
    if (!stored) options.onMissing();
    const before = stored ?? { ...EMPTY_TRIE, version: '' };
    const present = new Set(before.keywords);
    const changed = keywords.filter((keyword) => present.has(keyword) === (change === 'remove'));
    if (changed.length === 0) return { changed };

    const after = change === 'add' ? withKeywords(before, changed) : withoutKeywords(before, changed);
    const version = await writeTrie(session, before.version, after, options);
    if (version !== undefined) return { changed, written: { version, keywords: after.keywords } };
    if (attempt === MAX_ATTEMPTS) {
      throw new AcorError(
        'CONFLICT',
        `Other writers changed ${session.describe()} first, ${MAX_ATTEMPTS} times in a row`,
      );
    }
    await pause(backoff(attempt - 1, FIRST_BACKOFF_MS, LAST_BACKOFF_MS), options.signal);
  }
}
