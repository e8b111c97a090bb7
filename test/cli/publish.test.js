// `acor compile` and `acor publish`, and the commands that read what they write.
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadMatcher, openDictionary, publishedStore } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { httpClient } from '../server/clients.js';
import { loadGolden } from '../support/keyspace.js';
import { startRedis } from '../support/redis-server.js';
import { startStaticHost } from '../support/static-host.js';
import { waitUntil } from '../support/wait.js';
import { AS_TERMINAL, acor, acorJson, failure, scratchFolder, shell, startAcor } from './run-acor.js';

const folder = scratchFolder();
const cwd = folder.path;
let redis;
let host;
beforeAll(async () => {
  [redis, host] = await Promise.all([startRedis(), startStaticHost(cwd)]);
});
afterEach(() => redis.admin.flushall());
afterAll(() => Promise.all([redis.stop(), host.stop()]));

const words = (line) =>
  line.replace('REDIS', `--addr ${redis.address}`).replace('HOST/', host.url).split(' ');
const json = (line, input) => acorJson(words(line), { cwd, input });
const raw = (line, options) => acor(words(line), { cwd, ...options });
const read = (name) => readFileSync(join(cwd, name));

async function published(name) {
  const dictionary = await openDictionary({ store: publishedStore(host.url + name), pollIntervalMs: 0 });
  onTestFinished(() => dictionary.close());
  return [...dictionary.matcher.keywords()].sort();
}

describe('acor compile', () => {
  it('turns a table into a file that scan reads from disk and from a URL', async () => {
    folder.write('list.csv', 'id;term\n1;Spam\n2;Spam\n3;한국\n');
    const result = await json(
      'compile -f list.csv --column term --no-entries --case-sensitive --preset speed -o a.acor',
    );
    expect(result).toEqual({ file: 'a.acor', bytes: read('a.acor').length, keywords: 2 });
    expect(await loadMatcher(read('a.acor'))).toMatchObject({ caseSensitive: true, preset: 'speed' });
    for (const location of ['a.acor', 'HOST/a.acor']) {
      expect(await json(`scan --count --snapshot ${location}`, 'spam Spam 한국')).toBe(2);
    }
  });

  it('turns a dictionary that Go wrote into a file with its version, in either form', async () => {
    const { name, keywords, facts } = await loadGolden(redis.admin, 'v3-4-shards.json.gz');
    const full = await json(`compile REDIS --name ${name} -o full.acor`);
    const small = await json('compile --snapshot full.acor --keywords-only -o small.acor');
    expect(small).toMatchObject({ version: facts.activeVersion, keywords: keywords.length });
    expect(small.bytes).toBeLessThan(full.bytes);
    expect(new Set((await loadMatcher(read('small.acor'))).keywords())).toEqual(new Set(keywords));
  });

  it('pipes a file to mask, which takes allowed phrases from Redis', async () => {
    await json('dictionary add REDIS --name places scunthorpe');
    folder.write('text', 'Scunthorpe, Thorpe');
    const line = `acor compile -f - -o - | acor mask --snapshot - --allow-name places --addr ${redis.address} text`;
    expect(await shell(`echo thorpe | ${line}`, cwd)).toEqual({
      code: 0,
      stdout: 'Scunthorpe, ******',
      stderr: '',
    });
  });

  it('leaves the output as it was when anything is wrong', async () => {
    folder.write('old.txt', 'old');
    await Promise.all(
      [
        ['-f - -o old.txt', failure(2, /line 2/), { input: '["a",\n""]' }],
        ['REDIS --name mistyped -o old.txt', failure(1, /"mistyped"/)],
        ['-f old.txt -o ./old.txt', failure(2, /is the word list/)],
        ['-f old.txt -o .', failure(2, /not a regular file/)],
        ['-f old.txt -o no/a.acor', failure(1, /no\/a.acor: no such file/)],
        ['-f old.txt -o -', failure(2, /binary/), { env: AS_TERMINAL }],
      ].map(async ([line, expected, options]) =>
        expect(await raw(`compile ${line}`, options)).toEqual(expected),
      ),
    );
    expect(read('old.txt').toString()).toBe('old');
  });

  it('names a snapshot that cannot be used, without the secret in its URL', async () => {
    folder.write('page.acor', '<!doctype html><title>Sign in</title>');
    expect(await raw('scan --snapshot HOST/page.acor?key=hunter2')).toEqual(failure(2, /page.acor: .*HTML/));
    expect(await raw('scan --snapshot HOST/gone.acor?key=hunter2')).toEqual(failure(2, /gone.acor .*404/));
  });
});

describe('acor publish', () => {
  it('changes the folder only when the keywords differ', async () => {
    const first = await json('publish once -f -', 'spam\nscam');
    expect(first).toMatchObject({ changed: true, keywords: 2, bytes: read(`once/${first.file}`).length });
    expect(await json('publish once -f -', 'spam\r\nscam\r\n')).toEqual({ ...first, changed: false });
    const second = await json('publish once -f - --retain 0', 'ham');
    expect(readdirSync(join(cwd, 'once')).filter((name) => name.endsWith('.acor'))).toEqual([second.file]);
    expect(await json('scan --count --published HOST/once', 'spam ham')).toBe(1);
  });

  it('follows the policy beside a list, and refuses a list that was cut off', async () => {
    const list = (length) => Array.from({ length }, (_, i) => `word${i}`).join('\n');
    folder.write('long.txt', list(100));
    folder.write('policy.yml', 'otherwise: mask');
    const running = startAcor(words('publish guarded --watch -f long.txt --policy policy.yml -e a+b'), {
      cwd,
    });
    await running.line(0);
    folder.write('policy.yml', 'otherwise: review');
    await running.line(1);
    folder.write('long.txt', list(49));
    await waitUntil(() => running.stderr.includes('--max-shrink 100%'));
    expect(await json('check --published HOST/guarded --text word99,aab')).toMatchObject({
      action: 'review',
      matches: [{ keyword: 'word9' }, { keyword: 'word99' }, { isPattern: true }],
    });
    running.child.kill('SIGINT');
    expect(await json('publish guarded -f long.txt --max-shrink 100%')).toMatchObject({ keywords: 49 });
  });

  it('follows a word list, and keeps the last good one while it is bad, empty or gone', async () => {
    folder.write('watched.json', '["a"]');
    const running = startAcor(words('publish file --watch -f watched.json'), { cwd });
    await running.line(0);
    for (const [spoil, message] of [
      [() => folder.write('watched.json', '["b",'), 'not valid JSON'],
      [() => folder.write('watched.json', '[]'), 'no keywords'],
      [() => rmSync(join(cwd, 'watched.json')), 'no such file'],
    ]) {
      spoil();
      await waitUntil(() => running.stderr.includes(message));
    }
    expect(await published('file')).toEqual(['a']);
    renameSync(folder.write('saved', '["b", "c"]'), join(cwd, 'watched.json'));
    expect(JSON.parse(await running.line(1))).toMatchObject({ changed: true, keywords: 2 });
    expect(await published('file')).toEqual(['b', 'c']);
    running.child.kill('SIGINT');
    expect((await running.exited).code).toBe(0);
  });

  it('carries a write in Redis through the folder to a server', async () => {
    await json('dictionary add REDIS old');
    const publisher = startAcor(words('publish live --watch REDIS'), { cwd });
    await publisher.line(0);
    const server = startAcor(words('serve --http 0 --published HOST/live --poll-interval 50ms'));
    const { call } = httpClient(JSON.parse(await server.line(0)).http);
    const { Version } = await json('dictionary add REDIS new');
    expect(JSON.parse(await publisher.line(1)).version).toBe(Version);
    await waitUntil(async () => (await call('Status')).body.serving_version === Version);
    expect((await call('VersionedFind', { input: 'old new' })).body.matches).toEqual(['old', 'new']);
    expect((await call('VersionedAdd', { expected_version: Version, keyword: 'a' })).status).toBe(403);
  });

  it('restores a wiped folder, and keeps it through a lost database and a large shrink', async () => {
    await json('dictionary replace REDIS --latest -f -', 'a\nb\nc\nd');
    const running = startAcor(words('publish kept --watch --max-shrink 50% --poll-interval 50ms REDIS'), {
      cwd,
    });
    await running.line(0);
    rmSync(join(cwd, 'kept'), { recursive: true });
    await running.line(1);

    await redis.admin.flushall();
    await (await openDictionary({ store: ioredisStore(redis.admin) })).close();
    await waitUntil(() => running.stderr.includes('created again'));
    await json('dictionary add REDIS a');
    await waitUntil(() => running.stderr.includes('--max-shrink'));
    expect(await published('kept')).toEqual(['a', 'b', 'c', 'd']);
    await json('dictionary add REDIS e');
    await running.line(2);
    expect(await published('kept')).toEqual(['a', 'e']);
  });

  it('follows a V2 collection, and tries again when the folder could not be written', async () => {
    await json('add REDIS a');
    const running = startAcor(words('publish v2 --watch --legacy REDIS'), { cwd });
    await running.line(0);
    rmSync(join(cwd, 'v2'), { recursive: true });
    folder.write('v2', 'a file in its way');
    await json('add REDIS b');
    await waitUntil(() => running.stderr.includes('not published: v2: '));
    rmSync(join(cwd, 'v2'));
    await running.line(1);
    expect(await published('v2')).toEqual(['a', 'b']);
  });
});
