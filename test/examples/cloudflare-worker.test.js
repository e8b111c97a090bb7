// The Worker's own code, in workerd. test/slow builds it with wrangler, as its README says.
import { expect, onTestFinished, test } from 'vitest';
import { useUpstash } from '../edge/upstash-fixture.js';
import { startWorker } from '../support/workerd.js';

const upstash = useUpstash();

test('it gives a verdict on any text within its limit, and takes a list saved on Windows', async () => {
  const { url, token } = upstash.bridge;
  const secrets = { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token, ADMIN_TOKEN: 'admin' };
  const worker = await startWorker('examples/cloudflare-worker/src/index.js', {
    bindings: { DICTIONARY: upstash.name, REVALIDATE_MS: 10_000, ...secrets },
    kvNamespaces: ['CACHE'],
  });
  onTestFinished(() => worker.stop());
  const filter = async (body) => (await worker.fetch('/filter', { method: 'POST', body })).json();
  const headers = { authorization: 'Bearer admin' };
  await worker.fetch('/keywords', { method: 'PUT', headers, body: '\ufeffSpam\r\n\r\n' });

  expect(await filter('No Spam here')).toEqual({ action: 'block', text: 'No **** here' });
  expect(await filter('spam'.repeat(5000))).toEqual({ action: 'block', text: '****'.repeat(5000) });
  expect(await filter()).toEqual({ action: 'pass', text: '' });
  expect(await filter('a'.repeat(1_000_001))).toEqual({ error: 'INPUT_LIMIT' });
});
