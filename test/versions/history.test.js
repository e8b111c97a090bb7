import { describe, expect, test } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import {
  collect,
  failsWith,
  listAll,
  numbered,
  open,
  servedEntries,
  useBackend,
} from '../dictionary/helpers.js';

const NOW = { retainMs: 0 };

describe.each(['memory', 'ioredis 6', 'node-redis 6', 'Upstash'])('%s', (backendName) => {
  const backend = useBackend(backendName);

  test('says who changed what and when, for readers too, and outlives a prune', async () => {
    const dictionary = await open(backend.store, { shardCount: 2 });
    const started = Date.now();
    const first = await dictionary.update({ add: ['a', 'b'] }, { author: '다나', message: 'Start\n"here"' });
    await dictionary.update({ add: ['a'] }, { author: 'changes nothing' });
    const second = await dictionary.update({ add: [{ keyword: 'a', data: 1 }, 'c'], remove: ['b'] });
    const reader = await open(backend.store, { readOnly: true });
    const commits = await collect(reader.history());
    expect(commits).toMatchObject([
      {
        version: second.version,
        previousVersion: first.version,
        author: undefined,
        added: 1,
        removed: 1,
        changed: 1,
      },
      {
        version: first.version,
        sequence: 2,
        author: '다나',
        message: 'Start\n"here"',
        added: 2,
        isRestorable: true,
      },
      { version: first.previousVersion, previousVersion: undefined, added: 0, changes: [] },
    ]);
    expect(commits[0].changes).toEqual([
      { keyword: 'b', before: [{ keyword: 'b' }], after: [] },
      { keyword: 'a', before: [{ keyword: 'a' }], after: [{ keyword: 'a', data: 1 }] },
      { keyword: 'c', before: [], after: [{ keyword: 'c' }] },
    ]);
    expect(commits[1].time.getTime()).toBeGreaterThanOrEqual(started);
    expect(commits[0].time.getTime()).toBeLessThanOrEqual(Date.now());
    expect(await collect(reader.history({ before: 3, limit: 1 }))).toEqual([commits[1]]);

    await dictionary.prune(NOW);
    expect(await collect(dictionary.history())).toEqual(
      commits.map((commit, i) => ({ ...commit, isRestorable: i === 0 })),
    );
  });

  test('a rollback is a new commit in the current layout, and says when a version is gone', async () => {
    const dictionary = await open(backend.store);
    const { version: good } = await dictionary.update({ add: [{ keyword: 'a', data: 1 }, 'b'] });
    await dictionary.update({ replace: [{ keyword: 'a' }, { keyword: 'b', data: 2 }, 'c'] });
    const { version: bad } = await dictionary.reshard(dictionary.version, 4);
    await failsWith(dictionary.rollback(good, { expectedVersion: good }), 'CONFLICT');
    const receipt = await dictionary.rollback(good, { author: 'dana', expectedVersion: bad });
    expect(receipt).toMatchObject({ previousVersion: bad, added: 0, removed: 1, changed: 2 });
    expect(servedEntries(dictionary)).toEqual([{ keyword: 'a', data: 1 }, { keyword: 'b' }]);
    expect(dictionary.status().shardCount).toBe(4);
    expect(await collect(dictionary.history({ limit: 1 }))).toMatchObject([
      { version: receipt.version, sequence: 5, restoredVersion: good, author: 'dana' },
    ]);
    expect(await dictionary.rollback(good)).toMatchObject({ version: receipt.version });

    await dictionary.prune(NOW);
    const reader = await open(backend.store, { readOnly: true });
    const gone = { message: expect.stringContaining('is gone') };
    await failsWith(dictionary.rollback(bad), 'NOT_FOUND', gone);
    for (const one of [dictionary, reader])
      await failsWith(one.snapshot({ version: bad }), 'NOT_FOUND', gone);
    const { version: foreign } = await open(backend.store, { name: 'other' });
    await failsWith(dictionary.rollback(foreign), 'INVALID_VERSION');
    await failsWith(dictionary.snapshot({ version: foreign }), 'INVALID_VERSION');
  });

  test('keepVersions keeps the last commits, and a snapshot keeps an old one', async () => {
    const dictionary = await open(backend.store, { shardCount: 2, load: false });
    const versions = [];
    for (let data = 0; data < 6; data++) {
      versions.push((await dictionary.update({ replace: [{ keyword: `k${data}`, data }] })).version);
    }
    const oldest = await dictionary.snapshot({ version: versions[0] });
    expect(await dictionary.prune({ keepVersions: 1, retainMs: 60_000 })).toEqual({
      generations: 0,
      chunks: 0,
    });
    expect(await dictionary.prune({ keepVersions: 3 })).toMatchObject({ generations: 3 });
    const commits = await collect(dictionary.history());
    expect(commits.map(({ isRestorable }) => Number(isRestorable)).join('')).toBe('1110010');
    expect(await collect(oldest.entries())).toEqual([{ keyword: 'k0', data: 0 }]);
    expect(await listAll(await dictionary.snapshot({ version: versions[3] }))).toEqual(['k3']);
  });
});

test('the log keeps 1,000 commits, and a few kilobytes of each', async () => {
  const store = memoryStore();
  const dictionary = await open(store, { shardCount: 2, load: false });
  for (let data = 0; data < 1005; data++) await dictionary.update({ add: [{ keyword: 'k', data }] });
  const large = numbered('x'.repeat(100), 500).map((keyword) => ({ keyword, data: 'y'.repeat(5000) }));
  await dictionary.update({ replace: large });
  const commits = await collect(dictionary.history());
  expect(commits.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 1000 }, (_, i) => 1007 - i));
  expect(commits[0]).toMatchObject({ added: 500, removed: 1 });
  expect(commits[0].changes.slice(0, 2)).toMatchObject([{ keyword: 'k', after: [] }, { isAbridged: true }]);
  const [[record]] = await store.reader('default').read([{ keys: ['log:7'] }]);
  expect(record.length).toBeLessThan(4096);
});

test.each([
  ['a long author', (d) => d.update({ add: ['x'] }, { author: '한'.repeat(100) }), /author must be at most/],
  [
    'a message that is no string',
    (d) => d.update({ add: ['x'] }, { message: 7 }),
    /message must be a string/,
  ],
  ['repair with add', (d) => d.update({ add: ['x'] }, { repair: true }), /repair needs/],
  ['an empty list that is not allowed', (d) => d.replace(d.version, [], { allowEmpty: false }), /is empty/],
  ['a misspelt version', (d) => d.snapshot({ at: d.version }), /unknown option "at"/],
  ['a rollback to no version', (d) => d.rollback('yesterday'), /not a version/],
  ['keeping no version', (d) => d.prune({ keepVersions: 0 }), /keepVersions/],
  ['a misspelt limit', (d) => collect(d.history({ count: 1 })), /unknown option "count"/],
  ['autoPrune without a rule', () => open(memoryStore(), { autoPrune: true }), /what to keep/],
  ['a blank name', () => open(memoryStore(), { name: ' \t' }), /must not be blank/],
])('%s is refused', async (_, call, message) => {
  const dictionary = await open(memoryStore());
  await expect(call(dictionary)).rejects.toThrow(message);
  expect(await dictionary.readVersion()).toBe(dictionary.version);
});
