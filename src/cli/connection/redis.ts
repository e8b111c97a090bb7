// Connects ioredis to each topology. Importing this file needs the optional peer.

import { isIP } from 'node:net';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { Store } from '../../adapters/store.js';
import { ioredisRingStore, ioredisStore } from '../../ioredis.js';
import { abortable } from '../../support/abort.js';
import { describeTarget, type RedisTarget } from './target.js';

export interface Connection {
  store: Store;
  close(): void;
}

const RETRY_STEP_MS = 100;
const MAX_RETRY_DELAY_MS = 1000;
/** By default ioredis holds a command through 20 attempts to reconnect. */
const FAST_RETRIES = 2;

export async function connectRedis(target: RedisTarget, signal: AbortSignal): Promise<Connection> {
  // A wrong address should fail at once; a server that was there is worth waiting for.
  let connected = false;
  const retry = (attempt: number) =>
    connected ? Math.min(attempt * RETRY_STEP_MS, MAX_RETRY_DELAY_MS) : null;
  const clients = createClients(target, retry);
  const close = () => {
    for (const client of clients) client.disconnect();
  };
  try {
    await abortable(() => Promise.all(clients.map((client) => open(client, target.settings.db))), signal);
  } catch (error) {
    close();
    throw new Error(`cannot use ${describeTarget(target)}: ${causeOf(error)}`, { cause: error });
  }
  connected = true;
  const options = { timeoutMs: target.settings.timeoutMs };
  if (target.kind !== 'ring') return { store: ioredisStore(clients[0], options), close };
  const shards = target.nodes.map(({ shard }, i) => [shard, clients[i] as Redis] as const);
  return { store: ioredisRingStore(Object.fromEntries(shards), options), close };
}

function createClients(target: RedisTarget, retry: (attempt: number) => number | null): (Redis | Cluster)[] {
  const { db, username, password, tls, keyPrefix, timeoutMs, failsFast } = target.settings;
  // Node sends no server name unless told to, and hosted services route by it.
  const tlsFor = (host: string) => (tls ? { servername: isIP(host) ? undefined : host } : undefined);
  // `commandTimeout` only reports a silent connection. `socketTimeout` replaces it.
  const timeouts = { connectTimeout: timeoutMs, commandTimeout: timeoutMs, socketTimeout: timeoutMs };
  const patience = failsFast ? { maxRetriesPerRequest: FAST_RETRIES } : {};
  const shared = { username, password, keyPrefix, ...timeouts, ...patience };
  const single = { ...shared, db, lazyConnect: true, retryStrategy: retry } satisfies RedisOptions;
  const discoveredTls = tls ? tlsForDiscoveredNodes(target.nodes.map(({ host }) => host)) : undefined;
  switch (target.kind) {
    case 'cluster': {
      const redisOptions = { ...shared, tls: discoveredTls };
      return [
        new Cluster(target.nodes, {
          redisOptions,
          keyPrefix,
          lazyConnect: true,
          clusterRetryStrategy: retry,
          // ioredis would swap each host name for its address, which the certificate may not name.
          dnsLookup: (host, done) => done(null, host),
        }),
      ];
    }
    case 'sentinel':
      return [
        new Redis({
          ...single,
          name: target.masterName,
          sentinels: target.nodes,
          sentinelPassword: process.env.ACOR_SENTINEL_PASSWORD || undefined,
          sentinelRetryStrategy: retry,
          sentinelCommandTimeout: timeoutMs,
          tls: discoveredTls,
          sentinelTLS: discoveredTls,
          enableTLSForSentinelMode: tls,
          // After a failover the old master answers READONLY until we ask the Sentinels again.
          reconnectOnError: ({ message }) => message.startsWith('READONLY'),
        }),
      ];
    default:
      return target.nodes.map(({ host, port }) => new Redis({ ...single, host, port, tls: tlsFor(host) }));
  }
}

/**
 * A Cluster or a Sentinel may announce its nodes by address. Such a node is trusted if its certificate names that
 * address, or one of the hosts that the user gave.
 */
function tlsForDiscoveredNodes(givenHosts: string[]): ConnectionOptions {
  return {
    checkServerIdentity(host, certificate) {
      const error = checkServerIdentity(host, certificate);
      const isGiven = isIP(host) && givenHosts.some((given) => !checkServerIdentity(given, certificate));
      return isGiven ? undefined : error;
    },
  };
}

/** `connect()` rejects with "Connection is closed", and gives the reason as an event. */
async function open(client: Redis | Cluster, db: number): Promise<void> {
  let reason: unknown;
  client.on('error', (error) => {
    reason ??= error;
  });
  await client.connect().catch((error) => Promise.reject(reason ?? error));
  // ioredis carries on in database 0 when the server refuses the one that was asked for.
  if (db !== 0) await client.select(db);
}

function causeOf(error: unknown): string {
  const { message, errors, lastNodeError } = error as Error & { errors?: Error[]; lastNodeError?: Error };
  return (lastNodeError ?? errors?.[0])?.message ?? message;
}
