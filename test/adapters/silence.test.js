// Connections that stay open and carry nothing, as after a NAT or a load balancer has forgotten them.
import * as nodeRedis6 from 'redis';
import * as nodeRedis5 from 'redis5';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { nodeRedisStore } from '../../dist/node-redis.js';
import { startAcor } from '../cli/run-acor.js';
import { httpClient } from '../server/clients.js';
import { openUnpolled } from '../support/every-operation.js';
import { startRedisProxy } from '../support/redis-proxy.js';
import { startRedis } from '../support/redis-server.js';
import { connectNodeRedis } from '../support/transports.js';
import { waitUntil } from '../support/wait.js';

const QUICK = { timeoutMs: 600 };
let redis;
let proxy;
let writer;
beforeAll(async () => {
  redis = await startRedis();
  proxy = await startRedisProxy(redis);
});
beforeEach(async () => {
  await redis.admin.flushall();
  writer = await openUnpolled({ store: ioredisStore(redis.admin), shardCount: 2 });
  await writer.update({ add: ['spam'] });
});
afterAll(async () => {
  await proxy?.stop();
  await redis?.stop();
});

async function overNodeRedis() {
  const client = await connectNodeRedis({ host: redis.host, port: proxy.port });
  onTestFinished(() => client.destroy());
  return nodeRedisStore(client, QUICK);
}

test.each([
  ['ioredis', () => ioredisStore(redis.connect({ port: proxy.port }), QUICK)],
  ['node-redis', overNodeRedis],
])('%s: a reader that never polls reports the silence, and its subscriber reconnects', async (_, toStore) => {
  const store = await toStore();
  const reader = await openUnpolled({ store, readOnly: true });
  const events = [];
  const subscription = await store.transport.subscribe('channel', {
    onInterrupt: ({ reason }) => events.push(reason),
    onResume: () => events.push('resumed'),
  });
  onTestFinished(() => subscription.close());
  proxy.silence();
  const error = await waitUntil(() => reader.status().lastError, 'an error');
  expect(error).toMatchObject({ code: 'UNAVAILABLE', message: expect.stringContaining('600 ms') });
  expect(reader.find('spam')).toEqual(['spam']);
  await waitUntil(() => events.includes('resumed'));
  expect(events[0]).toBe('TIMEOUT');
});

test("with ioredis's socketTimeout, the reader catches up by itself", async () => {
  const store = ioredisStore(redis.connect({ port: proxy.port, socketTimeout: 600 }), QUICK);
  const reader = await openUnpolled({ store, readOnly: true });
  proxy.silence();
  await writer.update({ add: ['scam'] });
  await waitUntil(() => reader.size === 2 && !reader.status().lastError, 'the new version');
});

test.each([
  [5, nodeRedis5],
  [6, nodeRedis6],
])(
  "with node-redis %i's socketTimeout, the reader catches up, or is told to set reconnectStrategy",
  async (_, library) => {
    const follow = async (extra) => {
      const socket = { host: redis.host, port: proxy.port, socketTimeout: 600, ...extra };
      const client = await connectNodeRedis(redis, library, { socket, pingInterval: 200 });
      onTestFinished(() => client.isOpen && client.destroy());
      return openUnpolled({ store: nodeRedisStore(client, QUICK), readOnly: true });
    };
    const [reconnecting, closing] = [await follow({ reconnectStrategy: 100 }), await follow()];
    proxy.silence();
    await writer.update({ add: ['scam'] });
    await waitUntil(() => reconnecting.size === 2 && !reconnecting.status().lastError, 'the new version');
    await waitUntil(() => closing.status().lastError?.message.includes('reconnectStrategy'), 'the advice');
  },
);

test('acor serve reconnects and catches up', async () => {
  const address = `${redis.host}:${proxy.port}`;
  const server = startAcor(['serve', '--addr', address, '--name', 'words', '--timeout', '1s', '--http', '0']);
  const { call } = httpClient(JSON.parse(await server.line(0)).http);
  const find = async () => (await call('VersionedFind', { input: 'spam scam' })).body.matches;
  expect(await find()).toEqual(['spam']);
  proxy.silence();
  await writer.update({ add: ['scam'] });
  await waitUntil(async () => (await find()).includes('scam'), 'the new version');
});

test.each([{ timeoutMs: 0 }, { timeout: 5 }])('a store refuses the options %j', (options) => {
  expect(() => ioredisStore(redis.admin, options)).toThrow(Object.keys(options)[0]);
});

test('nodeRedisStore names a client that is of another library, or not connected', async () => {
  expect(() => nodeRedisStore(redis.admin)).toThrow('createClient');
  const client = await connectNodeRedis(redis);
  client.destroy();
  await expect(openUnpolled({ store: nodeRedisStore(client) })).rejects.toThrow('connect()');
});
