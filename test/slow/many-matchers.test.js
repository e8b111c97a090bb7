import { expect, test } from 'vitest';
import { runNode } from '../support/run-node.js';

test('creating and dropping 50,000 matchers does not exhaust the address space', async () => {
  const printed = await runNode(
    `import { createMatcher } from 'acor-wasm';
    let found = 0;
    for (let i = 0; i < 50_000; i++) found += (await createMatcher(['word' + i])).count('a word' + i);
    console.log(found);`,
    [],
    280_000,
  );
  expect(printed).toBe('50000\n');
}, 300_000);
