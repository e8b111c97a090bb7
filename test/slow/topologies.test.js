import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ringPlacement } from '../../dist/adapters/ioredis/ring-placement.js';
import { deleteDictionary } from '../../dist/index.js';
import { ioredisRingStore, ioredisStore } from '../../dist/ioredis.js';
import { exerciseDictionary, exerciseLegacy, listAll, openUnpolled } from '../support/every-operation.js';
import { loadGolden } from '../support/keyspace.js';
import { openForTest } from '../support/legacy.js';
import { startRedis } from '../support/redis-server.js';
import { startRing } from '../support/topologies.js';
import { BACKENDS } from '../support/transports.js';
import { waitUntil } from '../support/wait.js';

async function startForTest(start) {
  const started = await start();
  onTestFinished(() => started.stop());
  return started;
}

describe.each(Object.keys(BACKENDS))('%s', (backendName) => {
  let backend;
  beforeAll(async () => {
    backend = await BACKENDS[backendName]();
  });
  beforeEach(() => backend.flush());
  afterAll(() => backend?.stop());

  async function expectEveryKeyPrefixed() {
    const keys = (await Promise.all(backend.servers.map(({ admin }) => admin.keys('*')))).flat();
    expect(keys.length).toBeGreaterThan(0);
    expect(keys.filter((key) => !key.startsWith(`${backend.keyPrefix}{`))).toEqual([]);
  }

  test('a dictionary is written, followed, resharded and pruned', async () => {
    await exerciseDictionary(backend.store);
    await expectEveryKeyPrefixed();
  });

  test('hits are reported and read, and a delete leaves no key', async () => {
    const [store, name] = [backend.store(), 'words'];
    const dictionary = await openUnpolled({ store, name, shardCount: 2, reportHits: true, subscribe: false });
    await dictionary.update({ add: ['한', '123'] });
    dictionary.check('한 123 한');
    expect((await dictionary.hits()).entries).toMatchObject([
      { entry: { keyword: '한' }, count: 2 },
      { entry: { keyword: '123' }, count: 1 },
    ]);
    await expectEveryKeyPrefixed();
    expect(await deleteDictionary({ store, name })).toBe(true);
    expect((await Promise.all(backend.servers.map(({ admin }) => admin.keys('*')))).flat()).toEqual([]);
  });

  test('the dictionaries of a store share one subscriber on each server, which closes with the last', async () => {
    const subscribers = async () => {
      const lists = await Promise.all(
        backend.servers.map(({ admin }) => admin.client('LIST', 'TYPE', 'pubsub')),
      );
      return lists
        .join('')
        .split('\n')
        .filter((line) => line && !line.includes('name=sentinel')).length;
    };
    await waitUntil(async () => (await subscribers()) === 0);
    const store = backend.store();
    const names = Array.from({ length: 9 }, (_, index) => `tenant ${index}`);
    const readers = await Promise.all(names.map((name) => openUnpolled({ store, name, shardCount: 2 })));
    await waitUntil(async () => (await subscribers()) <= (backendName === 'Ring' ? 3 : 1), 'one subscriber');
    await readers[0].close();
    for (const index of [1, 8]) {
      const writer = await openUnpolled({ store: backend.store(), name: names[index], subscribe: false });
      await writer.update({ add: ['spam'] });
      await waitUntil(() => readers[index].size === 1, 'a notification');
    }
    await Promise.all(readers.map((reader) => reader.close()));
    await waitUntil(async () => (await subscribers()) === 0, 'the subscriber to close');
  });

  test('a V1 collection goes to V2 and V3', async () => {
    await exerciseLegacy(backend.store);
    await expectEveryKeyPrefixed();
  });

  test("Go's sharded dictionary is read and changed", async () => {
    const { name, keywords, facts } = await loadGolden(backend.connect(), 'v3-4-shards.json.gz');
    const dictionary = await openUnpolled({ store: backend.store(), name });
    expect(dictionary.find(facts.probe.text)).toEqual(facts.probe.find);
    await dictionary.add(facts.activeVersion, 'brand new');
    expect(await listAll(dictionary)).toEqual([...keywords, 'brand new'].sort());
  });
});

describe('Ring', () => {
  test("every key is on the server that Go's placement names, whatever the order of the shards", async () => {
    const ring = await startForTest(startRing);
    const reversed = Object.fromEntries(Object.entries(ring.connect()).reverse());
    const dictionary = await openUnpolled({ store: ioredisRingStore(reversed), shardCount: 16 });
    await dictionary.update({ add: Array.from({ length: 200 }, (_, index) => `word${index}`) });
    const shardOf = ringPlacement(Object.keys(ring.shards));
    for (const [name, { admin }] of Object.entries(ring.shards)) {
      expect(new Set((await admin.keys('*')).map(shardOf))).toEqual(new Set([name]));
    }
  });

  test('with a server down, readers keep serving and nothing is created or moved elsewhere', async () => {
    const ring = await startForTest(startRing);
    const store = ioredisRingStore(ring.connect({ maxRetriesPerRequest: 0 }));
    const dictionary = await openUnpolled({ store });
    await dictionary.update({ add: ['he'] });
    const sizes = await Promise.all(ring.servers.map(({ admin }) => admin.dbsize()));
    const [name, home] = Object.entries(ring.shards)[sizes.findIndex((size) => size > 0)];
    await home.kill();
    const unavailable = { code: 'UNAVAILABLE', message: expect.stringContaining(`shard ${name}`) };
    await expect(openUnpolled({ store })).rejects.toMatchObject(unavailable);
    await expect(dictionary.update({ add: ['she'] })).rejects.toMatchObject(unavailable);
    expect(dictionary.find('she')).toEqual(['he']);
    for (const server of ring.servers)
      if (server !== home) expect(await server.admin.keys('{acor-v3-[^n]*')).toEqual([]);
  });
});

describe('one server', () => {
  let redis;
  const storeFor = (options) => ioredisStore(redis.connect(options));
  beforeAll(async () => {
    redis = await startRedis({ tls: true, password: 'secret-of-default' });
  });
  beforeEach(() => redis.admin.flushall());
  afterAll(() => redis?.stop());

  test.each([
    ['key prefixes', { keyPrefix: 'a:' }, { keyPrefix: 'b:' }],
    ['databases', { db: 1 }, { db: 2 }],
  ])('two %s keep one name apart, though they share its channel', async (_, ...clients) => {
    const [first, second] = await Promise.all(
      clients.map((options) => openUnpolled({ store: storeFor(options) })),
    );
    const { lastRefreshSuccess } = second.status();
    await first.update({ add: ['he'] });
    await waitUntil(() => second.status().lastRefreshSuccess !== lastRefreshSuccess);
    expect([first.size, second.size, second.status().refreshFailures]).toEqual([1, 0, 0]);
  });

  test.each([
    ['a certificate that is not trusted', { tls: {} }],
    ['a wrong password', { password: 'secret-but-wrong' }],
  ])('%s fails the open, and no secret is in the error', async (_, options) => {
    for (const open of [openUnpolled, openForTest]) {
      const error = await open({ store: storeFor({ ...options, maxRetriesPerRequest: 1 }) }).catch(
        (error) => error,
      );
      expect(error.code).toBe('UNAVAILABLE');
      expect(error.stack).not.toContain('secret');
    }
  });

  test('the key and channel patterns in the manual are enough for a V3 user', async () => {
    const user = await redis.addUser('v3', [
      '~app:{acor-v3-*',
      '&{acor-v3-*',
      '+@all',
      '-@dangerous',
      '+info',
    ]);
    await exerciseDictionary(() => storeFor({ ...user, keyPrefix: 'app:' }));
  });

  test('the commands in the manual are enough for V1 and V2', async () => {
    const scope = ['~{golden-v1}:*', '&acor:invalidate:golden-v1'];
    const reads = '+info +exists +hget +hmget +smembers +scard +zcard +subscribe'.split(' ');
    const writes = [...reads, ...'+eval +evalsha +hset +del +publish'.split(' ')];
    const migration = [...writes, ...'+get +set +expire +persist +rename +hlen +zrange'.split(' ')];
    const { name, facts } = await loadGolden(redis.admin, 'v1.json');
    const openAs = async (username, commands, options) =>
      openForTest({
        store: storeFor(await redis.addUser(username, [...scope, ...commands])),
        name,
        ...options,
      });

    const errors = [];
    const reader = await openAs('reader', reads, {
      readOnly: true,
      cache: true,
      onError: (error) => errors.push(error),
    });
    const [writer, migrator] = [await openAs('writer', writes), await openAs('migrator', migration)];
    expect(await reader.info()).toEqual(facts.info);
    await migrator.migrateV1ToV2({ keepOldKeys: true });
    await writer.add('brand new');
    await waitUntil(() => reader.contains('brand new'));
    await writer.flush();
    await writer.rollbackToV1();
    await writer.flush();
    expect([await redis.admin.dbsize(), errors.filter(({ code }) => code !== 'NOT_FOUND')]).toEqual([0, []]);
  });
});
