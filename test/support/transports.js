// Every way of reaching Redis, for suites that must hold on each of them.
import { Redis as Upstash } from '@upstash/redis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { Redis as Upstash135 } from 'upstash-redis-1.35';
import { ioredisRingStore, ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { startRedis } from './redis-server.js';
import { startCluster, startRing, startSentinel } from './topologies.js';
import { startUpstashBridge } from './upstash-bridge.js';

function overIoredis(start, options, Client, toStore = ioredisStore) {
  return async () => {
    const topology = await start();
    const clientOptions = typeof options === 'function' ? await options(topology) : options;
    const store = () => toStore(topology.connect(clientOptions, Client));
    return {
      topology,
      servers: topology.servers?.filter((server) => server !== topology.sentinel) ?? [topology],
      keyPrefix: clientOptions?.keyPrefix ?? '',
      store,
      connect: () => store().transport,
      flush: () => topology.flush?.() ?? topology.admin.flushall(),
      stop: () => topology.stop(),
    };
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
 * `topology` or `bridge`. `store()` gives a Store on a new client, and `connect()` a Transport.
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
  Upstash: overUpstash((credentials) => credentials),
  '@upstash/redis 1.41': overUpstash((credentials) => new Upstash(credentials)),
  '@upstash/redis 1.35': overUpstash((credentials) => new Upstash135(credentials)),
};
