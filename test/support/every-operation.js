// What a user does with a store, through the public API, for each topology to be held to.
import { expect, onTestFinished } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { loadGolden } from './keyspace.js';
import { openForTest } from './legacy.js';
import { waitUntil } from './wait.js';

/** A dictionary that is closed when the test ends. It does not poll, so a change that it serves was pushed. */
export async function openUnpolled(options) {
  const dictionary = await openDictionary({ name: 'words', pollIntervalMs: 0, ...options });
  onTestFinished(() => dictionary.close());
  return dictionary;
}

export async function listAll(dictionary) {
  const snapshot = await dictionary.snapshot();
  const keywords = [];
  for await (const keyword of snapshot) keywords.push(keyword);
  await snapshot.close();
  return keywords.sort();
}

/** `toStore` gives a store on a new client each time. */
export async function exerciseDictionary(toStore) {
  const keywords = Array.from({ length: 300 }, (_, index) => `word ${index} 한`);
  const writer = await openUnpolled({ store: toStore(), shardCount: 8 });
  const reader = await openUnpolled({ store: toStore(), readOnly: true });
  const comesToServe = ({ version }) => waitUntil(() => reader.version === version, 'a notification');

  const first = await writer.replace(writer.version, keywords);
  await comesToServe(first);
  expect(reader.find('a Word 299 한')).toEqual(['word 299 한']);
  await expect(writer.add(first.previousVersion, 'late')).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(await reader.resolveOperation(first.operationId)).toEqual(first);

  const pinned = await writer.snapshot();
  await writer.update({ add: ['new'], remove: keywords.slice(100) });
  await writer.reshard(writer.version, 1);
  await comesToServe(await writer.reshard(writer.version, 4));
  expect(reader.status()).toMatchObject({ shardCount: 4, lastError: undefined, refreshFailures: 0 });

  await writer.prune({ retainMs: 0 });
  expect((await pinned.diff(keywords)).retained).toHaveLength(keywords.length);
  await pinned.close();
  const pruned = await writer.prune({ retainMs: 0 });
  expect([pruned.generations > 0, pruned.chunks > 200]).toEqual([true, true]);
  expect(await listAll(await openUnpolled({ store: toStore() }))).toEqual(
    ['new', ...keywords.slice(0, 100)].sort(),
  );
}

/** Takes Go's V1 keyspace to V2, writes to it, and copies it to V3. */
export async function exerciseLegacy(toStore) {
  const { name, facts, keywords } = await loadGolden(toStore().transport, 'v1.json');
  const writer = await openForTest({ store: toStore(), name });
  const cached = await openForTest({ store: toStore(), name, cache: true });
  expect(await cached.find(facts.probe.text)).toEqual(facts.probe.find);
  await writer.migrateV1ToV2();
  await writer.add('brand new');
  await waitUntil(() => cached.contains('brand new'), 'an invalidation');

  const dictionary = await openUnpolled({ store: toStore(), name: 'copy', shardCount: 2 });
  await dictionary.copyV2(name, dictionary.version);
  expect(await listAll(dictionary)).toEqual([...keywords, 'brand new'].sort());
  await writer.flush();
  await waitUntil(async () => !(await cached.contains('brand new')), 'an invalidation');
}
