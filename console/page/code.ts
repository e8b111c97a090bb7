// The program that checks a message as the Try screen does.
import type { Context, Overview } from '../shared/model.js';

export type CodeSource = 'redis' | 'file';

/** Safe inside a script element too. */
function literal(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

export function fileNameOf({ name }: Overview, extension: string): string {
  return `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}.${extension}`;
}

export function codeFor(overview: Overview, context: Context, source: CodeSource): string {
  const opening = {
    redis: [
      'import { openDictionary } from "acor-wasm";',
      'import { ioredisStore } from "acor-wasm/ioredis";',
      'import { Redis } from "ioredis";',
      '',
      'const redis = new Redis(process.env.ACOR_URL);',
      'const store = ioredisStore(redis);',
      `const list = await openDictionary({ store, name: ${literal(overview.name)}, readOnly: true, reportHits: true });`,
    ],
    file: [
      'import { readFile } from "node:fs/promises";',
      'import { loadMatcher } from "acor-wasm";',
      '',
      `const list = await loadMatcher(await readFile(${literal(fileNameOf(overview, 'acor'))}));`,
    ],
  };
  const closing = [
    '',
    '// A service keeps these open, and so follows each change.',
    'await list.close();',
    'await redis.quit();',
  ];
  return [
    ...opening[source],
    '',
    '// The action is "pass", "mask", "review" or "block".',
    `const context = ${literal(context)};`,
    'const { action, text, matches } = list.check(process.argv[2], { context });',
    'console.log(JSON.stringify({ action, text, matches }, null, 2));',
    ...(source === 'redis' ? closing : []),
    '',
  ].join('\n');
}
