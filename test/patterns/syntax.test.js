import { expect, test } from 'vitest';
import { checkPattern, PatternError } from '../../dist/runtime/patterns/index.js';
import { seededRandom } from '../support/naive.js';
import { compile, matchesInV8, SEEDS, search, specOf, textsOf } from './helpers.js';

const r = String.raw;

test.each([
  [r`a(?i)b|c`, 'aB Ab C', ['aB', 'C']],
  [r`(a(?i)b)c`, 'aBc aBC', ['aBc']],
  [r`(?i:a)b(?-i:c)`, 'Abc ABc', ['Abc']],
  [{ source: '(?-i)a', ignoresCase: true }, 'aA', ['a']],
  [r`(?s)a.b`, 'a\nb', ['a\nb']],
  [r`(?m)^a$`, 'a\r\nab\na', ['a', 'a']],
  [r`(?U)a+|b+?`, 'aabb', ['a', 'a', 'bb']],
  ['(?x) a \\  b + # the rest\n [c d]', 'a bbd a bb ', ['a bbd']],
  [r`(?P<name>a)(?<other>b)`, 'ab', ['ab']],
  [r`[[:alpha:]][[:^alpha:]_][[:punct:]]`, 'a1! ab!', ['a1!']],
  [r`\Aa|b\z`, 'aab b', ['a', 'b']],
  [r`\x{1F600}\u{1F600}\uD83D\uDE00\x41\cJ\0\012`, '😀😀😀A\n\0\n', ['😀😀😀A\n\0\n']],
  [r`\p{Han}+\pL\P{L}\p{^Lu}`, '漢字a1b', ['漢字a1b']],
  [r`\p{Script=Greek}\p{gc=Nd}`, 'α1 a1', ['α1']],
  [r`\-\_\#\ \"\<`, '-_# "<', ['-_# "<']],
  [r`\Qa.b\E+`, 'a.bb axb', ['a.bb']],
  [r`a{,2}|{x}|]|b{`, 'a{,2} {x} ] b{', ['a{,2}', '{x}', ']', 'b{']],
  [r`[\w-.]+`, 'a-b.c,', ['a-b.c']],
  [r`[a-\d]+`, 'a-1b', ['a-1']],
  [r`[]a]+|[^]b]c`, ']a xc bc', [']a', 'xc']],
  [r`[^]a|[]`, '\na', ['\na']],
  [r`[\b]`, '\b', ['\b']],
  [' a ', 'a a ', [' a ']],
  [r`\w+\d`, 'é1 a٣ a1', ['a1']],
  [r`a\b[^\w]|b\b[→ ]|\b[cé]`, 'aé b→ c', ['aé', 'b→', 'c']],
  [r`(?u)\w+\d`, 'é1 a٣', ['é1', 'a٣']],
  [r`(?u)\bété\b`, 'été répété', ['été']],
  [r`(?i)σς`, 'ΣΣ ςσ', ['ΣΣ', 'ςσ']],
  [r`(?i)glass`, 'glaſs GLASS', ['glaſs', 'GLASS']],
  [r`(?i)kiwi`, '\u212aiwi kıwı KİWİ', ['\u212aiwi']],
  [r`token=(?<match>\w+);`, 'token=ab; token=c', ['ab']],
  [r`a(?<match>b)?`, 'ab a', ['b', 'a']],
  [r`x(?<match>a)|y(?<match>b)`, 'xa yb', ['a', 'b']],
])('%j in %j', (pattern, text, wanted) => {
  expect(textsOf(pattern, text)).toEqual(wanted);
});

function refusalOf(pattern) {
  try {
    checkPattern(specOf(pattern));
  } catch (error) {
    if (error instanceof PatternError) return error;
    throw error;
  }
}

test.each([
  ['', 0, 'empty text'],
  ['a*|b', 0, 'empty text'],
  [r`\b(?=a)`, 0, 'empty text'],
  [r`(a)\1`, 3, 'back-references'],
  [r`(?<n>a)\k<n>`, 7, 'back-references'],
  ['(?P<n>a)(?P=n)', 8, 'back-references'],
  ['a(?=b*)', 1, 'bounded length'],
  ['a(?<!b+)', 1, 'bounded length'],
  ['a(?=b{2001})', 0, 'at most 2000'],
  ['a(?=b{0,900})', 0, 'vary too much'],
  ['a(?=(?<match>b))', 1, 'inside a look-around'],
  ['(?<match>a(?<match>b))', 0, 'inside another'],
  ['a(?<match>)', 1, 'only be empty'],
  ['ab(c', 2, 'not closed'],
  ['ab[c', 2, 'not closed'],
  ['ab[c-', 2, 'not closed'],
  ['ab)', 2, 'closes no group'],
  ['a**', 2, 'nothing to repeat'],
  ['{2}', 0, 'nothing to repeat'],
  ['a++', 2, 'possessive'],
  ['(?>a)', 0, 'atomic'],
  ['(?y)a', 0, 'kind of group'],
  ['a{3,2}', 1, 'out of order'],
  ['[z-a]', 1, 'out of order'],
  ['[a&&b]', 2, 'class operators'],
  [r`[\w--a]`, 3, 'class operators'],
  ['[[:nope:]]', 1, 'known class'],
  [r`a\Z`, 1, 'known escape'],
  ['a\\', 1, 'backslash'],
  [r`\x4`, 0, 'hexadecimal'],
  [r`\u{110000}`, 0, '10FFFF'],
  [r`\p{Nope}`, 0, 'Unicode property'],
  [r`\p{L|(a+)+}`, 0, 'Unicode property'],
  [r`\bété`, 0, '(?u)'],
  [r`\b[а-я]+\b`, 0, '(?u)'],
  [r`\p{Greek}\b`, 9, '(?u)'],
  [r`\ud83d[\ude00-\ude4f]`, 0, 'surrogate'],
  [r`a[\ud800-\udbff][\udc00-\udfff]`, 1, 'surrogate'],
  [r`\b(?:tea|thé)s?\b`, 15, 'wholeWord'],
  ['(a{1000}){1000}', 9, 'too large'],
  ['a{99999999999999999999}', 1, 'at most 10000'],
  [`${'('.repeat(101)}a${')'.repeat(101)}`, 100, 'nested'],
  [{ source: 'a', check: 'constructor' }, 0, 'known check'],
  [{ source: r`\d+`, check: 'luhn' }, 0, 'bounded length'],
])('refusal %#', (pattern, position, reason) => {
  expect(refusalOf(pattern)).toMatchObject({ position, reason: expect.stringContaining(reason) });
});

test('a source past the limit is refused unread', () => {
  expect(refusalOf('('.repeat(1e6)).reason).toContain('20000 characters');
});

test('every letter ignores case as in V8', () => {
  const letters = [];
  for (let codePoint = 0x41; codePoint < 0x1f000; codePoint++) {
    const letter = String.fromCodePoint(codePoint);
    if (/\p{Changes_When_Casemapped}/u.test(letter)) letters.push(letter);
  }
  const text = letters.join('');
  const wanted = letters.flatMap((letter, i) =>
    Array.from(text.matchAll(new RegExp(letter, 'giu')), ({ index }) => `${index} ${i + 1}`),
  );
  const found = search(compile(letters.map((letter) => `(?i)${letter}`)), [text]);
  expect(found.map(([start, , id]) => `${start} ${id}`).sort()).toEqual(wanted.sort());
});

test.each([r`\p{Lu}`, r`\P{Lu}`, r`[^\p{Ll}]`, r`\p{Cn}`, r`\p{Co}`, r`\p{Cs}`, r`\s`, r`[\W]`, r`[^\W]`])(
  '%s has the members that it has in V8',
  (source) => {
    const samples = [
      0xd800, 0x20, 0xdfff, 0xe000, 0xfeff, 0x10400, 0x50000, 0xe0001, 0xf0000, 0xffffd, 0x10ffff,
    ];
    const text = String.fromCodePoint(...Array.from({ length: 0x3001 }, (_, i) => i), ...samples);
    const patterns = [{ source }, { source, ignoresCase: true }];
    expect(String(search(compile(patterns), [text]))).toBe(String(matchesInV8(patterns, text)));
  },
);

const FRAGMENTS = [
  ...r`a b 1 - , ^ $ . | ( ( ) ) ) [ [ ] ] { } * + ? \ \d \W \b \B \- \] \u \x61 \u{62} \p{Ll} \c \0 \1`.split(
    ' ',
  ),
  ...'(?: (?= (?<! (?<n> (?i) (?x) (? {2} {1,} {0,2} [^ [:word:] && # 😀 \ud83d'.split(' '),
  ' ',
];

test('any source is refused with a position, or compiles and means what it does to V8', () => {
  let compared = 0;
  for (let seed = 1; seed <= SEEDS * 16; seed++) {
    const { below, word } = seededRandom(seed);
    const source = word(FRAGMENTS, 1 + below(7));
    const refusal = refusalOf(source);
    const text = word([...'aab1-, ]{😀\n'], 12);
    let wanted;
    try {
      wanted = matchesInV8([source], text);
    } catch {
      // V8 has no meaning for it.
    }
    if (refusal) {
      const isByDesign =
        /empty text|back-references|bounded length|class operators|surrogate/.test(refusal.reason) ||
        source.includes('[:');
      if (refusal.position > source.length || (wanted && !isByDesign))
        expect.fail(`${source}: ${refusal.message}`);
      continue;
    }
    const found = search(compile([source]), [text]);
    if (wanted && !source.includes('[:') && String(found) !== String(wanted))
      expect(found, `${source} in ${text}`).toEqual(wanted);
    if (wanted) compared++;
  }
  expect(compared).toBeGreaterThan(SEEDS);
});
