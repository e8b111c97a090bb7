import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createMatcher, openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';
import { GRPC_METHODS, PROTOCOLS } from './clients.js';

let bridge;
beforeAll(async () => {
  bridge = await startUpstashBridge();
});
afterEach(async () => {
  bridge.intercept = undefined;
  await bridge.redis.admin.flushall();
});
afterAll(() => bridge.stop());

async function open(keywords = ['he', 'she', 'hers']) {
  const dictionary = await openDictionary({ store: upstashStore(bridge.credentials), subscribe: false });
  onTestFinished(() => dictionary.close());
  await dictionary.update({ add: keywords });
  return dictionary;
}

const keyPrefix = async () => (await bridge.redis.admin.keys('*:active'))[0].replace(/active$/, '');
const touchesReceipt = (commands) => commands.flat().some((part) => part.includes(':op:'));

describe.each(PROTOCOLS)('a dictionary over $protocol', ({ serve, either }) => {
  const OK = either(200, 'OK');
  const INVALID = either(400, 'INVALID_ARGUMENT');
  const NOT_FOUND = either(404, 'NOT_FOUND');
  const DENIED = either(403, 'PERMISSION_DENIED');
  const UNAVAILABLE = either(503, 'UNAVAILABLE');
  const failed = (status, message = /./) => ({ status, body: { error: expect.stringMatching(message) } });

  it('searches, with offsets in code points and bytes', async () => {
    const { call } = await serve({ dictionary: await open() });
    const input = '😀 uSHErs, he';
    const she = { keyword: 'she', text: 'SHE', start: 3, end: 6, byte_start: 6, byte_end: 9 };
    const he = { keyword: 'he', text: 'he', start: 10, end: 12, byte_start: 13, byte_end: 15 };
    const body = async (...args) => (await call(...args)).body;

    expect(await call('VersionedFind', { input })).toEqual({
      status: OK,
      body: { matches: ['she', 'he', 'hers', 'he'] },
    });
    expect(await body('VersionedFind')).toEqual({ matches: [] });
    expect(await body('VersionedScan', { input, max_matches: 1 })).toEqual({
      matches: [she],
      truncated: true,
    });
    expect(await body('VersionedScan', { input, kind: 1 })).toEqual({ matches: [she, he], truncated: false });
    expect(await body('VersionedScan', { input, whole_word: true })).toEqual({
      matches: [he],
      truncated: false,
    });
    expect(await body('VersionedMask', { input, mask: '🙈' })).toEqual({
      text: '😀 u🙈🙈🙈rs, 🙈🙈',
      matches: [she, he],
    });
    expect(await body('VersionedReplaceText', { input, replacement: '$&', whole_word: true })).toEqual({
      text: '😀 uSHErs, $&',
      matches: [he],
    });
  });

  it('refuses bad fields and what passes a limit', async () => {
    const { call } = await serve({ dictionary: await open() });
    const many = 'he '.repeat(1001);
    for (const [method, request] of [
      ['VersionedScan', { kind: 2 }],
      ['VersionedScan', { max_matches: -1 }],
      ['VersionedScan', { input: 'he', max_input_bytes: 1 }],
      ['VersionedScan', { input: 'ushers', max_candidates: 1 }],
      ['VersionedMask', { input: 'he' }],
      ['VersionedMask', { input: 'he', mask: '**' }],
      ['VersionedMask', { input: many, mask: '*', max_matches: 5000 }],
      ['VersionedReplaceText', { input: 'he', replacement: 'long', max_output_bytes: 3 }],
      ['VersionedAdd', { keyword: 'a' }],
      ['VersionedAdd', { keyword: 'a', expected_version: 'nonsense' }],
      ['VersionedWait', { version: 'nonsense' }],
      ['ResolveOperation', { operation_id: 'short' }],
    ]) {
      expect(await call(method, request), JSON.stringify(request).slice(0, 80)).toEqual(failed(INVALID));
    }
    const { body } = await call('VersionedScan', { input: many, max_matches: 2 ** 62 });
    expect(body.matches).toHaveLength(1001);
  });

  it('writes, waits and resolves', async () => {
    const dictionary = await open();
    const { call } = await serve({ dictionary });
    const first = dictionary.version;
    let version = first;
    for (const [method, request, added, removed] of [
      ['VersionedAdd', { keyword: ' A ' }, 1, 0],
      ['VersionedRemove', { keyword: 'he' }, 0, 1],
      ['VersionedAddMany', { keywords: ['a', 'b', 'c'] }, 2, 0],
      ['VersionedRemoveMany', { keywords: ['b', 'x'] }, 0, 1],
      ['VersionedReplace', { keywords: ['a', 'z'] }, 1, 3],
    ]) {
      const reply = await call(method, { expected_version: version, ...request });
      expect(reply).toMatchObject({ status: OK, body: { previous_version: version, added, removed } });
      expect(reply.body.outcome).toBe(either(undefined, ''));
      expect(await call('ResolveOperation', { operation_id: reply.body.operation_id })).toEqual(reply);
      version = reply.body.version;
      expect(await call('VersionedWait', { version })).toEqual({ status: OK, body: { status: 'ok' } });
    }
    const current = { expected_version: version };
    expect(await call('VersionedAdd', { expected_version: first, keyword: 'q' })).toEqual(
      failed(either(409, 'ABORTED')),
    );
    expect(await call('VersionedAddMany', { ...current, keywords: ['q', ' '] })).toEqual(
      failed(INVALID, /index 1/),
    );
    expect(await call('ResolveOperation', { operation_id: '0'.repeat(32) })).toEqual(failed(NOT_FOUND));
    expect(await call('ResolveOperation', { operation_id: 'z'.repeat(32) })).toEqual(failed(NOT_FOUND));
    expect(await call('VersionedWait', { version: `${version.slice(0, 33)}${'0'.repeat(32)}` })).toEqual(
      failed(NOT_FOUND),
    );
    expect((await call('VersionedFind', { input: 'a q z he' })).body.matches).toEqual(['a', 'z']);
    expect((await call('VersionedReplace', { ...current, keywords: [] })).body.removed).toBe(2);
  });

  it('reports a commit whose reply was lost, and resolves it later', async () => {
    const dictionary = await open();
    const { call } = await serve({ dictionary });
    bridge.intercept = ({ commands }) => (touchesReceipt(commands) ? 'drop-reply' : undefined);
    const { status, body } = await call('VersionedAdd', {
      expected_version: dictionary.version,
      keyword: 'new',
    });
    expect({ status, body }).toMatchObject({
      status: either(202, 'OK'),
      body: { outcome: 'unknown', version: '' },
    });
    bridge.intercept = undefined;
    expect((await call('ResolveOperation', { operation_id: body.operation_id })).body).toMatchObject({
      added: 1,
    });
  });

  it('is unavailable during a prune and after close', async () => {
    const dictionary = await open();
    const { call } = await serve({ dictionary });
    const request = { expected_version: dictionary.version, keyword: 'new' };
    await bridge.redis.admin.set(`${await keyPrefix()}maintenance`, '1');
    expect(await call('VersionedAdd', request)).toEqual(failed(UNAVAILABLE));
    await dictionary.close();
    expect(await call('VersionedFind', { input: 'he' })).toEqual(failed(UNAVAILABLE));
  });

  it('reports its status, and keeps searching while degraded', async () => {
    const dictionary = await open();
    const { call } = await serve({ dictionary });
    const { version } = dictionary;
    const { status, body } = await call('Status');
    expect(status).toBe(OK);
    expect(body).toEqual({
      status: 'ok',
      active_version: version,
      serving_version: version,
      building: false,
      last_refresh_success: expect.stringMatching(/^\d{4}-.*\.\d{3}Z$/),
      last_refresh_failure: either(undefined, ''),
      refresh_failures: 0,
      active_leases: 0,
    });
    bridge.intercept = () => ({ status: 400, body: { error: 'ERR broken' } });
    await expect(dictionary.refresh()).rejects.toThrow();
    expect(await call('Status')).toMatchObject({
      status: OK,
      body: { status: 'degraded', serving_version: version },
    });
    expect((await call('VersionedFind', { input: 'he' })).body.matches).toEqual(['he']);
    expect(await call('VersionedAdd', { expected_version: version, keyword: 'a' })).toEqual(
      failed(either(500, 'INTERNAL')),
    );
  });

  it('gives up on a store that does not answer', async () => {
    const { call } = await serve({ dictionary: await open(), timeoutMs: 20 });
    bridge.intercept = () => new Promise(() => {});
    const reply = await call('ResolveOperation', { operation_id: '0'.repeat(32) });
    expect(reply).toEqual(failed(either(504, 'DEADLINE_EXCEEDED')));
  });

  it('stops waiting when the client hangs up', async () => {
    const dictionary = await open();
    let waiting;
    dictionary.waitForVersion = (_, { signal }) =>
      new Promise((_, reject) => {
        waiting = signal;
        signal.addEventListener('abort', () => reject(signal.reason));
      });
    const { call } = await serve({ dictionary });
    const controller = new AbortController();
    const reply = call('VersionedWait', { version: dictionary.version }, { signal: controller.signal }).catch(
      () => {},
    );
    await waitUntil(() => waiting);
    controller.abort();
    await reply;
    await waitUntil(() => waiting.aborted);
    expect(waiting.reason.failure).toBe('CANCELLED');
  });

  it('asks every method for the token, and has no V2 method', async () => {
    const { call } = await serve({ dictionary: await open(), token: 's3cret' });
    for (const method of GRPC_METHODS) {
      const isV3 = /^(Versioned|Status|Resolve)/.test(method);
      const expected = isV3 ? either(401, 'UNAUTHENTICATED') : either(404, 'UNIMPLEMENTED');
      expect((await call(method)).status, method).toBe(expected);
    }
    for (const token of ['s3cre', 's3crets3cret', 'S3cret']) {
      expect(await call('Status', {}, { token })).toEqual(failed(either(401, 'UNAUTHENTICATED')));
    }
    expect((await call('Status', {}, { token: 's3cret' })).status).toBe(OK);
  });

  it.each([
    ['read-only mode', async () => ({ dictionary: await open(), readOnly: true })],
    ['a fixed matcher', async () => ({ matcher: await createMatcher(['he']) })],
  ])('refuses every write with %s', async (_, makeOptions) => {
    const options = await makeOptions();
    const { call } = await serve(options);
    const request = { expected_version: options.dictionary?.version, keyword: 'he', keywords: ['he'] };
    for (const write of ['Add', 'Remove', 'AddMany', 'RemoveMany', 'Replace']) {
      expect(await call(`Versioned${write}`, request)).toEqual(failed(DENIED));
    }
    expect((await call('VersionedFind', { input: 'he' })).body.matches).toEqual(['he']);
    expect((await call('Status')).body.status).toBe('ok');
  });

  it('refuses a request above the size limit', async () => {
    const { call } = await serve({ dictionary: await open(), maxBodyBytes: 100 });
    const reply = await call('VersionedFind', { input: 'x'.repeat(101) });
    expect(reply).toEqual(failed(either(413, 'RESOURCE_EXHAUSTED')));
  });

  it('answers a write that is under way when it drains', async () => {
    const dictionary = await open();
    const { call, listener } = await serve({ dictionary });
    let release;
    bridge.intercept = () => (release ? undefined : new Promise((resolve) => (release = resolve)));
    const reply = call('VersionedAdd', { expected_version: dictionary.version, keyword: 'late' });
    await waitUntil(() => release);
    const drained = listener.drain();
    release();
    expect(await reply).toMatchObject({ status: OK, body: { added: 1 } });
    await drained;
  });
});
