// acor-wasm/node-redis: a store over the caller's node-redis client, which is never closed here.
import { type NodeRedisClient, nodeRedisTransport } from './adapters/node-redis/transport.js';
import type { RedisStoreOptions } from './adapters/redis/socket-client.js';
import { redisStore } from './adapters/redis/store.js';
import type { Store } from './adapters/store.js';

export type { NodeRedisClient, RedisStoreOptions };

/**
 * A store in a standalone Redis, behind Sentinel, or in a Cluster. Connect the client before opening a
 * dictionary.
 *
 * @example nodeRedisStore(await createClient({ url: 'redis://localhost:6379' }).connect())
 */
export function nodeRedisStore(client: NodeRedisClient, options?: RedisStoreOptions): Store {
  return redisStore(nodeRedisTransport(client, options));
}
