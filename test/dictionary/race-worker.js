// Four writers of race.test.js. Each commit adds a pair of keywords and moves its writer's own marker.
import { Redis } from 'ioredis';
import { openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';

const { url, credentials, first, writes } = JSON.parse(process.argv[2]);

async function write(writer) {
  const store = credentials ? upstashStore(credentials) : ioredisStore(new Redis(url));
  const dictionary = await openDictionary({ store, load: false });
  const receipts = [];
  for (let round = 0; round < writes; round++) {
    const changes = {
      add: ['left', 'right', 'last'].map((part) => `(${part} ${writer} ${round})`),
      remove: [`(last ${writer} ${round - 1})`],
    };
    receipts.push(await dictionary.update(changes, { maxAttempts: 1000 }));
  }
  return receipts;
}

const writers = [0, 1, 2, 3].map((offset) => first + offset);
process.stdout.write(JSON.stringify((await Promise.all(writers.map(write))).flat()), () => process.exit());
