import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { publint } from 'publint';
import { beforeAll, expect, test } from 'vitest';
import { ROOT, run, usePackedPackage } from '../support/packed.js';
import { expectMainJob } from './main-job.js';

const MAX_BROWSER_BUNDLE_BYTES = 52_000;
/** The first bytes of a module, as scripts/build.js writes them. */
const WASM_MAGIC = '#}.}@}:';

const packed = usePackedPackage();
let project;
beforeAll(async () => {
  project = await packed.copy('test/edge/consumer');
  await packed.unpackInto(project);
});

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

function bundle(contents, options) {
  const stdin = { contents, resolveDir: project };
  return build({ stdin, bundle: true, minify: true, format: 'esm', write: false, ...options });
}

test('the tarball does its main job with no other package installed', () =>
  expectMainJob(project, [process.execPath]));

test('publint and are-the-types-wrong pass', async () => {
  const tarball = Uint8Array.from(await readFile(packed.tarball)).buffer;
  expect((await publint({ pack: { tarball }, strict: true })).messages).toEqual([]);
  expect(await run(ROOT, [tool('attw'), packed.tarball])).toContain('No problems found');
});

test.each([
  ['one copy', [], true],
  ['two copies, where Node cannot require an ES module', ['--no-experimental-require-module'], false],
])('what require and import give works together, as %s', async (_, flags, isOneCopy) => {
  const withCsv = await packed.copy('test/edge/consumer');
  await packed.unpackInto(withCsv, ['csv-parse']);
  const mix = { found: [['casino'], ['spam', 'eggs'], ['casino', 'spam']], errors: ['CORRUPT', 'NOT_FOUND'] };
  expect(JSON.parse(await run(withCsv, [process.execPath, ...flags, 'commonjs.cjs']))).toEqual({
    isOneCopy,
    mixes: [mix, mix],
    entries: ['spam'],
  });
});

test.each(['nodenext', 'node16'])(
  "the declarations compile strictly for %s, without Node's types",
  async (module) => {
    const options = ['--strict', '--noEmit', '--target', 'esnext', '--module', module];
    expect(await run(project, [tool('tsc'), ...options, 'types.ts'])).toBe('');
  },
);

test('the first download of a browser bundle is within its budget when gzipped, and has no code that loads on demand', async () => {
  const { outputFiles, metafile } = await bundle("export { createMatcher, loadMatcher } from 'acor-wasm';", {
    splitting: true,
    outdir: 'out',
    metafile: true,
  });
  const first = new Set(['out/stdin.js']);
  for (const file of first) {
    for (const { kind, path } of metafile.outputs[file].imports)
      if (kind === 'import-statement') first.add(path);
  }
  const text = outputFiles
    .filter(({ path }) => first.has(`out/${basename(path)}`))
    .map((file) => file.text)
    .join('');
  expect(text.split(WASM_MAGIC)).toHaveLength(2);
  expect(gzipSync(text, { level: 9 }).length).toBeLessThanOrEqual(MAX_BROWSER_BUNDLE_BYTES);
  const inputs = [...first].flatMap((file) => Object.keys(metafile.outputs[file].inputs));
  expect(inputs.filter((input) => /runtime\/(patterns|folds|parallel)\//.test(input))).toEqual([]);
});

test.each([
  ['workerd', 'engine.wasm"'],
  ['edge-light', 'engine.wasm?module"'],
])(
  'the %s condition imports the engine, and nothing compiles it from bytes',
  async (condition, specifier) => {
    const { outputFiles } = await bundle("export * from 'acor-wasm'; export * from 'acor-wasm/upstash';", {
      conditions: [condition, 'worker', 'browser'],
      external: ['*.wasm', '*.wasm?module'],
    });
    expect(outputFiles[0].text).toContain(specifier);
    expect(outputFiles[0].text).not.toMatch(/WebAssembly\.(Module\(|compile|instantiate)|#}\.}@}:|["']node:/);
  },
);
