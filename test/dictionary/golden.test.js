// Keyspaces that Go ACOR wrote: we read them, write the same bytes, list the same pages and prune the same keys.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readFixture } from '../support/fixtures.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';
import { keyOf, open, served, sha256, useBackend } from './helpers.js';

const GOLDEN = readdirSync(new URL('../fixtures/acor-golden/keyspaces', import.meta.url))
  .filter((file) => file.startsWith('v3-'))
  .map((file) => [file, readFixture(`acor-golden/keyspaces/${file}`)]);
const RANDOM_ID = /(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])/g;

/** What a keyspace holds apart from random ids and times. Values are hashed, to keep a failure readable. */
function withoutChance(keys) {
  const lines = keys.map(({ key, type, value }) => {
    const blank = (text) => text.replace(RANDOM_ID, 'ID');
    const parts =
      type === 'string' ? [value] : type === 'hash' ? Object.entries(value) : value.map(([member]) => member);
    return `${blank(key)} ${type} ${sha256(parts.map(String).map(blank).sort().join())}`;
  });
  return lines.sort();
}

async function keysKnownToGo(admin) {
  return (await dumpKeyspace(admin)).filter(({ key }) => !/}:(ledger|log:\d+|names)$/.test(key));
}

function replay(dictionary, golden, { op, input = golden.keywords, shardCount, source }) {
  const { version } = dictionary;
  if (op === 'reshard') return dictionary.reshard(version, shardCount);
  if (op !== 'copyV2') return dictionary[op === 'replace' ? op : `${op}Many`](version, input);
  return dictionary.copyV2(source, version).then(({ write, ...copy }) => {
    const { sourceVersion, count, checksum } = golden.facts.copy;
    expect(copy).toEqual({ sourceVersion, count, checksum });
    return write;
  });
}

test('all nine keyspaces are here', () => expect(GOLDEN).toHaveLength(9));

describe.each(['ioredis 6', '@upstash/redis 1.41'])('%s', (backendName) => {
  const backend = useBackend(backendName);

  describe.each(GOLDEN)('%s', (file, golden) => {
    const { name, caseSensitive, keywords, facts } = golden;

    test('is read, listed and pruned as Go does it', async () => {
      const { admin } = backend.redis;
      await loadKeyspace(admin, golden.keys);
      for (const preset of ['speed', 'balanced', 'memory-efficient']) {
        const reader = await open(backend.store, { name, preset, readOnly: true });
        expect(reader.find(facts.probe.text)).toEqual(facts.probe.find);
        expect(served(reader)).toEqual(keywords.toSorted());
        expect(reader.matcher).toMatchObject({ caseSensitive, preset, version: facts.activeVersion });
        expect(reader.status()).toMatchObject({
          layoutVersion: facts.layoutVersion,
          shardCount: facts.shardCount,
        });
      }

      const dictionary = await open(backend.store, { name, load: false });
      for (const { result } of facts.writes ?? []) {
        expect(await dictionary.resolveOperation(result.operationId)).toEqual(result);
      }
      const snapshot = await dictionary.snapshot();
      for (const { cursor, limit, nextCursor, ...page } of facts.listPages) {
        const expected = page.keywordIndexes?.map((i) => keywords[i]) ?? page.keywords;
        expect(await snapshot.list({ cursor, limit })).toEqual({ keywords: expected, nextCursor });
      }
      await snapshot.close();

      const generations = keyOf(name, 'generations');
      for (const version of await admin.zrange(generations, 0, -1)) await admin.zadd(generations, 1, version);
      const { chunks, remainingKeyCount, remainingKeysSha256 } = facts.pruneAfterAging;
      expect(await dictionary.prune()).toEqual({ generations: facts.pruneAfterAging.generations, chunks });
      const remaining = (await keysKnownToGo(admin)).map(({ key }) => key);
      expect(remaining).toHaveLength(remainingKeyCount);
      expect(sha256(remaining.join('\n'))).toBe(remainingKeysSha256);
    });

    test("replaying its writes stores Go's bytes", async () => {
      const { admin } = backend.redis;
      await loadKeyspace(
        admin,
        golden.keys.filter(({ key }) => !key.startsWith('{acor-v3-')),
      );
      const dictionary = await open(backend.store, {
        name,
        caseSensitive,
        shardCount: facts.initialShardCount,
      });
      for (const write of facts.writes ?? []) {
        const { added, removed, version, previousVersion } = await replay(dictionary, golden, write);
        expect({ added, removed }).toEqual({ added: write.result.added, removed: write.result.removed });
        expect(version === previousVersion).toBe(write.result.version === write.result.previousVersion);
        expect(dictionary.size).toBe(write.countAfter);
      }
      // That file was edited in the same way after Go wrote it.
      if (file.includes('without-layout')) await admin.hdel(keyOf(name, 'meta'), 'layout', 'shards');
      expect(withoutChance(await keysKnownToGo(admin))).toEqual(withoutChance(golden.keys));
    });
  });
});
