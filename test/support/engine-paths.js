// Matchers that give the same results by different routes through the engine.
import { encodeGoJson } from '../../dist/format/go-json.js';
import { compareKeywords, normalizeKeyword } from '../../dist/format/keyword.js';
import { createMatcher } from '../../dist/index.js';
import { BucketedMatcher } from '../../dist/runtime/matcher/bucketed-matcher.js';

const FIRST_BALLAST = 0xf0000;
export const isBallast = (keyword) => keyword.codePointAt(0) >= FIRST_BALLAST;

export function bucketOf(bucket, keywords) {
  const chunk = new TextEncoder().encode(encodeGoJson(keywords.toSorted(compareKeywords)));
  return { bucket, count: keywords.length, chunks: keywords.length > 0 ? [chunk] : [] };
}

/** Half of the keywords are in the base; the rest are added by a patch, which also removes others. */
async function patched(keywords, { caseSensitive = false }) {
  const wanted = [...new Set(keywords.map((keyword) => normalizeKeyword(keyword, { caseSensitive })))];
  const kept = wanted.filter((keyword, i) => i % 2 === 1 || keyword.length > 256 || i > 100);
  const removed = [...new Set(wanted.slice(0, wanted.length % 7).map((keyword) => [...keyword][0]))].filter(
    (k) => !wanted.includes(k),
  );
  // Private-use characters that no test text holds. A patch is only used on a base that is much larger.
  // They are no longer than a wanted keyword, since the longest decides some of scan's limits.
  const length = [...(wanted.at(-1) ?? '.')].length;
  const ballast = Array.from({ length: wanted.length * 5 + 1000 }, (_, i) =>
    String.fromCodePoint(FIRST_BALLAST + i).padEnd(length, '.'),
  );
  const base = await BucketedMatcher.build([[bucketOf(0, [...kept, ...removed]), bucketOf(1, ballast)]], {
    caseSensitive,
  });
  const updated = await base.update([[bucketOf(0, wanted)]]);
  if (updated.patchedKeywords !== wanted.length - kept.length + removed.length)
    throw new Error('not patched');
  return updated.matcher;
}

/** The first two build the dense automaton for a small dictionary; the third never does. */
export const ENGINE_PATHS = {
  speed: (keywords, options) => createMatcher(keywords, { ...options, preset: 'speed' }),
  balanced: (keywords, options) => createMatcher(keywords, options),
  'memory-efficient': (keywords, options) =>
    createMatcher(keywords, { ...options, preset: 'memory-efficient' }),
  patched,
};
