// Cuts each round trip of a write, a rollback, a reshard and a prune in turn, before Redis sees it and after.
import { describe, expect, onTestFinished, test } from 'vitest';
import { ioredisTransport } from '../../dist/adapters/ioredis/transport.js';
import { redisStore } from '../../dist/adapters/redis/store.js';
import { openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import {
  collect,
  heldInRedis,
  inOrder,
  objectsInRedis,
  open,
  QUIET,
  storedEntries,
  useBackend,
} from '../dictionary/helpers.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';
import { startRedisProxy } from '../support/redis-proxy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';

const backend = useBackend('ioredis 6');
const FIRST = [{ keyword: 'a', data: 0 }, { keyword: 'garbage', data: 0 }, { keyword: 'rubbish' }];
const OLD = [{ keyword: 'a', data: 1 }, { keyword: 'b', wholeWord: true }, { keyword: 'c' }];
const NEW = [{ keyword: 'a', data: 2 }, OLD[1], { keyword: 'd', except: ['dd'] }, { keyword: 'e' }];
const NOW = { retainMs: 0 };

const OPERATIONS = [
  ['a write at 1 shard', 1, NEW, (d, options) => d.update({ add: NEW, remove: ['c'] }, options)],
  ['a write at 2 shards', 2, NEW, async (d, options) => d.replace(d.status().activeVersion, NEW, options)],
  ['a rollback', 2, FIRST, (d, options, first) => d.rollback(first, options)],
  ['a reshard', 2, OLD, (d, options) => d.reshard(d.status().activeVersion, 4, options)],
  ['a prune at 1 shard', 1, OLD, (d) => d.prune(NOW)],
  ['a prune at 2 shards', 2, OLD, (d) => d.prune(NOW)],
];

/** Calls `onTrip(proceed)` in place of each round trip. */
function tapped(transport, onTrip) {
  const tap = (method) => (commands, options) => onTrip(() => transport[method](commands, options));
  return redisStore({ ...transport, batch: tap('batch'), batchBytes: tap('batchBytes') });
}

/** Each gives a store, and `cut(side)` for its next round trip. */
const FAULTS = {
  async 'Upstash, which does not resend'() {
    const bridge = await startUpstashBridge({ redis: backend.redis });
    onTestFinished(() => bridge.stop());
    let side;
    bridge.intercept = () => {
      const fault = side && `drop-${side}`;
      side = undefined;
      return fault;
    };
    return { transport: upstashStore(bridge.credentials).transport, cut: (next) => (side = next) };
  },

  async 'ioredis, which resends'() {
    const proxy = await startRedisProxy(backend.redis);
    const client = backend.redis.connect({ port: proxy.port, retryStrategy: () => 1 });
    onTestFinished(() => proxy.stop());
    onTestFinished(() => client.disconnect());
    return { transport: ioredisTransport(client), cut: (side) => proxy.cutNext(side), alwaysSucceeds: true };
  },

  /** Nothing of it reaches Redis after the cut, not even the release of its lease. */
  async 'a process that dies'() {
    const transport = ioredisTransport(backend.redis.connect());
    const fault = { cut: (side) => (fault.side = side) };
    const send = (method) => async (commands, options) => {
      const { side } = fault;
      if (!side) return transport[method](commands, options);
      if (side === 'reply') await transport[method](commands, options);
      fault.onDeath();
      return new Promise(() => {});
    };
    return {
      transport: { ...transport, batch: send('batch'), batchBytes: send('batchBytes') },
      cut: fault.cut,
      death: () => new Promise((resolve) => (fault.onDeath = resolve)),
    };
  },
};

/** What five minutes do to the leases and locks of a dead process. */
async function letTimePass({ admin }) {
  for (const key of await admin.keys('*:writers')) {
    for (const member of await admin.zrange(key, 0, -1)) await admin.zadd(key, 1, member);
  }
  for (const key of await admin.keys('*:maintenance*')) {
    expect(await admin.pttl(key)).toBeGreaterThan(0);
    await admin.del(key);
  }
}

describe.each(Object.keys(FAULTS))('%s', (fault) => {
  test.each(OPERATIONS)('%s', async (name, shardCount, target, operate) => {
    const { redis } = backend;
    const owner = await open(backend.store, { shardCount, load: false });
    const { version: first } = await owner.update({ replace: FIRST });
    const { version: oldVersion } = await owner.update({ replace: OLD });
    const start = await dumpKeyspace(redis.admin);
    const { transport, cut, alwaysSucceeds, death } = await FAULTS[fault]();
    const versions = new Set();

    /** Resolves to the number of round trips made. */
    async function attempt(cutAt, side) {
      await redis.admin.flushall();
      await loadKeyspace(redis.admin, start);
      let trips = Number.NEGATIVE_INFINITY;
      const store = tapped(transport, (proceed) => {
        if (++trips === cutAt) cut(side);
        return proceed();
      });
      const dictionary = await openDictionary({ store, ...QUIET, load: false, shardConcurrency: 1 });
      trips = 0;
      let operationId;
      const outcomes = [
        ...(death ? [death().then(() => 'died')] : []),
        operate(dictionary, { onOperationId: (id) => (operationId = id) }, first).then(
          () => 'done',
          (error) => error.code,
        ),
      ];
      const outcome = await Promise.race(outcomes);
      if (outcome !== 'died') await dictionary.close();
      cut(undefined);

      const where = `round trip ${cutAt}, ${side}`;
      const isNew = (await owner.readVersion()) !== oldVersion;
      versions.add(isNew);
      expect(await storedEntries(backend.store), where).toEqual(inOrder(isNew ? target : OLD));
      const [newest] = await collect(owner.history({ limit: 1 }));
      expect(newest, where).toMatchObject({ sequence: isNew ? 4 : 3, added: expect.any(Number) });
      expect(Boolean(operationId && (await owner.resolveOperation(operationId))), where).toBe(isNew);
      const honest = isNew === name.includes('prune') ? [] : ['done'];
      if (!alwaysSucceeds) honest.push('died', 'COMMIT_UNKNOWN', ...(isNew ? [] : ['UNAVAILABLE']));
      expect(honest, where).toContain(outcome);

      if (outcome === 'died') await letTimePass(redis);
      else expect(await heldInRedis(redis), where).toEqual([]);
      await owner.prune(NOW);
      const { present, named } = await objectsInRedis(redis);
      expect(present, where).toEqual(named);
      expect(await heldInRedis(redis), where).toEqual([]);
      return trips;
    }

    const trips = await attempt();
    expect(trips).toBeGreaterThan(5);
    for (let cutAt = 1; cutAt <= trips; cutAt++) {
      for (const side of ['request', 'reply']) await attempt(cutAt, side);
    }
    expect(versions.size).toBe(alwaysSucceeds || name.includes('prune') ? 1 : 2);
  });
});
