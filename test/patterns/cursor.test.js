import { expect, test } from 'vitest';
import { compilePatterns } from '../../dist/runtime/patterns/index.js';
import { runNow, SLICE_WORK } from '../../dist/support/pacer.js';
import { seededRandom } from '../support/naive.js';
import { compile, matchesInV8, search, specOf } from './helpers.js';

const r = String.raw;

function readPiece(cursor, piece, isLast = false) {
  const matches = [];
  let at = 0;
  do {
    at = cursor.read(piece, at, isLast);
    for (let i = 0; i < cursor.found.count; i++) matches.push([cursor.found.start(i), cursor.found.end(i)]);
  } while (at < piece.length);
  return matches;
}

test.each([
  [r`\bAKIA[A-Z]{16}`, 'a banana', ''],
  [r`\bAKIA[A-Z]{16}`, 'key AK', 'AK'],
  [r`\bAKIA[A-Z]{16}`, 'key AKIAXY', 'AKIAXY'],
  [r`\bAKIA[A-Z]{16}`, 'key AKIAXy', ''],
  [r`\d{3}-\d{4}`, 'call 12345', '345'],
  [r`\d{3}-\d{4}`, 'call 123-4567', ''],
  [r`\w+@example\.com`, 'write to dana', 'dana'],
  [r`\w+@example\.com`, 'write to dana@exb ', ''],
  [r`ab.*wonderful`, 'nothing here', ''],
  [r`ab.*wonderful`, 'a crab here', 'ab here'],
  [r`\d+`, 'a 12', '12'],
  [r`cat(?! food)`, 'a cat fo', 'cat fo'],
  [r`cat(?! food)`, 'a cat fi', ''],
])('%s holds back, of %j, %j', (source, piece, held) => {
  const cursor = compile([source]).open();
  readPiece(cursor, piece);
  expect(piece.slice(cursor.pendingStart(0))).toBe(held);
});

test('pendingStart passes over matches that begin too early', () => {
  const cursor = compile(['a.*z', 'c.*z']).open();
  readPiece(cursor, 'a b c d');
  expect([0, 1, 5].map((notBefore) => cursor.pendingStart(notBefore))).toEqual([0, 4, 7]);
});

test('a match is reported while an earlier one is still possible', () => {
  const cursor = compile(['begin.*end', r`\d\d`]).open();
  expect(readPiece(cursor, 'begin 12')).toEqual([[6, 8]]);
  expect(cursor.settledEnd).toBe(8);
});

test('streams interleave, also while other sets push theirs out of memory', () => {
  const set = compile([r`a\d+z`, r`\d{2,}`]);
  const [first, second] = [set.open(), set.open()];
  readPiece(first, 'a12');
  readPiece(second, '  a3');
  for (let i = 0; i < 12; i++) search(compile(Array.from({ length: 8 }, () => `${i}x{9000}`)), ['x']);
  expect(readPiece(first, '3z', true)).toEqual([
    [1, 4],
    [0, 5],
  ]);
  expect(readPiece(second, 'z', true)).toEqual([[2, 5]]);
});

test.each([
  ['(a+)+$', `${'a'.repeat(60_000)}!`, 0],
  ['.*[^A-Z]|[A-Z]', 'A'.repeat(60_000), 60_000],
  [r`\w+@\w+\.example`, `${'a'.repeat(60_000)}@a.example`, 1],
  ['(?:a|aa){1,40}b', 'a'.repeat(60_000), 0],
])('%s is searched to the end of a long text', (source, text, count) => {
  expect(search(compile([source]), [text]).length).toBe(count);
});

test('an automaton that outgrows its cache finds the same, in the same memory', () => {
  const { word } = seededRandom(1);
  const patterns = ['[ab]*a[ab]{24}', 'a[ab]{20}(?=bab)', 'b[ab]{18}c'];
  const text = Array.from({ length: 40 }, () => `${word(['a', 'b'], 2000)}c`).join('');
  const set = compile(patterns);
  const { memoryBytes } = set;
  expect(String(search(set, [text]))).toBe(String(matchesInV8(patterns, text)));
  expect(set.memoryBytes).toBe(memoryBytes);
});

test('more matches than the engine has room for all arrive, in order', () => {
  const patterns = Array.from({ length: 15 }, (_, i) => `${'q'.repeat(i + 1)}(?=q)`).concat('[p-z]', 'q+');
  const text = 'q'.repeat(17_000);
  expect(String(search(compile(patterns), [text]))).toBe(String(matchesInV8(patterns, text)));
});

test('a pattern with more classes of wide characters than columns', () => {
  const letters = Array.from({ length: 600 }, (_, i) => String.fromCodePoint(0x4e00 + i));
  const patterns = [letters.map((letter, i) => letter + letters[(i * 7) % 600]).join('|')];
  const text = seededRandom(2).word(letters, 6000) + letters[1] + letters[7];
  expect(search(compile(patterns), [text])).toEqual(matchesInV8(patterns, text));
});

test('ten thousand patterns compile in slices, and each finds its own', () => {
  const sources = Array.from({ length: 10_000 }, (_, i) => r`\bitem${i}\W?[a-f]+`);
  const steps = compilePatterns(sources.map(specOf));
  let next = steps.next();
  let most = 0;
  for (; !next.done; next = steps.next()) most = Math.max(most, next.value);
  expect(most).toBeLessThanOrEqual(SLICE_WORK * 2);
  expect(search(next.value, ['item9999-abc item12x item7f'])).toEqual([
    [0, 12, 10_000],
    [21, 27, 8],
  ]);
});

test('too many patterns are refused', () => {
  expect(() => runNow(compilePatterns(Array(20_001).fill(specOf('a'))))).toThrow(/at most 20000 patterns/);
});

test('an empty set finds nothing', () => {
  expect(search(compile([]), ['a', 'b'])).toEqual([]);
});
