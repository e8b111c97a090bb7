import { describe, expect, test } from 'vitest';
import { createMatcher, normalizeKeyword } from '../../dist/index.js';

/** `marked` has brackets around what must match. */
async function expectMarked(keywords, marked, options) {
  const matcher = await createMatcher(keywords);
  const segments = matcher.segment(marked.replace(/[[\]]/g, ''), options);
  expect(segments.map(({ text, keyword }) => (keyword ? `[${text}]` : text)).join('')).toBe(marked);
}

describe('word boundaries', () => {
  test.each([
    [false, '[cat] [cat]s bob[cat] s[cat]s [cat]_1 ([cat])'],
    [true, '[cat] cats bobcat scats cat_1 ([cat])'],
    ['prefix', '[cat] [cat]s bobcat scats [cat]_1 ([cat])'],
    ['suffix', '[cat] cats bob[cat] scats cat_1 ([cat])'],
    ['mixed', '[cat] cats bobcat scats cat_1 ([cat])'],
  ])('wholeWord: %s', (wholeWord, marked) => expectMarked(['cat'], marked, { wholeWord }));

  test.each([
    ['Chinese', '坏蛋', '你是[坏蛋]吗 a[坏蛋]b'],
    ['astral Chinese', '𠮷', '上[𠮷]下'],
    ['Japanese', 'ばか', 'あなたは[ばか]です'],
    ['katakana with a long vowel', 'コピー', 'この[コピー]ー'],
    ['Thai', 'ควาย', 'ไอ้[ควาย]ตัวนี้'],
    ['a Latin keyword among ideographs', 'cat', '我的[cat]很好 我的cats很好'],
    ['a keyword of both', '卖b', 'a[卖b]了 卖book'],
    ['Korean, which has spaces', '바보', '[바보] 바보야'],
    ['Russian', 'кот', '[кот] который'],
  ])('mixed text: %s', (_, keyword, marked) => expectMarked([keyword], marked, { wholeWord: 'mixed' }));

  test("Go's rule wants a boundary even between ideographs", () =>
    expectMarked(['坏蛋'], '你是坏蛋吗 [坏蛋]。', { wholeWord: true }));

  test('isWordChar applies to every rule', async () => {
    const isWordChar = (codePoint) => codePoint !== 0x20;
    await expectMarked(['cat'], '[cat]-x x-cat', { wholeWord: 'prefix', isWordChar });
    await expectMarked(['cat'], 'cat-x x-[cat]', { wholeWord: 'suffix', isWordChar });
    await expectMarked(['cat'], 'cat-x 的[cat]', { wholeWord: 'mixed', isWordChar });
  });
});

describe('allowed phrases', () => {
  test.each([
    ['a match inside one is dropped', ['cunt'], ['Scunthorpe'], 'SCUNTHORPE [cunt]'],
    ['so is one that equals it', ['bad'], ['bad'], 'bad'],
    ['one that only overlaps it stays', ['bad apple'], ['not bad'], 'not [bad apple]'],
    ['so does one that needs two phrases to cover it', ['bc'], ['ab', 'cd'], 'a[bc]d'],
    ['they are dropped before the longest is chosen', ['abc', 'cde'], ['abcd'], 'ab[cde]'],
  ])('%s', async (_, keywords, phrases, marked) =>
    expectMarked(keywords, marked, { allow: await createMatcher(phrases) }),
  );

  test('the list keeps its own case policy', async () => {
    const allow = await createMatcher(['Dick Smith'], { caseSensitive: true });
    await expectMarked(['dick'], 'Dick Smith, [dick] smith', { allow });
  });

  test('every search takes them', async () => {
    const matcher = await createMatcher(['ass']);
    const options = { allow: await createMatcher(['class']) };
    const text = 'class ass';
    expect(matcher.contains('class', options)).toBe(false);
    expect(matcher.count(text, options)).toBe(1);
    expect(matcher.find(text, options)).toEqual(['ass']);
    expect(matcher.findSet('class', options)).toEqual([]);
    expect(matcher.findIndex(text, options)).toEqual(new Map([['ass', [6]]]));
    expect(matcher.findBatch([text, 'class'], options)).toEqual([['ass'], []]);
    expect(matcher.scan(text, options).matches).toHaveLength(1);
    expect(matcher.maskText(text, '*', options).text).toBe('class ***');
    expect(matcher.count(text, { allow: matcher })).toBe(0);
    expect(() => matcher.count(text, { allow: ['class'] })).toThrow(
      /allow must be a matcher or a dictionary/,
    );
  });
});

test('segments are the text, cut at its matches', async () => {
  const matcher = await createMatcher(['b', '<b>']);
  expect(matcher.segment('<B>x b')).toEqual([
    { text: '<B>', keyword: '<b>' },
    { text: 'x ', keyword: undefined },
    { text: 'b', keyword: 'b' },
  ]);
  expect(matcher.segment('')).toEqual([]);
  expect(matcher.segment('b'.repeat(5000))).toHaveLength(5000);
});

test("normalizeKeyword gives the name by which to look up a match's data", async () => {
  const entries = [' İstanbul\u3000', 'ΟΔΟΣ', 'ẞ'];
  for (const caseSensitive of [false, true]) {
    const byKeyword = new Map(entries.map((entry) => [normalizeKeyword(entry, { caseSensitive }), entry]));
    const matcher = await createMatcher(entries, { caseSensitive });
    expect(matcher.find(entries.join()).map((keyword) => byKeyword.get(keyword))).toEqual(entries);
  }
});
