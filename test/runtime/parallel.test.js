import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { build } from 'esbuild';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { combine, createMatcher, moderationFolds, withFolds } from '../../dist/index.js';
import { launchChromium, openPage } from '../support/chromium.js';
import { ENGINE_PATHS } from '../support/engine-paths.js';
import { seededRandom } from '../support/naive.js';
import { runNode } from '../support/run-node.js';
import { startStaticHost } from '../support/static-host.js';

const CHUNK = 1 << 18;
const jobs = vi.spyOn(Worker.prototype, 'postMessage');
afterEach(() => jobs.mockClear());

function sample(seed) {
  const random = seededRandom(seed);
  const letters = [...'abcdefÉ한𐐀😀'];
  const keywords = random.list(40, () => random.word(letters, 2 + random.below(random.pick([4, 60]))));
  const piece = () =>
    random.pick([random.pick(keywords), random.word(letters, 30), random.pick([...' .\n\ud83d'])]);
  return { keywords, text: random.list(70_000, piece).join('') };
}

const same = (actual, expected) => JSON.stringify([...actual]) === JSON.stringify([...expected]);

describe.each(Object.entries(ENGINE_PATHS))('%s', (name, create) => {
  test('threads give the serial results, in the serial order', async () => {
    const { keywords, text } = sample(name.length);
    const matcher = await create(keywords, {});
    const serial = matcher.find(text);
    expect(serial.length).toBeGreaterThan(20_000);
    for (const [offsets, boundary, workers] of [
      ['utf16', 'word', 2],
      ['codePoint', 'sentence', 3],
      ['utf8', 'line', 3],
    ]) {
      const options = { offsets, boundary, workers, overlap: 1, chunkSize: 1000 };
      expect(same(await matcher.findParallel(text, options), serial)).toBe(true);
      expect(same(await matcher.findIndexParallel(text, options), matcher.findIndex(text, { offsets }))).toBe(
        true,
      );
    }
    expect(new Set(jobs.mock.contexts).size).toBe(2);
  });
});

test('a match across a cut is found once, wherever it lies, inside a surrogate pair too', async () => {
  const keyword = '𐐨'.repeat(10);
  const matcher = await createMatcher([keyword]);
  for (let before = 0; before <= keyword.length; before++) {
    const text = ('-'.repeat(CHUNK - before) + '𐐀'.repeat(10)).padEnd(2 * CHUNK, '-');
    expect(await matcher.findIndexParallel(text, { workers: 2 })).toEqual(
      new Map([[keyword, [CHUNK - before]]]),
    );
  }
  expect(jobs).toHaveBeenCalledTimes(keyword.length + 1);
});

test('threads serve folds, rules, layers, patterns, allowed phrases and boundaries', async () => {
  const random = seededRandom(7);
  const entries = [
    'spam',
    'sp4m',
    { keyword: 'ISIS', caseSensitive: true },
    { keyword: 'casino', except: ['casino royale'] },
    { keyword: 'shoot', near: { any: ['school'], within: 20 } },
    /\d{3}/,
  ];
  const words =
    'spam $p@m sp4m sp%61m spammer ISIS isis casino royale shoot school 1234567 eggs ham the'.split(' ');
  const text = random.list(150_000, () => random.pick(words)).join(' ');
  const listed = await (
    await createMatcher([...entries, ...random.list(40, () => random.word([...'xyz'], 9))])
  ).with({ add: ['ham'] });
  const searcher = combine([await withFolds(listed, moderationFolds), await createMatcher(['eggs', 'spam'])]);
  const options = { wholeWord: 'auto', allow: await createMatcher(['the spam']), kind: 'leftmost-longest' };
  for (const given of [{}, options]) {
    expect(
      same(await searcher.findIndexParallel(text, { ...given, workers: 2 }), searcher.findIndex(text, given)),
    ).toBe(true);
  }
  // A thread that failed would have been replaced by a search in place, and sent nothing more.
  expect(jobs.mock.calls.map(([job]) => job.setUp?.sources.size)).toEqual([5, 1]);
});

test('padding that is longer than the overlap hides nothing', async () => {
  const searcher = await withFolds(await createMatcher(['spam']), moderationFolds);
  const text = `${'-'.repeat(CHUNK - 10_000)}sp${'\u200b'.repeat(20_000)}am`.padEnd(2 * CHUNK, '-');
  expect(await searcher.findParallel(text, { workers: 2 })).toEqual(['spam']);
});

test('matches too dense for a thread are still all found', async () => {
  const matcher = await createMatcher(['a', 'aa', 'aaa']);
  const text = `${'-'.repeat(2 * CHUNK)}${'a'.repeat(20_000)}`;
  expect(same(await matcher.findParallel(text, { workers: 2 }), matcher.find(text))).toBe(true);
  expect(jobs).toHaveBeenCalledTimes(1);
});

test('searches on two matchers share the pool at once', async () => {
  const text = 'cat dog '.repeat(CHUNK / 4);
  const matchers = await Promise.all([['cat'], ['dog']].map((keywords) => createMatcher(keywords)));
  const found = await Promise.all([0, 1, 0, 0].map((i) => matchers[i].findParallel(text, { workers: 2 })));
  expect(found.map((list) => [[...new Set(list)], list.length])).toEqual(
    ['cat', 'dog', 'cat', 'cat'].map((keyword) => [[keyword], CHUNK / 4]),
  );
  expect(new Set(jobs.mock.contexts).size).toBe(1);
});

test('short texts, bytes and one worker are searched in place', async () => {
  const matcher = await createMatcher(['cat']);
  const long = 'cat'.padStart(4 * CHUNK);
  expect(await matcher.findParallel('a cat', { workers: 4, chunkSize: 1 })).toEqual(['cat']);
  expect(await matcher.findParallel(Buffer.from(long), { workers: 4 })).toEqual(['cat']);
  expect(await matcher.findParallel(long, { workers: 1 })).toEqual(['cat']);
  expect(jobs).not.toHaveBeenCalled();
});

test('bad options and an abort reject', async () => {
  const matcher = await createMatcher(['cat']);
  for (const options of [
    { workers: -1 },
    { chunkSize: 1.5 },
    { overlap: '3' },
    { boundary: 'page' },
    { offsets: 'x' },
  ]) {
    await expect(matcher.findIndexParallel('cat', options)).rejects.toThrow(Object.keys(options)[0]);
  }
  const controller = new AbortController();
  const searching = matcher.findParallel('cat'.repeat(CHUNK), { workers: 2, signal: controller.signal });
  controller.abort(new Error('enough'));
  await expect(searching).rejects.toThrow('enough');
});

test('the pool keeps a process alive for a search, and no longer', async () => {
  const printed = await runNode(`
    import { combine, createMatcher, moderationFolds, withFolds } from 'acor-wasm';
    const matcher = await createMatcher(['cat']);
    const search = () => matcher.findParallel('cat '.repeat(200_000), { workers: 2 });
    console.log((await search()).length, (await search()).length);
    setTimeout(() => console.log('kept alive'), 10_000).unref();`);
  expect(printed).toBe('200000 200000\n');
});

test('a browser uses a Web Worker, or searches in place where its policy forbids one', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'acor-parallel-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'index.html'), '<!doctype html><script src="page.js"></script>');
  const contents = `
    import { combine, createMatcher, moderationFolds, withFolds } from 'acor-wasm';
    let replies = 0;
    globalThis.Worker = class extends Worker {
      constructor(url) { super(url); this.addEventListener('message', ({ data }) => { if (data[0]) replies++; }); }
    };
    globalThis.search = async () => {
      const found = await (await createMatcher(['cät'])).findParallel('CÄT '.repeat(200000), { workers: 2 });
      return [found.length, replies];
    };`;
  await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    minify: true,
    outfile: join(folder, 'page.js'),
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  for (const [workerSource, replies] of [
    ['blob:', 1],
    ["'none'", 0],
  ]) {
    const policy = `script-src 'self' 'wasm-unsafe-eval'; worker-src ${workerSource}`;
    const host = await startStaticHost(folder, { 'content-security-policy': policy });
    onTestFinished(() => host.stop());
    const { page } = await openPage(browser, host.url);
    expect(await page.evaluate(() => globalThis.search())).toEqual([200_000, replies]);
  }
});
