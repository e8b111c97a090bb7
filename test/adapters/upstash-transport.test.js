import { inspect } from 'node:util';
import { Redis } from '@upstash/redis';
import { Redis as Redis135 } from 'upstash-redis-1.35';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { send } from '../../dist/adapters/redis/transport.js';
import { upstashTransport } from '../../dist/adapters/upstash/transport.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';

const CAP = 100_000;
let bridge;
let transport;

beforeAll(async () => {
  bridge = await startUpstashBridge({ maxBytes: CAP });
});
beforeEach(async () => {
  transport = upstashTransport(bridge.credentials, { maxRequestBytes: CAP });
  bridge.intercept = undefined;
  bridge.thawReplica();
  bridge.resetStats();
  await bridge.redis.admin.flushall();
});
afterAll(() => bridge?.stop());

describe('settings', () => {
  test.each([
    [undefined, /client or \{ url, token \}/],
    [{ token: 'secret' }, /^url/],
    [{ url: 'rediss://default:secret@example.test:6379', token: 'secret' }, /^url/],
    [{ url: 'https://default:secret@example.test', token: 'secret' }, /^url/],
    [{ url: 'https://example.test?_token=secret', token: 'secret' }, /^url/],
    [{ url: 'https://example.test' }, /^token/],
    [{ url: 'https://example.test', token: 'secret\nsecret' }, /^token/],
    [new Redis({ request() {} }), /no Upstash REST address/],
  ])('refuses unusable credentials without quoting them (%#)', (source, message) => {
    expect(() => upstashTransport(source)).toThrow(message);
    expect(() => upstashTransport(source)).not.toThrow(/secret/);
  });

  test.each([{ timeoutMs: 0 }, { timeoutMs: '5' }, { maxRequestBytes: 10 }])('refuses %j', (options) => {
    expect(() => upstashTransport(bridge.credentials, options)).toThrow(Object.keys(options)[0]);
  });

  test('takes a URL and a token as they are pasted', async () => {
    const pasted = upstashTransport({ url: ` ${bridge.url}/\r`, token: `${bridge.token}\n` });
    expect(await send(pasted, ['GET', 'key'])).toBe(null);
  });
});

describe('size', () => {
  test('a batch is one request, and a script bills its inner calls', async () => {
    const script = "redis.call('SET', KEYS[1], 1) return redis.call('INCR', KEYS[1])";
    await transport.batch([['MGET', 'a', 'b'], { script, keys: ['a'], args: [] }]);
    expect(bridge.stats).toMatchObject({ requests: 1, billedCommands: 4, commands: ['MGET', 'EVAL'] });
  });

  test('splits a large batch by encoded bytes, in order', async () => {
    const values = Array.from({ length: 30 }, (_, index) => `${index}${'"한'.repeat(4000)}`);
    await transport.batch(values.map((value) => ['APPEND', 'key', value]));
    expect(await bridge.redis.admin.get('key')).toBe(values.join(''));
    expect(bridge.stats).toMatchObject({ requests: 8, overCap: 0 });
  });

  test('maxPayloadBytes fits both ways, however it is escaped', async () => {
    await send(transport, ['SET', 'key', '"'.repeat(transport.maxPayloadBytes)]);
    const [bytes] = await transport.batchBytes([['GET', 'key']]);
    expect(bytes).toHaveLength(transport.maxPayloadBytes);
  });

  test('refuses an oversized command unsent, and names an oversized reply', async () => {
    const [request] = await transport.batch([['SET', 'key', 'x'.repeat(CAP)]]);
    expect(request).toMatchObject({ outcome: 'refused', reason: 'TOO_LARGE' });
    expect(bridge.stats.requests).toBe(0);
    await bridge.redis.admin.set('key', 'x'.repeat(CAP));
    expect((await transport.batch([['GET', 'key']]))[0]).toMatchObject({ reason: 'TOO_LARGE' });
  });

  test('sends nothing after the part of a batch that failed', async () => {
    bridge.intercept = ({ number }) => (number === 2 ? 'drop-request' : undefined);
    const outcomes = await transport.batch(['a', 'b', 'c'].map((key) => ['SET', key, 'x'.repeat(CAP * 0.6)]));
    expect(outcomes.map((outcome) => outcome.outcome ?? outcome)).toEqual(['OK', 'unknown', 'unknown']);
    expect(await bridge.redis.admin.keys('*')).toEqual(['a']);
  });
});

describe('failures', () => {
  test.each([
    ['1.41', Redis],
    ['1.35', Redis135],
  ])('a write whose reply is lost runs once, though client %s would resend it', async (_, Client) => {
    bridge.intercept = () => 'drop-reply';
    const [outcome] = await upstashTransport(new Client(bridge.credentials)).batch([['INCR', 'counter']]);
    expect(outcome).toMatchObject({ outcome: 'unknown', reason: 'NETWORK' });
    expect(await bridge.redis.admin.get('counter')).toBe('1');
  });

  test('a read is tried three times', async () => {
    bridge.intercept = ({ number }) => [undefined, 'drop-reply', { status: 502 }][number];
    expect(await send(transport, ['EXISTS', 'key'])).toBe(0);
    bridge.intercept = () => 'drop-request';
    await expect(send(transport, ['EXISTS', 'key'])).rejects.toMatchObject({ reason: 'NETWORK' });
    expect(bridge.stats.requests).toBe(6);
  });

  test.each([
    [401, { error: 'Unauthorized' }, 'refused', 'UNAUTHORIZED'],
    [400, { error: 'ERR max requests limit exceeded for bridge-full-token' }, 'refused', 'ERR'],
    [404, '<html>private</html>', 'refused', 'BAD_RESPONSE'],
    [413, '', 'refused', 'TOO_LARGE'],
    [503, { error: 'private' }, 'unknown', 'BAD_RESPONSE'],
    [200, '<html>private</html>', 'unknown', 'BAD_RESPONSE'],
    [200, [], 'unknown', 'BAD_RESPONSE'],
    [200, [{}], 'unknown', 'BAD_RESPONSE'],
  ])('status %i with %j is %s, %s', async (status, body, outcome, reason) => {
    bridge.intercept = () => ({ status, body });
    const [error] = await transport.batch([['SET', 'key', 'private']]);
    expect(error).toMatchObject({ code: 'UNAVAILABLE', outcome, reason });
    expect(inspect(error, { depth: null })).not.toMatch(/private|bridge-full-token/);
  });

  test('a request that hangs ends by its timeout or by its signal, never as nil', async () => {
    bridge.intercept = () => new Promise(() => {});
    const controller = new AbortController();
    const aborted = transport.batch([['GET', 'key']], { signal: controller.signal });
    await waitUntil(() => bridge.stats.requests === 1);
    controller.abort(new Error('stop'));
    await expect(aborted).rejects.toThrow('stop');
    const [outcome] = await upstashTransport(bridge.credentials, { timeoutMs: 20 }).batch([['GET', 'key']]);
    expect(outcome).toMatchObject({ outcome: 'unknown', reason: 'TIMEOUT' });
  });

  test('a read-only token reads, and is refused scripts and subscriptions', async () => {
    const reader = upstashTransport(bridge.readOnlyCredentials);
    const [read, script] = await reader.batch([
      ['GET', 'key'],
      { script: 'return 1', keys: ['key'], args: [] },
    ]);
    const subscription = await reader.subscribe('channel', {});
    expect([read, script.reason, subscription.listening]).toEqual([null, 'NOPERM', false]);
    subscription.close();
  });
});

test('reads its own writes while a replica lags', async () => {
  await send(transport, ['SET', 'key', 'old']);
  await bridge.freezeReplica();
  await send(transport, ['SET', 'key', 'new']);
  expect(await send(transport, ['GET', 'key'])).toBe('new');
  expect(await send(upstashTransport(bridge.credentials), ['GET', 'key'])).toBe('old');
});

describe.each([
  ['1.41', Redis],
  ['1.35', Redis135],
])("the bridge, as Upstash's own client %s sees it", (_, Client) => {
  test('answers commands, pipelines, transactions, errors and subscriptions', async () => {
    const client = new Client({ ...bridge.credentials, enableTelemetry: false });
    expect(await client.hset('hash', { field: '한글' })).toBe(1);
    expect(await client.pipeline().hgetall('hash').incr('counter').exec()).toEqual([{ field: '한글' }, 1]);
    expect(await client.multi().set('key', 'value').get('key').exec()).toEqual(['OK', 'value']);
    await expect(client.exec(['INCR', 'hash'])).rejects.toThrow('WRONGTYPE');

    const messages = [];
    const subscriber = client.subscribe('channel');
    subscriber.on('message', ({ message }) => messages.push(message));
    await waitUntil(() => bridge.subscriptionCount === 1);
    await client.publish('channel', { a: 1 });
    await waitUntil(() => messages.length > 0);
    await subscriber.unsubscribe();
    await waitUntil(() => bridge.subscriptionCount === 0);
    expect(messages).toEqual([{ a: 1 }]);
  });
});
