import { describe, expect, test } from 'vitest';
import { createMatcher, normalizeKeyword } from '../../dist/index.js';
import { ENGINE_PATHS, isBallast } from '../support/engine-paths.js';
import { naiveMatches, seededRandom } from '../support/naive.js';

const ALPHABETS = [
  ['a', 'b'],
  ['a', 'a', 'a', 'a', 'a', 'a', 'a', 'b'],
  ['a', 'B', 'c', '-', '\0'],
  [...'abcdefghijklmnopqrstuvwxyzABC.'],
  ['a', 'İ', 'K', 'k', 'Σ', 'σ', 'Ж', '_'],
  ['한', '글', '中', 'あ', 'a', '!', '\uffff'],
  ['😀', '𐐀', '𐐨', '𠮷', 'x'],
];
const STRAYS = [' ', ' ', '\n', '\ud801', '\udc00', '\ud83d', 'q'];

/** Keywords that overlap each other, short and deep, and a text that is made of their pieces. */
function generate(seed) {
  const random = seededRandom(seed);
  const letters = random.pick(ALPHABETS);
  const shortest = random.pick([1, 1, 2, 3, 5, 8, 14, 17]);
  const spread = random.pick([2, 5, 12, 40]);
  const stem = random.list(80, () => random.pick(letters));
  const keyword = () => {
    const length = shortest + random.below(spread);
    const from = random.below(20);
    return random.below(2) ? stem.slice(from, from + length).join('') : random.word(letters, length);
  };
  const keywords = random.list(1 + random.below(random.pick([3, 12, 60])), keyword);
  const allow = random.list(
    3,
    () => random.word(letters, random.below(2)) + random.pick(keywords) + random.pick(letters),
  );
  const pieces = [
    () => random.pick(keywords),
    () => random.pick(keywords).toUpperCase(),
    () => random.pick(keywords).slice(0, -1),
    () => random.pick(allow),
    () => stem.slice(random.below(20), random.below(80)).join(''),
    () => random.word(letters, random.below(9)),
    () => random.pick(STRAYS),
    () => ' '.repeat(random.below(8) ? 1 : random.below(300)),
  ];
  // The padding puts the interesting part across the edge of the first window.
  const padding = '.'.repeat(random.pick([0, 0, 4096 - random.below(200)]));
  const text = padding + random.list(random.pick([3, 30, 30, 400]), () => random.pick(pieces)()).join('');
  const options = {
    caseSensitive: random.below(4) === 0,
    kind: random.pick(['overlapping', 'leftmost-longest']),
    wholeWord: random.pick([false, false, true, 'prefix', 'suffix', 'mixed']),
    offsets: random.pick(['utf16', 'codePoint', 'utf8']),
    allow: random.below(3) === 0 ? allow : undefined,
  };
  return { random, keywords, text, options };
}

function cut(random, whole) {
  const most = random.pick([whole.length > 600 ? 40 : 2, 30, 6000]);
  const chunks = [];
  for (let at = 0; at < whole.length; at += chunks.at(-1).length)
    chunks.push(whole.slice(at, at + random.below(most + 1)));
  return chunks;
}

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Far quicker than toEqual on long lists, which is used only to show a difference. */
function expectSame(actual, expected, seed) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual, `seed ${seed}`).toEqual(expected);
}

const SEEDS = Number(process.env.ACOR_SEEDS ?? 200);

describe.each(Object.entries(ENGINE_PATHS))('%s agrees with a naive matcher', (_, build) => {
  test('on whole texts, bytes and streams', async () => {
    let matchCount = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const { random, keywords, text, options } = generate(seed);
      const { caseSensitive, ...rules } = options;
      const matcher = await build(keywords, { caseSensitive });
      const given = {
        ...rules,
        allow: options.allow && (await createMatcher(options.allow, { caseSensitive })),
      };
      expectSame(matcher.findMatches(text), naiveMatches(keywords, text, { caseSensitive }), seed);

      const expected = naiveMatches(keywords, text, options);
      const bytes = Buffer.from(text);
      matchCount += expected.length;
      expectSame(matcher.findMatches(text, given), expected, seed);
      expectSame(matcher.findMatches(bytes, given), expected, seed);
      expectSame(
        [matcher.count(text, given), matcher.contains(text, given)],
        [expected.length, expected.length > 0],
        seed,
      );
      expectSame(
        await collect(matcher.findStream(cut(random, random.pick([text, bytes])), given)),
        expected,
        seed,
      );

      const rewriting = { ...given, maxMatches: Infinity, maxCandidates: Infinity };
      const label = (match) => `<${Object.values(match)}>`;
      const whole = matcher.replaceText(text, label, rewriting);
      const chosen = naiveMatches(keywords, text, { ...options, kind: 'leftmost-longest' });
      expectSame(
        whole.matches.map(({ keyword, start, end }) => ({ keyword, start, end })),
        chosen,
        seed,
      );
      const streamed = ReadableStream.from(cut(random, text)).pipeThrough(
        matcher.replaceStream(label, given),
      );
      expectSame((await collect(streamed)).join(''), whole.text, seed);

      const listed = [...matcher.keywords()].filter((keyword) => !isBallast(keyword));
      const normalized = new Set(keywords.map((keyword) => normalizeKeyword(keyword, { caseSensitive })));
      expectSame(listed.sort(), [...normalized].sort(), seed);
    }
    expect(matchCount).toBeGreaterThan(SEEDS * 20);
  });
});

/** Runs of a short pattern, now and then broken, and keywords that follow a run for a while. */
function generateRuns(seed) {
  const random = seededRandom(seed);
  const letters = random.pick(ALPHABETS);
  const patterns = random.list(2, () => random.list(1 + random.below(6), () => random.pick(letters)));
  const run = (length) => {
    const [pattern, from] = [random.pick(patterns), random.below(6)];
    return Array.from({ length }, (_, i) => pattern[(from + i) % pattern.length]).join('');
  };
  const endings = random.pick([['!'], ['!', '?', ''], [...letters, '!']]);
  const longest = random.pick([12, 24, 70]);
  const keywords = random.list(80, () => run(1 + random.below(longest)) + random.pick(endings));
  const text = random
    .list(6, () => run(random.below(random.pick([40, 3000]))) + random.pick(endings))
    .join('');
  return { random, keywords, text };
}

test.each(Object.entries(ENGINE_PATHS))(
  '%s agrees with a naive matcher on repetitive text',
  async (_, build) => {
    let matchCount = 0;
    for (let seed = 1; seed <= SEEDS / 4; seed++) {
      const { random, keywords, text } = generateRuns(seed);
      const matcher = await build(keywords, {});
      const expected = naiveMatches(keywords, text);
      matchCount += expected.length;
      expectSame(matcher.findMatches(text), expected, seed);
      expectSame(await collect(matcher.findStream(cut(random, text))), expected, seed);
    }
    expect(matchCount).toBeGreaterThan(SEEDS * 20);
  },
);

test.each([
  ['a wide alphabet', Array.from({ length: 3000 }, (_, i) => String.fromCharCode(0x4e00 + i * 5)), 1, 4],
  ['a narrow alphabet', [...'acgt'], 6, 24],
])('a large dictionary over %s agrees with a naive matcher', async (_, letters, shortest, spread) => {
  const random = seededRandom(7);
  const keywords = random.list(20_000, () => random.word(letters, shortest + random.below(spread)));
  const text = random.list(1500, () => random.pick(keywords).slice(random.below(2))).join('');
  const expected = naiveMatches(keywords, text);
  expect(expected.length).toBeGreaterThan(1000);
  for (const preset of ['speed', 'balanced', 'memory-efficient']) {
    expectSame((await createMatcher(keywords, { preset })).findMatches(text), expected, preset);
  }
});
