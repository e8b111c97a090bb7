// What the `acor dictionary` commands share.
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import type { DictionaryOptions } from '../../api/types.js';
import type { Receipt } from '../../api/write/types.js';
import { withStore } from '../connection/connect.js';
import { type ConnectionFlags, type ListSourceFlags, presetOf, type SearchModeFlags } from '../flags.js';
import { interruptible } from '../interrupt.js';

export interface DictionaryFlags extends ConnectionFlags, SearchModeFlags, ListSourceFlags {
  caseSensitive?: boolean;
  expectedVersion?: string;
  latest?: boolean;
  allowEmpty?: boolean;
  shards?: number;
  cursor?: string;
  limit?: number;
  source?: string;
  repair?: boolean;
  retain?: number;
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

export function toGoReceipt({ previousVersion, version, operationId, added, removed }: Receipt): object {
  return {
    PreviousVersion: previousVersion,
    Version: version,
    OperationID: operationId,
    Added: added,
    Removed: removed,
  };
}
