// The database behind the Upstash bridge: permissions, billing, reply encoding and a lagging replica.
import { dumpKeyspace, loadKeyspace } from './keyspace.js';
import { startRedis } from './redis-server.js';

/** Upstash's read-only tokens also lack SCAN and KEYS; whether they may run EVAL_RO is not documented. */
const READS = new Set(
  `GET MGET GETRANGE STRLEN EXISTS TYPE TTL PTTL HGET HMGET HGETALL HKEYS HLEN HSTRLEN HEXISTS HSCAN SMEMBERS
   SCARD SISMEMBER SSCAN ZCARD ZCOUNT ZSCORE ZMSCORE ZRANK ZRANGE ZRANGEBYSCORE ZRANGEBYLEX ZSCAN PING TIME`.split(
    /\s+/,
  ),
);
const UNSUPPORTED = new Set(['WATCH', 'UNWATCH', 'MULTI', 'EXEC', 'DISCARD', 'SUBSCRIBE', 'SELECT']);
const RAW_CLIENT = { protocol: 2, maxRetriesPerRequest: 0 };

export class BridgeDatabase {
  #primary;
  #replicaServer;
  #replica;
  /** Rises with each request that may have written. It is the sync token. */
  #position = 1;

  constructor(redis) {
    this.#primary = redis.connect(RAW_CLIENT);
  }

  async freezeReplica() {
    this.#replicaServer ??= await startRedis();
    this.thawReplica();
    const position = this.#position;
    await this.#replicaServer.admin.flushall();
    await loadKeyspace(this.#replicaServer.admin, await dumpKeyspace(this.#primary));
    this.#replica = { client: this.#replicaServer.connect(RAW_CLIENT), position };
  }

  thawReplica() {
    this.#replica = undefined;
  }

  async close() {
    this.#primary.disconnect();
    await this.#replicaServer?.stop();
  }

  /** `answers` has `{ result }` or `{ error }` for each command, or is one `{ error }` for a failed MULTI. */
  async run(requested, { readOnly, atomic, base64, syncToken }) {
    // Upper case keeps ioredis from reshaping replies, as it does for `hgetall`.
    const commands = requested.map(([name, ...args]) => [name.toUpperCase(), ...args]);
    const onlyReads = commands.every(([name]) => READS.has(name));
    const replica = onlyReads && !(Number(syncToken) > this.#replica?.position) ? this.#replica : undefined;
    const client = replica?.client ?? this.#primary;
    const refusals = commands.map(([name]) => refusalOf(name, readOnly));
    let results;
    if (!atomic)
      results = await Promise.all(commands.map((command, i) => refusals[i] ?? runBilled(client, command)));
    else results = refusals.find(Boolean) ?? (await runAtomically(client, commands));
    if (!onlyReads) this.#position++;

    const toAnswer = ({ reply }) =>
      reply instanceof Error ? { error: reply.message } : { result: encode(reply, base64) };
    return {
      answers: Array.isArray(results) ? results.map(toAnswer) : toAnswer(results),
      billed: [results].flat().reduce((sum, { billed }) => sum + billed, 0),
      syncToken: String(replica?.position ?? this.#position),
    };
  }
}

function refusalOf(name, readOnly) {
  const refused = (message) => ({ reply: new Error(message), billed: 0 });
  if (UNSUPPORTED.has(name)) return refused(`ERR Command is not available: '${name}'`);
  if (readOnly && !READS.has(name)) {
    return refused(`NOPERM this user has no permissions to run the '${name.toLowerCase()}' command`);
  }
}

/** Redis's own errors become replies; a lost connection stays an error, and ends as status 500. */
function keepRefusal(error) {
  if (error.name !== 'ReplyError') throw error;
  return error;
}

/** A script bills each call that it makes. Redis counts those, and MULTI keeps other clients out of the count. */
async function runBilled(client, [name, ...args]) {
  if (!name.startsWith('EVAL'))
    return { reply: await client.callBuffer(name, args).catch(keepRefusal), billed: 1 };
  const results = await runAtomically(client, [
    ['INFO', 'stats'],
    [name, ...args],
    ['INFO', 'stats'],
  ]);
  if (!Array.isArray(results)) return results;
  const processed = ({ reply }) => Number(/total_commands_processed:(\d+)/.exec(reply)[1]);
  return { reply: results[1].reply, billed: Math.max(1, processed(results[2]) - processed(results[0]) - 1) };
}

async function runAtomically(client, commands) {
  const sent = [['MULTI'], ...commands, ['EXEC']].map(([name, ...args]) =>
    client.callBuffer(name, args).catch(keepRefusal),
  );
  const replies = await Promise.all(sent);
  const refused = replies.find((reply) => reply instanceof Error);
  return refused ? { reply: refused, billed: 0 } : replies.at(-1).map((reply) => ({ reply, billed: 1 }));
}

function encode(reply, base64) {
  if (Array.isArray(reply)) return reply.map((item) => encode(item, base64));
  if (!Buffer.isBuffer(reply)) return reply;
  const isOk = reply.length === 2 && reply.toString() === 'OK';
  return reply.toString(base64 && !isOk ? 'base64' : 'utf8');
}
