import { describe, expect, it } from 'vitest';
import { ListError, readList, readPolicy } from '../../dist/lists.js';

const entriesOf = async (text, options) => (await readList(text, { entries: true, ...options })).entries;
const reasonsOf = async (text, options) =>
  (await readList(text, options)).warnings.map(({ reason }) => reason);

describe('entries', () => {
  const expected = [
    { keyword: 'ISIS', wholeWord: true, caseSensitive: true, data: { category: 'extremism', severity: 3 } },
    { keyword: 'ass', wholeWord: 'auto', except: ['first class', 'ass, a donkey'], folds: false },
    { keyword: 'spam' },
  ];

  it.each([
    [
      'a table',
      'term,whole_word,case_sensitive,except,folds,category,severity\nISIS,TRUE,yes,,,extremism,3\n' +
        'ass,auto,,"first class; ass, a donkey",no,,\nspam,,,,,,\n',
    ],
    [
      "a German spreadsheet's table",
      '\ufeffRegeln;;\r\n\r\nKeyword;Whole word?;Case-Sensitive;Exceptions;Folds;category;severity\r\n' +
        'ISIS;WAHR;x;;;extremism;3\r\n;;;;;;\r\nass;Auto;;"first class\r\nass, a donkey";FALSCH\r\nspam\r\n',
    ],
    [
      'JSON',
      JSON.stringify([
        {
          term: 'ISIS',
          whole_word: 'yes',
          case_sensitive: 1,
          folds: null,
          category: 'extremism',
          severity: 3,
        },
        { term: 'ass', wholeWord: 'auto', except: ['first class', 'ass, a donkey'], folds: false },
        'spam',
      ]),
    ],
    ["the library's own objects", JSON.stringify(expected)],
  ])('come from %s', async (_, text) => {
    const { entries, warnings } = await readList(text, { entries: true });
    expect({ entries, warnings }).toEqual({ entries: expected, warnings: [] });
  });

  it('makes a value of a cell only where nothing is lost', async () => {
    const cells = [
      '7',
      '-2',
      '0.5',
      'TRUE',
      'false',
      '007',
      '1.10',
      '1.234',
      '1e5',
      '4111111111111111',
      'yes',
    ];
    const entries = await entriesOf(`term,v\n${cells.map((cell, i) => `k${i},${cell}`).join('\n')}`);
    expect(entries.map(({ data }) => data.v)).toEqual([7, -2, 0.5, true, false, ...cells.slice(5)]);
  });

  it.each([
    ['term;level\na;1,234', /"1,234" in "level" stays text/],
    ['term,version\na,1.0\nb,1.10', /"1.0" in "version" stays text/],
    ['term,zip\na,10001\nb,02134', /"02134" in "zip" stays text/],
    ['term,level\na,1\nb,2\nc,3\nd,n/a', /"n\/a" in "level" stays text/],
    ['term,count\na,1\nTotal,1', /"Total" may be a row of sums/],
    ['["gift\u00a0card"]', /no-break/],
    ['["cafe\u0301"]', /separate parts/],
    ["term,count\n'=sum,1", /keeps its apostrophe/],
  ])('warns of a cell that may not mean what it says: %j', async (text, reason) => {
    expect(await reasonsOf(text, { entries: true })).toEqual([expect.stringMatching(reason)]);
  });

  it.each([
    ['term,except,level\ngift\u00a0cafe\u0301\u200b,first\u00a0class,2E+00'],
    ['term,except,level\ngift café,"[""first\u00a0class""]",2.0'],
    ['TERM;EXCEPT;level\ngift café;first class;2,00E+00'],
    ['[{"term":"gift café","except":["first\u00a0class"],"level":2}]'],
  ])('reads what the clean file says from %j', async (text) => {
    expect(await readList(text)).toMatchObject({
      entries: [{ keyword: 'gift café', except: ['first class'], data: { level: 2 } }],
      warnings: [],
    });
  });

  it('leaves out a row of sums', async () => {
    expect(await entriesOf('term,n\na,２\nb,0.5\nc,3.0')).toMatchObject(
      [2, 0.5, 3].map((n) => ({ data: { n } })),
    );
    expect(await entriesOf('term,n\na,1\nb,2\nTotal,3', { entries: false })).toEqual(['a', 'b']);
  });

  it('reads decimal commas between semicolons', async () => {
    expect((await entriesOf('term;level\na;0,5\nb;2')).map(({ data }) => data.level)).toEqual([0.5, 2]);
  });

  it.each([
    ['name,alias,id\nNew York,NYC,1\nParis,,2'],
    ['[{"name":"New York","alias":["NYC"],"id":1},{"name":"Paris","alias":null,"id":2}]'],
  ])("gives aliases their row's data: %j", async (text) => {
    expect(await entriesOf(text, { column: ['name', 'alias'] })).toEqual([
      { keyword: 'New York', data: { id: 1 } },
      { keyword: 'NYC', data: { id: 1 } },
      { keyword: 'Paris', data: { id: 2 } },
    ]);
  });

  it("gathers a keyword's rows, as its warning offers", async () => {
    const table = 'term,id,type,except\nParis,1,city,\nspam,2,food,\nparis,3,city,paris green\nParis,4,city,';
    const { warnings } = await readList(table);
    expect(await readList(table, warnings[0].fixes[0].options)).toMatchObject({
      entries: [
        { keyword: 'Paris', except: ['paris green'], data: { id: [1, 3, 4], type: 'city' } },
        { keyword: 'spam', data: { id: 2, type: 'food' } },
      ],
      warnings: [],
    });
    expect(await reasonsOf('term,whole_word\na,yes\na,no', { gather: true })).toEqual([
      expect.stringMatching(/other rules\. The last/),
    ]);
  });

  it('takes a column named data as the data, and any heading as a field', async () => {
    expect(await entriesOf('term,data\na,5\nb,"{""x"":[1]}"\nc,text')).toEqual([
      { keyword: 'a', data: 5 },
      { keyword: 'b', data: { x: [1] } },
      { keyword: 'c', data: 'text' },
    ]);
    const [{ data }] = await entriesOf('term,__proto__,constructor\na,1,2');
    expect(JSON.stringify(data)).toBe('{"__proto__":1,"constructor":2}');
  });

  it('renames columns and fields, and leaves some out', async () => {
    const rename = { exact: 'whole_word', Notes: '', Level: 'severity' };
    const renamed = [{ keyword: 'a', wholeWord: true, data: { severity: 2 } }];
    expect(await entriesOf('term,Exact,Notes,Level\na,yes,private,2', { rename })).toEqual(renamed);
    expect(await entriesOf('[{"term":"a","Exact":true,"Notes":"x","Level":2}]', { rename })).toEqual(renamed);
    const byNumber = { column: 1, header: false, rename: { 2: 'whole_word', 3: 'severity' } };
    expect(await entriesOf('a,yes,2', byNumber)).toEqual(renamed);
  });

  it('names what is left out, unless it is told to leave it out', async () => {
    const table = 'term,level,empty,note\na,1,,x';
    expect(await reasonsOf(table, { column: 'term' })).toEqual(['left out the columns "level", "note"']);
    expect(await reasonsOf('[{"w":"a","id":1}]', { column: 'w' })).toEqual(['left out the field "id"']);
    expect(await reasonsOf(table, { column: 'term', entries: false })).toEqual([]);
  });

  it('warns of a keyword that comes again with other details, and not of another spelling', async () => {
    const table = 'term,case_sensitive,id\nUS,yes,1\nus,,2\nspam,,3\nspam,,3\nSpam,,4';
    expect(await reasonsOf(table, { entries: true })).toEqual([expect.stringMatching(/^"spam" comes again/)]);
  });

  it('gives a mapping its right side as data, and host names their rule', async () => {
    expect((await readList('js => Java=>Script\nGo\n', { format: 'mapping' })).entries).toEqual([
      { keyword: 'js', data: 'Java=>Script' },
      { keyword: 'Go', data: 'Go' },
    ]);
    expect(await entriesOf('a -> b', { format: 'mapping', delimiter: '->' })).toEqual([
      { keyword: 'a', data: 'b' },
    ]);
    expect(await reasonsOf('tv, telly => television', { format: 'mapping' })).toEqual([
      expect.stringMatching(/one keyword/),
    ]);
    expect(await entriesOf('0.0.0.0 a.example', { format: 'hosts' })).toEqual([
      { keyword: 'a.example', wholeWord: 'domain' },
    ]);
  });

  it.each([
    ['term,whole_word\na,yes\nb,maybe', {}, 3, /"whole_word" is "maybe". Write yes, no, auto/],
    ['term,folds,Fold\na,yes,no', {}, 1, /two columns are named/],
    ['term,except\na,"[""b"', {}, 2, /not valid JSON/],
    [`term,note\na,${'x'.repeat(17_000)}`, {}, 2, /more than 16384 bytes/],
    ['term,case_sensitive\na,no', { caseSensitive: true }, 2, /cannot ignore case/],
    ['term,a\nx,1', { rename: { b: 'c' } }, undefined, /no "b" to rename/],
    ['a,x\nb,y', { column: 1 }, 1, /may or may not name the columns/],
    ['[{"term":"a"},\n{"id":1}]', {}, 2, /no field "term"/],
    ['[{"term":"a","id":12345678901234567890}]', {}, 1, /more digits than/],
    ['{"caseSensitive":true,"entries":[\n{"keyword":"a","wholeWrod":true}]}', {}, 2, /no field "wholeWrod"/],
    ['```csv\nterm,id\na,1\n```', { name: 'a.csv' }, 1, /Markdown fence/],
    ['a\n=> b', { format: 'mapping' }, 2, /blank/],
    ['0.0.0.0 a.example\nnot a host', { format: 'hosts' }, 2, /neither a host name/],
    ['[\n"a",\noops\n]', {}, 3, /not valid JSON at "oops"/],
    ['[\n"a",\n"b",\n]', {}, 4, /not valid JSON at "]"/],
    ['{"words":[\n"a"\n"b"]}', {}, 3, /not valid JSON/],
    ['[{"term":"a"},\n{term:"b"}]', {}, 2, /not valid JSON/],
    ['["a",\n"b\\x"]', {}, 2, /not valid JSON/],
    ['["a",\n"b"\n', {}, 2, /ends too early/],
  ])('refuses bad input, and names its line: case %#', async (text, options, line, reason) => {
    const error = await entriesOf(text, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ListError);
    expect(error).toMatchObject({ line, reason: expect.stringMatching(reason) });
  });
});

describe('wildcards', () => {
  const read = (text) => readList(text, { wildcards: true });

  it('become rules, and an inner asterisk stays', async () => {
    expect((await read('a*\n*b\n*c*\nd\nf*k\n*gift card *')).entries).toEqual([
      { keyword: 'a', wholeWord: 'prefix' },
      { keyword: 'b', wholeWord: 'suffix' },
      { keyword: 'c', wholeWord: false },
      { keyword: 'd', wholeWord: 'auto' },
      { keyword: 'f*k', wholeWord: 'auto' },
      { keyword: 'gift card', wholeWord: false },
    ]);
  });

  it.each([
    ['scam\nscam*', 'prefix'],
    ['*scam*\nSCAM*', false],
  ])('of one keyword become the one that covers them: %j', async (text, wholeWord) => {
    expect(await read(text)).toMatchObject({ entries: [{ keyword: 'scam', wholeWord }], warnings: [] });
  });

  it.each(['*', '**', '* *'])('refuses %j', (text) => expect(read(text)).rejects.toThrow(/every text/));
});

describe('limit', () => {
  const rows = Array.from({ length: 5000 }, (_, id) => ({ term: `word${id}`, id }));
  const table = (note) => `term,id,note\n${rows.map(({ term, id }) => `${term},${id},${note}`).join('\n')}`;

  it.each([
    ['lines', `${rows.map(({ term }) => term).join('\n')}\na\tb`],
    ['a table', `${table('x')}\n,1`],
    ['a table with line breaks in its cells', `${table('"x\ny\nz"')}\n,1`],
    ['JSON', JSON.stringify([...rows, 7])],
  ])('gives the start of %s, and does not read the end', async (_, text) => {
    await expect(readList(text, { entries: true })).rejects.toThrow(ListError);
    for (const limit of [2, 3, 4]) {
      const { entries, truncated } = await readList(text, { entries: true, limit });
      expect(entries.map((entry) => entry.keyword ?? entry)).toEqual(
        rows.slice(0, limit).map(({ term }) => term),
      );
      expect(truncated).toBe(true);
    }
  });

  it('says when it left nothing out', async () => {
    expect(await readList('a\nb\n', { limit: 2 })).toMatchObject({ entries: ['a', 'b'], truncated: false });
  });
});

it('takes text, bytes, a buffer or a file, and says how it read them', async () => {
  const text = 'id;Term\n1;a';
  const bytes = new TextEncoder().encode(text);
  for (const source of [text, bytes, bytes.buffer, new Blob([text])]) {
    expect(await readList(source, { column: 'term' })).toMatchObject({
      entries: ['a'],
      format: 'csv',
      delimiter: ';',
      columns: ['id', 'Term'],
      column: 2,
    });
  }
  await expect(readList(new File(['id;name\n1;a'], 'ours.csv'))).rejects.toMatchObject({
    message: expect.stringMatching(/^ours.csv, line 1: /),
    option: 'column',
    columns: ['id', 'name'],
  });
});

it.each([
  [undefined, {}, TypeError],
  [['a'], {}, TypeError],
  ['a', { colum: 1 }, TypeError],
  ['a', { entries: 'yes' }, TypeError],
  ['a', { rename: { a: false } }, TypeError],
  ['a', { format: 'xml' }, RangeError],
  ['a', { encoding: 'klingon' }, RangeError],
  ['a', { delimiter: '"' }, RangeError],
  ['a', { limit: 0 }, RangeError],
])('refuses misuse: %j, %j', (source, options, kind) =>
  expect(readList(source, options)).rejects.toThrow(kind),
);

it('reads even two host names as hosts', async () => {
  expect((await readList('evil.com\nbad.org\n')).entries).toEqual(
    ['evil.com', 'bad.org'].map((keyword) => ({ keyword, wholeWord: 'domain' })),
  );
  expect((await readList('node.js\nvue.js\n')).format).toBe('lines');
});

it('reads an array in a cell, and warns of values that are only joined', async () => {
  const { entries, warnings } = await readList('term\ttags\nw\t["a","b"]\nx\ta\ny\ta; b\nz\t[1]\n', {
    entries: true,
  });
  expect(entries.map(({ data }) => data.tags)).toEqual([['a', 'b'], 'a', 'a; b', '[1]']);
  expect(warnings).toMatchObject([{ line: 4, reason: expect.stringContaining('is one value') }]);
});

it('refuses an id that JSON would round', async () => {
  const text = '{"rules":[{"name":"a","action":"log",\n"context":{"channel":123456789012345678}}]}';
  await expect(readPolicy(text)).rejects.toThrow(/line 2.*long id as a string/);
});
