// The rules of request-driven refresh, on a clock that the test moves. workerd.test.js covers requests that end.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { edgeDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { gate } from './scratch.js';
import { useUpstash, WORDS } from './upstash-fixture.js';

const upstash = useUpstash();
beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());

const pass = (milliseconds) => vi.setSystemTime(Date.now() + milliseconds);
const declare = (options) =>
  edgeDictionary({ store: upstashStore(upstash.bridge.credentials), name: upstash.name, ...options });
const outage = () => ({ status: 400, body: '' });

function requestContext() {
  const promises = [];
  return { promises, waitUntil: (promise) => promises.push(promise), settle: () => Promise.all(promises) };
}

describe('edgeDictionary', () => {
  test('does no I/O until asked, and until then a search is an error', async () => {
    const dictionary = declare();
    for (const search of ['contains', 'find', 'count', 'maskText']) {
      expect(() => dictionary[search]('text')).toThrow(expect.objectContaining({ code: 'NOT_READY' }));
    }
    expect(upstash.bridge.stats.requests).toBe(0);
    expect((await dictionary.ready(requestContext())).size).toBe(WORDS.length);
    expect(dictionary.find(WORDS[1])).toEqual([WORDS[1]]);
  });

  test('never creates a collection, and tries again after a failed load', async () => {
    const dictionary = declare({ name: 'mistyped' });
    await expect(dictionary.ready(requestContext())).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(dictionary.update({ add: ['x'] })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    const real = declare();
    upstash.bridge.intercept = outage;
    const results = await Promise.allSettled([real.ready(), real.ready(), real.ready()]);
    expect(results.map(({ reason }) => reason.code)).toEqual(Array(3).fill('UNAVAILABLE'));
    expect(real.status().refreshFailures).toBe(1);
    upstash.bridge.intercept = undefined;
    expect((await real.ready()).size).toBe(WORDS.length);
  });

  test('looks at most once an interval, with one command, and serves meanwhile', async () => {
    const { bridge } = upstash;
    const dictionary = declare({ revalidateMs: 1000 });
    const context = requestContext();
    const first = await dictionary.ready(context);
    bridge.resetStats();
    for (let elapsed = 0; elapsed < 3000; elapsed += 100) {
      pass(100);
      await Promise.all([dictionary.ready(context), dictionary.ready(context)]);
      await context.settle();
    }
    expect(bridge.stats).toMatchObject({ commands: ['MGET', 'MGET', 'MGET'], billedCommands: 3 });

    await upstash.writer.update({ add: ['fresh'] });
    const { opened, open } = gate();
    bridge.intercept = () => opened;
    pass(1000);
    expect(await dictionary.ready(context)).toBe(first);
    open();
    await context.settle();
    expect((await dictionary.ready(context)).find('fresh')).toEqual(['fresh']);
  });

  test('without a context, awaits the look that is due', async () => {
    const dictionary = declare();
    await dictionary.ready();
    await upstash.writer.update({ add: ['fresh'] });
    expect((await dictionary.ready()).contains('fresh')).toBe(false);
    pass(10_000);
    expect((await dictionary.ready()).contains('fresh')).toBe(true);
  });

  test('serves through an outage until it is too stale, then fails until a look succeeds', async () => {
    const errors = [];
    const dictionary = declare({
      revalidateMs: 100,
      maxStaleMs: 1000,
      onRefreshError: (error) => errors.push(error),
    });
    const context = requestContext();
    const first = await dictionary.ready(context);
    await upstash.writer.update({ add: ['fresh'] });
    upstash.bridge.intercept = outage;
    pass(999);
    for (let i = 0; i < 3; i++) {
      expect(await dictionary.ready(context)).toBe(first);
      await context.settle();
    }
    expect(errors).toHaveLength(1);
    pass(1);
    await expect(dictionary.ready(context)).rejects.toMatchObject({
      code: 'NOT_READY',
      cause: { code: 'UNAVAILABLE' },
    });
    upstash.bridge.intercept = undefined;
    expect((await dictionary.ready(context)).contains('fresh')).toBe(true);
  });

  test('with maxStaleMs 0, every request sees the writes before it', async () => {
    const dictionary = declare({ maxStaleMs: 0 });
    for (const word of ['one', 'two', 'six']) {
      await upstash.writer.update({ add: [word] });
      expect((await dictionary.ready(requestContext())).contains(word)).toBe(true);
    }
  });

  test("a request's signal ends only its own wait", async () => {
    const dictionary = declare();
    const controller = new AbortController();
    const leaving = dictionary.ready(requestContext(), { signal: controller.signal });
    const staying = dictionary.ready(requestContext());
    controller.abort(new Error('gone'));
    await expect(leaving).rejects.toThrow('gone');
    expect((await staying).size).toBe(WORDS.length);
    expect(dictionary.status().completedBuilds).toBe(1);
    await dictionary.close();
    await expect(dictionary.ready()).rejects.toMatchObject({ code: 'CLOSED' });
  });

  test('a load that was taken for dead, and wakes up, does not undo the one that replaced it', async () => {
    const { bridge, writer } = upstash;
    // Stops the heartbeat, as the end of a request would.
    vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
    const changes = [];
    const dictionary = declare({ onVersion: (change) => changes.push(change) });
    const [reached, woken] = [gate(), gate()];
    bridge.intercept = ({ commands }) => {
      if (!JSON.stringify(commands).includes('chunk:')) return undefined;
      bridge.intercept = undefined;
      reached.open();
      return woken.opened;
    };
    const sleeper = dictionary.ready(requestContext());
    await reached.opened;
    await writer.update({ add: ['fresh'] });
    const newer = await dictionary.ready(requestContext());
    expect(newer.contains('fresh')).toBe(true);
    woken.open();
    expect(await sleeper).toBe(newer);
    expect([dictionary.status().completedBuilds, changes]).toEqual([1, []]);
  });

  test('names a misused option', async () => {
    expect(() => edgeDictionary({})).toThrow(/with a store/);
    expect(() => declare({ revalidateMs: -1 })).toThrow(/revalidateMs/);
    expect(() => declare({ maxStaleMs: '5' })).toThrow(/maxStaleMs/);
    expect(() => declare({ pollIntervalMs: 5 })).toThrow(/pollIntervalMs does not apply/);
    await expect(declare().ready({})).rejects.toThrow(/waitUntil/);
  });
});
