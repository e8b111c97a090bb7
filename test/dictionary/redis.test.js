// What only a real Redis can show: the script cache, permissions, keys of the wrong type, and V2.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redisStore } from '../../dist/adapters/redis/store.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { dumpKeyspace, loadGolden, loadKeyspace } from '../support/keyspace.js';
import { waitUntil } from '../support/wait.js';
import {
  failsWith,
  gate,
  heldInRedis,
  hooked,
  keyOf,
  listAll,
  open,
  served,
  stored,
  useBackend,
} from './helpers.js';

const backend = useBackend('ioredis 6');

async function useEveryScript(store) {
  const dictionary = await open(store, { shardCount: 2, subscribe: true });
  await dictionary.update({ add: ['a', 'b'] });
  await dictionary.reshard(dictionary.version, 1);
  const { operationId } = await dictionary.remove(dictionary.version, 'a');
  expect((await dictionary.resolveOperation(operationId)).removed).toBe(1);
  const snapshot = await dictionary.snapshot();
  expect(await listAll(snapshot)).toEqual(['b']);
  await snapshot.close();
  expect((await dictionary.prune({ retainMs: 0 })).generations).toBe(3);
  expect(await heldInRedis(backend.redis)).toEqual([]);
  return dictionary;
}

/** A store whose scripts run after `preamble`, which may shadow Lua's globals. */
function withLua(preamble) {
  const { transport } = ioredisStore(backend.redis.connect());
  const rewrite = (command) =>
    command.script ? { ...command, script: `${preamble}\n${command.script}` } : command;
  return redisStore({
    ...transport,
    batch: (commands, options) => transport.batch(commands.map(rewrite), options),
  });
}

async function listenForCommits() {
  const heard = [];
  const subscriber = backend.redis.connect();
  onTestFinished(() => subscriber.disconnect());
  subscriber.on('message', (_, version) => heard.push(version));
  await subscriber.subscribe(keyOf('default', 'events'));
  return heard;
}

test('scripts go by EVALSHA, and survive a cache that is flushed before every step', async () => {
  const { admin } = backend.redis;
  const dictionary = await useEveryScript(backend.store);
  await admin.config('RESETSTAT');
  await dictionary.update({ add: ['c'] });
  expect(await admin.info('commandstats')).toContain('cmdstat_evalsha:');
  expect(await admin.info('commandstats')).not.toContain('cmdstat_eval:');
  await dictionary.close();
  await admin.flushall();
  await useEveryScript(hooked(backend.store, { any: (_, proceed) => admin.script('FLUSH').then(proceed) }));
});

test('a commit publishes its version once, and one that changes nothing is silent', async () => {
  const dictionary = await open(backend.store);
  const heard = await listenForCommits();
  const versions = [];
  for (const keyword of ['a', 'a', 'b']) versions.push((await dictionary.update({ add: [keyword] })).version);
  await waitUntil(() => heard.includes(versions[2]));
  expect(heard).toEqual([versions[0], versions[2]]);
});

test('where Lua has neither cjson nor PUBLISH, the client publishes', async () => {
  const heard = await listenForCommits();
  const store = withLua(`local cjson, real = nil, redis
    local redis = { call = function(name, ...) assert(name ~= 'PUBLISH') return real.call(name, ...) end }`);
  const { version } = await useEveryScript(store);
  // The creation, three commits, and the active version again after the prune.
  await waitUntil(() => heard.length === 5);
  expect(heard.slice(3)).toEqual([version, version]);
});

test('where nobody may publish or subscribe, commits stand and a poll finds them', async () => {
  const user = await backend.redis.addUser('mute', ['~*', 'resetchannels', '+@all', '-@pubsub']);
  const store = ioredisStore(backend.redis.connect(user));
  const writer = await useEveryScript(store);
  const reader = await open(store, { readOnly: true, subscribe: true, pollIntervalMs: 20 });
  await writer.update({ add: ['c'] });
  expect(await waitUntil(() => reader.contains('c'))).toBe(true);
});

test('the ACL rules of the operations page are enough, and its reader cannot write', async () => {
  const { admin } = backend.redis;
  const page = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
  const storeOf = async (role) => {
    const rules = new RegExp(`ACL SETUSER ${role} on >\\S+ ((?:.*\\n  )*.*)`).exec(page)[1].split(/\s+/);
    return ioredisStore(backend.redis.connect(await backend.redis.addUser(role, rules)));
  };
  await admin.call('ACL', 'LOG', 'RESET');
  const writer = await useEveryScript(await storeOf('acor-writer'));
  const readerStore = await storeOf('acor-reader');
  const reader = await open(readerStore, { readOnly: true, subscribe: true });
  await writer.update({ add: ['c'] });
  await waitUntil(() => reader.contains('c'));
  expect(await listAll(await reader.snapshot())).toEqual(['b', 'c']);
  const reporter = await open(await storeOf('acor-reporter'), { readOnly: true, reportHits: true });
  reporter.check('c');
  expect((await reporter.hits()).count).toBe(1);
  const denied = await admin.call('ACL', 'LOG');
  expect(denied.filter((entry) => !entry.includes('client|setinfo'))).toEqual([]);
  await failsWith((await open(readerStore)).update({ add: ['d'] }), 'UNAVAILABLE', { reason: 'NOPERM' });
  await failsWith((await open(await storeOf('acor-reporter'))).update({ add: ['d'] }), 'UNAVAILABLE', {
    reason: 'NOPERM',
  });
});

test.each([
  ['stage', 'chunks'],
  ['commit', 'generations'],
  ['commit', 'meta'],
  ['beginPrune', 'fence'],
  ['beginPrune', 'leases'],
  ['deleteObjects', 'generations'],
])('%s changes nothing when %s has the wrong type', async (step, name) => {
  const { admin } = backend.redis;
  await (await open(backend.store)).update({ add: ['a'] });
  const stop = gate((...args) => step !== 'deleteObjects' || args[2].length > 0);
  const dictionary = await open(hooked(backend.store, { [step]: stop.hook }));
  const work = /stage|commit/.test(step)
    ? dictionary.update({ add: ['b'] })
    : dictionary.prune({ retainMs: 0 });
  await stop.reached;
  await admin.multi().del(keyOf('default', name)).sadd(keyOf('default', name), 'wrong').exec();
  const lasting = async () =>
    (await dumpKeyspace(admin)).filter(({ key }) => !/:(writers|maintenance.*)$/.test(key));
  const before = await lasting();
  stop.open();
  await expect(work).rejects.toSatisfy((error) => /WRONGTYPE/.test((error.cause ?? error).message));
  expect(await lasting()).toEqual(before);
  await admin.del(keyOf('default', name));
  expect(await heldInRedis(backend.redis)).toEqual([]);
});

test("Go's lock stops us, and its leases keep their versions", async () => {
  const { admin } = backend.redis;
  const dictionary = await open(backend.store);
  const { version } = await dictionary.update({ add: ['a'] });
  await dictionary.update({ replace: ['b'] });
  await admin.set(keyOf('default', 'maintenance'), '7');
  await failsWith(dictionary.add(dictionary.version, 'c'), 'MAINTENANCE');
  await failsWith(dictionary.prune(), 'MAINTENANCE');
  expect(await admin.getdel(keyOf('default', 'maintenance'))).toBe('7');
  await admin.zadd(keyOf('default', 'leases'), Date.now() + 600_000, `${version}/${'0'.repeat(32)}`);
  expect(await dictionary.prune({ retainMs: 0 })).toEqual({ generations: 1, chunks: 0 });
});

test("close leaves the caller's client open, and no connection of ours", async () => {
  const client = backend.redis.connect({ connectionName: 'caller' });
  const connections = async () => (await client.client('LIST')).match(/name=caller /g).length;
  const dictionary = await open(ioredisStore(client), { subscribe: true });
  expect(await connections()).toBe(2);
  await dictionary.close();
  expect(await waitUntil(async () => (await connections()) === 1)).toBe(true);
});

test('a prune keeps every generation of the last day, however many and in whichever layout', async () => {
  const { admin } = backend.redis;
  const dictionary = await open(backend.store, { load: false });
  const receipts = [];
  for (let round = 0; round < 150; round++) {
    if (round === 5) receipts.push(await dictionary.reshard(receipts.at(-1).version, 4));
    receipts.push(await dictionary.update({ replace: ['same', `round ${round}`] }));
  }
  const before = await admin.keys('*');
  expect(await dictionary.prune()).toEqual({ generations: 0, chunks: 0 });
  expect(await admin.keys('*')).toEqual(expect.arrayContaining(before));

  const hoursAgo = (hours) => Math.floor(Date.now() / 1000) - hours * 3600;
  await admin.zadd(
    keyOf('default', 'generations'),
    hoursAgo(25),
    receipts[50].version,
    hoursAgo(23),
    receipts[51].version,
  );
  expect(await dictionary.prune()).toEqual({ generations: 1, chunks: 1 });
});

describe.each([1, 4])('what a failover can lose in mid-write, at %i shards', (shardCount) => {
  /** Puts the keyspace back to what it was when the step `from` was taken, just before the step `at`. */
  function rollingBack(from, at) {
    const { admin } = backend.redis;
    let replica;
    let isDone = false;
    const any = async (step, proceed, ...args) => {
      const name = step === 'stage' ? `stage ${args[1][0].kind}` : step;
      if (name === from) replica ??= await dumpKeyspace(admin);
      if (name === at && replica && !isDone) {
        isDone = true;
        await admin.flushall();
        await loadKeyspace(admin, replica);
      }
      return proceed();
    };
    return hooked(backend.store, { any });
  }

  test.each(['stage generation', 'holdsAll', 'commit'])(
    'chunks lost before %s are staged again',
    async (at) => {
      await open(backend.store, { shardCount });
      const dictionary = await open(rollingBack('stage chunk', at));
      await dictionary.update({ add: ['a', 'b'] });
      expect(await stored(backend.store)).toEqual(['a', 'b']);
      expect(await dictionary.prune()).toMatchObject({ generations: 0 });
    },
  );

  test('a version that is lost with its lease is not taken for damage', async () => {
    const { admin } = backend.redis;
    const owner = await open(backend.store, { shardCount });
    const replica = await dumpKeyspace(admin);
    const hooks = {};
    const dictionaries = [await open(hooked(backend.store, hooks)), await open(hooked(backend.store, hooks))];
    await owner.update({ add: ['lost'] });
    const stops = [gate(), gate()];
    hooks.read = (proceed) => stops[0].hook(() => stops[1].hook(proceed));
    const outcomes = [
      dictionaries[0].update({ add: ['a'] }),
      failsWith(dictionaries[1].snapshot(), 'LEASE_EXPIRED'),
    ];
    await Promise.all(stops.map(({ reached }) => reached));
    await admin.flushall();
    await loadKeyspace(admin, replica);
    for (const stop of stops) stop.open();
    await Promise.all(outcomes);
    expect(await stored(backend.store)).toEqual(['a']);
  });
});

describe('copyV2', () => {
  const setSource = (fields) => backend.redis.admin.hset('{old}:trie', { version: '1', ...fields });

  test('replaces the target and leaves the source alone', async () => {
    const golden = await loadGolden(backend.redis.admin, 'v2.json');
    const dictionary = await open(backend.store, { name: 'target', shardCount: 4, caseSensitive: true });
    const { version, previousVersion } = await dictionary.update({ add: ['only in the target'] });
    await failsWith(dictionary.copyV2(golden.name, previousVersion), 'CONFLICT');
    const { count, sourceVersion, write } = await dictionary.copyV2(golden.name, version);
    expect([count, sourceVersion, write.removed]).toEqual([golden.keywords.length, golden.facts.version, 1]);
    expect(served(dictionary)).toEqual(golden.keywords.toSorted());
    expect(await dumpKeyspace(backend.redis.admin)).toEqual(expect.arrayContaining(golden.keys));
  });

  test('refuses a source that is missing, damaged or, unless allowed, empty', async () => {
    const dictionary = await open(backend.store);
    const { version } = await dictionary.update({ add: ['a'] });
    await failsWith(dictionary.copyV2('old', version), 'NOT_FOUND');
    for (const fields of [{}, { keywords: '["a"' }, { keywords: '[1]' }]) {
      await setSource(fields);
      await failsWith(dictionary.copyV2('old', version), 'CORRUPT');
    }
    await setSource({ keywords: '[]' });
    await expect(dictionary.copyV2('old', version)).rejects.toThrow('allowEmpty');
    expect(await stored(backend.store)).toEqual(['a']);
    expect(await dictionary.copyV2('old', version, { allowEmpty: true })).toMatchObject({ count: 0 });
    expect(dictionary.size).toBe(0);
  });
});
