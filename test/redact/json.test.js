import fc from 'fast-check';
import pino from 'pino';
import { describe, expect, it } from 'vitest';
import {
  createMatcher,
  foldInvisibles,
  foldSeparators,
  memoryStore,
  openDictionary,
  withFolds,
} from '../../dist/index.js';
import { redactJson } from '../../dist/redact.js';
import { AS_WRITTEN, MARK, NAMES, RUNS, redactedJson, values } from './cases.js';

const names = await createMatcher(NAMES);
const escapeLetters = (json) =>
  json.replace(/"(?:[^"\\]|\\.)*"/g, (string) =>
    string.replace(/\\.|([anh\ud800-\udfff])/g, (all, unit) =>
      unit ? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}` : all,
    ),
  );

it('redacts every string, key and number as a naive search does, and changes nothing else', () =>
  fc.assert(
    fc.property(values, fc.constantFrom(0, 2, '\t'), (value, indent) => {
      const json = `${JSON.stringify(value, null, indent)}\n`;
      expect(redactJson(names, json, MARK, AS_WRITTEN)).toBe(redactedJson(json));
      expect(JSON.parse(redactJson(names, escapeLetters(json), MARK, AS_WRITTEN))).toEqual(
        JSON.parse(redactedJson(json)),
      );
    }),
    RUNS,
  ));

it.each([
  [
    String.raw`{ "a" : "caf\u00e9 \/ \u0041nn\t", "n": 12345678901234567890 }`,
    String.raw`{ "a" : "caf\u00e9 \/ #\t", "n": 12345678901234567890 }`,
  ],
  ['{"a":"ann","a":1.0}', '{"a":"#","a":1.0}'],
  ['[5.55e3, 1E2, 5550e-9]', '["#", 1E2, "#e-9"]'],
  ['5550', '"#"'],
  ['"John Smith Barney"', '"#"'],
  ['["John ","Smith"]', '["John ","Smith"]'],
  [String.raw`"\ud83d ann"`, String.raw`"\ud83d #"`],
  [`${'['.repeat(20_000)}"ann"${']'.repeat(20_000)}`, `${'['.repeat(20_000)}"#"${']'.repeat(20_000)}`],
])('keeps the rest as it is written: case %#', (json, expected) => {
  expect(redactJson(names, json, '#')).toBe(expected);
});

it('finds nothing in literals or in the letters of an escape', async () => {
  const json = String.raw`[null, true, "a\nb\u00e9"]`;
  expect(redactJson(await createMatcher(['null', 'true', 'nb', '00e9', ',']), json)).toBe(json);
});

it('applies rules to each string alone', async () => {
  const entries = [{ keyword: 'Bluebird', except: ['Bluebird Cafe'], data: 'project' }];
  const folded = await withFolds(await createMatcher(entries), [foldSeparators, foldInvisibles]);
  const label = ({ data, start }) => `${data}@${start}`;
  expect(redactJson(folded, '["Bluebird","Cafe"]', label)).toBe('["project@0","Cafe"]');
  expect(redactJson(folded, '["Bluebird Cafe","\\tBluebird"]', label)).toBe(
    '["Bluebird Cafe","\\tproject@1"]',
  );
  expect(redactJson(folded, '["Bluebird"]', label, { where: () => false })).toBe('["Bluebird"]');
  expect(redactJson(names, '[5550]', '#', { wholeWord: true, isWordChar: () => true })).toBe('["#"]');
  expect(redactJson(names, '"John Smith Barney"', '#', { overlaps: 'leftmost-longest' })).toBe('"# Barney"');
});

it("takes no quote of JSON's for part of an exception or an allowed phrase", async () => {
  const quoted = await createMatcher([{ keyword: 'Ann', except: ['"Ann"'] }]);
  const allow = await createMatcher(['"Ann"']);
  const json = String.raw`["Ann","\"Ann\""]`;
  expect(redactJson(quoted, '["Ann"]', '#')).toBe('["#"]');
  expect(redactJson(names, '["Ann"]', '#', { allow })).toBe('["#"]');
  expect(redactJson(quoted, json, '#')).toBe(String.raw`["#","\"Ann\""]`);
});

it('finds a number inside an allowed phrase that runs on into the next value', async () => {
  const [cards, allow] = await Promise.all([createMatcher(['4111']), createMatcher(['4111,22'])]);
  expect(redactJson(cards, '[4111,22]', '#', { allow })).toBe('["#",22]');
  expect(redactJson(cards, '["4111,22"]', '#', { allow })).toBe('["4111,22"]');
  const excepted = await createMatcher([{ keyword: '4111', except: ['4111,22'] }]);
  expect(redactJson(excepted, '[4111,22]', '#')).toBe('["#",22]');
});

it('follows a live dictionary', async () => {
  const dictionary = await openDictionary({ store: memoryStore(), name: 'names', allowEmpty: true });
  expect(redactJson(dictionary, '"Fox"')).toBe('"Fox"');
  await dictionary.update({ add: ['fox'] });
  expect(redactJson(dictionary, '"Fox"')).toBe('"[redacted]"');
  await dictionary.close();
});

it.each(['', 'John Smith', '{"a":"John Smith"', '{"a":John Smith}', '{}\n{"a":"John Smith"}'])(
  'refuses %j without quoting it',
  (text) => {
    expect(() => redactJson(names, text)).toThrow(SyntaxError);
    expect(() => redactJson(names, text)).toThrow(
      /^the text is not JSON( at position \d+)?\. For plain text, use replaceText$/,
    );
  },
);

it('takes exactly what JSON.parse takes, after any one character is changed', () => {
  const pieces = fc.constantFrom('', ...'"\\{}[],:0-.eu\n\t\0 ');
  const isJson = (read) => {
    try {
      return read() !== undefined;
    } catch (error) {
      if (error instanceof SyntaxError) return false;
      throw error;
    }
  };
  fc.assert(
    fc.property(values, fc.nat(), fc.nat(1), pieces, (value, place, removed, piece) => {
      const json = JSON.stringify(value);
      const at = place % (json.length + 1);
      const text = json.slice(0, at) + piece + json.slice(at + removed);
      expect(isJson(() => redactJson(names, text))).toBe(isJson(() => JSON.parse(text)));
    }),
    { ...RUNS, numRuns: 3000 },
  );
});

it('refuses misuse, even on a clean line', () => {
  expect(() => redactJson('{}', names)).toThrow(/must be a matcher/);
  expect(() => redactJson(names, {})).toThrow(/JSON.stringify/);
  expect(() => redactJson(names, '{}', { wholeWord: true })).toThrow(/replacement must be/);
  expect(() => redactJson(names, '{}', '#', { wholeword: true })).toThrow(/unknown option/);
  expect(() => redactJson(names, '{}', '#', { overlaps: 'all' })).toThrow(/overlaps/);
  expect(() => redactJson(names, '"ann"', () => 5)).toThrow(/must return a string/);
});

describe('through pino', () => {
  function log(write) {
    const lines = [];
    const hooks = { streamWrite: (line) => redactJson(names, line, '#', { wholeWord: 'auto' }) };
    write(pino({ hooks, base: null, timestamp: false }, { write: (line) => lines.push(line) }));
    expect(lines).toEqual([expect.stringMatching(/^[^\n]+\n$/)]);
    return JSON.parse(lines[0]);
  }

  it('redacts after a line break, with a backslash, and in numbers, keys and bindings', () => {
    const line = log((logger) =>
      logger.child({ user: 'CORP\\dana' }).info({ pin: 5550, big: 5550n, Ann: 'channel' }, 'To:\n%s', 'Ann'),
    );
    expect(line).toEqual({ level: 30, user: '#', pin: '#', big: '#', '#': 'channel', msg: 'To:\n#' });
  });

  it('redacts an error and its stack', () => {
    const { err } = log((logger) => logger.error(new Error('No account for John Smith')));
    expect(err).toMatchObject({
      message: 'No account for #',
      stack: expect.stringContaining('No account for #\n'),
    });
  });

  it('has no limit on matches or length', () => {
    const padding = ' '.repeat(1_100_000);
    const { msg } = log((logger) => logger.info('Ann '.repeat(5000) + padding));
    expect(msg === '# '.repeat(5000) + padding).toBe(true);
  });
});
