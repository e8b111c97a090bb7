import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  edgeDictionary,
  foldLeet,
  loadMatcher,
  openDictionary,
  publishedStore,
  webCache,
  withFolds,
} from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { importRelease, LAST_RELEASE } from '../support/release.js';
import { waitUntil } from '../support/wait.js';
import { hostedFolder } from './scratch.js';
import { withRevision } from './snapshot-edits.js';
import { useUpstash, WORDS } from './upstash-fixture.js';

const upstash = useUpstash();

function mapCache() {
  const entries = new Map();
  return {
    entries,
    snapshotKeys: () => [...entries.keys()].filter((key) => !key.endsWith('/latest')),
    get: async (key) => entries.get(key),
    put: async (key, bytes) => entries.set(key, bytes),
    delete: async (key) => entries.delete(key),
  };
}

/** Opens, looks, and closes, which waits for the cache to be filled. */
async function visit(options) {
  const errors = [];
  const store = upstashStore(upstash.bridge.readOnlyCredentials);
  upstash.bridge.resetStats();
  const dictionary = await openDictionary({
    ...{ store, name: upstash.name, readOnly: true, subscribe: false },
    onCacheError: (error) => errors.push(error),
    ...options,
  });
  const { matcher } = dictionary;
  const status = dictionary.status();
  await dictionary.close();
  return { matcher, status, errors, requests: upstash.bridge.stats.requests };
}

describe('a snapshot cache', () => {
  test('turns a cold start into one request, and keeps only the newest version', async () => {
    const cache = mapCache();
    expect((await visit({ cache })).status.downloadedBuckets).toBeGreaterThan(100);
    const warm = await visit({ cache });
    expect(warm).toMatchObject({ requests: 1, errors: [], status: { downloadedBuckets: 0, shardCount: 1 } });
    expect(warm.matcher.size).toBe(WORDS.length);

    const { version } = await upstash.writer.update({ add: ['fresh'], remove: WORDS.slice(200) });
    expect((await visit({ cache })).matcher.find('fresh')).toEqual(['fresh']);
    expect(cache.snapshotKeys()).toEqual([expect.stringMatching(`^acor/[0-9a-f]{32}/${version}$`)]);
  });

  test('follows changes after a start from the cache, and keeps them for the next', async () => {
    const cache = mapCache();
    await visit({ cache });
    const store = upstashStore(upstash.bridge.credentials);
    const dictionary = await openDictionary({ store, name: upstash.name, cache, subscribe: false });
    await dictionary.update({ add: ['first'] });
    await dictionary.update({ add: ['second'], remove: [WORDS[0]] });
    expect(dictionary.status().deltaSearch).toBe(true);
    await dictionary.close();
    const { matcher, status } = await visit({ cache });
    expect(status.downloadedBuckets).toBe(0);
    expect(matcher.find(`first second ${WORDS[0]}`)).toEqual(['first', 'second']);
  });

  test.each([1, 16])(
    'is patched after a hit, with the bucket that changed and its details (%i shards)',
    async (shards) => {
      const cache = mapCache();
      await upstash.writer.reshard(await upstash.writer.readVersion(), shards);
      await upstash.writer.update({ add: [{ keyword: 'spam', data: 1 }] });
      await visit({ cache });
      const keys = cache.snapshotKeys();
      for (const data of [2, 3]) {
        await upstash.writer.update({ add: [{ keyword: WORDS[data], data }] });
        expect((await visit({ cache })).status).toMatchObject({ downloadedBuckets: 1, deltaSearch: true });
      }
      const { matcher, requests } = await visit({ cache });
      expect(matcher.findMatches(`spam ${WORDS[2]} ${WORDS[3]}`).map(({ data }) => data)).toEqual([1, 2, 3]);
      expect([requests, cache.snapshotKeys()]).toEqual([1, keys]);
    },
  );

  test('is patched across a reshard, and by a dictionary that then writes', async () => {
    const cache = mapCache();
    await visit({ cache });
    await upstash.writer.update({ add: [{ keyword: 'spam', data: 1 }], remove: [WORDS[0]] });
    await upstash.writer.reshard(await upstash.writer.readVersion(), 8);
    const store = upstashStore(upstash.bridge.credentials);
    const dictionary = await openDictionary({ store, name: upstash.name, cache, subscribe: false });
    onTestFinished(() => dictionary.close());
    for (const keyword of ['eggs', 'ham', 'spam']) await dictionary.update({ add: [{ keyword, data: 2 }] });
    const sorted = (matcher) => [...matcher.entries()].map(JSON.stringify).sort();
    expect(dictionary.status()).toMatchObject({ downloadedBuckets: 1, shardCount: 8 });
    expect(sorted(dictionary.matcher)).toEqual(sorted((await visit({})).matcher));
  });

  test('whose version was pruned loads the active one whole', async () => {
    const cache = mapCache();
    await visit({ cache });
    await upstash.writer.update({ add: ['fresh'], remove: [WORDS[0]] });
    await upstash.writer.prune({ retainMs: 0 });
    const { matcher, errors } = await visit({ cache });
    expect([matcher.find(`fresh ${WORDS[0]} ${WORDS[1]}`), errors]).toEqual([['fresh', WORDS[1]], []]);
  });

  test("falls back to the store for a damaged entry or another version's, and repairs it", async () => {
    const cache = mapCache();
    await visit({ cache });
    const [older] = cache.snapshotKeys().map((key) => cache.entries.get(key));
    await upstash.writer.update({ add: ['fresh'], remove: WORDS.slice(200) });
    await visit({ cache });
    const [key] = cache.snapshotKeys();
    for (const bytes of [cache.entries.get(key).slice(0, -9), older]) {
      cache.entries.set(key, bytes);
      const { matcher, errors } = await visit({ cache });
      expect(matcher.find('fresh')).toEqual(['fresh']);
      expect(errors).toMatchObject([{ code: 'CORRUPT' }]);
      expect(await visit({ cache })).toMatchObject({ requests: 1, errors: [] });
    }
  });

  test('writes an entry again when its tables are those of another release', async () => {
    const cache = mapCache();
    await visit({ cache });
    const [key] = cache.snapshotKeys();
    const foreign = withRevision(cache.entries.get(key), 9999);
    cache.entries.set(key, foreign);
    expect(await visit({ cache })).toMatchObject({ requests: 1, errors: [] });
    expect(cache.entries.get(key)).not.toBe(foreign);
    expect((await loadMatcher(cache.entries.get(key))).size).toBe(WORDS.length);
  });

  test.each([
    ['small', () => []],
    ['large', (round) => WORDS.slice(round * 20, round * 20 + 20)],
  ])('whose put is slow ends with the last of ten %s changes, and one snapshot file', async (_, removed) => {
    const cache = mapCache();
    const slow = { ...cache, put: (key, bytes) => sleep(40).then(() => cache.put(key, bytes)) };
    const store = upstashStore(upstash.bridge.credentials);
    const dictionary = await openDictionary({ store, name: upstash.name, cache: slow, subscribe: false });
    for (let round = 0; round < 10; round++)
      await dictionary.update({ add: [`new ${round}`], remove: removed(round) });
    const { matcher } = dictionary;
    await dictionary.close();
    expect(cache.snapshotKeys()).toHaveLength(1);
    upstash.bridge.intercept = () => ({ status: 503, body: '' });
    const recalled = (await visit({ cache })).matcher;
    expect(recalled.version).toBe(matcher.version);
    expect([...recalled.keywords()].sort()).toEqual([...matcher.keywords()].sort());
  });

  test('that 0.1.0 filled gives a start without the store, and is followed into patterns and a policy', async () => {
    const [release, releaseUpstash] = await Promise.all(
      ['index', 'upstash'].map((entry) => importRelease(entry, LAST_RELEASE)),
    );
    const { bridge, name, writer } = upstash;
    const cache = mapCache();
    const options = { name, cache, readOnly: true, subscribe: false };
    const openOld = () =>
      release.openDictionary({ ...options, store: releaseUpstash.upstashStore(bridge.credentials) });
    await (await openOld()).close();
    await writer.update({ add: [{ keyword: WORDS[0], data: 1 }] });
    await (await openOld()).close();
    bridge.intercept = () => ({ status: 503, body: '' });
    expect((await visit({ cache })).matcher.findMatches(WORDS[0])).toMatchObject([{ data: 1 }]);

    bridge.intercept = undefined;
    await writer.update({ add: [/sp+am/], policy: { otherwise: 'review' } });
    await visit({ cache });
    expect(cache.snapshotKeys()).toHaveLength(1);
    bridge.intercept = () => ({ status: 503, body: '' });
    expect((await visit({ cache })).matcher.check('sppam').action).toBe('review');
    await expect(openOld()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  });

  test('that throws costs only its benefit', async () => {
    const fail = () => {
      throw new Error('quota');
    };
    const { matcher, errors } = await visit({ cache: { get: fail, put: fail } });
    expect(matcher.size).toBe(WORDS.length);
    expect(errors.map(({ message }) => message)).toEqual(['quota', 'quota', 'quota']);
    await expect(visit({ cache: {} })).rejects.toThrow(/cache must have get and put/);
  });

  test('gives a start without the store, says so, and catches up', async () => {
    const { host, publish } = await hostedFolder();
    const cache = mapCache();
    const store = publishedStore(host.url);
    await publish(['old']);
    await (await openDictionary({ store, cache })).close();
    await publish(['new']);

    host.intercept = (_, response) => response.destroy();
    const dictionary = await openDictionary({ store, cache });
    onTestFinished(() => dictionary.close());
    expect(dictionary.find('old new')).toEqual(['old']);
    expect(dictionary.status()).toMatchObject({
      lastError: { code: 'UNAVAILABLE' },
      lastRefreshSuccess: undefined,
    });
    host.intercept = undefined;
    await waitUntil(() => dictionary.contains('new'));
  });

  test('stands in for no other dictionary, no deleted one, and nothing too stale', async () => {
    const cache = mapCache();
    await visit({ cache });
    const { bridge, name } = upstash;
    const store = upstashStore(bridge.credentials);
    bridge.intercept = () => ({ status: 503, body: '' });
    expect((await visit({ cache })).matcher.size).toBe(WORDS.length);
    const recalling = edgeDictionary({ store, name, cache });
    const folded = await withFolds(recalling, [foldLeet]);
    await recalling.ready();
    expect(folded.contains(WORDS[2].replace('o', '0'))).toBe(true);
    await expect(edgeDictionary({ store, name, cache, maxStaleMs: 1 }).ready()).rejects.toMatchObject({
      code: 'NOT_READY',
    });
    for (const other of [{ name: 'other' }, { caseSensitive: true }]) {
      await expect(visit({ cache, ...other })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    }
    bridge.intercept = undefined;
    await bridge.redis.admin.flushall();
    await expect(visit({ cache })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

test('webCache keeps its keys under the origin given, and reports a Cache API that stores nothing', async () => {
  const keys = [];
  const forgetful = { put: async (key) => keys.push(key), match: async () => undefined };
  vi.stubGlobal('caches', { open: async () => forgetful });
  onTestFinished(() => vi.unstubAllGlobals());
  const { errors } = await visit({ cache: webCache('acor', { origin: 'https://filter.example/any/path' }) });
  expect(keys).toEqual([expect.stringMatching('^https://filter.example/acor/')]);
  expect(errors).toMatchObject([{ message: expect.stringContaining('stored nothing') }]);
});
