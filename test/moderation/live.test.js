// Moderation over V3 collections in a real Redis: one process writes, another reads.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { foldAccents, foldLeet, foldSeparators, openDictionary, withFolds } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { startRedis } from '../support/redis-server.js';
import { waitUntil } from '../support/wait.js';
import { drive } from './streaming.js';

const FOLDS = [foldAccents, foldLeet, foldSeparators];
const ballast = (count) => Array.from({ length: count }, (_, i) => `ballast${i}`);

let redis;
const opened = [];
beforeAll(async () => {
  redis = await startRedis();
});
afterEach(() => Promise.all(opened.splice(0).map((dictionary) => dictionary.close())));
afterAll(() => redis.stop());

async function open(name, options) {
  const dictionary = await openDictionary({ store: ioredisStore(redis.connect()), name, ...options });
  opened.push(dictionary);
  return dictionary;
}

async function create(name, keywords) {
  const dictionary = await open(name);
  await dictionary.update({ add: keywords });
  return dictionary;
}

test('an allowed list can be a live collection of its own', async () => {
  const banned = await create('banned', ['cunt']);
  const editor = await create('allowed', ['penistone']);
  const allow = await open('allowed', { readOnly: true });
  expect(banned.contains('Scunthorpe', { allow })).toBe(true);
  await allow.waitForVersion((await editor.update({ add: ['Scunthorpe'] })).version);
  expect(banned.contains('Scunthorpe', { allow })).toBe(false);
  await allow.close();
  expect(() => banned.contains('Scunthorpe', { allow })).toThrow(expect.objectContaining({ code: 'CLOSED' }));
});

test.each([
  ['plain', (dictionary) => dictionary],
  ['folded', (dictionary) => withFolds(dictionary, FOLDS)],
])('a %s stream keeps one version of the dictionary and of the allowed list', async (name, view) => {
  const dictionary = await create(`stream-${name}`, ['old', ...ballast(200)]);
  const allow = await create(`stream-allowed-${name}`, ['gold']);
  const searcher = await view(dictionary);
  const before = drive(searcher.maskStream('*', { allow }));
  let text = await before.write('old new gold ol');
  await dictionary.update({ add: ['new'], remove: ['old'] });
  await allow.update({ replace: ['newt'] });
  const after = drive(searcher.maskStream('*', { allow }));
  expect((await after.write('old new newt')) + (await after.end())).toBe('old *** newt');
  await dictionary.close();
  text += (await before.write('d new gold')) + (await before.end());
  expect(text).toBe('*** new gold *** new gold');
});

test.each([
  ['patched', 2000],
  ['rebuilt', 0],
])('folds follow a dictionary that is %s, by the time that a write resolves', async (name, size) => {
  const dictionary = await create(name, ['bad', 'café', ...ballast(size)]);
  const searcher = await withFolds(dictionary, FOLDS);
  const found = () => searcher.find('b4d, w.o.r.s.e, cafe, c++');
  expect(found()).toEqual(['bad', 'café']);
  await dictionary.update({ add: ['worse', 'cafe', 'c++'], remove: ['bad'] });
  expect(dictionary.status().deltaSearch).toBe(size > 0);
  expect(found()).toEqual(['worse', 'cafe', 'café', 'c++']);
  await dictionary.update({ add: ['bad'], remove: ['worse', 'café'] });
  expect(found()).toEqual(['bad', 'cafe', 'c++']);
  await dictionary.close();
  expect(found).toThrow(expect.objectContaining({ code: 'CLOSED' }));
});

test('folds follow a dictionary when it rebuilds a patched version by itself', async () => {
  const dictionary = await create('compacted', ballast(2000));
  const searcher = await withFolds(dictionary, FOLDS);
  await dictionary.update({ add: ['q'] });
  expect(dictionary.status().deltaSearch).toBe(true);
  await waitUntil(() => !dictionary.status().deltaSearch);
  expect(searcher.find('q b4llast1')).toEqual(['q', 'ballast1']);
});

test("a reader's folds change version with it, and searches go on while they are built", async () => {
  const writer = await create('large', ['old']);
  const reader = await open('large', { readOnly: true, subscribe: false, pollIntervalMs: 0 });
  const searcher = await withFolds(reader, FOLDS);
  await writer.update({ replace: ['new', ...ballast(30_000)] });
  let turnsWhileFolding = 0;
  let isFolding = false;
  // Runs before the searcher's own preparation, so it marks where that begins.
  const [prepare] = reader.preparers;
  reader.preparers.clear();
  reader.preparers.add(async () => (isFolding = true)).add(prepare);

  const refreshed = reader.refresh();
  for (; !reader.contains('new'); turnsWhileFolding += Number(isFolding)) {
    expect(searcher.find('0ld n3w')).toEqual(['old']);
    await new Promise(setImmediate);
  }
  expect(searcher.find('0ld n3w')).toEqual(['new']);
  expect(turnsWhileFolding).toBeGreaterThan(3);
  await refreshed;
});

test('folds that are asked for during a refresh do not miss its version', async () => {
  const writer = await create('race', ['old']);
  const reader = await open('race', { readOnly: true, subscribe: false, pollIntervalMs: 0 });
  await withFolds(reader, [foldAccents]);
  await writer.update({ replace: ['new', ...ballast(10_000)] });
  const refreshed = reader.refresh();
  await waitUntil(() => reader.status().building || reader.contains('new'));
  const searcher = await withFolds(reader, [foldLeet]);
  await refreshed;
  expect(searcher.find('0ld n3w')).toEqual(['new']);
});

test('a dictionary has one searcher for each choice of folds', async () => {
  const dictionary = await create('shared', ['bad']);
  await expect(withFolds(dictionary, FOLDS, { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
  const [first, second] = await Promise.all([
    withFolds(dictionary, FOLDS),
    withFolds(dictionary, FOLDS.toReversed()),
  ]);
  expect(second).toBe(first);
  expect(await withFolds(dictionary, [foldLeet])).not.toBe(first);
  expect(first.find('b4d')).toEqual(['bad']);
});

test('folds on a dictionary that has loaded nothing refuse to search until it has', async () => {
  await create('late', ['bad']);
  const dictionary = await open('late', { load: false });
  const searcher = await withFolds(dictionary, FOLDS);
  expect(() => searcher.contains('b4d')).toThrow(expect.objectContaining({ code: 'NOT_READY' }));
  await dictionary.refresh();
  expect(searcher.contains('b4d')).toBe(true);
});
