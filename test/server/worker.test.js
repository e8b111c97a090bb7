// The same handler in workerd, with no Node compatibility flag.
import { expect, it, onTestFinished } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { startWorker } from '../support/workerd.js';
import { httpClient } from './clients.js';

it('searches, writes and guards in a Worker', async () => {
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const writer = await openDictionary({ store: upstashStore(bridge.credentials), load: false });
  await writer.update({ add: ['first'] });
  await writer.close();
  const worker = await startWorker(new URL('worker.js', import.meta.url), { bindings: bridge.credentials });
  onTestFinished(() => worker.stop());
  const { call } = httpClient(worker.url.origin);
  const token = 'secret';

  expect((await call('Status')).status).toBe(401);
  const { serving_version } = (await call('Status', {}, { token })).body;
  const added = await call('VersionedAdd', { expected_version: serving_version, keyword: 'spam' }, { token });
  expect(added).toMatchObject({ status: 200, body: { added: 1 } });
  expect((await call('VersionedMask', { input: '😀 Spam', mask: '*' }, { token })).body.text).toBe('😀 ****');
  const legacy = { token, headers: { 'x-legacy': 'yes' } };
  expect((await call('Add', { keyword: 'old' }, legacy)).body).toEqual({ count: 1 });
  expect((await call('Find', { input: 'OLD' }, legacy)).body).toEqual({ matches: ['old'] });
  expect((await call('VersionedFind', { input: 'x'.repeat(1000) }, { token })).status).toBe(413);
});
