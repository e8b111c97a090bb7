import { createMatcher, type Match } from 'acor-wasm';
import { readList } from 'acor-wasm/lists';

test('a matcher, with its types', async () => {
  const matcher = await createMatcher((await readList('spam\n')).entries);
  const matches: Match[] = matcher.findMatches('Spam');
  expect(matches).toEqual([{ keyword: 'spam', start: 0, end: 4 }]);
});
