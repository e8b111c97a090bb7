import { expect, test } from 'vitest';
import { compactMatcher, loadBuckets } from '../../dist/runtime/matcher/buckets.js';
import { patchedKeywords, wantsCompaction } from '../../dist/runtime/matcher/changes.js';
import { bucketOf } from '../support/engine-paths.js';
import { naiveMatches, seededRandom } from '../support/naive.js';

const update = (previous, batches) => loadBuckets(batches, { caseSensitive: false, previous });

const BUCKETS = 32;
const bucketFor = (keyword) =>
  ([...keyword].reduce((sum, letter) => sum * 7 + letter.charCodeAt(0), 0) % 1009) % BUCKETS;
const bucketsOf = (keywords, numbers) => [
  [...numbers].map((bucket) =>
    bucketOf(
      bucket,
      [...keywords].filter((keyword) => bucketFor(keyword) === bucket),
    ),
  ),
];

test.each([1, 2, 3])('each version keeps its results through patches and rebuilds, seed %i', async (seed) => {
  const random = seededRandom(seed);
  const word = (shortest = 4) =>
    random.word([...'abcdefghi한'], shortest + random.below(random.pick([3, 22])));
  const keywords = new Set(random.list(600, () => word()));
  let current = await loadBuckets(bucketsOf(keywords, Array(BUCKETS).keys()), {
    caseSensitive: false,
  });
  const versions = [];
  const routes = new Set();
  for (let step = 0; step < 25; step++) {
    const changed = random.list(random.pick([1, 1, 3, 50]), () =>
      random.below(2) ? random.pick([...keywords]) : word(random.pick([2, 4, 4])),
    );
    for (const keyword of changed) if (!keywords.delete(keyword)) keywords.add(keyword);
    current = await update(current, bucketsOf(keywords, new Set(changed.map(bucketFor))));
    routes.add(patchedKeywords(current) > 0 ? 'patch' : 'rebuild');
    if (wantsCompaction(current) && random.below(2)) current = await compactMatcher(current);
    versions.push({ matcher: current, keywords: [...keywords], changed });
  }
  expect([...routes].sort()).toEqual(['patch', 'rebuild']);

  const text = versions.flatMap(({ changed }) => changed.slice(0, 5)).join('');
  for (const { matcher, keywords } of versions.reverse()) {
    expect(matcher.findMatches(text)).toEqual(naiveMatches(keywords, text));
    expect([matcher.size, ...[...matcher.keywords()].sort()]).toEqual([keywords.length, ...keywords.sort()]);
  }
});

test.each([
  ['unsorted', '["b","a"]', 2],
  ['a duplicate', '["a","a"]', 2],
  ['too few', '["a"]', 2],
  ['too many', '["a","b"]', 1],
  ['an empty keyword', '[""]', 1],
  ['cut short', '["a","b', 2],
  ['not an array', '{"a":"b"}', 2],
])('a bucket that is %s is corrupt, and the old version serves on', async (_, json, count) => {
  const current = await loadBuckets([[bucketOf(0, ['cat'])]], { caseSensitive: false });
  await expect(update(current, [[{ bucket: 0, count, chunks: [Buffer.from(json)] }]])).rejects.toMatchObject({
    code: 'CORRUPT',
  });
  expect(current.find('a cat')).toEqual(['cat']);
});
