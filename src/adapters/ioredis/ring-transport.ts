import { isScriptCall } from '../redis/connection.js';
import type { RedisStoreOptions } from '../redis/socket-client.js';
import type { Command, Outcome, Transport } from '../redis/transport.js';
import { StoreError } from '../store-error.js';
import { ringPlacement } from './ring-placement.js';
import { type IoredisClient, ioredisTransport } from './transport.js';

/** Go sends the keys of a shard that is down to the others, where they read as missing. Here they fail. */
export function ringTransport(
  shards: Readonly<Record<string, IoredisClient>>,
  options?: RedisStoreOptions,
): Transport {
  const transports = toTransports(shards, options);
  const shardOf = ringPlacement([...transports.keys()]);
  const transportOf = (shard: string): Transport => transports.get(shard) as Transport;

  async function scatter<Text>(
    commands: readonly Command[],
    send: (transport: Transport, share: Command[]) => Promise<Outcome<Text>[]>,
  ): Promise<Outcome<Text>[]> {
    const places = commands.map((command) => shardOf(isScriptCall(command) ? command.keys[0] : command[1]));
    const outcomes = new Array<Outcome<Text>>(commands.length);
    await Promise.all(
      [...transports].map(async ([shard, transport]) => {
        const indexes = [...places.keys()].filter((index) => places[index] === shard);
        const share = await send(
          transport,
          indexes.map((index) => commands[index]),
        );
        for (const [position, index] of indexes.entries()) outcomes[index] = naming(shard, share[position]);
      }),
    );
    return outcomes;
  }

  return {
    maxPayloadBytes: Number.POSITIVE_INFINITY,
    batch: (commands, options) => scatter(commands, (transport, share) => transport.batch(share, options)),
    batchBytes: (commands, options) =>
      scatter(commands, (transport, share) => transport.batchBytes(share, options)),
    scan: (pattern, options) => transportOf(shardOf(pattern)).scan(pattern, options),
    subscribe: (channel, listener, options) =>
      transportOf(shardOf(channel)).subscribe(channel, listener, options),
  };
}

function toTransports(
  shards: Readonly<Record<string, IoredisClient>>,
  options?: RedisStoreOptions,
): Map<string, Transport> {
  // An array would name its shards "0", "1"…, and so place keys where Go does not look for them.
  const isRecord = typeof shards === 'object' && shards !== null && !(Symbol.iterator in shards);
  if (!isRecord || 'duplicate' in shards || Object.keys(shards).length === 0) {
    throw new TypeError('shards must be an object of at least one shard name and its ioredis client');
  }
  return new Map(
    Object.entries(shards).map(([name, client]) => [
      name,
      ioredisTransport(client, options, `shards[${JSON.stringify(name)}]`),
    ]),
  );
}

function naming<T>(shard: string, outcome: T): T | StoreError {
  if (!(outcome instanceof StoreError)) return outcome;
  return new StoreError(outcome.outcome, outcome.reason, `Ring shard ${shard}: ${outcome.message}`);
}
