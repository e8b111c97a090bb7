// One shared list, and a small one for each customer, searched as one: node examples/node/tenants.js
// It runs in memory, or with REDIS_URL in that Redis.
import { combine, dictionaryPool, foldLeet, memoryStore, openDictionary, withFolds } from 'acor-wasm';
import { ioredisStore } from 'acor-wasm/ioredis';
import { Redis } from 'ioredis';

const redis = process.env.REDIS_URL && new Redis(process.env.REDIS_URL);
const store = redis ? ioredisStore(redis) : memoryStore();

// The side that edits the lists. It alone may create them.
const editor = await openDictionary({ store, name: 'shared', shardCount: 16, load: false });
await editor.update({ add: ['scam', 'casino'] });
const lists = dictionaryPool({ store, create: true });
const add = async (name, keywords) => (await lists.get(name)).update({ add: keywords });
await add('blocked:bakery', ['margarine']);
await add('allowed:bakery', []);
await add('blocked:arcade', ['aimbot']);
await add('allowed:arcade', ['casino']);

// The side that filters messages.
const shared = await openDictionary({ store, name: 'shared', readOnly: true });
const tenants = dictionaryPool({ store, readOnly: true, maxBytes: 200_000_000 });

async function mask(tenant, message) {
  const [own, allow] = await Promise.all([
    tenants.get(`blocked:${tenant}`),
    tenants.get(`allowed:${tenant}`),
  ]);
  const filter = await withFolds(combine([shared, own]), [foldLeet]);
  return filter.maskText(message, '*', { allow, wholeWord: 'auto' }).text;
}

const message = 'sc4m casino margarine aimbot';
for (const tenant of ['bakery', 'arcade']) console.log(`${tenant}: ${await mask(tenant, message)}`);
await mask('mistyped', message).catch((error) => console.log(`mistyped: ${error.code}`));

await Promise.all([editor, lists, shared, tenants].map((each) => each.close()));
redis?.disconnect();
