import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { readFixture } from '../support/fixtures.js';
import { dumpKeyspace, loadGolden } from '../support/keyspace.js';
import { startRedis } from '../support/redis-server.js';
import { acor, acorJson, failure, scratchFolder } from './run-acor.js';

const folder = scratchFolder();
let redis;
beforeAll(async () => {
  redis = await startRedis();
});
beforeEach(() => redis.admin.flushall());
afterAll(() => redis.stop());

const json = (args, options) => acorJson(['-addr', redis.address, ...args], options);
const raw = (args, options) => acor(['-addr', redis.address, ...args], options);

it("writes with Go's output", async () => {
  expect(await json(['add', 'He'])).toEqual({ count: 1 });
  expect(await json(['add-many', 'SHE', 'he', ' '])).toEqual({
    added: ['SHE'],
    failed: [{ keyword: '', error: expect.stringContaining('blank') }],
    skipped: ['he'],
  });
  expect(await json(['add-many', '-'], { input: 'his\r\nhers\r\n' })).toEqual({
    added: ['his', 'hers'],
    failed: [],
    skipped: [],
  });
  const table = folder.write('gone.csv', 'id;term\n1;his\n2;nope\n');
  expect(await json(['remove-many', '--words', table, '--column', 'term', '--no-entries'])).toEqual({
    removed: ['his'],
    failed: [],
    skipped: ['nope'],
  });
  expect(await json(['remove', 'hers'])).toEqual({ count: 1 });
  expect(await raw(['-batch-mode', 'transactional', 'add-many', 'new', ' '])).toEqual(failure(1, /blank/));
  expect(await json(['info'])).toEqual({ keywords: 2, nodes: 6 });
  expect(await json(['flush'])).toEqual({ status: 'ok' });
  expect(await raw(['find', 'she'])).toEqual(failure(1, /no keywords.*pass --allow-empty/));
  expect(await json(['find', 'she', '--allow-empty'])).toEqual({ matches: [] });
});

it('names the right command where the name is that of a V3 dictionary', async () => {
  await json(['dictionary', 'add', 'spam']);
  const before = await dumpKeyspace(redis.admin);
  expect(await Promise.all([raw(['add', 'x']), raw(['remove-many', 'x']), raw(['contains', 'x'])])).toEqual(
    ['add', 'remove', 'find'].map((name) => failure(1, `is a V3 dictionary.*acor dictionary ${name}\n`)),
  );
  expect(await dumpKeyspace(redis.admin)).toEqual(before);
  // Go's command leaves an empty collection wherever it is run.
  await redis.admin.hset('{default}:trie', { keywords: '[]', prefixes: '[""]', version: '1' });
  expect(await raw(['find', 'spam'])).toEqual(failure(1, /acor dictionary find/));
});

it("searches with Go's output, in code points", async () => {
  await json(['add-many', 'he', 'she', 'hers']);
  const text = '😀ushers he';
  const all = { matches: ['she', 'he', 'hers', 'he'] };
  const index = { matches: { she: [2], he: [3, 8], hers: [3] } };
  const last = { keyword: 'he', start: 8, end: 10 };
  const cases = [
    [['-cache', 'find', text], all],
    [
      ['-preset', 'speed', '-invalidation-poll-interval', '1s', 'find-set', text],
      { matches: ['she', 'he', 'hers'] },
    ],
    [['find-index', text], index],
    [
      ['-match-kind', 'leftmost-longest', 'find-matches', text],
      { matches: [{ keyword: 'she', start: 2, end: 5 }, last] },
    ],
    [['find-matches', text, '-whole-word'], { matches: [last] }],
    [['contains', 'nothing'], { contains: false }],
    [['-workers', '2', '-chunk-size', '4', '-overlap', '3', 'find-parallel', text], all],
    [['-boundary', 'line', 'find-index-parallel', '-'], index],
    [['suggest', 'h'], { matches: ['he', 'hers'] }],
    [['suggest-index', 's'], { matches: { she: [0] } }],
  ];
  const outputs = await Promise.all(cases.map(([args]) => json(args, { input: text })));
  expect(outputs).toEqual(cases.map(([, expected]) => expected));
});

it('migrates a V1 collection that Go wrote, and rolls back', async () => {
  const { name } = await loadGolden(redis.admin, 'v1.json');
  const { migration, migrationDryRun } = readFixture('acor-golden/keyspaces/v2-migrated-keep-old.json').facts;
  const ours = { collection: name, duration_ms: expect.any(Number) };
  const before = await dumpKeyspace(redis.admin);
  const run = (...args) => json(['-name', name, ...args]);
  expect(await run('-dry-run', 'migrate')).toEqual({ ...migrationDryRun, ...ours });
  expect(await run('schema-version')).toEqual({ schema_version: 1 });
  expect(await run('-keep-old-keys', 'migrate')).toEqual({ ...migration, ...ours });
  expect(await run('schema-version')).toEqual({ schema_version: 2 });
  expect(await raw(['-name', name, 'migrate'])).toEqual(failure(1, /V2/));
  expect(await run('migrate-rollback')).toEqual({ status: 'rolled_back' });
  expect(await dumpKeyspace(redis.admin)).toEqual(before);
});

it('creates nothing when it only reads, or when a list is bad', async () => {
  for (const args of [['find', 'a'], ['migrate']]) {
    expect(await raw(['-name', 'mistyped', ...args])).toEqual(failure(1, /"mistyped"/));
  }
  expect(await raw(['add-many', '-'], { input: '["a",\n""]' })).toEqual(failure(2, /line 2/));
  expect(await redis.admin.dbsize()).toBe(0);
});

it("takes a V1 collection behind the empty V2 that Go's command leaves to V3, by the documented steps", async () => {
  const { name, facts } = await loadGolden(redis.admin, 'v1.json');
  await redis.admin.hset(`{${name}}:trie`, { keywords: '[]', prefixes: '[""]', version: '1' });
  await json(['-name', name, 'migrate-rollback']);
  await json(['-name', name, '-keep-old-keys', 'migrate']);
  await json(['-name', 'v3', 'dictionary', 'copy-v2', '--source', name, '--latest', '--shards', '16']);
  const { Matches } = await json(['-name', 'v3', 'dictionary', 'find', '-'], { input: facts.probe.text });
  expect(Matches).toEqual(facts.probe.find);
});
