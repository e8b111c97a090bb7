// Results that depend on two features at once.
import { expect, test } from 'vitest';
import {
  combine,
  createMatcher,
  foldInvisibles,
  foldLeet,
  moderationFolds,
  withFolds,
} from '../../dist/index.js';

const codeOf = (code) => expect.objectContaining({ code });

test("one entry's rule does not make the others' occurrences inside words count as work", async () => {
  const filter = await withFolds(
    await createMatcher(['ass', { keyword: 'US', caseSensitive: true }, { keyword: 'q', wholeWord: false }]),
    moderationFolds,
  );
  expect(filter.maskText('the class passed '.repeat(55_000), '*', { wholeWord: 'auto' }).matches).toEqual([]);
});

test("a folded layer leaves the other layers' word characters as they are", async () => {
  const both = combine([
    await withFolds(await createMatcher(['other']), [foldInvisibles]),
    await createMatcher(['bad']),
  ]);
  expect(both.find('bad\u034fge', { wholeWord: 'auto' })).toEqual([]);
});

test('folds add to those that a searcher, or a layer, has', async () => {
  const [spam, eggs] = [await createMatcher(['spam']), await createMatcher(['eggs'])];
  const both = await withFolds(combine([await withFolds(spam, [foldLeet]), eggs]), [foldInvisibles]);
  expect(both.find('sp4\u200bm 3ggs eg\u200bgs')).toEqual(['spam', 'eggs']);
});

test("a caller's word characters decide an entry's own boundary under folds", async () => {
  const filter = await withFolds(await createMatcher([{ keyword: 'cat', wholeWord: true }]), [foldLeet]);
  expect(filter.find('xcatx', { isWordChar: (codePoint) => codePoint !== 0x78 })).toEqual(['cat']);
});

test('folded phrases count for matches that are not folded', async () => {
  const patterns = await createMatcher([{ pattern: 'ab\\d+', near: { any: ['card'] } }], {
    policy: { folds: ['leet'], allow: ['card ab1'] },
  });
  expect(['c4rd ab2', 'c4rd ab1', 'ab2'].map((text) => patterns.contains(text))).toEqual([
    true,
    false,
    false,
  ]);
  const allow = await withFolds(await createMatcher(['spam folder']), [foldLeet]);
  expect((await createMatcher(['spam'])).contains('spam f0lder', { allow })).toBe(false);
});

test('every search honours a limit that it is given', async () => {
  const matcher = await createMatcher(['a']);
  for (const method of ['find', 'findMatches', 'findSpans', 'findSet', 'findIndex', 'count', 'segment']) {
    expect(() => matcher[method]('aaa', { maxMatches: 2 })).toThrow(codeOf('MATCH_LIMIT'));
    expect(() => matcher[method]('aaa', { maxCandidates: 2 })).toThrow(codeOf('WORK_LIMIT'));
    expect(() => matcher[method]('aé', { maxInputBytes: 2 })).toThrow(codeOf('INPUT_LIMIT'));
  }
  expect(matcher.find('aa', { maxMatches: 2 })).toEqual(['a', 'a']);
  expect(matcher.contains('aaa', { maxMatches: 2 })).toBe(true);
  await expect(matcher.findParallel('aaa', { maxMatches: 2 })).rejects.toEqual(codeOf('MATCH_LIMIT'));
  for (const [limit, code] of Object.entries({
    maxMatches: 'MATCH_LIMIT',
    maxInputBytes: 'INPUT_LIMIT',
    maxOutputBytes: 'OUTPUT_LIMIT',
  })) {
    const rewriter = matcher.rewriter('#', { [limit]: 2 });
    expect(rewriter.push('aa')).toBe('##');
    expect(() => rewriter.push('a')).toThrow(codeOf(code));
  }
});

test('an entry has one id, under any folds and beside any allowed phrases', async () => {
  const matcher = await createMatcher([
    { keyword: 'US', caseSensitive: true },
    { keyword: 'Us', caseSensitive: true },
    'us',
    /u\d/,
  ]);
  const text = 'US Us u1';
  const spans = [...matcher.findSpans(text)];
  expect([
    ...(await withFolds(matcher, [foldInvisibles])).findSpans(text, { allow: await createMatcher(['none']) }),
  ]).toEqual(spans);
  expect(spans.filter((_, i) => i % 3 === 2).map((id) => matcher.entryOf(id).keyword)).toEqual([
    'US',
    'us',
    'Us',
    'us',
    'u\\d',
  ]);
});

test('each of thousands of spellings of one keyword is an entry', async () => {
  const spelling = (bits) =>
    [...'abcdefghijklm'].map((each, i) => (bits & (1 << i) ? each.toUpperCase() : each)).join('');
  const spellings = Array.from({ length: 8000 }, (_, i) => spelling(i));
  const matcher = await createMatcher(spellings.map((keyword) => ({ keyword, caseSensitive: true })));
  expect(matcher.find([...spellings, spelling(8191)].join(' '))).toEqual(spellings);
});

test('a pattern is known by its source and flags, and is given back as it can be given again', async () => {
  const matcher = await createMatcher([/a.b/, /a.b/g, /a.b/i, { pattern: 'a.b' }, /a.b/s, ' A.B ']);
  expect([...matcher.entries()]).toEqual([
    { keyword: 'a.b' },
    { pattern: 'a.b' },
    { pattern: 'a.b', caseSensitive: true },
    { pattern: 'a.b', flags: 's', caseSensitive: true },
  ]);
  expect([matcher.size, [...matcher.keywords()]]).toEqual([4, ['a.b']]);
  const again = await createMatcher(JSON.parse(JSON.stringify([...matcher.entries()])));
  expect(again.findMatches('A-B a\nb').map(({ start, isPattern }) => [start, isPattern])).toEqual([
    [0, true],
    [4, true],
  ]);
  await expect(createMatcher([/a/y])).rejects.toEqual(codeOf('INVALID_KEYWORD'));
  await expect(createMatcher([/a/, 'b', ' '])).rejects.toMatchObject({ index: 2 });
});
