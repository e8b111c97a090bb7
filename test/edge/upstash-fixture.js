import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';

export const WORDS = Array.from({ length: 300 }, (_, i) => `word-${i}-`);

/** Before each test, a `bridge` whose collection `name` holds WORDS, and a `writer` that does nothing unasked. */
export function useUpstash() {
  const fixture = { name: 'banned' };
  beforeAll(async () => {
    fixture.bridge = await startUpstashBridge();
  });
  beforeEach(async () => {
    const { bridge, name } = fixture;
    Object.assign(bridge, { intercept: undefined, latencyMs: 0 });
    await bridge.redis.admin.flushall();
    fixture.writer = await openDictionary({ store: upstashStore(bridge.credentials), name, load: false });
    await fixture.writer.update({ add: WORDS });
    bridge.resetStats();
  });
  afterEach(() => fixture.writer.close());
  afterAll(() => fixture.bridge.stop());
  return fixture;
}
