// Bad input gets an error that names it, and changes nothing. Long work can be watched and stopped.
import { beforeEach, expect, test, vi } from 'vitest';
import { memoryStore, openDictionary } from '../../dist/index.js';
import { failsWith, hooked, listAll, numbered, open, served, stored } from './helpers.js';

let store;
let hooks;
let dictionary;

beforeEach(async () => {
  store = memoryStore();
  hooks = {};
  dictionary = await open(hooked(store, hooks), { shardCount: 2 });
  await dictionary.update({ add: ['a', 'b', 'c'] });
});

test.each([
  [{ name: '' }, TypeError],
  [{ name: '\ud800' }, TypeError],
  [{ store: {} }, TypeError],
  [{ readOnly: 'true' }, TypeError],
  [{ create: true, readOnly: true }, TypeError],
  [{ caseSensitive: 1 }, TypeError],
  [{ onVersion: 'log' }, TypeError],
  [{ shardCount: '4' }, TypeError],
  [{ shardCount: 3 }, RangeError],
  [{ shardCount: 512 }, RangeError],
  [{ shardConcurrency: 0 }, RangeError],
  [{ pollIntervalMs: 2 ** 31 }, RangeError],
  [{ debounceMs: -1 }, RangeError],
  [{ leaseMs: 1 }, RangeError],
  [{ preset: 'fast' }, RangeError],
])('opening with %j names the option', async (options, kind) => {
  const error = await openDictionary(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toContain(Object.keys(options)[0]);
});

test('a store in place of the options is refused', async () => {
  await expect(openDictionary(store)).rejects.toThrow('takes options');
});

test.each([
  ['no version', (d) => d.replace(['x']), /expected must be a version/],
  ['a version that is none', (d) => d.add('x', 'y'), /expected is not a version/],
  ['a string for a list', (d) => d.addMany(d.version, 'xyz'), /array or another iterable/],
  ['a list for a string', (d) => d.add(d.version, ['x']), /must be a string/],
  ['a number among keywords', (d) => d.update({ add: ['x', 7] }), /index 1 must be a string/],
  ['a misspelt change', (d) => d.update({ added: ['x'] }), /changes must be/],
  ['a list for changes', (d) => d.update(['x']), /changes must be/],
  ['a replacement that is undefined', (d) => d.update({ replace: undefined }), /changes must be/],
  ['replace with add', (d) => d.update({ replace: [], add: ['x'] }), /cannot be combined/],
  ['a bad id', (d) => d.update({ add: ['x'] }, { operationId: 'mine' }), /operationId/],
  ['a bad shard count', (d) => d.reshard(d.version, 6), /power of two/],
  ['a negative retention', (d) => d.prune({ retainMs: -1 }), /retainMs/],
  ['a copy onto itself', (d) => d.copyV2('default', d.version), /must differ/],
  ['a keyword that no matcher could hold', (d) => d.add(d.version, 'x'.repeat(2 ** 24 + 1)), /at most/],
])('%s is refused before any I/O', async (_, call, message) => {
  hooks.any = vi.fn();
  await expect(call(dictionary)).rejects.toThrow(message);
  expect(hooks.any).not.toHaveBeenCalled();
});

test.each(['', ' \u0085\n', 'x\udc00'])(
  'the keyword %j fails the whole input, and is named',
  async (keyword) => {
    const { version } = dictionary;
    for (const write of ['replace', 'addMany', 'removeMany']) {
      await failsWith(dictionary[write](version, ['a', 'x', keyword]), 'INVALID_KEYWORD', {
        keyword,
        index: 2,
      });
    }
    await failsWith(dictionary.update({ add: ['x'], remove: [keyword] }), 'INVALID_KEYWORD', { keyword });
    expect(await dictionary.readVersion()).toBe(version);
  },
);

test('keywords may come from a generator, and one in both lists stays', async () => {
  function* keywords() {
    yield* ['A', '__proto__'];
  }
  const receipt = await dictionary.update({ add: keywords(), remove: new Set(['a', 'b']) });
  expect(receipt).toMatchObject({ added: 1, removed: 1 });
  expect(served(dictionary)).toEqual(['__proto__', 'a', 'c']);
});

test('a cursor is good only for its own version', async () => {
  const first = await dictionary.snapshot();
  const { nextCursor } = await first.list({ limit: 1 });
  expect((await (await dictionary.snapshot()).list({ cursor: nextCursor })).keywords).toHaveLength(2);
  const spell = (fields) =>
    Buffer.from(JSON.stringify({ Version: first.version, ...fields })).toString('base64url');
  for (const cursor of ['?', 'e30', spell({ Bucket: 4096, Offset: 0 }), spell({ Bucket: 0, Offset: 9 })]) {
    await failsWith(first.list({ cursor }), 'INVALID_CURSOR');
  }
  await expect(first.list({ limit: 0 })).rejects.toThrow(RangeError);
  await dictionary.update({ add: ['d'] });
  await failsWith((await dictionary.snapshot()).list({ cursor: nextCursor }), 'INVALID_CURSOR');
});

test('long work reports each phase, rising to its total', async () => {
  const reports = [];
  const onProgress = (progress) => reports.push(progress);
  const keywords = numbered('k', 25_000);
  await dictionary.replace(dictionary.version, keywords, { onProgress });
  await dictionary.prune({ retainMs: 0, onProgress });
  const phases = [...new Set(reports.map(({ phase }) => phase))];
  expect(phases).toEqual(['prepare', 'read', 'stage', 'commit', 'scan', 'delete']);
  for (const phase of phases.filter((name) => name !== 'commit')) {
    const own = reports.filter((report) => report.phase === phase);
    const counts = own.map(({ completed }) => completed);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    expect(counts.at(-1)).toBe(own[0].total);
  }
  expect(await listAll(await dictionary.snapshot())).toEqual(keywords.sort());
});

test.each(['prepare', 'read', 'stage', 'commit'])('an abort at %s commits nothing', async (phase) => {
  const controller = new AbortController();
  const onProgress = (progress) => progress.phase === phase && controller.abort(new Error('no more'));
  const write = dictionary.update({ replace: ['x'] }, { onProgress, signal: controller.signal });
  await expect(write).rejects.toThrow('no more');
  expect(await stored(store)).toEqual(['a', 'b', 'c']);
});

test('nothing is committed if the id cannot be saved', async () => {
  const onOperationId = () => Promise.reject(new Error('disk full'));
  await expect(dictionary.update({ add: ['x'] }, { onOperationId })).rejects.toThrow('disk full');
  expect(await stored(store)).toEqual(['a', 'b', 'c']);
});

test('update gives up after maxAttempts', async () => {
  hooks.commit = vi.fn(async () => ({ refused: 'conflict', activeVersion: dictionary.version }));
  await failsWith(dictionary.update({ add: ['x'] }, { maxAttempts: 3 }), 'CONFLICT');
  expect(hooks.commit).toHaveBeenCalledTimes(3);
});

test("one dictionary's updates take turns, in order, with no conflict", async () => {
  const updates = numbered('k', 50).map((keyword) =>
    dictionary.update({ replace: [keyword] }, { maxAttempts: 1 }),
  );
  await Promise.all(updates);
  expect(served(dictionary)).toEqual(['k-49;']);
});
