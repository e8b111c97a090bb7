// Entries, history and pools over both protocols.
import { describe, expect, it, onTestFinished } from 'vitest';
import { createMatcher, dictionaryPool, loadMatcher, memoryStore } from '../../dist/index.js';
import { numbered, open, servedEntries } from '../dictionary/helpers.js';
import { PROTOCOLS, serveHttp } from './clients.js';

const US = {
  keyword: 'US',
  wholeWord: 'auto',
  caseSensitive: true,
  except: ['us open'],
  folds: false,
  data: { id: 840 },
};

describe.each(PROTOCOLS)('over $protocol', ({ serve, either }) => {
  const OK = either(200, 'OK');
  const INVALID = either(400, 'INVALID_ARGUMENT');
  const NOT_FOUND = either(404, 'NOT_FOUND');
  const DENIED = either(403, 'PERMISSION_DENIED');
  const CONFLICT = either(409, 'ABORTED');
  const failed = (status, message = /./) => ({ status, body: { error: expect.stringMatching(message) } });
  const withData = (data) => either({ data }, { data_json: JSON.stringify(data) });
  const WIRE_US = {
    keyword: 'US',
    whole_word: 'auto',
    case_sensitive: true,
    except: ['us open'],
    folds: false,
    ...withData({ id: 840 }),
  };
  const adding = (...keywords) => either({ add: keywords }, { add_keywords: keywords });
  const keywordsOf = ({ body }) => body.entries.map(({ keyword }) => keyword);

  it('writes entries, finds their data, and lists, compares and undoes the commits', async () => {
    const dictionary = await open(memoryStore());
    const { call } = await serve({ dictionary });
    const empty = dictionary.version;
    const note = { author: 'dana', message: 'Tag countries' };
    const first = await call('VersionedUpdate', {
      add: [WIRE_US, { keyword: 'spam' }],
      expected_version: empty,
      ...note,
    });
    expect(first).toMatchObject({ status: OK, body: { added: 2, version: dictionary.version } });
    expect(servedEntries(dictionary)).toEqual([US, { keyword: 'spam' }]);
    expect(
      (await call('VersionedScan', { input: 'US Open, US' }, { isOwn: true })).body.matches,
    ).toMatchObject([{ keyword: 'US', start: 9, ...withData({ id: 840 }) }]);
    expect(await call('VersionedUpdate', { ...adding('late'), expected_version: empty })).toEqual(
      failed(CONFLICT),
    );

    const strictSpam = { keyword: 'spam', whole_word: either(false, 'false'), ...withData(null) };
    const second = await call('VersionedUpdate', { add: [strictSpam], remove: [WIRE_US] });
    expect(second.body).toMatchObject({ removed: 1, changed: 1 });
    const from = first.body.version;
    const compared = (await call('VersionedCompare', { from })).body;
    expect(compared).toMatchObject({
      to: second.body.version,
      added: 0,
      removed: 1,
      changed: 1,
      truncated: false,
    });
    expect(compared.changes.sort((a, b) => a.keyword.localeCompare(b.keyword))).toMatchObject([
      { keyword: 'spam', before: [{ keyword: 'spam' }], after: [strictSpam] },
      { keyword: 'us', before: [WIRE_US], after: [] },
    ]);
    expect((await call('VersionedCompare', { from, limit: 1 })).body).toMatchObject({
      changed: 1,
      removed: 1,
      truncated: true,
    });
    expect((await call('VersionedEntries', { version: from })).body).toMatchObject({
      version: from,
      entries: [{ keyword: 'spam' }, WIRE_US],
    });
    const old = await loadMatcher((await call('VersionedSnapshot', { version: from })).body.file);
    expect([old.version, servedEntries({ matcher: old })]).toEqual([from, [US, { keyword: 'spam' }]]);

    expect(await call('VersionedRollback', { version: from, expected_version: from })).toEqual(
      failed(CONFLICT),
    );
    expect((await call('VersionedRollback', { version: from, author: 'lee' })).body).toMatchObject({
      added: 1,
      changed: 1,
    });
    const page = (await call('VersionedHistory', { limit: 2 })).body;
    expect(page).toMatchObject({
      commits: [{ author: 'lee', restored_version: from }, { sequence: 3 }],
      next_before: 3,
    });
    expect((await call('VersionedHistory', { before: 3 })).body).toMatchObject({
      commits: [
        { ...note, added: 2, is_restorable: true, time: expect.stringMatching(/^\d{4}-.*Z$/) },
        { sequence: 1 },
      ],
      next_before: 0,
    });
    await dictionary.prune({ retainMs: 0 });
    for (const rpc of ['VersionedRollback', 'VersionedEntries', 'VersionedSnapshot']) {
      expect(await call(rpc, { version: from })).toEqual(failed(NOT_FOUND, /is gone/));
    }
  });

  it('shows what a rollback and an undo would do, and undoes one commit alone', async () => {
    const dictionary = await open(memoryStore());
    const good = (await dictionary.update({ add: ['spam'] })).version;
    const mistake = (await dictionary.update({ add: ['the', 'ham'], remove: ['spam'] }, { author: 'one' }))
      .version;
    await dictionary.update({ add: ['later', { keyword: 'ham', data: 1 }] }, { author: 'two' });
    const { call } = await serve({ dictionary });
    const { version } = dictionary;
    expect((await call('VersionedPreviewRollback', { version: good })).body).toMatchObject({
      ...{ version, added: 1, removed: 3, truncated: false, later_commits: 2 },
      commits: [{ author: 'two' }, { author: 'one', is_undoable: true }],
    });
    const skipped = [{ keyword: 'ham', after: [withData(1)] }];
    const undone = { added: 1, removed: 1, skipped, warnings: [expect.any(String)] };
    expect((await call('VersionedPreviewUndo', { version: mistake })).body).toMatchObject({
      version,
      ...undone,
    });
    expect(await call('VersionedUndo', { version: mistake, expected_version: good })).toEqual(
      failed(CONFLICT),
    );
    expect((await call('VersionedUndo', { version: mistake, expected_version: version })).body).toMatchObject(
      undone,
    );
    expect(dictionary.find('spam the ham later')).toEqual(['spam', 'ham', 'later']);
    expect((await call('VersionedHistory', { limit: 1 })).body.commits[0].undone_version).toBe(mistake);
  });

  it("cuts a comparison to the reply's ceiling, and refuses a page of entries past it", async () => {
    const dictionary = await open(memoryStore());
    const from = dictionary.version;
    await dictionary.update({
      add: numbered('k', 10).map((keyword) => ({ keyword, data: 'x'.repeat(900) })),
    });
    const { call } = await serve({ dictionary, maxReplyBytes: 3500 });
    expect((await call('VersionedCompare', { from })).body).toMatchObject({
      added: 10,
      changes: { length: 3 },
      truncated: true,
    });
    expect(await call('VersionedEntries')).toEqual(failed(INVALID, /3500 bytes/));
  });

  it('pages and searches sorted entries, as they change', async () => {
    const dictionary = await open(memoryStore(), { shardCount: 2 });
    const keywords = numbered('k', 20_000);
    await dictionary.update({ add: [...keywords, 'a.c', 'abc', { keyword: 'école', data: 'Place "x"' }] });
    const { call } = await serve({ dictionary });
    const entries = (request) => call('VersionedEntries', request);
    expect(keywordsOf(await entries({ offset: 9002, limit: 5000 }))).toEqual(
      keywords.toSorted().slice(9000, 14_000),
    );
    expect((await entries({ search: '-1999', limit: 1 })).body).toMatchObject({ size: 20_003, total: 11 });
    expect(keywordsOf(await entries({ search: 'A.' }))).toEqual(['a.c']);
    expect(keywordsOf(await entries({ search: 'ÉCO' }))).toEqual(['école']);
    expect(keywordsOf(await entries({ search: 'place "x' }))).toEqual([]);
    expect(keywordsOf(await entries({ search: 'place "x', in_details: true }))).toEqual(['école']);
    await dictionary.update({ add: ['ab', { keyword: 'abc', data: 1 }], remove: ['a.c'] });
    expect(keywordsOf(await entries({ limit: 3 }))).toEqual(['ab', 'abc', 'k-0;']);
    expect(keywordsOf(await entries({ offset: 30_000 }))).toEqual([]);
  });

  it('refuses bad input, and changes nothing', async () => {
    const dictionary = await open(memoryStore());
    const { version } = dictionary;
    const { call } = await serve({ dictionary });
    for (const [rpc, request, message] of [
      ['VersionedUpdate', {}, /add, remove, replace or policy/],
      ['VersionedUpdate', { replace: [{ keyword: 'a' }] }, /expected_version/],
      ['VersionedUpdate', { add: [{ keyword: 'a', whole_word: 'yes' }] }, /index 0/],
      [
        'VersionedUpdate',
        { add: [either({ keyword: 'a', severity: 1 }, { keyword: 'a', data_json: '{' })] },
        /index 0/,
      ],
      ['VersionedUpdate', { ...adding('a'), author: 'x'.repeat(300) }, /author/],
      ['VersionedRollback', {}, /version must be/],
      ['VersionedEntries', { limit: 10_001 }, /limit/],
      ['VersionedEntries', { search: 'x'.repeat(300) }, /search/],
      ['VersionedCompare', { from: `${'0'.repeat(32)}.${'0'.repeat(32)}` }, /another collection/],
    ]) {
      expect(await call(rpc, request), rpc).toEqual(failed(INVALID, message));
    }
    expect(await dictionary.readVersion()).toBe(version);
  });

  it('keeps its entries to itself when it is read-only and has no token', async () => {
    const matcher = await createMatcher([US]);
    const dictionary = await open(memoryStore());
    for (const source of [{ matcher }, { dictionary, readOnly: true }]) {
      const { call } = await serve(source);
      for (const rpc of ['Entries', 'Snapshot', 'History', 'Compare']) {
        expect(await call(`Versioned${rpc}`)).toEqual(failed(DENIED, /exposeEntries/));
      }
    }
    const exposed = await serve({ matcher, exposeEntries: true });
    expect(keywordsOf(await exposed.call('VersionedEntries'))).toEqual(['US']);
    const guarded = await serve({ dictionary, readOnly: true, token: 'secret' });
    expect((await guarded.call('VersionedHistory', {}, { token: 'secret' })).status).toBe(OK);
    expect(await guarded.call('VersionedUpdate', adding('a'), { token: 'secret' })).toEqual(failed(DENIED));
  });

  it('merges overlaps when the server or the request says so', async () => {
    const { call } = await serve({ matcher: await createMatcher(['a b', 'b c']), overlaps: 'merge' });
    const mask = (request) =>
      call('VersionedMask', { input: 'a b c', mask: '*', ...request }, { isOwn: true });
    expect((await mask()).body.text).toBe('*****');
    expect((await mask({ overlaps: 'leftmost-longest' })).body.text).toBe('*** c');
    expect(await mask({ overlaps: 'all' })).toEqual(failed(INVALID, /overlaps/));
  });

  it('serves a pool by name, and creates a dictionary only when asked', async () => {
    const store = memoryStore();
    const pool = dictionaryPool({ store });
    onTestFinished(() => pool.close());
    const dictionary = await open(store, { name: 'shared' });
    await dictionary.update({ add: ['spam'] });
    const { call } = await serve({ pool, dictionary });
    const name = '고객/1 %';
    expect(await call('VersionedFind', { input: 'x' }, { name })).toEqual(failed(NOT_FOUND, /no dictionary/));
    expect(await call('VersionedUpdate', adding('x'), { name })).toEqual(failed(NOT_FOUND));
    expect(await call('CreateDictionary', { name: ' ' })).toEqual(failed(INVALID, /blank/));
    expect(await call('CreateDictionary', { name, shards: 3 })).toEqual(failed(INVALID, /power of two/));
    expect((await call('CreateDictionary', { name, case_sensitive: true })).body).toMatchObject({
      name,
      size: 0,
    });
    await call('VersionedUpdate', adding('Eggs'), { name });
    const input = 'spam eggs Eggs';
    expect((await call('VersionedFind', { input }, { name })).body.matches).toEqual(['Eggs']);
    expect((await call('VersionedFind', { input })).body.matches).toEqual(['spam']);
    expect((await pool.get(name)).status().shardCount).toBe(2);
    expect((await call('ListDictionaries')).body).toMatchObject({
      dictionaries: [
        { name: 'shared', size: 1 },
        { name, size: 1 },
      ],
      read_only: false,
    });
    const single = await serve({ dictionary });
    expect((await single.call('VersionedFind', { input }, { name })).status).toBe(NOT_FOUND);
  });
});

it('over HTTP, refuses an unknown field of a new route, and a web page that has no token', async () => {
  const dictionary = await open(memoryStore());
  const { call } = await serveHttp({ dictionary });
  const misspelt = await call('VersionedUpdate', { add: ['a'], expectedVersion: dictionary.version });
  expect(misspelt).toMatchObject({ status: 400, body: { error: expect.stringContaining('unknown field') } });
  const headers = { origin: 'https://page.example' };
  expect((await call('VersionedEntries', {}, { headers })).status).toBe(403);
  const request = {
    expected_version: dictionary.version,
    keywords: ['a', { keyword: 'b', data: 1 }],
    author: 'dana',
  };
  expect((await call('VersionedAddMany', request)).body.added).toBe(2);
  expect((await call('VersionedHistory')).body.commits[0].author).toBe('dana');
});
