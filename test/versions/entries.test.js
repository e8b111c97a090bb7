// Entries in writes, in snapshots and in the readers that follow them.
import { describe, expect, test } from 'vitest';
import { createMatcher, memoryStore } from '../../dist/index.js';
import {
  collect,
  failsWith,
  hooked,
  inOrder,
  numbered,
  open,
  servedEntries,
  storedEntries,
  useBackend,
} from '../dictionary/helpers.js';
import { seededRandom } from '../support/naive.js';

const US = { keyword: 'US', caseSensitive: true, data: 840 };
const PRONOUN = { keyword: 'us', wholeWord: true };

/** The rules of a write, on a plain list of entries. */
function applied(entries, { add = [], remove = [], replace }) {
  const idOf = (entry) => (entry.caseSensitive ? `!${entry.keyword}` : entry.keyword);
  const isOf = (keyword) => (entry) => entry.keyword.toLowerCase() === keyword;
  const isString = (item) => typeof item === 'string';
  const old = new Map(entries.map((entry) => [idOf(entry), entry]));
  const next = new Map(replace ? [] : old);
  const given = replace ?? add;
  for (const item of remove) {
    if (!isString(item)) next.delete(idOf(item));
    else if (!add.includes(item)) for (const entry of entries.filter(isOf(item))) next.delete(idOf(entry));
  }
  const objects = given.filter((item) => !isString(item));
  for (const entry of objects) next.set(idOf(entry), entry);
  for (const keyword of given.filter(isString)) {
    const keepsAll = replace && !objects.some(isOf(keyword)) && entries.some(isOf(keyword));
    if (keepsAll) for (const entry of entries.filter(isOf(keyword))) next.set(idOf(entry), entry);
    else if (!next.has(keyword)) next.set(keyword, (replace && old.get(keyword)) || { keyword });
  }
  return inOrder(next.values());
}

describe.each(['memory', 'ioredis 6', 'Upstash', 'Cluster, ioredis 6', 'Ring'])('%s', (backendName) => {
  const backend = useBackend(backendName);

  test.each([1, 4])(
    'at %i shards, random writes and rollbacks agree with a plain list',
    async (shardCount) => {
      const random = seededRandom(shardCount);
      const word = () => random.word([...'ab<é'], 1 + random.below(2));
      const item = () =>
        random.pick([
          word,
          word,
          () => ({ keyword: word() }),
          () => ({ keyword: word(), data: { n: random.below(3), text: '한\n"' } }),
          () => ({ keyword: word(), wholeWord: 'auto', except: [`x${word()}`] }),
          () => ({ keyword: word().toUpperCase(), caseSensitive: true }),
        ])();
      const some = (most) => random.list(random.below(most), item);
      const dictionary = await open(backend.store);
      const follower = await open(backend.store, { readOnly: true });
      const versions = [{ version: dictionary.version, entries: [] }];
      for (let round = 0; round < 20; round++) {
        const previous = versions.at(-1);
        const changes = round % 4 === 0 ? { replace: some(40) } : { add: some(8), remove: some(4) };
        const restored = round % 7 === 6 && random.pick(versions.slice(-3));
        if (round === 10) await dictionary.reshard(dictionary.version, 4);
        const { version } = await (restored
          ? dictionary.rollback(restored.version)
          : dictionary.update(changes));
        const entries = restored ? restored.entries : applied(previous.entries, changes);
        versions.push({ version, entries });
        if (round % 5 === 4) await dictionary.prune({ keepVersions: 4 });
        await follower.refresh();
        expect([servedEntries(dictionary), servedEntries(follower)]).toEqual([entries, entries]);
        const old = await follower.snapshot({ version: previous.version });
        expect(inOrder(await collect(old.entries()))).toEqual(previous.entries);
        const text = 'xab AB <é a b xé É';
        expect(follower.findMatches(text)).toEqual((await createMatcher(entries)).findMatches(text));
      }
      expect(await storedEntries(backend.store)).toEqual(versions.at(-1).entries);
    },
  );

  test('details of more than a chunk in one bucket are stored and read whole', async () => {
    const spellings = Array.from({ length: 128 }, (_, bits) =>
      [...'keyword'].map((letter, i) => ((bits >> i) & 1 ? letter.toUpperCase() : letter)).join(''),
    );
    const entries = spellings.map((keyword) => ({ keyword, caseSensitive: true, data: '한'.repeat(4000) }));
    await (await open(backend.store, { load: false })).update({ add: entries });
    expect(await storedEntries(backend.store)).toEqual(inOrder(entries));
  });
});

test('an object sets all details, a string keeps them, and removing a string removes every entry', async () => {
  const dictionary = await open(memoryStore());
  expect(await dictionary.update({ add: [US, PRONOUN, 'plain'] })).toMatchObject({ added: 2 });
  const { version } = dictionary;
  await dictionary.update({ add: ['US'] });
  await dictionary.update({ add: ['us'], remove: ['us'] });
  await dictionary.update({ replace: dictionary.matcher.keywords() });
  expect(dictionary.version).toBe(version);

  const receipt = await dictionary.add(version, { keyword: 'us', data: 'pronoun' });
  expect(receipt).toMatchObject({ added: 0, removed: 0, changed: 1 });
  expect(await dictionary.resolveOperation(receipt.operationId)).toEqual(receipt);
  expect(dictionary.findMatches('US').map(({ data }) => data)).toEqual([840, 'pronoun']);
  await dictionary.update({ remove: [{ keyword: 'us' }] });
  expect(dictionary.find('us US')).toEqual(['US']);
  await dictionary.update({ add: new Map([['plain', 7]]), remove: ['us'] });
  expect(servedEntries(dictionary)).toEqual([{ keyword: 'plain', data: 7 }]);
});

test('a malformed entry fails the whole write, and is named', async () => {
  const dictionary = await open(memoryStore());
  const { version } = dictionary;
  for (const fault of [
    { severity: 3 },
    { wholeWord: 'yes' },
    { data: 'x'.repeat(20_000) },
    { data: Number.NaN },
  ]) {
    const write = dictionary.update({ add: ['fine', { keyword: 'bad', ...fault }] });
    await failsWith(write, 'INVALID_KEYWORD', { keyword: 'bad', index: 1 });
  }
  expect(await dictionary.readVersion()).toBe(version);
});

test("a change of one entry's details stores and fetches three small values, and no keyword", async () => {
  const hooks = {};
  const store = hooked(memoryStore(), hooks);
  const writer = await open(store, { shardCount: 4, load: false });
  await writer.update({ add: numbered('k', 3000).map((keyword, data) => ({ keyword, data })) });
  const reader = await open(store, { readOnly: true });
  const [staged, read] = [[], []];
  hooks.stage = (proceed, _, groups) =>
    staged.push(...groups.flatMap(({ kind, objects }) => objects.map(() => kind))) && proceed();
  await writer.update({ add: [{ keyword: 'k-7;', data: 'new' }] });
  expect(staged).toEqual(['detail', 'detail', 'detail', 'generation']);

  hooks.read = (proceed, groups) => read.push(...groups.flatMap(({ keys }) => keys)) && proceed();
  await reader.refresh();
  expect(read.map((key) => key.split(':')[0]).join(' ')).toBe('active gen ledger detail detail chunk detail');
  expect(reader.status()).toMatchObject({ downloadedBuckets: 1, deltaKeywords: 1 });
  expect(reader.findMatches('k-7;')[0].data).toBe('new');
});

test('a version from a cache is patched from the store, or loaded whole once it is pruned', async () => {
  const store = memoryStore();
  const files = new Map();
  const cache = { get: async (key) => files.get(key), put: async (key, bytes) => void files.set(key, bytes) };
  const frozenCache = { get: cache.get, put: async () => {} };
  const writer = await open(store, { shardCount: 2 });
  await writer.update({ add: numbered('k', 2000).map((keyword, data) => ({ keyword, data })) });
  await (await open(store, { readOnly: true, cache })).close();

  const reader = await open(store, { readOnly: true, cache: frozenCache });
  expect(reader.status().downloadedBuckets).toBe(0);
  for (const changes of [{ add: [US] }, { remove: ['k-1;'], add: [{ keyword: 'k-2;' }] }]) {
    await writer.update(changes);
    await reader.refresh();
    expect(reader.status().downloadedBuckets).toBeLessThanOrEqual(2);
    expect(servedEntries(reader)).toEqual(servedEntries(writer));
  }
  await writer.prune({ retainMs: 0 });
  const late = await open(store, { readOnly: true, cache: frozenCache });
  expect(late.status().downloadedBuckets).toBeGreaterThan(1000);
  expect(servedEntries(late)).toEqual(servedEntries(writer));
});

test("a program's own store, with only readHead and read, serves details and history", async () => {
  const store = memoryStore();
  await (await open(store)).update({ add: [US] }, { author: 'dana' });
  const reader = (name) => {
    const inner = store.reader(name);
    return { readHead: (options) => inner.readHead(options), read: (groups) => inner.read(groups) };
  };
  const dictionary = await open({ reader });
  expect(servedEntries(dictionary)).toEqual([US]);
  expect(await collect(dictionary.history())).toMatchObject([
    { author: 'dana', isRestorable: true },
    { sequence: 1, isRestorable: true },
  ]);
});

test('diff and changes compare details, with a list and with another version', async () => {
  const dictionary = await open(memoryStore());
  await dictionary.update({ add: [US, 'old', { keyword: 'same', data: 1 }] });
  const before = await dictionary.snapshot();
  const target = [US, PRONOUN, 'new', 'same'];
  await dictionary.update({ replace: target });
  const after = await dictionary.snapshot();
  for (const other of [target, after]) {
    expect(await before.diff(other)).toEqual({
      ...{ version: before.version, added: ['new'], removed: ['old'] },
      ...{ retained: ['same', 'us'], changed: ['us'] },
    });
    expect((await collect(before.changes(other))).sort((a, b) => a.keyword.localeCompare(b.keyword))).toEqual(
      [
        { keyword: 'new', before: [], after: [{ keyword: 'new' }] },
        { keyword: 'old', before: [{ keyword: 'old' }], after: [] },
        { keyword: 'us', before: [US], after: [US, PRONOUN] },
      ],
    );
  }
  await after.close();
  await failsWith(collect(before.changes(after)), 'CLOSED');
});
