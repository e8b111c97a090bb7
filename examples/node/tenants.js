// One shared list, and a small one for each customer, searched as one: node examples/node/tenants.js
// It runs in memory, or with REDIS_URL in that Redis.
import { combine, dictionaryPool, memoryStore, openDictionary } from 'acor-wasm';
import { ioredisStore } from 'acor-wasm/ioredis';
import { Redis } from 'ioredis';

const redis = process.env.REDIS_URL && new Redis(process.env.REDIS_URL);
const store = redis ? ioredisStore(redis) : memoryStore();

// The side that edits the lists. It alone may create them.
const editor = await openDictionary({ store, name: 'shared', shardCount: 16, load: false });
const policy = { folds: ['moderation'], wholeWord: 'auto', otherwise: 'mask' };
await editor.update({ add: ['scam', 'casino'], policy });
const lists = dictionaryPool({ store, create: true });
const add = async (name, keywords) => (await lists.get(name)).update({ add: keywords, policy });
await add('blocked:bakery', ['margarine']);
await lists.get('allowed:bakery');
await add('blocked:arcade', ['aimbot']);
await add('allowed:arcade', ['casino']);

// The side that filters messages.
const shared = await openDictionary({ store, name: 'shared', readOnly: true });
// A customer need not have written to its lists, hence `allowEmpty`. One that has none is still an error.
const tenants = dictionaryPool({ store, readOnly: true, allowEmpty: true, maxBytes: 200_000_000 });

async function mask(tenant, message) {
  const [own, allow] = await Promise.all([
    tenants.get(`blocked:${tenant}`),
    tenants.get(`allowed:${tenant}`),
  ]);
  return combine([shared, own]).check(message, { allow }).text;
}

const message = 'sc4m casino margarine aimbot';
for (const tenant of ['bakery', 'arcade']) console.log(`${tenant}: ${await mask(tenant, message)}`);
await mask('mistyped', message).catch((error) => console.log(`mistyped: ${error.code}`));

await Promise.all([editor, lists, shared, tenants].map((each) => each.close()));
redis?.disconnect();
