import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.js';

it('reads and writes a table in Chromium, and reads each kind of file that needs a library', async () => {
  const { outputFiles } = await build({
    stdin: { contents: "export * from 'acor-wasm/lists';", resolveDir: import.meta.dirname },
    bundle: true,
    globalName: 'lists',
    write: false,
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });

  const result = await page.evaluate(async () => {
    const { readList, writeList } = globalThis.lists;
    const file = new File(['term;level\r\n', Uint8Array.of(0xc7, 0xd1, 0xb1, 0xdb), ';2\r\n'], 'ours.csv');
    const { option } = await readList(file).catch((error) => error);
    const { entries } = await readList(file, { encoding: 'euc-kr', entries: true });
    return { option, entries: (await readList(writeList(entries, { format: 'csv' }))).entries };
  });
  expect(result).toEqual({ option: 'encoding', entries: [{ keyword: '한글', data: { level: 2 } }] });

  for (const name of ['sheet.xlsx', 'words.yml', 'words.txt.gz', 'excel-unicode.txt']) {
    const bytes = [...readFileSync(new URL(`../fixtures/list-files/${name}`, import.meta.url))];
    const { entries } = await page.evaluate(
      ([name, bytes]) => globalThis.lists.readList(new File([Uint8Array.from(bytes)], name)),
      [name, bytes],
    );
    expect(entries).toEqual(['spam', 'gift card', 'casino']);
  }
});
