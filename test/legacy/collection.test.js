import { text as readText } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { createMatcher, memoryStore } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { openCollection } from '../../dist/legacy.js';
import { upstashStore } from '../../dist/upstash.js';
import { dumpKeyspace, loadGolden, loadKeyspace } from '../support/keyspace.js';
import { expectWholeV2, openForTest, v1Keyspace } from '../support/legacy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';

let bridge;
let admin;
let store;
const open = (options) => openForTest({ store, ...options });

beforeAll(async () => {
  bridge = await startUpstashBridge();
  admin = bridge.redis.admin;
  store = upstashStore(bridge.credentials);
});
beforeEach(async () => {
  bridge.intercept = undefined;
  bridge.resetStats();
  await admin.flushall();
});
afterAll(() => bridge?.stop());

describe('opening', () => {
  test.each([
    [{ store: undefined }, /^store must/],
    [{ store: memoryStore() }, /^store must/],
    [{ name: 'a:b' }, /^name must not hold ":"/],
    [{ name: '' }, /^name must/],
    [{ name: '\ud800' }, /^name must/],
    [{ caseSensitive: 'yes' }, /^caseSensitive/],
    [{ preset: 'fast' }, /^preset/],
    [{ cache: true, pollIntervalMs: -1 }, /^pollIntervalMs/],
    [{ pollIntervalMs: 100 }, /^pollIntervalMs needs/],
    [{ readOnly: true, create: true }, /^create/],
    [{ onError: 1 }, /^onError/],
  ])('refuses misuse before any request (%#)', async (options, message) => {
    await expect(open(options)).rejects.toThrow(message);
    expect(bridge.stats.requests).toBe(0);
  });

  test('creates a missing collection as an empty V2', async () => {
    const collection = await openCollection({ store });
    expect(await admin.keys('*')).toEqual(['{default}:trie']);
    await expectWholeV2(admin, 'default', []);
    expect(await collection.info()).toEqual({ keywords: 0, nodes: 1 });
    expect(await collection.suggest('any')).toEqual([]);
  });

  test.each([{}, { cache: true }])(
    'with %j an empty collection is searched only on purpose',
    async (mode) => {
      const notReady = { code: 'NOT_READY', message: expect.stringContaining('"words"') };
      const collection = await open({ ...mode, allowEmpty: undefined });
      await expect(collection.find('he')).rejects.toMatchObject(notReady);
      expect(await (await open({ create: true, allowEmpty: undefined })).find('he')).toEqual([]);
      for (const empty of [() => collection.remove('he'), () => collection.flush()]) {
        await collection.add('he');
        await empty();
        expect(await collection.find('he')).toEqual([]);
      }
    },
  );

  test('a store that loses its data does not leave a filter that passes everything', async () => {
    const collection = await open({ allowEmpty: undefined });
    await collection.flush();
    await (await open()).add('he');
    expect(await collection.find('he')).toEqual(['he']);
    await admin.flushall();
    await expect(collection.find('he')).rejects.toMatchObject({ code: 'NOT_READY' });
  });

  test.each([{ create: false }, { readOnly: true }])(
    'with %j a missing name is an error',
    async (options) => {
      const missing = { code: 'NOT_FOUND', message: expect.stringContaining('"words"') };
      await expect(open(options)).rejects.toMatchObject(missing);
      expect(await admin.dbsize()).toBe(0);

      await (await open()).add('he');
      const collection = await open(options);
      await admin.flushall();
      for (const call of ['find', 'suggest'])
        await expect(collection[call]('he')).rejects.toMatchObject(missing);
      await expect(collection.info()).rejects.toMatchObject(missing);
    },
  );

  test('never hides a V1 collection that appears while it opens', async () => {
    const keys = v1Keyspace('words', ['he']);
    bridge.intercept = ({ number }) => (number === 2 ? loadKeyspace(admin, keys) : undefined);
    expect(await (await open()).find('he')).toEqual(['he']);
    expect(await dumpKeyspace(admin)).toEqual(keys);
  });

  test.each(['v1.json', 'v2.json'])('a read-only token is enough to read %s', async (file) => {
    const { name, facts } = await loadGolden(admin, file);
    const collection = await open({ store: upstashStore(bridge.readOnlyCredentials), name, readOnly: true });
    expect(await collection.find(facts.probe.text)).toEqual(facts.probe.find);
    expect(await collection.info()).toEqual(facts.info);
    bridge.resetStats();
    const writes = [
      collection.add('a'),
      collection.flush(),
      collection.migrateV1ToV2(),
      collection.rollbackToV1(),
    ];
    for (const write of writes) await expect(write).rejects.toMatchObject({ code: 'READ_ONLY' });
    expect(bridge.stats.requests).toBe(0);
  });

  test.each(['한글 {braces} *', 'a}b'])('the name %j is used as it is', async (name) => {
    await (await open({ name })).add('he');
    await expectWholeV2(admin, name, ['he']);
  });
});

describe('searching', () => {
  test('has every search of a matcher', async () => {
    const collection = await open();
    const searcher = Object.getPrototypeOf(Object.getPrototypeOf(await createMatcher([])));
    const lacking = Object.getOwnPropertyNames(searcher).filter(
      (name) => typeof collection[name] !== 'function',
    );
    // An id holds for one matcher, so spans are asked of `collection.matcher()`. V1 and V2 have no policy.
    const internal = ['mayMatchInside', 'onAction', 'openStream'];
    expect(lacking.filter((name) => !internal.includes(name)).sort()).toEqual([
      'entryOf',
      'findSpans',
      'policy',
    ]);
    await collection.add('spam');
    const verdict = await collection.check('Spam!', { signal: new AbortController().signal });
    expect(verdict).toMatchObject({ action: 'block', text: '****!' });
  });

  test('streams and segments', async () => {
    const collection = await open();
    await collection.add('spam');
    const chunks = () => ReadableStream.from(['no Sp', 'am here']);
    const matches = [];
    for await (const match of collection.findStream(chunks())) matches.push(match);
    expect(matches).toEqual([{ keyword: 'spam', start: 3, end: 7 }]);
    expect(await readText(chunks().pipeThrough(await collection.maskStream('#')))).toBe('no #### here');
    expect(await readText(chunks().pipeThrough(await collection.replaceStream('ham')))).toBe('no ham here');
    expect(await collection.segment('Spam!')).toMatchObject([
      { text: 'Spam', keyword: 'spam' },
      { text: '!' },
    ]);
  });

  test('without a cache it asks for the version only, and never serves a stale answer', async () => {
    const [reader, writer] = [await open(), await open()];
    await writer.add('he');
    const before = await reader.matcher();
    bridge.resetStats();
    expect(await reader.matcher()).toBe(before);
    expect(bridge.stats.commands).toEqual(['HGET']);
    await writer.add('she');
    expect(await reader.find('she')).toEqual(['she', 'he']);
    expect(before.find('she')).toEqual(['he']);
  });

  test('a search never shares a read that began before it', async () => {
    const writer = await open({ store: ioredisStore(admin) });
    let later;
    const batch = store.transport.batch;
    const slowReplies = {
      ...store.transport,
      async batch(...args) {
        const replies = await batch(...args);
        if (args[0][0][0] === 'HGET' && !later) {
          await writer.add('he');
          later = slowReader.find('he');
        }
        return replies;
      },
    };
    const slowReader = await open({ store: { transport: slowReplies } });
    await slowReader.find('');
    expect(await slowReader.find('he')).toEqual([]);
    expect(await later).toEqual(['he']);
  });

  test('searches made together share a read, and share its failure', async () => {
    const collection = await open();
    await collection.add('he');
    const searchMany = () => Promise.allSettled(Array.from({ length: 50 }, () => collection.find('he')));
    bridge.resetStats();
    expect((await searchMany()).map(({ value }) => value)).toEqual(Array(50).fill(['he']));
    bridge.intercept = () => ({ status: 401 });
    expect((await searchMany()).map(({ reason }) => reason.code)).toEqual(Array(50).fill('UNAVAILABLE'));
    expect(bridge.stats.requests).toBe(2);
    bridge.intercept = undefined;
    expect(await collection.find('he')).toEqual(['he']);
  });

  test('an abort ends the wait, and the load that it began serves the next search', async () => {
    await (await open()).add('he');
    const collection = await open();
    const controller = new AbortController();
    bridge.resetStats();
    bridge.intercept = () => controller.abort(new Error('too slow'));
    await expect(collection.find('he', { signal: controller.signal })).rejects.toThrow('too slow');
    expect(await collection.find('he')).toEqual(['he']);
    expect(bridge.stats.commands).toEqual(['HMGET', 'HGET']);
  });

  test('suggest takes whole characters only', async () => {
    const collection = await open({ caseSensitive: true });
    await collection.addMany(['😀a', 'Abc', 'abd']);
    expect(await collection.suggest('\ud83d')).toEqual([]);
    expect(await collection.suggest(' A')).toEqual(['Abc']);
    await expect(collection.suggest()).rejects.toThrow(TypeError);
  });

  test.each([
    ['keywords that are not JSON', () => admin.hset('{words}:trie', 'keywords', '["private'), /keywords of/],
    ['keywords that are not strings', () => admin.hset('{words}:trie', 'keywords', '[1]'), /keywords of/],
    ['no keywords', () => admin.hdel('{words}:trie', 'keywords'), /missing/],
    [
      'none of its fields',
      () => admin.multi().del('{words}:trie').hset('{words}:trie', 'a', 1).exec(),
      /missing/,
    ],
    ['another type', () => admin.set('{words}:trie', 'private'), /another type/],
  ])('a trie with %s is CORRUPT, not empty, and a flush repairs it', async (_, damage, message) => {
    const collection = await open();
    await damage();
    for (const call of [() => collection.find('a'), () => collection.info(), () => collection.add('a')]) {
      const error = await call().catch((error) => error);
      expect(error).toMatchObject({ code: 'CORRUPT', message: expect.stringMatching(message) });
      expect(error.message).not.toContain('private');
    }
    await collection.flush();
    await expectWholeV2(admin, 'words', []);
  });

  test('close cancels what is running and refuses what comes after', async () => {
    const collection = await open();
    bridge.resetStats();
    bridge.intercept = () => new Promise(() => {});
    const running = Promise.allSettled([collection.find('a'), collection.add('a'), collection.info()]);
    await waitUntil(() => bridge.stats.requests === 3);
    await collection[Symbol.asyncDispose]();
    const later = await Promise.allSettled([
      collection.find('a'),
      collection.add('a'),
      collection.suggest('a'),
    ]);
    expect([...(await running), ...later].map(({ reason }) => reason.code)).toEqual(Array(6).fill('CLOSED'));
  });
});

describe('V1', () => {
  test('refuses keyword writes', async () => {
    const { name, keys } = await loadGolden(admin, 'v1.json');
    const collection = await open({ name });
    for (const [call, input] of Object.entries({
      add: 'new',
      remove: 'he',
      addMany: ['new'],
      removeMany: ['he'],
    })) {
      await expect(collection[call](input)).rejects.toMatchObject({
        code: 'READ_ONLY',
        message: expect.stringContaining('migrate'),
      });
    }
    expect(await dumpKeyspace(admin)).toEqual(keys);
  });

  test.each([
    ['flush', 0],
    ['migrateV1ToV2', 3],
  ])("%s also deletes the output that a remove of Go's left behind", async (call, keysLeft) => {
    const { name } = await loadGolden(admin, 'v1.json');
    expect(await admin.exists(`{${name}}:output:gone😀`)).toBe(1);
    await (await open({ name }))[call]();
    expect(await admin.dbsize()).toBe(keysLeft);
  });

  test('a flush deletes its keys and no others, and the next write starts a V2', async () => {
    const neighbour = v1Keyspace('words2', ['he']);
    await loadKeyspace(admin, [...v1Keyspace('words', ['he', 'she', 'shelf', '*']), ...neighbour]);
    const collection = await open({ create: false });
    await collection.flush();
    expect(await dumpKeyspace(admin)).toEqual(neighbour);
    expect([await collection.find('she'), await collection.info()]).toEqual([[], { keywords: 0, nodes: 0 }]);
    await collection.add('new');
    await expectWholeV2(admin, 'words', ['new']);
  });

  test.each(['drop-request', 'drop-reply'])(
    'a flush cut anywhere (%s) is all or nothing to searches',
    async (fault) => {
      for (let cut = 1, wasCut = true; wasCut; cut++) {
        await loadKeyspace(admin, v1Keyspace('words', ['he', 'she']));
        const collection = await open();
        bridge.resetStats();
        bridge.intercept = ({ number }) =>
          number < cut ? undefined : number === cut ? fault : { status: 401 };
        await collection.flush().catch(() => {});
        wasCut = bridge.stats.requests >= cut;
        bridge.intercept = undefined;
        expect([['she', 'he'], []]).toContainEqual(await collection.find('she'));
        await collection.flush();
        expect((await admin.keys('*')).filter((key) => key !== '{words}:trie')).toEqual([]);
        await admin.flushall();
      }
    },
  );
});
