import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { combine, createMatcher, createMatcherSync, loadMatcher, loadMatcherSync } from '../../dist/index.js';

const texts = (searcher, text, options) =>
  searcher.scan(text, { kind: 'leftmost-longest', ...options }).matches.map((match) => match.text);

describe('entries', () => {
  const us = {
    keyword: 'US',
    caseSensitive: true,
    wholeWord: 'auto',
    except: ['US Open'],
    data: { id: 840 },
  };

  test('a match carries data only where its entry has some', () => {
    const matcher = createMatcherSync(['spam', us]);
    expect(matcher.findMatches('the US, us, USA, US open, spam')).toStrictEqual([
      { keyword: 'US', start: 4, end: 6, data: { id: 840 } },
      { keyword: 'spam', start: 26, end: 30 },
    ]);
    expect(matcher.segment('US!')).toStrictEqual([
      { text: 'US', keyword: 'US', data: { id: 840 } },
      { text: '!', keyword: undefined },
    ]);
  });

  test('a Map replaces each keyword with its value', () => {
    const matcher = createMatcherSync(new Map([['Big Apple', 'New York']]));
    expect(matcher.replaceText('I love the big apple', (match) => match.data).text).toBe(
      'I love the New York',
    );
  });

  test('of two entries for one span, the case-sensitive one comes first and names a rewrite', () => {
    const matcher = createMatcherSync([
      { keyword: 'us', data: 'pronoun' },
      { keyword: 'US', caseSensitive: true, data: 'country' },
    ]);
    expect(matcher.find('US us')).toEqual(['US', 'us', 'us']);
    expect(matcher.replaceText('US us', (match) => match.data).text).toBe('country pronoun');
    expect(matcher.size).toBe(1);
    expect([...matcher.entries()]).toHaveLength(2);
  });

  test('where comes before the longest match is chosen', () => {
    const matcher = createMatcherSync([
      { keyword: 'free money', data: 1 },
      { keyword: 'money', data: 2 },
    ]);
    expect(texts(matcher, 'free money', { where: (entry) => entry.data > 1 })).toEqual(['money']);
  });

  test("a caller cannot change a list through its own objects or a match's", () => {
    const data = { tags: ['a'] };
    const matcher = createMatcherSync([{ keyword: 'x', data }]);
    data.tags.push('b');
    expect(() => matcher.findMatches('x')[0].data.tags.push('c')).toThrow(TypeError);
    [...matcher.entries()][0].data.tags.push('d');
    expect(matcher.findMatches('x')[0].data).toEqual({ tags: ['a'] });
  });

  test.each([
    [{ keyword: 'x', severity: 1 }, /index 1 \("x"\) has the unknown field "severity"/],
    [{ keyword: 'x', wholeWord: 'yes' }, /wholeWord/],
    [{ keyword: 'x', except: 'xy' }, /array of phrases/],
    [{ keyword: 'x', data: 'y'.repeat(16_384) }, /more than 16384 bytes of data/],
    [{ keyword: 'x', data: new Date(0) }, /not JSON: Date/],
    [{ keyword: ' ' }, /index 1 is blank/],
    [{ data: 1 }, /needs a keyword/],
  ])('a malformed entry fails the whole list and is named: %#', async (entry, message) => {
    await expect(createMatcher(['fine', entry])).rejects.toThrow(message);
  });

  test('a snapshot file carries details, and stays format 1 without them', async () => {
    const formatOf = (bytes) => new DataView(bytes.buffer).getUint16(8, true);
    const matcher = createMatcherSync(['spam', us]);
    const bytes = await matcher.toBytes();
    expect([...(await loadMatcher(bytes)).entries()]).toEqual([...matcher.entries()]);
    expect([formatOf(bytes), formatOf(await createMatcherSync([{ keyword: 'spam' }]).toBytes())]).toEqual([
      2, 1,
    ]);
    for (const at of [bytes.length - 20, bytes.length >> 1]) {
      expect(() => loadMatcherSync(bytes.map((byte, i) => byte ^ Number(i === at)))).toThrow(
        /checksum|damaged/,
      );
    }
  });

  test.each(['v2-keywords.acor', 'v2-engine-1.acor.gz'])('the released file %s opens whole', (name) => {
    const read = (file) => readFileSync(`test/fixtures/snapshots/${file}`);
    const matcher = loadMatcherSync(name.endsWith('.gz') ? gunzipSync(read(name)) : read(name));
    const entries = [...matcher.entries()].sort((a, b) => (a.keyword < b.keyword ? -1 : 1));
    expect(entries).toEqual(JSON.parse(read('entries.json')));
    expect(matcher.find('US, US Open')).toEqual(['US', 'us', 'us']);
  });

  test('entryOf refuses what is no id', () => {
    const matcher = createMatcherSync(['spam']);
    const [, , id] = matcher.findSpans('spam');
    expect(matcher.entryOf(id)).toEqual({ keyword: 'spam' });
    for (const wrong of [0, -1, id + 1, 2 ** 40, 1.5, '1'])
      expect(() => matcher.entryOf(wrong)).toThrow(RangeError);
  });
});

test.each([
  ['evil.com', ['evil.com']],
  ['a.evil.com https://evil.com/x x@EVIL.com:80', ['evil.com', 'evil.com', 'EVIL.com']],
  ['Go to evil.com. Or _evil.com_, 访问evil.com吧', ['evil.com', 'evil.com', 'evil.com']],
  ['not-evil.com evil.com.au evil.community evil.com-x.org a_evil.com', []],
])("wholeWord 'domain' on %j", (text, wanted) => {
  expect(texts(createMatcherSync(['evil.com']), text, { wholeWord: 'domain' })).toEqual(wanted);
});

describe('rewriter', () => {
  const matcher = createMatcherSync(['John Smith', 'Smith Barney Holdings', 'secret']);

  test('merges overlapping matches when asked, and leaves touching ones apart', () => {
    const text = 'John Smith Barney Holdings, secretsecret';
    expect(matcher.replaceText(text, '#').text).toBe('# Barney Holdings, ##');
    expect(matcher.replaceText(text, '#', { overlaps: 'merge' }).text).toBe('#, ##');
  });

  test('returns what is settled', () => {
    const rewriter = matcher.rewriter('#');
    expect([rewriter.push('hello sec'), rewriter.push('ret, sec'), rewriter.flush()]).toEqual([
      'hello ',
      '#, ',
      'sec',
    ]);
  });

  test('lets nothing out after its replacement has thrown', () => {
    const rewriter = matcher.rewriter(() => {
      throw new Error('no replacement');
    });
    expect(() => rewriter.push('a secret, John')).toThrow('no replacement');
    expect(() => rewriter.flush()).toThrow('no replacement');
  });
});

describe('combine', () => {
  test('a tenant adds keywords, and exempts a shared one through its allowed list', () => {
    const filter = combine([
      createMatcherSync(['casino', 'spam']),
      createMatcherSync([{ keyword: 'spam', data: 1 }]),
    ]);
    expect(filter.findMatches('casino spam', { allow: createMatcherSync(['casino']) })).toStrictEqual([
      { keyword: 'spam', start: 7, end: 11, data: 1, layer: 1 },
      { keyword: 'spam', start: 7, end: 11, layer: 0 },
    ]);
    expect(filter.findSet('spam')).toEqual(['spam']);
    expect(createMatcherSync(['sin']).contains('casino', { allow: filter })).toBe(false);
  });

  test('refuses no layers, and what is no searcher', () => {
    expect(() => combine([])).toThrow(RangeError);
    for (const layers of [undefined, ['spam'], [createMatcher(['spam'])]])
      expect(() => combine(layers)).toThrow(TypeError);
  });
});

test('20,000 matchers are alive at once, each with its own keywords', () => {
  const matchers = Array.from({ length: 20_000 }, (_, i) => createMatcherSync([`<${i}>`, 'all']));
  expect(
    matchers.filter((matcher, i) => matcher.find(`all <${i}> <${i + 1}>`).join() !== `all,<${i}>`),
  ).toEqual([]);
});

test('an abort ends a search of a stalled input, and a load that is pending', async () => {
  const never = new Promise(() => {});
  const stalled = [
    () => new ReadableStream({ pull: () => never }),
    async function* () {
      yield await never;
    },
  ];
  for (const chunks of stalled) {
    const matches = createMatcherSync(['x']).findStream(chunks(), { signal: AbortSignal.timeout(5) });
    await expect(matches.next()).rejects.toMatchObject({ name: 'TimeoutError' });
  }
  await expect(loadMatcher(never, { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});
