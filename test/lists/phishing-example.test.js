import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { startStaticHost } from '../support/static-host.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { startWorker } from '../support/workerd.js';
import { workbookOf } from './workbook.js';

it('the phishing example follows its feeds in workerd, and outlasts a bad one', async () => {
  const feeds = {
    '/hosts.gz': gzipSync('# Feed\n127.0.0.1 localhost\n0.0.0.0 bad.example\n'),
    '/adblock': '! Feed\n||worse.example^\n@@||safe.example^\n',
    // Large enough that the workbook library, left to itself, would start a thread.
    '/sheet': workbookOf({
      Hosts: [
        ['term', 'note'],
        ['sheet.example', 'x'.repeat(600_000)],
      ],
    }),
    '/array': '["worst.example"]',
  };
  const host = await startStaticHost(import.meta.dirname);
  onTestFinished(() => host.stop());
  host.intercept = (request, response) => response.end(feeds[request.url]);
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const worker = await startWorker(new URL('../../examples/phishing-worker/src/index.js', import.meta.url), {
    bindings: {
      UPSTASH_REDIS_REST_URL: bridge.credentials.url,
      UPSTASH_REDIS_REST_TOKEN: bridge.credentials.token,
      DICTIONARY: 'phishing',
      REVALIDATE_MS: 0,
      FEEDS: Object.fromEntries(
        Object.keys(feeds).map((path) => [path.slice(1), new URL(path, host.url).href]),
      ),
    },
    unsafeTriggerHandlers: true,
  });
  onTestFinished(() => worker.stop());
  const readFeeds = async () => (await worker.fetch('/cdn-cgi/handler/scheduled')).ok;
  const post = (body) => worker.fetch('/', { method: 'POST', body });
  const links = 'https://a.bad.example/x notbad.example worse.example safe.example worst.example new.example';
  const blocked = async () => (await (await post(links)).json()).hosts?.map(({ host }) => host);

  expect((await post(links)).status).toBe(503);
  expect(await readFeeds()).toBe(true);
  await expect.poll(blocked, { timeout: 10_000 }).toEqual(['bad.example', 'worse.example', 'worst.example']);
  expect(await (await post('See https://BAD.example.')).json()).toEqual({
    action: 'block',
    hosts: [{ host: 'bad.example', feed: 'hosts.gz' }],
  });

  feeds['/array'] = '["new.example"]';
  expect(await readFeeds()).toBe(true);
  const current = ['bad.example', 'worse.example', 'new.example'];
  await expect.poll(blocked, { timeout: 10_000 }).toEqual(current);

  for (const broken of ['', '<!DOCTYPE html><title>Moved</title>', 'Too many requests', 'Forbidden']) {
    feeds['/adblock'] = broken;
    expect(await readFeeds()).toBe(false);
  }
  await worker.restart();
  expect(await blocked()).toEqual(current);
});
