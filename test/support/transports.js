// Every way of reaching Redis, for suites that must hold on each of them.
import { Redis as Upstash } from '@upstash/redis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import * as nodeRedis6 from 'redis';
import * as nodeRedis5 from 'redis5';
import { Redis as Upstash135 } from 'upstash-redis-1.35';
import { ioredisRingStore, ioredisStore } from '../../dist/ioredis.js';
import { nodeRedisStore } from '../../dist/node-redis.js';
import { upstashStore } from '../../dist/upstash.js';
import { startRedis } from './redis-server.js';
import { startCluster, startRing, startSentinel } from './topologies.js';
import { startUpstashBridge } from './upstash-bridge.js';

function onSockets(topology, store, clientOptions) {
  return {
    topology,
    servers: topology.servers?.filter((server) => server !== topology.sentinel) ?? [topology],
    keyPrefix: clientOptions?.keyPrefix ?? '',
    store,
    connect: () => store().transport,
    flush: () => topology.flush?.() ?? topology.admin.flushall(),
    stop: () => topology.stop(),
  };
}

function overIoredis(start, options, Client, toStore = ioredisStore) {
  return async () => {
    const topology = await start();
    const clientOptions = typeof options === 'function' ? await options(topology) : options;
    return onSockets(topology, () => toStore(topology.connect(clientOptions, Client)), clientOptions);
  };
}

/** A connected client of `redis` 5 or 6 for a server, a Sentinel topology or a Cluster. */
export async function connectNodeRedis(topology, library = nodeRedis6, options = {}) {
  const socketOf = ({ host, port }) => ({ host, port });
  const create = () => {
    if (topology.nodes) {
      return library.createCluster({ rootNodes: topology.nodes.map((socket) => ({ socket })), ...options });
    }
    if (!topology.sentinel) return library.createClient({ socket: socketOf(topology), ...options });
    const sentinelRootNodes = [socketOf(topology.sentinel)];
    return library.createSentinel({ name: topology.masterName, sentinelRootNodes, ...options });
  };
  const client = create().on('error', () => {});
  await client.connect();
  return client;
}

/** Connecting is not synchronous, so the stores share one client. */
function overNodeRedis(start, library, options) {
  return async () => {
    const topology = await start();
    const client = await connectNodeRedis(topology, library, options);
    const stop = async () => {
      await client.destroy();
      await topology.stop();
    };
    return { ...onSockets(topology, () => nodeRedisStore(client), options), stop };
  };
}

function overUpstash(toSource) {
  return async () => {
    const bridge = await startUpstashBridge();
    const store = () => upstashStore(toSource(bridge.credentials));
    return {
      bridge,
      servers: [bridge.redis],
      keyPrefix: '',
      store,
      connect: () => store().transport,
      flush: () => bridge.redis.admin.flushall(),
      stop: () => bridge.stop(),
    };
  };
}

const startSecured = () => startRedis({ tls: true, password: 'secret-of-default' });
const asAclUser = (server) => server.addUser('acor', ['~*', '&*', '+@all', '-@admin']);
const UNUSUAL = { keyPrefix: 'app:', enableAutoPipelining: true, stringNumbers: true, lazyConnect: true };

/**
 * Each starts its servers and resolves to `{ store, connect, flush, stop, servers, keyPrefix }`, with
 * `topology` or `bridge`. `store()` gives a new Store, and `connect()` a Transport.
 */
export const BACKENDS = {
  'ioredis 6': overIoredis(startRedis),
  'ioredis 5': overIoredis(startRedis, {}, Redis5),
  'ioredis 6 with keyPrefix': overIoredis(startRedis, { ...UNUSUAL, replyMapping: 'resp3' }),
  'ioredis 5 with keyPrefix': overIoredis(startRedis, UNUSUAL, Redis5),
  'TLS and an ACL user': overIoredis(startSecured, asAclUser),
  'Sentinel, ioredis 6': overIoredis(startSentinel),
  'Sentinel, ioredis 5': overIoredis(startSentinel, {}, Redis5),
  'Cluster, ioredis 6': overIoredis(startCluster),
  'Cluster, ioredis 5 with keyPrefix': overIoredis(
    startCluster,
    { keyPrefix: 'app:', lazyConnect: true },
    Cluster5,
  ),
  Ring: overIoredis(startRing, {}, undefined, ioredisRingStore),
  'node-redis 6': overNodeRedis(startRedis, nodeRedis6),
  'node-redis 5': overNodeRedis(startRedis, nodeRedis5),
  'node-redis 6 with keyPrefix': overNodeRedis(startRedis, nodeRedis6, { keyPrefix: 'app:', RESP: 2 }),
  'Sentinel, node-redis 6': overNodeRedis(startSentinel, nodeRedis6),
  'Sentinel, node-redis 5': overNodeRedis(startSentinel, nodeRedis5),
  'Cluster, node-redis 6 with keyPrefix': overNodeRedis(startCluster, nodeRedis6, { keyPrefix: 'app:' }),
  'Cluster, node-redis 5': overNodeRedis(startCluster, nodeRedis5),
  Upstash: overUpstash((credentials) => credentials),
  '@upstash/redis 1.41': overUpstash((credentials) => new Upstash(credentials)),
  '@upstash/redis 1.35': overUpstash((credentials) => new Upstash135(credentials)),
};
