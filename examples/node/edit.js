// Adds keywords to a dictionary in Redis, or removes them: node examples/node/edit.js add spam "free money"
import { openDictionary } from 'acor-wasm';
import { ioredisStore } from 'acor-wasm/ioredis';
import { Redis } from 'ioredis';

const [action, ...keywords] = process.argv.slice(2);
if (!['add', 'remove'].includes(action) || keywords.length === 0) {
  console.error('Usage: node examples/node/edit.js add|remove KEYWORD...');
  process.exit(2);
}

const redis = new Redis(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379');
try {
  // A process that only writes has no use for a matcher, hence `load: false`.
  const store = ioredisStore(redis);
  const dictionary = await openDictionary({ store, name: 'blocked', shardCount: 16, load: false });
  const { added, removed } = await dictionary.update({ [action]: keywords });
  console.log(`${added} added, ${removed} removed`);
  await dictionary.close();
} finally {
  redis.disconnect();
}
