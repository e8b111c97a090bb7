import { expect, test } from 'vitest';
import { createMatcher, moderationFolds, withFolds } from '../../dist/index.js';
import { readFixture } from '../support/fixtures.js';

const folded = async (keywords, names, options) =>
  withFolds(
    await createMatcher(keywords, options),
    moderationFolds.filter((fold) => names?.includes(fold.name) ?? true),
  );
const bracket = (searcher, marked, options) =>
  searcher.replaceText(marked.replace(/[[\]]/g, ''), (match) => `[${match.text}]`, options).text;

test.each(readFixture('reported-spellings.json'))(
  '$id',
  async ({ keywords, folds, wholeWord, text, want, mayStartEarlier }) => {
    const searcher = await folded(keywords, folds);
    const found = searcher.replaceText(text, '', { wholeWord }).matches.map((match) => match.text);
    expect(mayStartEarlier ? found.map((each, i) => each.slice(-want[i].length)) : found).toEqual(want);
  },
);

test.each([
  ['case', 'straße', '[STRASSE] [Straße] [STRAẞE]'],
  ['case', 'as', 'aß [aſ]'],
  ['typography', 'a "well-known" fact', '[a “well–known”\tfact] [a «well‑known»  fact]'],
  ['vowel-marks', 'שלום', '[שָׁלוֹם] [\ufb2aלום]'],
  ['kana', 'ガス', '[がす] かす'],
  ['han', '頭髮', '[头发] [頭发]'],
  ['emphasis', 'bad', '`[b`a~~d]~~ b.ad'],
  ['censored', 'darn', '[d*rn] [DA*N] *arn dar* d**n'],
  ['censored', 'bad', 'b*d'],
])('the %s fold finds %s', async (name, keyword, text) => {
  expect(bracket(await folded([keyword], [name]), text)).toBe(text);
});

test.each([
  [['shell', 'tit'], "she'll, isn't it? [s.h.e.l.l] [sh'ell] [s'h'e'l'l]"],
  [['spam', 'gift card'], '[s. p. a. m] a gift. Card games, a [gift-card]'],
  [["o'neil", 'st. louis'], '[O’Neil] in [St. Louis]'],
  [['aardvark'], `[${'a'.repeat(1023)}aardvark]`],
  [['spam', 'darn'], '[s!p!a!m] [sp@m] [$$pam] **[d*rn]** [d*a*r*n]'],
  [['c++', '13'], '[ｃ＋＋] [１３] ie'],
])('every fold together, on %j', async (keywords, text) => {
  expect(bracket(await folded(keywords), text, { wholeWord: 'auto' })).toBe(text);
});

test("folds honour an entry's rules", async () => {
  const searcher = await folded([
    { keyword: 'US', caseSensitive: true },
    { keyword: 'god', folds: false },
    { keyword: 'ass', wholeWord: false, except: ['class'] },
  ]);
  const text = '[US] [Ｕ.Ｓ] us u.s [GOD] good g0d cl4ss b[4ss]';
  expect(bracket(searcher, text, { wholeWord: 'auto' })).toBe(text);
});

test('a small matcher stays under 16 KB with its folds', async () => {
  const matcher = await createMatcher(
    Array.from({ length: 20 }, (_, i) => `keyword ${(i * 7919).toString(36)}`),
  );
  const searcher = await withFolds(matcher, moderationFolds.slice(0, 7));
  expect(searcher.count('k3yword 0')).toBe(1);
  expect(matcher.memoryBytes + searcher.memoryBytes).toBeLessThan(16_000);
});
