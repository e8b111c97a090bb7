// A release is a promise. Lines may be added to public-api.txt (`npx vitest run -u public-api`); none may go.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const ROOT = new URL('../../', import.meta.url);
const { exports: entries } = JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8'));
const modules = Object.entries(entries).filter(([, target]) => target.types);

const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:class|function|const|interface|type) (\w+)/;
const BINDINGS = /^(import|export) (?:type )?(?:\{(.*)\}|\*)(?: from '(.*)')?;/s;

function statementsOf(file) {
  return readFileSync(file, 'utf8')
    .replace(/^ *\/\*\*[\s\S]*?\*\/\n|^ *#private;\n/gm, '')
    .split(/\n(?=import |export |declare |interface |type )/);
}

/** Each name that a declaration file imports or exports, with the file that it comes from. */
function bindingsOf(file) {
  return statementsOf(file).flatMap((statement) => {
    const [, verb, names, specifier] = statement.match(BINDINGS) ?? [];
    const declared = statement.startsWith('export') && statement.match(DECLARATION)?.[1];
    if (!verb) return declared ? [{ verb: 'export', name: declared }] : [];
    const from = specifier?.startsWith('.') ? new URL(specifier.replace(/\.js$/, '.d.ts'), file) : undefined;
    if (names === undefined) return exportsOf(from).map((name) => ({ verb, name, from }));
    return (names.replace(/\btype /g, '').match(/\w+/g) ?? []).map((name) => ({ verb, name, from }));
  });
}

function exportsOf(file) {
  return bindingsOf(file).flatMap(({ verb, name }) => (verb === 'export' ? [name] : []));
}

/** Adds the declaration of `name`, and of all that it mentions: those types are public too, if nameless. */
function collect(file, name, declarations) {
  const own = statementsOf(file).filter((statement) => statement.match(DECLARATION)?.[1] === name);
  const from =
    own.length === 0 && bindingsOf(file).find((binding) => binding.name === name && binding.from)?.from;
  if (from) collect(from, name, declarations);
  for (const statement of own) {
    const text = statement.replace(/^(export )?(declare )?/, '').trim();
    if (declarations.has(text)) continue;
    declarations.add(text);
    for (const mentioned of new Set(text.match(/\b[A-Z]\w+/g))) collect(file, mentioned, declarations);
  }
}

test('the public API is the recorded one', async () => {
  const lines = [];
  const declarations = new Set();
  for (const [entry, target] of modules) {
    const types = new URL(target.types, ROOT);
    const names = exportsOf(types).sort();
    const values = Object.keys(await import(new URL(target.default, ROOT)));
    expect(names).toEqual(expect.arrayContaining(values));
    lines.push(
      `# acor-wasm${entry.slice(1)}`,
      ...names.map((name) => (values.includes(name) ? name : `type ${name}`)),
      '',
    );
    for (const name of names) collect(types, name, declarations);
  }
  const byName = (a, b) => a.match(DECLARATION)[1].localeCompare(b.match(DECLARATION)[1], 'en');
  lines.push('# Declarations', ...[...declarations].sort(byName), '');
  await expect(lines.join('\n')).toMatchFileSnapshot('public-api.txt');
});
