// A dictionary's keys hold only the hash of its name, so one sorted set lists the names of a store. Its key matches
// the ACL pattern of all dictionaries. A user who is held to one dictionary cannot write it, and needs not.
import { toUtf8 } from '../../format/stored-json.js';
import { ACTIVE_KEY, LEDGER_KEY } from '../../format/v3/keys.js';
import { sha256FirstWord } from '../../support/sha256.js';
import type { NamedDictionary, StoreCallOptions } from '../store.js';
import { StoreError } from '../store-error.js';
import { dictionaryKeys } from './keys.js';
import { type Command, requireReplies, send, type Transport } from './transport.js';

const NAMES_KEY = '{acor-v3-names}:names';
const NAMES_PER_PAGE = 1000;

/** A name's score is its hash, so that paging by score misses none while others are added and removed. */
export function recordName(transport: Transport, name: string, options: StoreCallOptions): Promise<void> {
  return sendIfAllowed(transport, ['ZADD', NAMES_KEY, 'NX', sha256FirstWord(name), name], options);
}

export function forgetName(transport: Transport, name: string, options: StoreCallOptions): Promise<void> {
  return sendIfAllowed(transport, ['ZREM', NAMES_KEY, name], options);
}

export async function listNamed(transport: Transport, options: StoreCallOptions): Promise<NamedDictionary[]> {
  const found = new Map<string, NamedDictionary>();
  for (let from = 0; ; ) {
    const range: Command = ['ZRANGEBYSCORE', NAMES_KEY, from, '+inf', 'LIMIT', 0, NAMES_PER_PAGE];
    const names = (await send(transport, range, options)) as string[];
    const reads = names.map(
      (name) => ['MGET', ...dictionaryKeys(name)(undefined, ACTIVE_KEY, LEDGER_KEY)] as [string, string],
    );
    const replies = requireReplies(await transport.batch(reads, options)) as (string | null)[][];
    for (const [i, [version, ledger]] of replies.entries()) {
      if (version)
        found.set(names[i], { name: names[i], version, ledger: ledger ? toUtf8(ledger) : undefined });
    }
    if (names.length < NAMES_PER_PAGE) return [...found.values()];
    from = Math.max(sha256FirstWord(names[names.length - 1]), from + 1);
  }
}

async function sendIfAllowed(
  transport: Transport,
  command: Command,
  options: StoreCallOptions,
): Promise<void> {
  const outcomes = await transport.batch([command], options);
  // A full server, a replica and a narrow ACL all refuse, and none of them should stop an open.
  const isRefused = outcomes[0] instanceof StoreError && outcomes[0].outcome === 'refused';
  if (!isRefused) requireReplies(outcomes);
}
