import { expect, test } from 'vitest';
import { collectGarbage } from '../../dist/adapters/memory/garbage.js';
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

test('a collection leaves only the newest 10,000 receipts and commit markers', () => {
  const keys = numbered('', 10_005).flatMap((id) => [`op:${id}`, `committed:${id}`]);
  const values = new Map(['active', ...keys].map((key) => [key, new Uint8Array()]));
  const registries = { generation: new Map(), manifest: new Map(), chunk: new Map(), detail: new Map() };
  collectGarbage(new Map([[undefined, { values, registries }]]), []);
  expect([...values.keys()]).toEqual(['active', ...keys.slice(10)]);
});
