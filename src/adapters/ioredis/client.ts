// What is used of an ioredis client, and how its errors read. Described by shape, so that versions 5 and 6
// both fit and this package never loads a copy of ioredis other than the caller's.
import { refusal, StoreError } from '../store-error.js';

/** An ioredis `Redis` (standalone or Sentinel) or `Cluster`, version 5 or 6. */
export interface IoredisClient {
  readonly isCluster: boolean;
  readonly status: string;
  duplicate(): unknown;
}

/** @internal */
export interface RedisNode extends IoredisClient {
  readonly stream?: { unref(): void };
  duplicate(options?: object): RedisNode;
  connect(): Promise<void>;
  disconnect(): void;
  subscribe(channel: string): Promise<unknown>;
  on(event: 'message', listener: (channel: string, payload: string) => void): unknown;
  on(event: 'error', listener: (error: unknown) => void): unknown;
  on(event: 'end', listener: () => void): unknown;
}

/** @internal */
export interface RedisCluster extends IoredisClient {
  nodes(role: 'all'): RedisNode[];
  ping(): Promise<unknown>;
}

/** @internal */
export function requireIoredisClient(client: IoredisClient, name: string): void {
  if (typeof client?.duplicate !== 'function' || !('mgetBuffer' in client)) {
    throw new TypeError(`${name} must be an ioredis Redis or Cluster instance`);
  }
}

/** @internal */
export function toStoreError(commandName: string, error: unknown): StoreError {
  const { name, message } = error as Error;
  if (name === 'ReplyError') return refusal(commandName, message);
  const reason = /timed out|timeout/i.test(message) ? 'TIMEOUT' : 'NETWORK';
  return new StoreError('unknown', reason, `Redis did not answer ${commandName.toUpperCase()}: ${message}`);
}
