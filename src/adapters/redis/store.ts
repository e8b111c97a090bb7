import { ACTIVE_KEY, registryKey } from '../../format/v3/keys.js';
import { type CollectionReader, REGISTRY_PAGE, type Store } from '../store.js';
import { StoreError } from '../store-error.js';
import { readHits } from './hits.js';
import { dictionaryKeys, eventsChannel, type KeyMaker } from './keys.js';
import { listNamed } from './names.js';
import { PointerReads } from './pointer-reads.js';
import { inCommandSizedParts, isDenied, toPairs, toRegistryEntries } from './replies.js';
import { requireReplies, type Transport } from './transport.js';
import { RedisWriter } from './writer.js';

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
    writer: (name) => new RedisWriter(transport, name),
    list: (options) => listNamed(transport, options),
  };
}

/** Needs only HGETALL, MGET and SUBSCRIBE, so that a replica or a read-only token is enough. */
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
      const parts = groups.map((group) => inCommandSizedParts(keys(group.shard, ...group.keys)));
      const commands = parts.flat().map((part) => ['MGET', ...part] as [string, string]);
      const isPoll = groups.length === 1 && groups[0].keys.length === 1 && groups[0].keys[0] === ACTIVE_KEY;
      const outcomes = isPoll
        ? [await pointerReads.send(commands[0], options)]
        : await transport.batchBytes(commands, options);
      return parts.map(({ length }) => {
        const own = outcomes.splice(0, length);
        const failure = own.find((outcome) => outcome instanceof StoreError);
        return failure ?? (own as (Uint8Array | null)[][]).flat().map((value) => value ?? undefined);
      });
    },

    async readGenerations(options) {
      const [registry] = keys(undefined, registryKey('generation'));
      const outcomes = await transport.batch(
        [['ZRANGE', registry, -REGISTRY_PAGE, -1, 'WITHSCORES']],
        options,
      );
      return isDenied(outcomes[0]) ? undefined : toRegistryEntries(requireReplies(outcomes)[0]);
    },

    readHits: (day, options) => readHits(transport, keys, day, options),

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
