import { expect, onTestFinished, test } from 'vitest';
import { loadKeyspace } from '../support/keyspace.js';
import { expectWholeV2, v1Keyspace } from '../support/legacy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';
import { startWorker } from '../support/workerd.js';

test('a Worker reads, migrates and writes a collection, and a cache there does not stay stale', async () => {
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const bindings = { URL: bridge.url, TOKEN: bridge.token };
  const worker = await startWorker(new URL('legacy-worker.js', import.meta.url), { bindings });
  onTestFinished(() => worker.stop());
  const call = async (method, argument, cache = false) =>
    (await worker.fetch('/', { method: 'POST', body: JSON.stringify({ cache, method, argument }) })).json();

  await loadKeyspace(bridge.redis.admin, v1Keyspace('words', ['he']));
  expect([await call('find', 'she'), await call('find', 'she', true)]).toEqual([['he'], ['he']]);
  expect(await call('migrateV1ToV2')).toMatchObject({ status: 'success', keywords: 1 });
  const added = ['she', 'his', 'hers', 'him'];
  expect(await Promise.all(added.map((keyword) => call('add', keyword)))).toEqual([1, 1, 1, 1]);
  await expectWholeV2(bridge.redis.admin, 'words', ['he', ...added]);
  const searches = await Promise.all(Array.from({ length: 20 }, () => call('find', 'she')));
  expect(searches).toEqual(Array(20).fill(['she', 'he']));
  await waitUntil(async () => (await call('count', 'she', true)) === 2);
});
