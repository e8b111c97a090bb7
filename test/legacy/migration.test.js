import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';
import { expectWholeV2, openForTest, v1Keyspace } from '../support/legacy.js';
import { startRedisProxy } from '../support/redis-proxy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';

const KEYWORDS = ['he', 'she', 'hers', '한국', '국', '<😀>'];
const V1 = v1Keyspace('words', KEYWORDS);
const V2_KEYS = ['{words}:nodes', '{words}:outputs', '{words}:trie'];
const LOCK = '{words}:migration_lock';
const FOUND = ['she', 'he', 'hers'];

let bridge;
let admin;
const open = (options) => openForTest({ store: upstashStore(bridge.credentials), ...options });
const overRedis = (options) => open({ store: ioredisStore(bridge.redis.connect(options)) });
const storedKeys = async () => (await admin.keys('*')).sort();

async function reset() {
  bridge.intercept = undefined;
  await admin.flushall();
  await loadKeyspace(admin, V1);
}

/** Migrates, and does something else between the staging and the swap. */
function migrateAfter(collection, interference) {
  let isNext = false;
  bridge.intercept = async () => {
    if (!isNext) return;
    isNext = false;
    await interference();
  };
  return collection.migrateV1ToV2({ onProgress: ({ phase }) => (isNext = phase === 'swap') });
}

beforeAll(async () => {
  bridge = await startUpstashBridge();
  ({ admin } = bridge.redis);
});
beforeEach(reset);
afterAll(() => bridge?.stop());

test('no command has more arguments than ElastiCache Serverless takes, in a migration, a write or a flush', async () => {
  const keywords = Array.from({ length: 2100 }, (_, index) => `${index.toString(36)}한:`);
  const counts = [];
  bridge.intercept = ({ commands }) => void counts.push(...commands.map(({ length }) => length));
  await admin.flushall();
  await loadKeyspace(admin, v1Keyspace('words', keywords));
  await (await open()).flush();
  expect(await storedKeys()).toEqual([]);

  await loadKeyspace(admin, v1Keyspace('words', keywords));
  const collection = await open();
  await collection.migrateV1ToV2();
  expect(await storedKeys()).toEqual(V2_KEYS);
  await collection.add('1:😀');
  await expectWholeV2(admin, 'words', [...keywords, '1:😀']);
  expect(Math.max(...counts)).toBeLessThanOrEqual(3999);
});

test('leaves three keys that do not expire', async () => {
  await (await open()).migrateV1ToV2();
  expect(await storedKeys()).toEqual(V2_KEYS);
  expect(await Promise.all(V2_KEYS.map((key) => admin.ttl(key)))).toEqual([-1, -1, -1]);
  await expectWholeV2(admin, 'words', KEYWORDS);
});

test('an empty V1 becomes an empty V2', async () => {
  await loadKeyspace(admin, v1Keyspace('empty', []));
  expect(await (await open({ name: 'empty' })).migrateV1ToV2()).toMatchObject({ keywords: 0, prefixes: 1 });
  expect(await admin.keys('{empty}*')).toEqual(['{empty}:trie']);
  await expectWholeV2(admin, 'empty', []);
});

test('V2 is right even where the outputs and prefixes of V1 were not', async () => {
  await admin
    .multi()
    .del('{words}:output:she')
    .sadd('{words}:output:he', 'gone')
    .zrem('{words}:prefix', 'her')
    .exec();
  await admin.hset('{words}:outputs', 'stale', '["stale"]');
  await (await open()).migrateV1ToV2();
  await expectWholeV2(admin, 'words', KEYWORDS);
});

test('a large collection goes in several requests under the cap, with progress that only rises', async () => {
  const keywords = Array.from({ length: 4500 }, (_, index) => `w${index}`);
  await loadKeyspace(admin, v1Keyspace('large', keywords));
  const collection = await open({
    name: 'large',
    store: upstashStore(bridge.credentials, { maxRequestBytes: 250_000 }),
  });
  const reports = [];
  await collection.migrateV1ToV2({ onProgress: (progress) => reports.push(progress) });
  await expectWholeV2(admin, 'large', keywords);
  expect(await admin.keys('{large}*')).toHaveLength(3);
  expect([...new Set(reports.map(({ phase }) => phase))]).toEqual(['read', 'stage', 'swap']);
  for (const name of ['read', 'stage']) {
    const steps = reports.filter(({ phase }) => phase === name);
    const counts = steps.map(({ completed }) => completed);
    expect(counts.length).toBeGreaterThan(2);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
    expect(counts.at(-1)).toBe(steps[0].total);
  }
});

test('the same instance uses each new schema, with its options kept', async () => {
  await loadKeyspace(admin, v1Keyspace('cased', ['He']));
  const collection = await open({ name: 'cased', caseSensitive: true, preset: 'speed' });
  const other = await open({ name: 'cased', caseSensitive: true, cache: true });
  await collection.migrateV1ToV2({ keepOldKeys: true });
  expect([await collection.schemaVersion(), await collection.add('SHe')]).toEqual([2, 1]);
  expect(await collection.find('she SHe')).toEqual(['SHe', 'He']);
  expect((await collection.matcher()).preset).toBe('speed');
  await waitUntil(async () => (await other.count('SHe')) === 2);

  await collection.rollbackToV1();
  expect([await collection.schemaVersion(), await collection.find('she SHe')]).toEqual([1, ['He']]);
  await expect(collection.add('x')).rejects.toMatchObject({ code: 'READ_ONLY' });
  await waitUntil(async () => (await other.count('SHe')) === 1);
});

test('readers see every keyword throughout migrations and rollbacks', async () => {
  const [migrator, ...readers] = await Promise.all([overRedis(), overRedis(), open()]);
  let migrating = true;
  const reading = readers.map(async (reader) => {
    while (migrating) {
      expect(await reader.find('ushers')).toEqual(FOUND);
      expect(await reader.info()).toMatchObject({ keywords: KEYWORDS.length });
    }
  });
  const migrations = async () => {
    for (let round = 0; round < 20; round++) {
      await migrator.migrateV1ToV2({ keepOldKeys: true });
      await migrator.rollbackToV1();
    }
    await migrator.migrateV1ToV2();
  };
  await Promise.all([...reading, migrations().finally(() => (migrating = false))]);
});

test('a search that a migration overtakes does not read as empty', async () => {
  const [reader, migrator] = [await open(), await overRedis()];
  bridge.intercept = async ({ commands }) => {
    if (commands[0][0] === 'SMEMBERS') await migrator.migrateV1ToV2();
  };
  expect(await reader.find('ushers')).toEqual(FOUND);
  expect(await storedKeys()).toEqual(V2_KEYS);
});

describe('refusals', () => {
  test('a V2 collection, and a rollback without V1 keys', async () => {
    const collection = await open();
    await collection.migrateV1ToV2();
    const before = await dumpKeyspace(admin);
    await expect(collection.migrateV1ToV2()).rejects.toMatchObject({ code: 'SCHEMA' });
    await expect(collection.rollbackToV1()).rejects.toMatchObject({ code: 'SCHEMA' });
    expect(await dumpKeyspace(admin)).toEqual(before);
  });

  test("the empty V2 that Go's command leaves in front of V1 is undone by a rollback", async () => {
    await admin.hset('{words}:trie', { keywords: '[]', prefixes: '[""]', version: 1 });
    const collection = await open();
    await expect(collection.migrateV1ToV2()).rejects.toThrow(/roll back first/);
    await collection.rollbackToV1();
    await collection.migrateV1ToV2();
    await expectWholeV2(admin, 'words', KEYWORDS);
  });

  test('a collection that has gone, and misuse', async () => {
    const collection = await open();
    await expect(collection.migrateV1ToV2({ dryRun: 'yes' })).rejects.toThrow(/^dryRun/);
    await admin.flushall();
    await expect(collection.migrateV1ToV2()).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(await storedKeys()).toEqual([]);
  });

  test('a V1 that changed meanwhile', async () => {
    const migration = migrateAfter(await open(), () => admin.sadd('{words}:keyword', 'late'));
    await expect(migration).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await storedKeys()).toEqual(V1.map(({ key }) => key).sort());
  });

  test('a V2 that another client created meanwhile', async () => {
    const migration = migrateAfter(await open(), () => admin.hset('{words}:trie', 'keywords', '["theirs"]'));
    await expect(migration).rejects.toMatchObject({ code: 'SCHEMA' });
    expect(await admin.hgetall('{words}:trie')).toEqual({ keywords: '["theirs"]' });
    expect(await admin.scard('{words}:keyword')).toBe(KEYWORDS.length);
  });

  test('a staged key that was evicted', async () => {
    const migration = migrateAfter(await open(), async () =>
      admin.del(await admin.keys('{words}:outputs:tmp:*')),
    );
    await expect(migration).rejects.toMatchObject({ code: 'LEASE_EXPIRED' });
    expect(await dumpKeyspace(admin)).toEqual(V1);
  });

  test.each(['-rename', '-persist', '-hlen'])('a user with %s', async (rule) => {
    const collection = await overRedis(await bridge.redis.addUser('limited', ['~*', '+@all', rule]));
    await expect(collection.migrateV1ToV2()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(await dumpKeyspace(admin)).toEqual(V1);
  });
});

describe('the lock', () => {
  test("Go's lock stops a migration, a dry run and a flush, and is left alone", async () => {
    await admin.set(LOCK, 'migrating', 'EX', 300);
    const collection = await open();
    for (const call of [
      collection.migrateV1ToV2(),
      collection.migrateV1ToV2({ dryRun: true }),
      collection.flush(),
    ]) {
      await expect(call).rejects.toMatchObject({ code: 'MAINTENANCE' });
    }
    expect(await admin.getdel(LOCK)).toBe('migrating');
    expect(await dumpKeyspace(admin)).toEqual(V1);
  });

  test('ours stops Go, and expires with everything staged', async () => {
    const seen = {};
    await migrateAfter(await open(), async () => {
      seen.taken = await admin.set(LOCK, 'migrating', 'EX', 300, 'NX');
      const keys = [LOCK, ...(await admin.keys('*:tmp:*'))];
      seen.expiring = await Promise.all(keys.map(async (key) => (await admin.ttl(key)) > 200));
    });
    expect(seen).toEqual({ taken: null, expiring: [true, true, true, true] });
  });

  test('one that has passed to another owner is not released, and nothing is swapped', async () => {
    const migration = migrateAfter(await open(), () => admin.set(LOCK, 'migrating'));
    await expect(migration).rejects.toMatchObject({ code: 'LEASE_EXPIRED' });
    expect(await admin.getdel(LOCK)).toBe('migrating');
    expect(await dumpKeyspace(admin)).toEqual(V1);
  });

  test('of several migrations at once, one succeeds', async () => {
    const collections = await Promise.all([open(), open(), overRedis(), overRedis()]);
    const outcomes = await Promise.all(
      collections.map((collection) =>
        collection.migrateV1ToV2().then(
          ({ status }) => status,
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.filter((outcome) => !['MAINTENANCE', 'SCHEMA'].includes(outcome))).toEqual(['success']);
    expect(await storedKeys()).toEqual(V2_KEYS);
  });

  test.each(['read', 'stage', 'swap'])(
    'an abort, a close or a throwing callback at %s releases it',
    async (at) => {
      const stops = {
        aborted: (_, controller) => controller.abort(new Error('aborted')),
        closed: (collection) => void collection.close(),
        thrown() {
          throw new Error('thrown');
        },
      };
      for (const [message, stop] of Object.entries(stops)) {
        const [collection, controller] = [await open(), new AbortController()];
        const onProgress = ({ phase }) => phase === at && stop(collection, controller);
        await expect(collection.migrateV1ToV2({ signal: controller.signal, onProgress })).rejects.toThrow(
          message,
        );
        expect(await dumpKeyspace(admin)).toEqual(V1);
      }
    },
  );

  test('an abort while it is being taken still releases it', async () => {
    const [collection, controller] = [await open(), new AbortController()];
    bridge.intercept = async () => {
      if (controller.signal.aborted) return;
      controller.abort(new Error('stop'));
      await new Promise((resolve) => setTimeout(resolve, 100));
    };
    await expect(collection.migrateV1ToV2({ signal: controller.signal })).rejects.toThrow('stop');
    expect(await dumpKeyspace(admin)).toEqual(V1);
  });
});

describe('cut at each round trip', () => {
  const isLeftToExpire = ({ key }) => key === LOCK || key.includes(':tmp:');

  /** Tells which schema is there, and asserts that it is whole. */
  async function requireWhole() {
    const keys = await dumpKeyspace(admin);
    for (const { key } of keys.filter(isLeftToExpire)) expect(await admin.ttl(key)).toBeGreaterThan(0);
    const lasting = keys.filter((entry) => !isLeftToExpire(entry));
    const schema = lasting.some(({ key }) => V2_KEYS.includes(key)) ? 2 : 1;
    if (schema === 2) await expectWholeV2(admin, 'words', KEYWORDS);
    expect(lasting.filter(({ key }) => !V2_KEYS.includes(key))).toEqual(schema === 1 ? V1 : []);
    expect(await (await open()).find('ushers')).toEqual(FOUND);
    return schema;
  }

  /** Runs `check` after a migration that was cut at each request in turn, until one is not reached. */
  async function cutEach(faultAt, check) {
    for (let cut = 1; ; cut++) {
      await reset();
      const collection = await open();
      bridge.resetStats();
      bridge.intercept = ({ number }) => faultAt(number - cut);
      const error = await collection.migrateV1ToV2().then(
        () => undefined,
        (error) => error,
      );
      bridge.intercept = undefined;
      if (bridge.stats.requests < cut) return expect(cut).toBeGreaterThan(9);
      await check(collection, error);
    }
  }

  test.each(['drop-request', 'drop-reply'])('%s, and the process is gone', async (fault) => {
    const schemas = new Set();
    await cutEach(
      (distance) => (distance === 0 ? fault : distance > 0 && { status: 401 }),
      async (_, error) => {
        const schema = await requireWhole();
        schemas.add(schema);
        if (schema === 2) return expect(error?.code ?? 'COMMIT_UNKNOWN').toBe('COMMIT_UNKNOWN');
        expect(error).toBeDefined();
        // As five minutes would.
        await admin.del(LOCK);
        await (await open()).migrateV1ToV2();
        expect(await requireWhole()).toBe(2);
      },
    );
    expect(schemas).toEqual(new Set([1, 2]));
  });

  test.each(['drop-request', 'drop-reply'])('%s, once: it carries on by itself', (fault) =>
    cutEach(
      (distance) => distance === 0 && fault,
      async (_, error) => {
        expect([error, await requireWhole()]).toEqual([undefined, 2]);
        expect((await dumpKeyspace(admin)).filter(isLeftToExpire)).toEqual([]);
      },
    ),
  );
});

test('an instance whose release failed is not locked out by its own lock', async () => {
  const collection = await open();
  bridge.resetStats();
  bridge.intercept = ({ number }) => number > 3 && { status: 401 };
  await expect(collection.migrateV1ToV2()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  bridge.intercept = undefined;
  expect(await admin.exists(LOCK)).toBe(1);
  await collection.migrateV1ToV2();
  expect(await storedKeys()).toEqual(V2_KEYS);
});

test.each(['request', 'reply'])('ioredis may resend any step whose %s is lost', async (side) => {
  const proxy = await startRedisProxy(bridge.redis);
  const collection = await overRedis({ port: proxy.port });
  // Each marker is first sent by another step: the lock, V1's trie, its nodes, the staging, the swap.
  for (const marker of [
    'migration_lock',
    '{words}:keyword',
    ':node:',
    'prefixes',
    '["she","he"]',
    ':output:',
  ]) {
    await reset();
    proxy.cutNext(side, marker);
    await collection.migrateV1ToV2();
    expect(proxy.isArmed).toBe(false);
    expect(await storedKeys()).toEqual(V2_KEYS);
    await expectWholeV2(admin, 'words', KEYWORDS);
  }
  await proxy.stop();
});
