// Turns a way of reaching Redis (a Connection: sockets, or Upstash's HTTP) into a Transport, by adding what
// all need alike: the script cache, cancellation and the shared subscription.
import { abortable } from '../../support/abort.js';
import { StoreError } from '../store-error.js';
import { hashTag } from './hash-tag.js';
import { type OpenSubscriber, Subscriptions } from './subscriptions.js';
import {
  type Command,
  type Outcome,
  type PlainCommand,
  requireReplies,
  type ScriptCall,
  type Transport,
} from './transport.js';

/** A command as Redis takes it. EVAL and EVALSHA have their script where the others have a key. */
export type WireCommand = PlainCommand;

export interface Connection {
  readonly maxPayloadBytes: number;
  sendForText(commands: WireCommand[], signal: AbortSignal | undefined): Promise<Outcome[]>;
  sendForBytes(commands: WireCommand[], signal: AbortSignal | undefined): Promise<Outcome<Uint8Array>[]>;
  /** For a Cluster, where a command without a key would go to any node: a way to send to each master. */
  masters?(): Promise<Send<string>[]>;
  openSubscriber: OpenSubscriber;
}

type Send<Text> = (commands: WireCommand[], signal: AbortSignal | undefined) => Promise<Outcome<Text>[]>;

const KEYS_PER_SCAN = 2000;
const READ_COMMAND =
  /^(M?GET|GETRANGE|STRLEN|EXISTS|TYPE|P?TTL|HM?GET|HGETALL|HLEN|HSTRLEN|[HSZ]SCAN|SMEMBERS|[SZ]CARD|ZM?SCORE|ZCOUNT|ZRANGE(BY\w+)?)$/;

export function transportOver(connection: Connection): Transport {
  const scripts = new ScriptCache();
  const subscriptions = new Subscriptions(connection.openSubscriber);
  return {
    maxPayloadBytes: connection.maxPayloadBytes,
    batch: (commands, { signal } = {}) =>
      abortable(() => scripts.run(commands, connection.sendForText, signal), signal),
    batchBytes: (commands, { signal } = {}) =>
      abortable(() => scripts.run(commands, connection.sendForBytes, signal), signal),
    scan: (pattern, { signal } = {}) => scan(connection, pattern, signal),
    subscribe: (channel, listener, { signal } = {}) => subscriptions.add(channel, listener, signal),
  };
}

async function* scan(
  connection: Connection,
  pattern: string,
  signal?: AbortSignal,
): AsyncGenerator<string[]> {
  for (const send of (await connection.masters?.()) ?? [connection.sendForText]) {
    let cursor = '0';
    do {
      const command: WireCommand = ['SCAN', cursor, 'MATCH', pattern, 'COUNT', KEYS_PER_SCAN];
      const [page] = requireReplies(await abortable(() => send([command], signal), signal));
      const [next, keys] = page as [string, string[]];
      cursor = String(next);
      yield keys;
    } while (cursor !== '0');
  }
}

/**
 * The first use of a script carries its source. Trying its digest first would save a kilobyte where the
 * server knows it, but send megabytes of arguments twice where it does not.
 */
class ScriptCache {
  readonly #digests = new Map<string, string>();

  async run<Text>(
    commands: readonly Command[],
    send: Send<Text>,
    signal: AbortSignal | undefined,
  ): Promise<Outcome<Text>[]> {
    if (commands.length === 0) return [];
    const unseen = new Set(commands.filter(isScriptCall).map(({ script }) => script));
    for (const script of unseen) {
      if (this.#digests.has(script)) unseen.delete(script);
      else this.#digests.set(script, await sha1(script));
    }
    signal?.throwIfAborted();
    const outcomes = await send(this.#toWire(commands, unseen), signal);

    const forgotten = [...outcomes.keys()].filter((index) => isUnknownScript(outcomes[index]));
    if (forgotten.length === 0) return outcomes;
    signal?.throwIfAborted();
    const resent = await send(
      forgotten.map((index) => withSource(commands[index] as ScriptCall)),
      signal,
    );
    for (const [position, index] of forgotten.entries()) outcomes[index] = resent[position];
    return outcomes;
  }

  /** Each hash tag may live on another node, so each gets the source of an unseen script once. */
  #toWire(commands: readonly Command[], unseen: Set<string>): WireCommand[] {
    const loaded = new Set<string>();
    return commands.map((command) => {
      if (!isScriptCall(command)) return command;
      const digest = this.#digests.get(command.script) as string;
      const place = digest + hashTag(command.keys[0]);
      if (!unseen.has(command.script) || loaded.has(place)) {
        return ['EVALSHA', digest, command.keys.length, ...command.keys, ...command.args];
      }
      loaded.add(place);
      return withSource(command);
    });
  }
}

/** Whether the command changes nothing, so that it may be repeated or sent to a replica. */
export function isReadCommand(name: string): boolean {
  return READ_COMMAND.test(name);
}

export function isScriptCall(command: Command): command is ScriptCall {
  return 'script' in command;
}

function withSource({ script, keys, args }: ScriptCall): WireCommand {
  return ['EVAL', script, keys.length, ...keys, ...args];
}

function isUnknownScript(outcome: unknown): boolean {
  return outcome instanceof StoreError && outcome.reason === 'NOSCRIPT';
}

async function sha1(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-1', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
