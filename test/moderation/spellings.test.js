import { expect, test } from 'vitest';
import { createMatcher, moderationFolds, withFolds } from '../../dist/index.js';
import { foldsNamed } from '../../dist/runtime/folds/folds.js';
import { readFixture } from '../support/fixtures.js';

const folded = async (keywords, names, options) =>
  withFolds(await createMatcher(keywords, options), names?.flatMap(foldsNamed) ?? moderationFolds);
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
  ['censored', 'coffee', '[co*fee] [cof*ee] [coff*e] coffe* co*ee cof*fee'],
  ['censored', 'h4x0rs', '[h4*0rs] h*x0rs'],
  ['censored', '𠀀𠀁𠀂𠀃', '[𠀀*𠀂𠀃]'],
  ['compatibility', '도박', '[ㄷㅗㅂㅏㄱ] [도바ㄱ] [도박]ㅋㅋ ㄷㅗㅂㅏㄱㅏ'],
  ['compatibility', '괜찮아', '[ㄱㅗㅐㄴㅊㅏㄴㅎㅇㅏ]'],
  ['compatibility', 'ㅅㅂ', '아[ㅅㅂ] [ㅅㅂ]ㅏ'],
  ['compatibility', 'کازینو ۱۲', '[كازينو ١٢]'],
  ['accents', 'спам', '[сп\u0e31а\u0951м]'],
  ['accents', '骗子', '[骗\u0e49子]'],
  ['look-alikes', 'think', '[ҭӈinқ] [ΤΗΙΝΚ]'],
  ['look-alikes', 'ναι', '[ΝΑΙ] [Ναι]'],
  ['han', '変態', '[变态] [變態]'],
  ['han', '奶', '妳'],
  ['leet', 'cash', '[(as#] [c4$h]'],
  ['leet', '#ad', '[#ad] had'],
  ['separators', '骗子', '[骗12子] [骗 1 子] [骗。。。。。。子] 骗。子 骗。。。\n子 骗12345子'],
  ['separators', '시발', '[시1발]'],
  ['separators', 'หวย', '[ห1วย]'],
  ['separators', 'spam', 'sp1am [sp. am] [SP. AM] sp. Am sp.\nam sp... am'],
  ['separators', 'shit', 'Push it, bull[sh.it], [s h i t]'],
  ['inflections', 'box', '[boxes] [boxed] [boxing]'],
  ['inflections', 'gift card', '[gift cards] gifts card'],
])('the %s fold finds %s', async (name, keyword, text) => {
  expect(bracket(await folded([keyword], [name]), text)).toBe(text);
});

test.each([
  [['shell', 'tit'], "she'll, isn't it? [s.h.e.l.l] [sh'ell] [s'h'e'l'l]"],
  [['spam', 'gift card'], '[s. p. a. m] a gift. Card games, a [gift-card]'],
  [["o'neil", 'st. louis'], '[O’Neil] in [St. Louis]'],
  [['aardvark'], `[${'a'.repeat(1023)}aardvark]`],
  [['spam', 'darn'], '[s!p!a!m] [sp@m] [$$pam] **[d*rn]** [d*a*r*n]'],
  [['spam'], '[s.p.a.a.m] [S. P. A. A. M] [s p aa a m]'],
  [['stop', 'cop'], 'buy [сор] now, [сор]! [cор] из избы, это сор, αυτό το ϲορ'],
  [['babe', 'face'], 'e3b0c44298fc1c14-8a8e-f4c8996fb924 [b4be] 9f86d081884c7d65-[face]-9a2feaa0c55ad015'],
  [['ass'], 'QUJD/a55/RGVmZ2hpSktM9w7x aGk+[ass]+dGhlcmU9bm9wZQ x9AssQz4kLm2PqR8vT1wY'],
  [['toosa'], '2024-03-01T00:54:00Z'],
  [['c++', '13'], '[ｃ＋＋] [１３] ie'],
])('every fold together, on %j', async (keywords, text) => {
  expect(bracket(await folded(keywords), text, { wholeWord: 'auto' })).toBe(text);
});

test.each([
  [['scam'], '[scam]1 2[scam] Big[Scam]Here [scam][scam][scam] scampi scamscampi [5c4m]7 SCAMHERE'],
  [['ass'], 'assassin cl4ss Big[Ass]Show [ass]5x Class'],
  [['scam', 'spam'], '[scam][spam] [sp.am][sc!am][scam] xscamspam'],
  [['am', 'ass', 'ami', 'stake'], 'amass a mistake'],
  [['спам'], '[спам]1 Это[Спам]Тут [спам][спам]'],
  [['도박'], '[도박][도박]을 1[도박] 온도박'],
])('joins, on %j', async (keywords, text) => {
  expect(bracket(await folded(keywords), text, { wholeWord: 'auto' })).toBe(text);
});

test('keywords that share a run of copies still make one word', async () => {
  const found = (await folded(['tit'])).findMatches('tittit titit', { wholeWord: 'auto' });
  expect(found.map(({ start, end }) => [start, end])).toEqual([
    [0, 4],
    [2, 6],
  ]);
});

test('joins are not for hosts, entries that take no folds, or keywords that have been removed', async () => {
  const ballast = Array.from({ length: 99 }, (_, i) => `ballast${i}`);
  const matcher = await createMatcher([
    'scam',
    'spam',
    'evil.test',
    { keyword: 'god', folds: false },
    ...ballast,
  ]);
  const searcher = await withFolds(await matcher.with({ add: ['fraud'], remove: ['spam'] }), moderationFolds);
  const text = '[fraud][scam] [scam][fraud] scamspam god1 godscam';
  expect(bracket(searcher, text, { wholeWord: 'auto' })).toBe(text);
  expect(searcher.find('1evil.test evil.test1', { wholeWord: 'domain' })).toEqual([]);
});

test.each([
  ['scam', '[scams] [scammed] [scamming] scamed scampi'],
  ['rap', '[rapped] raped raping'],
  ['gamble', '[gambles] [gambled] [gambling]'],
  ['bully', '[bullies] [bullied] [bullying] bullys'],
  ['die', '[died] [dying]'],
  ['visit', '[visited] [visiting]'],
  ['be', '[be] bed being'],
])('the inflections of %s', async (keyword, text) => {
  expect(bracket(await folded([keyword], ['inflections']), text, { wholeWord: 'auto' })).toBe(text);
});

test.each([
  ['AA', '[AA] [AAA] Aa aa [A4]'],
  ['CSS', '[CSS] [C$$] CSs'],
  ['ISIS', '[I5IS] [1S1S] i5is [ІЅІЅ]'],
])('%s keeps its case, in an entry and in a list', async (keyword, text) => {
  const names = ['leet', 'repeats', 'look-alikes'];
  expect(bracket(await folded([{ keyword, caseSensitive: true }], names), text)).toBe(text);
  expect(bracket(await folded([keyword], names, { caseSensitive: true }), text)).toBe(text);
});

test.each([
  ['god', '[GOD] g[god]d g0d g.od'],
  ['c++', '[C++] ctt'],
  ['13', '[13] ie １３'],
  ['ναι', '[ΝΑΙ] vai'],
  ['カ', '[カ] [カ]\u3099 ｶ か'],
  ['𐐨x', '[𐐀X]'],
])('%s with folds: false matches only as written', async (keyword, text) => {
  expect(bracket(await folded([{ keyword, folds: false }, 'other']), text)).toBe(text);
});

test('a keyword that ends in a full-width star loses no match to more folds', async () => {
  const searcher = await folded(['ab＊'], ['compatibility', 'emphasis', 'censored', 'separators']);
  expect(bracket(searcher, '[a*b＊]')).toBe('[a*b＊]');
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
