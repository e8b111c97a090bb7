// The prefilter's shortcuts: the filter for tiny keywords, and passes that skip ASCII text.
import { expect, test } from 'vitest';
import { createMatcher, loadMatcher, memoryStore, openDictionary } from '../../dist/index.js';
import { naiveMatches, seededRandom } from '../support/naive.js';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz0123'];
const WINDOW_UNITS = 4096;

test.each([0, 1, 2, 7, 15, 16, 20])(
  'finds a keyword that leaves ASCII after %i units, anywhere',
  async (units) => {
    const keyword = `${LETTERS.slice(0, units).join('')}é`;
    const matcher = await createMatcher([keyword]);
    for (const first of [0, WINDOW_UNITS - 40]) {
      for (let at = first; at < first + 50; at++) {
        const text = `${'.'.repeat(at)}${keyword}${'.'.repeat(at % 70)}${keyword}${'.'.repeat(at % 3)}`;
        expect(matcher.findMatches(text), `at ${at}`).toEqual(naiveMatches([keyword], text, {}));
      }
    }
  },
);

test('finds keywords among as many separate stretches beyond ASCII as a window can hold', async () => {
  const matcher = await createMatcher(['aé']);
  for (const gap of [14, 30, 46, 62]) expect(matcher.count(`${'.'.repeat(gap)}aé`.repeat(600))).toBe(600);
});

test.each([1, 2, 3, 4, 5, 6])(
  'short keywords of any alphabet can be built, patched in and saved, seed %i',
  async (seed) => {
    const random = seededRandom(seed);
    const ascii = (length) => random.word(LETTERS, length);
    const wide = () => ascii(random.below(3)) + random.pick([...'éж中한']);
    const keywords = new Set([
      ...random.list(400, () => ascii(5 + random.below(4))),
      ...random.list(seed * seed, () => ascii(3)),
      ...random.list(seed % 3, () => ascii(2)),
      ...random.list(seed % 2 ? 9 : 0, wide),
    ]);
    const dictionary = await openDictionary({ store: memoryStore(), name: 'words', create: true });
    await dictionary.update({ add: [...keywords] });
    for (const added of [wide(), ascii(4), ascii(3), ascii(2), wide(), ascii(1)]) {
      await dictionary.update({ add: [added] });
      const list = [...keywords.add(added)];
      const pieces = [
        () => random.pick(list),
        () => random.pick(list.slice(400)),
        () => added,
        () => ascii(40),
      ];
      const text = random.list(400, () => random.pick(pieces)()).join('');
      const expected = naiveMatches(list, text, {});
      expect(dictionary.findMatches(text), added).toEqual(expected);
      expect((await loadMatcher(await dictionary.matcher.toBytes())).findMatches(text), added).toEqual(
        expected,
      );
    }
    await dictionary.close();
  },
);

test('an empty text has no match, whatever an earlier search left in the engine', async () => {
  const matcher = await createMatcher(['abab', 'baba']);
  expect(matcher.count('ab'.repeat(50))).toBe(97);
  expect(matcher.count('')).toBe(0);
});
