import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { openForTest } from '../support/legacy.js';
import { runNode } from '../support/run-node.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';

const CHANNEL = 'acor:invalidate:words';
const GO_PAYLOAD = 'words:1798219541730261950:0123456789abcdef';
let bridge;
let admin;
let version = 0;

const overUpstash = (options) => openForTest({ store: upstashStore(bridge.credentials), ...options });
const comesToFind = (collection, keyword) => waitUntil(() => collection.contains(keyword));

/** A write whose announcement was lost. */
function storeSilently(letter) {
  return admin.hset('{words}:trie', {
    keywords: `["${letter}"]`,
    prefixes: `["","${letter}"]`,
    version: ++version,
  });
}

beforeAll(async () => {
  bridge = await startUpstashBridge();
  ({ admin } = bridge.redis);
});
beforeEach(async () => {
  bridge.intercept = undefined;
  bridge.thawReplica();
  await admin.flushall();
  await storeSilently('a');
});
afterAll(() => bridge?.stop());

describe.each([
  ['ioredis', () => ioredisStore(bridge.redis.connect())],
  ['Upstash', () => upstashStore(bridge.credentials)],
])('%s', (_, toStore) => {
  const open = (options) => openForTest({ store: toStore(), ...options });

  test.each([{ cache: true }, { preset: 'speed' }])(
    "with %j it is local until Go's message comes",
    async (options) => {
      const collection = await open(options);
      await storeSilently('b');
      expect([await collection.find('ab'), await collection.suggest('a')]).toEqual([['a'], ['a']]);
      await admin.publish(CHANNEL, GO_PAYLOAD);
      await comesToFind(collection, 'b');
      await admin.publish(CHANNEL, '');
      expect(await collection.find('ab')).toEqual(['b']);
    },
  );

  test("announces each effective write in Go's form, and sees its own at once", async () => {
    const heard = [];
    const listener = bridge.redis.connect().on('message', (_, payload) => heard.push(payload));
    await listener.subscribe(CHANNEL);
    const collection = await open({ cache: true });
    await collection.add('b');
    expect(await collection.find('ab')).toEqual(['a', 'b']);
    await collection.add('b');
    await collection.remove('a');
    expect(await collection.find('ab')).toEqual(['b']);
    await collection.flush();
    expect(await collection.find('ab')).toEqual([]);
    await admin.publish(CHANNEL, 'end');
    await waitUntil(() => heard.includes('end'));
    listener.disconnect();
    expect(heard).toEqual([...Array(3).fill(expect.stringMatching(/^words:\d{19}:[0-9a-f]{16}$/)), 'end']);
  });

  test('polling finds a write whose announcement was lost', async () => {
    const collection = await open({ cache: true, pollIntervalMs: 20 });
    await storeSilently('b');
    await comesToFind(collection, 'b');
  });

  test('a gap in the subscription is reported and made up for', async () => {
    const errors = [];
    const collection = await open({ cache: true, onError: (error) => errors.push(error.code) });
    await storeSilently('b');
    await admin.client('KILL', 'TYPE', 'pubsub');
    await comesToFind(collection, 'b');
    expect(errors).toEqual(['UNAVAILABLE']);
  });

  test('close ends the subscription', async () => {
    await (await open({ cache: true, pollIntervalMs: 10 })).close();
    await waitUntil(async () => (await admin.pubsub('NUMSUB', CHANNEL))[1] === 0);
  });
});

test('it subscribes before it loads', async () => {
  const order = [];
  bridge.intercept = ({ commands }) => void order.push(commands[0][0].toUpperCase());
  await overUpstash({ cache: true });
  expect(order).toEqual(['EXISTS', 'SUBSCRIBE', 'HMGET']);
});

test('a failed open leaves no subscription', async () => {
  await admin.hset('{words}:trie', 'keywords', '[" "]');
  await expect(overUpstash({ cache: true })).rejects.toMatchObject({ code: 'CORRUPT' });
  await waitUntil(() => bridge.subscriptionCount === 0);
});

test('where it may not subscribe and does not poll, each search asks', async () => {
  const collection = await overUpstash({ store: upstashStore(bridge.readOnlyCredentials), cache: true });
  await storeSilently('b');
  expect(await collection.find('ab')).toEqual(['b']);
});

test('searches outlast failed polls and a failed write, even if onError rejects', async () => {
  let failures = 0;
  const onError = async () => {
    throw new Error(`failure ${++failures}`);
  };
  const collection = await overUpstash({ cache: true, pollIntervalMs: 10, onError });
  bridge.intercept = () => ({ status: 401 });
  await waitUntil(() => failures >= 3);
  await expect(collection.add('b')).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  expect(await collection.find('ab')).toEqual(['a']);
  bridge.intercept = undefined;
  await storeSilently('b');
  await comesToFind(collection, 'b');
});

test('keywords that are known to have changed are not served while Redis is away', async () => {
  const collection = await overUpstash({ cache: true });
  bridge.intercept = () => ({ status: 401 });
  await admin.publish(CHANNEL, GO_PAYLOAD);
  await waitUntil(() =>
    collection.find('a').then(
      () => false,
      ({ code }) => code === 'UNAVAILABLE',
    ),
  );
  bridge.intercept = undefined;
  expect(await collection.find('a')).toEqual(['a']);
});

test('an announcement that outruns a replica is followed by another look', async () => {
  const collection = await overUpstash({ cache: true });
  await bridge.freezeReplica();
  await storeSilently('b');
  bridge.resetStats();
  await admin.publish(CHANNEL, GO_PAYLOAD);
  await waitUntil(async () => (await collection.contains('a')) && bridge.stats.requests > 0);
  bridge.thawReplica();
  await comesToFind(collection, 'b');
});

test("a cache left open does not keep the process alive once the caller's client has quit", async () => {
  const program = `
    import { Redis } from 'ioredis';
    import { ioredisStore } from 'acor-wasm/ioredis';
    import { openCollection } from 'acor-wasm/legacy';
    const redis = new Redis('${bridge.redis.url}');
    const words = await openCollection({ store: ioredisStore(redis), name: 'words', create: true, cache: true, pollIntervalMs: 50 });
    await words.add('b');
    console.log((await words.find('ab')).join());
    await redis.quit();`;
  expect(await runNode(program)).toBe('a,b\n');
});
