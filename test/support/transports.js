// Every way of reaching Redis, for suites that must hold on each of them.
import { Redis as Upstash } from '@upstash/redis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { Redis as Upstash135 } from 'upstash-redis-1.35';
import { ioredisTransport } from '../../src/adapters/ioredis-transport.ts';
import { ringTransport } from '../../src/adapters/ring-transport.ts';
import { upstashTransport } from '../../src/adapters/upstash-transport.ts';
import { startRedis } from './redis-server.js';
import { startCluster, startRing, startSentinel } from './topologies.js';
import { startUpstashBridge } from './upstash-bridge.js';

function overIoredis(start, options, Client, toTransport = ioredisTransport) {
  return async () => {
    const topology = await start();
    const clientOptions = typeof options === 'function' ? await options(topology) : options;
    return {
      topology,
      servers: topology.servers?.filter((server) => server !== topology.sentinel) ?? [topology],
      connect: () => toTransport(topology.connect(clientOptions, Client)),
      flush: () => topology.flush?.() ?? topology.admin.flushall(),
      stop: () => topology.stop(),
    };
  };
}

function overUpstash(toSource) {
  return async () => {
    const bridge = await startUpstashBridge();
    return {
      bridge,
      servers: [bridge.redis],
      connect: () => upstashTransport(toSource(bridge.credentials)),
      flush: () => bridge.redis.admin.flushall(),
      stop: () => bridge.stop(),
    };
  };
}

const startSecured = () => startRedis({ tls: true, password: 'secret-of-default' });
const asAclUser = (server) => server.addUser('acor', ['~*', '&*', '+@all', '-@admin']);
const UNUSUAL = { keyPrefix: 'app:', enableAutoPipelining: true, stringNumbers: true, lazyConnect: true };

/**
 * Each starts its servers and resolves to `{ connect, flush, stop, servers }`, with `topology` or `bridge`.
 * `connect()` gives a Transport on a new client.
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
  Ring: overIoredis(startRing, {}, undefined, ringTransport),
  Upstash: overUpstash((credentials) => credentials),
  '@upstash/redis 1.41': overUpstash((credentials) => new Upstash(credentials)),
  '@upstash/redis 1.35': overUpstash((credentials) => new Upstash135(credentials)),
};
