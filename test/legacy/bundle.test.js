import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** A browser bundle fails to build if anything in it imports a Node module. */
async function bundle(entries, platform) {
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: entries.map((entry) => `export * from '${entry}';`).join('\n'),
      resolveDir: process.cwd(),
    },
    bundle: true,
    format: 'esm',
    platform,
    metafile: true,
    write: false,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

test('V1 and V2 are absent from a bundle of the matcher and both stores', async () => {
  const { code, inputs } = await bundle(['acor-wasm', 'acor-wasm/ioredis', 'acor-wasm/upstash'], 'node');
  expect(inputs).toContain('dist/api/dictionary.js');
  expect(inputs.filter((input) => input.includes('legacy'))).toEqual([]);
  expect(code).not.toMatch(/migration_lock|acor:invalidate/);
});

test('over Upstash they need no Node module, no package and none of the V3 dictionary', async () => {
  const { code, inputs } = await bundle(['acor-wasm/legacy', 'acor-wasm/upstash'], 'browser');
  expect(code).toMatch(/migration_lock/);
  expect(inputs.filter((input) => /node_modules|api\/dictionary/.test(input))).toEqual([]);
});
