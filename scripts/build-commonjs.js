// Builds dist/cjs/, for loaders that cannot require an ES module: Jest, and Node before 20.19. Everything else gets
// the ES modules from `require` too, by the conditions in package.json.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'esbuild';

const OPTIONS = { format: 'cjs', platform: 'node', target: 'es2022', supported: { 'dynamic-import': false } };

/** Leaves every import to `require`, and resolves the package's `imports`, which dist/cjs/package.json hides. */
const keepFilesApart = {
  name: 'keep-files-apart',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ kind, path, resolveDir }) => {
      if (kind === 'entry-point' || path.endsWith('commonjs-globals.js')) return undefined;
      const [, module] = /^#(\w+)-module$/.exec(path) ?? [];
      const loader =
        module && `./${relative(resolveDir, `src/wasm/${module}-inline.js`).replaceAll('\\', '/')}`;
      const target = loader ?? (path === '#csv-parse' ? 'csv-parse/sync' : path);
      return { path: target, external: true, sideEffects: !path.startsWith('node:') };
    });
  },
};

export async function buildCommonJs(sources) {
  await build({
    ...OPTIONS,
    entryPoints: sources,
    outbase: 'src',
    outdir: 'dist/cjs',
    bundle: true,
    plugins: [keepFilesApart],
    inject: ['scripts/commonjs-globals.js'],
  });
  mkdirSync('dist/cjs/wasm');
  for (const file of ['engine-inline.js', 'folds-inline.js', 'patterns-inline.js', 'thread-inline.js']) {
    writeFileSync(
      `dist/cjs/wasm/${file}`,
      readFileSync(`dist/wasm/${file}`, 'utf8').replace('export const ', 'exports.'),
    );
  }
  writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
}
