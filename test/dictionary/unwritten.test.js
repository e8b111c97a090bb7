// A mistyped name, or a store that lost its data, must not give a filter that passes everything.
import { expect, onTestFinished, test } from 'vitest';
import {
  combine,
  createMatcher,
  dictionaryPool,
  edgeDictionary,
  foldLeet,
  memoryStore,
  openDictionary,
  publishDictionary,
  withFolds,
} from '../../dist/index.js';
import { failsWith, listAll, QUIET } from './helpers.js';

const NAME = 'blokced';
const notReady = expect.objectContaining({
  code: 'NOT_READY',
  message: expect.stringContaining(`"${NAME}"`),
});

function closedAfter(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

const open = async (options) => closedAfter(await openDictionary({ name: NAME, ...QUIET, ...options }));

async function storeWithUnwritten() {
  const store = memoryStore();
  await open({ store });
  return store;
}

const OPENERS = {
  'a dictionary': open,
  'a read-only dictionary': (options) => open({ ...options, readOnly: true }),
  "a pool's dictionary": (options) => closedAfter(dictionaryPool(options)).get(NAME),
  "a request-driven pool's": (options) =>
    closedAfter(dictionaryPool({ ...options, revalidateMs: 0 })).get(NAME),
};

test.each(Object.keys(OPENERS))('%s refuses every search until the first write', async (kind) => {
  const store = await storeWithUnwritten();
  const dictionary = await OPENERS[kind]({ store });
  const folded = await withFolds(dictionary, [foldLeet]);
  const searchers = [dictionary, folded, combine([await createMatcher(['other']), dictionary])];
  for (const searcher of searchers) {
    for (const search of ['check', 'contains', 'find', 'findMatches', 'maskText']) {
      expect(() => searcher[search]('spam')).toThrow(notReady);
    }
  }
  expect(() => dictionary.matcher).toThrow(notReady);
  expect([dictionary.size, dictionary.policy]).toEqual([0, undefined]);
  expect(await listAll(await dictionary.snapshot())).toEqual([]);
  expect((await OPENERS[kind]({ store, allowEmpty: true })).contains('spam')).toBe(false);

  const writer = await open({ store });
  await dictionary.waitForVersion((await writer.update({ add: ['spam'] })).version);
  expect([...searchers.map((one) => one.contains('spam')), folded.contains('sp4m')]).not.toContain(false);
  await dictionary.waitForVersion((await writer.update({ remove: ['spam'] })).version);
  expect(searchers.map((one) => one.contains('spam'))).toEqual([false, false, false]);
});

test('create: true, or no store, says that a new dictionary is expected', async () => {
  expect((await open({})).find('spam')).toEqual([]);
  expect((await open({ store: memoryStore(), create: true })).find('spam')).toEqual([]);
  const pool = closedAfter(dictionaryPool({ store: memoryStore(), create: true }));
  expect((await pool.get(NAME)).find('spam')).toEqual([]);
  const strict = await open({ store: memoryStore(), create: true, allowEmpty: false });
  expect(() => strict.find('spam')).toThrow(notReady);
});

test('an edge dictionary is not ready, and the request whose version check finds the first write is served', async () => {
  const store = await storeWithUnwritten();
  const context = { waitUntil() {} };
  const edge = edgeDictionary({ store, name: NAME, revalidateMs: 0 });
  await expect(edge.ready(context)).rejects.toEqual(notReady);
  expect((await edgeDictionary({ store, name: NAME, allowEmpty: true }).ready(context)).size).toBe(0);
  await (await open({ store })).update({ add: ['spam'] });
  expect((await edge.ready(context)).find('spam')).toEqual(['spam']);
});

test('it cannot be published as an empty list', async () => {
  const storage = { get() {}, put: () => expect.unreachable(), delete() {} };
  await failsWith(publishDictionary(await open({ store: memoryStore() }), storage), 'NOT_READY');
});
