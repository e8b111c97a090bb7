// acor-wasm/ioredis: stores over the caller's ioredis clients, which are never closed here.
import { ringTransport } from './adapters/ioredis/ring-transport.js';
import { type IoredisClient, ioredisTransport } from './adapters/ioredis/transport.js';
import type { RedisStoreOptions } from './adapters/redis/socket-client.js';
import { redisStore } from './adapters/redis/store.js';
import type { Store } from './adapters/store.js';

export type { IoredisClient, RedisStoreOptions };

/**
 * A store in a standalone Redis, behind Sentinel, or in a Cluster.
 *
 * @example ioredisStore(new Redis('redis://localhost:6379'))
 */
export function ioredisStore(client: IoredisClient, options?: RedisStoreOptions): Store {
  return redisStore(ioredisTransport(client, options));
}

/**
 * A store over independent servers, with keys placed as go-redis's Ring places them. The names decide the
 * placement, so every client must use the same ones.
 *
 * @example ioredisRingStore({ shard1: new Redis(7001), shard2: new Redis(7002) })
 */
export function ioredisRingStore(
  shards: Readonly<Record<string, IoredisClient>>,
  options?: RedisStoreOptions,
): Store {
  return redisStore(ringTransport(shards, options));
}
