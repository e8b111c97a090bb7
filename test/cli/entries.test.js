// Entries, history and many dictionaries, through the command.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { inOrder, open, storedEntries } from '../dictionary/helpers.js';
import { httpClient } from '../server/clients.js';
import { startRedis } from '../support/redis-server.js';
import { acor, acorJson, failure, scratchFolder, startAcor } from './run-acor.js';

const folder = scratchFolder();
let redis;
let store;
beforeAll(async () => {
  redis = await startRedis();
  store = ioredisStore(redis.connect());
});
afterEach(() => redis.admin.flushall());
afterAll(() => redis.stop());

const command = (args) => ['--addr', redis.address, ...args];
const json = (...args) => acorJson(command(['dictionary', ...args]));
const raw = (...args) => acor(command(['dictionary', ...args]));

it('takes a spreadsheet to verdicts, shows what a change would do, and undoes it', async () => {
  const sheet = folder.write(
    'sheet.csv',
    'term,whole_word,case_sensitive,severity\nass,TRUE,,1\nISIS,yes,yes,3\n',
  );
  const first = await json(
    'add',
    '--words',
    sheet,
    '--column',
    'term',
    '--entries',
    '--author',
    'dana',
    '-m',
    'Import',
  );
  const scanned = await acor(command(['scan', '--name', 'default', '--json']), {
    input: 'first class, Isis, ISIS',
  });
  expect(JSON.parse(scanned.stdout)).toMatchObject({ keyword: 'ISIS', column: 20, data: { severity: 3 } });

  // The string keeps its rule, so "first class" is not newly flagged.
  const list = folder.write('next.txt', 'ass\nspam\n');
  const sample = folder.write('chat.log', 'first class\nISIS\n\nspam\n');
  expect(await json('diff', '--words', list, '--sample', sample)).toMatchObject({
    ...{ Added: ['spam'], Removed: ['isis'], Messages: 3 },
    NewlyFlagged: [{ Line: 4, Message: 'spam', Keywords: ['spam'] }],
    LetThrough: [{ Line: 2, Message: 'ISIS', Keywords: ['ISIS'] }],
  });
  await json('replace', '--latest', '--words', list);
  expect(await json('diff', '--to', first.Version)).toMatchObject({
    Added: ['isis'],
    Removed: ['spam'],
    Changed: [],
  });
  expect(await json('list', '--at', first.Version)).toMatchObject({ Version: first.Version });
  expect(await json('rollback', first.Version, '--author', 'lee')).toMatchObject({ Added: 1, Removed: 1 });
  expect(await json('prune', '--keep-versions', '2')).toMatchObject({ Generations: 2 });
  expect(await json('history', '--limit', '3')).toMatchObject({
    Commits: [
      { Author: 'lee', RestoredVersion: first.Version },
      { IsRestorable: true },
      { Author: 'dana', Message: 'Import', Added: 2, IsRestorable: false },
    ],
    NextBefore: 2,
  });
  expect(await raw('rollback', first.Version)).toEqual(failure(1, /is gone/));
  expect(await raw('add', 'x', '--author', 'x'.repeat(300))).toEqual(failure(2, /--author/));
});

it.each([false, true])(
  'an export or a snapshot file gives the same dictionary (case-sensitive: %s)',
  async (caseSensitive) => {
    const entries = [
      { keyword: '=sum(a1)', data: { note: '+1, "quoted"\n', n: 1.5 } },
      { keyword: 'bare' },
      { keyword: 'us', wholeWord: false, except: ['us; open'], folds: false, data: [null] },
      { keyword: 'US', ...(!caseSensitive && { caseSensitive: true }), data: '007' },
    ];
    await (await open(store, { caseSensitive, load: false })).update({ add: entries });
    const file = `${folder.path}/export.acor`;
    await acorJson(command(['compile', '--name', 'default', '--output', file]));
    const sources = [['--snapshot', file]];
    for (const format of ['json', 'csv']) {
      sources.push([
        '--words',
        folder.write(`export.${format}`, (await raw('export', '--format', format)).stdout),
      ]);
    }
    await Promise.all(
      sources.map(async (source, i) => {
        const name = `copy ${i}`;
        await json('replace', '--latest', '--name', name, ...source);
        // Over other details too, which a bare keyword must not keep.
        await (await open(store, { name, caseSensitive, load: false })).update({
          add: [{ keyword: 'bare', data: 1 }],
        });
        expect(await json('replace', '--latest', '--name', name, ...source)).toMatchObject({
          Added: 0,
          Changed: 1,
        });
        expect(await storedEntries(store, { name })).toEqual(inOrder(entries));
      }),
    );
  },
);

it('lists dictionaries, and deletes one only when that is confirmed', async () => {
  for (const name of ['a', 'b']) await (await open(store, { name })).update({ add: ['spam'] });
  const names = async () => (await acorJson(command(['dictionaries']))).Dictionaries.map(({ Name }) => Name);
  const env = { NODE_OPTIONS: '--import data:text/javascript,process.stdin.isTTY=true' };
  const typing = (input) => acor(command(['dictionary', 'delete', '--name', 'a']), { input, env });
  expect(await raw('delete', '--yes')).toEqual(failure(2, /--name/));
  expect(await raw('delete', '--name', 'a')).toEqual(failure(2, /--yes/));
  expect(await typing('b\n')).toEqual(failure(2, /nothing was deleted/));
  expect(await names()).toEqual(['a', 'b']);
  expect(await typing('a\n')).toMatchObject({ code: 0, stdout: '{"Name":"a","Deleted":true}\n' });
  expect(await json('delete', '--name', 'b', '--yes')).toEqual({ Name: 'b', Deleted: true });
  expect(await redis.admin.keys('*')).toEqual([]);
});

it('serves a pool, and prunes as it writes', async () => {
  const running = startAcor(
    command(['serve', '--http', '0', '--pool', '--keep-versions', '1', '--word-boundary', 'domain']),
  );
  const { http } = JSON.parse(await running.line(0));
  const { call } = httpClient(http);
  const name = 'tenant:1';
  await call('CreateDictionary', { name });
  await call('VersionedUpdate', { add: ['evil.com'] }, { name });
  const find = async (input) => (await call('VersionedFind', { input }, { name })).body.matches;
  expect([await find('a.evil.com'), await find('not-evil.com')]).toEqual([['evil.com'], []]);
  expect((await call('VersionedHistory', {}, { name })).body.commits).toMatchObject([
    {},
    { is_restorable: false },
  ]);
  expect(await (await fetch(`${http}/metrics`)).text()).toContain('acor_pool_misses_total 1');
  expect((await fetch(`${http}/healthz`)).status).toBe(200);
  running.child.kill('SIGTERM');
  expect(await running.exited).toMatchObject({ code: 0, stderr: '' });
});

it('masks the union of overlapping matches, by the rule that suits every script', async () => {
  const words = folder.write('names.txt', 'John Smith\nSmith Barney\n사기\nass\n');
  const args = [
    'mask',
    '--words',
    words,
    '--word-boundary',
    'auto',
    '--overlaps',
    'merge',
    '--replacement',
    '_',
  ];
  expect((await acor(args, { input: 'John Smith Barney, class, 사기를' })).stdout).toBe('_, class, _를');
});

it('says how to remove a pattern, and keeps no column from the policy unasked', async () => {
  const policy = folder.write('mild.yml', 'rules: [{ name: mild, when: { severity: 1 }, action: mask }]');
  const sheet = folder.write('mild.csv', 'term,Severity\ndarn,1\n');
  await json('add', '--words', sheet, '-e', 'free\\s+nitro', '--policy', policy);
  const results = await Promise.all([
    raw('remove', 'free\\s+nitro'),
    raw('replace', '--latest', '--words', sheet),
    raw('add', '--words', sheet),
  ]);
  expect(results[0].stderr).toMatch(/nothing was removed.* -e/);
  expect(results.slice(1)).toEqual(Array(2).fill(failure(2, /policy tests "Severity".*--entries/)));
});
