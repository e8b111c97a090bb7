// Restarts, failovers and slot moves, while writers write and readers search.
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dictionaryKeys } from '../../dist/adapters/redis/keys.js';
import { ioredisRingStore, ioredisStore } from '../../dist/ioredis.js';
import { nodeRedisStore } from '../../dist/node-redis.js';
import { listAll, openUnpolled } from '../support/every-operation.js';
import { openForTest } from '../support/legacy.js';
import { startRedis } from '../support/redis-server.js';
import { startCluster, startRing, startSentinel } from '../support/topologies.js';
import { connectNodeRedis } from '../support/transports.js';
import { waitUntil } from '../support/wait.js';

const TIMEOUT = { timeout: 180_000 };
const keysOf = dictionaryKeys('words');
const [ACTIVE] = keysOf(undefined, 'active');
/** A write adds a pair, which falls in two buckets: a reader that finds one half has mixed two versions. */
const pairOf = (id) => [`<${id}:left>`, `<${id}:right>`];
const manyPairs = (prefix) => Array.from({ length: 40 }, (_, index) => pairOf(`${prefix}${index}`)).flat();

/** Starts a topology, and gives it with a function for each ioredis version, and one for node-redis, that makes a store on it. */
async function deploy(start, clients, toStore = ioredisStore) {
  const topology = await start();
  onTestFinished(() => topology.stop());
  const stores = clients.map((Client) => (options) => toStore(topology.connect(options, Client)));
  if (toStore === ioredisStore) {
    const client = await connectNodeRedis(topology);
    onTestFinished(() => client.destroy());
    stores.push(() => nodeRedisStore(client));
  }
  return {
    topology,
    stores,
  };
}

class Workload {
  /** The id of each write, with its receipt or its error. */
  outcomes = new Map();
  attempted = [];
  #acknowledged;
  #running = true;
  #loops = [];

  static async start(stores, options) {
    const workload = new Workload();
    const open = (more) =>
      Promise.all(stores.map((store) => openUnpolled({ store: store(), ...options, ...more })));
    workload.writers = await open({ leaseMs: 15_000 });
    workload.readers = await open({ readOnly: true, maxReplicaLagMs: 500 });
    workload.#acknowledged = workload.writers.map(() => 0);
    workload.#loops = [
      ...workload.writers.map((writer, index) => workload.#write(writer, index)),
      workload.#search(),
    ];
    // A failure is reported by stop().
    for (const loop of workload.#loops) loop.catch(() => {});
    onTestFinished(() => (workload.#running = false));
    await workload.progress();
    return workload;
  }

  /** Resolves once every writer has had a few more writes acknowledged. */
  progress() {
    const before = [...this.#acknowledged];
    return waitUntil(() => {
      if (this.#acknowledged.every((count, index) => count >= before[index] + 3)) return true;
      throw new Error(`The last outcomes: ${inspect([...this.outcomes].slice(-4))}`);
    }, 'writes');
  }

  async stop() {
    await this.progress();
    this.#running = false;
    await Promise.all(this.#loops);
  }

  async #write(writer, index) {
    for (let round = 0; this.#running; round++) {
      const id = `${index}-${round}`;
      this.attempted.push(id);
      const outcome = await writer.update({ add: pairOf(id) }).catch((error) => error);
      this.outcomes.set(id, outcome);
      if (!(outcome instanceof Error)) this.#acknowledged[index]++;
      await sleep(10);
    }
  }

  async #search() {
    while (this.#running) {
      const text = this.attempted.flatMap(pairOf).join();
      for (const dictionary of [...this.readers, ...this.writers]) {
        const found = dictionary.find(text);
        const halves = ['left>', 'right>'].map((side) => found.filter((keyword) => keyword.endsWith(side)));
        expect(halves[0].map((keyword) => keyword.replace('left', 'right'))).toEqual(halves[1]);
      }
      await sleep(20);
    }
  }
}

/** Without being told to, each comes to serve what a new client reads. Resolves to those keywords. */
async function expectConvergence(store, dictionaries) {
  const fresh = await openUnpolled({ store: store(), readOnly: true });
  const stored = await listAll(fresh);
  for (const dictionary of dictionaries) {
    await waitUntil(
      () => dictionary.version === fresh.version && !dictionary.status().lastError,
      'convergence',
    );
    expect([...dictionary.matcher.keywords()].sort()).toEqual(stored);
  }
  return stored;
}

/** Every write's answer must be true of what Redis holds, and a prune must work afterwards. */
async function survive(stores, options, disturb, { mayLose = false } = {}) {
  const workload = await Workload.start(stores, options);
  // A failover first lets the replica catch up, so only what is written while it runs is at risk.
  const safe = new Set(workload.outcomes.keys());
  await disturb(workload);
  const begunBefore = new Set(workload.attempted);
  await workload.stop();
  const stored = new Set(await expectConvergence(stores[0], [...workload.readers, ...workload.writers]));
  const [writer] = workload.writers;
  for (const [id, outcome] of workload.outcomes) {
    const atRisk = mayLose && begunBefore.has(id) && !safe.has(id);
    const isStored = stored.has(pairOf(id)[0]);
    expect([undefined, 'UNAVAILABLE', 'COMMIT_UNKNOWN', 'LEASE_EXPIRED'], String(outcome)).toContain(
      outcome.code,
    );
    if (outcome.operationId)
      expect(Boolean(await writer.resolveOperation(outcome.operationId)), id).toBe(isStored);
    if (outcome.code !== 'COMMIT_UNKNOWN' && !atRisk) expect(isStored, id).toBe(!(outcome instanceof Error));
  }
  await waitUntil(() => writer.prune({ retainMs: 0 }), 'the leases of cut writes to expire');
  expect(await expectConvergence(stores[0], workload.readers)).toEqual([...stored]);
}

// A crashed master may not have passed on its last write, so those tests allow a loss. The receipt goes with it.
describe.each([1, 8])('under writes, with %i shards', (shardCount) => {
  test('Redis restarts, with its append-only file', TIMEOUT, async () => {
    const { topology: redis, stores } = await deploy(() => startRedis({ persist: true }), [Redis, Redis5]);
    await survive(stores, { shardCount }, async (workload) => {
      for (const downMs of [0, 50, 1500]) {
        await redis.kill();
        await sleep(downMs);
        await redis.start();
        await workload.progress();
      }
    });
  });

  test('each server of a Ring restarts', TIMEOUT, async () => {
    const start = () => startRing(undefined, { persist: true });
    const { topology: ring, stores } = await deploy(start, [Redis, Redis5], ioredisRingStore);
    await survive(stores, { shardCount }, async (workload) => {
      for (const server of ring.servers) {
        await server.restart();
        await workload.progress();
      }
    });
  });

  test('a Sentinel master crashes', TIMEOUT, async () => {
    const { topology: sentinel, stores } = await deploy(startSentinel, [Redis, Redis5]);
    await survive(stores, { shardCount }, () => sentinel.failover(), { mayLose: true });
  });

  test('Sentinel is told to switch masters, while the old one still takes writes', TIMEOUT, async () => {
    const { topology: sentinel, stores } = await deploy(startSentinel, [Redis, Redis5]);
    await survive(stores, { shardCount }, () => sentinel.switchOver(), { mayLose: true });
  });

  test('a Cluster master crashes', TIMEOUT, async () => {
    const { topology: cluster, stores } = await deploy(
      () => startCluster({ replicas: true }),
      [Cluster, Cluster5],
    );
    await survive(stores, { shardCount }, () => cluster.failover(ACTIVE), { mayLose: true });
  });

  test('a Cluster moves slots, quickly and slowly', TIMEOUT, async () => {
    const { topology: cluster, stores } = await deploy(startCluster, [Cluster, Cluster5]);
    await survive(stores, { shardCount }, async (workload) => {
      for (const [key, stuckMs] of [
        [ACTIVE, 0],
        [keysOf(3, 'chunks')[0], 500],
        [ACTIVE, 4000],
      ]) {
        await cluster.moveSlot(key, () => sleep(stuckMs));
        await workload.progress();
      }
    });
  });
});

describe('what replication loses', () => {
  async function openBoth(stores, options) {
    const writer = await openUnpolled({ store: stores[0](), ...options });
    await writer.update({ add: manyPairs('kept') });
    const reader = await openUnpolled({ store: stores[1](), readOnly: true, maxReplicaLagMs: 500 });
    const writeDoomed = async () => {
      const receipt = await writer.update({ add: manyPairs('lost') });
      await waitUntil(() => reader.version === receipt.version);
      return receipt;
    };
    return { writer, reader, writeDoomed };
  }

  test(
    'a commit that no replica saw is lost whole, with its receipt, and readers go back',
    TIMEOUT,
    async () => {
      const { topology: sentinel, stores } = await deploy(startSentinel, [Redis, Redis5]);
      const { writer, reader, writeDoomed } = await openBoth(stores, { shardCount: 4 });
      let lost;
      await sentinel.failover(async () => (lost = await writeDoomed()));
      expect(await expectConvergence(stores[0], [writer, reader])).toEqual(manyPairs('kept').sort());
      expect(await writer.resolveOperation(lost.operationId)).toBeUndefined();
      await expect(writer.add(lost.version, 'next')).rejects.toMatchObject({ code: 'CONFLICT' });
      await writeDoomed();
    },
  );

  test(
    'a Cluster can lose the shard of a commit that stays: readers keep serving, and a repair mends it',
    TIMEOUT,
    async () => {
      const { topology: cluster, stores } = await deploy(
        () => startCluster({ replicas: true }),
        [Cluster, Cluster5],
      );
      const { writer, reader, writeDoomed } = await openBoth(stores, { shardCount: 8 });
      const shardKeys = Array.from({ length: 8 }, (_, shard) => keysOf(shard, 'chunks')[0]);
      const [home, ...masters] = await Promise.all(
        [ACTIVE, ...shardKeys].map((key) => cluster.masterOf(key)),
      );
      await cluster.failover(shardKeys[masters.findIndex((master) => master !== home)], writeDoomed);

      await expect(openUnpolled({ store: stores[0]() })).rejects.toMatchObject({ code: 'CORRUPT' });
      expect(reader.size).toBe(160);
      const mender = await openUnpolled({ store: stores[0](), load: false });
      await mender.replace(await mender.readVersion(), reader.matcher.keywords(), { repair: true });
      expect(await expectConvergence(stores[0], [writer, reader])).toHaveLength(160);
    },
  );

  test.each([1, 4])(
    'a failover that loses what a write has staged never commits a damaged version (%i shards)',
    TIMEOUT,
    async (shardCount) => {
      const { topology: sentinel, stores } = await deploy(startSentinel, [Redis, Redis5]);
      const { reader } = await openBoth(stores, { shardCount });
      const store = stores[0]();
      const steps = store.writer('words');
      const stage = steps.stage.bind(steps);
      steps.stage = async (...args) => {
        steps.stage = stage;
        let result;
        await sentinel.failover(async () => (result = await stage(...args)));
        return result;
      };
      const writer = await openUnpolled({ store: { reader: store.reader, writer: () => steps } });
      await writer.update({ add: manyPairs('next') });
      expect(await expectConvergence(stores[0], [writer, reader])).toHaveLength(160);
    },
  );

  test(
    'after a restart with no persistence, readers keep serving until half of the list is back',
    TIMEOUT,
    async () => {
      const { topology: redis, stores } = await deploy(startRedis, [Redis, Redis5]);
      const { writer, reader } = await openBoth(stores);
      await redis.restart();
      await waitUntil(() => reader.status().lastError?.code === 'NOT_FOUND');
      await expect(writer.update({ add: ['next'] })).rejects.toMatchObject({ code: 'NOT_FOUND' });
      expect([reader.size, writer.size]).toEqual([80, 80]);
      const restorer = await openUnpolled({ store: stores[0]() });
      await restorer.update({ add: ['again'] });
      await expect(reader.refresh()).rejects.toMatchObject({ code: 'REFUSED' });
      await restorer.update({ add: Array.from({ length: 39 }, (_, i) => `again ${i}`) });
      expect(await expectConvergence(stores[0], [writer, reader])).toHaveLength(40);
    },
  );

  test('a cached V2 collection goes back as well', TIMEOUT, async () => {
    const { topology: sentinel, stores } = await deploy(startSentinel, [Redis, Redis5]);
    const [writer, reader] = await Promise.all(
      stores.map((store) => openForTest({ store: store(), cache: true })),
    );
    await writer.add('kept');
    await sentinel.failover(async () => {
      await writer.add('lost');
      await waitUntil(() => reader.contains('lost'));
    });
    await waitUntil(async () => (await reader.find('kept lost')).join() === 'kept');
    await waitUntil(() => writer.add('next'));
    await waitUntil(() => reader.contains('next'));
  });
});
