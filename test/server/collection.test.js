import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { openCollection } from '../../dist/legacy.js';
import { loadGolden } from '../support/keyspace.js';
import { startRedis } from '../support/redis-server.js';
import { GRPC_METHODS, PROTOCOLS, serveGrpc, serveHttp } from './clients.js';

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
beforeEach(() => redis.admin.flushall());
afterAll(() => redis.stop());

async function open(name, client = redis.admin) {
  const collection = await openCollection({ store: ioredisStore(client), name });
  onTestFinished(() => collection.close());
  return collection;
}

describe.each(PROTOCOLS)('a collection over $protocol', ({ serve, either }) => {
  const ok = (body) => ({ status: either(200, 'OK'), body });
  const starts = (positions) => either(positions, { positions });

  it('answers every V2 method', async () => {
    const { call } = await serve({ collection: await open('words') });
    for (const keyword of ['he', 'HERS', 'gone'])
      expect(await call('Add', { keyword })).toEqual(ok({ count: 1 }));
    expect(await call('Add', { keyword: 'he' })).toEqual(ok({ count: 0 }));
    expect(await call('Add')).toEqual(ok({ count: 0 }));
    expect(await call('Remove', { keyword: 'gone' })).toEqual(ok({ count: 1 }));
    expect(await call('Find', { input: '😀hers he' })).toEqual(ok({ matches: ['he', 'hers', 'he'] }));
    expect(await call('FindIndex', { input: '😀hers he' })).toEqual(
      ok({ matches: { he: starts([1, 6]), hers: starts([1]) } }),
    );
    expect(await call('Suggest', { input: 'h' })).toEqual(ok({ matches: ['he', 'hers'] }));
    expect(await call('SuggestIndex', { input: 'her' })).toEqual(ok({ matches: { hers: starts([0]) } }));
    expect(await call('Info')).toEqual(ok({ keywords: 2, nodes: 5 }));
    expect(await call('Flush')).toEqual(ok({ status: 'ok' }));
    expect(await call('Find', { input: 'hers' })).toEqual(ok({ matches: [] }));
  });

  it("gives Go's matches from V1, and fails a write to it as Go does", async () => {
    const { name, facts } = await loadGolden(redis.admin, 'v1.json');
    const { call } = await serve({ collection: await open(name) });
    expect(await call('Find', { input: facts.probe.text })).toEqual(ok({ matches: facts.probe.find }));
    expect((await call('Add', { keyword: 'new' })).status).toBe(either(500, 'INTERNAL'));
  });

  it('guards its writes, and has no V3 method', async () => {
    const collection = await open('words');
    const { call } = await serve({ collection, readOnly: true });
    expect((await call('Find', { input: 'he' })).status).toBe(either(503, 'UNAVAILABLE'));
    await collection.add('he');
    for (const method of GRPC_METHODS) {
      let expected = either(200, 'OK');
      if (/^(Add|Remove|Flush)$/.test(method)) expected = either(403, 'PERMISSION_DENIED');
      if (/^(Versioned|Status|Resolve)/.test(method)) expected = either(404, 'UNIMPLEMENTED');
      expect((await call(method)).status, method).toBe(expected);
    }
  });
});

it('keeps a keyword named __proto__ in an index, over both protocols', async () => {
  const collection = await open('words');
  await collection.add('__proto__');
  const request = { input: ' __proto__' };
  const { body } = await (await serveHttp({ collection })).call('FindIndex', request);
  expect(Object.entries(body.matches)).toEqual([['__proto__', [1]]]);

  // Read as bytes, since a JavaScript client keeps a map in an object too.
  const { client } = await serveGrpc({ collection });
  const { path, requestSerialize } = client.FindIndex;
  const reply = await new Promise((resolve) =>
    client.makeUnaryRequest(
      path,
      requestSerialize,
      (bytes) => bytes,
      request,
      (_, bytes) => resolve(bytes),
    ),
  );
  expect(reply.toString('latin1')).toBe('\x0a\x10\x0a\x09__proto__\x12\x03\x0a\x01\x01');
});

it('is alive but not ready while Redis is out of reach', async () => {
  const client = redis.connect();
  const collection = await open('words', client);
  const { address } = await serveHttp({ collection });
  const { call } = await serveGrpc({ collection });
  const look = async () => [
    (await fetch(`${address}/healthz`)).status,
    (await fetch(`${address}/readyz`)).status,
    (await call('Check')).body.status,
  ];
  expect(await look()).toEqual([200, 200, 'SERVING']);
  client.disconnect();
  expect(await look()).toEqual([200, 503, 'NOT_SERVING']);
});
