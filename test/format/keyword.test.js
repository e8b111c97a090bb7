import { expect, test } from 'vitest';
import { compareKeywords, normalizeKeyword } from '../../src/format/keyword.js';
import { isWhiteSpace, isWordCharacter, lowercaseTable } from '../../src/format/unicode.js';
import { readFixture } from '../support/fixtures.js';

const unicode = readFixture('acor-golden/unicode.json');
const encoding = readFixture('acor-golden/encoding.json');
const everyCodePoint = Array.from({ length: 0x110000 }, (_, point) => point);

test("the tables are Go's", () => {
  expect([...lowercaseTable()]).toEqual(unicode.toLower);
  expect(everyCodePoint.filter(isWhiteSpace)).toEqual(unicode.trimSpace);
  const edges = everyCodePoint.filter((point) => isWordCharacter(point) !== isWordCharacter(point - 1));
  expect(edges).toEqual(unicode.wordRanges.flatMap(([first, last]) => [first, last + 1]));
});

test('keywords are normalised and ordered as Go does it', () => {
  for (const { input, caseInsensitive, caseSensitive } of encoding.keywords) {
    expect(normalizeKeyword(input)).toBe(caseInsensitive.normalized);
    expect(normalizeKeyword(input, { caseSensitive: true })).toBe(caseSensitive.normalized);
  }
  expect(encoding.buckets[0].input.toSorted(compareKeywords)).toEqual(encoding.buckets[0].sorted);
});

test.each(['', ' \u0085', 'a\ud800', '\udc00a'])('%j is refused', (keyword) => {
  expect(() => normalizeKeyword(keyword)).toThrow(
    expect.objectContaining({ code: 'INVALID_KEYWORD', keyword }),
  );
});
