// Each limit of the servers, reached in the way that costs the most memory, in a process whose memory is capped.
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { acorJson, startAcor } from '../cli/run-acor.js';
import { grpcFrame, httpClient } from '../server/clients.js';
import {
  expectServing,
  MEMORY_CAP,
  MIB,
  openSession,
  serveCapped,
  serveCappedFrom,
} from '../server/stalled.js';
import { startRedis } from '../support/redis-server.js';

const listOf = (count, itemAt) => Array.from({ length: count }, (_, i) => itemAt(i)).join();
const together = (count, send) => Promise.all(Array.from({ length: count }, send));

async function statusOf(url, body, headers) {
  const response = await fetch(url, { method: 'POST', body, headers });
  await response.arrayBuffer();
  return response.status;
}

/** The gRPC status, or `'cut'`. */
async function grpcStatusOf(call, frame) {
  let status = 'cut';
  for (const event of ['response', 'trailers'])
    call.on(event, (headers) => (status = headers['grpc-status'] ?? status));
  await new Promise((resolve) => call.end(frame).resume().on('close', resolve));
  return status;
}

async function serveRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  await acorJson(['dictionary', 'add', 'y', '--addr', redis.address]);
  return { redis, server: await serveCappedFrom(['--addr', redis.address]) };
}

it('the console refuses megabytes of empty entries, and takes a real import afterwards', async () => {
  // Its store and its compiled keywords are in this process too, outside the heap.
  const running = startAcor(['console', '--http', '0', '--token', 't'], { env: MEMORY_CAP.env });
  const { http } = JSON.parse(await running.line(0));
  await httpClient(http).call('CreateDictionary', { name: 'big' }, { token: 't' });
  const update = (add) =>
    statusOf(`${http}/dictionaries/big/v1/versioned/update`, `{"add":[${add}]}`, {
      authorization: 'Bearer t',
    });
  for (const megabytes of [10, 45]) expect(await update(`${'{},'.repeat(megabytes * 333_333)}{}`)).toBe(413);
  expect(await update('['.repeat(10_000_000))).toBe(413);
  expect(await update(listOf(400_000, () => '{}'))).toBe(400);
  expect(await update(listOf(280_000, (i) => `{"field${i}":0}`))).toBe(400);
  expect(await update(listOf(280_000, (i) => `{"keyword":"keyword ${i}"}`))).toBe(200);
  expect(await update(listOf(800_000, (i) => `"k${i}"`))).toBe(200);
});

it('acor serve outlasts full requests of empty values that all wait for the store', async () => {
  const { redis, server } = await serveRedis();
  await redis.admin.client('PAUSE', 3000);
  const body = `{"operation_id":"${'0'.repeat(32)}","ignored":[${listOf(340_000, () => '{}')}]}`;
  const statuses = await together(60, () => statusOf(`${server.http}/v1/versioned/resolve-operation`, body));
  expect([...new Set(statuses)].sort()).toEqual([404, 503]);
  await expectServing(server);
});

it('over gRPC, acor serve refuses four mebibytes of empty entries, and of data', async () => {
  const { server } = await serveRedis();
  const emptyEntries = grpcFrame('', Buffer.alloc(4 * MIB, Buffer.from([0x12, 0])));
  const call = openSession(server.grpc)('VersionedUpdate', { service: 'Dictionaries' });
  expect(await grpcStatusOf(call, emptyEntries)).toBe('8');
  const update = async (add) => (await server.clients[1].call('VersionedUpdate', { add })).status;
  expect(await update([{ keyword: 'a', data_json: `[${listOf(1_300_000, () => '{}')}]` }])).toBe(
    'RESOURCE_EXHAUSTED',
  );
  expect(await update(Array(120_000).fill({}))).toBe('INVALID_ARGUMENT');
  await expectServing(server);
});

it('over gRPC, acor serve outlasts small compressed requests that are large once inflated', async () => {
  const server = await serveCapped();
  const frame = grpcFrame(
    '',
    gzipSync(grpcFrame('VersionedFind', { input: 'a'.repeat(4_000_000) }).subarray(5)),
  );
  frame[0] = 1;
  const start = openSession(server.grpc);
  const headers = { 'grpc-encoding': 'gzip' };
  expect(await together(256, () => grpcStatusOf(start('VersionedFind', { headers }), frame))).toContain('0');
  expect(await grpcStatusOf(start('VersionedFind', { headers }), frame)).toBe('0');
  await expectServing(server);
});

it('acor serve answers many searches at once that each reach the limits of a body and of a reply', async () => {
  const server = await serveCapped('--max-buffered-bytes', String(64 * MIB));
  const [http, grpc] = server.clients;
  const found = async ({ call }, rpc, request) => (await call(rpc, request)).body.matches?.length;
  const input = '한'.padEnd(500_000) + 'y'.repeat(500_000);
  expect(new Set(await together(12, () => found(http, 'VersionedFind', { input })))).toEqual(
    new Set([500_000]),
  );
  expect(new Set(await together(6, () => found(grpc, 'VersionedFind', { input })))).toEqual(
    new Set([500_000]),
  );
  const scan = { input: 'y'.repeat(90_000), max_matches: 90_000 };
  expect(new Set(await together(6, () => found(http, 'VersionedScan', scan)))).toEqual(new Set([90_000]));
  await expectServing(server);
});

it('acor serve gives verdicts on full requests that are nothing but matches', async () => {
  const server = await serveCapped();
  const [http, grpc] = server.clients;
  const { body } = await grpc.call('VersionedCheck', { input: 'x'.repeat(4_000_000) });
  expect(body).toMatchObject({ action: 'block', text: '*'.repeat(4_000_000), truncated: true });
  const inputs = Array(2000).fill('x'.repeat(500));
  for (const reply of await together(4, () => http.call('VersionedCheckMany', { inputs }))) {
    expect(reply.body.verdicts.filter(({ text }) => text === '*'.repeat(500))).toHaveLength(2000);
  }
  await expectServing(server);
});

it('acor serve writes, lists and searches thousands of spellings of one keyword within its timeout', async () => {
  const { server } = await serveRedis();
  const [{ call }] = server.clients;
  const spelling = (bits) =>
    [...'abcdefghijklmnop'].map((c, i) => ((bits >> i) & 1 ? c.toUpperCase() : c)).join('');
  const spellings = Array.from({ length: 16_000 }, (_, i) => spelling(i));
  const add = spellings.map((keyword) => ({ keyword, case_sensitive: true }));
  expect((await call('VersionedUpdate', { add })).body.added).toBe(1);
  expect((await call('VersionedEntries', { search: 'abc' })).body.entries).toHaveLength(16_000);
  expect((await call('VersionedFind', { input: spellings.join(' ') })).body.matches).toEqual(spellings);
  expect((await call('VersionedCheck', { input: spellings.join(' ') })).body.action).toBe('block');
  expect((await call('VersionedUpdate', { remove: add })).body.removed).toBe(1);
});
