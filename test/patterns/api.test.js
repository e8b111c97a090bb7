// Patterns through the public API, where they meet keywords, masks and streams.
import { expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { seededRandom } from '../support/naive.js';
import { matchesInV8, SEEDS } from './helpers.js';
import { acceptedPatterns, randomText } from './random.js';

const KEYWORDS = ['ab', 'cab1', 'a😀'];

const keyOf = ({ keyword, start, end }) => `${start}-${end} ${keyword}`;

function keywordMatches(text) {
  return KEYWORDS.flatMap((keyword) =>
    Array.from(text.matchAll(new RegExp(keyword, 'gu')), ({ index }) => ({
      keyword,
      start: index,
      end: index + keyword.length,
    })),
  );
}

async function masked(matcher, pieces) {
  let text = '';
  for await (const piece of ReadableStream.from(pieces).pipeThrough(matcher.maskStream('*'))) text += piece;
  return text;
}

test('patterns join keywords, and a stream cut anywhere gives the result of the whole text', async () => {
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS / 5; seed++) {
    const random = seededRandom(seed + 2e6);
    const bySource = new Map(acceptedPatterns(random, 3, true).map((pattern) => [pattern.source, pattern]));
    const patterns = [...bySource.values()];
    const entries = patterns.map(
      ({ source, flags, ignoresCase }) => new RegExp(source, `u${flags}${ignoresCase ? 'i' : ''}`),
    );
    const matcher = await createMatcher([...KEYWORDS, ...entries], { caseSensitive: true });
    const text = randomText(random, 12, false);
    const context = JSON.stringify({ seed, patterns, text });
    const wanted = matchesInV8(patterns, text).map(([start, end, id]) => ({
      keyword: entries[id - 1].source,
      start,
      end,
    }));
    const whole = matcher.findMatches(text);
    matchCount += wanted.length;
    expect(whole.map(keyOf).sort(), context).toEqual([...wanted, ...keywordMatches(text)].map(keyOf).sort());

    // Cut by units, so also inside pairs.
    const pieces = text.split('');
    for (const kind of ['overlapping', 'leftmost-longest']) {
      const stream = matcher.openStream({ kind });
      const streamed = [...pieces, undefined].flatMap((piece) => stream.write(piece));
      expect(streamed, context).toEqual(matcher.findMatches(text, { kind }));
    }
    expect(await masked(matcher, pieces), context).toBe(matcher.maskText(text, '*').text);
  }
  expect(matchCount).toBeGreaterThan(SEEDS / 5);
});
