import { expect, test } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import { checkPattern } from '../../dist/runtime/patterns/index.js';
import { MAX_PATTERNS, MAX_TOTAL_SIZE } from '../../dist/runtime/patterns/limits.js';
import { failsWith, numbered, open } from '../dictionary/helpers.js';

const writer = () => open(memoryStore(), { load: false });

test('the limits on patterns hold over the whole dictionary, and a removal makes room', async () => {
  const limited = { message: expect.stringContaining('at most') };
  const many = await writer();
  const patterns = (prefix, count) => numbered(prefix, count).map((pattern) => ({ pattern }));
  await failsWith(many.update({ add: patterns('p', MAX_PATTERNS + 1) }), 'INPUT_LIMIT', limited);
  const nearAll = (keyword, count) => ({ keyword, near: { any: patterns(keyword, count) } });
  await many.update({ add: numbered('k', MAX_PATTERNS / 1000).map((keyword) => nearAll(keyword, 1000)) });
  await failsWith(many.update({ add: [/one more/] }), 'INPUT_LIMIT', limited);
  await many.update({ add: [/one more/], remove: ['k-0;'] });

  const large = await writer();
  const heavy = (i) => ({ pattern: `${1000 + i}(?:[ab]{90}c){90}` });
  const room = Math.floor(
    MAX_TOTAL_SIZE / checkPattern({ source: heavy(0).pattern, flags: '', ignoresCase: true }),
  );
  await large.update({ add: Array.from({ length: room }, (_, i) => heavy(i)) });
  await failsWith(large.update({ add: [heavy(room)] }), 'INPUT_LIMIT', limited);
  await large.update({ add: [heavy(room)], remove: [heavy(0)] });
});
