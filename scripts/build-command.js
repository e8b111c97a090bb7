// The command as a few files, since loading a hundred takes longer than a short scan. They lie two folders below the
// package's root, as do the sources that find its files through `import.meta.url`.
import { chmodSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';

/** What a short `acor scan` or `acor mask` needs. Most other commands need nearly all of it. */
const CORE = ['commands/scan.ts', 'commands/mask.ts', 'source/snapshot.ts'].map((file) =>
  resolve('src/cli', file),
);

/**
 * esbuild makes a file for each set of dynamic imports that share some code, which would cut the core into dozens.
 * Here every dynamic import also imports the whole core, so that it stays one file.
 */
const keepCoreTogether = {
  name: 'keep-core-together',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = resolve(resolveDir, path.replace(/\.js$/, '.ts'));
      return { namespace: 'on-demand', path: relative('.', source) };
    });
    bundler.onResolve({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({ path, sideEffects: true }));
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: [
        ...CORE.map((file) => `import ${JSON.stringify(file)};`),
        `export * from ${JSON.stringify(resolve(path))};`,
      ].join('\n'),
    }));
  },
};

export async function buildCommand() {
  await build({
    entryPoints: ['src/cli/main.ts'],
    outdir: 'dist/cli',
    chunkNames: 'part-[hash]',
    bundle: true,
    splitting: true,
    packages: 'external',
    external: ['#*'],
    platform: 'node',
    format: 'esm',
    target: 'es2022',
    plugins: [keepCoreTogether],
  });
  chmodSync('dist/cli/main.js', 0o755);
}
