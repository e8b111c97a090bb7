// Runs a Worker in workerd, bundled as wrangler bundles it: the `workerd` condition, and .wasm as a module.
import { dirname, extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';

const DIST = fileURLToPath(new URL('../../dist/', import.meta.url));
const MODULE_TYPES = { '.js': 'ESModule', '.wasm': 'CompiledWasm', '.acor': 'Data' };

/**
 * `entry` is the path or file URL of a module, which may import `acor-wasm` by name. The options are Miniflare's
 * (`bindings`, `kvNamespaces`, `r2Buckets`, `compatibilityDate`). Each call gives a cold isolate.
 *
 * On the result: `url`, `fetch(path, init)`, `restart()` (a cold isolate with the same storage), `stop()`,
 * and `miniflare`.
 */
export async function startWorker(entry, options = {}) {
  return startBundledWorker(
    await bundle(entry instanceof URL ? fileURLToPath(entry) : resolve(entry)),
    options,
  );
}

/** `modules` are Miniflare's `{ type, path, contents }`, the main one first, under `modulesRoot`. */
export async function startBundledWorker({ modules, modulesRoot }, options = {}) {
  const settings = {
    modules,
    modulesRoot,
    compatibilityDate: '2026-04-01',
    cf: false,
    host: '127.0.0.1',
    ...options,
  };
  const miniflare = new Miniflare(settings);
  const worker = {
    miniflare,
    url: undefined,
    fetch: (path, init) => fetch(new URL(path, worker.url), init),
    async restart() {
      await miniflare.setOptions(settings);
      worker.url = await miniflare.ready;
    },
    stop: () => miniflare.dispose(),
  };
  try {
    worker.url = await miniflare.ready;
  } catch (error) {
    await miniflare.dispose();
    throw error;
  }
  return worker;
}

async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*'],
    loader: { '.wasm': 'copy', '.acor': 'copy' },
    alias: {
      'acor-wasm': `${DIST}index.js`,
      ...Object.fromEntries(
        ['upstash', 'lists', 'redact', 'detectors'].map((entry) => [
          `acor-wasm/${entry}`,
          `${DIST}${entry}.js`,
        ]),
      ),
    },
    outdir: dirname(entry),
    entryNames: 'main',
    write: false,
  });
  const modules = outputFiles.map(({ path, contents }) => ({
    type: MODULE_TYPES[extname(path)],
    path,
    contents,
  }));
  modules.sort((a, b) => (b.type === 'ESModule') - (a.type === 'ESModule'));
  return { modules, modulesRoot: dirname(entry) };
}
