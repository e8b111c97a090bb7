// Published folders: change files, parts, details, two publishers at once, and a program's own storage.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  createMatcher,
  foldLeet,
  memoryStore,
  openDictionary,
  publishDictionary,
  publishedStore,
  withFolds,
} from '../../dist/index.js';
import { importRelease, LAST_RELEASE } from '../support/release.js';
import { startStaticHost } from '../support/static-host.js';
import { hostedFolder } from './scratch.js';

const WORDS = Array.from({ length: 2000 }, (_, index) => `word-${index}-`);
const US = { keyword: 'US', caseSensitive: true, wholeWord: 'auto', except: ['US Open'], data: { id: 840 } };

async function open(store, options) {
  const given = typeof store === 'string' ? publishedStore(store) : store;
  const dictionary = await openDictionary({ store: given, pollIntervalMs: 0, ...options });
  onTestFinished(() => dictionary.close());
  return dictionary;
}

/** The kinds of file, other than the pointer, that `work` requests. */
async function fetchedBy(host, work) {
  host.requests.length = 0;
  await work();
  const names = host.requests.map(({ path }) => path).filter((path) => !path.endsWith('.json'));
  return names.map((name) => /\.(changes|part)/.exec(name)?.[1] ?? 'whole');
}

const entriesOf = (matcher) => [...matcher.entries()].sort((a, b) => (a.keyword < b.keyword ? -1 : 1));

/** A bucket in memory, and a `store` that reads it. `step` runs before each of its operations. */
function bucket(files = new Map(), step = async () => {}) {
  const storage = {
    get: (name) => step().then(() => files.get(name)),
    put: (name, bytes) => step().then(() => files.set(name, bytes)),
    delete: (name) => step().then(() => files.delete(name)),
  };
  const fetch = async (url) => {
    const bytes = files.get(url.split('/').pop());
    return new Response(bytes, { status: bytes ? 200 : 404 });
  };
  return { files, storage, store: publishedStore('https://bucket.invalid/', { fetch }) };
}

describe('a reader of a published folder', () => {
  test('a few versions behind fetches only the change files that the pointer lacks, details and folds included', async () => {
    const { host, publish } = await hostedFolder();
    await publish(WORDS);
    const dictionary = await open(host.url);
    const folded = await withFolds(dictionary, [foldLeet]);
    await publish([...WORDS, 'spam', 'gone']);
    await publish([...WORDS.slice(1), 'spam', US]);
    const { version } = await publish([...WORDS.slice(1), { keyword: 'spam', data: 2 }, US]);
    expect(await fetchedBy(host, () => dictionary.refresh())).toEqual(['changes', 'changes']);
    expect(dictionary.version).toBe(version);
    expect(dictionary.findMatches('US Open, us, US word-0- gone')).toEqual([
      { keyword: 'US', start: 13, end: 15, data: { id: 840 } },
    ]);
    expect(folded.findMatches('sp4m')).toMatchObject([{ keyword: 'spam', data: 2 }]);
    expect(entriesOf(dictionary.matcher)).toEqual(entriesOf((await open(host.url)).matcher));
  });

  test('takes the whole file when it is too far behind, or the change is large', async () => {
    const { folder, host, publish } = await hostedFolder();
    await publish(WORDS);
    const dictionary = await open(host.url);
    for (let round = 0; round < 17; round++) await publish([...WORDS, `new ${round}`]);
    expect((await readdir(folder)).filter((name) => name.includes('changes'))).toHaveLength(16);
    expect(await fetchedBy(host, () => dictionary.refresh())).toEqual(['whole']);
    await publish(WORDS.slice(1000));
    expect(await fetchedBy(host, () => dictionary.refresh())).toEqual(['whole']);
    expect(dictionary.size).toBe(1000);
    expect((await readdir(folder)).filter((name) => name.includes('changes'))).toEqual([]);
  });

  test.each([
    ['missing', (path) => rm(path)],
    ['cut short', async (path) => writeFile(path, (await readFile(path)).subarray(0, -2))],
    ['altered', async (path) => writeFile(path, (await readFile(path, 'utf8')).replace('spam', 'eggs'))],
    ['a web page', (path) => writeFile(path, '<!doctype html>')],
  ])('takes the whole file when a change file is %s', async (_, spoil) => {
    const { folder, host, publish } = await hostedFolder();
    await publish(WORDS);
    const dictionary = await open(host.url);
    await publish([...WORDS, 'spam']);
    await spoil(
      join(
        folder,
        (await readdir(folder)).find((name) => name.includes('changes')),
      ),
    );
    await publish([...WORDS, 'spam', 'ham']);
    expect(await fetchedBy(host, () => dictionary.refresh())).toEqual(['changes', 'whole']);
    expect(dictionary.find('spam eggs')).toEqual(['spam']);
  });

  test('patches what its cache holds, in a new process', async () => {
    const { host, publish } = await hostedFolder();
    const cache = bucket().storage;
    await publish(WORDS);
    await (await open(host.url, { cache })).close();
    await publish([...WORDS, US]);
    expect(await fetchedBy(host, async () => (await open(host.url, { cache })).close())).toEqual([]);
    await host.stop();
    expect((await open(host.url, { cache })).findMatches('US')).toMatchObject([{ data: US.data }]);
  });

  test('equals the published list after any changes, however seldom it looks', () => {
    const keyword = fc.constantFrom('a', 'A', 'ab', '한', '😀', 'x\ny', ...WORDS.slice(0, 3));
    const entry = fc.record(
      { keyword, caseSensitive: fc.boolean(), data: fc.nat(2) },
      { requiredKeys: ['keyword'] },
    );
    const round = fc.tuple(fc.array(entry, { maxLength: 5 }), fc.boolean());
    const holds = async (rounds) => {
      const { storage, store } = bucket();
      const cache = bucket().storage;
      const rest = WORDS.slice(3, 400);
      await publishDictionary(await createMatcher(rest), storage);
      const dictionary = await open(store, { cache });
      for (const [entries, looks] of rounds) {
        const matcher = await createMatcher([...rest, ...entries]);
        await publishDictionary(matcher, storage);
        if (!looks) continue;
        await dictionary.refresh();
        expect(entriesOf(dictionary.matcher)).toEqual(entriesOf(matcher));
        expect(entriesOf((await open(store, { cache })).matcher)).toEqual(entriesOf(matcher));
      }
    };
    return fc.assert(fc.asyncProperty(fc.array(round, { maxLength: 6 }), holds), { seed: 14, numRuns: 25 });
  });

  test('joins the parts of a snapshot that is too large for its host', async () => {
    const { folder, host, publish } = await hostedFolder();
    await publish(WORDS, { maxFileBytes: 25_000 });
    const names = await readdir(folder);
    for (const name of names) expect((await readFile(join(folder, name))).length).toBeLessThanOrEqual(25_000);
    expect(
      new Set(await fetchedBy(host, async () => expect((await open(host.url)).size).toBe(2000))),
    ).toEqual(new Set(['part']));
    await rm(
      join(
        folder,
        names.find((name) => name.includes('part1')),
      ),
    );
    await expect(open(host.url)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await expect(publish(WORDS, { maxFileBytes: 1000 })).rejects.toMatchObject({ code: 'INPUT_LIMIT' });
  });

  test('of release 7453a5f follows a folder with change files and parts, and keeps its list at details', async () => {
    const release = await importRelease();
    const { host, publish } = await hostedFolder();
    await publish(WORDS);
    const dictionary = await release.openDictionary({ store: release.publishedStore(host.url) });
    onTestFinished(() => dictionary.close());
    for (const [word, options] of [['spam'], ['eggs', { maxFileBytes: 25_000 }]]) {
      await publish([...WORDS, word], options);
      await dictionary.refresh();
      expect(dictionary.find('spam eggs')).toEqual([word]);
    }
    await publish([...WORDS, US]);
    await expect(dictionary.refresh()).rejects.toMatchObject({ code: 'CORRUPT' });
    expect(dictionary.find('eggs')).toEqual(['eggs']);
  });

  test('follows patterns, context and a policy by change files, which 0.1.0 refuses until they are gone', async () => {
    const { files, storage, store } = bucket();
    const release = await importRelease('index', LAST_RELEASE);
    const fetch = async (url) => new Response(files.get(url.split('/').pop()));
    await publishDictionary(await createMatcher(WORDS), storage);
    const dictionary = await open(store);
    const old = await release.openDictionary({
      store: release.publishedStore('https://bucket.invalid/', { fetch }),
    });
    onTestFinished(() => old.close());
    const entries = [...WORDS, /sp+am/, { keyword: 'shoot', near: { any: ['school'] } }];
    for (const otherwise of ['mask', 'review']) {
      await publishDictionary(await createMatcher(entries, { policy: { otherwise } }), storage);
      await dictionary.refresh();
      expect(dictionary.status().deltaKeywords).toBeGreaterThan(0);
      expect(['sppam', 'shoot', 'school shoot'].map((text) => dictionary.check(text).action)).toEqual([
        otherwise,
        'pass',
        otherwise,
      ]);
      await expect(old.refresh()).rejects.toMatchObject({ code: 'CORRUPT' });
      expect(old.size).toBe(WORDS.length);
    }
    const snapshot = await dictionary.snapshot();
    expect([snapshot.count, snapshot.policy]).toEqual([WORDS.length + 2, { otherwise: 'review' }]);
    expect((await snapshot.listEntries({ limit: 1 })).entries).toEqual([
      { pattern: 'sp+am', caseSensitive: true },
    ]);
    expect(await snapshot.diff(WORDS, { policy: null })).toMatchObject({
      removed: [],
      policy: { after: undefined },
    });

    await publishDictionary(await createMatcher([...WORDS, 'eggs']), storage);
    for (const reader of [dictionary, old]) {
      await reader.refresh();
      expect(reader.find('sppam school shoot eggs')).toEqual(['eggs']);
    }
    expect(dictionary.policy).toBeUndefined();
  });

  test('reads the fixture, whole and by its change file', async () => {
    const folder = new URL('../fixtures/snapshots/folder-with-changes', import.meta.url).pathname;
    const host = await startStaticHost(folder);
    onTestFinished(() => host.stop());
    const whole = await open(host.url);
    const earlier = await readFile(join(folder, 'earlier.json'));
    host.intercept = (request, response) => request.url === '/acor.json' && response.end(earlier);
    const patched = await open(host.url);
    host.intercept = undefined;
    expect(await fetchedBy(host, () => patched.refresh())).toEqual(['changes']);
    for (const dictionary of [whole, patched]) {
      expect(dictionary.findMatches('ham eggs us US')).toMatchObject([{ keyword: 'eggs' }, { data: 840 }]);
    }
  });
});

describe('publishDictionary', () => {
  test('leaves a folder that can be served, however two publishers interleave', () => {
    const holds = async (scheduler) => {
      const { files, storage, store } = bucket();
      const [old, current, next] = await Promise.all(
        ['old', 'current', 'next'].map((word) => createMatcher([word])),
      );
      await publishDictionary(old, storage);
      await publishDictionary(current, storage);
      const racing = bucket(files, () => scheduler.schedule(Promise.resolve())).storage;
      await scheduler.waitFor(
        Promise.all([old, next].map((list) => publishDictionary(list, racing, { retainMs: 0 }))),
      );
      expect((await open(store)).find('old current next').join()).toMatch(/^(old|next)$/);
    };
    return fc.assert(fc.asyncProperty(fc.scheduler(), holds), { seed: 11, numRuns: 150 });
  });

  test('leaves the old version or the new one, wherever it is cut', async () => {
    const [old, next] = await Promise.all([createMatcher(WORDS), createMatcher([...WORDS, 'spam'])]);
    const sizes = new Set();
    for (let allowed = 0, isDone = false; !isDone; allowed++) {
      const { files, storage, store } = bucket();
      await publishDictionary(old, storage);
      let steps = 0;
      const failing = bucket(
        files,
        async () => steps++ < allowed || Promise.reject(new Error('cut')),
      ).storage;
      isDone = await publishDictionary(next, failing, { retainMs: 0 }).catch(() => false);
      sizes.add((await open(store)).size);
    }
    expect([...sizes]).toEqual([2000, 2001]);
  });

  test('refuses an empty re-created dictionary, and what accept refuses', async () => {
    const { storage, store } = bucket();
    const source = await open(memoryStore());
    await source.update({ add: ['spam', 'eggs'] });
    await publishDictionary(source, storage);
    await expect(
      publishDictionary(await open(memoryStore(), { allowEmpty: true }), storage),
    ).rejects.toMatchObject({
      code: 'REFUSED',
    });
    await source.update({ remove: ['eggs'] });
    const accept = ({ size, previousSize }) => size >= previousSize;
    await expect(publishDictionary(source, storage, { accept })).rejects.toMatchObject({ code: 'REFUSED' });
    expect((await open(store)).size).toBe(2);
  });

  test('takes a 403 for a missing file, unless its own files are forbidden too', async () => {
    const { files, storage, store } = bucket();
    const forbidden = new Response(null, { status: 403 });
    const unlistable = { ...storage, get: async (name) => files.get(name) ?? forbidden };
    await publishDictionary(await createMatcher(['spam']), unlistable);
    const writeOnly = { ...storage, get: async () => forbidden };
    await expect(publishDictionary(await createMatcher(['eggs']), writeOnly)).rejects.toMatchObject({
      code: 'UNAVAILABLE',
    });
    expect((await open(store)).find('spam eggs')).toEqual(['spam']);
  });

  test('leaves alone a folder of a newer format', async () => {
    const { files, storage } = bucket();
    const pointer = new TextEncoder().encode('{"format":2}');
    files.set('acor.json', pointer);
    await expect(publishDictionary(await createMatcher(['spam']), storage)).rejects.toMatchObject({
      code: 'NEWER_FORMAT',
    });
    expect([...files]).toEqual([['acor.json', pointer]]);
  });

  test('names a misuse, and a storage that loses what it is given', async () => {
    const matcher = await createMatcher(['spam']);
    const { storage } = bucket();
    await expect(publishDictionary(['spam'], storage)).rejects.toThrow('source must be');
    await expect(publishDictionary(matcher, {})).rejects.toThrow('get, put and delete');
    await expect(publishDictionary(matcher, storage, { retain: 0 })).rejects.toThrow('unknown option');
    await expect(publishDictionary(matcher, { ...storage, put: async () => {} })).rejects.toThrow(
      'does not give back',
    );
  });
});
