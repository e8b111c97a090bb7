import { expect, test } from 'vitest';
import { createMatcher, withFolds } from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';
import { naiveMatches, seededRandom } from '../support/naive.js';
import { naiveFolds } from './naive-folds.js';
import { pipe } from './streaming.js';

const SEEDS = Number(process.env.ACOR_SEEDS ?? 300);

/** Each group is ways to write one letter. */
const SCRIPTS = [
  ['a A 4 @ á a\u0301 а ａ 𝐚', 's S $ 5 ſ ｓ', 't 7 + ﬆ'],
  ['i I ! 1 í', 'l L 1 | ｌ', 'f ﬁ ﬂ ﬀ'],
  ['b B в', 'b', 'o 0 ø Ο 🅾'],
  ['か ｶ カ', 'が か\u3099 ｶﾞ ガ', '\u3099 ﾟ は'],
  ['하 \u1112\u1161', '한 하\u11ab \u1112\u1161\u11ab', 'ㅎ \u11ab'],
  ['𐐀 𐐨', '𠀀 😀', 'x × 中'],
].map((groups) => groups.map((group) => group.split(' ')));
const FILLERS = [' ', ' ', '.', '-', '_', ' - ', '.....', '\u200b', '\ufe0f', '\u0301', '…', '\u{e0041}'];

function generate(seed) {
  const random = seededRandom(seed);
  const script = random.pick(SCRIPTS);
  const folds = ALL_FOLDS.filter(() => random.below(seed % 3 === 0 ? 2 : 9));
  const longest = random.pick([2, 3, 4, 6, 24]);
  const words = random.list(1 + random.below(8), () =>
    random.list(1 + random.below(longest), () => random.pick(script)),
  );
  const spell = (word, oneIn) =>
    word
      .map((ways) => {
        const letter = random.below(oneIn) ? ways[0] : random.pick(ways);
        const copies = random.below(oneIn * 3) ? letter : letter.repeat(2 + random.below(2));
        return copies + (random.below(oneIn * 2) ? '' : random.pick(FILLERS));
      })
      .join('');
  const pieces = [
    () => spell(random.pick(words), 2),
    () => spell(random.pick(words), 9),
    () => spell(random.pick(words).slice(1), 3),
    () => random.pick([...FILLERS, 'q', '\ud801', '\udc00']),
    () => (random.below(12) ? ' ' : random.pick([...FILLERS, script[0][0]]).repeat(1020 + random.below(6))),
  ];
  const padding = 'q '.repeat(random.pick([0, 0, 2048 - random.below(40)]));
  return {
    random,
    folds,
    keywords: words.flatMap((word) => [spell(word, 12), spell(word, 5)]),
    text: padding + random.list(random.pick([4, 40, 60]), () => random.pick(pieces)()).join(''),
    options: {
      caseSensitive: random.below(4) === 0,
      kind: random.pick(['overlapping', 'leftmost-longest']),
      wholeWord: random.pick([false, false, true, 'prefix', 'suffix']),
      offsets: random.pick(['utf16', 'codePoint', 'utf8']),
      allow: random.below(3) ? undefined : [spell([...random.pick(words), random.pick(script)], 12)],
    },
  };
}

/** Cuts anywhere, inside a code point too, and finely after the padding. */
function* split(whole, random) {
  const most = random.pick([whole.length > 5000 ? 60 : 2, 25, 5000]);
  for (
    let at = 0, size = random.pick([0, 4000]);
    at < whole.length;
    at += size, size = random.below(most + 1)
  ) {
    yield whole.slice(at, at + size);
  }
}

test('folded searches agree with a naive matcher, on whole texts, bytes and streams', async () => {
  let disguised = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { random, folds, keywords, text, options } = generate(seed);
    const { caseSensitive, ...rules } = options;
    const preset = random.pick(['balanced', 'memory-efficient']);
    const build = async (list) => withFolds(await createMatcher(list, { caseSensitive, preset }), folds);
    const searcher = await build(keywords);
    const given = { ...rules, allow: options.allow && (await build(options.allow)) };
    const { occurrences, isWordChar } = naiveFolds(folds, caseSensitive);
    const naive = (source, more) =>
      naiveMatches(keywords, source, { ...options, isWordChar, ...more }, occurrences);
    const agree = (actual, expected) =>
      expect(JSON.stringify(actual), `seed ${seed}`).toBe(JSON.stringify(expected));

    const expected = naive(text);
    agree(searcher.findMatches(text, given), expected);
    agree(
      [searcher.count(text, given), searcher.contains(text, given)],
      [expected.length, expected.length > 0],
    );
    const bytes = Buffer.from(text);
    const [whole, wanted] = seed % 2 ? [text, expected] : [bytes, naive(bytes.toString())];
    const streamed = [];
    for await (const match of searcher.findStream(split(whole, random), given)) streamed.push(match);
    agree(streamed, wanted);

    const label = (match) => `<${Object.values(match)}>`;
    const rewritten = searcher.replaceText(text, label, {
      ...given,
      maxMatches: Infinity,
      maxCandidates: Infinity,
    });
    agree(
      rewritten.matches.map(({ keyword, start, end }) => ({ keyword, start, end })),
      naive(text, { kind: 'leftmost-longest' }),
    );
    agree(await pipe(split(text, random), searcher.replaceStream(label, given)), rewritten.text);
    disguised += rewritten.matches.filter((match) => match.text.toLowerCase() !== match.keyword).length;
  }
  expect(disguised).toBeGreaterThan(SEEDS * 2);
});

test('folds keep every whole word that is found without them', async () => {
  const random = seededRandom(1);
  const letters = [...'aassilIé1$Ж中'];
  let kept = 0;
  for (let round = 0; round < 128; round++) {
    const keywords = random.list(30, () => random.word(letters, 1 + random.below(4)));
    const text = random
      .list(300, () => random.pick(keywords) + random.pick([' ', ', ', '!', '', '\n']))
      .join('');
    const matcher = await createMatcher(keywords);
    const folds = ALL_FOLDS.filter((_, i) => round & (1 << i));
    const found = (await withFolds(matcher, folds)).findMatches(text, { wholeWord: true });
    const missed = matcher.findMatches(text, { wholeWord: true }).filter(({ keyword, start, end }) => {
      kept++;
      // A `$` is no word character, so a word that begins or ends with one can be part of a longer run.
      if (/^\$|\$$/.test(keyword)) return false;
      return !found.some((match) => match.keyword === keyword && match.start === start && match.end === end);
    });
    expect(missed, folds.map((fold) => fold.name).join()).toEqual([]);
  }
  expect(kept).toBeGreaterThan(10_000);
});
