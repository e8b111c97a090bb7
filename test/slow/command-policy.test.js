// A stored dictionary's patterns and policy, and the ways back, through the command.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { acor, acorJson, failure, scratchFolder } from '../cli/run-acor.js';
import { open, storedEntries } from '../dictionary/helpers.js';
import { startRedis } from '../support/redis-server.js';

const folder = scratchFolder();
let redis;
let store;
beforeAll(async () => {
  redis = await startRedis();
  store = ioredisStore(redis.connect());
});
afterEach(() => redis.admin.flushall());
afterAll(() => redis.stop());

const json = (...args) => acorJson(['--addr', redis.address, 'dictionary', ...args]);
const raw = (...args) => acor(['--addr', redis.address, 'dictionary', ...args]);
const MILD = { name: 'mild', when: { severity: 1 }, action: 'mask' };
const POLICY = { wholeWord: 'auto', rules: [MILD] };
const ENTRIES = [
  { keyword: 'darn', data: { severity: 1 } },
  { keyword: 'shoot', near: { any: ['school'], within: 20 } },
  { pattern: 'free\\s+nitro' },
];

async function written(changes = { add: ENTRIES, policy: POLICY }) {
  const dictionary = await open(store);
  await dictionary.update(changes);
  return dictionary;
}

it('sets, shows and clears the policy, and says what changed in it', async () => {
  await written();
  const next = {
    rules: [
      { ...MILD, action: 'review' },
      { name: 'typo', when: { sevrity: 1 }, action: 'log' },
    ],
  };
  const file = folder.write('next.json', JSON.stringify(next));
  const PolicyChanges = [
    { Field: 'wholeWord', Before: 'auto' },
    { Rule: 'mild', Before: MILD, After: next.rules[0] },
    { Rule: 'typo', After: next.rules[1] },
  ];
  const sample = folder.write(
    'chat.jsonl',
    '{"id":"a","text":"darn"}\n{"text":"darning"}\n{"text":"free nitro"}',
  );
  const tried = await raw('diff', '--policy', file, '--sample', sample);
  expect(tried.stderr).toMatch(/"typo" fits no entry/);
  expect(JSON.parse(tried.stdout)).toMatchObject({
    ...{ Added: [], Removed: [], Changed: [], PolicyChanges, Messages: 3, LetThrough: [] },
    NewlyFlagged: [{ Line: 2, Before: 'pass', After: 'review' }],
    ChangedVerdicts: [{ Id: 'a', Before: 'mask', After: 'review', Keywords: ['darn'], Rules: ['mild'] }],
  });
  const set = await raw('policy', file);
  expect(set.stderr).toMatch(/"typo"/);
  expect(JSON.parse(set.stdout)).toMatchObject({ Added: 0, PolicyChanged: true });
  const [shown, history] = await Promise.all([json('policy'), json('history', '--limit', '1')]);
  expect([shown, history.Commits[0].PolicyChanges]).toEqual([next, PolicyChanges]);
  await json('policy', '--clear');
  expect(await json('policy')).toBe(null);
});

it('keeps patterns, context and the policy through exports and snapshot files', async () => {
  await written();
  const file = `${folder.path}/list.acor`;
  await acorJson(['compile', '--addr', redis.address, '--name', 'default', '--output', file]);
  const exported = async (format) =>
    folder.write(`list.${format}`, (await raw('export', '--format', format)).stdout);
  const sources = [
    ['--snapshot', file],
    ['--words', await exported('json')],
    ['--words', await exported('csv')],
  ];
  await Promise.all(
    sources.map(async (source, i) => {
      const name = `copy ${i}`;
      await json('replace', '--latest', '--name', name, ...source);
      expect(await storedEntries(store, { name })).toEqual(await storedEntries(store));
      expect((await open(store, { name })).policy).toEqual(POLICY);
    }),
  );
  await (await open(store)).update({ policy: { otherwise: 'review' } });
  expect(await raw('add', ...sources[1])).toEqual(failure(2, /the dictionary has another/));
});

it('adds and removes patterns, and refuses a bad one', async () => {
  expect(await json('add', 'spam', '-e', 'a+b', '-e', 'c+d')).toMatchObject({ Added: 3 });
  expect(await raw('add', 'ham', '-e', '(a)\\1')).toEqual(failure(2, /position 3/));
  expect(await json('remove', '-e', 'a+b')).toMatchObject({ Removed: 1 });
  expect((await json('history', '--limit', '1')).Commits[0].Changes).toMatchObject([
    { Keyword: 'a+b', IsPattern: true, After: [] },
  ]);
  expect((await open(store)).find('aab ccd ham')).toEqual(['c+d']);
});

it('gives hosts the domain rule, and keeps what editors have added to the dictionary', async () => {
  const dictionary = await written({ add: [...ENTRIES, { keyword: 'evil.example', data: 1 }] });
  const hosts = folder.write('hosts.txt', '0.0.0.0 evil.example\n0.0.0.0 ads.example\n');
  expect(await json('diff', '--words', hosts)).toMatchObject({ Added: ['ads.example'], Removed: ['darn'] });
  expect(await json('add', '--words', hosts)).toMatchObject({ Added: 1, Changed: 1 });
  await dictionary.waitForVersion((await json('replace', '--latest', '--words', hosts)).Version);
  expect(dictionary.findMatches('notads.example a.evil.example free nitro')).toMatchObject([
    { keyword: 'evil.example', data: 1 },
    { isPattern: true },
  ]);
});

it('undoes one commit, and says whose work a rollback undoes', async () => {
  const dictionary = await written({ add: ['base'] });
  const base = dictionary.version;
  const { version } = await dictionary.update({ add: ['oops', 'edited'], policy: {} }, { author: 'dana' });
  await dictionary.update({ add: ['later', { keyword: 'edited', data: 1 }] }, { author: 'lee' });
  const Undone = [
    { Author: 'lee', Added: 1 },
    { Author: 'dana', PolicyChanged: true },
  ];
  expect(await json('rollback', base, '--dry-run')).toMatchObject({
    Version: dictionary.version,
    Removed: 3,
    Undone,
  });
  const undone = await raw('undo', version);
  expect(JSON.parse(undone.stdout)).toMatchObject({ Removed: 1, Skipped: [{ Keyword: 'edited' }] });
  expect(undone.stderr).toMatch(/later/);
  expect(await json('rollback', base)).toMatchObject({ Removed: 2, Undone: [{ Removed: 1 }, ...Undone] });
});

it('shows hits, and says so when nobody reports them', async () => {
  await written();
  expect((await raw('hits')).stderr).toMatch(/no reader has reported/);
  const reader = await open(store, { reportHits: true });
  reader.check('darn, darn, free nitro');
  await reader.close();
  expect(await json('hits', '--days', '2')).toMatchObject({
    ...{ Count: 3, Rules: [{ Name: 'mild', Count: 2 }], Unmatched: [{ keyword: 'shoot' }] },
    Entries: [{ Entry: { keyword: 'darn' }, Count: 2 }, { Entry: { pattern: 'free\\s+nitro' } }],
  });
});
