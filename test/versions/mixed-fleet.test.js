// One Redis for this checkout, 0.1.0, and the first release, which treats our additions as Go ACOR does.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { listDictionaries } from '../../dist/index.js';
import {
  bucketOf,
  collect,
  failsWith,
  inOrder,
  numbered,
  objectsInRedis,
  open,
  QUIET,
  served,
  servedEntries,
  storedEntries,
  useBackend,
} from '../dictionary/helpers.js';
import { dumpKeyspace } from '../support/keyspace.js';
import { FIRST_RELEASE, importRelease, LAST_RELEASE } from '../support/release.js';

const backend = useBackend('ioredis 6');
const NOW = { retainMs: 0 };
const US = { keyword: 'US', caseSensitive: true, data: 840 };
const SHOOT = { keyword: 'shoot', near: { any: ['school'], within: 40 } };
const KILL = { keyword: 'kill', unless: { any: ['process'], within: 20 } };
const POLICY = { otherwise: 'review' };

const releases = {};
beforeAll(async () => {
  for (const name of [FIRST_RELEASE, LAST_RELEASE]) {
    releases[name] = { ...(await importRelease('index', name)), ...(await importRelease('ioredis', name)) };
  }
});

async function openRelease(name, options) {
  const { openDictionary, ioredisStore } = releases[name];
  const dictionary = await openDictionary({
    store: ioredisStore(backend.redis.connect()),
    ...QUIET,
    ...options,
  });
  onTestFinished(() => dictionary.close());
  return dictionary;
}
const openGo = (options) => openRelease(FIRST_RELEASE, options);

describe('beside 0.1.0', () => {
  test('without patterns, context or a policy, both store the same bytes', async () => {
    const dumps = [];
    for (const start of [() => open(backend.store), () => openRelease(LAST_RELEASE)]) {
      await backend.redis.admin.flushall();
      const dictionary = await start();
      const { version } = await dictionary.update({ add: [US, 'spam', { keyword: 'x', data: { near: 1 } }] });
      await dictionary.update(
        { replace: ['us', { keyword: 'eggs', except: ['eggs benedict'] }] },
        { author: 'dana' },
      );
      await dictionary.rollback(version);
      // Ids and times differ from run to run. A hash has 64 digits, and stays.
      const steady = (text) => text.replace(/\b[0-9a-f]{32}\b/g, 'ID').replace(/"Time":\d+/, '');
      const strings = (await dumpKeyspace(backend.redis.admin)).filter(({ type }) => type !== 'zset');
      dumps.push(
        strings
          .map(({ key, value }) =>
            steady(`${key} ${typeof value === 'string' ? value : Object.entries(value).sort()}`),
          )
          .sort(),
      );
    }
    expect(dumps[0]).toEqual(dumps[1]);
  });

  test.each([
    ['a pattern', { add: [/sp+am/] }, { remove: [/sp+am/] }],
    ['near', { add: [SHOOT] }, { remove: ['shoot'] }],
    ['unless', { add: [KILL] }, { remove: ['kill'] }],
    ['a policy', { policy: POLICY }, { policy: null }],
  ])(
    'it refuses a version with %s, and shares the dictionary again once that is gone',
    async (_, using, dropping) => {
      const ours = await open(backend.store, { load: false, shardCount: 2 });
      await ours.update({ add: [US] });
      const old = await openRelease(LAST_RELEASE);
      await ours.update(using);
      const refused = { message: expect.stringContaining('a format that this release does not know') };
      const { version } = await (await openGo()).update({ add: ['eggs'] });
      for (const step of [
        () => old.refresh(),
        () => old.update({ add: ['x'] }),
        () => old.reshard(version, 4),
        () => old.prune(NOW),
      ]) {
        await failsWith(step(), 'CORRUPT', refused);
      }
      expect(servedEntries(old)).toEqual([US]);

      await ours.update(dropping);
      await ours.prune(NOW);
      await old.update({ add: ['x'] });
      await old.prune(NOW);
      expect(await collect(old.history())).toHaveLength(6);
      expect(servedEntries(old)).toEqual(inOrder([US, { keyword: 'eggs' }, { keyword: 'x' }]));
      expect(await storedEntries(backend.store)).toEqual(servedEntries(old));
    },
  );
});

describe('beside Go', () => {
  test.each([1, 4])(
    'at %i shards, it sees no pattern, policy or near entry, and keeps them',
    async (shardCount) => {
      const ours = await open(backend.store, { shardCount });
      const cased = { keyword: 'US', caseSensitive: true, near: SHOOT.near };
      await ours.update({ add: [SHOOT, KILL, { pattern: 'sp+am' }, cased, 'us'], policy: POLICY });
      const go = await openGo();
      expect(served(go)).toEqual(['kill', 'us']);
      await go.update({ replace: ['eggs'] });
      await go.reshard(go.version, 2);
      await go.prune(NOW);
      const kept = inOrder([SHOOT, { pattern: 'sp+am' }, cased, { keyword: 'eggs' }]);
      await ours.refresh();
      expect([servedEntries(ours), ours.policy]).toEqual([kept, POLICY]);
      expect(await storedEntries(backend.store)).toEqual(kept);

      // A keyword that it adds is its own to match, and still needs its context here.
      await go.update({ add: ['shoot'] });
      expect((await ours.snapshot()).count).toBe(4);
      await ours.update({
        add: [numbered('k', 50_000).find((keyword) => bucketOf(keyword) === bucketOf('shoot'))],
      });
      await go.refresh();
      expect([go.find('shoot'), ours.find('shoot'), ours.size]).toEqual([['shoot'], [], 5]);
      expect(await listDictionaries(backend.store)).toMatchObject([{ size: 5 }]);
    },
  );

  describe('a keyword that it removes and adds again has no details', () => {
    const OTHER = { keyword: 'other', data: 1 };
    const BARE = inOrder([{ keyword: 'us' }, OTHER]);
    async function start() {
      const ours = await open(backend.store, { load: false, shardCount: 2 });
      await ours.update({ add: [US, OTHER] });
      const [reader, go] = [await open(backend.store, { readOnly: true }), await openGo()];
      await go.update({ remove: ['us'] });
      return { ours, reader, go };
    }

    test('for new readers, snapshots, the history and the next write, while the versions are stored', async () => {
      const { ours, reader, go } = await start();
      await go.update({ add: ['us'] });
      await reader.refresh();
      expect(reader.find('us')).toEqual(['us']);
      expect(await storedEntries(backend.store)).toEqual(BARE);
      const snapshot = await ours.snapshot();
      expect(inOrder(await collect(snapshot.entries()))).toEqual(BARE);
      await snapshot.close();
      expect((await collect(ours.history()))[0].changes).toEqual([
        { keyword: 'us', before: [], after: [{ keyword: 'us' }] },
      ]);

      await ours.reshard(go.version, 4);
      await ours.prune(NOW);
      expect(await storedEntries(backend.store)).toEqual(BARE);
      const { present, named } = await objectsInRedis(backend.redis);
      expect(present).toEqual(named);
    });

    test('for a reader that served a version without it, whatever was pruned', async () => {
      const { reader, go } = await start();
      await reader.refresh();
      for (const changes of [{ add: ['us'] }, { add: ['x'] }, { remove: ['x'] }]) {
        await go.update(changes);
        await go.prune(NOW);
        await reader.refresh();
      }
      expect(servedEntries(reader)).toEqual(BARE);
    });

    test('for everyone after any write of ours in between, whatever was pruned', async () => {
      const { ours, go } = await start();
      await go.prune(NOW);
      await ours.update({ add: ['x'] });
      await go.update({ add: ['us'], remove: ['x'] });
      await go.prune(NOW);
      expect(await storedEntries(backend.store)).toEqual(BARE);
    });

    test('until we write them again, also for a reader that started from a cache', async () => {
      const { ours, reader, go } = await start();
      await go.update({ add: ['us'] });
      const files = new Map();
      const cache = { get: async (key) => files.get(key), put: async (key, bytes) => files.set(key, bytes) };
      expect(await storedEntries(backend.store, { cache })).toEqual(BARE);
      await reader.refresh();
      expect(await ours.update({ replace: [US, OTHER] })).toMatchObject({ changed: 1 });
      await reader.refresh();
      expect(servedEntries(reader)).toEqual(inOrder([US, OTHER]));
      expect(await storedEntries(backend.store, { cache })).toEqual(inOrder([US, OTHER]));
    });

    test('and an undo of the removal brings them back', async () => {
      const { ours, go } = await start();
      await ours.undo(go.version);
      expect(await storedEntries(backend.store)).toEqual(inOrder([US, OTHER]));
    });
  });
});
