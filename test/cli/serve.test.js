import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { grpcClient, httpClient } from '../server/clients.js';
import { startRedis } from '../support/redis-server.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';
import { acor, acorJson, failure, scratchFolder, startAcor } from './run-acor.js';

const folder = scratchFolder();
const words = folder.write('words.txt', 'spam');
const ONLY_THE_NOTE_THAT_IT_IS_EMPTY = expect.stringMatching(/^acor: the dictionary has no keywords.*\n$/);
let bridge;
beforeAll(async () => {
  bridge = await startUpstashBridge();
});
afterEach(async () => {
  bridge.intercept = undefined;
  await bridge.redis.admin.flushall();
});
afterAll(() => bridge.stop());

async function serve(args, env) {
  const running = startAcor(['serve', '--http', '0', ...args], {
    env: { UPSTASH_REDIS_REST_TOKEN: bridge.token, ...env },
  });
  const addresses = JSON.parse(await running.line(0));
  return { ...running, addresses, ...httpClient(addresses.http) };
}

it('serves both protocols on loopback behind a token, and follows other writers', async () => {
  const addr = ['--addr', bridge.redis.address];
  const { addresses, call, child, exited } = await serve([...addr, '--grpc', '0'], {
    ACOR_SERVER_TOKEN: 'secret',
  });
  expect(addresses).toEqual({
    http: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    grpc: expect.stringMatching(/^127\.0\.0\.1:\d+$/),
  });
  const clients = [call, grpcClient(addresses.grpc).call];
  const early = clients.map(async (send) => (await send('VersionedFind', {}, { token: 'secret' })).status);
  expect(await Promise.all(early)).toEqual([503, 'UNAVAILABLE']);
  await acorJson(['dictionary', 'add', 'spam', ...addr]);
  for (const send of clients) {
    await waitUntil(
      async () =>
        (await send('VersionedFind', { input: 'spam' }, { token: 'secret' })).body.matches?.length === 1,
    );
  }
  expect(await Promise.all(clients.map(async (send) => (await send('Status')).status))).toEqual([
    401,
    'UNAUTHENTICATED',
  ]);
  child.kill('SIGTERM');
  expect(await exited).toMatchObject({ code: 0, stderr: ONLY_THE_NOTE_THAT_IT_IS_EMPTY });
});

it('with --allow-empty, searches a dictionary that was never written to', async () => {
  const { call } = await serve(['--addr', bridge.redis.address, '--allow-empty']);
  expect((await call('VersionedFind', { input: 'spam' })).body).toEqual({ matches: [] });
});

it('serves a word list, read-only', async () => {
  const { call, addresses } = await serve(['--words', words]);
  expect((await call('VersionedMask', { input: 'Spam!', mask: '*' })).body.text).toBe('****!');
  expect((await call('VersionedAdd', { keyword: 'a' })).status).toBe(403);
  const taken = ['serve', '--words', words, '--http', new URL(addresses.http).port];
  expect(await acor(taken)).toEqual(failure(1, /EADDRINUSE/));
});

it('serves a V2 collection from a cache that other writers invalidate', async () => {
  const addr = ['--addr', bridge.redis.address];
  const { call } = await serve([...addr, '--legacy', '--cache']);
  expect((await call('Add', { keyword: 'a' })).body).toEqual({ count: 1 });
  expect((await call('Find', { input: 'ab' })).body.matches).toEqual(['a']);
  await acorJson(['add', 'b', ...addr]);
  await waitUntil(async () => (await call('Find', { input: 'ab' })).body.matches.length === 2);
  expect((await acor(['scan', '--count', '--legacy', ...addr], { input: 'ab' })).stdout).toBe('2\n');
});

it('in read-only mode, does not start on a missing dictionary', async () => {
  const args = ['serve', '--http', '0', '--read-only', '--addr', bridge.redis.address, '--name', 'mistyped'];
  expect(await acor(args)).toEqual(failure(1, /"mistyped".*\n.*--legacy/));
});

it('keeps serving through a restart of Redis, and then follows it again', async () => {
  const redis = await startRedis({ persist: true });
  onTestFinished(() => redis.stop());
  await acorJson(['dictionary', 'add', 'old', '--addr', redis.address]);
  const { call } = await serve(['--addr', redis.address, '--read-only']);
  const find = async () => (await call('VersionedFind', { input: 'old new' })).body.matches;
  await redis.kill();
  expect(await find()).toEqual(['old']);
  await redis.start();
  await acorJson(['dictionary', 'add', 'new', '--addr', redis.address]);
  await waitUntil(async () => (await find()).length === 2);
});

const samplesOf = async ({ addresses }, headers) => {
  const lines = (await (await fetch(`${addresses.http}/metrics`, { headers })).text()).split('\n');
  const samples = lines.filter((line) => /^\w/.test(line)).map((line) => line.split(/ (?=\S+$)/));
  return Object.fromEntries(samples.map(([name, value]) => [name, Number(value)]));
};

it('gives metrics behind its token, and logs each request without its text', async () => {
  const addr = ['--addr', bridge.redis.address];
  await acorJson(['dictionary', 'add', 'spam', 'scam', ...addr]);
  const server = await serve([...addr, '--grpc', '0', '--token', 'secret', '--log-requests']);
  const token = { token: 'secret' };
  await server.call('VersionedFind', { input: 'private spam spam' }, token);
  await server.call('VersionedFind', { private: 'spam' }, token);
  await grpcClient(server.addresses.grpc).call('VersionedScan', { input: 'private scam' }, token);
  await fetch(`${server.addresses.http}/private?input=private`);
  expect((await fetch(`${server.addresses.http}/metrics`)).status).toBe(401);
  expect(await samplesOf(server, { authorization: 'Bearer secret' })).toMatchObject({
    'acor_requests_total{protocol="http",operation="VersionedFind",status="200"}': 1,
    'acor_requests_total{protocol="http",operation="VersionedFind",status="400"}': 1,
    'acor_requests_total{protocol="grpc",operation="VersionedScan",status="OK"}': 1,
    'acor_request_duration_seconds_count{protocol="http",operation="VersionedFind"}': 2,
    'acor_matches_total{operation="VersionedFind"}': 2,
    acor_keywords: 2,
    acor_degraded_dictionaries: 0,
    acor_refresh_failures_total: 0,
    acor_version_age_seconds: expect.toSatisfy((age) => age > 0 && age < 600),
    acor_refresh_age_seconds: expect.toSatisfy((age) => age < 600),
    process_resident_memory_bytes: expect.any(Number),
  });
  server.child.kill('SIGTERM');
  const { stdout, stderr } = await server.exited;
  expect(stdout + stderr).not.toMatch(/private|spam|scam|secret/);
  const common = { time: expect.stringMatching(/^\d{4}-.*Z$/), durationMs: expect.any(Number) };
  expect(stdout.split('\n').slice(1, 5).map(JSON.parse)).toEqual([
    { ...common, protocol: 'http', operation: 'VersionedFind', status: 200, matches: 2 },
    { ...common, protocol: 'http', operation: 'VersionedFind', status: 400 },
    { ...common, protocol: 'grpc', operation: 'VersionedScan', status: 'OK', matches: 1 },
    { ...common, protocol: 'http', operation: 'unknown', status: 404 },
  ]);
});

it('checks a word list under --policy, and counts the verdicts by action and rule', async () => {
  const policy = folder.write(
    'policy.yaml',
    'wholeWord: true\nrules: [{ name: all, action: mask }]\notherwise: log',
  );
  const server = await serve(['--words', words, '--policy', policy, '--log-requests']);
  await server.call('VersionedCheckMany', { inputs: ['spam spam', 'spammer', 'spam'] });
  expect(await samplesOf(server)).toMatchObject({
    'acor_verdicts_total{action="mask"}': 2,
    'acor_verdicts_total{action="pass"}': 1,
    'acor_rule_verdicts_total{rule="all",action="mask"}': 2,
  });
  expect(JSON.parse(await server.line(1))).toMatchObject({ matches: 3, verdicts: { mask: 2, pass: 1 } });
});

it('with --report-hits, leaves its hits in the store when it stops', async () => {
  const addr = ['--addr', bridge.redis.address];
  const dictionary = await openDictionary({ store: ioredisStore(bridge.redis.admin), subscribe: false });
  onTestFinished(() => dictionary.close());
  await dictionary.update({ add: ['spam'] });
  const { call, child, exited } = await serve([...addr, '--read-only', '--report-hits']);
  await call('VersionedCheck', { input: 'spam spam' });
  child.kill('SIGTERM');
  await exited;
  expect((await dictionary.hits()).count).toBe(2);
});

it('moderates as scan does, and follows a dictionary of allowed phrases', async () => {
  const addr = ['--addr', bridge.redis.address];
  const matching = ['--words', words, '--fold', 'all', '--whole-word'];
  await acorJson(['dictionary', 'add', 'spam folder', '--name', 'allowed', ...addr]);
  const servers = await Promise.all([
    serve([...matching, '--allow', folder.write('allowed.txt', 'spam folder')]),
    serve([...matching, '--allow-name', 'allowed', ...addr]),
  ]);
  const masked = async ({ call }) =>
    (await call('VersionedMask', { input: 'sp4m, spammer, sp4m folder', mask: '*' })).body.text;
  for (const server of servers) expect(await masked(server)).toBe('****, spammer, sp4m folder');
  await acorJson(['dictionary', 'remove', 'spam folder', '--name', 'allowed', ...addr]);
  await waitUntil(async () => (await masked(servers[1])) === '****, spammer, **** folder');
});

it('keeps its keywords, and says so, when a version shrinks by more than --max-shrink', async () => {
  const addr = ['--addr', bridge.redis.address];
  await acorJson(['dictionary', 'add', 'a', 'b', 'c', 'd', 'e', 'f', ...addr]);
  const server = await serve([...addr, '--max-shrink', '50%']);
  const found = async () => (await server.call('VersionedFind', { input: 'abcdef' })).body.matches.join('');
  await acorJson(['dictionary', 'remove', 'a', 'b', 'c', ...addr]);
  await waitUntil(async () => (await found()) === 'def');
  await acorJson(['dictionary', 'remove', 'd', 'e', ...addr]);
  await waitUntil(async () => (await server.call('Status')).body.status === 'degraded');
  expect((await server.call('Status')).body.reason).toBe('the newest version was refused');
  expect(await found()).toBe('def');
  expect(await samplesOf(server)).toMatchObject({
    acor_degraded_dictionaries: 1,
    acor_refresh_failures_total: expect.toSatisfy((count) => count > 0),
  });
  server.child.kill('SIGTERM');
  expect((await server.exited).stderr).toContain('--max-shrink (50%)');
});

/** Sends SIGTERM while a write waits for the store. */
async function stopDuringWrite(args) {
  const server = await serve(['--url', bridge.url, ...args]);
  const { serving_version } = (await server.call('Status')).body;
  let release;
  bridge.intercept = ({ commands }) =>
    release || !commands.flat().some((part) => part.includes(':chunk:'))
      ? undefined
      : new Promise((resolve) => (release = resolve));
  const reply = server
    .call('VersionedAdd', { expected_version: serving_version, keyword: 'late' })
    .catch(() => 'cut off');
  await waitUntil(() => release);
  server.child.kill('SIGTERM');
  return { ...server, reply, release };
}

it('on SIGTERM, takes no new request and finishes a write under way', async () => {
  const { call, reply, release, exited } = await stopDuringWrite([]);
  await waitUntil(() =>
    call('Status').then(
      () => false,
      () => true,
    ),
  );
  release();
  expect(await reply).toMatchObject({ status: 200, body: { added: 1 } });
  expect(await exited).toMatchObject({ code: 0, stderr: ONLY_THE_NOTE_THAT_IT_IS_EMPTY });
});

it('cuts off a write that outlasts the drain, and releases its lease', async () => {
  const { reply, exited } = await stopDuringWrite(['--drain-timeout', '10ms']);
  expect(await reply).toBe('cut off');
  expect(await exited).toMatchObject({ code: 0, stderr: expect.stringContaining('--drain-timeout') });
  expect(await bridge.redis.admin.keys('*:writers')).toEqual([]);
});
