import { Buffer } from 'node:buffer';
import { transportOver, type WireCommand } from '../redis/connection.js';
import type { Argument, Outcome, Reply, Transport } from '../redis/transport.js';
import { type IoredisClient, requireIoredisClient, toStoreError } from './client.js';
import { listenOverIoredis } from './listen.js';

type Decode<Text> = (bytes: Buffer) => Text;
type CommandMethods = Record<string, (args: (string | number | Buffer)[]) => Promise<unknown>>;

const asText: Decode<string> = (bytes) => bytes.toString();
const asBytes: Decode<Uint8Array> = (bytes) => bytes;

export function ioredisTransport(client: IoredisClient): Transport {
  requireIoredisClient(client, 'client');
  return transportOver({
    maxPayloadBytes: Number.POSITIVE_INFINITY,
    sendForText: (commands) => sendAll(client, commands, asText),
    sendForBytes: (commands) => sendAll(client, commands, asBytes),
    listen: (channel, events) => listenOverIoredis(client, channel, events),
  });
}

/**
 * Every command is written before any reply is awaited, which is one round trip to each node. An ioredis
 * pipeline would do no better, and on a Cluster it is confined to one node and fails whole on a moved slot.
 */
function sendAll<Text>(
  client: IoredisClient,
  commands: WireCommand[],
  decode: Decode<Text>,
): Promise<Outcome<Text>[]> {
  return Promise.all(
    commands.map((command) =>
      call(client, command).then(
        (reply) => toReply(command, reply, decode),
        (error) => toStoreError(command[0], error),
      ),
    ),
  );
}

/** By the command's own method: in version 5, `callBuffer` loses the command's name under auto-pipelining. */
function call(client: IoredisClient, [name, ...args]: WireCommand): Promise<unknown> {
  return (client as unknown as CommandMethods)[`${name.toLowerCase()}Buffer`](args.map(toIoredisArgument));
}

/** ioredis would send a plain Uint8Array as the text "65,66". */
function toIoredisArgument(argument: Argument): string | number | Buffer {
  if (typeof argument !== 'object') return argument;
  return Buffer.from(argument.buffer, argument.byteOffset, argument.byteLength);
}

/** Undoes what the options `stringNumbers` and `replyMapping: 'resp3'` do to a reply. */
function toReply<Text>(command: WireCommand, reply: unknown, decode: Decode<Text>): Reply<Text> {
  if (!hasScores(command)) return toResp2(reply, decode);
  const withTextScores = (value: unknown): unknown =>
    value === null || value instanceof Buffer ? value : Buffer.from(String(value));
  return toResp2(Array.isArray(reply) ? reply.flat().map(withTextScores) : withTextScores(reply), decode);
}

function hasScores(command: WireCommand): boolean {
  return /^ZM?SCORE$/i.test(command[0]) || (/^Z/i.test(command[0]) && command.includes('WITHSCORES', 2));
}

/** Strings were asked for as Buffers, so a JavaScript string here can only be an integer. */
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
