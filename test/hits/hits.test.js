import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  combine,
  deleteDictionary,
  dictionaryPool,
  edgeDictionary,
  foldLeet,
  memoryStore,
  openDictionary,
  publishedStore,
  withFolds,
} from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { failsWith, hooked, numbered, open, useBackend } from '../dictionary/helpers.js';
import { waitUntil } from '../support/wait.js';

const DAY_MS = 86_400_000;
const REPORTING = { readOnly: true, reportHits: true };
const POLICY = {
  rules: [
    { name: 'severe', when: { severity: { atLeast: 3 } }, action: 'block' },
    { name: 'trial', when: { tags: 'trial' }, context: { channel: 'kids' }, action: 'log' },
    { name: 'unused', when: { tags: 'rare' }, action: 'mask' },
  ],
};
const ENTRIES = [
  { keyword: 'scam', data: { severity: 3, tags: ['trial'] } },
  { keyword: 'darn', data: { tags: ['trial'] } },
  { keyword: 'zebra', data: { tags: ['rare'] } },
  'spam',
];

async function written(store, changes = { add: ENTRIES, policy: POLICY }) {
  const writer = await open(store, { shardCount: 2, load: false });
  await writer.update(changes);
  return writer;
}

const countsOf = ({ entries }) => entries.map(({ entry, count }) => [entry.keyword, count]);
const keywordsOf = (entries) => entries.map(({ keyword }) => keyword);

function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: time });
  onTestFinished(() => vi.useRealTimers());
}

describe.each(['memory', 'ioredis 6'])('over %s', (name) => {
  const backend = useBackend(name);

  test('the matches of all readers are summed by day, entry and rule', async () => {
    setClock(Date.parse('2027-03-01T23:59:00Z'));
    const writer = await written(backend.store);
    const [one, two] = [await open(backend.store, REPORTING), await open(backend.store, REPORTING)];
    one.check('scam, SCAM and spam', { context: { channel: 'adults' } });
    one.find('zebra');
    (await open(backend.store)).check('zebra');
    await one.close();
    vi.setSystemTime(Date.now() + 120_000);
    two.check('darn scam', { context: { channel: 'kids' } });
    expect(two.status().pendingHits).toBe(2);

    const hits = await two.hits({ days: 3 });
    expect(hits).toEqual({
      count: 5,
      days: [
        { day: '2027-02-28', count: 0 },
        { day: '2027-03-01', count: 3 },
        { day: '2027-03-02', count: 2 },
      ],
      rules: [
        { name: 'severe', count: 3, daily: [0, 2, 1] },
        { name: 'trial', count: 2, daily: [0, 0, 2] },
        { name: 'unused', count: 0, daily: [0, 0, 0] },
      ],
      entries: [
        { entry: ENTRIES[0], count: 3, daily: [0, 2, 1] },
        { entry: ENTRIES[1], count: 1, daily: [0, 0, 1] },
        { entry: { keyword: 'spam' }, count: 1, daily: [0, 1, 0] },
      ],
      matchedCount: 3,
      unmatchedCount: 1,
      unmatched: [ENTRIES[2]],
      nextCursor: '',
      isComplete: true,
    });
    expect(await writer.hits({ days: 3 })).toEqual(hits);
    expect([two.status().pendingHits, writer.status().activeLeases]).toEqual([0, 0]);
    expect(keywordsOf((await writer.hits({ days: 1 })).unmatched)).toEqual(['spam', 'zebra']);

    const trial = await writer.hits({ rule: 'trial' });
    expect([trial.count, ...countsOf(trial)]).toEqual([2, ['darn', 1], ['scam', 1]]);
    await failsWith(writer.hits({ rule: 'trail' }), 'NOT_FOUND');
  });

  test('spellings, patterns and long entries are counted apart', async () => {
    const long = 'long '.repeat(100).trim();
    const add = [
      { keyword: 'US', caseSensitive: true },
      { keyword: 'Us', caseSensitive: true },
      'us',
      /u\w/,
      long,
      `${long}er`,
    ];
    await written(backend.store, { add });
    const reader = await open(backend.store, REPORTING);
    reader.check(`US us us ${long}`);
    const hits = await reader.hits();
    expect(Object.fromEntries(countsOf(hits))).toEqual({ us: 3, 'u\\w': 2, US: 1, [long]: 1 });
    expect(keywordsOf(hits.unmatched).sort()).toEqual(['Us', `${long}er`]);
  });

  test('a full day keeps exact totals, and says that its entries are incomplete', async () => {
    const words = numbered('w', 26_000);
    await written(backend.store, { add: words, policy: { rules: [{ name: 'all', action: 'log' }] } });
    for (const part of [words.slice(0, 20_000), words.slice(20_000)]) {
      const reader = await open(backend.store, REPORTING);
      reader.check(part.join(' '));
      await reader.hits({ days: 1 });
    }
    const hits = await (await open(backend.store)).hits();
    expect(hits).toMatchObject({ count: 26_000, rules: [{ count: 26_000 }], isComplete: false });
    expect(hits.matchedCount).toBe(25_000 - 2);
  });

  test('a delete takes the hits, and a reader that outlives it leaves none', async () => {
    const { store, redis } = backend;
    await written(store);
    const reader = await open(store, REPORTING);
    reader.check('spam');
    await reader.hits();
    await deleteDictionary({ store, name: 'default' });
    reader.check('spam');
    await reader.close();
    expect(reader.status()).toMatchObject({ hitsError: { code: 'NOT_FOUND' }, pendingHits: 0 });
    expect((await redis?.admin.dbsize()) ?? 0).toBe(0);
    expect((await (await written(store)).hits()).count).toBe(0);
  });

  test('a report whose answer was lost is sent again, and counts once', async () => {
    const writer = await written(backend.store);
    const hooks = { addHits: (proceed) => proceed().then(() => Promise.reject(new Error('cut'))) };
    const onRefreshError = vi.fn();
    const reader = await open(hooked(backend.store, hooks), {
      ...REPORTING,
      hitsIntervalMs: 10,
      onRefreshError,
    });
    reader.check('spam');
    await waitUntil(() => reader.status().hitsError);
    expect(reader.check('spam').action).toBe('block');
    expect(reader.status()).toMatchObject({ lastError: undefined, pendingHits: 2 });
    hooks.addHits = undefined;
    await waitUntil(() => reader.status().pendingHits === 0 && !reader.status().hitsError);
    expect(countsOf(await writer.hits())).toEqual([['spam', 2]]);
    expect(onRefreshError).not.toHaveBeenCalled();
  });
});

describe('in Redis', () => {
  const backend = useBackend('ioredis 6');

  test("every key expires, and none holds a message's text", async () => {
    const { store, redis } = backend;
    await written(store, { add: [/card \d+/, 'scam'] });
    const reader = await open(store, REPORTING);
    (await withFolds(reader, [foldLeet])).check('private sc4m, card 4111');
    await reader.close();
    const [day, reporter] = (await redis.admin.keys('*:hits:*')).sort();
    expect(await redis.admin.hgetall(day)).toEqual({ t: '2', ekscam: '1', 'ek /card \\d+/c': '1' });
    expect(Math.ceil((await redis.admin.pttl(day)) / DAY_MS)).toBe(31);
    expect(Math.ceil((await redis.admin.pttl(reporter)) / 60_000)).toBe(60);
  });

  test('a user who lacks one command changes nothing, and is told which', async () => {
    const writer = await written(backend.store);
    for (const command of ['hset', 'pexpire', 'set']) {
      const user = await backend.redis.addUser(`no-${command}`, ['~*', '&*', '+@all', `-${command}`]);
      const reader = await open(ioredisStore(backend.redis.connect(user)), REPORTING);
      reader.check('spam');
      await reader.close();
      expect(reader.status()).toMatchObject({ hitsError: { code: 'UNAVAILABLE' }, pendingHits: 1 });
    }
    expect([(await writer.hits()).count, await backend.redis.admin.keys('*:hits:*')]).toEqual([0, []]);
  });
});

describe('over Upstash', () => {
  const backend = useBackend('@upstash/redis 1.41');

  test('a report is two requests and eight commands, however many matches it holds', async () => {
    const { store, bridge } = backend;
    const words = numbered('w', 1500);
    await written(store, { add: words });
    for (const text of [words[0], words.join('').repeat(20)]) {
      const reader = await open(store, REPORTING);
      bridge.resetStats();
      reader.check(text);
      await reader.close();
      expect(bridge.stats).toMatchObject({ requests: 2, billedCommands: 8 });
    }
  });

  test('a read-only token reads hits, and its failure to report shows only in the status', async () => {
    await written(backend.store);
    const reader = await open(upstashStore(backend.bridge.readOnlyCredentials), REPORTING);
    reader.check('spam');
    expect((await reader.hits()).count).toBe(0);
    expect(reader.status()).toMatchObject({ hitsError: { code: 'UNAVAILABLE' }, lastError: undefined });
  });
});

test('each layer of a combination counts its own, in a pool too, and across versions', async () => {
  const store = memoryStore();
  const writer = await written(store);
  const shared = await open(store, REPORTING);
  const pool = dictionaryPool({ store, create: true, reportHits: true });
  const own = await pool.get('tenant');
  await own.update({ add: ['aimbot'] });
  const both = await withFolds(combine([shared, own]), [foldLeet]);
  both.check('sp4m a1mbot');
  await shared.waitForVersion((await writer.update({ add: ['eggs'] })).version);
  both.check('spam');
  shared.matcher.check('eggs');
  await pool.close();
  expect(countsOf(await shared.hits())).toEqual([
    ['spam', 2],
    ['eggs', 1],
  ]);
  expect(countsOf(await (await open(store, { name: 'tenant' })).hits())).toEqual([['aimbot', 1]]);
});

test('the entries that never matched come in pages, which a write between them does not disturb', async () => {
  const words = numbered('w', 250);
  const dictionary = await open(memoryStore(), { reportHits: true });
  await dictionary.update({ add: words });
  dictionary.check(words[7]);
  const found = [];
  let cursor = '';
  do {
    const page = await dictionary.hits({ limit: 83, cursor });
    found.push(...keywordsOf(page.unmatched));
    await dictionary.update({ remove: found });
    cursor = page.nextCursor;
  } while (cursor);
  expect(found).toEqual(words.filter((word) => word !== words[7]).sort());
});

describe('an edge dictionary', () => {
  test('has one request of many stay for the report', async () => {
    const [store, promises] = [memoryStore(), []];
    const writer = await written(store);
    const addHits = vi.fn((proceed) => proceed());
    const edge = edgeDictionary({ store: hooked(store, { addHits }), ...REPORTING, hitsIntervalMs: 100 });
    await edge.refresh();
    setClock(Date.now());
    const context = { waitUntil: (promise) => promises.push(promise) };
    for (let i = 0; i < 200; i++) (await edge.ready(context)).check('spam');
    expect([promises.length, addHits.mock.calls.length]).toEqual([1, 0]);
    await promises[0];
    expect([(await writer.hits()).count, addHits.mock.calls.length]).toEqual([200, 1]);
  });

  test('that is given no context sends what a dead timer left', async () => {
    const store = memoryStore();
    const writer = await written(store);
    const edge = edgeDictionary({ store, ...REPORTING });
    onTestFinished(() => edge.close());
    (await edge.ready()).check('spam');
    setClock(Date.now() + 21_000);
    await edge.ready();
    expect((await writer.hits()).count).toBe(1);
  });
});

test('misuse is named', async () => {
  const store = memoryStore();
  const dictionary = await written(store);
  for (const options of [{ days: 0 }, { days: 31 }, { limit: 10_001 }, { rule: 1 }, { day: 1 }]) {
    await expect(dictionary.hits(options)).rejects.toThrow(Object.keys(options)[0]);
  }
  await failsWith(dictionary.hits({ cursor: '5' }), 'INVALID_CURSOR');
  for (const unwritable of [{ reader: store.reader }, publishedStore('http://127.0.0.1/')]) {
    await expect(openDictionary({ store: unwritable, reportHits: true })).rejects.toThrow('reportHits needs');
  }
});
