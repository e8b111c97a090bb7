// Files that only look like one keyword a line.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ListError, readList } from '../../dist/lists.js';

const FOLDER = new URL('../fixtures/list-files/', import.meta.url);
const samples = JSON.parse(readFileSync(new URL('expected.json', FOLDER), 'utf8'));
const keywordsOf = ({ entries }) => entries.map((entry) => entry.keyword ?? entry);
const refusal = (...args) => readList(...args).then(expect.fail, (error) => error);
const plain = (count) => Array.from({ length: count }, (_, i) => `word${i}`).join('\n');

describe.each(samples.filter(({ isPlain }) => !isPlain))('$file', ({ file: name, keywords }) => {
  const bytes = readFileSync(new URL(name, FOLDER));

  it('is refused, and the first fix reads it', async () => {
    const error = await refusal(bytes, { name });
    expect(error).toBeInstanceOf(ListError);
    // Nothing tells which of the objects' fields holds the keywords.
    const options = name === 'objects.json' ? { column: error.columns[1] } : error.fixes[0].options;
    expect(keywordsOf(await readList(bytes, { name, ...options }))).toEqual(keywords);
  });

  it('is taken as it is with the lines format', async () => {
    const lines = new TextDecoder()
      .decode(bytes)
      .split(/\s*\n\s*/)
      .filter(Boolean);
    expect(await readList(bytes, { name, format: 'lines' })).toMatchObject({ entries: lines, warnings: [] });
  });
});

it.each([
  ['two values', 'spam,scam', ['spam', 'scam']],
  ['values with spaces', 'spam, scam, gift card', ['spam', 'scam', 'gift card']],
  ['values on several lines', 'a,b,c\nd,e,f,g\nh,i,j,k,l', [...'abcdefghijkl']],
  ['values between bars', 'a|b|c', ['a', 'b', 'c']],
  ['Chinese words between spaces', '广告 骗子 赌场', ['广告', '骗子', '赌场']],
  ['quoted lines', '"a"\n"b c"\n"d"', ['a', 'b c', 'd']],
  ['the lines of an array', '"a",\n"b, c",\n"d",', ['a', 'b, c', 'd']],
  ['pasted cells', 'a\tx\nb\ty', ['a', 'b']],
  ['items after hyphens', '- a\n- b\n- c', ['a', 'b', 'c']],
  ['patterns', 'fr[e3]{2} nitro\n\\bspam\\d+', ['fr[e3]{2} nitro', '\\bspam\\d+']],
  ['counts', '广告 120 n\n骗子 33 n\n赌场 7 n', ['广告', '骗子', '赌场']],
  ['comments after keywords', 'a # one\nb # two\nC# # three', ['a', 'b', 'C#']],
  ['an array deep in JSON', '{"data":{"all":["a","b"]}}', ['a', 'b']],
  ['JSON that maps', '{"a":1,"b":2}', ['a', 'b']],
])('refuses %s, and the first fix reads them', async (_, text, keywords) => {
  const { fixes } = await refusal(text);
  expect(keywordsOf(await readList(text, fixes[0].options))).toEqual(keywords);
});

it.each([
  ['a table with semicolons', 'Id;Term\n1;a\n2;b'],
  ['a table under a title', 'Our list\n\nterm,level\na,1\nb,2'],
  ['a table under a title with cells', 'Blocked words;Updated 2026-05-01;\nterm;level;by\na;1;x\nb;2;y'],
  ['a title that could be a heading', 'Keywords;Updated 2026-05-01\nterm;level\na;1\nb;2'],
  ['one column under a title with cells', 'Blocked words;Updated in May;\nTerm;;\na;;\nb;;'],
  ['pasted cells', 'level\tword\n1\ta\n2\tb'],
  ['one column with its heading', 'Word\na\nb'],
  ['one column with a title and a heading', 'Blocked words\nTerm\na\nb'],
  ['comments', '# Sales\na # one\n#\n// Old\nb'],
  ['JSON Lines', '{"term":"a"}\n{"term":"b"}\n'],
  ['an array that is named as a list', '{"data":{"list":["a","b"]}}'],
  ['a mapping', 'a => x\nb => y'],
])('reads %s with no option', async (_, text) => {
  for (const options of [{}, { entries: true }])
    expect(keywordsOf(await readList(text, options))).toEqual(['a', 'b']);
});

it.each([
  ['a title and no heading', 'Blocked words\n\nspam,3\nscam,2', ['spam', 'scam'], /left out "Blocked words"/],
  ['no title and no heading', '1,spam\n2,scam', ['spam', 'scam'], /left out the column 1/],
  ['a title over one column', 'Blocked words\nspam', ['Blocked words', 'spam'], /reading "Blocked words"/],
  [
    'a keyword that could be a heading',
    'gift card\nword\nspam',
    ['gift card', 'word', 'spam'],
    /reading "gift/,
  ],
])('loses no keyword of a table with %s', async (_, text, keywords, reason) => {
  const list = await readList(text, { name: 'a.csv' });
  expect(keywordsOf(list)).toEqual(keywords);
  expect(list.warnings[0].reason).toMatch(reason);
});

it('says when it drops a line that could be a keyword, or takes a row of data for the heading', async () => {
  const { entries, warnings } = await readList('word\nspam');
  expect(entries).toEqual(['spam']);
  expect((await readList('word\nspam', warnings[0].fixes[1].options)).entries).toEqual(['word', 'spam']);
  const [{ fixes }] = (await readList('spam,3\nscam,2', { column: 'spam' })).warnings;
  expect((await readList('spam,3\nscam,2', fixes[0].options)).entries).toEqual(['spam', 'scam']);
});

it.each([
  ['<!DOCTYPE html>\n<title>Not found</title>', /web page/],
  ['{\\rtf1\\ansi spam}', /rich text/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:00', /Git LFS/],
  ['{"errors":["rate limited"]}', /must hold a JSON array/],
  ['1. spam\n2. scam\n3. casino', /bullets/],
])('refuses what is no list: %j', async (text, reason) => {
  expect((await refusal(text)).reason).toMatch(reason);
});

it.each([
  [`Blocked words\n${plain(9)}`, 1, /looks like a title/],
  [`${plain(2000)}\n//old`, 2001, /looks like a comment/],
  [`${plain(2000)}\n0.0.0.0 ads.example`, 2001, /hosts file/],
  [`${plain(9)}\njs => JavaScript`, 10, /a mapping/],
  [`${plain(9)}\na,b,c,d,e,f,g,h`, 10, /several keywords/],
  ['Smith, John\nDoe, Jane', 1, /a row of a table/],
  ['spam\nscam*', 2, /asterisk/],
])('reads a doubtful list as lines, with a warning: case %#', async (text, line, reason) => {
  const { entries, warnings } = await readList(text);
  expect(entries).toEqual(text.split('\n'));
  expect(warnings).toMatchObject([{ line, reason: expect.stringMatching(reason) }]);
  expect((await readList(text, warnings[0].fixes.at(-1).options)).warnings).toEqual([]);
});

it.each([
  '#ad\n#spon\n#gifted',
  'C#\nwe are #1\nf**k',
  '1,000,000\n$2,500',
  'ISO 9001\nISO 14001\nISO 27001',
  'gift card\nfree money\nact now',
  'buy now, pay later\nspam\nscam',
  'node.js\nindex.php\nsetup.exe',
  'Plan A failed\nvitamin A 5000\n:)\n!!!',
  'spam\nword\nterm\npattern',
  '[deleted]\n[removed]',
  '广告\n骗子',
])('says nothing of an ordinary list: %j', async (text) => {
  expect(await readList(text)).toMatchObject({ entries: text.split('\n'), warnings: [] });
});

it.each([
  ['one long line', Array.from({ length: 20_000 }, (_, i) => `word${i}`).join(), {}],
  [
    'as many headings',
    `${Array.from({ length: 20_000 }, (_, i) => `word${i}`).join()}\n`,
    { column: 'term' },
  ],
  [
    'as many fields',
    JSON.stringify([
      Object.fromEntries(
        plain(20_000)
          .split('\n')
          .map((name) => [name, 1]),
      ),
    ]),
    {},
  ],
  ['broken JSON', `["${'a'.repeat(20_000)}", oops]`, {}],
  ['a long rule', `term,folds\na,${'b'.repeat(20_000)}`, { entries: true }],
  ['a long keyword', JSON.stringify([{ keyword: 'a'.repeat(20_000), except: 5 }]), { entries: true }],
])('quotes only a short piece of %s', async (_, text, options) => {
  expect((await refusal(text, options)).message.length).toBeLessThan(500);
});
