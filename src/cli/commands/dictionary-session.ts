// What the `acor dictionary` commands share.
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import { allEntriesOf, type Snapshot } from '../../api/read/listing.js';
import type { DictionaryOptions } from '../../api/types.js';
import type { Receipt } from '../../api/write/types.js';
import type { Entry } from '../../format/entry.js';
import { withStore } from '../connection/connect.js';
import { type MatchFlags, presetOf } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { withProgressBar } from '../progress.js';

const PAGE_KEYWORDS = 100_000;

export interface DictionaryFlags extends MatchFlags {
  expectedVersion?: string;
  latest?: boolean;
  shards?: number;
  cursor?: string;
  limit?: number;
  source?: string;
  repair?: boolean;
  retain?: number;
  keepVersions?: number;
  author?: string;
  message?: string;
  /** The version to read. */
  at?: string;
  to?: string;
  before?: number;
  sample?: string;
  textEncoding?: string;
  yes?: boolean;
}

/** Closing the dictionary releases its leases, on Ctrl-C too. It loads no matcher unless told to. */
export function withDictionary(
  flags: DictionaryFlags,
  access: Pick<DictionaryOptions, 'readOnly' | 'create' | 'load'>,
  work: (dictionary: Dictionary, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const options = { caseSensitive: flags.caseSensitive, preset: presetOf(flags), shardCount: flags.shards };
  return interruptible((signal) =>
    withStore(flags, signal, async (place) => {
      const dictionary = await openDictionary({
        ...place,
        ...options,
        load: false,
        subscribe: false,
        ...access,
        signal,
      });
      try {
        await work(dictionary, signal);
      } finally {
        await dictionary.close();
      }
    }),
  );
}

/** The version that `--at` names, or the active one. */
export function withSnapshot(
  flags: DictionaryFlags,
  work: (snapshot: Snapshot, signal: AbortSignal, dictionary: Dictionary) => Promise<void>,
): Promise<void> {
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) =>
    work(await dictionary.snapshot({ version: flags.at, signal }), signal, dictionary),
  );
}

export function readAllEntries(snapshot: Snapshot, signal: AbortSignal): Promise<Entry[]> {
  return withProgressBar((onProgress) =>
    allEntriesOf(snapshot, { signal, onProgress, limit: PAGE_KEYWORDS }),
  );
}

export function toGoReceipt({
  previousVersion,
  version,
  operationId,
  added,
  removed,
  changed,
}: Receipt): object {
  return {
    PreviousVersion: previousVersion,
    Version: version,
    OperationID: operationId,
    Added: added,
    Removed: removed,
    Changed: changed,
  };
}
