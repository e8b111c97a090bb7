// What the `acor dictionary` commands share.
import type { Store } from '../../adapters/store.js';
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import { allEntriesOf, type Snapshot } from '../../api/read/listing.js';
import type { DictionaryOptions } from '../../api/types.js';
import type { Entry } from '../../format/entry.js';
import { withStore } from '../connection/connect.js';
import { type MatchFlags, presetOf } from '../flags.js';
import { interruptible } from '../interrupt.js';
import type { RecordFlags } from '../messages/records.js';
import { withProgressBar } from '../progress.js';
import type { StoredEntries } from '../word-list/stored.js';

const PAGE_KEYWORDS = 100_000;

export interface DictionaryFlags extends MatchFlags, RecordFlags {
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
  allowShrink?: boolean;
  dryRun?: boolean;
  clear?: boolean;
  days?: number;
  rule?: string;
}

/** Closing the dictionary releases its leases, on Ctrl-C too. It loads no matcher unless told to. */
export function withDictionary(
  flags: DictionaryFlags,
  access: Pick<DictionaryOptions, 'readOnly' | 'create' | 'load' | 'allowEmpty'>,
  work: (dictionary: Dictionary, signal: AbortSignal, store: Store) => Promise<void>,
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
        await work(dictionary, signal, place.store);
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

export async function readStored(snapshot: Snapshot, signal: AbortSignal): Promise<StoredEntries> {
  return { entries: await readAllEntries(snapshot, signal), caseSensitive: snapshot.caseSensitive };
}
