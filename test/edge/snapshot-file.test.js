import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { createMatcher, loadMatcher, openDictionary } from '../../dist/index.js';
import { Checksum, engineRevision } from '../../dist/runtime/engine/checksum.js';
import { readFixture } from '../support/fixtures.js';
import { naiveMatches, seededRandom } from '../support/naive.js';
import { edited, OFFSETS, readField, withField, withRevision } from './snapshot-edits.js';

const FIXTURES = new URL('../fixtures/snapshots/', import.meta.url);
const KEYWORDS = readFixture('snapshots/keywords.json');
const TEXT = `Ushers İSTANBUL ${KEYWORDS.join(' ')}-and-on`;
const PRESETS = ['balanced', 'speed', 'memory-efficient'];

/** The bytes in chunks of the sizes that `nextSize` gives. `state` counts what has been asked for. */
function streamOf(bytes, nextSize, state = {}) {
  state.sent = 0;
  const pull = (controller) => {
    if (state.sent >= bytes.length) return controller.close();
    const start = state.sent;
    state.sent += nextSize();
    controller.enqueue(Uint8Array.from(bytes.subarray(start, state.sent)));
  };
  return new ReadableStream({ pull, cancel: () => (state.isCancelled = true) }, { highWaterMark: 0 });
}

const failureOf = (source, options) =>
  loadMatcher(source, options).then(
    () => 'it loaded',
    (error) => `${error.code ?? error.name}: ${error.message}`,
  );

const small = await createMatcher(['he', 'she', 'hers'], { preset: 'memory-efficient' });
const FILES = { tables: await small.toBytes(), keywords: await small.toBytes({ keywordsOnly: true }) };

describe('a snapshot file', () => {
  test('gives back the same keywords and matches, in either form, however it is cut into chunks', async () => {
    for (let seed = 1; seed <= 120; seed++) {
      const random = seededRandom(seed);
      const letters = random.pick([[...'ab'], [...'aBç\0\ufeff\ufffd'], [...'한글中'], [...'😀😁𐐀x']]);
      const stem = random.word(letters, random.pick([0, 3, 90, 300]));
      const keywords = random.list(random.below(40), () => stem + random.word(letters, 1 + random.below(20)));
      const options = { caseSensitive: seed % 2 === 0, preset: random.pick(PRESETS) };
      const matcher = await createMatcher(keywords, options);
      const file = await matcher.toBytes({ keywordsOnly: seed % 3 === 0 });
      const loaded = await loadMatcher(streamOf(file, () => random.below(random.pick([40, 40_000]))));
      const text = keywords.slice(0, 6).join('');
      expect(loaded, `seed ${seed}`).toMatchObject({ ...options, size: matcher.size, version: undefined });
      expect([...loaded.keywords()].sort(), `seed ${seed}`).toEqual([...matcher.keywords()].sort());
      expect(loaded.findMatches(text), `seed ${seed}`).toEqual(naiveMatches(keywords, text, options));
    }
  });

  test('holds very long keywords, and more than one piece of them', async () => {
    const keywords = ['한'.repeat(100_000), ...Array.from({ length: 30_000 }, (_, i) => `${i * 7919}-word`)];
    const file = await (await createMatcher(keywords)).toBytes();
    for (const bytes of [file, withRevision(file, 9999)]) {
      expect([...(await loadMatcher(bytes)).keywords()].sort()).toEqual(keywords.toSorted());
    }
  });

  test('loads from every kind of source', async () => {
    const file = FILES.tables;
    const unaligned = Buffer.concat([Buffer.of(1), file, Buffer.of(1)]).subarray(1, -1);
    const foreign = runInNewContext('Uint8Array.from(file)', { file });
    const sources = [file.buffer, unaligned, foreign, foreign.buffer, Promise.resolve(new Response(file))];
    for (const source of [...sources, new Blob([file]).stream()]) {
      expect((await loadMatcher(source)).find('ushers')).toEqual(['she', 'he', 'hers']);
    }
    for (const source of ['banned.acor', undefined, [1], new Blob([file])]) {
      expect(await failureOf(source)).toMatch(/^TypeError: loadMatcher takes/);
    }
    const text = new Response(file).body.pipeThrough(new TextDecoderStream());
    expect(await failureOf(text)).toBe('TypeError: the stream must give bytes');
  });

  test("carries a dictionary's version, and the keywords of that version alone", async () => {
    const dictionary = await openDictionary({ caseSensitive: true });
    await dictionary.update({ add: Array.from({ length: 2000 }, (_, i) => `<${i}>`) });
    const base = dictionary.matcher;
    await dictionary.update({ add: ['Added'], remove: ['<1>'] });
    const patched = dictionary.matcher;
    await dictionary.close();
    for (const keywordsOnly of [false, true]) {
      for (const matcher of [base, patched]) {
        const writing = matcher.toBytes({ keywordsOnly });
        patched.find('installs the patch in the tables that both share');
        const loaded = await loadMatcher(await writing);
        expect(loaded.version).toBe(matcher.version);
        expect(loaded.find('Added added <1>')).toEqual(matcher === base ? ['<1>'] : ['Added']);
      }
    }
  });

  test('is built from its keywords for another preset or an unknown engine', async () => {
    const tablesAt = OFFSETS.body;
    const scrambled = edited(FILES.tables, (file) =>
      file.fill(7, tablesAt, tablesAt + readField(file, 'tableBytes')),
    );
    expect(await failureOf(scrambled)).toMatch(/^CORRUPT/);
    expect((await loadMatcher(withRevision(scrambled, 9999))).count('ushers')).toBe(3);
    const fast = await loadMatcher(scrambled, { preset: 'speed' });
    expect([fast.preset, fast.count('ushers')]).toEqual(['speed', 3]);
  });

  test('gets its memory in one piece, the only kind that prompts workerd to collect an old version', async () => {
    const file = await (
      await createMatcher(Array.from({ length: 100_000 }, (_, i) => `word-${i}`))
    ).toBytes();
    const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow');
    await loadMatcher(file);
    const grownBytes = grow.mock.calls.reduce((sum, [pages]) => sum + pages * 65_536, 0);
    grow.mockRestore();
    expect(grownBytes).toBeLessThan(readField(file, 'tableBytes') / 4);
  });

  test.each([undefined, 'bytes'])(
    'stops its download when aborted or refused (stream type %s)',
    async (type) => {
      const controller = new AbortController();
      const cancel = vi.fn();
      const silent = new ReadableStream({ type, pull: () => controller.abort(new Error('enough')), cancel });
      await expect(loadMatcher(silent, { signal: controller.signal })).rejects.toThrow('enough');
      expect(cancel).toHaveBeenCalledOnce();
      const state = {};
      await failureOf(streamOf(new Uint8Array(1 << 20), () => 64, state));
      expect(state).toEqual({ sent: 64, isCancelled: true });
    },
  );
});

describe('the format', () => {
  const read = (name) => readFileSync(new URL(name, FIXTURES));
  const names = readdirSync(FIXTURES).filter((name) => /^v1-.*\.acor(\.gz)?$/.test(name));

  // A failure for the current engine revision means that the tables changed and ENGINE_REVISION did not.
  test.each(names)('%s still loads', async (name) => {
    const matcher = await loadMatcher(name.endsWith('.gz') ? gunzipSync(read(name)) : read(name));
    expect([...matcher.keywords()].sort()).toEqual(KEYWORDS.toSorted());
    expect(matcher.findMatches(TEXT)).toEqual(naiveMatches(KEYWORDS, TEXT, {}));
  });

  test('has a fixture of the current engine revision, and a keywords-only form that never changes', async () => {
    expect(names).toContain(`v1-engine-${engineRevision()}.acor.gz`);
    const file = await (await createMatcher(KEYWORDS)).toBytes({ keywordsOnly: true });
    expect(Buffer.from(file)).toEqual(read('v1-keywords.acor'));
    expect(Buffer.from(FILES.keywords.subarray(OFFSETS.body, -8)).toString('latin1')).toBe(
      '\0he\xff\x02rs\xff\0she\xff',
    );
  });

  test('is checksummed with XXH64', () => {
    const hashOf = (...pieces) => {
      const checksum = new Checksum();
      for (const piece of pieces) checksum.update(Buffer.from(piece));
      return Buffer.from(checksum.digest()).reverse().toString('hex');
    };
    expect(hashOf('')).toBe('ef46db3751d8e999');
    expect(hashOf('abc')).toBe('44bc2cf5ad770999');
    expect(hashOf('Nobody inspects', ' the spammish repetition')).toBe('fbcea83c8a378bf1');
    expect(hashOf('0123456789'.repeat(10_001), 'xyz')).toBe('6c41dc154dae590d');
  });
});

describe.each(Object.entries(FILES))('a damaged file with %s', (_, file) => {
  test('is CORRUPT whichever byte is flipped', async () => {
    for (let at = 0; at < file.length; at++) {
      const flipped = file.with(at, file[at] ^ (1 << (at % 8)));
      expect(await failureOf(flipped), `byte ${at}`).toMatch(/^CORRUPT/);
    }
  });

  test('is CORRUPT wherever it is cut, and when it runs on', async () => {
    for (let length = 0; length < file.length; length++) {
      const cut = file.subarray(0, length);
      for (const source of [cut, streamOf(cut, () => 512)]) {
        expect(await failureOf(source), `length ${length}`).toMatch(/^CORRUPT: .* is (cut short|empty)/);
      }
    }
    expect(await failureOf(Buffer.concat([file, Buffer.of(0)]))).toMatch(/^CORRUPT: .* after its end/);
  });

  test('is refused on its header, before anything is allocated, if that claims too much', async () => {
    const allocate = vi.spyOn(WebAssembly, 'Memory');
    for (const field of ['tableBytes', 'keywordBytes', 'versionBytes']) {
      const state = {};
      const stream = streamOf(withField(file, field, 2 ** 32 - 1), () => 8, state);
      expect(await failureOf(stream, { maxBytes: Infinity })).toMatch(
        /^INPUT_LIMIT: .* the limit is 1073741824/,
      );
      expect(state.sent).toBe(OFFSETS.body);
    }
    expect(await failureOf(withField(file, 'tableBytes', 2 ** 29))).toMatch(/^CORRUPT: .* cut short/);
    expect(await failureOf(file, { maxBytes: file.length - 1 })).toMatch(/^INPUT_LIMIT/);
    expect(allocate).not.toHaveBeenCalled();
    allocate.mockRestore();
    expect(await failureOf(file, { maxBytes: file.length })).toBe('it loaded');
  });
});

test('what is not a snapshot file is named', async () => {
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error('reset')) });
  const cases = [
    [new Response('\ufeff\r\n<!DOCTYPE html><title>Not found</title>'), /^CORRUPT: .* is an HTML page/],
    [Buffer.from('<html>'), /^CORRUPT: .* is an HTML page/],
    [new Response('<html>', { status: 404 }), /^NOT_FOUND: .* HTTP 404/],
    [new Response(FILES.tables, { status: 503 }), /^UNAVAILABLE: .* HTTP 503/],
    [new Response(null, { status: 204 }), /^CORRUPT: .* is empty/],
    [broken, /^UNAVAILABLE: the download broke off/],
    [gzipSync(FILES.tables), /^CORRUPT: .* is gzipped/],
    [Buffer.from('spam\neggs\n'), /^CORRUPT: .* needs `acor compile`/],
    [withField(FILES.tables, 'formatVersion', 4), /^NEWER_FORMAT: .* format 4.*upgrade acor-wasm/],
    [withField(FILES.keywords, 'keywordCount', 2), /^CORRUPT: .* disagrees with its header/],
    [edited(FILES.keywords, (file) => file.fill(0xc0, 49, 50)), /^CORRUPT: .* malformed keyword/],
  ];
  for (const [source, failure] of cases) expect(await failureOf(source)).toMatch(failure);
});
