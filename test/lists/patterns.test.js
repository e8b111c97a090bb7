// Patterns, context and wildcards, from a file to what it matches.
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { readList } from '../../dist/lists.js';

const asPatterns = { format: 'patterns' };
const matching = async (list, texts, options) => {
  const matcher = await createMatcher(list.entries, options);
  return texts.filter((text) => matcher.contains(text));
};

describe('a file of patterns', () => {
  it('keeps each line as it is written, and says what could be a slip', async () => {
    const { entries, warnings } = await readList(
      '# Bots\r\n\\Dbot \r\n\r\n#[0-9a-f]{6}\r\n/ads/\r\n#old',
      asPatterns,
    );
    expect(entries).toEqual(['\\Dbot ', '#[0-9a-f]{6}', '/ads/', '#old'].map((pattern) => ({ pattern })));
    expect(warnings.map(({ line }) => line)).toEqual([2, 6]);
  });

  it("may hold JavaScript's literals", async () => {
    const list = await readList('/a.b/is\n/C+d/', asPatterns);
    expect(await matching(list, ['A\nB', 'CCd', 'ccd'])).toEqual(['A\nB', 'CCd']);
  });

  it('may be a JSON array', async () => {
    expect((await readList('["a+"]', { ...asPatterns, name: 'a.json' })).entries).toEqual([
      { pattern: 'a+' },
    ]);
  });
});

it.each([
  [
    'a table',
    'keyword,pattern,check,min_entropy,near,unless,within,type\n,\\d{16},Luhn,0.5,,,,card\nshoot,,,,school; mall,film,10,threat',
  ],
  [
    'JSON',
    JSON.stringify([
      { pattern: '\\d{16}', check: 'luhn', minEntropy: 0.5, type: 'card' },
      {
        keyword: 'shoot',
        near: { any: ['school', 'mall'], within: 10 },
        unless: ['film'],
        within: 10,
        type: 'threat',
      },
    ]),
  ],
])('reads patterns and context from %s', async (_, text) => {
  const list = await readList(text);
  expect(list.entries).toEqual([
    { pattern: '\\d{16}', check: 'luhn', minEntropy: 0.5, data: { type: 'card' } },
    {
      keyword: 'shoot',
      near: { any: ['school', 'mall'], within: 10 },
      unless: { any: ['film'], within: 10 },
      data: { type: 'threat' },
    },
  ]);
  const texts = ['4242424242424242', '4242424242424241', 'shoot the mall', 'film shoot at school', 'shoot'];
  expect(await matching(list, texts)).toEqual(['4242424242424242', 'shoot the mall']);
});

it('takes check, flags and within for data in a table that has nothing for them to apply to', async () => {
  const { entries } = await readList('term,check,flags,within\na,done,x,EU', { entries: true });
  expect(entries).toEqual([{ keyword: 'a', data: { check: 'done', flags: 'x', within: 'EU' } }]);
});

it.each([
  ['# Spam\nok+\nab(c', asPatterns, 3, /"ab\(c".*position \d/],
  ['pattern,id\nok+,1\n(a)\\1,2', {}, 3, /position 3/],
  ['[{"pattern":"ok+"},\n{"keyword":"a","near":[{"pattern":"b**"}]}]', {}, 2, /position \d/],
  ['pattern,check\n\\d{9},crc', {}, 2, /luhn/],
  ['term,pattern\na,suffix', { entries: true }, 2, /has both/],
])('names the line of a bad pattern: %j', async (text, options, line, reason) => {
  await expect(readList(text, options)).rejects.toMatchObject({
    line,
    reason: expect.stringMatching(reason),
  });
});

describe('wildcards', () => {
  const read = (text) => readList(text, { wildcards: true });

  it('find a plain keyword between underscores, and among Chinese', async () => {
    const texts = ['_scam_', '你是骗子吗', 'scampi'];
    expect(await matching(await read('scam\n骗子'), texts)).toEqual(texts.slice(0, 2));
  });

  it('of one keyword match what either does, and no more', async () => {
    const texts = ['scammer', 'antiscam', 'antiscammer'];
    expect(await matching(await read('scam*\n*scam'), texts)).toEqual(texts.slice(0, 2));
  });
});

it('a heading in capitals gives the verdict of one in small letters', async () => {
  const { entries } = await readList('TERM,SEVERITY\nspam,2E+00', { entries: true });
  const policy = { rules: [{ name: 'mild', when: { severity: 2 }, action: 'mask' }] };
  expect((await createMatcher(entries, { policy })).check('spam').action).toBe('mask');
});

it.each(['pattern\n/free nitro/i\n', '/free nitro/i\n/x+y/\n'])(
  'takes no literal in %j for a keyword',
  async (text) => {
    const { fixes } = await readList(text).catch((error) => error);
    const list = await readList(text, fixes[0].options);
    expect(await matching(list, ['FREE nitro', 'pattern'])).toEqual(['FREE nitro']);
  },
);

it('warns of a literal among keywords or in a cell, and not of a path', async () => {
  const reasons = async (text) => (await readList(text)).warnings.map(({ reason }) => reason).join();
  expect(await reasons('a\nb\n/x+y/\n')).toMatch(/regular expression/);
  expect(await reasons('pattern,severity\n/free nitro/i,1\n')).toMatch(/slashes/);
  expect(await reasons('/ads/\n/static/img\n/user/id\n')).toBe('');
});
