// What the Redis protocols need from a client. Keys and Lua are written once over this. A client does not
// implement it, but gets it from `socketTransport` or `transportOver`.
import { StoreError } from '../store-error.js';

/** The most words in one command, its name included, that ElastiCache Serverless takes. */
export const MAX_ARGUMENTS = 3999;

/** Bytes must be valid UTF-8, since Upstash carries arguments as JSON text. */
export type Argument = string | number | Uint8Array;

/** A command is routed by its first key (or its channel). All its keys must share one hash tag. */
export type PlainCommand = readonly [name: string, key: string, ...rest: Argument[]];

/**
 * Lua, sent by EVALSHA and sent again in full where the server has lost it. List every key in `keys`, at
 * least one. Pass a channel in `args`: a client's key prefix alters keys but not subscriptions.
 */
export interface ScriptCall {
  readonly script: string;
  readonly keys: readonly string[];
  readonly args: readonly Argument[];
}

export type Command = PlainCommand | ScriptCall;

/** RESP2's shapes on every client: a hash is a flat array, a score is text, and nil is `null`. */
export type Reply<Text = string> = Text | number | null | Reply<Text>[];

/** One command's reply, or why it has none. */
export type Outcome<Text = string> = Reply<Text> | StoreError;

export interface CallOptions {
  /** Rejects the call at once with the signal's reason. What was already sent may still run. */
  signal?: AbortSignal;
}

export interface SubscriptionListener {
  onMessage(payload: string): void;
  /** Listening again after a gap, in which messages may have been lost. */
  onResume?(): void;
  /** The subscription was lost (`wasListening`), or an attempt to make it failed. Another attempt follows. */
  onInterrupt?(error: StoreError, wasListening: boolean): void;
}

export interface Subscription {
  /** False during a gap. */
  readonly listening: boolean;
  /** No listener is called afterwards. */
  close(): void;
}

/**
 * Any command may run twice: ioredis resends what a broken connection left unanswered. So a command that was
 * refused may still have run on an earlier attempt.
 */
export interface Transport {
  /**
   * The most bytes of values to ask for in one batch, and to put in one command, with the
   * transport's own encoding already allowed for. Larger batches of arguments are split by the transport;
   * replies cannot be, and fail with the reason `TOO_LARGE`. `Infinity` where there is no cap.
   */
  readonly maxPayloadBytes: number;

  /**
   * Sends commands together: one HTTP request, or one round trip to each node. Not atomic. Plain commands
   * with one hash tag run in order, but a script that had to be sent again runs after the rest, so never
   * batch a command with a script that it depends on. Rejects only when aborted: a failure of the whole
   * request is the outcome of each command in it.
   */
  batch(commands: readonly Command[], options?: CallOptions): Promise<Outcome[]>;

  /** As `batch`, with every string in a reply as the exact bytes stored. */
  batchBytes(commands: readonly Command[], options?: CallOptions): Promise<Outcome<Uint8Array>[]>;

  /**
   * The keys that fit a pattern with a hash tag, a page at a time, each with the client's key prefix. It is a plain SCAN:
   * inside a script, that has hung Dragonfly, and neither Upstash nor ElastiCache Serverless documents it.
   */
  scan(pattern: string, options?: CallOptions): AsyncIterable<string[]>;

  /**
   * Listens until closed, on a connection that all channels share and that reconnects with backoff.
   * Resolves once the first attempt has been confirmed or
   * has failed (see `listening`), so a store that forbids SUBSCRIBE is still usable by polling. `signal`
   * covers only that wait.
   */
  subscribe(channel: string, listener: SubscriptionListener, options?: CallOptions): Promise<Subscription>;
}

/** The replies of a batch, or its first failure thrown. */
export function requireReplies<Text>(outcomes: Outcome<Text>[]): Reply<Text>[] {
  for (const outcome of outcomes) if (outcome instanceof StoreError) throw outcome;
  return outcomes as Reply<Text>[];
}

/** Runs one command and throws its failure. */
export async function send(transport: Transport, command: Command, options?: CallOptions): Promise<Reply> {
  return requireReplies(await transport.batch([command], options))[0];
}
