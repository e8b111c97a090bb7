// Workbooks, YAML, gzip, TSV, and files that are no list.
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { ListError, readList, readPolicy } from '../../dist/lists.js';
import { workbookOf } from './workbook.js';

const refusal = (...args) => readList(...args).then(expect.fail, (error) => error);
const day = new Date('2026-03-01');

describe('a workbook', () => {
  it('gives entries with the types of its cells', async () => {
    const rows = [
      ['Our list'],
      [],
      ['Term', 'Whole word', 'level', 'since'],
      ['spam', true, 0.5, day],
      [420],
    ];
    expect(await readList(workbookOf({ Empty: [], Words: rows }))).toMatchObject({
      format: 'xlsx',
      entries: [
        { keyword: 'spam', wholeWord: true, data: { level: 0.5, since: '2026-03-01' } },
        { keyword: '420' },
      ],
      warnings: [],
    });
  });

  it('with several sheets needs one chosen', async () => {
    const bytes = workbookOf({ English: [['Word'], ['spam']], French: [['Word'], ['pourriel']] });
    expect(await refusal(bytes)).toMatchObject({ option: 'sheet', columns: ['English', 'French'] });
    expect((await readList(bytes, { sheet: 'french' })).entries).toEqual(['pourriel']);
    const withNotes = await readList(workbookOf({ Notes: [['Read me']], English: [['Word'], ['spam']] }));
    expect(withNotes).toMatchObject({ entries: ['spam'], warnings: [{ option: 'sheet' }] });
  });

  it('names the row of a keyword that became a date', async () => {
    expect(await refusal(workbookOf({ Genes: [['term'], ['TP53'], [day]] }))).toMatchObject({ line: 3 });
  });
});

describe('YAML', () => {
  const read = (text, options) => readList(text, { name: 'a.yaml', ...options });

  it('keeps what it would retype as the keywords that were written', async () => {
    const keywords = ['007', '1.10', '420', 'no', 'true', 'null', '0x1F'];
    expect((await read(keywords.map((keyword) => `- ${keyword}`).join('\n'))).entries).toEqual(keywords);
  });

  it('holds entries and their policy', async () => {
    const text =
      'policy:\n  otherwise: review\nentries:\n  - keyword: 420\n    except: [420 km]\n    level: 2\n';
    expect(await read(text)).toMatchObject({
      entries: [{ keyword: '420', except: ['420 km'], data: { level: 2 } }],
      policy: { otherwise: 'review' },
    });
  });

  it('gives the arrays that are chosen', async () => {
    expect((await read('a: [x]\nb: [y]\nc: [z]', { column: ['a', 'c'] })).entries).toEqual(['x', 'z']);
  });

  it.each([
    ['- a\n- *scam', /put quotes around "\*scam"/],
    ['- a\n- #tag', /blank/],
    ['- a\n- !spam', /not valid YAML/],
    ['words: [a]\nwords: [b]', /given twice/],
    ['- a\n- "b', /not valid YAML/],
  ])('names the line of the fault in %j', async (text, reason) => {
    await expect(read(text)).rejects.toMatchObject({ line: 2, reason: expect.stringMatching(reason) });
  });
});

it.each([
  ['{"rules":[\n{"name":"a","action":"log"},\n{"name":"b"}]}', 3, /rules\[1\].action/],
  ['wholeWord: auto\nfold: [leet]', 2, /fold is unknown/],
  ['# nothing\n', undefined, /holds no policy/],
])('names the line of the fault in the policy %j', async (text, line, reason) => {
  await expect(readPolicy(text)).rejects.toMatchObject({ line, reason: expect.stringMatching(reason) });
});

it('takes the format of a gzip file from the name before .gz', async () => {
  const bytes = Buffer.concat([gzipSync('- a\n'), gzipSync('- b\n')]);
  expect((await readList(bytes, { name: 'a.yml.gz' })).entries).toEqual(['a', 'b']);
});

it('keeps the stray quotes of TSV, and undoes those of a spreadsheet', async () => {
  const text = 'term\tnote\n"a\tx\n5" disk\t"\n"say ""hi"""\t"two\nlines"\n\tlost';
  expect((await refusal(text)).line).toBe(6);
  expect((await readList(text.replace('\n\tlost', ''), { entries: true })).entries).toEqual([
    { keyword: '"a', data: { note: 'x' } },
    { keyword: '5" disk', data: { note: '"' } },
    { keyword: 'say "hi"', data: { note: 'two\nlines' } },
  ]);
});

/** A zip file whose directory gives another size for its last part. */
function withStatedSize(zip, size) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

/** Deflate expands a part 1,032 times at most, so this one must not be small. */
const largePart = () => zipSync({ 'xl/workbook.xml': new Uint8Array(1 << 19) }, { level: 0 });

it.each([
  ['a picture', async () => Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'), /a picture/],
  [
    'a cut snapshot',
    async () => (await (await createMatcher(['a'])).toBytes()).subarray(0, 20),
    /a snapshot file/,
  ],
  ['other data', () => Uint8Array.from({ length: 255 }, (_, i) => 255 - i), /not a text file/],
  ['an archive', () => zipSync({ 'a.txt': Buffer.from('a') }), /zip archive/],
  ['a cut workbook', () => workbookOf({ A: [['a']] }).subarray(0, 300), /cut short/],
  ['a cut gzip file', () => gzipSync('spam\nscam').subarray(0, -6), /cut short/],
  [
    'too much gzip',
    () => Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(1 << 20)))),
    /more than 256 MiB/,
  ],
  ['too large a workbook', () => withStatedSize(largePart(), 257 << 20), /more than 256 MiB/],
  ['a far cell', () => workbookOf({ A: '<row r="999999"><c r="XFD999999"><v>1</v></c></row>' }), /span more/],
])('says what is wrong with %s, and does not blame its encoding', async (_, make, reason) => {
  const error = await refusal(await make(), { name: 'list.txt' });
  expect(error).toBeInstanceOf(ListError);
  expect(error.reason).toMatch(reason);
  expect(error.option).toBeUndefined();
});
