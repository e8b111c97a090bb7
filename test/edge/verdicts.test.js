// A list gives the same verdicts wherever it is loaded from, and in every runtime.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import * as acor from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { upstashStore } from '../../dist/upstash.js';
import { collect, open } from '../dictionary/helpers.js';
import { launchChromium, openPage } from '../support/chromium.js';
import { readFixture } from '../support/fixtures.js';
import { loadKeyspace } from '../support/keyspace.js';
import { startStaticHost } from '../support/static-host.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { startWorker } from '../support/workerd.js';
import { CASES, ENTRIES, outcomesBySource, outcomesOf, POLICY } from './verdict-cases.js';

const WANTED = CASES.map(([message, , action, text = message, found]) => ({ message, action, text, found }));
const FROM_EACH = { upstash: WANTED, cache: WANTED, folder: WANTED, file: WANTED };

let bridge;
let site;
let host;
let urls;
/** It has followed each write, so it serves a patch. */
let writer;
beforeAll(async () => {
  [bridge, site] = await Promise.all([startUpstashBridge(), mkdtemp(join(tmpdir(), 'acor-verdicts-'))]);
  host = await startStaticHost(site);
  urls = { folder: `${host.url}list/`, file: `${host.url}list.acor` };
  writer = await acor.openDictionary({ store: ioredisStore(bridge.redis.admin), subscribe: false });
  await writer.update({ add: Array.from({ length: 500 }, (_, i) => `filler-${i}-`) });
  await writer.update({ add: ENTRIES });
  await writer.update({ policy: POLICY });
  await publishToFolder(join(site, 'list'), writer.matcher);
  await writeFile(join(site, 'list.acor'), await writer.matcher.toBytes());
});
afterAll(async () => {
  await writer.close();
  await Promise.all([bridge.stop(), host.stop(), rm(site, { recursive: true })]);
});

test('in Node, where Redis and a plain list give them too', async () => {
  const files = new Map();
  const cache = { get: async (key) => files.get(key), put: async (key, bytes) => files.set(key, bytes) };
  expect(await outcomesBySource(acor, upstashStore(bridge.credentials), urls, cache)).toEqual(FROM_EACH);
  const others = [
    writer,
    await open(ioredisStore(bridge.redis.admin), { readOnly: true }),
    await acor.createMatcher(ENTRIES, { policy: POLICY }),
    await acor.loadMatcher(writer.matcher.toBytes({ keywordsOnly: true })),
  ];
  expect(others.map(outcomesOf)).toEqual(others.map(() => WANTED));
});

test('in workerd', async () => {
  const worker = await startWorker(new URL('verdict-worker.js', import.meta.url), {
    bindings: { UPSTASH: bridge.credentials, URLS: urls },
    kvNamespaces: ['KV'],
  });
  onTestFinished(() => worker.stop());
  expect(await (await worker.fetch('/')).json()).toEqual(FROM_EACH);
});

test('in a browser', async () => {
  const contents = `
    import * as acor from '../../dist/index.js';
    import { upstashStore } from '../../dist/upstash.js';
    import { outcomesBySource } from './verdict-cases.js';
    export const run = (credentials, urls) => outcomesBySource(acor, upstashStore(credentials), urls, acor.webCache());`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  await build({ stdin, bundle: true, splitting: true, format: 'esm', outdir: site, entryNames: 'main' });
  await writeFile(join(site, 'index.html'), '<!doctype html>');
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page } = await openPage(browser, host.url);
  // As text, or the test runner would rewrite the import.
  const call = `import('/main.js').then(({ run }) => run(...${JSON.stringify([bridge.credentials, urls])}))`;
  expect(await page.evaluate(call)).toEqual(FROM_EACH);
});

test('from the fixture of format 2: a keyspace, and a folder and a cache with change files', async () => {
  const { keys, name, pointers, files, cached } = readFixture('records-2.json.gz');
  await loadKeyspace(bridge.redis.admin, keys);
  const stored = await open(ioredisStore(bridge.redis.admin), { name });
  const [{ policy }, { added }] = await collect(stored.history());
  expect([policy, added]).toEqual([{ after: POLICY }, ENTRIES.length]);

  const bytesOf = (base64) => base64 && Buffer.from(base64, 'base64');
  let pointer = pointers[0];
  const fetch = async (url) =>
    new Response(url.endsWith('.json') ? pointer : bytesOf(files[url.split('/').pop()]));
  const store = acor.publishedStore('https://bucket.invalid/', { fetch });
  const patched = await open(store);
  pointer = pointers.at(-1);
  await patched.refresh();
  const cache = { get: async (key) => bytesOf(cached[key]), put: async () => {} };
  const fromCache = await open(ioredisStore(bridge.redis.admin), { name, cache });
  expect([patched.status().deltaKeywords > 0, fromCache.status().downloadedBuckets]).toEqual([true, 0]);
  for (const searcher of [stored, patched, await open(store), fromCache])
    expect(outcomesOf(searcher)).toEqual(WANTED);
});
