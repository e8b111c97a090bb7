// Whole databases in the form of the golden files: `[{ key, type, value }]`.
import { compareKeywords } from '../../dist/format/keyword.js';
import { readFixture } from './fixtures.js';

const WRITERS = {
  string: (key, value) => ['SET', key, value],
  hash: (key, value) => ['HSET', key, ...Object.entries(value).flat()],
  set: (key, value) => ['SADD', key, ...value],
  zset: (key, value) => ['ZADD', key, ...value.flatMap(([member, score]) => [score, member])],
};

const READERS = {
  string: (client, key) => client.get(key),
  hash: async (client, key) => Object.fromEntries(pairs(await client.call('HGETALL', key))),
  set: async (client, key) => (await client.smembers(key)).sort(compareKeywords),
  zset: async (client, key) =>
    pairs(await client.zrange(key, 0, -1, 'WITHSCORES')).map(([member, score]) => [member, Number(score)]),
};

function pairs(flat) {
  return Array.from({ length: flat.length / 2 }, (_, index) => flat.slice(index * 2, index * 2 + 2));
}

/** Writes keys through an ioredis client or a Transport, and so onto any topology. */
export async function loadKeyspace(target, keys) {
  const commands = keys.map(({ key, type, value }) => WRITERS[type](key, value));
  const outcomes = await (target.batch?.(commands) ??
    Promise.all(commands.map(([name, ...args]) => target[name.toLowerCase()](args))));
  const failure = outcomes.find((outcome) => outcome instanceof Error);
  if (failure) throw failure;
}

/** Loads a golden file such as `v2.json` or `v3-legacy.json.gz`, and returns it. */
export async function loadGolden(target, file) {
  const golden = readFixture(`acor-golden/keyspaces/${file}`);
  await loadKeyspace(target, golden.keys);
  return golden;
}

/** Every key of the given single-server clients, sorted by UTF-8 bytes. */
export async function dumpKeyspace(...clients) {
  const dumps = clients.map(async (client) => {
    const entries = (await client.keys('*')).map(async (key) => {
      const type = await client.type(key);
      return { key, type, value: await READERS[type](client, key) };
    });
    return Promise.all(entries);
  });
  return (await Promise.all(dumps)).flat().sort((a, b) => compareKeywords(a.key, b.key));
}
