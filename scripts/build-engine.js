// Compiles assembly/, and writes what TypeScript knows of it: the constants and the types of the exports.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const INTERFACE = 'src/runtime/engine/interface.generated.ts';
/** Compiling is most of a build, and most changes leave the engine as it is. */
const CACHE = 'node_modules/.cache/acor-engine';

async function compile(entry, ...flags) {
  const { default: asc } = await import('assemblyscript/asc');
  const files = {};
  const { error, stderr } = await asc.main([entry, '--config', 'asconfig.json', '-o', 'out.wasm', ...flags], {
    writeFile: (name, contents) => {
      files[name] = contents;
    },
  });
  if (error) throw new Error(`The engine does not compile:\n${stderr}`);
  return files;
}

/** Constants are compiled apart, so that the engine itself exports none and they cost nothing to read. */
async function readConstants(initialMemory) {
  const files = await compile('assembly/constants.ts', '-O0');
  const memory = new WebAssembly.Memory({ initial: initialMemory });
  const { instance } = await WebAssembly.instantiate(files['out.wasm'], {
    env: { memory },
    imports: { spell() {} },
  });
  return Object.entries(instance.exports).flatMap(([name, { value }]) =>
    value === undefined ? [] : [`export const ${name} = ${value};`],
  );
}

/** WebAssembly has no booleans: it takes them for numbers, and gives back 0 or 1. */
function toMembers(declarations) {
  const functions = Array.from(
    declarations.matchAll(/^export declare function (\w+)\((.*)\): (\w+);/gm),
    ([, name, parameters, result]) =>
      `  ${name}(${parameters.replaceAll('boolean', 'boolean | number')}): ${result.replace('boolean', 'number')};`,
  );
  const variables = Array.from(
    declarations.matchAll(/^export declare const (\w+): \{/gm),
    ([, name]) => `  readonly ${name}: { readonly value: number };`,
  );
  return [...functions, ...variables];
}

async function compileAll() {
  const { initialMemory } = JSON.parse(readFileSync('asconfig.json', 'utf8')).options;
  const files = await compile('assembly/index.ts', '--bindings', 'esm');
  const foldFiles = await compile('assembly/folds/index.ts', '--bindings', 'esm');
  const declarations = [
    '// Written by scripts/build-engine.js. Each name is described where assembly/ defines it.',
    `export const INITIAL_PAGES = ${initialMemory};`,
    ...(await readConstants(initialMemory)),
    'export interface EngineExports {',
    '  readonly memory: WebAssembly.Memory;',
    ...toMembers(files['out.d.ts']),
    '}',
    'export interface FoldExports {',
    ...toMembers(foldFiles['out.d.ts']),
    '}\n',
  ].join('\n');
  const encoded = (compiled) => Buffer.from(compiled['out.wasm']).toString('base64');
  return { engine: encoded(files), folds: encoded(foldFiles), declarations };
}

function hashOfSources() {
  const sources = readdirSync('assembly', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const hash = createHash('sha256');
  for (const file of [
    ...sources.sort().map((source) => `assembly/${source}`),
    'asconfig.json',
    'scripts/build-engine.js',
    'node_modules/assemblyscript/package.json',
  ]) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** Returns the bytes of the two modules. */
export async function buildEngine() {
  const cached = `${CACHE}/${hashOfSources()}.json`;
  let built;
  try {
    built = JSON.parse(readFileSync(cached, 'utf8'));
  } catch {
    built = await compileAll();
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, JSON.stringify(built));
    renameSync(`${cached}.${process.pid}`, cached);
  }
  writeFileSync(INTERFACE, built.declarations);
  return { engine: Buffer.from(built.engine, 'base64'), folds: Buffer.from(built.folds, 'base64') };
}
