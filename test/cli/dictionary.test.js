import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { loadGolden } from '../support/keyspace.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { waitUntil } from '../support/wait.js';
import { AS_TERMINAL, acor, acorJson, failure, scratchFolder, startAcor } from './run-acor.js';

const folder = scratchFolder();
let bridge;
let redis;
beforeAll(async () => {
  bridge = await startUpstashBridge();
  redis = bridge.redis;
});
afterEach(async () => {
  bridge.intercept = undefined;
  await redis.admin.flushall();
});
afterAll(() => bridge.stop());

const command = (line) => ['-addr', redis.address, 'dictionary', ...line.split(' ')];
const json = (line, input) => acorJson(command(line), { input });
const raw = (line, input) => acor(command(line), { input });
const overUpstash = (token = bridge.token) => ({
  env: { ACOR_URL: bridge.url, UPSTASH_REDIS_REST_TOKEN: token },
});
const receipt = (Added, Removed, PreviousVersion = expect.any(String)) => ({
  PreviousVersion,
  Version: expect.stringMatching(/^[0-9a-f]{32}\.[0-9a-f]{32}$/),
  OperationID: expect.stringMatching(/^[0-9a-f]{32}$/),
  Added,
  Removed,
});

it('takes a dictionary through its life', async () => {
  const { Version: first } = await json('create --shards 2 --case-sensitive');
  const replaced = await json(`replace -expected-version ${first}`, '["b","A","c"]');
  expect(replaced).toEqual(receipt(3, 0, first));
  expect(await raw(`replace -expected-version ${first}`, '["x"]')).toEqual(failure(1, /version/));
  expect(await json(`resolve ${replaced.OperationID}`)).toEqual(replaced);
  expect(await raw(`resolve ${'0'.repeat(32)}`)).toEqual(failure(1, /no receipt/));
  expect(await json('diff', '["A","d"]')).toEqual({
    Added: ['d'],
    Removed: ['b', 'c'],
    Retained: ['A'],
    Version: replaced.Version,
  });
  expect(await json(`remove c --expected-version ${replaced.Version}`)).toEqual(
    receipt(0, 1, replaced.Version),
  );
  expect(await json('add -', 'd\ne\n')).toEqual(receipt(2, 0));
  const { Version } = await json('reshard --latest --shards 4');
  expect(await json('find aAd')).toEqual({ Matches: ['A', 'd'], Version });
  expect(await raw('export --format lines')).toEqual({ code: 0, stdout: 'A\nb\nd\ne\n', stderr: '' });
  expect((await raw('create --shards 2')).stderr).toMatch(/keeps its shard count of 4/);
  expect(await json('prune')).toEqual({ Generations: 0, Chunks: 0 });
  const time = expect.stringMatching(/^20\d\d-.*Z$/);
  expect(await json('status')).toEqual({
    ...{ ActiveVersion: Version, ServingVersion: Version, LayoutVersion: 2, ShardCount: 4, FailedShard: -1 },
    ...{ Building: false, BuildStarted: time, BuildDuration: expect.any(Number), CompletedBuilds: 1 },
    ...{
      LastError: '',
      LastRefreshSuccess: time,
      LastRefreshFailure: '0001-01-01T00:00:00Z',
      RefreshFailures: 0,
    },
    ...{ ActiveLeases: 0, DownloadedBuckets: 4, ReusedBuckets: 0, DeltaSearch: false, DeltaKeywords: 0 },
    ...{ DownloadedShards: expect.any(Number), ReusedShards: 0, RefreshingShards: 0 },
  });
  expect(await json('replace --latest --allow-empty', '[]')).toEqual(receipt(0, 4, Version));
});

it("lists with Go's cursors, and exports what replace takes back, with a read-only token", async () => {
  const { name, keywords, facts } = await loadGolden(redis.admin, 'v3-4-shards.json.gz');
  const read = (...args) =>
    acorJson(['dictionary', '--name', name, ...args], overUpstash(bridge.readOnlyToken));
  const page = facts.listPages[1];
  expect(await read('list', '-cursor', page.cursor, '-limit', '7')).toEqual({
    Keywords: page.keywords,
    NextCursor: page.nextCursor,
    Version: facts.activeVersion,
  });
  const exported = await read('export');
  expect(exported).toEqual(keywords);
  const replaced = await raw(`replace --latest --name ${name}`, JSON.stringify(exported));
  expect(JSON.parse(replaced.stdout)).toEqual(receipt(0, 0));
  expect(await raw(`export --format lines --name ${name}`)).toEqual(failure(2, /cannot be a line/));
});

it("copies a V2 collection with Go's count and checksum", async () => {
  const { copy } = (await loadGolden(redis.admin, 'v3-copy-v2.json.gz')).facts;
  expect(await json(`copy-v2 --latest -source ${copy.source}`)).toEqual({
    SourceVersion: copy.sourceVersion,
    Count: copy.count,
    Checksum: copy.checksum,
    Write: receipt(copy.count, 0),
  });
  await acorJson(['-addr', redis.address, '-name', 'empty', 'flush']);
  expect(await raw('copy-v2 --latest -source empty')).toEqual(failure(1, /--allow-empty/));
});

it('writes nothing for bad input, and creates nothing when it reads', async () => {
  expect(await raw('replace --latest', '[]')).toEqual(failure(2, /--allow-empty/));
  expect(await raw('replace --latest', '502 Bad Gateway\n')).toEqual(
    failure(2, /not valid JSON.*--format lines/),
  );
  const table = folder.write('bad.csv', 'term,by\nspam,me\n,you\n');
  expect(await acor([...command('add --column term --words'), table])).toEqual(failure(2, /bad.csv, line 3/));
  expect(await raw('add ok \t')).toEqual(failure(2, /argument 2: keyword is blank/));
  expect(await raw('status --name mistyped')).toEqual(failure(1, /"mistyped"/));
  expect(await redis.admin.dbsize()).toBe(0);
});

it('prints the operation id of a commit whose reply was lost', async () => {
  bridge.intercept = ({ commands }) =>
    commands.flat().some((part) => part.includes(':op:')) ? 'drop-reply' : undefined;
  const { code, stdout, stderr } = await acor(['dictionary', 'add', 'spam'], overUpstash());
  const { OperationID, Version } = JSON.parse(stdout);
  expect({ code, Version }).toEqual({ code: 1, Version: '' });
  expect(stderr).toContain(`acor dictionary resolve ${OperationID}`);
  expect(await json(`resolve ${OperationID}`)).toEqual(receipt(1, 0));
});

it('releases its leases on Ctrl-C', async () => {
  const { Version } = await json('create --shards 2');
  const leases = () => redis.admin.keys('*:writers');
  let staging = false;
  bridge.intercept = ({ commands }) => {
    if (!commands.flat().some((part) => part.includes(':chunk:'))) return undefined;
    staging = true;
    return new Promise(() => {});
  };
  const { child, exited } = startAcor(['dictionary', 'add', 'spam'], overUpstash());
  await waitUntil(() => staging);
  expect(await leases()).not.toEqual([]);
  child.kill('SIGINT');
  expect(await exited).toEqual(failure(130, /interrupted/));
  expect(await leases()).toEqual([]);
  expect(await json('list')).toEqual({ Keywords: [], NextCursor: '', Version });
});

it('draws a progress bar on a terminal, and clears it', async () => {
  const { stdout, stderr } = await acor(command('add spam'), { env: AS_TERMINAL });
  expect(JSON.parse(stdout)).toEqual(receipt(1, 0));
  expect(stderr).toMatch(/stage \[[#-]{24}\] \d+\/\d+/);
  expect(stderr.endsWith('\r\x1b[K')).toBe(true);
});

it('prunes a missing dictionary without creating it, and keeps versions for any number of days', async () => {
  expect(await raw('prune --name baned --retain 30d')).toEqual({
    code: 0,
    stdout: '{"Generations":0,"Chunks":0}\n',
    stderr: expect.stringContaining('baned'),
  });
  expect(await redis.admin.dbsize()).toBe(0);
});

it('never gives a quiet "no match" for a dictionary that was never written, or is empty', async () => {
  const run = (...args) => acor(['--addr', redis.address, '--name', 'banned', ...args], { input: 'spam' });
  const searches = () => Promise.all([run('mask'), run('check', '-e', 'x'), run('dictionary', 'find', '-')]);
  await json('create --name banned');
  expect(await searches()).toEqual(
    [1, 2, 1].map((code) => failure(code, /"banned" has never been written.*pass --allow-empty/)),
  );
  expect(await run('mask', '--allow-empty')).toEqual({ code: 0, stdout: 'spam', stderr: '' });
  expect((await run('dictionary', 'add', folder.write('list.csv', 'spam'))).stderr).toMatch(/pass --words/);
  await json('replace --name banned --latest --allow-empty', '[]');
  expect(await searches()).toEqual(Array(3).fill(failure(2, /no keywords.*pass --allow-empty/)));
});

it('refuses to replace more than half of 100 keywords or more, and counts what would go', async () => {
  const list = (prefix, length) => JSON.stringify(Array.from({ length }, (_, i) => `${prefix}${i}`));
  await json('replace --latest', list('a', 100));
  await acorJson(['-addr', redis.address, '-name', 'old', 'add', 'a1']);
  expect(
    await Promise.all([
      raw('replace --latest', list('a', 49)),
      raw('replace --latest', list('b', 100)),
      raw('replace --latest --repair', list('a', 49)),
      raw('copy-v2 --latest --source old'),
    ]),
  ).toEqual([
    failure(2, /remove 51 of the 100 keywords and add 0, leaving 49.*--allow-shrink/),
    failure(2, /remove 100 of the 100 keywords and add 100/),
    failure(2, /at least 51 of the 100/),
    failure(2, /remove 99 of the 100/),
  ]);
  expect(await json('replace --latest --allow-shrink', list('b', 100))).toEqual(receipt(100, 100));
  expect(await json('replace --latest', list('b', 50))).toEqual(receipt(0, 50));
});

it('names an unknown flag before its value', async () => {
  expect(await raw('replace --latest --file list.txt')).toEqual(failure(2, /unknown option '--file'/));
});
