// What a request may cost, and what counts as a match, are the operator's to set.
import { describe, expect, it, onTestFinished } from 'vitest';
import { createMatcher, foldAccents, foldLeet, memoryStore, openDictionary } from '../../dist/index.js';
import { createHandler } from '../../dist/server.js';
import { PROTOCOLS, serveHttp } from './clients.js';

const HIGHEST = { max_matches: 2 ** 50, max_candidates: 2 ** 50, max_input_bytes: 2 ** 50 };

async function dictionaryOf(keywords) {
  const dictionary = await openDictionary({});
  onTestFinished(() => dictionary.close());
  await dictionary.update({ add: keywords });
  return dictionary;
}

describe.each(PROTOCOLS)('over $protocol', ({ protocol, serve, either }) => {
  const refused = (message) => ({
    status: either(400, 'INVALID_ARGUMENT'),
    body: { error: expect.stringMatching(message) },
  });

  it('answers up to maxMatches, and refuses one more, whatever the client asks for', async () => {
    const { call } = await serve({ matcher: await createMatcher(['x']), maxMatches: 5 });
    for (const method of ['VersionedFind', 'VersionedScan', 'VersionedMask', 'VersionedReplaceText']) {
      const search = (length) => call(method, { input: 'x'.repeat(length), mask: '*', ...HIGHEST });
      expect((await search(5)).body.matches, method).toHaveLength(5);
      expect(await search(6), method).toEqual(refused(/matches.*5/));
    }
    const { body } = await call('VersionedScan', { input: 'x'.repeat(9), max_matches: 5 });
    expect([body.matches.length, body.truncated]).toEqual([5, true]);
  });

  it('counts the occurrences that a boundary rule drops', async () => {
    const { call } = await serve({ matcher: await createMatcher(['x']), maxCandidates: 5, wholeWord: true });
    for (const method of ['VersionedFind', 'VersionedScan', 'VersionedMask']) {
      const search = (length) => call(method, { input: 'x'.repeat(length), mask: '*', ...HIGHEST });
      expect((await search(5)).body.matches, method).toEqual([]);
      expect(await search(6), method).toEqual(refused(/occurrences.*5/));
    }
  });

  it('refuses a large reply of few matches', async () => {
    const { call } = await serve({ matcher: await createMatcher(['é'.repeat(500)]), maxReplyBytes: 10_000 });
    for (const method of ['VersionedFind', 'VersionedScan']) {
      expect((await call(method, { input: 'é'.repeat(502) })).body.matches).toHaveLength(3);
      expect(await call(method, { input: 'é'.repeat(510) })).toEqual(refused(/10000 bytes/));
    }
    const request = { input: 'é'.repeat(500), replacement: 'y'.repeat(9000) };
    expect(await call('VersionedReplaceText', request)).toEqual(refused(/10000 bytes/));
  });

  it('sees through folds, spares allowed phrases, and follows both dictionaries', async () => {
    const [dictionary, allow] = await Promise.all([['ass'], ['ass hat']].map(dictionaryOf));
    const { call } = await serve({ dictionary, allow, folds: [foldAccents, foldLeet], wholeWord: true });
    const input = 'class, 4ss, áss h4t, sp4m';
    const masked = async () => (await call('VersionedMask', { input, mask: '*' })).body.text;
    expect(await masked()).toBe('class, ***, áss h4t, sp4m');
    expect((await call('VersionedFind', { input })).body.matches).toEqual(['ass']);
    await dictionary.update({ add: ['spam'] });
    await allow.update({ remove: ['ass hat'] });
    expect(await masked()).toBe('class, ***, *** h4t, ****');
  });

  it('reports each request, without its text', async () => {
    const records = [];
    const onRequest = (record) => {
      records.push(record);
      throw new Error('a broken logger');
    };
    const { call } = await serve({ matcher: await createMatcher(['he']), token: 'secret', onRequest });
    expect((await call('VersionedFind', { input: 'he he' }, { token: 'secret' })).body.matches).toHaveLength(
      2,
    );
    await call('VersionedFind', { input: 'he' });
    const common = {
      protocol: protocol.toLowerCase(),
      operation: 'VersionedFind',
      durationMs: expect.any(Number),
    };
    expect(records).toEqual([
      { ...common, status: either(200, 'OK'), matches: 2 },
      { ...common, status: either(401, 'UNAUTHENTICATED') },
    ]);
  });
});

it("takes a request's own boundary rule over the server's", async () => {
  const { call } = await serveHttp({ matcher: await createMatcher(['he']), wholeWord: 'prefix' });
  const starts = async (fields) =>
    (await call('VersionedScan', { input: 'he her she', ...fields })).body.matches.map(({ start }) => start);
  expect(await starts({ whole_word: false })).toEqual([0, 3]);
  expect(await starts({ whole_word: true })).toEqual([0]);
  expect(await starts({ whole_word: 'suffix' })).toEqual([0, 8]);
  expect(await starts({ word_boundary: 'suffix', whole_word: true })).toEqual([0, 8]);
  expect(await starts({ word_boundary: 'none' })).toEqual([0, 3, 8]);
  expect((await call('VersionedScan', { word_boundary: 'both' })).body.error).toMatch(/^word_boundary must/);
});

it('names the field that a request should have had', async () => {
  const dictionary = await dictionaryOf(['spam']);
  const { call } = await serveHttp({ dictionary });
  const expected_version = dictionary.version;
  for (const [method, request, field] of [
    ['VersionedFind', { text: 'spam' }, 'input'],
    ['VersionedFind', { input: null, keyword: 'spam' }, 'input'],
    ['VersionedScan', { content: 'spam', whole_word: true }, 'input'],
    ['VersionedMask', { text: 'spam', mask: '*' }, 'input'],
    ['VersionedReplaceText', { text: 'spam', replacement: '' }, 'input'],
    ['VersionedAddMany', { expected_version, words: ['a'] }, 'keywords'],
    ['VersionedRemoveMany', { expected_version, keyword: 'spam' }, 'keywords'],
  ]) {
    const error = expect.stringMatching(`^${field} is missing`);
    expect(await call(method, request), method).toEqual({ status: 400, body: { error } });
  }
  // Go's clients leave out an empty input.
  expect((await call('VersionedMask', { mask: '*' })).body).toEqual({ text: '', matches: [] });
});

it('refuses searches, but takes writes, until a new dictionary is written to', async () => {
  const dictionary = await openDictionary({ store: memoryStore(), name: 'mistyped' });
  const expected = await openDictionary({ store: memoryStore(), allowEmpty: true });
  onTestFinished(() => Promise.all([dictionary.close(), expected.close()]));
  const { call } = await serveHttp({ dictionary, folds: [foldLeet] });
  const refused = await call('VersionedFind', { input: 'a' });
  expect([refused.status, refused.body.error, refused.details]).toEqual([
    503,
    expect.stringContaining('"mistyped"'),
    { code: 'NOT_READY' },
  ]);
  expect((await call('VersionedEntries')).body.entries).toEqual([]);
  const get = async (path, options) => {
    const response = await createHandler({ dictionary, ...options })(new Request(`http://acor.test${path}`));
    const { status, reason } = await response.json();
    return [response.status, status, reason];
  };
  const reason = expect.stringContaining('never been written to');
  expect(await get('/healthz')).toEqual([503, 'degraded', reason]);
  expect(await get('/v1/status')).toEqual([200, 'degraded', reason]);
  expect(await get('/readyz')).toEqual([503, 'unavailable', undefined]);
  expect(await get('/healthz', { allowEmpty: true })).toEqual([503, 'degraded', reason]);
  expect(await get('/healthz', { dictionary: expected, allowEmpty: true })).toEqual([200, 'ok', undefined]);
  await call('VersionedUpdate', { add: ['a'] });
  expect((await call('VersionedFind', { input: '4 a' })).body.matches).toContain('a');
  await dictionary.update({ remove: ['a'] });
  expect(await get('/healthz')).toEqual([200, 'ok', undefined]);
});

it('names a bad setting at once', async () => {
  const matcher = await createMatcher(['he']);
  for (const [name, value] of [
    ['folds', ['leet']],
    ['allow', ['phrase']],
    ['wholeWord', 'both'],
    ['maxMatches', 0],
    ['maxCandidates', Infinity],
    ['maxReplyBytes', '1'],
    ['clientTimeoutMs', -1],
    ['onRequest', true],
    ['metrics', true],
  ]) {
    expect(() => createHandler({ matcher, [name]: value })).toThrow(name);
  }
});
