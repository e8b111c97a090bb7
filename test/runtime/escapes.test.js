import { expect, test } from 'vitest';
import {
  createMatcher,
  foldCompatibility,
  foldEscapes,
  foldInvisibles,
  foldLeet,
  withFolds,
} from '../../dist/index.js';
import { seededRandom } from '../support/naive.js';

const words = { wholeWord: 'auto' };
const found = (searcher, text) =>
  searcher.findMatches(text, words).map(({ start, end }) => text.slice(start, end));
const tags = (text) => [...text].map((each) => String.fromCodePoint(0xe0000 + each.charCodeAt(0))).join('');

function rewritten(searcher, pieces) {
  const rewriter = searcher.rewriter(({ start, end }) => `[${start} ${end}]`, words);
  return pieces.map((piece) => rewriter.push(piece)).join('') + rewriter.flush();
}

function expectAtEveryCut(searcher, text) {
  const whole = rewritten(searcher, [text]);
  expect(whole).toBe(searcher.replaceText(text, ({ start, end }) => `[${start} ${end}]`, words).text);
  expect(rewritten(searcher, text.split(''))).toBe(whole);
  for (let cut = 1; cut < text.length; cut++)
    expect(rewritten(searcher, [text.slice(0, cut), text.slice(cut)]), `cut ${cut}`).toBe(whole);
}

test.each([
  ['?q=Dana%20Scully&x', ['Dana%20Scully']],
  ['?q=Dana+Scully&x', ['Dana+Scully']],
  ['to%20Dana%2520Scully%2C', ['Dana%2520Scully']],
  [
    'O&#39;Neil, O&#x27;Neil, O&apos;Neil, O&amp;#39;Neil',
    ['O&#39;Neil', 'O&#x27;Neil', 'O&apos;Neil', 'O&amp;#39;Neil'],
  ],
  [
    'Jos%C3%A9 Jos&eacute; Jos\\u00e9 Jos\\xc3\\xa9 Jos%E9',
    ['Jos%C3%A9', 'Jos&eacute;', 'Jos\\u00e9', 'Jos\\xc3\\xa9', 'Jos%E9'],
  ],
  [
    '\\ud83d\\udc80 %F0%9F%92%80 \\u{1f480} &#128128;',
    ['\\ud83d\\udc80', '%F0%9F%92%80', '\\u{1f480}', '&#128128;'],
  ],
  ['x\\nJosé\\\\tJosé', ['José', 'José']],
  ['\x1b[1;32mDana\x1b[0m Scully\x1b[0m \\u001b[32mJosé', ['Dana\x1b[0m Scully', 'José']],
  [`hi ${tags("o'neil")}`, [tags("o'neil")]],
  ['AT&T or AT&amp;T', ['AT&T', 'AT&amp;T']],
  ['CORP\\nancy', ['CORP\\nancy']],
  ['%41José Jos%C3%A9s', []],
  ['raw r%61w', ['raw']],
])('%s', async (text, expected) => {
  const entries = [
    'dana scully',
    "o'neil",
    'josé',
    '💀',
    'at&amp;t',
    'corp\\nancy',
    { keyword: 'raw', folds: false },
  ];
  const searcher = await withFolds(await createMatcher(entries), [foldEscapes]);
  expect(found(searcher, text)).toEqual(expected);
  expectAtEveryCut(searcher, text);
});

test('an escaped phrase excuses, and gives context to, a match that is written plainly', async () => {
  const entries = [
    { keyword: 'casino', except: ['casino royale'] },
    { keyword: 'pin', near: { any: ['my card'], within: 3 } },
  ];
  const searcher = await withFolds(await createMatcher(entries), [foldEscapes]);
  expect(found(searcher, 'casino%20royale; my%20card pin')).toEqual(['pin']);
});

test.each([
  [[foldEscapes], 'dana%40example.com', ['dana%40example.com']],
  [[foldInvisibles], 'dana@exam\u200bple.com', ['dana@exam\u200bple.com']],
  [[foldCompatibility], 'ｄａｎａ＠example.com', ['ｄａｎａ＠example.com']],
  [[foldEscapes, foldCompatibility], 'dana%EF%BC%A0example.com', ['dana%EF%BC%A0example.com']],
  [[foldEscapes, foldInvisibles], 'a%20 dana@example.com', ['dana@example.com']],
  [[foldLeet], 'dana@3xample.com dana%40example.com', []],
])('a pattern sees what some folds decode: %#', async (folds, text, expected) => {
  const searcher = await withFolds(await createMatcher([/[a-z]+@[a-z]{7}\.com/]), folds);
  expect(found(searcher, text)).toEqual(expected);
  expectAtEveryCut(searcher, text);
});

test('in a long text, the matches are those of the plain text, wherever the escapes and the cuts fall', async () => {
  const plain = await createMatcher(['dana scully', 'mulder', /x\d{3}/]);
  const searcher = await withFolds(plain, [foldEscapes]);
  for (let seed = 1; seed <= 40; seed++) {
    const random = seededRandom(seed);
    const pieces = random.list(60, () =>
      random.pick(['dana scully', 'mulder', 'x123', 'dana', 'q '.repeat(random.below(700))]),
    );
    const escaped = (each) =>
      random.pick([`%${each.charCodeAt(0).toString(16)}`, `&#${each.charCodeAt(0)};`, `\x1b[0m${each}`]);
    const text = pieces
      .map((piece) =>
        piece[0] === 'q' ? piece : piece.replace(/./g, (each) => (random.below(8) ? each : escaped(each))),
      )
      .join(' , ');
    expect(searcher.find(text, words), `seed ${seed}`).toEqual(plain.find(pieces.join(' , '), words));
    expect(searcher.findMatches(Buffer.from(text), words)).toEqual(searcher.findMatches(text, words));
    const cut = text.match(new RegExp(`[^]{1,${random.pick([7, 300, 5000])}}`, 'g'));
    expect(rewritten(searcher, cut), `seed ${seed}`).toBe(rewritten(searcher, [text]));
  }
});
