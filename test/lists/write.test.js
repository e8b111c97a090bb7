import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { normalizeEntry } from '../../dist/format/entry.js';
import { ListError, readList, writeList } from '../../dist/lists.js';

const AWKWARD = [
  ...'=+-@＝\'",;|\t\n\r #*[]{}\\\0\x1a\ufeff\u00a0aAé1０😀',
  ...[
    '007',
    '1.5',
    '1.234',
    'TRUE',
    'null',
    'keyword',
    'data',
    'whole_word',
    'sep=;',
    ';=',
    '\n@',
    '=>',
    '// ',
    '\r\n',
  ],
  ...['acor:case-sensitive', ',acor:ignore-case', '__proto__'],
];
const text = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 4 }).map((parts) => parts.join(''));
const keyword = text.filter((each) => /[^\s\x85]/.test(each));
const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, 1.234, 1e21, 2 ** 53));
const name = fc.oneof(text, fc.constantFrom('id', 'Id', 'term', 'Keyword', 'level'));
const data = fc.oneof(
  scalar,
  fc.dictionary(name, scalar, { maxKeys: 3 }),
  fc.array(scalar, { maxLength: 2 }),
);
const entry = fc.record(
  {
    keyword,
    wholeWord: fc.constantFrom(true, false, 'auto', 'domain'),
    caseSensitive: fc.constant(true),
    except: fc.array(keyword, { maxLength: 2 }),
    folds: fc.boolean(),
    data,
  },
  { requiredKeys: ['keyword'] },
);
const lists = fc.array(fc.oneof(keyword, entry), { maxLength: 5 });
const RUNS = { seed: 13, numRuns: 400 };

const normal = (entries, caseSensitive) =>
  entries.map((each) => JSON.stringify(normalizeEntry(each, caseSensitive))).sort();

describe.each(['json', 'csv'])('%s', (format) => {
  it('reads back as the same entries and case policy, with no options', () =>
    fc.assert(
      fc.asyncProperty(lists, fc.boolean(), async (entries, caseSensitive) => {
        const list = await readList(Buffer.from(writeList(entries, { format, caseSensitive })));
        expect(list.caseSensitive).toBe(caseSensitive);
        expect(normal(list.entries, caseSensitive)).toEqual(normal(entries, caseSensitive));
        // A string would keep the details that a dictionary has gained since.
        expect(list.entries.filter((each) => typeof each === 'string')).toEqual([]);
      }),
      RUNS,
    ));

  it('is refused under the other case policy', async () => {
    const exported = writeList(['Spam'], { format, caseSensitive: true });
    await expect(readList(exported, { caseSensitive: false })).rejects.toThrow(/tells upper case from lower/);
  });

  it('is the recorded export, which still reads', async () => {
    const entries = [
      { keyword: '=sum', data: [1, null] },
      { keyword: 'ass', wholeWord: 'auto', except: ['bass', 'first class'], folds: false },
      { keyword: 'spam' },
      { keyword: 'US', caseSensitive: true, data: { code: '007', id: 840, name: '+1' } },
    ];
    const recorded = readFileSync(
      new URL(`../fixtures/list-files/export.${format}`, import.meta.url),
      'utf8',
    );
    expect((await readList(recorded)).entries).toEqual(entries);
    expect(writeList(entries.toReversed(), { format })).toBe(recorded);
  });
});

it('starts no cell with a sign that a spreadsheet would run, even one that expects semicolons', () =>
  fc.assert(
    fc.property(lists, (entries) => {
      const csv = writeList(entries, { format: 'csv' });
      const cells = [...parse(csv, { bom: true }).flat(), ...csv.split(/[;\n]/)];
      for (const cell of cells) expect(cell).not.toMatch(/^\s*[=+\-@＝]/);
    }),
    RUNS,
  ));

it('reads an export that a spreadsheet has reordered, added to and saved its own way', async () => {
  const entries = [{ keyword: '+44', wholeWord: true, data: { level: 2 } }, { keyword: 'Spam' }];
  const [headings, ...rows] = parse(writeList(entries, { format: 'csv', caseSensitive: true }), {
    bom: true,
  });
  const saved = [headings, ...rows.reverse(), headings.map((name) => (name === 'keyword' ? 'new' : ''))].map(
    (row) =>
      row
        .toReversed()
        .map((cell) => `"${cell}"`)
        .join(';'),
  );
  expect(await readList(saved.join('\r\n').replace('TRUE', 'WAHR'), { name: 'saved.csv' })).toMatchObject({
    entries: [entries[1], entries[0], { keyword: 'new' }],
    caseSensitive: true,
    warnings: [],
  });
});

it('writes lines only if they lose nothing', () => {
  expect(writeList(new Set(['B', 'a']), { format: 'lines' })).toBe('a\nb\n');
  expect(() => writeList(['a\nb'], { format: 'lines' })).toThrow(ListError);
  expect(() => writeList(new Map([['a', 1]]), { format: 'lines' })).toThrow(/has rules or data/);
});
