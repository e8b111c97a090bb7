import { expect, onTestFinished, test } from 'vitest';
import { upstashStore } from '../../dist/upstash.js';
import { expectWholeV2, openForTest } from '../support/legacy.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';

test('a V2 write that always loses gives up with CONFLICT, and has stored nothing', async () => {
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const { admin } = bridge.redis;
  const collection = await openForTest({ store: upstashStore(bridge.credentials) });
  let losses = 0;
  bridge.intercept = async ({ commands }) => {
    if (commands[0][0].startsWith('EVAL')) await admin.hset('{words}:trie', 'version', ++losses);
  };
  await expect(collection.add('he')).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(losses).toBe(24);
  await expectWholeV2(admin, 'words', []);
});
