// What a reader does when the store names a version that it should not serve, or stops answering.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { edgeDictionary, memoryStore } from '../../dist/index.js';
import { waitUntil } from '../support/wait.js';
import { failsWith, hooked, numbered, open, readsChunks, served, useBackend } from './helpers.js';

function mapCache() {
  const entries = new Map();
  return {
    get: async (key) => entries.get(key),
    put: async (key, bytes) => entries.set(key, bytes),
    delete: async (key) => entries.delete(key),
  };
}

describe('when Redis loses its data and another process creates the name again', () => {
  const backend = useBackend('ioredis 6');
  const loseAndCreate = async (options) => {
    await backend.redis.admin.flushall();
    return open(backend.store, options);
  };

  test.each([
    ['read-only', { readOnly: true }],
    ['writable', {}],
    ['that accepts anything', { accept: () => true, allowEmpty: false }],
  ])('a reader, %s, keeps its keywords and says why, until someone writes', async (_, options) => {
    await (await open(backend.store)).update({ add: ['spam'] });
    const onVersion = vi.fn();
    const reader = await open(backend.store, { ...options, onVersion });
    const writer = await loseAndCreate();
    for (let i = 0; i < 2; i++) await failsWith(reader.refresh(), 'REFUSED');
    expect(served(reader)).toEqual(['spam']);
    expect(reader.status()).toMatchObject({
      activeVersion: writer.version,
      lastError: { code: 'REFUSED', message: expect.stringContaining('created again, and is empty') },
    });
    await writer.reshard(writer.version, 4);
    await failsWith(reader.waitForVersion(writer.version), 'REFUSED');
    expect(onVersion).not.toHaveBeenCalled();

    await writer.update({ add: ['eggs'] });
    await reader.refresh();
    expect([served(reader), reader.status().lastError]).toEqual([['eggs'], undefined]);
  });

  test('a reader waits for half of its keywords to be back, unless accept decides', async () => {
    await (await open(backend.store)).update({ add: numbered('word', 1000) });
    const reader = await open(backend.store, { readOnly: true });
    const trusting = await open(backend.store, { accept: () => true });
    const writer = await loseAndCreate();
    await trusting.refresh();
    expect(trusting.size).toBe(0);
    for (const count of [1, 499]) {
      await writer.update({ add: numbered('word', count) });
      await failsWith(reader.refresh(), 'REFUSED', { message: expect.stringContaining('half') });
      await trusting.refresh();
      expect([reader.size, trusting.size]).toEqual([1000, count]);
    }
    await writer.update({ add: numbered('word', 500) });
    await reader.refresh();
    expect([reader.size, reader.status().lastError]).toEqual([500, undefined]);
  });

  test('a reader waits for a policy to be back, unless accept decides', async () => {
    const policy = { otherwise: 'mask' };
    await (await open(backend.store)).update({ add: ['spam'], policy });
    const reader = await open(backend.store, { readOnly: true });
    const trusting = await open(backend.store, { accept: () => true });
    const writer = await loseAndCreate();
    await writer.update({ add: ['spam'] });
    await failsWith(reader.refresh(), 'REFUSED', { message: expect.stringContaining('no policy') });
    await trusting.refresh();
    expect([reader, trusting].map((each) => each.check('spam').action)).toEqual(['mask', 'block']);
    await writer.update({ policy });
    await reader.refresh();
    expect(reader.version).toBe(writer.version);
  });

  test('a refresh never creates the dictionary itself', async () => {
    const reader = await open(backend.store);
    await backend.redis.admin.flushall();
    await failsWith(reader.refresh(), 'NOT_FOUND');
    expect(await backend.redis.admin.dbsize()).toBe(0);
  });

  test('a new process serves what its cache holds, and leaves that in the cache', async () => {
    const { store } = backend;
    const cache = mapCache();
    const first = await open(store, { cache });
    await first.update({ add: ['spam'] });
    await first.close();
    await loseAndCreate();
    const edge = edgeDictionary({ store, cache });
    await edge.ready();
    for (const reader of [edge, await open(store, { cache })]) {
      expect([served(reader), reader.status().lastError.code]).toEqual([['spam'], 'REFUSED']);
      await reader.close();
    }
  });

  test('accept is told of it', async () => {
    await (await open(backend.store)).update({ add: ['spam'] });
    const reader = await open(backend.store, { accept: ({ isRecreated }) => !isRecreated });
    await (await loseAndCreate()).update({ add: ['one', 'two'] });
    await failsWith(reader.refresh(), 'REFUSED');
    expect(served(reader)).toEqual(['spam']);
  });
});

describe('accept', () => {
  const noHalving = ({ size, previousSize }) => size >= previousSize / 2;

  test('keeps the old version, is asked again with no new download, and compares with what serves', async () => {
    const store = memoryStore();
    const writer = await open(store);
    const first = await writer.update({ add: numbered('word', 10) });
    let downloads = 0;
    const read = (proceed, groups) => {
      if (readsChunks(groups)) downloads++;
      return proceed();
    };
    const accept = vi.fn(async (candidate) => noHalving(candidate));
    const reader = await open(hooked(store, { read }), { accept, readOnly: true });
    const { version } = await writer.update({ replace: ['one', 'two'] });
    await failsWith(reader.refresh(), 'REFUSED');
    expect(accept.mock.calls).toEqual([
      [{ version, previousVersion: first.version, size: 2, previousSize: 10, isRecreated: false }],
    ]);
    downloads = 0;
    await failsWith(reader.refresh(), 'REFUSED');
    expect([downloads, reader.size]).toEqual([0, 10]);

    await writer.update({ add: ['six'] });
    await failsWith(reader.refresh(), 'REFUSED');
    accept.mockImplementation(() => true);
    await reader.refresh();
    expect(served(reader)).toEqual(['one', 'six', 'two']);
  });

  test.each([
    [() => {}, 'accept returned undefined'],
    [() => Promise.reject(new Error('frozen until Monday')), 'frozen until Monday'],
  ])('refuses unless it gives true, and the write stands (%#)', async (accept, reason) => {
    const dictionary = await open(memoryStore(), { accept });
    const { version } = await dictionary.update({ add: ['spam'] });
    expect([dictionary.size, await dictionary.readVersion()]).toEqual([0, version]);
    expect(dictionary.status().lastError.message).toContain(reason);
  });

  test('keeps a refused version out of the cache, and holds across a restart', async () => {
    const [store, cache] = [memoryStore(), mapCache()];
    const first = await open(store, { cache, accept: noHalving });
    await first.update({ add: numbered('word', 10) });
    await first.update({ replace: ['one'] });
    await first.close();
    expect((await open(store, { cache, accept: noHalving })).size).toBe(10);
    expect((await open(store, { cache })).size).toBe(1);
  });

  test('is not needed to empty a dictionary on purpose', async () => {
    const dictionary = await open(memoryStore());
    await dictionary.update({ add: ['spam'] });
    await dictionary.update({ remove: ['spam'] });
    expect(dictionary.size).toBe(0);
  });
});

describe("a program's own store", () => {
  const never = () => new Promise(() => {});
  const plainError = new Error('socket hang up');

  test.each([
    ['read', { readOnly: true }],
    ['readLatest', {}],
  ])(
    'whose %s never answers fails the refresh in time, and is followed again later',
    async (step, options) => {
      const [store, hooks] = [memoryStore(), {}];
      const writer = await open(store);
      const reader = await open(hooked(store, hooks), { ...options, readTimeoutMs: 200, pollIntervalMs: 20 });
      hooks[step] = never;
      await failsWith(reader.readVersion(), 'UNAVAILABLE');
      hooks.read = never;
      await waitUntil(() => reader.status().lastError?.code === 'UNAVAILABLE');
      await writer.update({ add: ['spam'] });
      Object.assign(hooks, { read: undefined, readLatest: undefined });
      await waitUntil(() => reader.contains('spam') && !reader.status().lastError);
    },
  );

  test.each([
    ['readHead', () => Promise.reject(plainError)],
    ['watch', () => Promise.reject(plainError)],
    ['read', async () => [plainError]],
  ])('whose %s gives a plain error is UNAVAILABLE, so the cache stands in', async (step, fail) => {
    const [store, cache] = [memoryStore(), mapCache()];
    const writer = await open(store, { cache });
    await writer.update({ add: ['spam'] });
    await writer.close();
    await (await open(store)).update({ add: ['eggs'] });
    const broken = hooked(store, { [step]: fail });
    await failsWith(open(broken, { subscribe: true }), 'UNAVAILABLE', { cause: plainError });
    const reader = await open(broken, { subscribe: true, cache });
    expect([served(reader), reader.status().lastError.code]).toEqual([['spam'], 'UNAVAILABLE']);
  });
});

test('a reader that nobody watches warns once for each outage', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => vi.useRealTimers().restoreAllMocks());
  const hooks = {};
  const store = hooked(memoryStore(), hooks);
  const watched = await open(store, { onRefreshError() {} });
  const unwatched = await open(store, { name: 'blocked', onRefreshError: undefined });
  for (const outages of [1, 2]) {
    hooks.read = () => Promise.reject(new Error('down'));
    for (const reader of [watched, unwatched, unwatched]) {
      await failsWith(reader.refresh(), 'UNAVAILABLE');
      vi.setSystemTime(Date.now() + 60_000);
    }
    expect(warn.mock.calls).toEqual(Array(outages).fill([expect.stringMatching(/"blocked".*down/)]));
    hooks.read = undefined;
    await unwatched.refresh();
  }
});

test('a policy with a fold of a later release leaves every kind of reader its old version', async () => {
  const [store, cache] = [memoryStore(), mapCache()];
  const writer = await open(store, { load: false });
  await writer.update({ add: ['spam'] });
  await (await open(store, { cache })).close();
  const reader = await open(store, { readOnly: true });
  const edge = edgeDictionary({ store, maxStaleMs: 0, onRefreshError() {} });
  await edge.refresh();
  // A second copy of the package, which knows one more fold.
  vi.resetModules();
  (await import('../../dist/format/fold-names.js')).FOLD_NAMES.push('later');
  const { openDictionary: openLater } = await import('../../dist/api/open-dictionary.js');
  const later = await openLater({ store, load: false });
  await later.update({ add: ['eggs'], policy: { folds: ['later'] } });

  const message = expect.stringContaining('upgrade');
  await failsWith(reader.refresh(), 'NEWER_FORMAT', { message });
  await failsWith(edge.ready(), 'NOT_READY', { message });
  await failsWith(open(store), 'NEWER_FORMAT', { message });
  for (const one of [reader, edge, await open(store, { cache })]) {
    expect([one.find('spam eggs'), one.status().lastError.message]).toEqual([['spam'], message]);
  }
});

test('onActivity reports every refresh', async () => {
  const [store, hooks, activities] = [memoryStore(), {}, []];
  const writer = await open(store, { name: 'blocked' });
  const first = writer.version;
  const onActivity = (activity) => activities.push(activity);
  const reader = await open(hooked(store, hooks), { name: 'blocked', onActivity });
  await reader.refresh();
  const { version } = await writer.update({ add: ['spam'] });
  await reader.refresh();
  hooks.read = () => Promise.reject(new Error('down'));
  const error = await reader.refresh().catch((error) => error);
  const common = {
    kind: 'refresh',
    name: 'blocked',
    startedAt: expect.any(Date),
    durationMs: expect.any(Number),
  };
  expect(activities).toEqual([
    { ...common, changed: true, version: first },
    { ...common, changed: false, version: first },
    { ...common, changed: true, version },
    { ...common, changed: false, error },
  ]);
});
