// The examples that need a toolchain from the registry, each installed from the tarball and built as its README says.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hostedFolder } from '../edge/scratch.js';
import { useUpstash, WORDS } from '../edge/upstash-fixture.js';
import { run, TOOL_ENV, usePackedPackage } from '../support/packed.js';
import { waitUntil } from '../support/wait.js';
import { startBundledWorker } from '../support/workerd.js';

const TOOLCHAIN_MS = 600_000;
const packed = usePackedPackage();
const upstash = useUpstash();

async function answerOf(request) {
  const response = await request;
  return { status: response.status, ...(await response.json().catch(() => {})) };
}

async function serveNext(project, env) {
  const args = ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0'];
  const server = spawn(process.execPath, args, { cwd: project, env: { ...TOOL_ENV, ...env } });
  const exited = once(server, 'exit');
  onTestFinished(() => server.kill('SIGKILL') && exited);
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));
  onTestFinished(({ task }) => task.result.state === 'fail' && console.error(output));
  return waitUntil(() => output.includes('Ready') && /http:\/\/127\.0\.0\.1:\d+/.exec(output)[0]);
}

describe('examples/cloudflare-worker', () => {
  let project;
  beforeAll(async () => {
    project = await packed.install('examples/cloudflare-worker');
    await run(project, ['npm', 'run', 'build'], { XDG_CONFIG_HOME: packed.scratch });
  }, TOOLCHAIN_MS);

  async function start(bindings) {
    const config = JSON.parse(await readFile(join(project, 'wrangler.json'), 'utf8'));
    const modulesRoot = join(project, 'dist');
    const compiled = (await readdir(modulesRoot)).filter((name) => name.endsWith('.wasm'));
    const modules = [
      { type: 'ESModule', path: join(modulesRoot, 'index.js') },
      ...compiled.map((name) => ({ type: 'CompiledWasm', path: join(modulesRoot, name) })),
    ];
    const { url, token } = upstash.bridge;
    const secrets = { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token, ADMIN_TOKEN: 'admin' };
    const worker = await startBundledWorker(
      { modules, modulesRoot },
      {
        compatibilityDate: config.compatibility_date,
        kvNamespaces: config.kv_namespaces.map(({ binding }) => binding),
        bindings: { ...config.vars, ...secrets, ...bindings },
      },
    );
    onTestFinished(() => worker.stop());
    return {
      worker,
      filter: (body) => answerOf(worker.fetch('/filter', { method: 'POST', body })),
      edit: (method, body, key = 'admin') =>
        answerOf(worker.fetch('/keywords', { method, body, headers: { authorization: `Bearer ${key}` } })),
    };
  }

  test('shows a write made in Node, and writes too', async () => {
    const { filter, edit } = await start({ REVALIDATE_MS: 50 });
    expect(await filter(`${WORDS[1]} Spam`)).toEqual({
      status: 200,
      text: '******* Spam',
      action: 'block',
    });
    expect(await filter('a'.repeat(1_000_001))).toEqual({ status: 413, error: 'INPUT_LIMIT' });
    await upstash.writer.update({ add: ['spam'] });
    await waitUntil(async () => (await filter('Spam')).text === '****');

    expect(await edit('PUT', 'eggs', 'wrong')).toEqual({ status: 401 });
    expect(await edit('PUT', '\ufeffEggs\r\n\r\nham\r\n')).toMatchObject({ status: 200, added: 2 });
    expect(await edit('DELETE', 'spam')).toMatchObject({ status: 200, removed: 1 });
    expect((await filter('spam, eggs')).text).toBe('spam, ****');
    await upstash.writer.refresh();
    expect(upstash.writer.find('spam, eggs, ham')).toEqual(['eggs', 'ham']);
  });

  test('starts cold from its cache while Upstash is down', async () => {
    const { worker, filter } = await start();
    await filter('');
    await waitUntil(
      async () => (await (await worker.miniflare.getKVNamespace('CACHE')).list()).keys.length === 2,
    );
    await worker.restart();
    upstash.bridge.intercept = () => 'drop-request';
    expect(await filter(WORDS[1])).toMatchObject({ status: 200, action: 'block' });
  });

  test('lets nothing through without a dictionary', async () => {
    const { filter } = await start({ DICTIONARY: 'mistyped' });
    expect(await filter('spam')).toEqual({ status: 503, error: 'NOT_FOUND' });
  });
});

describe('examples/vercel-middleware', () => {
  let project;
  beforeAll(async () => {
    project = await packed.install('examples/vercel-middleware');
    // Only to keep Next from looking for its own updates.
    await writeFile(
      join(project, 'next.config.js'),
      'export default { experimental: { agentUpgrade: false } };',
    );
  }, TOOLCHAIN_MS);

  test.each(['--turbopack', '--webpack'])(
    'built with %s, filters on the edge runtime',
    { timeout: TOOLCHAIN_MS },
    async (bundler) => {
      const { bridge } = upstash;
      await run(project, ['npm', 'run', 'build', '--', bundler]);
      // The local edge runtime would compile from bytes, which Vercel's refuses. The manifest shows that it need not.
      const manifest = JSON.parse(
        await readFile(join(project, '.next/server/middleware-manifest.json'), 'utf8'),
      );
      // A stored list may need the fold and pattern modules, so both lie beside the engine.
      expect(manifest.middleware['/'].wasm).toHaveLength(3);

      const url = await serveNext(project, {
        UPSTASH_REDIS_REST_URL: bridge.url,
        UPSTASH_REDIS_REST_TOKEN: bridge.readOnlyToken,
        REVALIDATE_MS: '50',
      });
      const post = (body) => fetch(`${url}/comments`, { method: 'POST', body });
      bridge.intercept = () => 'drop-request';
      expect(await answerOf(post('No Spam here'))).toEqual({ status: 503, error: 'UNAVAILABLE' });
      bridge.intercept = undefined;
      expect(await answerOf(post('No Spam here'))).toEqual({ status: 201, accepted: 'No Spam here' });
      await upstash.writer.update({ add: ['spam'] });
      await waitUntil(async () => (await answerOf(post('No Spam here'))).status === 422);
      const refused = await post('No Spam here');
      expect(refused.headers.get('x-filter-runtime')).toBe('edge');
      expect(await refused.json()).toEqual({ action: 'block' });
    },
  );
});

test('under the caching fetch of Next 14, a store and a published folder stay fresh', {
  timeout: TOOLCHAIN_MS,
}, async () => {
  const { bridge, writer } = upstash;
  const { host, publish } = await hostedFolder();
  const project = await packed.install('test/slow/next-14-project');
  await run(project, ['node_modules/.bin/next', 'build']);
  const url = await serveNext(project, {
    FOLDER_URL: host.url,
    UPSTASH_URL: bridge.url,
    UPSTASH_TOKEN: bridge.token,
  });
  const words = [];
  for (const word of ['one', 'two', 'three']) {
    words.push(word);
    await Promise.all([writer.update({ add: [word] }), publish(words)]);
    expect(await (await fetch(`${url}/sizes`)).json()).toEqual([WORDS.length + words.length, words.length]);
  }
});
