// Writes one list with patterns, context and a policy as a Redis keyspace, a published folder and a cache: format 2 of
// details and of change files. The committed fixture is not written again, since it proves that they still open.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { openDictionary, publishDictionary } from '../dist/index.js';
import { ioredisStore } from '../dist/ioredis.js';
import { ENTRIES, POLICY } from '../test/edge/verdict-cases.js';
import { dumpKeyspace } from '../test/support/keyspace.js';
import { startRedis } from '../test/support/redis-server.js';

const name = 'records';
const redis = await startRedis();
const store = ioredisStore(redis.admin);
const [files, cached] = [new Map(), new Map()];
const storageOver = (map) => ({
  get: async (key) => map.get(key),
  put: async (key, bytes) => map.set(key, bytes),
  delete: async (key) => map.delete(key),
});
const pointers = [];
// Enough other keywords for the later writes to be kept as changes.
const filler = Array.from({ length: 400 }, (_, i) => `filler-${i}-`);
for (const changes of [{ add: filler }, { add: ENTRIES }, { policy: POLICY }]) {
  const dictionary = await openDictionary({ store, name, shardCount: 4, cache: storageOver(cached) });
  await dictionary.update(changes);
  await publishDictionary(dictionary, storageOver(files));
  pointers.push(new TextDecoder().decode(files.get('acor.json')));
  await dictionary.close();
}
const inBase64 = (map) =>
  Object.fromEntries([...map].map(([key, bytes]) => [key, Buffer.from(bytes).toString('base64')]));
const fixture = {
  name,
  keys: await dumpKeyspace(redis.admin),
  pointers,
  files: inBase64(files),
  cached: inBase64(cached),
};
await redis.stop();
writeFileSync('test/fixtures/records-2.json.gz', gzipSync(JSON.stringify(fixture), { level: 9 }));
