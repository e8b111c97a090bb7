// ioredis as a `SocketClient`. It is described by shape, so that versions 5 and 6 both fit and this package
// never loads a copy of ioredis other than the caller's.
import {
  type RedisStoreOptions,
  type SocketClient,
  type SocketEvents,
  type SocketSubscriber,
  socketTransport,
} from '../redis/socket-client.js';
import type { Transport } from '../redis/transport.js';

/** An ioredis `Redis` (standalone or Sentinel) or `Cluster`, version 5 or 6. */
export interface IoredisClient {
  readonly isCluster: boolean;
  readonly status: string;
  duplicate(): unknown;
}

interface RedisNode extends IoredisClient, SocketSubscriber {
  readonly stream?: { unref(): void };
  duplicate(options?: object): RedisNode;
  on(event: 'message', listener: (channel: string, payload: string) => void): unknown;
  on(event: 'error' | 'end', listener: (error: unknown) => void): unknown;
}

interface RedisCluster extends IoredisClient {
  nodes(role: 'all' | 'master'): RedisNode[];
  ping(): Promise<unknown>;
}

type CommandMethods = Record<string, (args: unknown[]) => Promise<unknown>>;

const SINGLE_ATTEMPT = {
  lazyConnect: true,
  retryStrategy: () => null,
  sentinelRetryStrategy: () => null,
  failoverDetector: false,
  enableReadyCheck: false,
  enableOfflineQueue: true,
  enableAutoPipelining: false,
  keepAlive: 30_000,
};

/**
 * `name` is what an error calls the client.
 * @internal
 */
export function ioredisTransport(
  client: IoredisClient,
  options?: RedisStoreOptions,
  name = 'client',
): Transport {
  if (typeof client?.duplicate !== 'function' || !('mgetBuffer' in client)) {
    throw new TypeError(`${name} must be an ioredis Redis or Cluster instance`);
  }
  return socketTransport(
    {
      call: callerOf(client),
      masters: client.isCluster ? async () => (await nodesOf(client, 'master')).map(callerOf) : undefined,
      isErrorReply: (error) => error.name === 'ReplyError',
      createSubscriber: (events) => createSubscriber(client, events),
    },
    options,
  );
}

/** By the command's own method: in version 5, `callBuffer` loses the command's name under auto-pipelining. */
function callerOf(client: IoredisClient): SocketClient['call'] {
  return (command, args) => (client as unknown as CommandMethods)[`${command.toLowerCase()}Buffer`](args);
}

async function nodesOf(client: IoredisClient, role: 'all' | 'master'): Promise<RedisNode[]> {
  const cluster = client as RedisCluster;
  // The command only makes a lazy client discover its nodes; an ACL may well refuse it.
  if (cluster.status !== 'ready') await cluster.ping().catch(() => {});
  return cluster.nodes(role);
}

async function createSubscriber(client: IoredisClient, events: SocketEvents): Promise<SocketSubscriber> {
  const node = client.isCluster ? await anyNode(client) : (client as RedisNode);
  const subscriber = node.duplicate(SINGLE_ATTEMPT);
  subscriber.on('message', events.onMessage);
  subscriber.on('error', events.onError);
  subscriber.on('end', () => events.onError(new Error('the connection closed')));
  return {
    connect: () => subscriber.connect().then(() => subscriber.stream?.unref()),
    subscribe: (channel) => subscriber.subscribe(channel),
    unsubscribe: (channel) => subscriber.unsubscribe(channel),
    ping: () => subscriber.ping(),
    // On a connection that has ended, disconnect() leaves a timer that holds the process for two seconds.
    disconnect: () => subscriber.status === 'end' || subscriber.disconnect(),
  };
}

/** A Cluster passes each published message to all its nodes, so any one that is up will do. */
async function anyNode(cluster: IoredisClient): Promise<RedisNode> {
  const known = await nodesOf(cluster, 'all');
  const connected = known.filter((node) => node.status === 'ready');
  const candidates = connected.length > 0 ? connected : known;
  if (candidates.length === 0) throw new Error('no node of the Cluster is reachable');
  return candidates[Math.floor(Math.random() * candidates.length)];
}
