import { expect, test } from 'vitest';
import { createMatcher, moderationFolds, withFolds } from '../../dist/index.js';
import { foldsNamed } from '../../dist/runtime/folds/folds.js';
import { seededRandom } from '../support/naive.js';
import { importRelease, LAST_RELEASE } from '../support/release.js';
import { generate, generateAnchored, split } from './cases.js';
import { naiveFolds, naiveJoins } from './naive-folds.js';

const SEEDS = Number(process.env.ACOR_SEEDS ?? 300);

const FOLDS = [
  'compatibility',
  'accents',
  'invisibles',
  'look-alikes',
  'leet',
  'separators',
  'repeats',
  'censored',
];
const spansOf = (matches) => matches.map(({ keyword, start, end }) => `${keyword} ${start} ${end}`);

test('folded searches find what the documented meanings give, and no more', async () => {
  const WAYS = { a: 'a A 4 á a\u0301 а ａ', s: 's S $ 5 ｓ', t: 't T 7', i: 'i I 1 !', l: 'l L 1' };
  let disguised = 0;
  for (let seed = 1; seed <= SEEDS / 5; seed++) {
    const random = seededRandom(seed);
    const names = FOLDS.filter(() => random.below(seed % 2 ? 2 : 12));
    const word = () => random.list(2 + random.below(4), () => random.pick([...'aassttil'])).join('');
    const entries = random.list(4, () =>
      random.pick([
        { keyword: word() },
        { keyword: word() },
        { keyword: `${word()} ${word()}` },
        {
          keyword: word().replace(/./g, (each) => (random.below(2) ? each : each.toUpperCase())),
          caseSensitive: true,
        },
        { keyword: word(), folds: false },
      ]),
    );
    const letter = (each) =>
      random.below(3) ? each : random.pick([...(WAYS[each.toLowerCase()] ?? each).split(' '), '*']);
    const filler = () =>
      random.below(6) ? '' : random.pick([' ', '.', '-', '. ', "'", '\u200b', '...', '*', '.\n']);
    for (const entry of entries) {
      const searcher = await withFolds(await createMatcher([entry]), names.flatMap(foldsNamed));
      for (let trial = 0; trial < 25; trial++) {
        const spelled = [...entry.keyword].map(
          (each) => letter(each) + (random.below(8) ? '' : letter(each)) + filler(),
        );
        // Too short for a hash.
        const text = (
          random.pick(['', '', 'x', 'x ', 'a']) +
          spelled.join('') +
          random.pick(['', '', 'x', ' s'])
        ).slice(0, 19);
        for (const wholeWord of [false, 'auto']) {
          const found = searcher.findMatches(text, { wholeWord });
          const { spans, cores } = naiveFolds(entry, text, names, wholeWord);
          const where = JSON.stringify({ seed, entry, text, names, wholeWord });
          expect(
            found.filter(({ start, end }) => !spans.has(`${start} ${end}`)),
            where,
          ).toEqual([]);
          expect(
            cores.filter(([from, to]) => !found.some(({ start, end }) => start <= from && end >= to)),
            where,
          ).toEqual([]);
          disguised += Number(found.length > 0 && !text.includes(entry.keyword));
        }
      }
    }
  }
  expect(disguised).toBeGreaterThan(SEEDS * 2);
});

test('joins give the boundaries that are documented', async () => {
  const keywords = ['aba', 'bab', 'abab', 'bbb'];
  const searcher = await withFolds(await createMatcher(keywords), foldsNamed('joins'));
  const random = seededRandom(1);
  let joined = 0;
  for (let trial = 0; trial < SEEDS * 5; trial++) {
    const text = random
      .list(5, () => random.pick([...keywords, 'Aba', 'BAB', 'a', '1', ' ']))
      .join('')
      .slice(0, 19);
    const expected = naiveJoins(keywords, text);
    expect(spansOf(searcher.findMatches(text, { wholeWord: 'auto' })), text).toEqual(spansOf(expected));
    joined += expected.length;
  }
  expect(joined).toBeGreaterThan(SEEDS * 5);
});

test('0.1.0 finds the same, but for what has been corrected since', async () => {
  const release = await importRelease('index', LAST_RELEASE);
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS / 3; seed++) {
    const { random, folds, keywords, text: any } = seed % 3 ? generate(seed, false) : generateAnchored(seed);
    const wholeWord = random.pick([false, true, 'auto', 'mixed', 'prefix', 'suffix']);
    // No new disguise, no stop with a space, no escape, and no space that a match could cross from inside a word.
    let text = any
      .replace(/。。|[(#\u0e31ㅏ\u{e0041}]/gu, ' ')
      .replace(/([.!…])[\s\u200b]/g, '$1\n')
      .slice(-300);
    if (!wholeWord || wholeWord === 'suffix') text = text.replace(/\s/g, '-');
    if (/[\u3040-\ud7ff]/.test(text)) text = text.replace(/\d/g, '');
    const old = release.moderationFolds.filter(({ name }) => folds.some((fold) => fold.name === name));
    const before = await release.withFolds(await release.createMatcher(keywords), old);
    const now = await withFolds(
      await createMatcher(keywords),
      old.flatMap(({ name }) => foldsNamed(name)),
    );
    const [found, known] = [now, before].map((searcher) => searcher.findMatches(text, { wholeWord }));
    // A word that is spelled out may now have further copies, and a keyword with a star of its own takes one more.
    const isNew = ({ keyword, start, end }) =>
      /[*＊]/.test(keyword) || (!/[\p{L}\d]{2}/u.test(text.slice(start, end)) && end - start >= 7);
    expect(spansOf(found.filter((match) => !isNew(match))), `seed ${seed}`).toEqual(
      spansOf(known.filter((match) => !isNew(match))),
    );
    expect(spansOf(found), `seed ${seed}`).toEqual(expect.arrayContaining(spansOf(known)));
    matchCount += known.length;
  }
  expect(matchCount).toBeGreaterThan(SEEDS);
});

test('a stream gives what the whole text does, however long a letter is stretched', async () => {
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS / 3; seed++) {
    const { random, folds, keywords, text, options } =
      seed % 3 ? generate(seed, true) : generateAnchored(seed);
    const { caseSensitive, allow, ...rules } = options;
    const searcher = await withFolds(await createMatcher(keywords, { caseSensitive }), folds);
    const streamed = [];
    for await (const match of searcher.findStream(split(text, random), rules)) streamed.push(match);
    expect(JSON.stringify(streamed), `seed ${seed}`).toBe(JSON.stringify(searcher.findMatches(text, rules)));
    matchCount += streamed.length;
  }
  expect(matchCount).toBeGreaterThan(SEEDS);
});

test('more folds never lose a match', async () => {
  // The one thing that a fold may take away is a match of half a composed character. Joins see words as 'auto' does.
  const COMPOSING = /[\u3099ﾞﾟ\u1161\u11ab]/;
  let covered = 0;
  for (let seed = 1; seed <= SEEDS / 3; seed++) {
    const { random, keywords, text, options } = generate(seed, seed % 4 === 0);
    const matcher = await createMatcher(keywords, { caseSensitive: options.caseSensitive });
    const wholeWord = random.pick([false, true, 'auto', 'mixed', 'prefix', 'suffix']);
    const left = moderationFolds.filter(
      ({ name }) =>
        (name !== 'compatibility' || !COMPOSING.test(text + keywords)) &&
        (name !== 'joins' || wholeWord === 'auto'),
    );
    const folds = [];
    let before = new Uint8Array(text.length);
    for (let searcher = matcher; ; searcher = await withFolds(matcher, folds)) {
      const now = new Uint8Array(text.length);
      for (const { start, end } of searcher.findMatches(text, { wholeWord })) now.fill(1, start, end);
      const lost = before.findIndex((isCovered, at) => isCovered > now[at]);
      expect(lost, `seed ${seed}, ${wholeWord}, ${folds.map((fold) => fold.name)}`).toBe(-1);
      before = now;
      if (left.length === 0) break;
      for (let i = random.below(5); i >= 0; i--) folds.push(...left.splice(random.below(left.length), 1));
    }
    covered += Number(before.includes(1));
  }
  expect(covered).toBeGreaterThan(SEEDS / 6);
});
