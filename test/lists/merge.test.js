import { expect, it } from 'vitest';
import { mergeEntry, readList, writeList } from '../../dist/lists.js';

const stored = { keyword: 'a.example', wholeWord: false, except: ['x'], data: { level: 1, by: 'desk' } };

it.each([
  ['lines', 'a.example', {}],
  ['JSON', '["a.example"]', {}],
  ['JSON objects', '[{"keyword":"a.example"}]', {}],
  ['a table', 'Term\na.example', { name: 'a.csv' }],
])('gives the bare keywords of %s as strings, which keep their details', async (_, text, options) => {
  expect(await readList(text, { entries: true, ...options })).toMatchObject({
    entries: ['a.example'],
    fields: [],
  });
});

it.each([
  ['hosts', '0.0.0.0 a.example', {}, { ...stored, wholeWord: 'domain' }],
  ['wildcards', 'a.example*', { wildcards: true }, { ...stored, wholeWord: 'prefix' }],
  ['a column of data', 'term,LEVEL\na.example,2', {}, { ...stored, data: { level: 2, by: 'desk' } }],
  [
    'empty cells',
    'term,except,by\na.example,,',
    {},
    { keyword: 'a.example', wholeWord: false, data: { level: 1 } },
  ],
  ['an export', writeList(['a.example'], { format: 'csv' }), {}, { keyword: 'a.example' }],
])('changes only the details that come with %s', async (_, text, options, merged) => {
  const { entries, fields } = await readList(text, { entries: true, ...options });
  expect(mergeEntry(entries[0], stored, fields)).toEqual(merged);
});
