// Gives a verdict on each line of standard input from a dictionary in Redis, and follows its changes without a restart.
import { createInterface } from 'node:readline';
import { openDictionary } from 'acor-wasm';
import { ioredisStore } from 'acor-wasm/ioredis';
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379');
try {
  const dictionary = await openDictionary({
    store: ioredisStore(redis),
    name: 'blocked',
    readOnly: true,
    onVersion: ({ size }) => console.error(`Now serving ${size} keywords`),
    onRefreshError: (error) => console.error(`Still serving the old version: ${error.message}`),
  });
  for await (const line of createInterface({ input: process.stdin })) {
    const { action, text } = dictionary.check(line);
    console.log(`${action}: ${text}`);
  }
  await dictionary.close();
} finally {
  redis.disconnect();
}
