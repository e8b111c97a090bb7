// node-redis as a `SocketClient`. It is described by shape, so that versions 5 and 6 both fit and this package
// never loads a copy of it other than the caller's.
import { Buffer } from 'node:buffer';
import { withRetries } from '../../support/tasks.js';
import { isReadCommand } from '../redis/connection.js';
import { hashTag } from '../redis/hash-tag.js';
import {
  type RedisStoreOptions,
  type SocketClient,
  type SocketEvents,
  type SocketSubscriber,
  socketTransport,
} from '../redis/socket-client.js';
import type { Transport } from '../redis/transport.js';

/** What `createClient`, `createCluster` or `createSentinel` of `redis` 5 or 6 gives. */
export interface NodeRedisClient {
  readonly isOpen: boolean;
  sendCommand(...args: never[]): Promise<unknown>;
}

type Word = string | Buffer;

interface Node {
  readonly isOpen: boolean;
  readonly options?: { socket?: { socketTimeout?: number; reconnectStrategy?: unknown } };
  sendCommand(words: Word[], options?: object): Promise<unknown>;
  duplicate(overrides: object): Node;
  connect(): Promise<unknown>;
  subscribe(channel: string, listener: (payload: string, channel: string) => void): Promise<unknown>;
  unsubscribe(channel: string): Promise<unknown>;
  on(event: 'error', listener: (error: unknown) => void): unknown;
  unref(): void;
  destroy(): void;
}

interface Cluster {
  readonly masters: { client?: { isReady: boolean } }[];
  nodeClient(master: object): Node | Promise<Node>;
  sendCommand(firstKey: Word, isReadonly: boolean, words: Word[], options: object): Promise<unknown>;
}

interface Sentinel {
  sendCommand(isReadonly: boolean, words: Word[], options: object): Promise<unknown>;
  /** Not public, and the only way to the master's own client. The tests hold both versions to it. */
  _execute(isReadonly: false, use: (master: Node) => Promise<Node>): Promise<Node>;
}

/** How one kind of client takes a command, and where a subscriber can connect. */
interface Topology {
  send(name: string, args: Word[]): Promise<unknown>;
  node(): Node | Promise<Node>;
  masters?: SocketClient['masters'];
}

/** By each RESP type's first byte: strings as Buffers, and a map as a flat list. It overrides the client's own. */
const RAW_REPLY = { typeMapping: { 36: Buffer, 43: Buffer, 37: Array } };
const TAKES_ONLY_KEYS = /^(MGET|EXISTS|DEL|UNLINK|RENAME)$/;
/** As many tries as ioredis makes while a slot is split between two nodes. */
const TRY_AGAIN_DELAYS_MS = new Array<number>(16).fill(100);

/** @internal */
export function nodeRedisTransport(client: NodeRedisClient, options?: RedisStoreOptions): Transport {
  const topology = topologyOf(client);
  // Version 6 has this option, and leaves it out of `sendCommand`.
  const prefix = (client as { _keyPrefix?: Word })._keyPrefix;
  const socketClient: SocketClient = {
    call: async (name, args) => {
      requireOpen(client);
      return topology.send(name, prefix ? withKeyPrefix(name, args, String(prefix)) : args);
    },
    masters: topology.masters,
    isErrorReply,
    createSubscriber: async (events) => {
      requireOpen(client);
      return createSubscriber(await topology.node(), events);
    },
  };
  return socketTransport(socketClient, options);
}

function topologyOf(client: NodeRedisClient): Topology {
  if (typeof client?.sendCommand === 'function' && 'withTypeMapping' in client) {
    if ('masters' in client) return clusterTopology(client as unknown as Cluster);
    if ('getMasterNode' in client) return sentinelTopology(client as unknown as Sentinel);
    const node = client as unknown as Node;
    if ('duplicate' in client) {
      return { send: (name, args) => node.sendCommand([name, ...args], RAW_REPLY), node: () => node };
    }
  }
  throw new TypeError('client must come from createClient, createCluster or createSentinel of redis 5 or 6');
}

function sentinelTopology(sentinel: Sentinel): Topology {
  return {
    send: (name, args) => sentinel.sendCommand(isReadCommand(name), [name, ...args], RAW_REPLY),
    node: () => sentinel._execute(false, async (master) => master),
  };
}

function clusterTopology(cluster: Cluster): Topology {
  // Version 6 takes longer to route a command of several keys, so another command could overtake it.
  const slowestByTag = new Map<string, { name: string; answered: Promise<unknown> }>();
  return {
    send(name, args) {
      const key = args[keyRange(name, args)[0]] ?? args[0];
      const send = (): Promise<unknown> =>
        withRetries(
          () => cluster.sendCommand(key, isReadCommand(name), [name, ...args], RAW_REPLY),
          TRY_AGAIN_DELAYS_MS,
          undefined,
          (error) => /^(TRYAGAIN|CLUSTERDOWN)/.test((error as Error).message),
        );
      const tag = hashTag(String(key));
      const earlier = slowestByTag.get(tag);
      const mustWait = earlier !== undefined && earlier.name !== name;
      const reply = mustWait ? earlier.answered.then(send) : send();
      if (mustWait || TAKES_ONLY_KEYS.test(name)) {
        const forget = (): unknown => slowestByTag.get(tag) === entry && slowestByTag.delete(tag);
        const entry = { name: mustWait ? '' : name, answered: reply.then(forget, forget) };
        slowestByTag.set(tag, entry);
      }
      return reply;
    },
    masters: async () =>
      cluster.masters.map(
        (master) => async (name, args) =>
          (await cluster.nodeClient(master)).sendCommand([name, ...args], RAW_REPLY),
      ),
    // A Cluster passes each published message to all its nodes, so any one that is up will do.
    node() {
      const connected = cluster.masters.filter(({ client }) => client?.isReady);
      const candidates = connected.length > 0 ? connected : cluster.masters;
      return cluster.nodeClient(candidates[Math.floor(Math.random() * candidates.length)]);
    },
  };
}

function createSubscriber(node: Node, { onMessage, onError }: SocketEvents): SocketSubscriber {
  const subscriber = node.duplicate({
    socket: { ...node.options?.socket, reconnectStrategy: false, socketTimeout: undefined },
    clientSideCache: undefined,
    pingInterval: undefined,
  });
  subscriber.on('error', onError);
  return {
    connect: () => subscriber.connect().then(() => subscriber.unref()),
    subscribe: (channel) => subscriber.subscribe(channel, (payload) => onMessage(channel, payload)),
    unsubscribe: (channel) => subscriber.unsubscribe(channel),
    ping: () => subscriber.sendCommand(['PING']),
    disconnect: () => subscriber.isOpen && subscriber.destroy(),
  };
}

function requireOpen(client: NodeRedisClient): void {
  if (client.isOpen) return;
  const { socketTimeout, reconnectStrategy } = (client as Partial<Node>).options?.socket ?? {};
  const cause =
    '. With socket.socketTimeout and no socket.reconnectStrategy, node-redis closes it after a timeout';
  const mayHaveTimedOut = socketTimeout && reconnectStrategy === undefined;
  throw new Error(`the client is closed; call its connect() first${mayHaveTimedOut ? cause : ''}`);
}

/** Its errors have no name or code of their own, and a bundler may rename their classes. */
function isErrorReply(error: Error): boolean {
  return !('code' in error) && /^[A-Z][A-Z_]+( |$)/.test(error.message);
}

/** Where a command's keys start and end among its arguments. */
function keyRange(name: string, args: Word[]): [start: number, end: number] {
  if (name.startsWith('EVAL')) return [2, 2 + Number(args[1])];
  if (name === 'PUBLISH' || name === 'SCAN') return [0, 0];
  return [0, TAKES_ONLY_KEYS.test(name) ? args.length : 1];
}

function withKeyPrefix(name: string, args: Word[], prefix: string): Word[] {
  const [start, end] = keyRange(name, args);
  return args.map((word, index) => (index >= start && index < end ? prefix + word : word));
}
