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
  ...[
    'acor:case-sensitive',
    ',acor:ignore-case',
    '__proto__',
    'acor-2:ignore-case',
    'Mar 1',
    '2E+00',
    'e\u0301',
  ],
];
const text = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 4 }).map((parts) => parts.join(''));
const keyword = text.filter((each) => /[^\s\x85]/.test(each));
const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, 1.234, 1e21, 2 ** 53));
const name = fc.oneof(
  text,
  fc.constantFrom('id', 'Id', 'term', 'Keyword', 'level', 'pattern', 'near', 'check'),
);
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
    near: fc.record({ any: fc.array(keyword, { minLength: 1, maxLength: 2 }), within: fc.nat(99) }),
    data,
  },
  { requiredKeys: ['keyword'] },
);
const pattern = fc.record(
  {
    pattern: text.map((each) => `${each.replace(/[\\+*[\]{}|]/g, '\\$&')}x `),
    flags: fc.constantFrom('m', 'ms'),
    caseSensitive: fc.boolean(),
    check: fc.constant('luhn'),
    minEntropy: fc.constantFrom(3, 3.125),
    unless: fc.constant([{ any: [{ pattern: 'a+' }] }, { any: ['b;c'] }]),
    data,
  },
  { requiredKeys: ['pattern'] },
);
const lists = fc.uniqueArray(fc.oneof(keyword, entry, pattern), {
  maxLength: 5,
  selector: (each) => normalizeEntry(each.pattern ?? each.keyword ?? each, false).keyword,
});
const policy = fc.option(fc.record({ allow: fc.array(keyword, { maxLength: 2 }) }), { nil: undefined });
const RUNS = { seed: 13, numRuns: 250 };

const normal = (entries, caseSensitive) =>
  entries.map((each) => JSON.stringify(normalizeEntry(each, caseSensitive))).sort();

describe.each(['json', 'csv'])('%s', (format) => {
  it('reads back as the same entries, case policy and policy, with no options', () =>
    fc.assert(
      fc.asyncProperty(lists, fc.boolean(), policy, async (entries, caseSensitive, policy) => {
        const list = await readList(Buffer.from(writeList(entries, { format, caseSensitive, policy })));
        expect(list.policy).toEqual(policy);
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

  const recorded = (name) =>
    readFileSync(new URL(`../fixtures/list-files/${name}.${format}`, import.meta.url), 'utf8');

  it('of 0.1.0 still reads, and its data stays data', async () => {
    expect((await readList(recorded('export-1'))).entries).toEqual([
      { keyword: '=sum', data: [1, null] },
      { keyword: 'ass', wholeWord: 'auto', except: ['bass', 'first class'], folds: false },
      { keyword: 'spam' },
      { keyword: 'US', caseSensitive: true, data: { code: '007', id: 840, name: '+1' } },
    ]);
    const data = { check: 'luhn', flags: 'i', near: 'school', pattern: 'a+', unless: 'film', within: 5 };
    expect((await readList(recorded('export-1-data'))).entries).toEqual([{ keyword: 'shoot', data }]);
  });

  it('is the recorded export, which still reads', async () => {
    const entries = [
      {
        pattern: '\\d{16}',
        flags: 'm',
        caseSensitive: true,
        check: 'luhn',
        minEntropy: 2.5,
        data: { level: 3 },
      },
      { keyword: 'mar 1', data: { pattern: 'date' } },
      {
        keyword: 'shoot',
        near: { any: ['school'], within: 40 },
        unless: { any: [{ pattern: 'film(ed)?' }], within: 9 },
      },
    ];
    const policy = {
      folds: ['moderation'],
      rules: [{ name: 'severe', when: { level: 3 }, action: 'block' }],
    };
    expect(await readList(recorded('export-2'))).toMatchObject({ entries, policy, warnings: [] });
    expect(writeList(entries.toReversed(), { format, policy })).toBe(recorded('export-2'));
  });

  it('of a later release asks for an upgrade', async () => {
    const later = recorded('export-2').replace(/(acor-|"format":)2/, '$13');
    await expect(readList(later)).rejects.toThrow(/upgrade/);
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
  const [headings, ...rows] = parse(
    writeList(entries, { format: 'csv', caseSensitive: true, policy: { otherwise: 'log' } }),
    {
      bom: true,
    },
  );
  const saved = [headings, ...rows.reverse(), headings.map((name) => (name === 'keyword' ? 'new' : ''))].map(
    (row) =>
      row
        .toReversed()
        .map((cell) => `"${cell.replaceAll('"', '""')}"`)
        .join(';'),
  );
  expect(await readList(saved.join('\r\n').replace('TRUE', 'WAHR'), { name: 'saved.csv' })).toMatchObject({
    entries: [entries[1], entries[0], { keyword: 'new' }],
    caseSensitive: true,
    policy: { otherwise: 'log' },
    warnings: [],
  });
});

it('writes lines only if they lose nothing', () => {
  expect(writeList(new Set(['B', 'a']), { format: 'lines' })).toBe('a\nb\n');
  expect(() => writeList(['a\nb'], { format: 'lines' })).toThrow(ListError);
  expect(() => writeList(new Map([['a', 1]]), { format: 'lines' })).toThrow(/has rules or data/);
  expect(() => writeList([/a+/], { format: 'lines' })).toThrow(/the pattern/);
  expect(() => writeList(['a'], { format: 'lines', policy: {} })).toThrow(/has a policy/);
});
