import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadMatcher } from '../../dist/index.js';

test.each(['v3-keywords.acor', 'v3-engine-2.acor.gz'])(
  '%s opens with its pattern, context and policy',
  async (name) => {
    const file = readFileSync(new URL(`../fixtures/snapshots/${name}`, import.meta.url));
    const matcher = await loadMatcher(name.endsWith('.gz') ? gunzipSync(file) : file);
    expect(matcher.size).toBe(3);
    expect(matcher.check('darn, a gun shot')).toMatchObject({ action: 'mask', text: '****, a gun ****' });
    expect(matcher.check('a shot of tea').action).toBe('pass');
    expect(matcher.check('see id-1234').action).toBe('review');
  },
);
