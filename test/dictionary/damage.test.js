// Each kind of damage that the format names must give CORRUPT, and must leave a serving version alone.
import { describe, expect, test } from 'vitest';
import { bucketOf, failsWith, keyOf, numbered, open, served, sha256, stored, useBackend } from './helpers.js';

const KEYWORD = 'target';
const BUCKET = bucketOf(KEYWORD);
const SOUND = numbered('sound', 8);
const OTHER_ID = 'f'.repeat(32);

/** A collection's active version, opened for editing behind the protocol's back. */
async function surgeryOn(admin, name) {
  const rootKey = keyOf(name, `gen:${await admin.get(keyOf(name, 'active'))}`);
  const root = JSON.parse(await admin.get(rootKey));
  const shard = root.Shards && BUCKET % root.Shards.length;
  const listKey = root.Shards ? keyOf(name, `manifest:${root.Shards[shard]}`, shard) : rootKey;
  const list = root.Shards ? JSON.parse(await admin.get(listKey)) : root;
  const entry = list.Buckets[BUCKET];
  const chunkKey = (id) => keyOf(name, `chunk:${id}`, shard);
  return {
    ...{ admin, root, list, entry, rootKey, listKey, shard },
    ...{ chunk: chunkKey(entry.Chunks[0]), meta: keyOf(name, 'meta'), active: keyOf(name, 'active') },
    /** With hashes and counts that agree, so that only the content is wrong. */
    async forge(bytes, count) {
      for (const manifest of new Set([root, list])) manifest.Count += count - entry.Count;
      Object.assign(entry, { Chunks: [sha256(bytes)], Checksum: sha256(bytes), Count: count });
      await admin.set(chunkKey(sha256(bytes)), bytes);
    },
    save: () => admin.mset(rootKey, JSON.stringify(root), listKey, JSON.stringify(list)),
  };
}

const edit = (change) => async (parts) => {
  await change(parts);
  await parts.save();
};

const EITHER_LAYOUT = {
  'another Version': edit(({ root }) => (root.Version = root.Version.slice(0, 33) + OTHER_ID)),
  'sequence 0': edit(({ root }) => (root.Sequence = 0)),
  'a negative total': edit(({ root }) => (root.Count = -1)),
  'a total that is too high': edit(({ root }) => root.Count++),
  'a total that is too low': edit(({ root }) => root.Count--),
  'a negative bucket count': edit(({ entry }) => (entry.Count = -1)),
  'a bucket count that does not add up': edit(({ entry }) => entry.Count++),
  'fewer keywords than the count': edit(({ forge }) => forge('["a"]', 2)),
  'more keywords than the count': edit(({ forge }) => forge('["a","b"]', 1)),
  'a bucket hash that differs': edit(({ entry }) => (entry.Checksum = sha256('other'))),
  'a chunk hash that differs': ({ admin, chunk }) => admin.set(chunk, '["tarmac"]'),
  'an unsorted bucket': edit(({ forge }) => forge('["b","a"]', 2)),
  'a bucket in UTF-16 order': edit(({ forge }) => forge('["😀","ｚ"]', 2)),
  'a repeated keyword': edit(({ forge }) => forge('["a","a"]', 2)),
  'an empty keyword': edit(({ forge }) => forge('[""]', 1)),
  "a spelling that is not Go's": edit(({ forge }) => forge('["a<b"]', 1)),
  'a lone surrogate': edit(({ forge }) => forge('["\\ud800"]', 1)),
  'a chunk that is not UTF-8': edit(({ forge }) => forge(Buffer.from('["\xff"]', 'latin1'), 1)),
  'a chunk that is not an array': edit(({ forge }) => forge('{"a":"b"}', 1)),
  'an invalid layout': edit(({ root }) => (root.Layout = { Version: 2, ShardCount: 3 })),
  'a truncated manifest': async ({ admin, listKey }) =>
    admin.set(listKey, await admin.getrange(listKey, 0, 60)),
};
const LAYOUT_1 = { 'too few buckets': edit(({ root }) => root.Buckets.pop()) };
const LAYOUT_2 = {
  'another ID': edit(({ list }) => (list.ID = OTHER_ID)),
  'another Shard': edit(({ list }) => (list.Shard ^= 1)),
  'a shard count that does not add up': edit(({ list }) => list.Count++),
  'a bucket on the wrong shard': edit(({ list, entry }) => {
    delete list.Buckets[BUCKET];
    list.Buckets[BUCKET ^ 1] = entry;
  }),
  'too few shards': edit(({ root }) => root.Shards.pop()),
  'a shard count that is no power of two': edit(({ root }) => {
    root.Shards.pop();
    root.Layout.ShardCount = 3;
  }),
};
/** A reader waits most of a second for a replica before it gives up on each of these. */
const MISSING = {
  'a missing chunk': ({ admin, chunk }) => admin.del(chunk),
  'a missing manifest': ({ admin, listKey }) => admin.del(listKey),
};
const HEAD = {
  'a missing pointer': ({ admin, active }) => admin.del(active),
  'a pointer that is no version': ({ admin, active }) => admin.set(active, 'latest'),
  "another collection's pointer": ({ admin, active }) => admin.set(active, `${OTHER_ID}.${OTHER_ID}`),
  'no case policy': ({ admin, meta }) => admin.hdel(meta, 'case'),
  'an invalid layout in meta': ({ admin, meta }) => admin.hset(meta, 'layout', 'x'),
};

describe.each(['ioredis 6', '@upstash/redis 1.41'])('%s', (backendName) => {
  const backend = useBackend(backendName);

  /** A reader that serves a sound version, and a newer version that is damaged. */
  async function damaged(name, shardCount, damage) {
    const writer = await open(backend.store, { name, shardCount, load: false });
    await writer.update({ add: SOUND });
    const reader = await open(backend.store, { name, readOnly: true });
    await writer.update({ add: [KEYWORD] });
    const parts = await surgeryOn(backend.redis.admin, name);
    await damage(parts);
    return { writer, reader, parts };
  }

  async function expectRefused(name, shardCount, damage) {
    const { writer, reader } = await damaged(name, shardCount, damage);
    const { version } = reader;
    const attempts = [
      stored(backend.store, { name }),
      reader.refresh(),
      writer.update({ remove: [KEYWORD] }).then(() => writer.update({ replace: [] })),
    ];
    const codes = (await Promise.allSettled(attempts)).map(({ reason }) => reason?.code);
    expect(codes, name).toEqual(['CORRUPT', 'CORRUPT', 'CORRUPT']);
    expect(served(reader)).toEqual(SOUND);
    expect(reader.status()).toMatchObject({ servingVersion: version, lastError: { code: 'CORRUPT' } });
  }

  test.each([
    [1, { ...EITHER_LAYOUT, ...LAYOUT_1, ...MISSING }],
    [4, { ...EITHER_LAYOUT, ...LAYOUT_2, ...MISSING }],
  ])('at %i shards, neither an open, a refresh nor a write accepts damage', async (shardCount, kinds) => {
    await Promise.all(Object.entries(kinds).map(([name, damage]) => expectRefused(name, shardCount, damage)));
  });

  test.each(Object.entries(HEAD))('%s', async (name, damage) => {
    await damaged(name, 4, damage);
    await failsWith(open(backend.store, { name }), 'CORRUPT');
  });

  test('status names the failed shard, and a repair clears it', async () => {
    const { writer, reader, parts } = await damaged(
      'default',
      4,
      EITHER_LAYOUT['a bucket hash that differs'],
    );
    await failsWith(reader.refresh(), 'CORRUPT');
    expect(reader.status().failedShard).toBe(parts.shard);
    await writer.replace(await writer.readVersion(), [KEYWORD], { repair: true });
    await reader.refresh();
    expect(served(reader)).toEqual([KEYWORD]);
    expect(reader.status()).toMatchObject({ failedShard: -1, lastError: undefined });
  });

  test('a prune deletes nothing when a generation that it keeps cannot be read', async () => {
    const { writer, parts } = await damaged('default', 4, EITHER_LAYOUT['a truncated manifest']);
    const before = await parts.admin.keys('*');
    await failsWith(writer.prune({ retainMs: 0 }), 'CORRUPT');
    expect(await parts.admin.keys('*')).toEqual(expect.arrayContaining(before));
  });

  test('the remedies of the operations page mend a chunk and a lost shard manifest', async () => {
    const { writer, parts } = await damaged('default', 4, async (parts) => {
      await EITHER_LAYOUT['a chunk hash that differs'](parts);
      await MISSING['a missing manifest'](parts);
    });
    const repair = async () => writer.replace(await writer.readVersion(), [KEYWORD], { repair: true });
    await failsWith(repair(), 'CORRUPT', {
      message: expect.stringContaining(`${parts.chunk} holds other bytes`),
    });
    await parts.admin.del(parts.chunk);
    await repair();
    await writer.prune({ retainMs: 0 });
    expect(await writer.prune()).toEqual({ generations: 0, chunks: 0 });
    expect(await stored(backend.store)).toEqual([KEYWORD]);
  });
});
