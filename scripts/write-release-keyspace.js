// Has release 7453a5f write a Redis keyspace, and keeps it as a fixture that every later release must open whole.
// Versions are random, so each run gives other bytes. The committed file is not written again.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { dumpKeyspace } from '../test/support/keyspace.js';
import { startRedis } from '../test/support/redis-server.js';
import { importRelease } from '../test/support/release.js';

const [{ openDictionary }, { ioredisStore }, { openCollection }] = await Promise.all(
  ['index', 'ioredis', 'legacy'].map(importRelease),
);
const AWKWARD = ['He', 'she', 'hers', '스팸', '<&>', '😀', 'a "b" \\c', 'line\u2028break'];
const numbered = Array.from({ length: 60 }, (_, index) => `word ${index};`);

const redis = await startRedis();
const store = ioredisStore(redis.admin);

/** Leaves older versions, their receipts and a prune behind, as a dictionary in use has. */
async function writeDictionary(name, options, shardCount) {
  const dictionary = await openDictionary({ store, name, ...options });
  await dictionary.replace(dictionary.version, [...AWKWARD, ...numbered]);
  await dictionary.prune({ retainMs: 0 });
  if (shardCount) await dictionary.reshard(dictionary.version, shardCount);
  const receipt = await dictionary.update({ add: ['late'], remove: numbered.slice(40) });
  const { layoutVersion } = dictionary.status();
  const { caseSensitive } = dictionary.matcher;
  const keywords = [...dictionary.matcher.keywords()].sort();
  await dictionary.close();
  return { name, layoutVersion, caseSensitive, receipt, keywords };
}

async function writeCollection(name) {
  const collection = await openCollection({ store, name });
  await collection.addMany([...AWKWARD, 'gone']);
  await collection.remove('gone');
  await collection.close();
  return { name, keywords: AWKWARD.map((keyword) => keyword.toLowerCase()).sort() };
}

const dictionaries = [
  await writeDictionary('one shard', {}),
  await writeDictionary('four shards', { shardCount: 4, caseSensitive: true }),
  await writeDictionary('resharded', {}, 2),
];
const collection = await writeCollection('v2');
const fixture = { dictionaries, collection, keys: await dumpKeyspace(redis.admin) };
await redis.stop();
writeFileSync(
  'test/fixtures/release-7453a5f-keyspace.json.gz',
  gzipSync(JSON.stringify(fixture), { level: 9 }),
);
