// A `js` block in the manual is a whole program, and a `text` block right after it is what it prints.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runNode } from '../support/run-node.js';

const ROOT = new URL('../../', import.meta.url);
const list = (folder) => readdirSync(new URL(folder, ROOT)).map((name) => folder + name);
const pages = [
  'README.md',
  ...list('docs/'),
  ...list('examples/').map((folder) => `${folder}/README.md`),
].filter((path) => path.endsWith('.md'));

const SAMPLE = /^```js\n(.*?)^```\n(?:\s*```text\n(.*?)^```)?/gms;
const withoutCode = (markdown) => markdown.replace(/^```.*?^```/gms, '');

function anchorsOf(file) {
  const headings = withoutCode(readFileSync(file, 'utf8')).matchAll(/^#+ (.*)/gm);
  return Array.from(
    headings,
    ([, title]) =>
      `#${title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')}`,
  );
}

describe.each(pages)('%s', (page) => {
  const file = new URL(page, ROOT);
  const markdown = readFileSync(file, 'utf8');

  for (const { 1: program, 2: output, index } of markdown.matchAll(SAMPLE)) {
    test(`the sample at line ${markdown.slice(0, index).split('\n').length} prints what it says`, async () => {
      expect(await runNode(program)).toBe(output ?? '');
    });
  }

  test('its links lead somewhere', () => {
    const links = Array.from(withoutCode(markdown).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link);
    const broken = links.filter((link) => {
      const target = new URL(link, file);
      return !existsSync(target) || (target.hash !== '' && !anchorsOf(target).includes(target.hash));
    });
    expect(broken).toEqual([]);
  });
});

test('the README lists every page', () => {
  const readme = readFileSync(new URL('README.md', ROOT), 'utf8');
  expect(pages.filter((page) => page.startsWith('docs/') && !readme.includes(`(${page})`))).toEqual([]);
});
