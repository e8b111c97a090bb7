import { describe, expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { ENGINE_PATHS } from '../support/engine-paths.js';
import { naiveMatches } from '../support/naive.js';
import { runNode } from '../support/run-node.js';

const LONG = 'a keyword that is much longer than the lookback';

describe.each(Object.entries(ENGINE_PATHS))('%s', (_, build) => {
  test('a callback may search with the same matcher', async () => {
    const matcher = await build(['cat', 'dog', LONG], {});
    const text = `cat ${LONG} dog `.repeat(300);
    const other = 'dog '.repeat(2000);
    const replaced = matcher.replaceText(text, ({ keyword }) => `${keyword.length}/${matcher.count(other)}`);
    expect(replaced.text).toBe(`3/2000 ${LONG.length}/2000 3/2000 `.repeat(300));
    const isWordChar = (codePoint) => matcher.contains(`${String.fromCodePoint(codePoint)}at`);
    expect(matcher.find('cdog xdog '.repeat(500), { wholeWord: true, isWordChar })).toHaveLength(500);
  });

  test('two streams interleave', async () => {
    const keywords = ['cat', 'dog', LONG, 'than the'];
    const matcher = await build(keywords, {});
    const texts = [`cat ${LONG} `.repeat(20), `${LONG.slice(0, -1)} dog cat `.repeat(20)];
    const streams = texts.map((text) => matcher.findStream(text.match(/.{1,7}/g)));
    const found = await Promise.all(
      streams.map(async (stream) => {
        const matches = [];
        for await (const match of stream) matches.push(match);
        return matches;
      }),
    );
    expect(found).toEqual(texts.map((text) => naiveMatches(keywords, text)));
  });

  test('every nested match of a run of one letter is reported', async () => {
    const matcher = await build(
      Array.from({ length: 300 }, (_, i) => 'a'.repeat(i + 1)),
      {},
    );
    const text = 'a'.repeat(5000);
    expect(matcher.count(text)).toBe(300 * 5000 - (299 * 300) / 2);
    expect(matcher.count(text, { kind: 'leftmost-longest' })).toBe(17);
  });

  test('a keyword may be many windows long', async () => {
    const keyword = `${'ab'.repeat(50_000)}c`;
    const matcher = await build([keyword, 'bc'], {});
    expect(matcher.findMatches(`abab${keyword}`)).toEqual([
      { keyword, start: 4, end: 100_005 },
      { keyword: 'bc', start: 100_003, end: 100_005 },
    ]);
  });
});

test('an empty dictionary and an empty text match nothing', async () => {
  const empty = await createMatcher([]);
  expect([empty.size, empty.find('text'), empty.maskText('text').text]).toEqual([0, [], 'text']);
  const matcher = await createMatcher(['a']);
  expect([matcher.findMatches(''), matcher.find(new Uint8Array(0)), matcher.segment('')]).toEqual([
    [],
    [],
    [],
  ]);
});

test('matches are plain objects', async () => {
  const matcher = await createMatcher(['cat']);
  expect(matcher.findMatches('cat')).toStrictEqual([{ keyword: 'cat', start: 0, end: 3 }]);
});

test('more keywords may match than the cache of strings holds', async () => {
  const keywords = Array.from({ length: 5000 }, (_, i) => `<${i}>`);
  const matcher = await createMatcher(keywords, { preset: 'memory-efficient' });
  expect(matcher.find(keywords.join('').repeat(2))).toEqual([...keywords, ...keywords]);
});

test('memory does not follow the length of the text', async () => {
  const matcher = await createMatcher(['cat']);
  matcher.find('cat');
  const before = matcher.memoryBytes;
  expect(matcher.find('cat'.padStart(1000).repeat(40_000))).toHaveLength(40_000);
  expect(matcher.memoryBytes).toBe(before);
});

test('a bad keyword is named by its place', async () => {
  const good = Array.from({ length: 3000 }, (_, i) => `word${i}`);
  for (const bad of ['', ' \n', 'lone\ud800']) {
    await expect(createMatcher([...good, bad])).rejects.toMatchObject({
      code: 'INVALID_KEYWORD',
      message: expect.stringContaining('3000'),
    });
  }
});

test('a keyword past the limit is refused', async () => {
  await expect(createMatcher(['a'.repeat(2 ** 24 + 1)])).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
});

test('a list past the limit is refused before it is read', async () => {
  await expect(createMatcher(new Array(2 ** 24 + 1))).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
});

test('misuse throws an error that names what is wrong', async () => {
  const matcher = await createMatcher(['cat']);
  const misuses = [
    ['keywords', () => createMatcher('cat')],
    ['preset', () => createMatcher([], { preset: 'fast' })],
    ['caseSensitive', () => createMatcher([], { caseSensitive: 'no' })],
    ['text', () => matcher.contains(undefined)],
    ['texts', () => matcher.findBatch('cat')],
    ['chunks', () => matcher.findStream('cat')],
    ['kind', () => matcher.find('cat', { kind: 'first' })],
    ['offsets', () => matcher.findMatches('cat', { offsets: 'bytes' })],
    ['allow', () => matcher.find('cat', { allow: ['cat'] })],
    ['mask', () => matcher.maskText('cat', '**')],
    ['maxMatches', () => matcher.scan('cat', { maxMatches: -1 })],
  ];
  for (const [name, misuse] of misuses) {
    await expect(Promise.resolve().then(misuse)).rejects.toMatchObject({
      name: expect.stringMatching(/^(Type|Range)Error$/),
      message: expect.stringContaining(name),
    });
  }
});

test('running out of memory is a clear error, and leaves other matchers usable', async () => {
  const printed = await runNode(
    `import { createMatcher } from 'acor-wasm';
    const small = await createMatcher(['cat']);
    for (const count of [200_000, 1_000_000]) {
      const error = await createMatcher(Array.from({ length: count }, (_, i) => 'word' + i)).catch((error) => error);
      console.log(error.code, small.find('a cat'), (await createMatcher(['dog'])).find('a dog'));
    }`,
    ['--wasm-max-mem-pages=160'],
  );
  expect(printed).toBe("OUT_OF_MEMORY [ 'cat' ] [ 'dog' ]\n".repeat(2));
});
