// What an entry adds to its pattern: `check`, `minEntropy` and `wholeWord`.
import { expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { CHECKSUMS } from '../../dist/runtime/patterns/checksums.js';
import { seededRandom } from '../support/naive.js';
import { compile, SEEDS, search } from './helpers.js';

const r = String.raw;
const CARD = { source: r`\b(?:\d[ -]?){12,18}\d\b`, check: 'luhn' };
const VISA = '4111 1111 1111 1111';

test.each([
  [CARD, `pay ${VISA}.`, [VISA]],
  [CARD, 'pay 4111 1111 1111 1112.', []],
  [CARD, `${VISA} 12`, [VISA]],
  [CARD, `12 ${VISA}`, [VISA]],
  [CARD, `90210 ${VISA}`, [VISA]],
  [{ source: r`\b\d{4}(?: \d{4}){3}\b`, check: 'luhn' }, `4021 ${VISA} 12`, [VISA]],
  [CARD, '411111111111111112', []],
  [CARD, `${VISA} ${VISA}`, [VISA, VISA]],
  [{ source: r`card:(?<match>(?:\d ?){12,18}\d)`, check: 'luhn' }, `card:${VISA} 12`, [VISA]],
  [{ source: r`\d\d(?: \d\d){0,3}(?! 99 x)`, check: 'luhn' }, '18 99 x 18 99 y', ['18']],
  [
    { source: r`\b[A-Z]{2}\d\d(?: ?[A-Z\d]{1,4}){3,8}\b`, check: 'iban' },
    'GB82 WEST 1234 5698 7654 32 ASAP',
    ['GB82 WEST 1234 5698 7654 32'],
  ],
  [{ source: r`\w{4,}`, minEntropy: 2 }, 'aaaa abcd aabc abcdabcd', ['abcd', 'abcdabcd']],
  [{ source: r`key=(?<match>\S+)`, minEntropy: 1 }, 'key=aaaa key=😀😁', ['😀😁']],
  [{ source: 'cat|category', wholeWord: true }, 'category cats cat', ['category', 'cat']],
  [{ source: r`x(?<match>\w+?)`, wholeWord: 'suffix' }, 'xab', ['ab']],
])('%j in %j', (pattern, text, wanted) => {
  const set = compile([pattern]);
  for (const pieces of [[text], [...text], [...text, '']]) {
    expect(search(set, pieces).map(([start, end]) => text.slice(start, end))).toEqual(wanted);
  }
});

test('entropy is measured over a match of many windows', () => {
  const set = compile([{ source: '[ab]+', minEntropy: 1 }]);
  const even = 'a'.repeat(10_000) + 'b'.repeat(10_000);
  expect(search(set, [`${even} ${even}b`])).toEqual([[0, 20_000, 1]]);
});

test.each([true, 'auto', 'mixed', 'prefix', 'suffix', 'domain'])(
  'wholeWord %s keeps what it keeps of a keyword',
  async (wholeWord) => {
    // The rules for the host of a URL are not among them, so the texts have no slash.
    const characters = [...'ab1 _-.é猫사❤𝐀', '\u0301', '\ufe0f'];
    for (const keyword of ['a', '猫', '사', '-', '❤', '\u0301', 'a.b']) {
      if (wholeWord === 'domain' && !keyword.startsWith('a')) continue;
      const matcher = await createMatcher([keyword]);
      const set = compile([{ source: keyword.replace('.', '\\.'), wholeWord }]);
      for (let seed = 1; seed <= SEEDS / 2; seed++) {
        const { word } = seededRandom(seed);
        const text = word(
          wholeWord === 'domain' ? [...'ab1 _-.猫', keyword] : [...characters, keyword, keyword],
          8,
        );
        const wanted = matcher.findMatches(text, { wholeWord }).map(({ start, end }) => [start, end, 1]);
        if (String(search(set, [text])) !== String(wanted)) expect(search(set, [text]), text).toEqual(wanted);
      }
    }
  },
);

/** The documented rule, with V8 asked about each stretch of the text. */
function cardsIn(text, source) {
  const whole = new RegExp(`^(?:${source})$`);
  const isCut = (at) => !/^\w\w$/.test(text.slice(Math.max(at - 1, 0), at + 1));
  const passes = (start, end) => CHECKSUMS.luhn(text.slice(start, end).replace(/\W/g, ''));
  const cards = [];
  for (const { 0: span, index } of text.matchAll(new RegExp(source, 'g'))) {
    const last = index + span.length;
    if (passes(index, last)) {
      cards.push([index, last, 1]);
      continue;
    }
    for (let start = index; start < last; start++) {
      let end = text.length;
      while (
        end > start &&
        !(isCut(start) && isCut(end) && whole.test(text.slice(start, end)) && passes(start, end))
      )
        end--;
      if (end === start) continue;
      cards.push([start, end, 1]);
      start = end - 1;
    }
  }
  return cards.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}

test('a failed check tries the matches that start inside it, on random digits', () => {
  const source = r`(?:\d[ -]?){2,7}\d`;
  const set = compile([{ source, check: 'luhn' }]);
  let cardCount = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const text = seededRandom(seed).word([...'0123456789    -x'], 40);
    const wanted = cardsIn(text, source);
    cardCount += wanted.length;
    for (const pieces of [[text], [...text]]) expect(search(set, pieces), text).toEqual(wanted);
  }
  expect(cardCount).toBeGreaterThan(SEEDS / 2);
});
