import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { WRITE } from '../../dist/adapters/legacy/scripts.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { readFixture } from '../support/fixtures.js';
import { dumpKeyspace } from '../support/keyspace.js';
import { expectWholeV2, openForTest, outputsOf, prefixesOf } from '../support/legacy.js';
import { seededRandom } from '../support/naive.js';
import { startRedisProxy } from '../support/redis-proxy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';

const TRIE = '{words}:trie';
let bridge;
let redis;
let admin;
const overRedis = (options) => openForTest({ store: ioredisStore(redis.connect(options)) });
const overUpstash = (options) => openForTest({ store: upstashStore(bridge.credentials, options) });
const isScript = ({ commands }) => commands[0][0].startsWith('EVAL');

beforeAll(async () => {
  bridge = await startUpstashBridge();
  ({ redis } = bridge);
  ({ admin } = redis);
});
beforeEach(async () => {
  bridge.intercept = undefined;
  bridge.thawReplica();
  await admin.flushall();
});
afterAll(() => bridge?.stop());

/** A writer that shares no code with ours, under the same version lock: it stands in for Go's. */
async function addAsAnotherProgram(client, keyword) {
  for (;;) {
    await client.watch(TRIE);
    const keywords = [...JSON.parse(await client.hget(TRIE, 'keywords')), keyword];
    const fields = { keywords: JSON.stringify(keywords), prefixes: JSON.stringify(prefixesOf(keywords)) };
    const outputs = outputsOf(keywords).flatMap(([prefix, endings]) => [prefix, JSON.stringify(endings)]);
    const transaction = client.multi().hset(TRIE, { ...fields, version: String(-process.hrtime.bigint()) });
    if (await transaction.hset('{words}:outputs', outputs).exec()) return;
  }
}

test('a write is one read, one script and its announcement; a no-op is the read alone', async () => {
  const collection = await overUpstash();
  await collection.add('first');
  const commandsOf = async (write) => {
    bridge.resetStats();
    await write();
    return bridge.stats.commands;
  };
  const many = Array.from({ length: 5000 }, (_, index) => `word${index}`);
  expect(await commandsOf(() => collection.addMany(many))).toEqual(['HMGET', 'EVALSHA', 'PUBLISH']);
  await expectWholeV2(admin, 'words', ['first', ...many]);
  expect(await commandsOf(() => collection.removeMany(many))).toEqual(['HMGET', 'EVALSHA', 'PUBLISH']);
  expect(await commandsOf(() => collection.add('FIRST'))).toEqual(['HMGET']);
  expect(await commandsOf(() => collection.remove('absent'))).toEqual(['HMGET']);
});

test('after any sequence of writes, the stored order and outputs are right', async () => {
  const collection = await overRedis();
  const { below, list, word } = seededRandom(6);
  let keywords = [];
  for (let step = 0; step < 150; step++) {
    const batch = list(1 + below(6), () => word(['a', 'b', '😀', '😁', '<'], 1 + below(3)));
    const adding = below(5) < 3;
    await collection[adding ? 'addMany' : 'removeMany'](batch);
    keywords = adding
      ? [...new Set([...keywords, ...batch])]
      : keywords.filter((each) => !batch.includes(each));
    expect(JSON.parse(await admin.hget(TRIE, 'keywords'))).toEqual(keywords);
    await expectWholeV2(admin, 'words', keywords);
  }
  await collection.removeMany(keywords);
  await expectWholeV2(admin, 'words', []);
});

test('a write mends outputs that were wrong, and passes a missing version', async () => {
  const collection = await overRedis();
  await collection.add('he');
  await admin.multi().set('{words}:outputs', 'another type').hdel(TRIE, 'version').exec();
  expect(await collection.find('he')).toEqual(['he']);
  expect(await collection.add('she')).toBe(1);
  await expectWholeV2(admin, 'words', ['he', 'she']);
});

describe('input', () => {
  test('a blank keyword changes nothing and is no error, as in Go', async () => {
    const collection = await overRedis();
    const blanks = readFixture('acor-golden/encoding.json').rejected.filter(
      ({ input }) => input !== undefined,
    );
    expect(blanks.length).toBeGreaterThan(0);
    for (const { input, v2Add } of blanks) {
      expect([await collection.add(input), await collection.remove(input)]).toEqual([v2Add.count, 0]);
    }
    await expectWholeV2(admin, 'words', []);
  });

  test('a best-effort batch writes what it can and accounts for every entry', async () => {
    const collection = await overRedis();
    await collection.add('old');
    const failure = (keyword, index) => ({
      keyword,
      error: expect.objectContaining({ code: 'INVALID_KEYWORD', index }),
    });
    expect(await collection.addMany(new Set([' New ', ' ', 'NEW', 'Old', 'a\ud800']))).toEqual({
      added: ['New'],
      skipped: ['NEW', 'Old'],
      failed: [failure('', 1), failure('a\ud800', 4)],
    });
    expect(await collection.removeMany(['OLD', '', 'old', 'absent'])).toEqual({
      removed: ['OLD'],
      skipped: ['old', 'absent'],
      failed: [failure('', 1)],
    });
    await expectWholeV2(admin, 'words', ['new']);
  });

  test.each(['addMany', 'removeMany'])(
    'a transactional %s with one bad keyword writes nothing',
    async (call) => {
      const collection = await overRedis();
      await collection.addMany(['old', 'OLD'], { mode: 'transactional' });
      await expect(collection[call](['new', 'old', ' '], { mode: 'transactional' })).rejects.toMatchObject({
        code: 'INVALID_KEYWORD',
        index: 2,
      });
      await expectWholeV2(admin, 'words', ['old']);
    },
  );

  test('misuse is refused', async () => {
    const collection = await overRedis();
    await expect(collection.addMany('word')).rejects.toThrow(/^keywords must/);
    await expect(collection.addMany(['a', 1])).rejects.toThrow(/index 1 must be a string/);
    await expect(collection.addMany(['a'], { mode: 'atomic' })).rejects.toThrow(/^mode must/);
    await expect(collection.add()).rejects.toThrow(TypeError);
    await expect(collection.add('\udc00')).rejects.toMatchObject({ code: 'INVALID_KEYWORD' });
    await expectWholeV2(admin, 'words', []);
  });

  test('what would swell beyond a Redis value is refused before it is built', async () => {
    const collection = await overRedis();
    const long = [...'abcde'].map((letter) => letter.repeat(8192));
    const nested = Array.from({ length: 1500 }, (_, index) => 'a'.repeat(index + 1));
    await expect(collection.add('a'.repeat(8193))).rejects.toMatchObject({ code: 'INVALID_KEYWORD' });
    await expect(collection.addMany(long)).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
    await expect(collection.addMany(nested)).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
    await expectWholeV2(admin, 'words', []);
  });

  test("a write above Upstash's cap names the cap and changes nothing", async () => {
    const collection = await overUpstash({ maxRequestBytes: 20_000 });
    await expect(collection.add('a'.repeat(300))).rejects.toThrow(/maxRequestBytes is 20000/);
    await expectWholeV2(admin, 'words', []);
  });
});

describe('races', () => {
  test('no acknowledged write is lost, and no reader sees half a batch', async () => {
    const writers = await Promise.all([overRedis(), overRedis(), overRedis(), overUpstash(), overUpstash()]);
    const reader = await overRedis();
    const rounds = Array.from({ length: 8 }, (_, round) => round);
    let racing = true;
    const reading = (async () => {
      while (racing) {
        const keywords = await reader.suggest('pair');
        const [left, right] = ['<', '>'].map(
          (side) => keywords.filter((keyword) => keyword.endsWith(side)).length,
        );
        expect(left).toBe(right);
      }
    })();
    const pair = (writer, round) => [`pair${writer}-${round}<`, `pair${writer}-${round}>`];
    const client = redis.connect();
    const results = await Promise.all([
      ...writers.map(async (collection, writer) => {
        const wonShared = await collection.add('shared');
        for (const round of rounds) {
          expect((await collection.addMany(pair(writer, round))).added).toHaveLength(2);
          if (round % 2 === 1)
            expect((await collection.removeMany(pair(writer, round - 1))).removed).toHaveLength(2);
        }
        return wonShared;
      }),
      (async () => {
        for (const round of rounds) await addAsAnotherProgram(client, `go${round}`);
      })(),
    ]).finally(() => (racing = false));
    await reading;
    expect(results.filter((count) => count === 1)).toHaveLength(1);
    const kept = writers.flatMap((_, writer) =>
      rounds.filter((round) => round % 2).flatMap((round) => pair(writer, round)),
    );
    await expectWholeV2(admin, 'words', ['shared', ...kept, ...rounds.map((round) => `go${round}`)]);
  });

  test("one instance's writes take turns rather than conflict", async () => {
    const collection = await overUpstash();
    const keywords = Array.from({ length: 40 }, (_, index) => `word${index}`);
    bridge.resetStats();
    expect(await Promise.all(keywords.map((keyword) => collection.add(keyword)))).toEqual(Array(40).fill(1));
    expect(bridge.stats.requests).toBe(3 * 40);
  });

  test('versions are compared as text, since neighbours above 2^53 are one double', async () => {
    const collection = await overUpstash();
    await admin.hset(TRIE, 'version', '9007199254740992');
    bridge.intercept = async (request) => {
      if (!isScript(request)) return;
      bridge.intercept = undefined;
      await admin.hset(TRIE, { keywords: '["a"]', prefixes: '["","a"]', version: '9007199254740993' });
    };
    await collection.add('b');
    await expectWholeV2(admin, 'words', ['a', 'b']);
  });

  test('a write planned on a lagging replica is planned again', async () => {
    const [ours, other] = [await overUpstash(), await overRedis()];
    await bridge.freezeReplica();
    await other.add('a');
    expect(await ours.add('b')).toBe(1);
    await expectWholeV2(admin, 'words', ['a', 'b']);
  });

  test('a write that keeps losing ends by its signal and stores nothing', async () => {
    const collection = await overUpstash();
    const controller = new AbortController();
    let losses = 0;
    bridge.intercept = async (request) => {
      if (isScript(request)) await admin.hset(TRIE, 'version', ++losses);
      else if (losses === 4) controller.abort(new Error('enough'));
    };
    await expect(collection.add('a', { signal: controller.signal })).rejects.toThrow('enough');
    await expectWholeV2(admin, 'words', []);
  });
});

describe('failures', () => {
  test('the script refuses arguments that do not pair up before it writes any', async () => {
    await (await overRedis()).add('he');
    const keys = [TRIE, '{words}:outputs', '{words}:prefix'];
    const args = [await admin.hget(TRIE, 'version'), 1, '["a"]', '["","a"]', 'a'];
    await expect(admin.eval(WRITE, keys.length, ...keys, ...args)).rejects.toThrow('malformed');
    await expectWholeV2(admin, 'words', ['he']);
  });

  test('a Redis that is out of memory changes nothing', async () => {
    const collection = await overRedis();
    await collection.add('he');
    await admin.config('SET', 'maxmemory', 1);
    const errors = await Promise.all(
      [collection.add('she'), collection.remove('he')].map((write) => write.catch(String)),
    );
    await admin.config('SET', 'maxmemory', 0);
    expect(errors).toEqual(Array(2).fill(expect.stringContaining('OOM')));
    await expectWholeV2(admin, 'words', ['he']);
  });

  test.each(['request', 'reply'])('a lost %s is sent again, and counts once', async (side) => {
    const proxy = await startRedisProxy(redis);
    const resending = await overRedis({ port: proxy.port });
    proxy.cutNext(side, 'first');
    expect(await resending.add('first')).toBe(1);
    await proxy.stop();

    const collection = await overUpstash();
    bridge.resetStats();
    bridge.intercept = ({ number }) => (number === 2 ? `drop-${side}` : undefined);
    expect(await collection.add('second')).toBe(1);
    await expectWholeV2(admin, 'words', ['first', 'second']);
  });

  test('a script that is never answered is COMMIT_UNKNOWN, and safe to repeat', async () => {
    const collection = await overUpstash();
    bridge.intercept = (request) => (isScript(request) ? 'drop-reply' : undefined);
    await expect(collection.add('he')).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN' });
    expect(await collection.add('he')).toBe(0);
    await expectWholeV2(admin, 'words', ['he']);
  });

  test('an abort after the script was sent does not claim that nothing happened', async () => {
    const collection = await overUpstash();
    const controller = new AbortController();
    const cause = new Error('stop');
    bridge.intercept = (request) => {
      if (!isScript(request)) return;
      controller.abort(cause);
      return 'drop-request';
    };
    await expect(collection.add('he', { signal: controller.signal })).rejects.toMatchObject({
      code: 'COMMIT_UNKNOWN',
      cause,
    });
  });

  test.each([
    ['-del', ['+@all', '~*', '-del']],
    ['-hset', ['+@all', '~*', '-hset']],
    ['no access to outputs', ['+@all', '~{words}:trie', '~{words}:prefix']],
  ])('a user with %s changes nothing rather than half', async (_, rules) => {
    await (await overRedis()).add('he');
    const before = await dumpKeyspace(admin);
    const collection = await overRedis(await redis.addUser('limited', rules));
    for (const write of [() => collection.add('she'), () => collection.flush()]) {
      await expect(write()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    }
    expect(await dumpKeyspace(admin)).toEqual(before);
  });

  test('a write stands where it may not be announced, and after the script cache is flushed', async () => {
    const collection = await overRedis(await redis.addUser('silent', ['+@all', '~*', '-publish']));
    await collection.add('he');
    await admin.script('FLUSH');
    await collection.add('she');
    await expectWholeV2(admin, 'words', ['he', 'she']);
  });
});
