import type { ListenEvents } from '../redis/resubscribe.js';
import { type IoredisClient, type RedisCluster, type RedisNode, toStoreError } from './client.js';

/** Reconnecting is left to the caller, which then knows of every gap whatever the client's own settings. */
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

/** Subscribes on a connection of its own, since a RESP2 subscriber can send nothing else. */
export function listenOverIoredis(client: IoredisClient, channel: string, events: ListenEvents): () => void {
  let subscriber: RedisNode | undefined;
  let stopped = false;
  const fail = (error: unknown): void => events.onEnd(toStoreError('SUBSCRIBE', error));

  async function listen(): Promise<void> {
    const node = client.isCluster ? await anyNode(client as RedisCluster) : (client as RedisNode);
    if (stopped) return;
    subscriber = node.duplicate(SINGLE_ATTEMPT);
    subscriber.on('message', (_, payload) => events.onMessage(payload));
    subscriber.on('error', fail);
    subscriber.on('end', () => fail(new Error('the connection closed')));
    await subscriber.connect();
    await subscriber.subscribe(channel);
    // The caller's own client decides how long the process lives.
    subscriber.stream?.unref();
    events.onConfirm();
  }

  listen().catch(fail);
  return () => {
    stopped = true;
    // On a connection that has ended, disconnect() leaves a timer that holds the process for two seconds.
    if (subscriber?.status !== 'end') subscriber?.disconnect();
  };
}

/** A Cluster passes each published message to all its nodes, so any one that is up will do. */
async function anyNode(cluster: RedisCluster): Promise<RedisNode> {
  // The command only makes a lazy client discover its nodes; an ACL may well refuse it.
  if (cluster.status !== 'ready') await cluster.ping().catch(() => {});
  const known = cluster.nodes('all');
  const connected = known.filter((node) => node.status === 'ready');
  const candidates = connected.length > 0 ? connected : known;
  if (candidates.length === 0) throw new Error('no node of the Cluster is reachable');
  return candidates[Math.floor(Math.random() * candidates.length)];
}
