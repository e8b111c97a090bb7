// Matchers that give the same results by different routes through the engine.
import { encodeGoJson } from '../../dist/format/go-json.js';
import { compareKeywords, normalizeKeyword } from '../../dist/format/keyword.js';
import { createMatcher } from '../../dist/index.js';
import { loadBuckets } from '../../dist/runtime/matcher/buckets.js';
import { patchedKeywords } from '../../dist/runtime/matcher/changes.js';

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
  const length = [...(wanted.at(-1) ?? '.')].length;
  const ballast = Array.from({ length: wanted.length * 5 + 1000 }, (_, i) =>
    String.fromCodePoint(FIRST_BALLAST + i).padEnd(length, '.'),
  );
  const base = await loadBuckets([[bucketOf(0, [...kept, ...removed]), bucketOf(1, ballast)]], {
    caseSensitive,
  });
  const updated = await loadBuckets([[bucketOf(0, wanted)]], { caseSensitive, previous: base });
  if (patchedKeywords(updated) !== wanted.length - kept.length + removed.length)
    throw new Error('not patched');
  return updated;
}

/** The first two build the dense automaton for a small dictionary; the third never does. */
export const ENGINE_PATHS = {
  speed: (keywords, options) => createMatcher(keywords, { ...options, preset: 'speed' }),
  balanced: (keywords, options) => createMatcher(keywords, options),
  'memory-efficient': (keywords, options) =>
    createMatcher(keywords, { ...options, preset: 'memory-efficient' }),
  patched,
};
