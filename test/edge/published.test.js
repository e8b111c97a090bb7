import { readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import { openDictionary, publishedStore } from '../../dist/index.js';
import { startStaticHost } from '../support/static-host.js';
import { waitUntil } from '../support/wait.js';
import { gate, hostedFolder } from './scratch.js';

async function open(url, options, storeOptions) {
  const dictionary = await openDictionary({ store: publishedStore(url, storeOptions), ...options });
  onTestFinished(() => dictionary.close());
  return dictionary;
}

const snapshotsIn = async (folder) => (await readdir(folder)).filter((name) => name.endsWith('.acor'));

describe('the publisher', () => {
  test('names files by content, and changes nothing for the same dictionary', async () => {
    const { folder, publish } = await hostedFolder();
    const first = await publish(['spam', 'eggs']);
    const pointer = await stat(join(folder, 'acor.json'));
    expect(first).toMatchObject({ changed: true, keywords: 2 });
    expect(await publish(['spam', 'eggs'])).toEqual({ ...first, changed: false });
    expect((await stat(join(folder, 'acor.json'))).mtimeMs).toBe(pointer.mtimeMs);
    expect((await readdir(folder)).sort()).toEqual(['acor.json', first.file].sort());
    expect((await publish(['EGGS', 'spam'])).version).toBe(first.version);
    expect((await publish(['eggs', 'spam'], { caseSensitive: true })).version).not.toBe(first.version);
  });

  test('repairs a damaged file and a damaged pointer', async () => {
    const { folder, host, publish } = await hostedFolder();
    const { file } = await publish(['spam']);
    for (const name of [file, 'acor.json']) {
      await writeFile(join(folder, name), 'junk');
      expect((await publish(['spam'])).changed).toBe(true);
      expect((await open(host.url)).find('spam')).toEqual(['spam']);
    }
  });

  test('keeps recent files, bounds their number, and removes nothing that is not its own', async () => {
    const { folder, publish } = await hostedFolder();
    const [oldOrphan, newOrphan] = ['a', 'b'].map((digit) => `${digit.repeat(32)}.acor`);
    const leftOver = `.acor.json.${crypto.randomUUID()}.tmp`;
    for (const name of ['mine.acor', oldOrphan, newOrphan, leftOver]) await writeFile(join(folder, name), '');
    for (const name of ['mine.acor', oldOrphan, leftOver]) await utimes(join(folder, name), 0, 0);
    const files = [];
    for (let i = 0; i < 12; i++) files.push((await publish([`word${i}`])).file);
    expect((await snapshotsIn(folder)).sort()).toEqual([...files.slice(-9), 'mine.acor', newOrphan].sort());
    expect((await stat(join(folder, 'acor.json'))).size).toBeLessThan(1500);

    await rm(join(folder, newOrphan));
    const { file } = await publish(['last'], { retainMs: 0 });
    expect((await readdir(folder)).sort()).toEqual([file, 'acor.json', 'mine.acor'].sort());
  });

  test('keeps the file of a dictionary that comes back', async () => {
    const { host, publish } = await hostedFolder();
    for (const word of ['one', 'two', 'one']) await publish([word], { retainMs: 0 });
    expect((await open(host.url)).find('one two')).toEqual(['one']);
  });

  test("keeps a collection's version, patches included", async () => {
    const { folder, host } = await hostedFolder();
    const source = await openDictionary();
    onTestFinished(() => source.close());
    await source.update({ add: Array.from({ length: 2000 }, (_, i) => `word-${i}-`) });
    const { version } = await source.update({ add: ['patched'], remove: ['word-7-'] });
    expect(source.status().deltaSearch).toBe(true);
    await publishToFolder(folder, source.matcher);
    const dictionary = await open(host.url);
    expect(dictionary.version).toBe(version);
    expect(dictionary.find('patched word-7- word-8-')).toEqual(['patched', 'word-8-']);
  });
});

describe('a published folder', () => {
  test('is followed by polling, and answers 304 while nothing changes', async () => {
    const { host, publish } = await hostedFolder();
    const first = await publish(['spam']);
    const changes = [];
    const dictionary = await open(host.url, {
      pollIntervalMs: 20,
      onVersion: (change) => changes.push(change),
    });
    await waitUntil(() => host.requests[3]?.status);
    expect(host.requests.slice(0, 4).map(({ path, status }) => `${path} ${status}`)).toEqual([
      '/acor.json 200',
      `/${first.file} 200`,
      '/acor.json 304',
      '/acor.json 304',
    ]);
    const { version } = await publish(['eggs'], { keywordsOnly: true });
    await waitUntil(() => changes.length > 0);
    expect(changes).toEqual([{ version, previousVersion: first.version, size: 1 }]);
    expect(dictionary.find('spam and eggs')).toEqual(['eggs']);
  });

  test('shows every publication, though they fall in one second and their pointers are of one size', async () => {
    const { host, publish } = await hostedFolder();
    await publish(['first']);
    const dictionary = await open(host.url);
    for (const word of ['one', 'two', 'six', 'one']) {
      await publish([word], { retainMs: 0 });
      await dictionary.refresh();
      expect([...dictionary.matcher.keywords()]).toEqual([word]);
    }
  });

  test('has the API of a read-only dictionary', async () => {
    const { host, publish } = await hostedFolder();
    const first = await publish(['b', 'a']);
    const dictionary = await open(host.url.slice(0, -1), { maxReplicaLagMs: 0 });
    const { version } = await publish(['c', 'b', '😀', '\uffff', 'a']);
    expect(await dictionary.readVersion()).toBe(version);
    await dictionary.waitForVersion(version);
    await dictionary.waitForVersion(first.version);
    const unknown = `${version.slice(0, 33)}${'f'.repeat(32)}`;
    await expect(dictionary.waitForVersion(unknown)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(dictionary.status()).toMatchObject({ activeVersion: version, servingVersion: version });

    const snapshot = await dictionary.snapshot();
    const page = await snapshot.list({ limit: 3 });
    expect(page.keywords).toEqual(['a', 'b', 'c']);
    expect(await snapshot.list({ cursor: page.nextCursor })).toEqual({
      keywords: ['\uffff', '😀'],
      nextCursor: '',
    });
    expect(await snapshot.diff([' A', 'b', 'd', 'd', '😀'])).toEqual({
      version,
      added: ['d'],
      removed: ['c', '\uffff'],
      retained: ['a', 'b', '😀'],
    });
    await snapshot.close();
    await expect(snapshot.list()).rejects.toMatchObject({ code: 'CLOSED' });
    for (const write of [() => dictionary.update({ add: ['x'] }), () => dictionary.prune()]) {
      await expect(write()).rejects.toMatchObject({ code: 'READ_ONLY' });
    }
  });

  test("adopts the file's case policy and preset unless told otherwise", async () => {
    const { host, publish } = await hostedFolder();
    await publish(['Spam'], { caseSensitive: true, preset: 'speed' });
    expect((await open(host.url)).matcher).toMatchObject({ caseSensitive: true, preset: 'speed' });
    expect((await open(host.url, { preset: 'balanced' })).find('spam Spam')).toEqual(['Spam']);
    await expect(open(host.url, { caseSensitive: false })).rejects.toMatchObject({ code: 'CASE_POLICY' });
  });

  test('finishes a download that a publication overtakes', async () => {
    const { folder, host, publish } = await hostedFolder();
    const old = await publish(['old']);
    const bytes = await readFile(join(folder, old.file));
    host.intercept = async (request, response) => {
      if (!request.url.endsWith(old.file)) return false;
      response.write(bytes.subarray(0, 100));
      await publish(['new']);
      return response.end((await readFile(join(folder, old.file))).subarray(100));
    };
    const dictionary = await open(host.url);
    expect(dictionary.find('old new')).toEqual(['old']);
    await dictionary.refresh();
    expect(dictionary.find('old new')).toEqual(['new']);
  });

  test.each([
    ['404', () => false],
    ['403', (response) => response.writeHead(403).end()],
    ['the home page', (response) => response.end('<!doctype html>')],
    ['a cut connection', (response) => response.write(Buffer.of(0x89), () => response.destroy()) ?? true],
  ])('moves on when its file is removed first and the host gives %s', async (_, answer) => {
    const { host, publish } = await hostedFolder();
    const old = await publish(['old']);
    host.intercept = async (request, response) => {
      if (!request.url.endsWith(old.file)) return false;
      await publish(['new'], { retainMs: 0 });
      return answer(response);
    };
    expect((await open(host.url)).find('old new')).toEqual(['new']);
  });

  test('does not go back for a stale copy of the pointer, but follows a rollback that lasts', async () => {
    const { folder, host, publish } = await hostedFolder();
    await publish(['old']);
    const stale = await readFile(join(folder, 'acor.json'));
    await publish(['new']);
    const [patient, hasty] = [await open(host.url), await open(host.url, { maxReplicaLagMs: 40 })];
    host.intercept = (request, response) => request.url === '/acor.json' && response.end(stale);
    await Promise.all([patient.refresh(), hasty.refresh()]);
    expect(patient.find('old new')).toEqual(['new']);
    await waitUntil(() => hasty.contains('old'));
  });

  test('keeps serving when a new version is damaged, or is not the one named', async () => {
    const { folder, host, publish } = await hostedFolder();
    const good = await publish(['good']);
    const dictionary = await open(host.url);
    const path = join(folder, (await publish(['bad'])).file);
    for (const bytes of [(await readFile(path)).subarray(0, -1), await readFile(join(folder, good.file))]) {
      await writeFile(path, bytes);
      await expect(dictionary.refresh()).rejects.toMatchObject({ code: 'CORRUPT' });
      expect(dictionary.find('good bad')).toEqual(['good']);
    }
  });

  const pointerWith = (fields) =>
    JSON.stringify({
      format: 1,
      version: `${'0'.repeat(32)}.${'0'.repeat(32)}`,
      sequence: 1,
      previous: [],
      ...fields,
    });

  test.each([
    [404, '', 'NOT_FOUND', /acor\.json failed with HTTP 404/],
    [403, '<Error>', 'UNAVAILABLE', /access is denied, or there is no such folder/],
    [503, '<html>', 'UNAVAILABLE', /HTTP 503/],
    [200, '\n<!DOCTYPE html>', 'CORRUPT', /is an HTML page/],
    [200, '', 'CORRUPT', /is not JSON/],
    [200, ' '.repeat(1 << 20), 'CORRUPT', /is over 16384 bytes/],
    [200, '{"name":"other"}', 'CORRUPT', /is not a pointer/],
    [200, pointerWith({ format: 2 }), 'NEWER_FORMAT', /upgrade acor-wasm/],
    [200, pointerWith({ file: '../other.acor' }), 'CORRUPT', /is not a pointer/],
    [200, `\ufeff${pointerWith({ file: `${'0'.repeat(32)}.acor` })}\r\n`, 'NOT_FOUND', /0\.acor failed/],
  ])(
    'names a bad answer for the pointer (%#), without the signature',
    async (status, body, code, message) => {
      const { host } = await hostedFolder();
      host.intercept = (request, response) =>
        request.url === '/acor.json?sig=secret' && response.writeHead(status).end(body);
      const error = await open(`${host.url}?sig=secret#top`).catch((error) => error);
      expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
      expect(error.message).not.toContain('secret');
    },
  );

  test('gives up on a host that goes silent or away, and obeys a signal', async () => {
    const { host, publish } = await hostedFolder();
    await publish(['spam']);
    const reached = gate();
    host.intercept = (request, response) => {
      if (!request.url.endsWith('.acor')) return false;
      reached.open();
      response.flushHeaders();
      return true;
    };
    const controller = new AbortController();
    reached.opened.then(() => controller.abort(new Error('enough')));
    await expect(open(host.url, { signal: controller.signal })).rejects.toThrow('enough');
    await expect(open(host.url, {}, { timeoutMs: 100 })).rejects.toThrow(/sent nothing for 100 ms/);
    await host.stop();
    await expect(open(host.url)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  });

  test("uses the caller's fetch, and checks its arguments", async () => {
    const { host, publish } = await hostedFolder();
    await publish(['spam']);
    const viaBinding = (url, init) => fetch(new URL(url.split('/').pop(), host.url), init);
    expect((await open('https://assets.invalid/lists', {}, { fetch: viaBinding })).size).toBe(1);
    for (const url of [undefined, 'banned/', 'https://user:secret@example.com/']) {
      expect(() => publishedStore(url)).toThrow(/^url must be the folder's URL/);
    }
    await expect(openDictionary(publishedStore(host.url))).rejects.toThrow(/takes options/);
    await expect(open(host.url, { readOnly: false })).rejects.toThrow(TypeError);
  });

  test('reads the folder that format 1 wrote', async () => {
    const host = await startStaticHost(new URL('../fixtures/snapshots', import.meta.url).pathname);
    onTestFinished(() => host.stop());
    expect((await open(`${host.url}folder-v1/`)).find('Ushers')).toEqual(['she', 'he', 'hers']);
  });
});
