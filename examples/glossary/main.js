// node main.js GLOSSARY.csv PAGE.html
import { readFile } from 'node:fs/promises';
import { createMatcher } from 'acor-wasm';
import { readList } from 'acor-wasm/lists';
import { linkTerms } from './link-terms.js';

const [glossaryPath, pagePath] = process.argv.slice(2);
const { entries, warnings } = await readList(await readFile(glossaryPath), {
  name: glossaryPath,
  entries: true,
});
for (const { message } of warnings) console.warn(message);
const unlinked = entries.find(({ data }) => !data?.url);
if (unlinked) throw new Error(`${glossaryPath} has no url for ${JSON.stringify(unlinked.keyword)}`);

const html = new TextDecoder().decode(await readFile(pagePath));
console.log(linkTerms(await createMatcher(entries), html));
