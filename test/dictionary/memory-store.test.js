import { expect, test } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import { listAll, numbered, open, stored } from './helpers.js';

test('stores, and names within a store, are separate', async () => {
  const store = memoryStore();
  await (await open(store, { name: 'one' })).update({ add: ['a'] });
  expect((await open(store, { name: 'two' })).size).toBe(0);
  expect((await open(memoryStore(), { name: 'one' })).size).toBe(0);
  expect((await open(store, { name: 'one' })).size).toBe(1);
});

test.each([1, 4])(
  'at %i shards, old versions go without a prune, but not a leased one',
  async (shardCount) => {
    const store = memoryStore();
    const dictionary = await open(store, { shardCount, load: false });
    const keywords = numbered('k', 9);
    await dictionary.update({ add: keywords });
    const snapshot = await dictionary.snapshot();
    const large = numbered('x'.repeat(2 ** 20), 40);
    for (const keyword of large) await dictionary.update({ replace: ['kept', keyword] });
    await dictionary.update({ remove: [large.at(-1)] });

    expect((await dictionary.prune({ retainMs: 0 })).generations).toBeLessThan(20);
    expect(await listAll(snapshot)).toEqual(keywords);
    expect(await stored(store)).toEqual(['kept']);
  },
);
