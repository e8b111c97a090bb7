import { expect, test } from 'vitest';
import { combine, createMatcherSync, loadMatcherSync } from '../../dist/index.js';
import { naiveMatches, seededRandom } from '../support/naive.js';

const SEEDS = Number(process.env.ACOR_SEEDS ?? 400);
const ALPHABETS = [
  'aAb ',
  'aAbB .-_',
  'aA1 .-中사기',
  ['a', 'É', 'é', ' ', '\u0301', '\ufe0f', '❤', '𐐀', '𐐨'],
].map((each) => [...each]);
const RULES = [false, true, 'auto', 'domain', 'prefix', 'suffix', 'mixed'];

function generate(seed) {
  const random = seededRandom(seed);
  const letters = random.pick(ALPHABETS);
  const sometimes = (oneIn, make) => (random.below(oneIn) ? undefined : make());
  const word = (longest) =>
    random
      .word(letters, 1 + random.below(longest))
      .replace(/[. ]+$/, '')
      .trim() || 'a';
  // The other spellings of a host, a final dot among them, have tests of their own.
  const boundaries = letters.includes('É') ? RULES.filter((rule) => rule !== 'domain') : RULES;
  const hasRules = random.below(4) > 0;
  const entry = () => {
    const keyword = word(random.pick([2, 3, 5, 20]));
    if (random.below(3) === 0) return keyword;
    const rules = {
      wholeWord: sometimes(3, () => random.pick(boundaries)),
      caseSensitive: sometimes(3, () => true),
      except: sometimes(3, () =>
        random.list(2, () => random.word(letters, random.below(3)) + keyword + word(2)),
      ),
    };
    return { keyword, ...(hasRules && rules), data: sometimes(2, () => ({ level: random.below(3) })) };
  };
  const lists = random.list(random.pick([1, 1, 2, 3]), () => random.list(random.below(12), entry));
  const known = lists.flat().flatMap((each) => [each.keyword ?? each, ...(each.except ?? [])]);
  const padding = 'q '.repeat(random.pick([0, 0, 2048 - random.below(40)]));
  return {
    random,
    lists,
    text:
      padding +
      random
        .list(random.pick([3, 80]), () => (random.below(2) && random.pick(known)) || random.word(letters, 2))
        .join(''),
    options: {
      caseSensitive: random.below(5) === 0,
      wholeWord: random.pick(boundaries),
      offsets: random.pick(['utf16', 'codePoint', 'utf8']),
      allow: sometimes(3, () => random.list(2, entry)),
      where: sometimes(3, () => (each) => each.data?.level !== 1),
    },
  };
}

function* split(whole, random) {
  const most = random.pick([2, 25, 5000]);
  for (
    let at = 0, size = random.pick([0, 4000]);
    at < whole.length;
    at += size, size = random.below(most + 1)
  ) {
    yield whole.slice(at, at + size);
  }
}

test('entries and layers agree with a naive matcher, on texts, bytes, files and streams', async () => {
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { random, lists, text, options } = generate(seed);
    const { caseSensitive, ...rules } = options;
    const build = async (list) => {
      const matcher = createMatcherSync(list, { caseSensitive });
      return seed % 4 ? matcher : loadMatcherSync(await matcher.toBytes({ keywordsOnly: seed % 8 === 0 }));
    };
    const areLayers = lists.length > 1;
    const layers = await Promise.all(lists.map(build));
    const searcher = areLayers ? combine(layers) : layers[0];
    const given = { ...rules, allow: options.allow && (await build(options.allow)) };
    const naive = (more) =>
      naiveMatches(areLayers ? lists : lists[0], text, { ...options, areLayers, ...more });
    const agree = (actual, expected) =>
      expect(JSON.stringify(actual), `seed ${seed}`).toBe(JSON.stringify(expected));

    const kind = random.pick(['overlapping', 'leftmost-longest']);
    const expected = naive({ kind });
    matchCount += expected.length;
    const source = seed % 2 ? text : Buffer.from(text);
    agree(searcher.findMatches(source, { ...given, kind }), expected);
    agree(searcher.contains(source, given), expected.length > 0);
    agree(
      [...searcher.findSpans(source, { ...given, kind })].map((value, i) =>
        i % 3 === 2 ? searcher.entryOf(value).keyword : value,
      ),
      expected.flatMap(({ start, end, keyword }) => [start, end, keyword]),
    );
    const streamed = [];
    for await (const match of searcher.findStream(split(source, random), { ...given, kind }))
      streamed.push(match);
    agree(streamed, expected);

    const overlaps = random.pick(['leftmost-longest', 'merge']);
    const label = (match) => JSON.stringify(match);
    const rewritten = searcher.replaceText(source, label, { ...given, overlaps, maxMatches: Infinity });
    agree(
      rewritten.matches.map(({ text, byteStart, byteEnd, ...match }) => match),
      naive({ overlaps }),
    );
    const rewriter = searcher.rewriter(label, { ...given, overlaps });
    for (let round = 0; round < 2; round++) {
      agree(
        [...split(text, random)].map((piece) => rewriter.push(piece)).join('') + rewriter.flush(),
        rewritten.text,
      );
    }
  }
  expect(matchCount).toBeGreaterThan(SEEDS * 5);
});
