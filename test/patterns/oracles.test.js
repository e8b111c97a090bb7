import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/naive.js';
import { byEnd, compile, matchesInV8, SEEDS, search } from './helpers.js';
import { acceptedPatterns, randomText } from './random.js';

/** `expect` is slow, so it is called only to show a difference. */
function compare(found, wanted, context) {
  if (String(found) !== String(wanted)) expect(found, JSON.stringify(context)).toEqual(wanted);
}

test('random patterns match as in V8, whole and at every cut of a stream', () => {
  let matchCount = 0;
  for (let seed = 0; seed < SEEDS * 0.7; seed++) {
    const random = seededRandom(seed + 1);
    const patterns = acceptedPatterns(random, 1 + random.below(4), true);
    const set = compile(patterns);
    for (let i = 0; i < 6; i++) {
      const text = randomText(random, 12, true);
      const wanted = matchesInV8(patterns, text);
      const characters = [...text];
      matchCount += wanted.length;
      compare(search(set, [text]), wanted, { seed, patterns, text });
      compare(search(set, [...characters, '']), wanted, { seed, patterns, characters });
      compare(search(set, [text], { step: 1 + random.below(5) }), wanted, {
        seed,
        patterns,
        text,
        inSteps: true,
      });
      for (let cut = 0; cut <= characters.length; cut++) {
        const pieces = [characters.slice(0, cut).join(''), characters.slice(cut).join('')];
        compare(search(set, pieces), wanted, { seed, patterns, pieces });
      }
    }
  }
  expect(matchCount).toBeGreaterThan(2000);
});

function matchesInRe2(patterns, text) {
  const matches = [];
  for (const [i, { source, ignoresCase, flags }] of patterns.entries()) {
    const inline = flags + (ignoresCase ? 'i' : '');
    const matcher = RE2JS.compile(inline ? `(?${inline})${source}` : source).matcher(text);
    while (matcher.find()) matches.push([matcher.start(), matcher.end(), i + 1]);
  }
  return matches.sort(byEnd);
}

test('random patterns match as in re2js, on texts of several windows', () => {
  let matchCount = 0;
  for (let seed = 0; seed < SEEDS / 60; seed++) {
    const random = seededRandom(seed + 1e6);
    const patterns = acceptedPatterns(random, 6, false);
    const text = randomText(random, 16_000, false);
    const wanted = matchesInRe2(patterns, text);
    const set = compile(patterns);
    const pieces = text.match(new RegExp(`.{1,${1 + random.below(700)}}`, 'gsu')) ?? [''];
    const units = Uint16Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
    matchCount += wanted.length;
    for (const form of [[text], [units], pieces]) compare(search(set, form), wanted, { seed, patterns });
  }
  expect(matchCount).toBeGreaterThan(2000);
});

test('look-arounds and groups that reach across windows match as in V8', () => {
  let matchCount = 0;
  for (let seed = 0; seed < SEEDS / 25; seed++) {
    const random = seededRandom(seed + 3e6);
    // With no endless repeat, V8 is quick on a long text.
    const patterns = acceptedPatterns(random, 12, true).filter(({ source }) => !/[*+]|,}/.test(source));
    const text = randomText(random, 6000, true);
    const wanted = matchesInV8(patterns, text);
    const set = compile(patterns);
    matchCount += wanted.length;
    for (const step of [Infinity, 1 + random.below(300)])
      compare(search(set, [text], { step }), wanted, { seed, patterns });
  }
  expect(matchCount).toBeGreaterThan(2000);
});

test('literals with gaps before and between them match as in V8', () => {
  const words = ['quartz', 'jinx', 'quiz😀', 'Zq!', 'jinxquartz'];
  const gaps = ['', '.{0,40}', '[^;]{1,300}?', '.*', '\\w*', '[\\w😀]{0,5}', '[a ]{2}', '\\W+'];
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS / 10; seed++) {
    const { below, pick, list, word } = seededRandom(seed + 4e6);
    const literal = () => `(?:${list(1 + below(2), () => pick(words)).join('|')})`;
    const patterns = list(4, () => pick(gaps) + literal() + pick(gaps) + pick(['', literal(), literal()]));
    const filler = [...list(1 + below(40), () => pick(['a', 'bc ', ' ', '😀'])), ';', '\n', 'qu'];
    const text = word([...filler, ...filler, ...list(2, () => pick(words))], below(4000));
    const wanted = matchesInV8(patterns, text);
    const set = compile(patterns);
    const pieces = text.match(new RegExp(`.{1,${1 + below(20) ** 2}}`, 'gsu')) ?? [''];
    matchCount += wanted.length;
    compare(search(set, pieces), wanted, { seed, patterns });
    for (const step of [Infinity, 1 + below(500)])
      compare(search(set, [text], { step }), wanted, { seed, patterns });
  }
  expect(matchCount).toBeGreaterThan(1000);
});

test('runs of every length pass their gate, wherever they lie in its blocks', () => {
  const { below, list } = seededRandom(1);
  const text = list(1500, () => '7'.repeat(below(45)) + 'x'.repeat(1 + below(3))).join('');
  for (let length = 1; length <= 40; length++) {
    const patterns = [`\\d{${length}}`];
    compare(search(compile(patterns), [text]), matchesInV8(patterns, text), patterns);
  }
});
