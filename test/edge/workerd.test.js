import { describe, expect, onTestFinished, test } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { waitUntil } from '../support/wait.js';
import { startWorker } from '../support/workerd.js';
import { gate, hostedFolder } from './scratch.js';
import { useUpstash, WORDS } from './upstash-fixture.js';

const upstash = useUpstash();

async function start(options) {
  const { host, publish } = await hostedFolder();
  const worker = await startWorker(new URL('test-worker.js', import.meta.url), {
    bindings: { UPSTASH: upstash.bridge.credentials, FOLDER: host.url },
    kvNamespaces: ['KV'],
    r2Buckets: ['R2'],
    ...options,
  });
  onTestFinished(() => worker.stop());
  const call = async (path, text = '') =>
    (await worker.fetch(`${path}?${new URLSearchParams({ text })}`)).json();
  return { worker, call, host, publish };
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const coldLoads = () => upstash.bridge.stats.commands.filter((name) => name === 'HGETALL').length;

// Before October 2024, a promise that another request settled ran its continuation in the wrong request.
describe.each(['2026-04-01', '2024-01-01'])('in workerd, with compatibility date %s', (compatibilityDate) => {
  test('start-up does no I/O; cold requests share one load, however slow the store, and later ones send nothing', async () => {
    const { call } = await start({ compatibilityDate });
    expect(await call('/none/bundled', 'Ushers')).toEqual(['she', 'he', 'hers']);
    expect(upstash.bridge.stats.requests).toBe(0);
    upstash.bridge.latencyMs = 400;
    expect(await times(10, (i) => call('/plain/find', WORDS[i]))).toEqual(
      WORDS.slice(0, 10).map((word) => [word]),
    );
    expect(coldLoads()).toBe(1);
    upstash.bridge.resetStats();
    await call('/plain/find');
    expect(upstash.bridge.stats.requests).toBe(0);
  });

  test.each([
    ['hand-over', 1],
    ['leave', 2],
  ])('the others are served when the request that began the load ends (%s)', async (action, loads) => {
    const { call, host } = await start({ compatibilityDate });
    const [reached, ended] = [gate(), gate()];
    upstash.bridge.intercept = () => {
      reached.open();
      return ended.opened;
    };
    host.intercept = async (_, response) => {
      await reached.opened;
      return response.end();
    };
    const first = call(`/plain/${action}`, host.url);
    await reached.opened;
    const others = times(5, () => call('/plain/find', WORDS[0]));
    await first;
    ended.open();
    expect(await others).toEqual(Array(5).fill([WORDS[0]]));
    expect(coldLoads()).toBe(loads);
  });

  test('hits reach the store through waitUntil, with no later request', async () => {
    const { call } = await start({ compatibilityDate });
    await call('/counting/find');
    expect(await times(20, (i) => call('/counting/check', WORDS[i % 2]))).toEqual(Array(20).fill('block'));
    await waitUntil(async () => (await upstash.writer.hits({ days: 2 })).count === 20, 'the report');
    expect(await call('/counting/status')).toMatchObject({ pendingHits: 0 });
  });

  test('a published folder is followed, with 304s in between', async () => {
    const { call, host, publish } = await start({ compatibilityDate });
    expect(await call('/folder/find', 'old')).toMatchObject({ code: 'NOT_FOUND' });
    await publish(['old']);
    expect(await call('/folder/find', 'old new')).toEqual(['old']);
    await waitUntil(
      async () => (await call('/folder/find')) && host.requests.some(({ status }) => status === 304),
    );
    await publish(['new']);
    await waitUntil(async () => (await call('/folder/find', 'old new'))[0] === 'new');
  });
});

describe('in workerd', () => {
  test('a write elsewhere arrives through waitUntil, and concurrent writes from the Worker all land', async () => {
    const { call } = await start();
    expect(await call('/eager/add', 'cold')).toBe(1);
    expect(await call('/eager/find', 'cold')).toEqual(['cold']);
    await upstash.writer.update({ add: ['fresh'] });
    await waitUntil(async () => (await call('/eager/find', 'fresh')).length > 0);

    const written = await times(6, async (i) => [
      await call('/eager/add', `<${i}>`),
      await call('/eager/find', `<${i}>`),
    ]);
    expect(written).toEqual([0, 1, 2, 3, 4, 5].map((i) => [1, [`<${i}>`]]));
  });

  test('a pool shares a load among requests, follows writes and drops tenants', async () => {
    const { call } = await start({ compatibilityDate: '2025-05-05' });
    const other = await openDictionary({
      store: upstashStore(upstash.bridge.credentials),
      name: 'other',
      load: false,
    });
    onTestFinished(() => other.close());
    upstash.bridge.resetStats();
    upstash.bridge.latencyMs = 100;
    expect(await times(5, () => call('/none/pooled', 'banned'))).toEqual(Array(5).fill(WORDS.length));
    expect(coldLoads()).toBe(1);
    upstash.bridge.latencyMs = 0;
    expect(await call('/none/pooled', 'mistyped')).toMatchObject({ code: 'NOT_FOUND' });
    expect(await call('/none/pooled', 'other')).toBe(0);
    await upstash.writer.update({ add: ['fresh'] });
    await waitUntil(async () => (await call('/none/pooled', 'banned')) === WORDS.length + 1);
  });

  test.each(['web', 'kv', 'r2'])(
    'the %s cache starts a cold isolate with one request, or none',
    async (name) => {
      const { worker, call } = await start();
      const { bridge } = upstash;
      await call(`/${name}/settle`);
      await worker.restart();
      bridge.resetStats();
      expect(await call(`/${name}/find`, WORDS[3])).toEqual([WORDS[3]]);
      expect(await call(`/${name}/status`)).toMatchObject({ downloadedBuckets: 0, cacheErrors: [] });
      expect(bridge.stats.requests).toBe(1);

      await worker.restart();
      bridge.intercept = () => 'drop-request';
      expect(await call(`/${name}/find`, WORDS[3])).toEqual([WORDS[3]]);
      expect(await call('/plain/find', WORDS[3])).toMatchObject({ code: 'UNAVAILABLE' });
    },
  );
});

test('dropped small matchers leave nothing in WebAssembly memory, even with no FinalizationRegistry', async () => {
  const worker = await startWorker('test/edge/small-matchers-worker.js', { compatibilityDate: '2024-01-01' });
  onTestFinished(() => worker.stop());
  const round = async () => (await worker.fetch('/')).json();
  const { found, bytes } = await round();
  expect(found).toBeGreaterThanOrEqual(2000);
  expect(bytes).toBeGreaterThan(0);
  await round();
  expect(await round()).toEqual({ found, bytes });
});
