import { inspect } from 'node:util';
import { Redis } from 'ioredis';
import { Redis as Redis5 } from 'ioredis5';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { ioredisTransport } from '../../dist/adapters/ioredis/transport.js';
import { send } from '../../dist/adapters/redis/transport.js';
import { refusal } from '../../dist/adapters/store-error.js';
import { startRedisProxy } from '../support/redis-proxy.js';
import { startRedis } from '../support/redis-server.js';
import { waitUntil } from '../support/wait.js';

let redis;
let proxy;
beforeAll(async () => {
  redis = await startRedis({ password: 'secret-of-default' });
  proxy = await startRedisProxy(redis);
});
afterEach(() => redis.admin.flushall());
afterAll(async () => {
  await proxy?.stop();
  await redis?.stop();
});

test.each([undefined, 'redis://localhost', { url: 'https://example.test' }, { duplicate() {} }])(
  'refuses %j as a client',
  (client) => expect(() => ioredisTransport(client)).toThrow(/client must be an ioredis/),
);

test("cuts the arguments out of Redis's own errors", () => {
  const { message } = refusal('eval', "ERR unknown command 'eval', with args beginning with: 'private'");
  expect(message).toBe("Redis refused EVAL: ERR unknown command 'eval'");
});

describe.each([
  ['ioredis 6', Redis],
  ['ioredis 5', Redis5],
])('%s', (_, Client) => {
  const connect = (options) => ioredisTransport(redis.connect(options, Client));

  test('a lost reply is an unknown outcome where the client does not resend', async () => {
    proxy.cutNext('reply', 'counter');
    const [outcome] = await connect({ port: proxy.port, maxRetriesPerRequest: 0 }).batch([
      ['INCR', 'counter'],
    ]);
    expect(outcome).toMatchObject({ code: 'UNAVAILABLE', outcome: 'unknown', reason: 'NETWORK' });
    expect(await redis.admin.get('counter')).toBe('1');
  });

  test('with default settings a command whose reply is lost runs twice', async () => {
    proxy.cutNext('reply', 'counter');
    expect(await send(connect({ port: proxy.port }), ['INCR', 'counter'])).toBe(2);
  });

  test('a wrong password is refused and appears nowhere in the error', async () => {
    const transport = connect({ password: 'secret-but-wrong', retryStrategy: () => null });
    const errors = await transport.batch([['GET', 'key']]);
    const subscription = await transport.subscribe('channel', { onInterrupt: (error) => errors.push(error) });
    subscription.close();
    expect(errors.map(({ reason }) => reason)).toEqual(['WRONGPASS', 'WRONGPASS']);
    expect(inspect(errors, { depth: null, showHidden: true })).not.toContain('secret');
  });

  test('keyPrefix applies to the keys of commands and scripts', async () => {
    const transport = connect({ keyPrefix: 'app:' });
    await send(transport, { script: "return redis.call('SET', KEYS[1], 1)", keys: ['script'], args: [] });
    await transport.batch([
      ['SET', 'old', 1],
      ['RENAME', 'old', 'new'],
    ]);
    expect((await redis.admin.keys('*')).sort()).toEqual(['app:new', 'app:script']);
  });

  test('a forbidden subscription resolves as not listening, and begins once it is allowed', async () => {
    const user = await redis.addUser('reader', ['~*', '+@all', 'resetchannels']);
    const errors = [];
    const subscription = await connect(user).subscribe('channel', {
      onInterrupt: (error) => errors.push(error),
    });
    expect(subscription.listening).toBe(false);
    expect(errors[0]).toMatchObject({ outcome: 'refused', reason: 'NOPERM' });
    await redis.admin.call('ACL', 'SETUSER', 'reader', '&channel');
    await waitUntil(() => subscription.listening);
    subscription.close();
  });

  test('a subscription outlives a restart even if the client is set never to reconnect', async () => {
    const events = [];
    const subscription = await connect({ retryStrategy: () => null, enableOfflineQueue: false }).subscribe(
      'channel',
      {
        onMessage: (payload) => events.push(payload),
        onResume: () => events.push('resumed'),
      },
    );
    await redis.restart();
    await waitUntil(() => events.includes('resumed'));
    await redis.admin.publish('channel', 'hello');
    await waitUntil(() => events.includes('hello'));
    subscription.close();
    expect(events).toEqual(['resumed', 'hello']);
  });
});
