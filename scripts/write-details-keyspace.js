// Writes a Redis keyspace with details, a ledger, a log and recorded names, as a fixture that every later release
// must open whole. Versions are random, so each run gives other bytes. The committed file is not written again.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { openDictionary } from '../dist/index.js';
import { ioredisStore } from '../dist/ioredis.js';
import { dumpKeyspace } from '../test/support/keyspace.js';
import { startRedis } from '../test/support/redis-server.js';
import { importRelease } from '../test/support/release.js';

const [release, releaseRedis] = await Promise.all(['index', 'ioredis'].map(importRelease));
const first = [
  { keyword: 'US', caseSensitive: true, wholeWord: 'auto', except: ['us open'], data: { id: 840 } },
  { keyword: 'bare' },
  { keyword: 'us', folds: false },
  { keyword: '스팸', data: ['<&>', null] },
];
const redis = await startRedis();
const dictionaries = [];
for (const shardCount of [1, 4]) {
  const name = `shards: ${shardCount}`;
  const dictionary = await openDictionary({
    store: ioredisStore(redis.admin),
    name,
    shardCount,
    load: false,
  });
  const { version } = await dictionary.update({ add: first }, { author: 'dana', message: 'First' });
  await dictionary.update({ add: [{ keyword: 'bare', data: 1 }] }, { author: 'lee' });
  await dictionary.close();
  // The last commit knows nothing of details, as Go's would not, so it inherits them through the ledger.
  const older = await release.openDictionary({
    store: releaseRedis.ioredisStore(redis.admin),
    name,
    load: false,
  });
  await older.update({ add: ['late'] });
  await older.close();
  dictionaries.push({ name, firstVersion: version });
}
const fixture = { dictionaries, first, keys: await dumpKeyspace(redis.admin) };
await redis.stop();
writeFileSync('test/fixtures/details-1-keyspace.json.gz', gzipSync(JSON.stringify(fixture), { level: 9 }));
