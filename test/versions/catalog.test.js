import { describe, expect, test } from 'vitest';
import { redisStore } from '../../dist/adapters/redis/store.js';
import { deleteDictionary, listDictionaries, memoryStore } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import {
  collect,
  failsWith,
  gate,
  hooked,
  numbered,
  open,
  served,
  sha256,
  stored,
  useBackend,
} from '../dictionary/helpers.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';

/** Leaves keys of every kind, on shards that are no longer in use too. */
async function openUsed(store, name, shardCount = 4) {
  const dictionary = await open(store, { name, shardCount });
  await dictionary.update({ add: [{ keyword: 'a', data: 1 }, ...numbered('k', 20)] });
  await dictionary.reshard(dictionary.version, 2);
  await dictionary.prune({ retainMs: 0 });
  await dictionary.snapshot();
  return dictionary;
}

const BACKEND_NAMES = [
  'memory',
  'ioredis 6 with keyPrefix',
  'node-redis 6',
  'Upstash',
  'Cluster, ioredis 6',
  'Ring',
];

describe.each(BACKEND_NAMES)('%s', (backendName) => {
  const backend = useBackend(backendName);

  test('lists by name, and a delete leaves no key', async () => {
    const { store } = backend;
    const doomed = await openUsed(store, '한 {b}*');
    const kept = await open(store, { name: 'a' });
    await failsWith(open(store, { name: 'missing', create: false }), 'NOT_FOUND');
    expect(await listDictionaries(store)).toEqual([
      { name: 'a', version: kept.version, size: 0 },
      { name: doomed.name, version: doomed.version, size: 21 },
    ]);
    expect(await deleteDictionary({ store, name: doomed.name })).toBe(true);
    expect(await deleteDictionary({ store, name: doomed.name })).toBe(false);
    expect(await listDictionaries(store)).toMatchObject([{ name: 'a' }]);
    await failsWith(doomed.update({ add: ['x'] }), 'NOT_FOUND');
    await failsWith(doomed.refresh(), 'NOT_FOUND');
    expect(served(doomed)).toHaveLength(21);

    const again = await open(store, { name: doomed.name, shardCount: 4 });
    await again.update({ add: numbered('n', 20) });
    expect(await collect(again.history())).toHaveLength(2);
    for (const name of ['a', doomed.name]) await deleteDictionary({ store, name });
    for (const { admin } of backend.servers ?? []) expect(await admin.keys('*')).toEqual([]);
  });

  test('a delete waits for a running write, and stops those that follow', async () => {
    const { store } = backend;
    const [commit, finish] = [gate(), gate()];
    const dictionary = await open(hooked(store, { commit: commit.hook }));
    const write = dictionary.update({ add: ['a'] }, { wait: false });
    await commit.reached;
    await failsWith(deleteDictionary({ store, name: 'default', maxWaitMs: 0 }), 'MAINTENANCE');
    const deleted = deleteDictionary({
      store: hooked(store, { finishDelete: finish.hook }),
      name: 'default',
    });
    commit.open();
    expect(await write).toMatchObject({ added: 1 });
    await finish.reached;
    await failsWith(dictionary.update({ add: ['b'] }, { maxAttempts: 1 }), 'MAINTENANCE');
    await failsWith(open(store), 'MAINTENANCE');
    await failsWith(stored(store), 'NOT_FOUND');
    finish.open();
    expect(await deleted).toBe(true);
  });
});

describe('in Redis', () => {
  const backend = useBackend('ioredis 6');

  test('a delete that dies at any round trip leaves the dictionary whole or gone, and can be repeated', async () => {
    const { admin } = backend.redis;
    await (await openUsed(backend.store, 'default', 2)).close();
    const start = await dumpKeyspace(admin);
    const { transport } = backend.store;
    for (let cutAt = 1, isDone = false; !isDone; cutAt++) {
      await loadKeyspace(admin, start);
      let trips = 0;
      let onDeath;
      const death = new Promise((resolve) => (onDeath = resolve));
      const cut = (method) => async (commands, options) => {
        if (++trips < cutAt) return transport[method](commands, options);
        onDeath(false);
        return new Promise(() => {});
      };
      const store = redisStore({ ...transport, batch: cut('batch'), batchBytes: cut('batchBytes') });
      isDone = await Promise.race([death, deleteDictionary({ store, name: 'default' })]);
      const found = await stored(backend.store).then(
        ({ length }) => length,
        ({ code }) => code,
      );
      expect(found, `round trip ${cutAt}`).toBe(cutAt > 2 ? 'NOT_FOUND' : 21);
      // What 30 seconds do to the locks of a dead process.
      for (const key of await admin.keys('*:maintenance*')) await admin.del(key);
      await deleteDictionary({ store: backend.store, name: 'default' });
      expect(await admin.keys('*'), `round trip ${cutAt}`).toEqual([]);
    }
  });

  test('a user who is held to one dictionary can write it, and one who may not SCAN cannot begin a delete', async () => {
    const rules = [`~{acor-v3-${sha256('default')}*`, '&*', '+@all', '-scan'];
    const store = ioredisStore(backend.redis.connect(await backend.redis.addUser('narrow', rules)));
    await (await open(store)).update({ add: ['a'] });
    await failsWith(deleteDictionary({ store, name: 'default' }), 'UNAVAILABLE');
    expect(await stored(store)).toEqual(['a']);
  });

  test('1,100 dictionaries, more than a page, are listed, each once', async () => {
    const names = numbered('tenant', 1100).sort();
    await Promise.all(names.map((name) => open(backend.store, { name, shardCount: 2, load: false })));
    expect((await listDictionaries(backend.store)).map(({ name }) => name)).toEqual(names);
  });
});

test('a delete needs a name, and a store that can be written', async () => {
  const store = memoryStore();
  await expect(deleteDictionary({ store })).rejects.toThrow('name must be');
  await expect(deleteDictionary({ store: { reader: store.reader }, name: 'a' })).rejects.toThrow(
    'can be written',
  );
  await expect(listDictionaries({ reader: store.reader })).rejects.toThrow('records names');
});
