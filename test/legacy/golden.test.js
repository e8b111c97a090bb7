import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { readFixture } from '../support/fixtures.js';
import { dumpKeyspace, loadGolden, loadKeyspace } from '../support/keyspace.js';
import { expectWholeV2, openForTest, v1Keyspace } from '../support/legacy.js';
import { startRedis } from '../support/redis-server.js';
import { BACKENDS } from '../support/transports.js';

const FILES = ['v1.json', 'v2.json', 'v2-suffixes.json', 'v2-migrated-keep-old.json'];
const MODES = [{}, { cache: true }, { preset: 'memory-efficient' }, { readOnly: true }];
const { cases } = readFixture('acor-golden/search.json.gz');
const readGolden = (file) => readFixture(`acor-golden/keyspaces/${file}`);

/** Versions are random or clock-based. Everything else must be Go's, byte for byte. */
function withoutVersion(keys) {
  return keys.map((entry) =>
    entry.key.endsWith(':trie') ? { ...entry, value: { ...entry.value, version: '' } } : entry,
  );
}

/** Go's migration leaves its lists in the order of SMEMBERS, which is arbitrary. */
function withSortedLists(keys) {
  const sorted = ([field, json]) => [field, field === 'version' ? '' : JSON.parse(json).sort()];
  return keys.map((entry) =>
    entry.type === 'hash' ? { ...entry, value: new Map(Object.entries(entry.value).map(sorted)) } : entry,
  );
}

function toCamelCase({ duration_ms, rolled_back, ...fields }) {
  const rename = ([name, value]) => [name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()), value];
  return { ...Object.fromEntries(Object.entries(fields).map(rename)), durationMs: expect.any(Number) };
}

async function expectGoResults(collection, { id, text, expected }) {
  const inGoUnits = (entry) => ({ ...entry?.options, offsets: 'codePoint' });
  const starts = new Map(Object.entries(expected.findIndex));
  expect(await collection.contains(text), id).toBe(expected.contains);
  expect(await collection.count(text), id).toBe(expected.find.length);
  expect(await collection.find(text), id).toEqual(expected.find);
  expect(await collection.findParallel(text), id).toEqual(expected.find);
  expect(await collection.findBatch([text, '']), id).toEqual([expected.find, []]);
  expect(await collection.findSet(text), id).toEqual(expected.findSet);
  expect(await collection.findIndex(text, inGoUnits()), id).toEqual(starts);
  expect(await collection.findIndexParallel(text, inGoUnits()), id).toEqual(starts);
  const searches = {
    findMatches: async (entry) => ({ matches: await collection.findMatches(text, inGoUnits(entry)) }),
    scan: (entry) => collection.scan(text, inGoUnits(entry)),
    maskText: (entry) => collection.maskText(text, entry.mask, inGoUnits(entry)),
    replaceText: (entry) => collection.replaceText(text, entry.replacement, inGoUnits(entry)),
  };
  for (const [name, search] of Object.entries(searches)) {
    for (const entry of expected[name]) {
      if (!entry.error) {
        expect(entry, id).toMatchObject(await search(entry));
        continue;
      }
      // A text that is past both limits may meet either first, and a scan then says that it is cut short.
      const refusal = await search(entry).then(
        ({ truncated }) => truncated && entry.error.code === 'ErrScanWorkLimit',
        () => true,
      );
      expect(refusal, id).toBe(true);
    }
  }
}

test("the tests' own V1 writer makes Go's keys", () => {
  const { name, keywords, keys } = readGolden('v1.json');
  // Go's remove left this state's output behind, and its name in a node set.
  const leftover = 'gone😀';
  const tidied = keys
    .filter(({ key }) => !key.endsWith(leftover))
    .map((entry) => ({ ...entry, value: entry.value.filter((member) => member !== leftover) }));
  expect(v1Keyspace(name, keywords)).toEqual(tidied);
});

describe.each(['ioredis 6', 'ioredis 5', 'Upstash'])('%s', (backendName) => {
  let backend;
  let store;
  let admin;
  beforeAll(async () => {
    backend = await BACKENDS[backendName]();
    store = backend.store();
    [{ admin }] = backend.servers;
  });
  beforeEach(() => backend.flush());
  afterAll(() => backend?.stop());

  test.each(FILES)('%s reads as in Go in every mode, and is left as it was', async (file) => {
    const { name, facts, keys } = await loadGolden(admin, file);
    for (const mode of MODES) {
      const collection = await openForTest({ store, name, ...mode });
      expect(await collection.schemaVersion()).toBe(facts.schema);
      expect(await collection.info()).toEqual(facts.info);
      expect(await collection.find(facts.probe.text)).toEqual(facts.probe.find);
      for (const { input, suggest } of facts.suggest) {
        expect(await collection.suggest(input)).toEqual(suggest);
        expect([...(await collection.suggestIndex(input))]).toEqual(suggest.map((keyword) => [keyword, [0]]));
      }
    }
    expect(await dumpKeyspace(admin)).toEqual(keys);
  });

  test("replaying V2's writes gives Go's results and Go's bytes", async () => {
    const { name, facts, keys } = readGolden('v2.json');
    const collection = await openForTest({ store, name });
    for (const { op, input, count, added, skipped } of facts.writes) {
      expect(await collection[op](input)).toEqual(count ?? { added, skipped, failed: [] });
    }
    expect(withoutVersion(await dumpKeyspace(admin))).toEqual(withoutVersion(keys));
  });

  test("replaying V1's writes on V2 gives their counts and the same keywords", async () => {
    const { name, facts, keywords } = readGolden('v1.json');
    const collection = await openForTest({ store, name });
    for (const { op, input, count } of facts.writes) expect(await collection[op](input)).toBe(count);
    await expectWholeV2(admin, name, keywords);
  });

  test('the old suffixes field is untouched by writes and gone after a flush', async () => {
    const { name, keywords } = await loadGolden(admin, 'v2-suffixes.json');
    const trie = `{${name}}:trie`;
    await admin.hset(trie, 'suffixes', 'not even JSON');
    const collection = await openForTest({ store, name });
    await collection.add('brand new');
    await collection.remove('he');
    await expectWholeV2(admin, name, [...keywords.filter((keyword) => keyword !== 'he'), 'brand new']);
    expect(await admin.hget(trie, 'suffixes')).toBe('not even JSON');
    await collection.flush();
    expect(await dumpKeyspace(admin)).toEqual([
      {
        key: trie,
        type: 'hash',
        value: { keywords: '[]', prefixes: '[""]', version: expect.stringMatching(/^\d{19}$/) },
      },
    ]);
  });

  test("a migration gives Go's report and Go's keys", async () => {
    const { name, facts, keys, keywords } = readGolden('v2-migrated-keep-old.json');
    const v1Keys = keys.filter(({ type }) => type !== 'hash');
    await loadKeyspace(admin, v1Keys);
    const collection = await openForTest({ store, name });
    expect(await collection.migrateV1ToV2({ dryRun: true })).toEqual(toCamelCase(facts.migrationDryRun));
    expect(await dumpKeyspace(admin)).toEqual(v1Keys);
    expect(await collection.migrateV1ToV2({ keepOldKeys: true })).toEqual(toCamelCase(facts.migration));
    expect(withSortedLists(await dumpKeyspace(admin))).toEqual(withSortedLists(keys));
    await expectWholeV2(admin, name, keywords);
  });

  test("Go's migration can be rolled back", async () => {
    const { name, facts, keys } = await loadGolden(admin, 'v2-migrated-keep-old.json');
    const collection = await openForTest({ store, name });
    await collection.rollbackToV1();
    expect(await dumpKeyspace(admin)).toEqual(keys.filter(({ type }) => type !== 'hash'));
    expect(await collection.find(facts.probe.text)).toEqual(facts.probe.find);
  });

  test('a V1 collection goes to V2 and on to V3, with equal results at each step', async () => {
    const { name, facts, keywords } = await loadGolden(admin, 'v1.json');
    const texts = [facts.probe.text, keywords.join(''), keywords.join(' ').toUpperCase()];
    const searchAll = (searcher) =>
      Promise.all(
        texts.flatMap((text) => [
          searcher.findMatches(text),
          searcher.findMatches(text, { kind: 'leftmost-longest', wholeWord: true }),
          searcher.maskText(text),
        ]),
      );
    const collection = await openForTest({ store, name });
    const onV1 = await searchAll(collection);
    expect(onV1[0].map(({ keyword }) => keyword)).toEqual(facts.probe.find);
    expect(new Set(onV1[3].map(({ keyword }) => keyword))).toEqual(new Set(keywords));

    await collection.migrateV1ToV2();
    expect(await searchAll(collection)).toEqual(onV1);
    expect(await searchAll(await openForTest({ store, name }))).toEqual(onV1);

    const dictionary = await openDictionary({ store, name: 'next', shardCount: 4 });
    expect(await dictionary.copyV2(name, dictionary.version)).toMatchObject({ count: keywords.length });
    expect(await searchAll(dictionary)).toEqual(onV1);
    await dictionary.close();
  });
});

test("every search gives Go's results, on V2 and on V1", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const store = ioredisStore(redis.connect());
  for (const [index, golden] of cases.entries()) {
    const { caseSensitive, expected } = golden;
    const v2 = await openForTest({ store, name: `v2-${index}`, caseSensitive });
    await v2.addMany(golden.keywords);
    await expectGoResults(v2, golden);
    expect(await v2.info(), golden.id).toEqual(expected.v2.info);
    for (const { input, suggest, suggestIndex } of expected.v2.suggest) {
      expect(await v2.suggest(input), golden.id).toEqual(suggest);
      expect(await v2.suggestIndex(input), golden.id).toEqual(new Map(Object.entries(suggestIndex)));
    }

    await loadKeyspace(redis.admin, v1Keyspace(`v1-${index}`, [...(await v2.matcher()).keywords()]));
    const v1 = await openForTest({ store, name: `v1-${index}`, caseSensitive, cache: true });
    await expectGoResults(v1, golden);
    expect(await v1.info(), golden.id).toEqual(expected.v2.info);
    await Promise.all([v1.close(), v2.close()]);
  }
});
