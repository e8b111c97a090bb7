// Upstash's REST protocol in front of a real Redis, written from Upstash's documentation and its client's
// source. It is not Upstash: what the hosted service does beyond those is not tested by it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST, startRedis } from './redis-server.js';
import { BridgeDatabase } from './upstash-database.js';

const CORS_HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-allow-methods': 'GET, POST, PUT, HEAD, OPTIONS',
  'access-control-expose-headers': 'upstash-sync-token',
};

/**
 * Options: `redis` (a started server; by default the bridge starts and stops its own) and `maxBytes`.
 *
 * On the result:
 * - `url`, `token`, `readOnlyToken`, `credentials`, `readOnlyCredentials`, `redis`, `stop()`.
 * - `stats`: `{ requests, billedCommands, commands, largestRequest, largestReply, overCap }`, and
 *   `resetStats()`. `commands` holds the names sent; `billedCommands` adds the calls that scripts make.
 * - `latencyMs` delays every answer.
 * - `intercept = async ({ path, commands, headers, number }) => fault` may wait, and may return `'drop-request'`
 *   (Redis never sees it), `'drop-reply'` (Redis runs it), or `{ status, body }` to answer in Redis's place.
 *   `number` counts from 1 since `resetStats()`.
 * - `await freezeReplica()` sends plain reads to a copy of the data as it is now, unless their sync token is
 *   newer than the copy; `thawReplica()` ends that.
 * - `endSubscriptions()`, `subscriptionCount`, and `readOnlyMaySubscribe` (default false).
 */
export async function startUpstashBridge({ redis, maxBytes = 10 * 1024 * 1024 } = {}) {
  const bridge = new UpstashBridge(redis ?? (await startRedis()), redis === undefined, maxBytes);
  await bridge.listen();
  return bridge;
}

class UpstashBridge {
  token = 'bridge-full-token';
  readOnlyToken = 'bridge-read-only-token';
  readOnlyMaySubscribe = false;
  latencyMs = 0;
  intercept;
  #ownsRedis;
  #database;
  #subscriptions = new Set();
  #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => this.#answer(response, 500, { error: error.message }));
  });

  constructor(redis, ownsRedis, maxBytes) {
    this.redis = redis;
    this.maxBytes = maxBytes;
    this.#ownsRedis = ownsRedis;
    this.#database = new BridgeDatabase(redis);
    this.resetStats();
  }

  get credentials() {
    return { url: this.url, token: this.token };
  }

  get readOnlyCredentials() {
    return { url: this.url, token: this.readOnlyToken };
  }

  get subscriptionCount() {
    return this.#subscriptions.size;
  }

  async listen() {
    // On a loaded machine the default of five seconds closes a connection just as a client reuses it.
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, HOST), 'listening');
    this.url = `http://${HOST}:${this.#server.address().port}`;
  }

  resetStats() {
    this.stats = {
      requests: 0,
      billedCommands: 0,
      commands: [],
      largestRequest: 0,
      largestReply: 0,
      overCap: 0,
    };
  }

  freezeReplica() {
    return this.#database.freezeReplica();
  }

  thawReplica() {
    this.#database.thawReplica();
  }

  endSubscriptions() {
    for (const response of this.#subscriptions) response.end();
  }

  async stop() {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
    await this.#database.close();
    if (this.#ownsRedis) await this.redis.stop();
  }

  async #serve(request, response) {
    const { method, headers } = request;
    if (method === 'OPTIONS') {
      const allowed = { 'access-control-allow-headers': headers['access-control-request-headers'] ?? '' };
      return response.writeHead(204, { ...CORS_HEADERS, ...allowed }).end();
    }
    const { stats } = this;
    const number = ++stats.requests;
    const body = await buffer(request);
    stats.largestRequest = Math.max(stats.largestRequest, body.length);
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    if (!['GET', 'POST', 'PUT', 'HEAD'].includes(method)) {
      return this.#answer(response, 405, { error: 'Method Not Allowed' });
    }
    const readOnly = headers.authorization === `Bearer ${this.readOnlyToken}`;
    if (!readOnly && headers.authorization !== `Bearer ${this.token}`) {
      return this.#answer(response, 401, { error: 'WRONGPASS invalid or missing auth token' });
    }
    if (body.length > this.maxBytes) return this.#refuseSize(response, body.length);

    const path = request.url.split('?')[0];
    const commands = parseCommands(path, body);
    if (!commands) return this.#answer(response, 400, { error: 'ERR failed to parse command' });
    const fault = await this.intercept?.({ path, commands, headers, number });
    if (fault === 'drop-request') return response.destroy();
    if (fault?.status) return this.#answer(response, fault.status, fault.body ?? '');
    for (const [name] of commands) stats.commands.push(name.toUpperCase());
    if (/^\/p?subscribe\//.test(path)) return this.#subscribe(response, commands[0], readOnly);

    const { answers, billed, syncToken } = await this.#database.run(commands, {
      readOnly,
      atomic: path === '/multi-exec',
      base64: headers['upstash-encoding'] === 'base64',
      syncToken: headers['upstash-sync-token'],
    });
    stats.billedCommands += billed;
    if (fault === 'drop-reply') return response.destroy();
    const answer = isBatch(path) ? answers : answers[0];
    const text = JSON.stringify(answer);
    const size = Buffer.byteLength(text);
    stats.largestReply = Math.max(stats.largestReply, size);
    if (size > this.maxBytes) return this.#refuseSize(response, size);
    this.#answer(response, answer.error ? 400 : 200, text, { 'upstash-sync-token': syncToken });
  }

  async #subscribe(response, [command, channel], readOnly) {
    if (readOnly && !this.readOnlyMaySubscribe) {
      const error = "NOPERM this user has no permissions to run the 'subscribe' command";
      return this.#answer(response, 400, { error });
    }
    this.stats.billedCommands++;
    const subscriber = this.redis.connect({ protocol: 2, retryStrategy: () => null });
    const emit = (...fields) => response.writableEnded || response.write(`data: ${fields.join(',')}\n\n`);
    response.on('close', () => {
      this.#subscriptions.delete(response);
      subscriber.disconnect();
    });
    subscriber.on('end', () => response.end());
    subscriber.on('message', (_, payload) => emit('message', channel, payload));
    subscriber.on('pmessage', (...fields) => emit('pmessage', ...fields));
    await subscriber[command](channel);
    if (response.destroyed) return subscriber.disconnect();
    this.#subscriptions.add(response);
    response.writeHead(200, { ...CORS_HEADERS, 'content-type': 'text/event-stream' });
    emit(command, channel, 1);
  }

  #refuseSize(response, size) {
    this.stats.overCap++;
    const error = `ERR max request size exceeded. Limit: ${this.maxBytes} bytes, Actual: ${size} bytes.`;
    this.#answer(response, 400, { error });
  }

  #answer(response, status, body, headers = {}) {
    if (response.headersSent) return response.destroy();
    response.writeHead(status, { ...CORS_HEADERS, 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }
}

function isBatch(path) {
  return path === '/pipeline' || path === '/multi-exec';
}

/** Commands come as a JSON body, or as the segments of the path. Undefined if they are malformed. */
function parseCommands(path, body) {
  if (path !== '/' && !isBatch(path)) return [path.slice(1).split('/').map(decodeURIComponent)];
  try {
    const commands = isBatch(path) ? JSON.parse(body) : [JSON.parse(body)];
    const isCommand = (command) => command.length > 0 && command.every((part) => typeof part !== 'object');
    return commands.length > 0 && commands.every(isCommand)
      ? commands.map((parts) => parts.map(String))
      : undefined;
  } catch {
    return undefined;
  }
}
