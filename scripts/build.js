// Builds dist/: the engine, one loader for each kind of platform, the JavaScript, its CommonJS copy and its types.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCommand } from './build-command.js';
import { buildCommonJs } from './build-commonjs.js';
import { buildConsole } from './build-console.js';
import { buildEngine } from './build-engine.js';

/**
 * A byte is its remainder by 86 as one printable character, after `}` or `~` if it is above 85 or 171. Equal bytes
 * give equal text, so this gzips 1 KB smaller than hex, and 3 KB smaller than base64.
 */
function encode(bytes) {
  return Array.from(
    bytes,
    (byte) => ['', '}', '~'][Math.floor(byte / 86)] + String.fromCharCode(35 + (byte % 86)),
  ).join('');
}

function decode(text, length) {
  const bytes = new Uint8Array(length);
  for (let i = 0, at = 0; at < length; i++) {
    const code = text.charCodeAt(i);
    if (code > 124) bytes[at] = (code - 124) * 86;
    else bytes[at++] += code - 35;
  }
  return bytes;
}

/** Workers and Vercel's edge forbid compiling from bytes, so their bundlers get an import to follow. */
function writeLoaders(name, loader, bytes) {
  const write = (platform, code) => writeFileSync(`dist/wasm/${name}-${platform}.js`, code);
  const imported = (query) =>
    `import compiled from './${name}.wasm${query}';\nexport const ${loader} = () => compiled;\n`;
  mkdirSync('dist/wasm', { recursive: true });
  writeFileSync(`dist/wasm/${name}.wasm`, bytes);
  write('workerd', imported(''));
  write('edge-light', imported('?module'));
  write(
    'inline',
    `export const ${loader} = () => new WebAssembly.Module(decode(${JSON.stringify(encode(bytes))}, ${bytes.length}));\n${decode}\n`,
  );
}

/** A thread is started from a string, so that it needs no file of its own and no bundler rewrites it. */
async function buildThreadProgram() {
  const modules = './src/runtime/parallel/thread-modules.ts';
  const { outputFiles } = await build({
    entryPoints: ['src/runtime/parallel/thread.ts'],
    alias: { '#engine-module': modules, '#folds-module': modules },
    bundle: true,
    minify: true,
    write: false,
    target: 'es2022',
  });
  for (const [platform, program] of [
    ['inline', outputFiles[0].text],
    ['none', ''],
  ])
    writeFileSync(
      `dist/wasm/thread-${platform}.js`,
      `export const THREAD_PROGRAM = ${JSON.stringify(program)};\n`,
    );
}

/** One output file for each source file, so that a user's bundler drops what they do not import. */
async function buildJavaScript(sources) {
  await build({
    entryPoints: sources,
    outbase: 'src',
    outdir: 'dist',
    format: 'esm',
    target: 'es2022',
  });
}

/** The root entry as one file, for a page or a Web Worker that has no bundler. */
async function buildStandalone() {
  await build({
    entryPoints: ['dist/index.js'],
    outfile: 'dist/standalone.js',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
}

/**
 * A policy may name any fold, so what it loads on demand has them all. It gets its own copy of them: a module that it
 * shared with the root entry would be in a bundler's first download, whole.
 */
async function copyFoldsForPolicies() {
  const isOfFolds = /\/(folds|escapes|(tables|references)\.generated)\.js$/;
  const keepOthersApart = ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'entry-point' || isOfFolds.test(path) ? undefined : { path, external: true },
    );
  await build({
    entryPoints: ['src/runtime/folds/index.ts'],
    outfile: 'dist/runtime/folds/index.js',
    bundle: true,
    plugins: [{ name: 'keep-others-apart', setup: keepOthersApart }],
    format: 'esm',
    target: 'es2022',
  });
}

/** Declared once, as CommonJS, which both module systems can refer to. So a class has one type in both. */
function buildTypes() {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
  for (const entry of readdirSync('src').filter((file) => file.endsWith('.ts'))) {
    const name = entry.slice(0, -'.ts'.length);
    writeFileSync(`dist/${name}.d.ts`, `export * from './cjs/${name}.js';\n`);
  }
}

rmSync('dist', { recursive: true, force: true });
const { engine, folds, patterns } = await buildEngine();
writeLoaders('engine', 'loadEngineModule', engine);
writeLoaders('folds', 'loadFoldModule', folds);
writeLoaders('patterns', 'loadPatternModule', patterns);
await buildThreadProgram();
const sources = readdirSync('src', { recursive: true })
  .filter((file) => /(?<!\.d)\.ts$/.test(file))
  .map((file) => `src/${file}`);
await buildJavaScript(sources);
await buildCommonJs(sources.filter((file) => !/^src.cli\b/.test(file)));
await buildCommand();
await buildStandalone();
await buildConsole();
await copyFoldsForPolicies();
buildTypes();
