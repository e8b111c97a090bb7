// Who may do what: with no token, with one, with named people, and behind a proxy.
import { describe, expect, it, onTestFinished } from 'vitest';
import { createGrpcServer } from '../../dist/grpc.js';
import { dictionaryPool, memoryStore, openDictionary } from '../../dist/index.js';
import { Endpoint } from '../../dist/server/endpoint.js';
import { createHandler } from '../../dist/server.js';
import { PROTOCOLS, serveHttp } from './clients.js';

const PEOPLE = [
  { name: 'Editor', token: 'editor-token', role: 'publish', dictionaries: ['chat', 'new'] },
  { name: 'Viewer', token: 'viewer-token', role: 'view' },
];
/** Every other operation shows or changes what is stored. */
const SEARCHES = /^(Status|WhoAmI|ResolveOperation|Versioned(Find|Scan|Mask|ReplaceText|Wait|Check(Many)?))$/;
const WRITES = /^(CreateDictionary|Versioned((Add|Remove)(Many)?|Replace|Update|Rollback|Undo))$/;

/** Each dictionary holds its own name, between brackets. */
async function poolOf(...names) {
  const pool = dictionaryPool({ store: memoryStore() });
  onTestFinished(() => pool.close());
  for (const name of names) {
    await pool.create(name, {});
    await (await pool.get(name)).update({ add: [`[${name}]`] });
  }
  return pool;
}

const methodsOf = (options) => new Endpoint(options, 1).operations.map(({ rpc }) => rpc);

describe.each(PROTOCOLS)('over $protocol', ({ serve, either }) => {
  const OK = either(200, 'OK');
  const DENIED = either(403, 'PERMISSION_DENIED');
  const UNKNOWN = either(401, 'UNAUTHENTICATED');
  const adding = (keyword) => ({
    author: 'Claimed',
    ...either({ add: [keyword] }, { add_keywords: [keyword] }),
  });
  const methodsAnswering = async (status, methods, call, options) => {
    const replies = await Promise.all(methods.map((rpc) => call(rpc, {}, options)));
    return methods.filter((_, index) => replies[index].status === status);
  };
  const lastAuthor = async (dictionary) => (await dictionary.history().next()).value.author;

  it('only searches when it has no token', async () => {
    const pool = await poolOf('chat');
    const methods = methodsOf({ pool });
    const { call } = await serve({ pool }, {});
    const name = { name: 'chat' };
    expect(await methodsAnswering(DENIED, methods, call, name)).toEqual(
      methods.filter((rpc) => !SEARCHES.test(rpc)),
    );
    expect((await call('VersionedFind', { input: '[chat]' }, name)).body.matches).toEqual(['[chat]']);
    expect((await call('WhoAmI')).body).toMatchObject({ role: 'search', via: 'none' });
    const exposed = await serve({ pool, exposeEntries: true }, {});
    expect(await methodsAnswering(DENIED, methods, exposed.call, name)).toEqual(
      methods.filter((rpc) => WRITES.test(rpc)),
    );

    // A refused request never reaches the collection.
    const collection = {};
    const legacy = await serve({ collection }, {});
    expect(await methodsAnswering(DENIED, methodsOf({ collection }), legacy.call)).toEqual([
      'Add',
      'Remove',
      'Flush',
    ]);
  });

  it('holds each person to a role and to their dictionaries, on every route', async () => {
    const pool = await poolOf('chat', 'default');
    const methods = methodsOf({ pool });
    const { call } = await serve({ pool, people: PEOPLE });
    expect(await methodsAnswering(UNKNOWN, methods, call, { name: 'chat' })).toEqual(methods);
    expect(await methodsAnswering(DENIED, methods, call, { name: 'chat', token: 'viewer-token' })).toEqual(
      methods.filter((rpc) => WRITES.test(rpc)),
    );
    const token = 'editor-token';
    for (const name of ['default', 'missing', 'Chat', undefined]) {
      expect(await methodsAnswering(DENIED, methods, call, { name, token }), name).toEqual(
        methods.filter((rpc) => rpc !== 'WhoAmI' && rpc !== 'ListDictionaries'),
      );
    }
    expect((await call('CreateDictionary', { name: 'other' }, { name: 'chat', token })).status).toBe(DENIED);
    expect((await call('CreateDictionary', { name: 'new' }, { token })).status).toBe(OK);
    expect((await call('ListDictionaries', {}, { token })).body).toMatchObject({
      dictionaries: [{ name: 'chat' }, { name: 'new' }],
      read_only: false,
    });
    expect((await call('ListDictionaries', {}, { token: 'viewer-token' })).body).toMatchObject({
      dictionaries: { length: 3 },
      read_only: true,
    });
    const { token: _, ...editor } = PEOPLE[0];
    const { body } = await call('WhoAmI', {}, { token });
    expect(body).toEqual({ ...editor, via: 'token', ...either({}, { sign_out_url: '' }) });
  });

  it('records the verified name, and the claimed one only for the shared token', async () => {
    const dictionary = await (await poolOf('chat')).get('chat');
    const { call } = await serve({ dictionary, people: PEOPLE, token: 'shared' });
    await call('VersionedUpdate', adding('a'), { token: 'editor-token' });
    expect(await lastAuthor(dictionary)).toBe('Editor');
    await call('VersionedUpdate', adding('b'), { token: 'shared' });
    expect(await lastAuthor(dictionary)).toBe('Claimed');
    const readOnly = await serve({ dictionary, people: PEOPLE, readOnly: true });
    expect((await readOnly.call('WhoAmI', {}, { token: 'editor-token' })).body.role).toBe('view');
  });

  it("takes a proxy's word only when told to, and only with the proxy's token if there is one", async () => {
    const dictionary = await (await poolOf('chat')).get('chat');
    const as = (name, token) => ({ headers: { 'x-user': name }, token });
    const plain = await serve({ dictionary, people: PEOPLE });
    expect((await plain.call('WhoAmI', {}, as('Editor'))).status).toBe(UNKNOWN);

    const open = await serve({ dictionary, userHeader: 'X-User', signOutUrl: '/oauth2/sign_out' });
    expect((await open.call('WhoAmI')).status).toBe(UNKNOWN);
    expect((await open.call('WhoAmI', {}, as('anyone', "the-proxy's-own"))).body).toMatchObject({
      name: 'anyone',
      role: 'publish',
      via: 'proxy',
      sign_out_url: '/oauth2/sign_out',
    });

    const people = [...PEOPLE, { name: 'Tokenless', role: 'publish' }];
    const { call } = await serve({ dictionary, people, userHeader: 'X-User', token: 'proxy' });
    for (const [options, status] of [
      [as('Editor'), UNKNOWN],
      [{ token: 'proxy' }, UNKNOWN],
      [as('Stranger', 'proxy'), DENIED],
      [as('Viewer', 'proxy'), DENIED],
      [as('Editor', 'viewer-token'), DENIED],
      [as('Tokenless', 'proxy'), OK],
    ]) {
      expect((await call('VersionedUpdate', adding('a'), options)).status, JSON.stringify(options)).toBe(
        status,
      );
    }
    expect(await lastAuthor(dictionary)).toBe('Tokenless');
  });

  it('reaches the dictionary of every name by the header, and creates none that a URL cannot carry', async () => {
    const names = [
      'default',
      '..',
      '.',
      '...',
      '%2E%2E',
      'a/../b',
      'a\\b',
      'a?b#c',
      ' a ',
      'a',
      '%',
      'v1',
      'é',
    ];
    const { call } = await serve({ pool: await poolOf(...names) });
    const input = names.map((name) => `[${name}]`).join();
    for (const name of names) {
      const headers = { 'acor-dictionary': encodeURIComponent(name) };
      const own = { status: OK, body: { matches: [`[${name.toLowerCase()}]`] } };
      expect(await call('VersionedFind', { input }, { headers }), name).toEqual(own);
      const inPath = await call('VersionedFind', { input }, { name });
      if (either(name === '.' || name === '..', false))
        expect(inPath.status, name).toBeGreaterThanOrEqual(400);
      else expect(inPath, name).toEqual(own);
    }
    const INVALID = either(400, 'INVALID_ARGUMENT');
    for (const name of ['.', '..']) expect((await call('CreateDictionary', { name })).status).toBe(INVALID);
    for (const encoded of ['', '%', '%FF']) {
      expect((await call('Status', {}, { headers: { 'acor-dictionary': encoded } })).status).toBe(INVALID);
    }
  });
});

it("behind a proxy, takes writes from the server's own pages only, and reads a name as UTF-8", async () => {
  const dictionary = await (await poolOf('chat')).get('chat');
  const { call, address } = await serveHttp({ dictionary, userHeader: 'x-user' });
  const user = { 'x-user': Buffer.from('편집자').toString('latin1') };
  for (const [headers, status] of [
    [{ origin: 'https://other.example' }, 403],
    [{ origin: address, 'sec-fetch-site': 'same-site' }, 403],
    [{ origin: address }, 200],
    [{ origin: 'https://public.example', 'sec-fetch-site': 'same-origin' }, 200],
  ]) {
    expect((await call('VersionedUpdate', { add: ['a'] }, { headers: { ...user, ...headers } })).status).toBe(
      status,
    );
  }
  expect((await dictionary.history().next()).value.author).toBe('편집자');
});

it('refuses a name in the path that is malformed, or differs from the header', async () => {
  const { address, call } = await serveHttp({ pool: await poolOf('%FF', 'a', 'b') });
  expect((await fetch(`${address}/dictionaries/%FF/v1/status`)).status).toBe(400);
  expect((await call('Status', {}, { name: 'a', headers: { 'acor-dictionary': 'b' } })).status).toBe(400);
});

it('keeps the metrics from a person who has only some dictionaries', async () => {
  const metrics = { contentType: 'text/plain', metrics: async () => 'up 1' };
  const { address } = await serveHttp({ pool: await poolOf(), people: PEOPLE, metrics });
  const scrape = async (token) =>
    (await fetch(`${address}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect([await scrape('editor-token'), await scrape('viewer-token')]).toEqual([403, 200]);
});

it('refuses credentials that are missing or ambiguous, and quotes no token', async () => {
  const dictionary = await openDictionary();
  onTestFinished(() => dictionary.close());
  const [editor, viewer] = PEOPLE;
  for (const [options, message] of [
    ...[undefined, null, '', true].map((token) => [{ token }, /^token must/]),
    [{ token: undefined, readOnly: true }, /^token must/],
    [{ people: undefined }, /^people must/],
    [{ people: [] }, /^people must/],
    [{ userHeader: undefined }, /^userHeader must/],
    [{ people: [{ ...editor, token: undefined }] }, /people\[0\]\.token/],
    [{ people: [{ ...editor, role: 'admin' }] }, /people\[0\]\.role/],
    [{ people: [{ ...editor, dictionaries: undefined }] }, /people\[0\]\.dictionaries/],
    [{ people: [{ ...viewer, dictionary: 'chat' }] }, /people\[0\] must be an object with no fields but/],
    [{ people: [editor, { ...viewer, name: 'Editor' }] }, /people\[1\] has the name/],
    [{ people: [editor], token: editor.token }, /^people\[0\] has a token that is already in use$/],
    [{ userHeader: 'x-user', signOutUrl: 'javascript:void 0' }, /^signOutUrl must/],
  ]) {
    for (const create of [createHandler, createGrpcServer]) {
      expect(() => create({ dictionary, ...options })).toThrow(TypeError);
      expect(() => create({ dictionary, ...options })).toThrow(message);
    }
  }
});
