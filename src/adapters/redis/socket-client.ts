// The seam for a Redis client that speaks RESP over a socket. A client's folder implements `SocketClient`,
// and this file adds what they all need: reply shapes, error wording, and noticing a silent connection.
import { Buffer } from 'node:buffer';
import {
  MAX_TIMER_MS,
  type OptionNames,
  requireInteger,
  requireKnownOptions,
} from '../../support/options.js';
import { refusal, StoreError } from '../store-error.js';
import { transportOver, type WireCommand } from './connection.js';
import type { OpenSubscriber, Subscriber } from './subscriptions.js';
import type { Argument, Outcome, Reply, Transport } from './transport.js';

export interface RedisStoreOptions {
  /** How long Redis may leave a command, or the subscriber's heartbeat, unanswered. Default 15,000. */
  timeoutMs?: number;
}

/** @internal */
export interface SocketClient {
  /**
   * Sends one command, and gives its reply with every string as a Buffer, in RESP2's or RESP3's shape.
   * Commands with one hash tag must be written in the order of the calls.
   */
  call(name: string, args: (string | Buffer)[]): Promise<unknown>;
  /** On a Cluster, as `call` for each master. */
  masters?(): Promise<SocketClient['call'][]>;
  /** Whether this is Redis's answer, as opposed to a failure to get one. */
  isErrorReply(error: Error): boolean;
  /** Makes a second connection to the same data, not yet connected, that never reconnects by itself. */
  createSubscriber(events: SocketEvents): Promise<SocketSubscriber>;
}

/** @internal */
export interface SocketEvents {
  onMessage(channel: string, payload: string): void;
  onError(error: unknown): void;
}

/** @internal */
export interface SocketSubscriber extends Subscriber {
  /** Once connected, the socket must not keep the process alive. */
  connect(): Promise<unknown>;
  ping(): Promise<unknown>;
  disconnect(): void;
}

type Decode<Text> = (bytes: Buffer) => Text;

const OPTIONS: OptionNames<RedisStoreOptions> = { timeoutMs: true };
const DEFAULT_TIMEOUT_MS = 15_000;
/** Silence is counted in ticks, not read from the clock, so a blocked event loop does not pass for it. */
const TICKS_PER_TIMEOUT = 3;

/** @internal */
export function socketTransport(client: SocketClient, options: RedisStoreOptions = {}): Transport {
  requireKnownOptions(options, OPTIONS);
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  requireInteger('timeoutMs', timeoutMs, 1, MAX_TIMER_MS);
  const session = new SocketSession(client, timeoutMs);
  return transportOver({
    maxPayloadBytes: Number.POSITIVE_INFINITY,
    sendForText: (commands) => session.sendAll(commands, (bytes) => bytes.toString()),
    sendForBytes: (commands) => session.sendAll<Uint8Array>(commands, (bytes) => bytes),
    masters: client.masters && (() => session.masters()),
    openSubscriber: session.openSubscriber,
  });
}

class SocketSession {
  readonly #client: SocketClient;
  readonly #timeoutMs: number;

  constructor(client: SocketClient, timeoutMs: number) {
    this.#client = client;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Every command is written before any reply is awaited, which is one round trip to each node. A client's own
   * pipeline would do no better, and on a Cluster it is confined to one node and fails whole on a moved slot.
   * Each reply restarts the timeout, so a long batch on a slow line is not cut off.
   */
  sendAll<Text>(
    commands: WireCommand[],
    decode: Decode<Text>,
    call = this.#client.call,
  ): Promise<Outcome<Text>[]> {
    return new Promise((resolve) => {
      const outcomes = new Array<Outcome<Text> | undefined>(commands.length);
      let unanswered = commands.length;
      const finish = (): void => {
        watch.stop();
        resolve(commands.map(([name], i) => (outcomes[i] === undefined ? this.#timeout(name) : outcomes[i])));
      };
      const watch = watchForSilence(this.#timeoutMs, finish);
      commands.forEach(async (command, index) => {
        const [name, ...args] = command;
        try {
          outcomes[index] = toReply(command, await call(name, args.map(toSocketArgument)), decode);
        } catch (error) {
          outcomes[index] = this.#toStoreError(name, error);
        }
        watch.onSound();
        if (--unanswered === 0) finish();
      });
    });
  }

  async masters(): Promise<((commands: WireCommand[]) => Promise<Outcome[]>)[]> {
    const calls = await this.#client
      .masters?.()
      .catch((error) => Promise.reject(this.#toStoreError('SCAN', error)));
    if (!calls?.length) throw this.#toStoreError('SCAN', new Error('no master of the Cluster is known'));
    return calls.map((call) => (commands) => this.sendAll(commands, String, call));
  }

  /** A subscriber sends nothing of its own, so only a heartbeat can tell a quiet channel from a dead socket. */
  readonly openSubscriber: OpenSubscriber = async ({ onMessage, onEnd }, signal) => {
    signal.throwIfAborted();
    let heartbeat = (): void => {};
    const watch = watchForSilence(
      this.#timeoutMs,
      () => onEnd(this.#timeout('SUBSCRIBE')),
      () => heartbeat(),
    );
    signal.addEventListener('abort', watch.stop);
    const answered = <Result>(request: Promise<Result>): Promise<Result> =>
      request.finally(watch.onSound).catch((error) => Promise.reject(this.#toStoreError('SUBSCRIBE', error)));

    const onError = (error: unknown): void => onEnd(this.#toStoreError('SUBSCRIBE', error));
    const socket = await answered(this.#client.createSubscriber({ onMessage, onError }));
    signal.throwIfAborted();
    signal.addEventListener('abort', () => socket.disconnect());
    await answered(socket.connect());
    // A user who may not PING gets a refusal, which proves the connection just as well.
    heartbeat = () =>
      void answered(socket.ping()).catch((error: StoreError) => error.outcome === 'refused' || onEnd(error));
    return {
      subscribe: (channel) => answered(socket.subscribe(channel)),
      unsubscribe: (channel) => answered(socket.unsubscribe(channel)),
    };
  };

  #timeout(commandName: string): StoreError {
    const message = `Redis did not answer ${commandName.toUpperCase()} in ${this.#timeoutMs} ms`;
    return new StoreError('unknown', 'TIMEOUT', message);
  }

  #toStoreError(commandName: string, thrown: unknown): StoreError {
    const error = thrown as Error & { code?: string };
    if (this.#client.isErrorReply(error)) return refusal(commandName, error.message);
    // Some errors have no message: Node's for a host whose every address refused, and node-redis's timeout.
    const detail = error.message || error.code || error.constructor.name;
    const reason = /timed out|timeout/i.test(detail) ? 'TIMEOUT' : 'NETWORK';
    return new StoreError('unknown', reason, `Redis did not answer ${commandName.toUpperCase()}: ${detail}`);
  }
}

/** Calls `onSilence` once `limitMs`, and at most a third more, have passed with no call of `onSound`. */
function watchForSilence(
  limitMs: number,
  onSilence: () => void,
  onTick?: () => void,
): { onSound(): void; stop(): void } {
  let silentTicks = 0;
  const timer = setInterval(() => {
    if (silentTicks++ < TICKS_PER_TIMEOUT) onTick?.();
    else onSilence();
  }, limitMs / TICKS_PER_TIMEOUT);
  // The caller's own client decides how long the process lives.
  timer.unref?.();
  return { onSound: () => (silentTicks = 0), stop: () => clearInterval(timer) };
}

/** ioredis would send a plain Uint8Array as the text "65,66", and node-redis takes no number. */
function toSocketArgument(argument: Argument): string | Buffer {
  if (typeof argument !== 'object') return String(argument);
  return Buffer.from(argument.buffer, argument.byteOffset, argument.byteLength);
}

/** RESP3 gives scores as numbers, and members with their scores as pairs. */
function toReply<Text>(command: WireCommand, reply: unknown, decode: Decode<Text>): Reply<Text> {
  if (!hasScores(command)) return toResp2(reply, decode);
  const withTextScores = (value: unknown): unknown =>
    value === null || value instanceof Buffer ? value : Buffer.from(String(value));
  return toResp2(Array.isArray(reply) ? reply.flat().map(withTextScores) : withTextScores(reply), decode);
}

function hasScores(command: WireCommand): boolean {
  return /^ZM?SCORE$/i.test(command[0]) || (/^Z/i.test(command[0]) && command.includes('WITHSCORES', 2));
}

/** Strings were asked for as Buffers, so a JavaScript string here is an integer under ioredis's `stringNumbers`. */
function toResp2<Text>(reply: unknown, decode: Decode<Text>): Reply<Text> {
  if (reply instanceof Buffer) return decode(reply);
  if (reply === null) return null;
  if (typeof reply !== 'object') return Number(reply);
  if (Array.isArray(reply)) return reply.map((item) => toResp2(item, decode));
  return Object.entries(reply).flatMap(([field, value]) => [
    decode(Buffer.from(field)),
    toResp2(value, decode),
  ]);
}
