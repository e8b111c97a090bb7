import { ACTIVE_KEY } from '../../format/v3/keys.js';
import type { CollectionReader, Store } from '../store.js';
import { StoreError } from '../store-error.js';
import { dictionaryKeys, eventsChannel, type KeyMaker } from './keys.js';
import { PointerReads } from './pointer-reads.js';
import { requireReplies, type Transport } from './transport.js';
import { RedisWriter, toPairs } from './writer.js';

/** @internal */
export interface RedisStore extends Store {
  /** For V1 and V2 collections, which speak their own protocol over the same client. */
  readonly transport: Transport;
}

/**
 * V3 dictionaries in Redis, over any transport.
 * @internal
 */
export function redisStore(transport: Transport): RedisStore {
  const pointerReads = new PointerReads(transport);
  return {
    transport,
    reader: (name) => redisReader(transport, pointerReads, dictionaryKeys(name)),
    writer: (name) => new RedisWriter(transport, dictionaryKeys(name)),
  };
}

/** Sends HGETALL, MGET and SUBSCRIBE only, so that a replica or a read-only token is enough. */
function redisReader(transport: Transport, pointerReads: PointerReads, keys: KeyMaker): CollectionReader {
  return {
    maxPayloadBytes: Number.isFinite(transport.maxPayloadBytes) ? transport.maxPayloadBytes : undefined,

    async readHead(options) {
      const [meta, active] = keys(undefined, 'meta', ACTIVE_KEY);
      const outcomes = await transport.batch(
        [
          ['HGETALL', meta],
          ['MGET', active],
        ],
        options,
      );
      const [fields, [version]] = requireReplies(outcomes) as [string[], (string | null)[]];
      if (fields.length === 0) return undefined;
      return { meta: Object.fromEntries(toPairs(fields)), version: version ?? undefined };
    },

    async read(groups, options) {
      const commands = groups.map(
        (group) => ['MGET', ...keys(group.shard, ...group.keys)] as [string, string],
      );
      const isPoll = groups.length === 1 && groups[0].keys.length === 1 && groups[0].keys[0] === ACTIVE_KEY;
      const outcomes = isPoll
        ? [await pointerReads.send(commands[0], options)]
        : await transport.batchBytes(commands, options);
      return outcomes.map((outcome) =>
        outcome instanceof StoreError
          ? outcome
          : (outcome as (Uint8Array | null)[]).map((value) => value ?? undefined),
      );
    },

    watch: (onChange, options) =>
      transport.subscribe(
        eventsChannel(keys),
        {
          onMessage: onChange,
          onResume: onChange,
          // The read that follows reports an outage without waiting for the next poll.
          onInterrupt: (_, wasListening) => wasListening && onChange(),
        },
        options,
      ),
  };
}
