import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { UsageError } from '../../dist/cli/failures.js';
import { wordListFlags } from '../../dist/cli/word-list/flags.js';
import { readAllowedPhrases, readLists, readWordLists } from '../../dist/cli/word-list/read.js';
import { keepStoredDetails } from '../../dist/cli/word-list/stored.js';
import { scratchFolder } from './run-acor.js';

const folder = scratchFolder();
const read = (name, content, flags = {}) => readWordLists([folder.write(name, content)], flags);
const bytes = (...values) => Buffer.from(values);
const term = { column: 'term' };

let stderr;
beforeEach(() => {
  stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
});
afterEach(() => vi.restoreAllMocks());

describe('gives spam and café from', () => {
  it.each([
    ['lines', 'a.txt', 'spam\ncafé'],
    ['a BOM, CRLF and empty rows', 'a.txt', '\ufeffspam\r\n\r\n \t\r\ncafé\r\n'],
    ['CR alone', 'a.txt', 'spam\rcafé\r'],
    ['files joined with their BOMs', 'a.txt', '\ufeffspam\n\ufeffcafé\n\x1a'],
    ['JSON', 'a.json', '\ufeff["spam",\r\n "caf\\u00e9"]'],
    ['JSON under another name', 'a.txt', ' [\n"spam", "café"]'],
    ['UTF-16', 'a.txt', Buffer.from('\ufeffspam\r\ncafé', 'utf16le')],
    ['UTF-16 of the other byte order', 'a.txt', Buffer.from('\ufeffspam\ncafé', 'utf16le').swap16()],
    ['a heading over a numbered column', 'a.csv', ',term\n0,spam\n1,café', { column: '2' }],
    ['a named column', 'a.csv', 'id,term\n1,spam\n2,café\n', term],
    ['a heading in another case', 'A.CSV', 'id, Term \n1, spam\n2, "café" \n', term],
    ['a numbered column under a heading', 'a.csv', 'id,term\n1,spam\n2,café', { column: '2', header: true }],
    ['a numbered column with none', 'a.csv', '1,spam\n2,café', { column: '2', header: false }],
    ['the only column', 'a.csv', 'spam,\ncafé,\n', { header: false }],
    ['semicolons beside decimal commas', 'a.csv', 'weight;term\n0,5;spam\n1,5;café\n', term],
    ["Excel's sep line", 'a.csv', 'sep=|\r\na,b|term\r\n1,2|spam\r\n3,4|café', term],
    ['title rows and empty rows', 'a.csv', 'Term,,\nAs of May\n\nid,term,by\n1,spam,x\n,,\n2,café,y\n', term],
    [
      'a title above a numbered column',
      'a.csv',
      'List\nid,term\n1,spam\n2,café',
      { column: '2', header: true },
    ],
    ['a note beside one keyword', 'a.csv', 'Term,\r\nspam,\r\ncafé,by Bob\r\n', term],
    ['a repeated heading', 'a.csv', 'id,term\n1,spam\nid,term\n2,café\n', term],
    ['TSV', 'a.tsv', 'note\tterm\na,b\tspam\n5" disk\tcafé\n', term],
    ['TSV with empty cells before the column', 'a.tsv', 'a\tb\tterm\n\t\tspam\n1\t\tcafé\n', term],
    ['commas in a .tsv', 'a.tsv', 'id,term\n1,spam\n2,café\n', term],
    ['a table under another name', 'a.txt', 'id\tterm\n1\tspam\n2\tcafé\n', term],
    ['a chosen delimiter', 'a.csv', 'id:term\n1:spam\n2:café', { ...term, delimiter: ':' }],
  ])('%s', async (_, name, content, flags) => {
    expect(await read(name, content, flags)).toEqual(['spam', 'café']);
  });
});

it.each([
  ['a.txt', '[deleted]\na,b\n"quoted"\n#tag', {}, ['[deleted]', 'a,b', '"quoted"', '#tag']],
  ['a.txt', '["x\ta"]', { format: 'lines' }, ['["x\ta"]']],
  ['a.csv', 'term,n\n"a, ""b""",1\n007,2\n"c\r\nd",3', term, ['a, "b"', '007', 'c\nd']],
  ['a.txt', 'a\x85b\x9b', {}, ['a\x85b\x9b']],
  ['a.csv', 'term\nterm\n', term, ['term']],
  ['a.txt', bytes(0x80, 0x92, 0xe9), { encoding: 'windows-1252' }, ['€’é']],
  ['a.txt', bytes(0xc7, 0xd1, 0xb1, 0xdb), { encoding: 'euc-kr' }, ['한글']],
  ['a.txt', `${'a'.repeat(65_535)}é`, {}, [`${'a'.repeat(65_535)}é`]],
])('keeps keywords as they are written: case %#', async (name, content, flags, expected) => {
  expect(await read(name, content, flags)).toEqual(expected);
});

describe('refuses', () => {
  it.each([
    ['Latin-1 read as UTF-8', 'a.txt', bytes(0x63, 0xe9, 0x0a), {}, /not utf-8 text.*--encoding/],
    ['a cut character', 'a.txt', bytes(0x63, 0xc3), {}, /--encoding/],
    ['UTF-16 with no BOM', 'a.txt', Buffer.from('spam', 'utf16le'), {}, /U\+0000 on line 1.*--encoding/],
    ['UTF-8 read as Latin-1', 'a.txt', '\ufeffé', { encoding: 'windows-1252' }, /--encoding/],
    ['UTF-8 read as ISO 8859-2', 'a.txt', 'a\nÅ', { encoding: 'iso-8859-2' }, /U\+0085 on line 2/],
    ['a blank JSON keyword', 'a.json', '[\n"a,\\"\\n",\n" "\n]', {}, /line 3: keyword is blank/],
    ['a lone surrogate', 'a.json', '["a",\r\n"\\ud800"]', {}, /line 2: keyword holds a lone surrogate/],
    ['a JSON number', 'a.json', '["a",\n\n7]', {}, /line 3: keyword must be a string/],
    ['a JSON object', 'a.txt', '{"errors": ["a"]}', {}, /must hold a JSON array/],
    ['cut JSON', 'a.txt', '["a",\n"b', {}, /line 2: not valid JSON/],
    [
      'a blank cell',
      'a.csv',
      'id,term\r\n"1\r\n1",a\r\n\r\n2, \r\n',
      term,
      /line 5: the keyword in column 2 is blank/,
    ],
    ['an unquoted comma', 'a.csv', 'id,term\n1,a\n2,b,c\n', term, /line 3: more cells than headings/],
    ['an open quote', 'a.csv', 'id,term\n1,a\n2,"b\n3,c\n', term, /line 3: a quote is out of place/],
    ['text after a quote', 'a.csv', 'List\n\nid,term\n1,"a\n\nb"\n2,"b" c\n', term, /line 7: a quote/],
    ['an unchosen column', 'a.csv', 'id,name\n1,a', {}, /--column.*1 "id", 2 "name"/],
    ['an unknown column', 'a.csv', 'id,word\n1,a', term, /no column is named "term".*2 "word"/],
    ['a column past the end', 'a.csv', '1,a', { column: '3' }, /there is no column 3/],
    ['column 0', 'a.csv', '1,a', { column: '0' }, /there is no column 0/],
    ['two columns of one name', 'a.csv', 'term,term\na,b', term, /two columns are named/],
    [
      'a note that could be a heading',
      'a.csv',
      'Name,\na,\nb,note\nc,',
      { column: '1', header: true },
      /line 1: either this line or line 3.*--column NAME/,
    ],
    [
      'a comma that could be a heading',
      'a.csv',
      'Name\na\nb, c\nd',
      { column: '1', header: true },
      /line 1: either this line or line 3/,
    ],
    [
      'a heading with a blank cell',
      'a.csv',
      ',name\n0,a\n1,b',
      { column: '2', header: true },
      /line 1: either this line or line 2/,
    ],
    [
      'a keyword that could be its heading',
      'a.csv',
      'Term,\na,\nterm,note\nc,',
      term,
      /line 1: either this line or line 3/,
    ],
    ['a snapshot file', 'a.acor', 'a', {}, /--snapshot/],
    ['two likely separators', 'a.csv', 'a,b;c\nd,e;f', { column: '1' }, /--delimiter/],
    ['pasted cells', 'a.txt', 'a\nb\t5\n', {}, /line 2: a tab separates two cells/],
    ['a Markdown fence', 'a.txt', '```\na\n```', {}, /Markdown fence/],
    ['text named as a workbook', 'a.xlsx', 'spam', {}, /not a workbook.*--format/],
  ])('%s', async (_, name, content, flags, message) => {
    const error = await read(name, content, flags).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
    expect(error.message).toContain(name);
  });
});

it('says so when it takes the first row of a numbered column for a keyword', async () => {
  expect(await read('a.csv', 'id,name\n1,spam', { column: '2' })).toEqual(['name', 'spam']);
  expect(stderr.mock.calls[0][0]).toMatch(/line 1: reading "name" as a keyword.*--header/);
});

it('joins several lists', async () => {
  const paths = [folder.write('a.txt', 'a'), folder.write('b.json', '["b"]')];
  expect(await readWordLists(paths, {})).toEqual(['a', 'b']);
});

describe('the sample files', () => {
  const pathOf = (name) => fileURLToPath(new URL(`../fixtures/list-files/${name}`, import.meta.url));
  const keywordsOf = async (name, args) => {
    const command = new Command();
    for (const flag of wordListFlags()) command.addOption(flag);
    const { entries } = await readLists([pathOf(name)], command.parse(args, { from: 'user' }).opts());
    return Array.from(entries, (entry) => entry.keyword ?? entry);
  };

  it.each(JSON.parse(readFileSync(pathOf('expected.json'), 'utf8')))(
    '$file is read with its flags, and without them is read too, or names one',
    async ({ file, flags, keywords, isPlain }) => {
      expect(await keywordsOf(file, flags)).toEqual(keywords);
      if (isPlain) return expect(await keywordsOf(file, [])).toEqual(keywords);
      const error = await keywordsOf(file, []).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toContain(flags[0] === '--format' ? `--format ${flags[1]}` : flags[0]);
    },
  );
});

it('says which columns it left out, and which flags end the warning', async () => {
  await read('a.csv', 'term,level\na,1', term);
  expect(stderr.mock.calls).toEqual([
    [expect.stringMatching(/left out the column "level".*--entries.*--no-entries/)],
  ]);
});

it("quotes a file's own names for the shell in its advice", async () => {
  await expect(read('a.json', '{"it\'s $HOME": ["a"]}')).rejects.toThrow("--column 'it'\\''s $HOME'");
});

it('refuses rules and data where only keywords can go', async () => {
  await expect(read('a.txt', 'a=>b', { format: 'mapping' })).rejects.toThrow(
    /"a" has rules or data.*--no-entries/,
  );
});

it('advises the flags of an allowed list for it', async () => {
  const paths = [folder.write('allowed.txt', 'a,b,c')];
  await expect(readAllowedPhrases(paths, { format: 'lines' })).rejects.toThrow('--allow-format separated');
  expect(await readAllowedPhrases(paths, { allowFormat: 'separated' })).toEqual(['a', 'b', 'c']);
});

describe('a policy', () => {
  const policy = { rules: [{ name: 'severe', when: { severity: 3 }, action: 'block' }] };
  const yaml = 'rules:\n  - name: severe\n    when: { severity: 3 }\n    action: block\n';
  const exportOf = (name, own) =>
    folder.write(name, JSON.stringify({ caseSensitive: false, policy: own, entries: [] }));

  it('comes from --policy, with the data that its rules test', async () => {
    const list = await readLists([folder.write('a.csv', 'term,severity\na,3')], {
      policy: folder.write('p.yml', yaml),
    });
    expect(list).toMatchObject({ entries: [{ keyword: 'a', data: { severity: 3 } }], policy });
    expect((await readLists([], { policy: folder.write('none.json', 'null') })).policy).toBe(null);
  });

  it("is an export's own, unless two exports disagree", async () => {
    const paths = [exportOf('a.json', policy), exportOf('b.json', { otherwise: 'log' })];
    expect((await readLists([paths[0], paths[0]], {})).policy).toEqual(policy);
    await expect(readLists(paths, {})).rejects.toThrow(/earlier list has another.*--policy/);
    expect((await readLists(paths, { policy: paths[1] })).policy).toEqual({ otherwise: 'log' });
  });

  it('is refused with its line and path', async () => {
    const path = folder.write('bad.yml', yaml.replace('block', 'ban'));
    await expect(readLists([], { policy: path })).rejects.toThrow(/bad.yml, line 4: .*rules\[0\].action/);
    await expect(readWordLists([], { policy: path })).rejects.toThrow(/only keywords/);
  });
});

describe('over stored entries', () => {
  const stored = [
    { keyword: 'a.example', except: ['a.example/ok'], data: { by: 'feed', level: 1 } },
    { keyword: 'gone.example', data: 1 },
    { keyword: 'shoot', near: { any: ['school'], within: 40 } },
    { pattern: 'a+b' },
  ];
  const written = async (text, flags, replaces) => {
    const list = await readLists([folder.write('a.txt', text)], flags);
    const readStored = async () => ({ entries: stored, caseSensitive: false });
    return keepStoredDetails({ ...list, entries: [...list.entries] }, readStored, { replaces });
  };

  it('a blocklist wipes no details, patterns or context', async () => {
    expect(await written('0.0.0.0 a.example', {}, true)).toEqual([
      { ...stored[0], wholeWord: 'domain' },
      stored[2],
      stored[3],
    ]);
  });

  it('a table changes its own columns when it is added, and says all when it replaces', async () => {
    const table = 'term,level\na.example,2';
    expect(await written(table, { entries: true }, false)).toEqual([
      { ...stored[0], data: { by: 'feed', level: 2 } },
    ]);
    expect(await written(table, { entries: true }, true)).toEqual([
      { keyword: 'a.example', data: { level: 2 } },
    ]);
  });
});
