// Writes and prunes where they used to fail: on a full server, beside other writers, and at the engine's limits.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redisStore } from '../../dist/adapters/redis/store.js';
import { deleteDictionary, memoryStore } from '../../dist/index.js';
import {
  bucketOf,
  failsWith,
  gate,
  hooked,
  inOrder,
  keyOf,
  numbered,
  open,
  served,
  stored,
  storedEntries,
  useBackend,
} from '../dictionary/helpers.js';
import { waitUntil } from '../support/wait.js';

const backend = useBackend('ioredis 6');
const NOW = { retainMs: 0 };

describe.each([1, 4])('at %i shards', (shardCount) => {
  async function fillServer(dictionary) {
    const { admin } = backend.redis;
    for (let round = 0; round < 4; round++) {
      await dictionary.update({
        replace: numbered(`${round}`.repeat(5000), 200).map((keyword) => ({ keyword, data: 1 })),
      });
    }
    const used = Number(/used_memory:(\d+)/.exec(await admin.info('memory'))[1]);
    onTestFinished(() => admin.config('SET', 'maxmemory', 0));
    await admin.config('SET', 'maxmemory', used - 2_000_000);
  }

  test('a server over maxmemory can be opened, listed, pruned and deleted from', async () => {
    await open(backend.store, { name: 'other', shardCount });
    await fillServer(await open(backend.store, { shardCount, load: false }));
    const dictionary = await open(backend.store, { load: false });
    await failsWith(dictionary.update({ add: ['x'] }), 'UNAVAILABLE', { reason: 'OOM' });
    await (await dictionary.snapshot()).close();
    expect(await deleteDictionary({ store: backend.store, name: 'other' })).toBe(true);
    expect(await dictionary.prune(NOW)).toMatchObject({ generations: 4 });
    expect(await dictionary.update({ add: ['x'] })).toMatchObject({ added: 1 });
  });

  test('autoPrune makes room on a full server, and bounds the versions', async () => {
    await fillServer(await open(backend.store, { shardCount, load: false }));
    const activities = [];
    const onActivity = ({ kind, changed, error }) => activities.push(`${kind} ${changed} ${error}`);
    const dictionary = await open(backend.store, { load: false, autoPrune: { keepVersions: 2 }, onActivity });
    await dictionary.update({ replace: ['x'] });
    expect(activities).toEqual(['prune true undefined', 'write true undefined', 'prune true undefined']);
    for (const keyword of numbered('k', 6)) await dictionary.update({ add: [keyword] });
    expect(await backend.redis.admin.zcard(keyOf('default', 'generations'))).toBe(2);
  });

  test('a write that loses a race redoes only the buckets that changed, even after a prune', async () => {
    const rival = await open(backend.store, { shardCount, load: false });
    const additions = numbered('new', 500).map((keyword) => ({ keyword, data: 1 }));
    const neighbour = numbered('n', 200).find((n) =>
      additions.some(({ keyword }) => bucketOf(keyword) === bucketOf(n)),
    );
    for (const isPruned of [false, true]) {
      await rival.update({ replace: [] });
      const stagedChunks = [0];
      const hooks = {
        stage(proceed, _, groups) {
          for (const { kind, objects } of groups) if (kind === 'chunk') stagedChunks[0] += objects.length;
          return proceed();
        },
        async commit(proceed) {
          hooks.commit = undefined;
          await rival.update({ add: [{ keyword: neighbour, data: 2 }] });
          stagedChunks.unshift(0);
          return proceed();
        },
        release: (proceed) => proceed().then(() => isPruned && rival.prune(NOW)),
      };
      const dictionary = await open(hooked(backend.store, hooks), { load: false });
      expect(await dictionary.update({ add: additions })).toMatchObject({ added: 500, removed: 0 });
      expect(stagedChunks[0]).toBe(isPruned ? stagedChunks[1] : 1);
      expect(await storedEntries(backend.store)).toEqual(
        inOrder([...additions, { keyword: neighbour, data: 2 }]),
      );
    }
  });

  test('no command passes the 3,999 arguments of ElastiCache Serverless', async () => {
    const { transport } = backend.store;
    let most = 0;
    const count = (method) => (commands, options) => {
      for (const command of commands) {
        most = Math.max(
          most,
          command.script ? 3 + command.keys.length + command.args.length : command.length,
        );
      }
      return transport[method](commands, options);
    };
    // A transport without a small cap on bytes makes the largest batches.
    const store = redisStore({
      ...transport,
      maxPayloadBytes: 1e8,
      batch: count('batch'),
      batchBytes: count('batchBytes'),
    });
    const dictionary = await open(store, { shardCount });
    await dictionary.update({ add: numbered('k', 20_000).map((keyword) => ({ keyword, data: 1 })) });
    expect(dictionary.size).toBe(20_000);
    await deleteDictionary({ store, name: 'default' });
    expect(most).toBeGreaterThan(3000);
    expect(most).toBeLessThanOrEqual(3999);
  });
});

describe('beside writers that never pause', () => {
  /** Three writers whose leases overlap, since each commit is slow. */
  async function keepWriting() {
    let isWriting = true;
    const store = hooked(backend.store, { commit: (proceed) => sleep(15).then(proceed) });
    await open(store, { shardCount: 2 });
    const writers = [0, 1, 2].map(async (writer) => {
      const dictionary = await open(store, { load: false });
      for (let round = 0; isWriting; round++) await dictionary.update({ add: [`${writer} ${round}`] });
    });
    await waitUntil(async () => (await stored(backend.store)).length > 2);
    return () => {
      isWriting = false;
      return Promise.all(writers);
    };
  }

  test('every prune gets its turn', async () => {
    const stop = await keepWriting();
    const dictionary = await open(backend.store, { load: false });
    let pruned = 0;
    for (let round = 0; round < 5; round++)
      pruned += (await sleep(50).then(() => dictionary.prune(NOW))).generations;
    await stop();
    expect(pruned).toBeGreaterThan(0);
  });

  test('a slow write gets its turn', async () => {
    const stop = await keepWriting();
    const slow = await open(hooked(backend.store, { commit: (proceed) => sleep(150).then(proceed) }));
    expect(await slow.update({ add: ['slow'] }, { maxAttempts: 20 })).toMatchObject({ added: 1 });
    await stop();
  });
});

test('a reader that a prune turned away is told when it ends', async () => {
  const stop = gate();
  const dictionary = await open(hooked(backend.store, { findShards: stop.hook }));
  const subscriber = backend.redis.connect();
  const heard = [];
  subscriber.on('message', (_, version) => heard.push(version));
  await subscriber.subscribe(keyOf('default', 'events'));
  const pruned = dictionary.prune();
  await stop.reached;
  stop.open();
  await pruned;
  expect(await waitUntil(() => heard[0])).toBe(dictionary.version);
});

test('a failed write and a failed prune are reported as activity', async () => {
  const activities = [];
  const fail = () => Promise.reject(new Error('down'));
  const store = hooked(memoryStore(), { stage: fail, beginPrune: fail });
  const dictionary = await open(store, { load: false, onActivity: (activity) => activities.push(activity) });
  await dictionary.update({ remove: ['a'] });
  await expect(dictionary.update({ add: ['a'] })).rejects.toThrow('down');
  await expect(dictionary.prune()).rejects.toThrow('down');
  expect(activities).toMatchObject([
    { kind: 'write', name: 'default', changed: false, version: await dictionary.readVersion() },
    { kind: 'write', changed: false, error: { message: 'down' } },
    { kind: 'prune', changed: false, error: { message: 'down' } },
  ]);
});

test('update with repair mends lost chunks, and its strings keep the details that survive', async () => {
  const { admin } = backend.redis;
  const dictionary = await open(backend.store, { load: false });
  const { version: sound } = await dictionary.update({ add: [{ keyword: 'a', data: 1 }] });
  await dictionary.update({
    add: [
      { keyword: 'b', data: 2 },
      { keyword: 'c', data: 3 },
    ],
  });
  const lose = async (pattern, text) => {
    for (const key of await admin.keys(pattern))
      if ((await admin.get(key)).includes(text)) await admin.del(key);
  };
  await lose('*:chunk:*', '"b"');
  await lose('*:detail:*', '["c"');
  await dictionary.update({ replace: ['a', 'b', 'c'] }, { repair: true });
  expect(await storedEntries(backend.store)).toEqual([
    { keyword: 'a', data: 1 },
    { keyword: 'b', data: 2 },
    { keyword: 'c' },
  ]);
  await lose('*:chunk:*', '"b"');
  await dictionary.rollback(sound, { repair: true });
  expect(await storedEntries(backend.store)).toEqual([{ keyword: 'a', data: 1 }]);
});

test('details that do not match their hash are refused', async () => {
  const { admin } = backend.redis;
  await (await open(backend.store, { load: false })).update({ add: [{ keyword: 'a', data: 1 }] });
  const keys = await admin.keys('*:detail:*');
  expect(keys).toHaveLength(3);
  for (const key of keys) {
    const sound = await admin.get(key);
    await admin.set(key, sound.replace('1', '2'));
    await failsWith(stored(backend.store), 'CORRUPT');
    await admin.set(key, sound);
  }
});

test('a version that uses all 65,536 units is refused before the commit, however they are added', async () => {
  const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);
  const pairs = range(0, 1024).flatMap((i) => [0xd800 + i, 0xdc00 + i]);
  const units = [...range(0, 0xd800), ...pairs, ...range(0xe000, 0x2000)];
  const without = (absent) =>
    units.flatMap((unit) => (unit === absent ? [] : String.fromCharCode(unit))).join('');
  const dictionary = await open(memoryStore(), { caseSensitive: true });
  await failsWith(dictionary.update({ add: [without()] }), 'INPUT_LIMIT');
  for (const last of [0xffff, 0x41]) {
    await dictionary.update({ replace: [without(last)] });
    await failsWith(dictionary.update({ add: [String.fromCharCode(last)] }), 'INPUT_LIMIT');
    await dictionary.update({ add: ['b'] });
    expect(served(dictionary)).toHaveLength(2);
    expect(await dictionary.readVersion()).toBe(dictionary.version);
  }
});
