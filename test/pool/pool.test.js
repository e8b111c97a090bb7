import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { deleteDictionary, dictionaryPool, memoryStore, publishedStore } from '../../dist/index.js';
import { failsWith, gate, hooked, keyOf, numbered, open, served, useBackend } from '../dictionary/helpers.js';
import { runNode } from '../support/run-node.js';
import { waitUntil } from '../support/wait.js';

function poolOver(store, options) {
  const pool = dictionaryPool({ store, ...options });
  onTestFinished(() => pool.close());
  return pool;
}

async function write(store, name, add) {
  await (await open(store, { name, shardCount: 2, load: false })).update({ add });
}

/** A store with these tenants, each holding its own name. */
async function tenants(names, store = memoryStore()) {
  for (const name of names) await write(store, name, [name]);
  return store;
}

/** A budget with room for `count` of those. */
async function roomFor(count) {
  const pool = poolOver(await tenants(['aa']));
  await pool.get('aa');
  return Math.floor(pool.status().memoryBytes * (count + 0.5));
}

const namesIn = (pool) => pool.dictionaries().map(({ name }) => name);

describe.each([
  ['following', {}],
  ['driven by requests', { revalidateMs: 0 }],
])('a pool that is %s', (_, mode) => {
  test('shares concurrent opens, and keeps tenants apart', async () => {
    const readHead = vi.fn((proceed) => proceed());
    const pool = poolOver(hooked(await tenants(['aa', 'bb']), { readHead }), mode);
    const [a, again, b] = await Promise.all(['aa', 'aa', 'bb'].map((name) => pool.get(name)));
    expect(again).toBe(a);
    expect(await pool.get('aa')).toBe(a);
    expect([a.find('aa bb'), b.find('aa bb')]).toEqual([['aa'], ['bb']]);
    expect(readHead).toHaveBeenCalledTimes(2);
    expect(pool.status()).toMatchObject({ size: 2, hits: 1, misses: 3, evictions: 0 });
  });

  test('gives NOT_FOUND for a missing name, and finds it once it exists', async () => {
    const store = memoryStore();
    const pool = poolOver(store, mode);
    await Promise.all([failsWith(pool.get('late'), 'NOT_FOUND'), failsWith(pool.get('late'), 'NOT_FOUND')]);
    expect(pool.status().size).toBe(0);
    await write(store, 'late', ['spam']);
    expect(served(await pool.get('late'))).toEqual(['spam']);
  });

  test('creates with two shards when asked to', async () => {
    const dictionary = await poolOver(memoryStore(), { ...mode, create: true }).get('new');
    await dictionary.update({ add: ['spam'] });
    expect([served(dictionary), dictionary.status().shardCount]).toEqual([['spam'], 2]);
  });

  test('gives every name its own dictionary', async () => {
    const names = [
      'default',
      '.',
      '..',
      '../default',
      'a/b',
      'a%2Fb',
      '__proto__',
      '{a}',
      'A',
      'a',
      ' a',
      'é',
      'e\u0301',
    ];
    const pool = poolOver(memoryStore(), { ...mode, create: true });
    for (const [i, name] of names.entries()) await (await pool.get(name)).update({ add: [`own${i}`] });
    for (const [i, name] of names.entries()) expect(served(await pool.get(name))).toEqual([`own${i}`]);
    for (const name of [' ', '\ud800']) await expect(pool.get(name)).rejects.toThrow(TypeError);
  });

  test('that accepts anything has a deleted dictionary anew once it is created again', async () => {
    const store = await tenants(['aa']);
    const pool = poolOver(store, { ...mode, allowEmpty: true, accept: () => true });
    const held = await pool.get('aa');
    await deleteDictionary({ store, name: 'aa' });
    await failsWith(held.refresh(), 'NOT_FOUND');
    await pool.create('aa', { caseSensitive: true });
    expect([(await pool.get('aa')).size, held.matcher.caseSensitive]).toEqual([0, true]);
    await held.update({ add: ['US'] });
    expect(held.find('us US')).toEqual(['US']);
  });

  test('drops the least recently used, and a dropped one that is held stays live', async () => {
    const store = await tenants(['aa', 'bb', 'cc']);
    const maxBytes = await roomFor(2);
    const pool = poolOver(store, { ...mode, maxBytes });
    await pool.get('aa');
    const held = await pool.get('bb');
    await pool.get('aa');
    await pool.get('cc');
    expect(namesIn(pool)).toEqual(['aa', 'cc']);
    expect(pool.status().memoryBytes).toBeLessThanOrEqual(maxBytes);

    await write(store, 'bb', ['fresh']);
    if ('revalidateMs' in mode) await pool.get('bb');
    await waitUntil(() => held.contains('fresh'));
    expect(await pool.get('bb')).toBe(held);
    expect(namesIn(pool)).toEqual(['cc', 'bb']);
  });

  test('counts a list that grows, and keeps one that is over the budget alone', async () => {
    const pool = poolOver(await tenants(['aa', 'bb']), { ...mode, maxBytes: await roomFor(2) });
    await pool.get('aa');
    await (await pool.get('bb')).update({ add: numbered('word', 3000) });
    expect(namesIn(pool)).toEqual(['bb']);
    expect(pool.status().memoryBytes).toBeGreaterThan(pool.status().maxBytes);
  });

  test('opens afresh a dictionary that its holder closed', async () => {
    const pool = poolOver(await tenants(['aa']), mode);
    await (await pool.get('aa')).close();
    expect(namesIn(pool)).toEqual([]);
    expect(served(await pool.get('aa'))).toEqual(['aa']);
    expect(pool.status().size).toBe(1);
  });

  test("ends only the caller's wait on an abort", async () => {
    const stop = gate();
    const pool = poolOver(hooked(await tenants(['aa']), { readHead: stop.hook }), mode);
    const controller = new AbortController();
    const [leaving, staying] = [pool.get('aa', { signal: controller.signal }), pool.get('aa')];
    await stop.reached;
    controller.abort(new Error('gone'));
    await expect(leaving).rejects.toThrow('gone');
    stop.open();
    expect(await staying).toBe(await pool.get('aa'));
  });

  test('closes what it kept, what it dropped and what it is opening', async () => {
    let watching = 0;
    const hooks = {
      async watch() {
        watching++;
        return { close: () => watching-- };
      },
    };
    const pool = poolOver(hooked(await tenants(['aa', 'bb', 'cc']), hooks), { ...mode, maxBytes: 1 });
    const given = [await pool.get('aa'), await pool.get('bb')];
    const stop = gate();
    hooks.readHead = stop.hook;
    const opening = failsWith(pool.get('cc'), 'CLOSED');
    await stop.reached;
    await Promise.all([pool.close(), opening, failsWith(pool.get('aa'), 'CLOSED')]);
    for (const dictionary of given) expect(() => dictionary.size).toThrow(/closed/);
    expect([watching, pool.status().memoryBytes]).toEqual([0, 0]);
  });

  test('tells its callbacks the name', async () => {
    const store = await tenants(['aa', 'bb']);
    const [onVersion, onRefreshError] = [vi.fn(), vi.fn()];
    const pool = poolOver(store, { ...mode, accept: (_, name) => name === 'aa', onVersion, onRefreshError });
    for (const name of ['aa', 'bb']) {
      const dictionary = await pool.get(name);
      await write(store, name, ['more']);
      await dictionary.refresh().catch(() => {});
    }
    expect(onVersion).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ size: 2 }), 'aa');
    expect(onRefreshError).toHaveBeenCalledWith(expect.objectContaining({ code: 'REFUSED' }), 'bb');
  });
});

test("with a request's context, a pool subscribes to nothing and gives its looks to waitUntil", async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const [store, watch, promises] = [await tenants(['aa']), vi.fn(), []];
  const context = { waitUntil: (promise) => promises.push(promise), passThroughOnException() {} };
  const pool = poolOver(hooked(store, { watch }));
  await pool.get('aa', context);
  await write(store, 'aa', ['fresh']);
  vi.setSystemTime(Date.now() + 10_000);
  const dictionary = await pool.get('aa', context);
  await Promise.all(promises);
  expect([served(dictionary), promises.length]).toEqual([['aa', 'fresh'], 2]);
  expect(watch).not.toHaveBeenCalled();
});

test('a dropped dictionary that nobody holds is freed, with its subscription', async () => {
  const program = `
    import { setTimeout as sleep } from 'node:timers/promises';
    import { dictionaryPool, foldLeet, memoryStore, withFolds } from 'acor-wasm';
    const store = memoryStore();
    let watching = 0;
    const reader = (name) => {
      const inner = store.reader(name);
      const watch = async (...args) => {
        const subscription = await inner.watch(...args);
        watching++;
        return { close: () => (watching--, subscription.close()) };
      };
      return { readHead: inner.readHead.bind(inner), read: inner.read.bind(inner), watch };
    };
    const pool = dictionaryPool({ store: { reader, writer: store.writer }, create: true, maxBytes: 1 });
    const fold = async (name) => withFolds(await pool.get(name), [foldLeet]);
    const held = await fold('held');
    for (let i = 0; i < 20; i++) await fold('tenant' + i).then(() => {});
    for (let i = 0; i < 500 && watching > 2; i++) await sleep(10).then(() => gc());
    const left = watching;
    await (await pool.get('held')).update({ add: ['bad'] });
    console.log(left, held.contains('b4d'));`;
  expect(await runNode(program, ['--expose-gc'])).toBe('2 true\n');
});

test('a misused option is named when the pool is declared', async () => {
  const store = memoryStore();
  for (const [options, message] of [
    [{}, /with a store/],
    [{ store, name: 'one' }, /name does not apply/],
    [{ store, maxByte: 1 }, /unknown option "maxByte"/],
    [{ store, maxBytes: -1 }, /maxBytes/],
    [{ store, shardCount: 3 }, /power of two/],
    [{ store, create: true, readOnly: true }, /read-only/],
    [{ store, onVersion: 1 }, /onVersion/],
    [{ store, revalidateMs: 1, pollIntervalMs: 1 }, /pollIntervalMs does not apply/],
    [{ store: publishedStore('http://127.0.0.1/') }, /holds one dictionary/],
  ]) {
    expect(() => dictionaryPool(options)).toThrow(message);
  }
  const pool = poolOver(store, { create: true });
  for (const name of [undefined, '', 7])
    await expect(pool.get(name)).rejects.toThrow(/name must be a string/);
  await expect(pool.get('aa', { create: true })).rejects.toThrow(/unknown option "create"/);
});

describe('over Upstash', () => {
  const backend = useBackend('@upstash/redis 1.41');

  test('the polls of many dictionaries go in one request, and each gets its own answer', async () => {
    const { store, bridge, redis } = backend;
    const names = numbered('tenant', 12);
    const pool = poolOver(await tenants(names, store), { subscribe: false, pollIntervalMs: 500 });
    const dictionaries = [];
    for (const name of names) dictionaries.push(await pool.get(name));
    const sizes = [];
    bridge.intercept = ({ commands }) => void sizes.push(commands.length);
    await waitUntil(() => sizes.includes(names.length));

    await write(store, names[3], ['fresh']);
    await redis.admin.del(keyOf(names[5], 'active'), keyOf(names[5], 'meta'));
    await waitUntil(() => dictionaries[3].contains('fresh') && dictionaries[5].status().lastError);
    expect(dictionaries.filter((dictionary) => dictionary.size !== 1)).toEqual([dictionaries[3]]);
    expect(dictionaries.filter((dictionary) => dictionary.status().lastError)).toEqual([dictionaries[5]]);
  });
});
