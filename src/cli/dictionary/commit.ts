// How the `acor dictionary` commands commit.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../adapters/store.js';
import type { Dictionary } from '../../api/dictionary.js';
import type { Snapshot } from '../../api/read/listing.js';
import type { WriteOptions } from '../../api/write/types.js';
import { blameInput, hasCode } from '../failures.js';
import { printJson, report } from '../output.js';
import { withProgressBar } from '../progress.js';
import { toGoReceipt } from './results.js';
import { type DictionaryFlags, withDictionary } from './session.js';

export type CommitOptions = WriteOptions & { signal: AbortSignal };
/** Gives what is to be printed. */
export type Write = (dictionary: Dictionary, options: CommitOptions, store: Store) => Promise<object>;

const LATEST_ATTEMPTS = 20;
const RETRY_STEP_MS = 50;

/** Prints the result; or, when the commit's outcome is unknown, the id that will settle it. */
export function write(
  flags: DictionaryFlags,
  { create, partial = (receipt) => receipt }: { create: boolean; partial?: (receipt: object) => object },
  work: Write,
): Promise<void> {
  const { author, message } = flags;
  // A write with an expected version cannot be meant for a dictionary that does not exist yet.
  const access = { create: create && flags.expectedVersion === undefined };
  return withDictionary(flags, access, async (dictionary, signal, store) => {
    await warnOfKeptShards(dictionary, flags, signal);
    try {
      const { warnings = [], ...result }: { warnings?: string[] } = await withProgressBar((onProgress) =>
        work(dictionary, { signal, onProgress, author, message }, store),
      );
      for (const warning of warnings) report(warning);
      await printJson(result);
    } catch (error) {
      if (hasCode(error, 'COMMIT_UNKNOWN')) {
        const operationId = error.operationId as string;
        await printJson(
          partial(toGoReceipt({ previousVersion: '', version: '', operationId, added: 0, removed: 0 })),
        );
        error.message += `\nTo learn the outcome, run: acor dictionary resolve ${operationId}`;
      }
      blameInput(error);
    }
  });
}

/** Unless the user expects a version, a write that meets another write or a prune is worked out again. */
export async function retrying<T>(
  { expectedVersion }: DictionaryFlags,
  { signal }: CommitOptions,
  attempt: () => Promise<T>,
): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      const mayPass = hasCode(error, 'CONFLICT') || hasCode(error, 'MAINTENANCE');
      if (!mayPass || expectedVersion !== undefined || attempts === LATEST_ATTEMPTS) throw error;
      await sleep(Math.random() * attempts * RETRY_STEP_MS, undefined, { signal });
    }
  }
}

/** For a write that depends on what is stored. `commit` must expect `version`, so that what it read still holds. */
export function onCurrent<T>(
  dictionary: Dictionary,
  flags: DictionaryFlags,
  options: CommitOptions,
  commit: (current: Snapshot, version: string) => Promise<T>,
): Promise<T> {
  return retrying(flags, options, async () => {
    const current = await dictionary.snapshot({ signal: options.signal });
    try {
      return await commit(current, flags.expectedVersion ?? current.version);
    } finally {
      await current.close();
    }
  });
}

export async function warnOfKeptShards(
  dictionary: Dictionary,
  { shards }: DictionaryFlags,
  signal: AbortSignal,
): Promise<void> {
  if (shards === undefined) return;
  const snapshot = await dictionary.snapshot({ signal });
  const { shardCount } = snapshot;
  await snapshot.close();
  if (shards !== shardCount) {
    report(
      `the dictionary keeps its shard count of ${shardCount}. To change it, run acor dictionary reshard`,
    );
  }
}
