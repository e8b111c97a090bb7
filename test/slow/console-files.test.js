// Lists as people have them, through the console's Import screen, and its exports back in.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { readList } from '../../dist/lists.js';
import { entriesOf, inBrowser, onRedis, onStaticHost } from '../console/consoles.js';
import { eventually } from '../console/moderator.js';
import { workbookOf } from '../lists/workbook.js';
import { launchChromium } from '../support/chromium.js';

const visit = inBrowser(launchChromium);
const playground = onStaticHost();
const { list, serve } = onRedis();

test('headings and titles of pasted rows are no keywords, and workbooks, YAML and gzip are read', async () => {
  const dana = await visit(playground.url);
  await dana.go('Import');
  for (const text of [
    'Word\none\ntwo',
    'Blocked words\nTerm\none\ntwo',
    'Blocked words;Updated today;\nTerm;;\none;;\ntwo;;',
  ]) {
    await dana.fill({ 'Type or paste a list': text });
    await dana.settled();
    expect(await dana.preview(), text).toEqual(['one', 'two']);
  }
  await dana.fill({ 'Type or paste a list': '' });
  for (const [name, content] of [
    ['a.yml', '- one\n- two\n'],
    ['a.txt.gz', gzipSync('one\ntwo\n')],
  ]) {
    await dana.drop(name, content);
    await eventually(dana.preview, name).toEqual(['one', 'two']);
    await dana.press('Put away');
  }
  await dana.drop('a.xlsx', workbookOf({ English: [['Word'], ['junk']], French: [['Word'], ['pourriel']] }));
  await dana.fill({ Sheet: 'French' });
  await eventually(dana.preview).toEqual(['pourriel']);
  await dana.fill({ Sheet: 'Choose one' });
  await dana.fill({ Sheet: 'English' });
  await eventually(dana.preview).toEqual(['junk']);
});

test('Discord’s rules become entries and a policy, which a reader then has', async () => {
  const dictionary = await list(['kept']);
  const dana = await visit((await serve()).link);
  await dana.go('Import');
  await dana.drop('rules.json', readFileSync('test/fixtures/list-files/automod-rules.json'));
  await dana.sees('Its policy');
  await dana.press('Add to the draft');
  await dana.sees('in the draft.');
  await dana.publish();
  const read = await readList(readFileSync('test/fixtures/list-files/automod-rules.json'), {
    name: 'rules.json',
  });
  const expected = await createMatcher([...read.entries, 'kept'], { policy: read.policy });
  expect(new Set(await entriesOf(dictionary))).toEqual(new Set(expected.entries()));
  expect(dictionary.policy).toEqual(expected.policy);
});

test.for([false, true])(
  'each export replaces a draft with the live list (caseSensitive: %s)',
  async (caseSensitive) => {
    const entries = [
      'Plain',
      { keyword: 'US', caseSensitive: true, data: { a: 1 } },
      { keyword: 'shoot', near: { any: ['school', /gun+/i] } },
      /free\s+nitro/i,
      /KEY/m,
    ];
    await list(entries, {
      caseSensitive,
      policy: { wholeWord: 'auto', rules: [{ name: 'all', action: 'log' }] },
    });
    const dana = await visit((await serve()).link);
    for (const [button, name] of [
      ['Spreadsheet (CSV)', 'a.csv'],
      ['JSON', 'a.json'],
      ['Snapshot file', 'a.acor'],
    ]) {
      await dana.go('Take it away');
      const file = await dana.download(button);
      await dana.add('extra');
      await dana.press('Remove KEY');
      await dana.press('Edit US');
      await dana.fill({ 'Name 2': 'b', 'Value 2': '2', Exceptions: 'US army' });
      await dana.save();
      await dana.go('Policy');
      await dana.press('Remove rule all');
      await dana.go('Import');
      await dana.drop(name, file);
      await dana.press('Replace the whole list in the draft');
      await dana.sees('put 4 changes in the draft');
      await dana.go('Draft');
      await dana.sees('The draft is empty');
    }
  },
);
