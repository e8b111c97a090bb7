// Seeded keywords and texts, in which the folds' hard cases are common.
import { moderationFolds } from '../../dist/index.js';
import { seededRandom } from '../support/naive.js';

const CHOICES = 12;

/** Each group is ways to write one letter. */
const SCRIPTS = [
  ['a A 4 @ á a\u0301 а ａ 𝐚', 's S $ 5 ſ ｓ', 't 7 + ﬆ'],
  ['i I ! 1 í', 'l L 1 | ｌ', 'f ﬁ ﬂ ﬀ'],
  ['b B в', 'b', 'o 0 ø Ο 🅾'],
  ['か ｶ カ', 'が か\u3099 ｶﾞ ガ', '\u3099 ﾟ は'],
  ['하 \u1112\u1161', '한 하\u11ab \u1112\u1161\u11ab', 'ㅎ \u11ab'],
  ['s ss ß $', 'σ ς Σ o', '广 廣 ￥ ™'],
  ['ك كِ كـ', 'd * D ＊', 't T +'],
  ['𐐀 𐐨', '𠀀 😀', 'x × 中'],
].map((groups) => groups.map((group) => group.split(' ')));
const FILLERS = [
  ' ',
  ' ',
  '.',
  '-',
  '_',
  ' - ',
  '.....',
  '\u200b',
  '\ufe0f',
  '\u0301',
  '…',
  '\u{e0041}',
  '. ',
  "'",
  '’',
  '*',
  '\n  ',
  '! ',
  '。',
  '。。',
  '(',
  '1',
  '\u0e31',
  'ㅏ',
];

/** With `isStretched`, some runs are over a thousand units long. */
export function generate(seed, isStretched) {
  const random = seededRandom(seed);
  const script = random.pick(SCRIPTS);
  // Working out a new choice of folds takes longer than a search, so there are only so many.
  const choice = seededRandom(1 + (seed % CHOICES));
  const folds = moderationFolds.filter(() => choice.below(seed % 3 === 0 ? 2 : 9));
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
    () =>
      random.below(12) || !isStretched
        ? ' '
        : random.pick([...FILLERS, script[0][0]]).repeat(1020 + random.below(6)),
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

/** Every keyword has a symbol or a digit, and stands far from the next, so that the engine searches only around those. */
export function generateAnchored(seed) {
  const { random, keywords: words, ...rest } = generate(seed, false);
  const symbols = random.list(1 + random.below(10), () => random.pick([..."#&%^=~+$!13'.", '＃', '🖕', '€']));
  const keywords = words.map((word) =>
    random.pick([(mark) => word + mark, (mark) => mark + word, (mark) => mark + mark])(random.pick(symbols)),
  );
  const filler = () => random.pick(['qw', 'qw ', 'жщ', '骗子']).repeat(random.pick([0, 1, 4, 40]));
  const pieces = [
    ...keywords,
    ...keywords.map((keyword) => keyword.replace(/./u, '$&$&\u200b')),
    ...words,
    ...symbols,
  ];
  const text =
    'qw'.repeat(random.pick([0, 2030])) + random.list(12, () => random.pick(pieces) + filler()).join('');
  return { ...rest, random, keywords, text };
}

/** Cuts anywhere, inside a code point too, and finely after the padding. */
export function* split(whole, random) {
  const most = random.pick([whole.length > 5000 ? 60 : 2, 25, 5000]);
  for (
    let at = 0, size = random.pick([0, 4000]);
    at < whole.length;
    at += size, size = random.below(most + 1)
  ) {
    yield whole.slice(at, at + size);
  }
}
