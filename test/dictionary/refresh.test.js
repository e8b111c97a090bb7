// When a dictionary refreshes, and what it serves meanwhile. Also the faults of the Go client.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { AcorError, memoryStore } from '../../dist/index.js';
import { runNode } from '../support/run-node.js';
import { waitUntil } from '../support/wait.js';
import { failsWith, gate, hooked, listAll, numbered, open, readsChunks, served } from './helpers.js';

const unreachable = () => Promise.reject(new AcorError('UNAVAILABLE', 'unreachable'));
let store;
let writer;
let hooks;
const openReader = (options) => open(hooked(store, hooks), { readOnly: true, ...options });

beforeEach(async () => {
  store = memoryStore();
  hooks = {};
  writer = await open(store, { shardCount: 16, load: false });
  await writer.update({ add: ['first'] });
});

describe('on a clock that the test moves', () => {
  let polls;
  const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);
  const countPolls = (proceed, [{ keys }]) => {
    if (keys[0] === 'active') polls++;
    return proceed();
  };

  beforeEach(() => {
    vi.useFakeTimers();
    polls = 0;
    hooks.read = countPolls;
  });
  afterEach(() => vi.useRealTimers());

  /** A dictionary whose notifications the test sends. */
  async function openListener(options) {
    let notify;
    hooks.watch = async (_, onChange) => {
      notify = onChange;
      return { close() {} };
    };
    const reader = await openReader({ subscribe: true, pollIntervalMs: undefined, ...options });
    return { reader, notify };
  }

  test.each([
    [{}, 20],
    [{ debounceMs: 500 }, 500],
  ])('with %j, notifications are gathered for %i ms from the first', async (options, delay) => {
    const { notify } = await openListener(options);
    notify();
    await pass(delay - 1);
    notify();
    expect(polls).toBe(0);
    await pass(1);
    expect(polls).toBe(1);
    await pass(delay * 2);
    expect(polls).toBe(1);
  });

  test.each([
    [{}, 30_000],
    [{ pollIntervalMs: 700 }, 700],
  ])('with %j, a poll every %i ms covers a lost notification', async (options, interval) => {
    const { reader } = await openListener(options);
    const { version } = await writer.update({ add: ['second'] });
    await pass(interval - 1);
    expect(polls).toBe(0);
    await pass(1);
    expect(reader.status().activeVersion).toBe(version);
  });

  test('a failure is retried with backoff, and a success clears it with no write', async () => {
    const errors = [];
    const { reader, notify } = await openListener({ onRefreshError: (error) => errors.push(error.code) });
    hooks.read = unreachable;
    notify();
    await pass(20 + 100);
    expect(errors.slice(0, 2)).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
    await pass(20_000);
    expect(errors.length).toBeGreaterThanOrEqual(8);
    expect(errors.length).toBeLessThanOrEqual(9);
    expect(reader.find('first')).toEqual(['first']);
    expect(reader.status()).toMatchObject({
      refreshFailures: errors.length,
      lastError: { code: 'UNAVAILABLE' },
    });
    hooks.read = undefined;
    await pass(30_000);
    const { lastError, lastRefreshSuccess, lastRefreshFailure } = reader.status();
    expect(lastError).toBeUndefined();
    expect(lastRefreshSuccess.getTime()).toBeGreaterThan(lastRefreshFailure.getTime());
  });

  test('close leaves no timer', async () => {
    const { reader, notify } = await openListener();
    notify();
    await reader.close();
    notify();
    expect(vi.getTimerCount()).toBe(0);
  });
});

test('a commit during the first load is served with no poll', async () => {
  const stop = gate(readsChunks);
  hooks.read = stop.hook;
  const opening = openReader({ subscribe: true });
  await stop.reached;
  await writer.update({ add: ['second'] });
  stop.open();
  const reader = await opening;
  expect(await waitUntil(() => reader.contains('second'))).toBe(true);
});

test('new commits do not cancel a build, and the old version serves meanwhile', async () => {
  const versions = [];
  const reader = await openReader({
    subscribe: true,
    debounceMs: 0,
    onVersion: ({ version }) => versions.push(version),
  });
  const stop = gate(readsChunks);
  hooks.read = stop.hook;
  const second = await writer.update({ add: ['second'] });
  await stop.reached;
  await writer.update({ add: ['third'] });
  const fourth = await writer.update({ add: ['fourth'] });
  expect(served(reader)).toEqual(['first']);
  expect(reader.status()).toMatchObject({
    building: true,
    refreshingShards: 1,
    activeVersion: second.version,
  });
  const refreshed = reader.refresh();
  stop.open();
  await refreshed;
  expect(versions).toEqual([second.version, fourth.version]);
});

test("close cancels a build, and a caller's signal ends only that caller's wait", async () => {
  const onRefreshError = vi.fn();
  const reader = await openReader({ onRefreshError });
  const { matcher } = reader;
  const stop = gate(readsChunks);
  hooks.read = stop.hook;
  await writer.update({ add: ['second'] });
  const controller = new AbortController();
  const impatient = reader.refresh({ signal: controller.signal });
  await stop.reached;
  controller.abort(new Error('no more'));
  await expect(impatient).rejects.toThrow('no more');
  expect(reader.status().building).toBe(true);
  await Promise.all([failsWith(reader.refresh(), 'CLOSED'), reader.close()]);
  expect(reader.status().building).toBe(false);
  expect(() => reader.find('first')).toThrow(expect.objectContaining({ code: 'CLOSED' }));
  expect(matcher.find('first second')).toEqual(['first']);
  expect(onRefreshError).not.toHaveBeenCalled();
});

test('an open that is aborted ends its subscription', async () => {
  const close = vi.fn();
  const controller = new AbortController();
  hooks.watch = async () => ({ close });
  hooks.read = () => new Promise(() => controller.abort(new Error('no more')));
  await expect(openReader({ subscribe: true, signal: controller.signal })).rejects.toThrow('no more');
  expect(close).toHaveBeenCalledOnce();
});

test('a prune does not hold up a refresh', async () => {
  const reader = await open(store);
  await writer.update({ add: ['second'] });
  await store.writer('default').beginPrune('owner');
  await reader.refresh();
  expect(served(reader)).toEqual(['first', 'second']);
});

test('a version that is pruned from under a reader gives way to the next', async () => {
  const reader = await openReader();
  const snapshot = await reader.snapshot();
  const stop = gate(readsChunks);
  hooks.read = stop.hook;
  await writer.update({ add: ['second'] });
  const refreshed = reader.refresh();
  await stop.reached;
  await writer.update({ replace: ['third'] });
  await writer.prune({ retainMs: 0 });
  stop.open();
  await Promise.all([refreshed, failsWith(listAll(snapshot), 'LEASE_EXPIRED')]);
  expect(served(reader)).toEqual(['third']);
  expect(reader.status().refreshFailures).toBe(0);
});

test('a callback that throws breaks nothing, and is reported', async () => {
  const onRefreshError = vi.fn(() => Promise.reject(new Error('nor does this')));
  const failure = new Error('from onVersion');
  const reader = await openReader({ onVersion: () => Promise.reject(failure), onRefreshError });
  await reader.waitForVersion((await writer.update({ add: ['second'] })).version);
  await waitUntil(() => onRefreshError.mock.calls.length > 0);
  expect(onRefreshError).toHaveBeenCalledExactlyOnceWith(failure);
  expect(reader.status().lastError).toBeUndefined();
});

test('waitForVersion waits out an unreachable store, until its signal', async () => {
  const reader = await openReader();
  const { version } = await writer.update({ add: ['second'] });
  hooks.read = unreachable;
  const impatient = reader.waitForVersion(version, { signal: AbortSignal.timeout(30) });
  const patient = reader.waitForVersion(version);
  await expect(impatient).rejects.toMatchObject({ name: 'TimeoutError' });
  hooks.read = undefined;
  await patient;
  expect(reader.version).toBe(version);
});

test('status does no I/O', async () => {
  const reader = await openReader();
  hooks.any = vi.fn();
  expect(reader.status()).toMatchObject({ servingVersion: reader.version, failedShard: -1, activeLeases: 0 });
  expect(hooks.any).not.toHaveBeenCalled();
});

test('shardConcurrency bounds downloads, uploads and the pruning of shards', async () => {
  const most = {};
  let running = 0;
  hooks.any = async (step, proceed) => {
    most[step] = Math.max(most[step] ?? 0, ++running);
    await new Promise(setImmediate);
    return proceed().finally(() => running--);
  };
  const keywords = numbered('x'.repeat(100), 60_000);
  const dictionary = await open(hooked(store, hooks), { shardConcurrency: 2 });
  await dictionary.update({ replace: keywords });
  await dictionary.prune({ retainMs: 0 });
  expect(most).toMatchObject({ read: 2, stage: 2, lockShard: 2 });
  expect(Math.max(...Object.values(most))).toBe(2);
});

test('small changes to a large dictionary are patched, and held matchers keep their results', async () => {
  const keywords = numbered('keyword', 3000);
  await writer.update({ replace: keywords });
  const reader = await open(store);
  const text = 'keyword-1; keyword-2; keyword-3000; z';
  const held = [reader.matcher];
  for (const changes of [{ add: ['keyword-3000;'] }, { remove: ['keyword-1;'] }, { add: ['z'] }]) {
    await reader.update(changes);
    held.push(reader.matcher);
  }
  expect(reader.status()).toMatchObject({ deltaSearch: true, deltaKeywords: 3 });
  await reader.update({ replace: numbered('keyword', 2) });
  expect(reader.status()).toMatchObject({ deltaSearch: false, deltaKeywords: 0 });
  expect([...held, reader].map((matcher) => matcher.find(text).join(' '))).toEqual([
    'keyword-1; keyword-2;',
    'keyword-1; keyword-2; keyword-3000;',
    'keyword-2; keyword-3000;',
    'keyword-2; keyword-3000; z',
    'keyword-1;',
  ]);
});

test('a patch that slows searches is built in soon after', async () => {
  await writer.update({ replace: numbered('keyword', 3000) });
  const reader = await open(store);
  const { version } = await reader.update({ add: ['z'] });
  await waitUntil(() => !reader.status().deltaSearch);
  expect(reader.matcher).toMatchObject({ version, size: 3001 });
  expect(reader.find('z keyword-7;')).toEqual(['z', 'keyword-7;']);
});

test('with load: false nothing is built until refresh, and then writes are served', async () => {
  expect(() => writer.find('first')).toThrow(expect.objectContaining({ code: 'NOT_READY' }));
  await writer.refresh();
  await writer.update({ add: ['second'] });
  expect(served(writer)).toEqual(['first', 'second']);
});

test('timers do not keep a process alive', async () => {
  const program = `
    import { openDictionary } from 'acor-wasm';
    const dictionary = await openDictionary();
    await dictionary.update({ add: ['a'] });
    console.log((await dictionary.snapshot()).count);`;
  expect(await runNode(program)).toBe('1\n');
});
