// Release 7453a5f treats what we store beside V3 as Go ACOR does, so it stands in for Go.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { listDictionaries } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import {
  collect,
  failsWith,
  heldInRedis,
  inOrder,
  keyOf,
  objectsInRedis,
  open,
  QUIET,
  served,
  servedEntries,
  storedEntries,
  useBackend,
} from '../dictionary/helpers.js';
import { importRelease } from '../support/release.js';

const backend = useBackend('ioredis 6');
const NOW = { retainMs: 0 };
const US = { keyword: 'US', caseSensitive: true, data: 840 };
const SPAM = { keyword: 'spam', wholeWord: 'auto' };

let release;
beforeAll(async () => {
  release = { ...(await importRelease()), ...(await importRelease('ioredis')) };
});

async function openOld(options) {
  const store = release.ioredisStore(backend.redis.connect());
  const dictionary = await release.openDictionary({ store, ...QUIET, ...options });
  onTestFinished(() => dictionary.close());
  return dictionary;
}

test.each([1, 4])('at %i shards, details survive its writes, reshards and prunes', async (shardCount) => {
  const ours = await open(backend.store, { shardCount });
  await ours.update({ add: [US, SPAM, { keyword: 'gone', data: 1 }] });
  const old = await openOld();
  expect(served(old)).toEqual(['gone', 'spam', 'us']);
  const { version: inheriting } = await old.update({ replace: ['us', 'spam', 'eggs'] });
  await old.reshard(old.version, 2);
  const expected = inOrder([US, SPAM, { keyword: 'eggs' }]);
  await ours.refresh();
  expect(servedEntries(ours)).toEqual(expected);

  // A keyword that it removed comes back without its old details.
  await ours.update({ add: ['gone', { ...US, data: 'new' }] });
  expect(ours.findMatches('gone')).toEqual([{ keyword: 'gone', start: 0, end: 4 }]);
  await ours.update({ remove: ['spam'] });
  await ours.prune({ keepVersions: 4 });
  await ours.rollback(inheriting);
  await old.update({ add: ['last'] });
  await old.prune(NOW);
  await ours.prune(NOW);
  expect(await storedEntries(backend.store)).toEqual(inOrder([...expected, { keyword: 'last' }]));
  const { present, named } = await objectsInRedis(backend.redis);
  expect(present).toEqual(named);
});

test('its commits appear in the history without an author, and stay after either side prunes', async () => {
  const old = await openOld({ shardCount: 2 });
  await old.update({ add: ['a', 'b'] });
  await old.update({ add: ['c'], remove: ['a'] });
  expect(await listDictionaries(backend.store)).toEqual([]);
  const ours = await open(backend.store, { create: false });
  const outline = async () =>
    (await collect(ours.history())).map(({ sequence, author, added, removed }) =>
      [sequence, author, added, removed].join(),
    );
  expect(await outline()).toEqual(['3,,1,1', '2,,2,0', '1,,0,0']);
  await ours.prune(NOW);
  await ours.update({ add: ['d'] }, { author: 'dana' });
  await old.update({ add: ['e'] });
  await old.update({ add: ['f'] });
  expect(await listDictionaries(backend.store)).toEqual([{ name: 'default', version: old.version, size: 5 }]);
  await ours.update({ add: ['g'] }, { author: 'dana' });
  await old.prune(NOW);
  expect(await outline()).toEqual(['7,dana,1,0', '6,,,', '5,,,', '4,dana,1,0', '3,,1,1', '2,,2,0', '1,,0,0']);
  const commits = await collect(ours.history());
  for (const { time } of commits) expect(Math.abs(Date.now() - time)).toBeLessThan(60_000);
  expect(commits.map(({ previousVersion }) => previousVersion)).toEqual([
    ...commits.slice(1).map(({ version }) => version),
    undefined,
  ]);
});

test('a lost ledger is damage where a version inherits its details, and a repair mends it', async () => {
  const ours = await open(backend.store);
  await ours.update({ add: [US] });
  await (await openOld()).update({ add: ['eggs'] });
  await backend.redis.admin.del(keyOf('default', 'ledger'));
  const lost = { message: expect.stringContaining('ledger') };
  await failsWith(ours.refresh(), 'CORRUPT', lost);
  await failsWith(storedEntries(backend.store), 'CORRUPT', lost);
  await failsWith(ours.update({ add: ['x'] }), 'CORRUPT', lost);
  await ours.update({ replace: [...ours.matcher.entries(), 'eggs'] }, { repair: true });
  await ours.prune();
  expect(await storedEntries(backend.store)).toEqual(inOrder([US, { keyword: 'eggs' }]));
});

test('writers of both kinds race, and both prune: every version is whole', async () => {
  const ROUNDS = 25;
  const connect = () => ioredisStore(backend.redis.connect());
  const owner = await open(connect(), { shardCount: 2, load: false });
  const reader = await open(connect(), { readOnly: true, subscribe: true, debounceMs: 1 });
  const patient = { maxAttempts: 1000 };
  // Each of our commits adds a keyword, and counts it in the data of another.
  const writeEntries = async (name) => {
    const dictionary = await open(connect(), { load: false });
    for (let data = 1; data <= ROUNDS; data++) {
      await dictionary.update(
        {
          add: [
            { keyword: `${name} ${data}`, data },
            { keyword: name, data },
          ],
        },
        patient,
      );
      await sleep(10);
    }
  };
  const writeStrings = async (name) => {
    const dictionary = await openOld({ load: false });
    for (let round = 0; round < ROUNDS; round++) {
      await dictionary.update({ add: [`${name} ${round}`] }, patient);
      await sleep(10);
    }
  };
  const countsIn = (entries) =>
    ['x', 'y'].map((name) => {
      const own = entries.filter(({ keyword }) => keyword.startsWith(`${name} `));
      for (const { keyword, data } of own) expect(keyword).toBe(`${name} ${data}`);
      expect(entries.find(({ keyword }) => keyword === name)?.data ?? 0).toBe(own.length);
      return own.length;
    });

  let isRacing = true;
  const keepDoing = async (turn, pauseMs) => {
    let turns = 0;
    for (; isRacing; await sleep(pauseMs)) {
      turns += await turn().then(
        () => 1,
        (error) => (error.code === 'MAINTENANCE' ? 0 : Promise.reject(error)),
      );
    }
    return turns;
  };
  const oldPruner = await openOld({ load: false });
  const [, ...turns] = await Promise.all([
    Promise.all([writeEntries('x'), writeEntries('y'), writeStrings('p'), writeStrings('q')]).finally(
      () => (isRacing = false),
    ),
    keepDoing(() => owner.prune(NOW), 80),
    keepDoing(() => oldPruner.prune(NOW), 30),
    keepDoing(async () => countsIn(servedEntries(reader)), 5),
  ]);
  expect(Math.min(...turns)).toBeGreaterThan(0);
  const entries = await storedEntries(backend.store);
  expect([entries.length, ...countsIn(entries)]).toEqual([4 * ROUNDS + 2, ROUNDS, ROUNDS]);
  await owner.prune(NOW);
  const { present, named } = await objectsInRedis(backend.redis);
  expect(present).toEqual(named);
  expect(await heldInRedis(backend.redis)).toEqual([]);
});
