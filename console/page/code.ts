// The program that searches as the Try screen does.
import { linesOf } from '../lines.js';
import { maskKindOf } from '../mask.js';
import type { Overview, SearchOptions } from '../model.js';

export type CodeSource = 'redis' | 'file';

/** Safe inside a script element too. */
function literal(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

export function fileNameOf({ name }: Overview, extension: string): string {
  return `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}.${extension}`;
}

export function codeFor(overview: Overview, chosen: SearchOptions, source: CodeSource): string {
  const folds = chosen.folds.map((name) =>
    `fold-${name}`.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
  );
  const phrases = linesOf(chosen.allow);
  const folded = (code: string): string => (folds.length > 0 ? `await withFolds(${code}, folds)` : code);
  const names = [
    source === 'redis' ? 'openDictionary' : 'loadMatcher',
    ...(phrases.length > 0 ? ['createMatcher'] : []),
    ...(folds.length > 0 ? ['withFolds', ...folds] : []),
  ];
  const opening = {
    redis: [
      'import { ioredisStore } from "acor-wasm/ioredis";',
      'import { Redis } from "ioredis";',
      '',
      'const store = ioredisStore(new Redis(process.env.ACOR_URL));',
      `const list = await openDictionary({ store, name: ${literal(overview.name)}, readOnly: true });`,
    ],
    file: [
      'import { readFile } from "node:fs/promises";',
      '',
      `const list = await loadMatcher(await readFile(${literal(fileNameOf(overview, 'acor'))}));`,
    ],
  };
  const allow = `await createMatcher(${literal(phrases)}${overview.caseSensitive ? ', { caseSensitive: true }' : ''})`;
  const options = [
    `wholeWord: ${literal(chosen.wholeWord)}`,
    ...(phrases.length > 0 ? ['allow'] : []),
    ...(chosen.merge ? ['overlaps: "merge"'] : []),
  ];
  const mask = literal(chosen.mask);
  const call = {
    'code-point': `maskText(text, ${mask}, options)`,
    symbol: `replaceText(text, (match) => ${mask}.repeat([...match.text].length), options)`,
    phrase: `replaceText(text, ${mask}, options)`,
  };
  return [
    `import { ${names.join(', ')} } from "acor-wasm";`,
    ...opening[source],
    ...(folds.length > 0 ? [`const folds = [${folds.join(', ')}];`] : []),
    `const filter = ${folded('list')};`,
    ...(phrases.length > 0 ? [`const allow = ${folded(allow)};`] : []),
    `const options = { ${options.join(', ')} };`,
    '',
    '// Gives { text, matches }: the masked text, and each match with its data.',
    `export const moderate = (text) => filter.${call[maskKindOf(chosen.mask)]};`,
    '',
  ].join('\n');
}
