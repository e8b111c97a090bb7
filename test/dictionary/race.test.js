import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { heldInRedis, listAll, numbered, objectsInRedis, open, useBackend } from './helpers.js';

const backend = useBackend('Upstash');
const WORKER = fileURLToPath(new URL('race-worker.js', import.meta.url));
const WRITERS = 16;
const WRITES = 8;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const PARTS = ['left', 'right', 'last'];
const TEXT = upTo(WRITERS)
  .flatMap((writer) => upTo(WRITES).flatMap((round) => PARTS.map((part) => `(${part} ${writer} ${round})`)))
  .join(' ');

/** Checks that the keywords are those of one whole version, and gives the number of commits in it. */
function commitsIn(found) {
  const keywords = found.filter((keyword) => keyword.startsWith('('));
  const whole = upTo(WRITERS).flatMap((writer) => {
    const done = keywords.filter((keyword) => keyword.startsWith(`(left ${writer} `)).length;
    const pairs = upTo(done).flatMap((round) => [`(left ${writer} ${round})`, `(right ${writer} ${round})`]);
    return done > 0 ? [...pairs, `(last ${writer} ${done - 1})`] : [];
  });
  expect(keywords.sort()).toEqual(whole.sort());
  return keywords.filter((keyword) => keyword.startsWith('(left')).length;
}

test('16 writers in 4 processes race readers, a pruner and a reshard', { timeout: 180_000 }, async () => {
  const { redis, bridge } = backend;
  const store = ioredisStore(redis.connect());
  const owner = await open(store, { shardCount: 4, load: false });
  // Enough for some versions to be served as patches and others rebuilt.
  const { version: initial } = await owner.update({ add: numbered('ballast', 400) });
  const following = { readOnly: true, subscribe: true, debounceMs: 1 };
  const readers = [await open(store, following), await open(backend.store, following)];

  let isRacing = true;
  const writing = Promise.all(
    upTo(4).map(async (i) => {
      const target = i === 0 ? { credentials: bridge.credentials } : { url: redis.url };
      const settings = JSON.stringify({ ...target, first: 4 * i, writes: WRITES });
      return JSON.parse((await promisify(execFile)(process.execPath, [WORKER, settings])).stdout);
    }),
  ).finally(() => (isRacing = false));
  /** Resolves to the results of the turns that no rival refused. */
  const keepDoing = async (turn, pauseMs) => {
    const results = [];
    for (; isRacing; await sleep(pauseMs)) {
      try {
        results.push(await turn());
      } catch (error) {
        if (!['MAINTENANCE', 'CONFLICT'].includes(error.code)) throw error;
      }
    }
    return results;
  };
  const listSnapshot = async () => {
    const snapshot = await owner.snapshot();
    return commitsIn(await listAll(snapshot).finally(() => snapshot.close()));
  };
  const reshards = [];
  const reshardTwice = async () => {
    const shardCount = [2, 8][reshards.length];
    if (shardCount && readers[0].size > 450)
      reshards.push(await owner.reshard(await owner.readVersion(), shardCount));
  };
  const [written, prunes, , ...counts] = await Promise.all([
    writing,
    keepDoing(() => owner.prune({ retainMs: 0 }), 40),
    keepDoing(reshardTwice, 100),
    keepDoing(listSnapshot, 100),
    ...readers.map((reader) => keepDoing(() => commitsIn(reader.find(TEXT)), 10)),
  ]);

  for (const seen of counts) expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(new Set(counts.flat()).size).toBeGreaterThan(2);
  expect(prunes.some(({ generations }) => generations > 0)).toBe(true);
  // The receipts form one chain, from the first version to the active one.
  const receipts = [...written.flat(), ...reshards];
  const successors = new Map(receipts.map(({ previousVersion, version }) => [previousVersion, version]));
  const last = receipts.reduce((version) => successors.get(version), initial);
  expect(last).toBe(await owner.readVersion());
  for (const reader of readers) {
    await reader.waitForVersion(last);
    expect(commitsIn(reader.find(TEXT))).toBe(WRITERS * WRITES);
  }
  await owner.prune({ retainMs: 0 });
  const { present, named } = await objectsInRedis(redis);
  expect(present).toEqual(named);
  expect(await heldInRedis(redis)).toEqual([]);
});
