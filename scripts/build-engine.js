// Compiles assembly/, and writes what TypeScript knows of it: the constants and the types of the exports.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

const HEADING = '// Written by scripts/build-engine.js. Each name is described where assembly/ defines it.';
/** Compiling is most of a build, and most changes leave most modules as they are. */
const CACHE = 'node_modules/.cache/acor-engine';
const { initialMemory } = JSON.parse(readFileSync('asconfig.json', 'utf8')).options;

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
async function compileConstants(entry) {
  const files = await compile(entry, '-O0');
  const memory = new WebAssembly.Memory({ initial: initialMemory });
  const { instance } = await WebAssembly.instantiate(files['out.wasm'], {
    env: { memory },
    imports: new Proxy({}, { get: () => () => {} }),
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

async function compileModule(entry) {
  const files = await compile(entry, '--bindings', 'esm');
  return { base64: Buffer.from(files['out.wasm']).toString('base64'), members: toMembers(files['out.d.ts']) };
}

/** The entry, and every file that it imports. */
function sourcesOf(entry) {
  const sources = new Set([entry]);
  for (const file of sources) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from|import) '(\.[^']*)'/g)) {
      sources.add(posix.join(posix.dirname(file), `${path}.ts`));
    }
  }
  return sources;
}

async function cached(compileEntry, entry) {
  const hash = createHash('sha256');
  const tools = ['asconfig.json', 'scripts/build-engine.js', 'node_modules/assemblyscript/package.json'];
  for (const file of [...sourcesOf(entry), ...tools]) hash.update(file).update(readFileSync(file));
  const path = `${CACHE}/${hash.digest('hex')}.json`;
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    const built = await compileEntry(entry);
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(built));
    renameSync(`${path}.${process.pid}`, path);
    return built;
  }
}

function writeInterface(folder, lines) {
  writeFileSync(`${folder}/interface.generated.ts`, `${[HEADING, ...lines].join('\n')}\n`);
}

const declare = (name, members) => [`export interface ${name} {`, ...members, '}'];

/** Returns the bytes of the three modules. */
export async function buildEngine() {
  const engine = await cached(compileModule, 'assembly/index.ts');
  const folds = await cached(compileModule, 'assembly/folds/index.ts');
  const patterns = await cached(compileModule, 'assembly/patterns/index.ts');
  writeInterface('src/runtime/engine', [
    `export const INITIAL_PAGES = ${initialMemory};`,
    ...(await cached(compileConstants, 'assembly/constants.ts')),
    ...declare('EngineExports', ['  readonly memory: WebAssembly.Memory;', ...engine.members]),
    ...declare('FoldExports', folds.members),
  ]);
  writeInterface('src/runtime/patterns', [
    ...(await cached(compileConstants, 'assembly/patterns/constants.ts')),
    ...declare('PatternExports', patterns.members),
  ]);
  const bytesOf = ({ base64 }) => Buffer.from(base64, 'base64');
  return { engine: bytesOf(engine), folds: bytesOf(folds), patterns: bytesOf(patterns) };
}
