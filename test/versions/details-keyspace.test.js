// Format 1 of details, the ledger and the log opens whole. scripts/write-details-keyspace.js made the fixture.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listDictionaries } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { openUnpolled } from '../support/every-operation.js';
import { readFixture } from '../support/fixtures.js';
import { loadKeyspace } from '../support/keyspace.js';
import { startRedis } from '../support/redis-server.js';

const { dictionaries, first, keys } = readFixture('details-1-keyspace.json.gz');
const entriesOf = ({ matcher }) => [...matcher.entries()].sort((a, b) => (a.keyword < b.keyword ? -1 : 1));
let redis;
let store;
beforeAll(async () => {
  redis = await startRedis();
  store = ioredisStore(redis.admin);
  await loadKeyspace(redis.admin, keys);
});
afterAll(() => redis?.stop());

test('its dictionaries are listed', async () => {
  expect(await listDictionaries(store)).toMatchObject(dictionaries.map(({ name }) => ({ name })));
});

test.each(dictionaries)(
  '$name gives its entries and history, and rolls back',
  async ({ name, firstVersion }) => {
    const dictionary = await openUnpolled({ store, name });
    const later = [first[0], { keyword: 'bare', data: 1 }, { keyword: 'late' }, first[2], first[3]];
    expect(entriesOf(dictionary)).toEqual(later);
    const commits = [];
    for await (const { author, added, changed } of dictionary.history({ limit: 3 }))
      commits.push([author, added, changed]);
    expect(commits).toEqual([
      [undefined, 1, 0],
      ['lee', 0, 1],
      ['dana', 3, 0],
    ]);
    await dictionary.rollback(firstVersion);
    expect(entriesOf(dictionary)).toEqual(first);
  },
);
