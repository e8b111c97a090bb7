// What a Dictionary promises, on every kind of store.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../support/naive.js';
import { waitUntil } from '../support/wait.js';
import {
  bucketOf,
  CONTRACT_BACKENDS,
  failsWith,
  gate,
  hooked,
  listAll,
  numbered,
  open,
  served,
  stored,
  useBackend,
} from './helpers.js';

const ID = 'ab'.repeat(16);
const NOW = { retainMs: 0 };

describe.each(CONTRACT_BACKENDS)('%s', (backendName) => {
  const backend = useBackend(backendName);

  describe('opening', () => {
    test('a missing collection is NOT_FOUND unless it may be created', async () => {
      await failsWith(open(backend.store, { readOnly: true }), 'NOT_FOUND');
      await failsWith(open(backend.store, { create: false }), 'NOT_FOUND');
      await failsWith(open({ reader: backend.store.reader }), 'NOT_FOUND');
      expect((await open(backend.store)).find('anything')).toEqual([]);
      expect(await stored(backend.store)).toEqual([]);
    });

    test('the stored case policy and layout stay', async () => {
      const first = await open(backend.store, { caseSensitive: true, shardCount: 4 });
      await first.update({ add: ['Go'] });
      const second = await open(backend.store, { shardCount: 16 });
      expect(second.find('go Go')).toEqual(['Go']);
      expect(second.status()).toMatchObject({ shardCount: 4, layoutVersion: 2 });
      await failsWith(open(backend.store, { caseSensitive: false }), 'CASE_POLICY');
    });

    test('rival creators end with one collection', async () => {
      const rivals = await Promise.all([2, 1, 8, 2].map((shardCount) => open(backend.store, { shardCount })));
      expect(new Set(rivals.map(({ version }) => version)).size).toBe(1);
      await rivals[0].prune(NOW);
      expect(await stored(backend.store)).toEqual([]);
    });

    test('a read-only dictionary takes no step of the write half', async () => {
      await (await open(backend.store)).update({ add: ['a'] });
      const steps = new Set();
      const store = hooked(backend.store, { any: (step, proceed) => steps.add(step) && proceed() });
      const reader = await open(store, { readOnly: true });
      await failsWith(reader.add(reader.version, 'b'), 'READ_ONLY');
      await failsWith(reader.update({ add: ['b'] }), 'READ_ONLY');
      await failsWith(reader.prune(), 'READ_ONLY');
      expect(await listAll(await reader.snapshot())).toEqual(['a']);
      expect(await reader.resolveOperation(ID)).toBeUndefined();
      expect([...steps].sort()).toEqual(['read', 'readHead']);
    });
  });

  describe.each([1, 4])('at %i shards', (shardCount) => {
    const openWith = async (keywords, options, store = backend.store) => {
      const dictionary = await open(store, { shardCount, ...options });
      await dictionary.update({ add: keywords });
      return dictionary;
    };

    test('random writes agree with a Set, for the writer and a follower', async () => {
      const random = seededRandom(shardCount);
      const some = (most) =>
        random.list(random.below(most), () => random.word([...'ab<é😀ｚ'], 1 + random.below(3)));
      const dictionary = await openWith([]);
      const follower = await open(backend.store, { readOnly: true });
      let model = [];
      for (let round = 0; round < 20; round++) {
        const { version: previousVersion, matcher } = dictionary;
        const action = random.pick(['replace', 'addMany', 'removeMany', 'add', 'remove', 'reshard']);
        const input = { add: some(9).slice(0, 1), remove: model.slice(0, 1) }[action] ?? some(150);
        if (input.length === 0) input.push('a');
        const next = {
          replace: input,
          reshard: model,
          addMany: [...model, ...input],
          removeMany: model.filter((keyword) => !input.includes(keyword)),
        }[/^(add|remove)$/.test(action) ? `${action}Many` : action];
        const argument =
          { add: input[0], remove: input[0], reshard: random.pick([1, 2, 8]) }[action] ?? input;
        const receipt = await dictionary[action](previousVersion, argument);

        const added = new Set(next.filter((keyword) => !model.includes(keyword))).size;
        const removed = model.filter((keyword) => !next.includes(keyword)).length;
        expect(receipt).toMatchObject({ previousVersion, version: dictionary.version, added, removed });
        expect([...matcher.keywords()].sort()).toEqual(model);
        model = [...new Set(next)].sort();
        if (round % 5 === 4) await dictionary.prune(NOW);
        await follower.refresh();
        expect([served(dictionary), served(follower)]).toEqual([model, model]);
      }
    });

    test('of two writes on one version, one wins and the other gets CONFLICT', async () => {
      const dictionary = await openWith(['a']);
      const stop = gate();
      const slow = await open(hooked(backend.store, { commit: stop.hook }));
      const { version } = dictionary;
      const loser = slow.add(version, 'loser');
      await stop.reached;
      await dictionary.add(version, 'winner');
      stop.open();
      await failsWith(loser, 'CONFLICT');
      await failsWith(dictionary.add(version, 'late'), 'CONFLICT');
      expect(await stored(backend.store)).toEqual(['a', 'winner']);
      expect(await dictionary.prune(NOW)).toEqual({ generations: 3, chunks: 1 });
    });

    test('a write that changes nothing keeps the version and has a receipt', async () => {
      const dictionary = await openWith(['a', 'b']);
      const { version } = dictionary;
      for (const receipt of [
        await dictionary.replace(version, [' B', 'a', 'A']),
        await dictionary.remove(version, 'c'),
        await dictionary.addMany(version, []),
        await dictionary.reshard(version, shardCount),
      ]) {
        expect(receipt).toMatchObject({ version, previousVersion: version, added: 0, removed: 0 });
        expect(await dictionary.resolveOperation(receipt.operationId)).toEqual(receipt);
      }
    });

    test('a small write reads and stages its own bucket alone', async () => {
      const keywords = numbered('k', 200);
      await openWith(keywords);
      const hooks = {};
      const writer = await open(hooked(backend.store, hooks), { load: false });
      const [read, staged] = [[], []];
      hooks.read = (proceed, groups) => read.push(...groups.flatMap(({ keys }) => keys)) && proceed();
      hooks.stage = (proceed, _, groups) =>
        staged.push(...groups.flatMap(({ kind, objects }) => objects.map(() => kind))) && proceed();
      const neighbour = numbered('n', 500).find((n) => keywords.some((k) => bucketOf(k) === bucketOf(n)));
      await writer.update({ add: [neighbour] });
      const manifest = shardCount > 1 ? ['manifest'] : [];
      expect(read.map((key) => key.split(':')[0])).toEqual(['gen', ...manifest, 'chunk']);
      expect(staged).toEqual(['chunk', ...manifest, 'generation']);
    });

    test('update loses nothing to rivals or to a prune', async () => {
      const writers = await Promise.all(
        [0, 1, 2].map(() => open(backend.store, { shardCount, load: false })),
      );
      const stop = gate();
      const pruned = (await open(hooked(backend.store, { findShards: stop.hook }))).prune(NOW);
      await stop.reached;
      const keywords = numbered('k', 9);
      const writes = Promise.all(keywords.map((keyword, i) => writers[i % 3].update({ add: [keyword] })));
      await failsWith(writers[0].add(await writers[0].readVersion(), 'x'), 'MAINTENANCE');
      await failsWith(writers[0].snapshot(), 'MAINTENANCE');
      await failsWith(writers[0].prune(), 'MAINTENANCE');
      stop.open();
      await pruned;
      expect((await writes).map(({ added }) => added)).toEqual(keywords.map(() => 1));
      expect(await stored(backend.store)).toEqual(keywords);
    });

    test('every step may run twice', async () => {
      const twice = (step, proceed) => (step === 'watch' ? proceed() : proceed().then(proceed));
      const dictionary = await openWith(['a', 'b'], {}, hooked(backend.store, { any: twice }));
      expect(await dictionary.update({ add: ['c'], remove: ['a'] })).toMatchObject({ added: 1, removed: 1 });
      await dictionary.reshard(dictionary.version, 2);
      const snapshot = await dictionary.snapshot();
      expect(await listAll(snapshot)).toEqual(['b', 'c']);
      await snapshot.close();
      expect((await dictionary.prune(NOW)).generations).toBe(3);
      expect(await stored(backend.store)).toEqual(['b', 'c']);
    });

    test('a snapshot keeps its version through writes and prunes, until it is closed', async () => {
      const keywords = numbered('k', 30).sort();
      const dictionary = await openWith(keywords);
      const snapshot = await dictionary.snapshot();
      expect(snapshot).toMatchObject({ version: dictionary.version, count: 30, shardCount });
      await dictionary.update({ replace: ['new'] });
      expect(await dictionary.prune()).toEqual({ generations: 0, chunks: 0 });
      expect(await dictionary.prune(NOW)).toEqual({ generations: 1, chunks: 0 });
      expect(await listAll(snapshot)).toEqual(keywords);
      expect(await snapshot.diff(['Z', ...keywords.slice(2), 'a', 'z'])).toEqual({
        version: snapshot.version,
        added: ['a', 'z'],
        removed: keywords.slice(0, 2),
        retained: keywords.slice(2),
      });
      expect(dictionary.status().activeLeases).toBe(1);
      await snapshot[Symbol.asyncDispose]();
      await failsWith(snapshot.list(), 'CLOSED');
      expect(dictionary.status().activeLeases).toBe(0);
      expect(await dictionary.prune(NOW)).toEqual({
        generations: 1,
        chunks: new Set(keywords.map(bucketOf)).size,
      });
    });

    test('a writer that lost its lease cannot commit what a prune has taken', async () => {
      const dictionary = await openWith(['a']);
      let lease;
      const stop = gate((commit) => (lease = commit.lease));
      const slow = await open(hooked(backend.store, { commit: stop.hook }));
      const write = slow.add(slow.version, 'b');
      await stop.reached;
      await failsWith(dictionary.prune({ ...NOW, maxWaitMs: 20 }), 'MAINTENANCE');
      await backend.store.writer('default').release(lease, [0, 1, 2, 3]);
      expect(await dictionary.prune(NOW)).toEqual({ generations: 2, chunks: 1 });
      stop.open();
      await failsWith(write, 'LEASE_EXPIRED');
      expect(await stored(backend.store)).toEqual(['a']);
    });

    test('a writer that died blocks pruning only until its lease expires', async () => {
      const dictionary = await openWith(['a']);
      const writer = backend.store.writer('default');
      const lease = { role: 'writer', version: dictionary.version, id: ID };
      const terms = await writer.acquire(lease, { durationMs: 300 });
      await writer.mirror(lease, terms, [0]);
      // A step that is sent again must not extend the lease.
      expect(await writer.acquire(lease, { durationMs: 60_000 })).toMatchObject({
        expiresAt: terms.expiresAt,
      });
      expect(await dictionary.prune(NOW)).toEqual({ generations: 1, chunks: 0 });
      expect(await writer.renew(lease, 60_000)).toEqual({ refused: 'expired' });
    });
  });

  describe('unknown outcomes', () => {
    const lose = () => Promise.reject(new Error('connection lost'));

    test('a lost reply ends in the receipt', async () => {
      const dictionary = await open(hooked(backend.store, { commit: (proceed) => proceed().then(lose) }));
      expect(await dictionary.update({ add: ['a'] })).toMatchObject({
        added: 1,
        version: dictionary.version,
      });
    });

    test.each([true, false])('or in COMMIT_UNKNOWN, which update does not retry (ran: %s)', async (ran) => {
      const events = [];
      const hooks = {
        acquire: (proceed) => events.push('acquire') && proceed(),
        commit: async (proceed) => {
          events.push('commit');
          hooks.readLatest = lose;
          if (ran) await proceed();
          return lose();
        },
      };
      const dictionary = await open(hooked(backend.store, hooks));
      const onOperationId = (id) => sleep(5).then(() => events.push(id));
      const error = await dictionary.update({ add: ['a'] }, { onOperationId }).catch((thrown) => thrown);
      expect(error.code).toBe('COMMIT_UNKNOWN');
      expect(events).toEqual(['acquire', error.operationId, 'commit', 'commit', 'commit']);

      const restarted = await open(backend.store);
      expect((await restarted.resolveOperation(error.operationId))?.added).toBe(ran ? 1 : undefined);
      const repeated = await restarted.update({ add: ['a'] }, { operationId: error.operationId });
      expect(repeated).toMatchObject({ added: 1, version: restarted.version });
    });

    test('an id is committed once, even after later writes', async () => {
      const dictionary = await open(backend.store);
      const { version } = dictionary;
      const first = await dictionary.add(version, 'a', { operationId: ID });
      await dictionary.update({ remove: ['a'] });
      expect(await dictionary.add(version, 'a', { operationId: ID })).toEqual(first);
      expect(await dictionary.update({ add: ['a'] }, { operationId: ID })).toEqual(first);
      expect(await stored(backend.store)).toEqual([]);
    });
  });

  describe('leases', () => {
    test('one is renewed in the background', async () => {
      const renewals = [];
      const renew = (proceed) => proceed().then((terms) => renewals.push(terms.expiresAt) && terms);
      const dictionary = await open(hooked(backend.store, { renew }), { leaseMs: 2000 });
      await dictionary.snapshot();
      await waitUntil(() => renewals.length > 1);
      expect(renewals[1]).toBeGreaterThan(renewals[0]);
    });

    test('one that expired never revives', async () => {
      const hooks = { renew: () => Promise.reject(new Error('unreachable')) };
      const dictionary = await open(hooked(backend.store, hooks), { leaseMs: 100 });
      const snapshot = await dictionary.snapshot();
      await sleep(150);
      hooks.renew = undefined;
      await failsWith(snapshot.list(), 'LEASE_EXPIRED');
      await failsWith(snapshot.diff([]), 'LEASE_EXPIRED');
      expect(dictionary.status().activeLeases).toBe(0);
    });

    test.each(['abort', 'close'])('none is leaked by %s after any step', async (how) => {
      const owner = await open(backend.store, { shardCount: 2 });
      const operations = [
        (dictionary, options) => dictionary.update({ replace: [`${Math.random()}`] }, options),
        (dictionary, options) => dictionary.snapshot(options).then((snapshot) => snapshot.close()),
        (dictionary, options) => dictionary.prune({ ...NOW, ...options }),
      ];
      for (const operation of operations) {
        for (let stopAt = 1, steps = Infinity; stopAt <= steps; stopAt++) {
          const hooks = {};
          const dictionary = await open(hooked(backend.store, hooks), { load: false });
          const controller = new AbortController();
          const stop = () => (how === 'abort' ? controller.abort(new Error('aborted')) : dictionary.close());
          steps = 0;
          // A shard's steps come again for each shard, and the search for shards is the slowest.
          hooks.findShards = async () => [0];
          hooks.any = (_, proceed) => {
            const result = proceed();
            if (++steps === stopAt) stop();
            return result;
          };
          const error = await operation(dictionary, { signal: controller.signal }).then(
            () => undefined,
            (thrown) => thrown,
          );
          expect([undefined, 'aborted', 'CLOSED', 'COMMIT_UNKNOWN']).toContain(error?.code ?? error?.message);
          expect(dictionary.status().activeLeases).toBe(0);
          const writer = backend.store.writer('default');
          const start = await writer.beginPrune(ID);
          expect(start).toMatchObject({ leasedVersions: [] });
          for (const shard of [0, 1]) {
            expect(await writer.lockShard(start.token, shard)).toBeUndefined();
            await writer.unlockShard(start.token, shard);
          }
          await writer.endPrune(ID);
        }
      }
      await owner.refresh();
      expect(owner.size).toBe(1);
    });

    test('close gives back those of open snapshots', async () => {
      const dictionary = await open(backend.store);
      const snapshot = await dictionary.snapshot();
      await dictionary.update({ add: ['a'] });
      await dictionary[Symbol.asyncDispose]();
      await failsWith(snapshot.list(), 'CLOSED');
      expect((await (await open(backend.store)).prune(NOW)).generations).toBe(1);
    });
  });

  describe('fences', () => {
    test('a prune that lost its lock deletes nothing more, and leaves the new lock alone', async () => {
      const dictionary = await open(backend.store, { shardCount: 2 });
      await dictionary.update({ add: ['a', 'b', 'c'] });
      await dictionary.update({ replace: [] });
      const writer = backend.store.writer('default');
      for (const step of ['listRegistry', 'findShards', 'lockShard']) {
        const stop = gate();
        let owner;
        const beginPrune = (proceed, id) => {
          owner = id;
          return proceed();
        };
        const store = hooked(backend.store, { beginPrune, [step]: stop.hook });
        const pruned = (await open(store, { shardConcurrency: 1 })).prune(NOW);
        await stop.reached;
        // To the paused prune this is what the expiry of its lock looks like.
        await writer.endPrune(owner);
        await dictionary.update({ add: ['a', 'b', 'c', step] });
        await writer.beginPrune(ID);
        stop.open();
        await failsWith(pruned, 'MAINTENANCE');
        await failsWith(dictionary.prune(), 'MAINTENANCE');
        await writer.endPrune(ID);
        expect(await stored(backend.store)).toEqual(served(dictionary));
      }
    });

    test('a shard refuses what is older than its fence, and what is not mirrored', async () => {
      const { version } = await open(backend.store, { shardCount: 2 });
      const writer = backend.store.writer('default');
      const lease = { role: 'writer', version, id: ID };
      const terms = await writer.acquire(lease, { durationMs: 60_000 });
      const stage = (shard) =>
        writer.stage(lease, [{ shard, kind: 'chunk', objects: [{ id: ID, bytes: Buffer.from('[]') }] }], {});
      expect(await stage(0)).toEqual({ refused: 'expired' });
      expect(await writer.mirror(lease, { ...terms, expiresAt: 1 }, [0])).toEqual({ refused: 'expired' });
      expect(await writer.mirror(lease, terms, [0])).toBeUndefined();
      expect(await stage(0)).toBeUndefined();
      expect(await writer.lockShard(5, 0)).toEqual({ refused: 'writer' });

      expect(await writer.lockShard(5, 1)).toBeUndefined();
      expect(await writer.lockShard(6, 1)).toEqual({ refused: 'maintenance' });
      await writer.unlockShard(6, 1);
      expect(await stage(1)).toEqual({ refused: 'maintenance' });
      expect(await writer.mirror(lease, terms, [1])).toEqual({ refused: 'maintenance' });
      expect(await writer.deleteObjects({ token: 4, shard: 1 }, 'chunk', [ID], {})).toEqual({
        refused: 'maintenance',
      });
      await writer.unlockShard(5, 1);
      expect(await writer.mirror(lease, terms, [1])).toEqual({ refused: 'fenced' });
      expect(await writer.lockShard(4, 1)).toEqual({ refused: 'fenced' });

      const commit = {
        lease,
        version: version.slice(0, 33) + ID,
        sequence: 2,
        shardCount: 2,
        operationId: ID,
        namesDetails: false,
        record: { key: 'log:2', bytes: Buffer.from('{}') },
        values: [],
      };
      expect(await writer.commit({ ...commit, receipt: Buffer.from('{}') }, {})).toEqual({
        refused: 'unprepared',
      });
    });
  });

  test('a commit reaches a subscriber with no poll, and only its bucket is fetched', async () => {
    const writer = await open(backend.store, { shardCount: 4 });
    const { version: previousVersion } = await writer.update({ add: ['a', 'b', 'c'] });
    const changes = [];
    const onVersion = (change) => changes.push(change);
    const reader = await open(backend.store, { readOnly: true, subscribe: true, onVersion });
    const { version } = await writer.update({ add: ['d'] });
    await waitUntil(() => changes.length > 0);
    expect(changes).toEqual([{ version, previousVersion, size: 4 }]);
    expect(reader.status()).toMatchObject({
      ...{ activeVersion: version, servingVersion: version, building: false, completedBuilds: 2 },
      ...{ downloadedBuckets: 1, reusedBuckets: 3, downloadedShards: 1, reusedShards: 3 },
    });
    await writer.reshard(version, 1);
    await waitUntil(() => changes.length > 1);
    expect(reader.status()).toMatchObject({ downloadedBuckets: 0, reusedBuckets: 4, layoutVersion: 1 });
  });

  test('waitForVersion takes that commit or a later one, and refuses any other', async () => {
    const writer = await open(backend.store);
    const reader = await open(backend.store, { readOnly: true, maxReplicaLagMs: 50 });
    const { version } = await writer.update({ add: ['a'] });
    await writer.update({ add: ['b'] });
    await writer.prune(NOW);
    await reader.waitForVersion(version);
    expect(served(reader)).toEqual(['a', 'b']);
    for (const dictionary of [reader, writer]) {
      await failsWith(dictionary.waitForVersion(version.slice(0, 33) + ID), 'NOT_FOUND');
      await failsWith(dictionary.waitForVersion(`${ID}.${ID}`), 'INVALID_VERSION');
    }
  });
});
