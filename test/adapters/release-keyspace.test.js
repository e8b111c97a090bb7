// What release 7453a5f stored opens whole. scripts/write-release-keyspace.js made the fixture.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { listAll, openUnpolled } from '../support/every-operation.js';
import { readFixture } from '../support/fixtures.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';
import { expectWholeV2, openForTest } from '../support/legacy.js';
import { startRedis } from '../support/redis-server.js';

const { dictionaries, collection, keys } = readFixture('release-7453a5f-keyspace.json.gz');
let redis;
let store;
beforeAll(async () => {
  redis = await startRedis();
  store = ioredisStore(redis.admin);
});
beforeEach(async () => {
  await redis.admin.flushall();
  await loadKeyspace(redis.admin, keys);
});
afterAll(() => redis?.stop());

test('the fixture has both layouts', () => {
  expect(dictionaries.map(({ layoutVersion }) => layoutVersion)).toEqual([1, 2, 2]);
});

test.each(dictionaries)('$name is read as it was written, and left as it was', async (stored) => {
  const { name, layoutVersion, caseSensitive, receipt, keywords } = stored;
  const reader = await openUnpolled({ store, name, readOnly: true });
  expect(reader.status()).toMatchObject({ servingVersion: receipt.version, layoutVersion });
  expect(reader.matcher.caseSensitive).toBe(caseSensitive);
  expect(reader.findSet(keywords.join('\n')).sort()).toEqual(keywords);
  expect(await listAll(reader)).toEqual(keywords);
  expect(await reader.resolveOperation(receipt.operationId)).toMatchObject(receipt);
  expect(await dumpKeyspace(redis.admin)).toEqual(keys);
});

test.each(dictionaries)('$name can be written, resharded and pruned', async ({ name, receipt, keywords }) => {
  const writer = await openUnpolled({ store, name });
  const { version } = await writer.add(receipt.version, 'new');
  await writer.reshard(version, 8);
  expect((await writer.prune({ retainMs: 0 })).generations).toBeGreaterThan(1);
  expect(await listAll(await openUnpolled({ store, name }))).toEqual([...keywords, 'new'].sort());
});

test('the V2 collection is read and written', async () => {
  const { name, keywords } = collection;
  const opened = await openForTest({ store, name });
  expect([...new Set(await opened.find(keywords.join('\n')))].sort()).toEqual(keywords);
  await opened.add('new');
  await expectWholeV2(redis.admin, name, [...keywords, 'new']);
});
