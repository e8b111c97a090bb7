// Padding in a text, and size in a list.
import { describe, expect, test } from 'vitest';
import { createMatcher, foldCensored, moderationFolds, withFolds } from '../../dist/index.js';
import { PRESETS } from '../../dist/runtime/engine/presets.js';
import { FoldChoice } from '../../dist/runtime/folds/fold-choice.js';
import { SLICE_WORK } from '../../dist/support/pacer.js';
import { pipe } from './streaming.js';

const folded = async (keywords, folds = moderationFolds) => withFolds(await createMatcher(keywords), folds);
const searcher = await folded(['bad', '骗子', 'ガス', 'kill', 'aaa', 'darn', 'scam', 'c++']);

describe.each([61, 1024, 30_000])('%i units of padding hide nothing', (count) => {
  const pad = (filler) => filler.repeat(count);

  test.each([
    ['marks before a word', `so ${pad('\u0301')}bad`, 'bad'],
    ['tatweel before a word', `so ${pad('ـ')}bad`, 'bad'],
    ['marks inside', `ba${pad('\u0301')}d`, 'bad'],
    ['Thai marks inside', `ba${pad('\u0e31')}d`, 'bad'],
    ['marks after Chinese', `骗子${pad('\u0301')}x`, '骗子'],
    ['invisibles inside', `b${pad('\u200b')}ad`, 'bad'],
    ['invisibles before a voicing mark', `カ${pad('\u200b')}\u3099ス`, 'ガス'],
    ['copies of each letter', `${pad('b')}${pad('a')}${pad('d')}`, 'bad'],
    ['copies that may be either letter', `ki${pad('1')}ill`, 'kill'],
    ['copies with separators', `s.${pad('c.')}a.m`, 'scam'],
    ['a keyword that is one letter', pad('a'), 'aaa'],
    ['spaces', `b${pad(' ')}ad`, 'bad'],
    ['stops', `骗${pad('。')}子`, '骗子'],
    ['invisibles around a star', `d${pad('\u200b')}*${pad('\u200b')}rn`, 'darn'],
    ['invisibles before a symbol', `c${pad('\u200b')}++`, 'c++'],
    ['marks before a digit', `scam${pad('\u0301')}1`, 'scam'],
    ['the keyword itself', pad('scam'), 'scam'],
  ])('%s', (_, text, keyword) => {
    expect(searcher.findSet(`${text} ok`, { wholeWord: 'auto' })).toEqual([keyword]);
  });
});

test("marks after Chinese hide nothing from 'mixed'", () => {
  expect(searcher.contains(`骗子${'\u0301'.repeat(1024)}x`, { wholeWord: 'mixed' })).toBe(true);
});

test('a stream that would have to hold too much fails, and lets none of it out', async () => {
  const padding = Array(20).fill('\u200b'.repeat(1 << 16));
  expect(await pipe(['so ba', padding[0], 'd ok'], searcher.replaceStream('#'))).toBe('so # ok');
  let emitted = '';
  const reading = async () => {
    for await (const piece of ReadableStream.from(['so ba', ...padding, 'd']).pipeThrough(
      searcher.maskStream(),
    ))
      emitted += piece;
  };
  await expect(reading()).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
  expect(emitted).toBe('so ');
});

test('the censored fold adds nothing to a list', async () => {
  const keywords = Array.from({ length: 2000 }, (_, i) =>
    `${i.toString(26)}word`.replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]),
  );
  const less = await folded(
    keywords,
    moderationFolds.filter((fold) => fold !== foldCensored),
  );
  expect((await folded(keywords)).memoryBytes).toBe(less.memoryBytes);
});

test.each([
  ['keywords of 128 letters', Array.from({ length: 300 }, (_, i) => `${i}`.padStart(128, 'abcdefg')), 2],
  [
    'phrases that fold to 18 times their length',
    Array.from({ length: 20 }, (_, i) => `${'ﷺ'.repeat(127)}${i}`),
    100,
  ],
  ['one keyword that would fold to millions of letters', ['ﷺ'.repeat(200_000)], 30],
])('%s are folded in slices, at a cost in proportion to their size', (_, keywords, mostGrowth) => {
  const entries = keywords.map((keyword, i) => [i + 1, keyword, 0]);
  const steps = new FoldChoice(moderationFolds, false).compile(entries, PRESETS.balanced);
  let step = steps.next();
  for (; !step.done; step = steps.next())
    if (keywords.length > 1) expect(step.value).toBeLessThanOrEqual(SLICE_WORK);
  const units = keywords.join('').length;
  const bytes = step.value.reduce((sum, lexicon) => sum + lexicon.image.byteLength, 0);
  expect(bytes).toBeLessThan(units * 2 * mostGrowth + (1 << 20));
});

test('a keyword that is too long to fold is matched as written', async () => {
  const keyword = 'ﷺ'.repeat(4000);
  expect((await folded([keyword])).count(`a ${keyword}`)).toBe(1);
});

test('a small list beside one with a scanner of its own is searched with it', async () => {
  const many = Array.from({ length: 40_000 }, (_, i) => `w${(i * 2654435761).toString(36)}`);
  const large = await folded([...many, 'cunt', 'scam']);
  const allow = await folded(['scunthorpe']);
  expect(large.find('Ｓcunthorpe (unt 5c4m', { allow })).toEqual(['cunt', 'scam']);
  expect(large.find('scamscam scampi', { wholeWord: 'auto' })).toEqual(['scam', 'scam']);
});
