// The same handler in workerd, with no Node compatibility flag.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';
import { expect, it, onTestFinished } from 'vitest';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { httpClient } from './clients.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

const WORKER = `
import { openDictionary } from 'acor-wasm';
import { openCollection } from 'acor-wasm/legacy';
import { createHandler } from 'acor-wasm/server';
import { upstashStore } from 'acor-wasm/upstash';

export default {
  async fetch(request, { url, token }) {
    const store = upstashStore({ url, token });
    const source = request.headers.has('x-legacy')
      ? { collection: await openCollection({ store }) }
      : { dictionary: await openDictionary({ store, subscribe: false }) };
    return createHandler({ ...source, token: 'secret', maxBodyBytes: 1000 })(request);
  },
};`;

it('searches, writes and guards in a Worker', async () => {
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const { outputFiles } = await build({
    stdin: { contents: WORKER, resolveDir: root },
    conditions: ['workerd'],
    external: ['*.wasm'],
    ...{ bundle: true, format: 'esm', write: false },
  });
  const worker = new Miniflare({
    modulesRoot: root,
    modules: [
      { type: 'ESModule', path: `${root}worker.js`, contents: outputFiles[0].text },
      {
        type: 'CompiledWasm',
        path: `${root}engine.wasm`,
        contents: readFileSync(`${root}dist/wasm/engine.wasm`),
      },
    ],
    bindings: bridge.credentials,
    ...{ compatibilityDate: '2026-04-01', cf: false, host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => worker.dispose());
  const { call } = httpClient((await worker.ready).origin);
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
