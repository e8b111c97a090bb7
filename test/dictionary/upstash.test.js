// Requests, billed commands and sizes over Upstash's protocol, with the real client at its default settings.
import { readFileSync } from 'node:fs';
import { Redis } from '@upstash/redis';
import { expect, onTestFinished, test } from 'vitest';
import { upstashStore } from '../../dist/upstash.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { numbered, open, stored, useBackend } from './helpers.js';

const backend = useBackend('@upstash/redis 1.41');

async function costOf(work) {
  backend.bridge.resetStats();
  const result = await work();
  expect(backend.bridge.stats.overCap).toBe(0);
  return { ...backend.bridge.stats, result };
}

/** From the page's table: for each operation, `requests / commands` at 1 shard and at 16. */
function documentedCosts(column) {
  const page = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| (.+?) \| (\d+ \/ [\d,]+) \| (\d+ \/ [\d,]+) \|$/gm)];
  return Object.fromEntries(rows.map((row) => [row[1], row[2 + column].replace(',', '')]));
}

test.each([1, 16])(
  'at %i shards, 100,000 keywords cost what the operations page says',
  async (shardCount) => {
    const costs = {};
    const measure = async (name, work) => {
      const cost = await costOf(work);
      costs[name] = `${cost.requests} / ${cost.billedCommands}`;
      return cost;
    };
    const writer = await open(backend.store, { shardCount, load: false });
    await writer.update({ replace: numbered('first-keyword', 100_000) });
    const replace = await measure('Replace every keyword', () =>
      writer.update({ replace: numbered('other-keyword', 100_000) }),
    );
    expect(replace.requests).toBeLessThanOrEqual(40);

    const readOnlyStore = upstashStore(new Redis(backend.bridge.readOnlyCredentials));
    const cold = await measure('Open', () => open(readOnlyStore, { readOnly: true }));
    const reader = cold.result;
    expect(reader.size).toBe(100_000);
    expect(new Set(cold.commands)).toEqual(new Set(['HGETALL', 'MGET']));
    const subscribed = await costOf(() => open(backend.store, { subscribe: true }));
    expect(subscribed.requests).toBeLessThanOrEqual(8);
    await subscribed.result.close();

    await measure('Poll that finds no change', () => reader.refresh());
    await measure('Add or remove one keyword', () => writer.update({ add: ['one more'] }));
    await measure('Refresh after that', () => reader.refresh());
    expect(reader.find('One more')).toEqual(['one more']);
    await measure('Snapshot: open, one page, close', async () => {
      const snapshot = await writer.snapshot();
      await snapshot.list();
      await snapshot.close();
    });
    const pruned = await measure('Prune a replaced version', () => writer.prune({ retainMs: 0 }));
    expect(pruned.result).toEqual({ generations: 3, chunks: 4097 });
    await measure('Prune that finds nothing', () => writer.prune());
    expect(costs).toEqual(documentedCosts(shardCount === 1 ? 0 : 1));
  },
);

test('keywords that double in size as JSON stay under a small cap, both ways', async () => {
  const maxRequestBytes = 300_000;
  const bridge = await startUpstashBridge({ redis: backend.redis, maxBytes: maxRequestBytes });
  onTestFinished(() => bridge.stop());
  const store = upstashStore(new Redis(bridge.credentials), { maxRequestBytes });
  const keywords = numbered('"\\<한'.repeat(20), 5000).sort();
  const dictionary = await open(store, { shardCount: 16 });
  await dictionary.update({ replace: keywords });
  await dictionary.reshard(dictionary.version, 8);
  expect(await stored(store)).toEqual(keywords);
  expect(bridge.stats.overCap).toBe(0);
  expect(bridge.stats.largestRequest).toBeGreaterThan(maxRequestBytes / 4);
});

test('a reply that passes the cap all the same is asked for in halves', async () => {
  const bridge = await startUpstashBridge({ redis: backend.redis, maxBytes: 200_000 });
  onTestFinished(() => bridge.stop());
  const keywords = numbered('x'.repeat(2000), 300).sort();
  await (await open(backend.store, { shardCount: 2, load: false })).update({ replace: keywords });
  expect(await stored(upstashStore(bridge.credentials))).toEqual(keywords);
  expect(bridge.stats.overCap).toBeGreaterThan(0);
});
