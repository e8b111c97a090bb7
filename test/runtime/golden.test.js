import { describe, expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { ENGINE_PATHS } from '../support/engine-paths.js';
import { readFixture } from '../support/fixtures.js';

const golden = readFixture('acor-golden/search.json.gz');
const CODES = {
  ErrInputLimit: 'INPUT_LIMIT',
  ErrScanWorkLimit: 'WORK_LIMIT',
  ErrMatchLimit: 'MATCH_LIMIT',
  ErrOutputLimit: 'OUTPUT_LIMIT',
};

function outcome(call) {
  try {
    return call();
  } catch (error) {
    return { error: error.code ?? error.name };
  }
}

/** What Go gave. Its unnamed errors are for negative limits. */
function goOutcome({ options, mask, replacement, error, ...result }) {
  return error ? { error: CODES[error.code] ?? 'RangeError' } : result;
}

describe.each(Object.entries(ENGINE_PATHS))('%s', (_, build) => {
  test.each([
    ['strings', (text) => text],
    ['bytes', (text) => Buffer.from(text)],
  ])("Go's results, on %s", async (_, encode) => {
    for (const { id, keywords, caseSensitive, text: source, expected } of golden.cases) {
      const matcher = await build(keywords, { caseSensitive });
      const text = encode(source);
      const inGoUnits = (entry) => ({ ...entry.options, offsets: 'codePoint' });
      const check = (entries, call) => {
        for (const entry of entries) {
          const ours = outcome(() => call(entry));
          // A text that is past both limits may meet either first. Ours is then what it is with no limit on work.
          const isPastBoth =
            entry.error?.code === 'ErrScanWorkLimit' && (ours.truncated || ours.error === 'MATCH_LIMIT');
          const unlimited = { ...entry, options: { ...entry.options, maxCandidates: Infinity } };
          expect(ours, `${id} ${JSON.stringify(entry.options)}`).toEqual(
            isPastBoth ? outcome(() => call(unlimited)) : goOutcome(entry),
          );
        }
      };
      expect(matcher.contains(text), id).toBe(expected.contains);
      expect(matcher.count(text), id).toBe(expected.find.length);
      expect(matcher.findBatch([text, '']), id).toEqual([expected.find, []]);
      expect(matcher.findSet(text), id).toEqual(expected.findSet);
      expect(matcher.findIndex(text, { offsets: 'codePoint' }), id).toEqual(
        new Map(Object.entries(expected.findIndex)),
      );
      check(expected.findMatches, (entry) => ({ matches: matcher.findMatches(text, inGoUnits(entry)) }));
      check(expected.scan, (entry) => matcher.scan(text, inGoUnits(entry)));
      check(expected.maskText, (entry) => matcher.maskText(text, entry.mask, inGoUnits(entry)));
      check(expected.replaceText, (entry) => matcher.replaceText(text, entry.replacement, inGoUnits(entry)));
    }
  });

  test('faults that other matchers shipped', async () => {
    for (const { id, keywords, caseSensitive, text, options, expected } of readFixture(
      'reported-cases.json',
    )) {
      const matcher = await build(keywords, { caseSensitive });
      expect(matcher.findMatches(text, options), id).toEqual(expected);
    }
  });

  test('each invalid byte reads as U+FFFD', async () => {
    for (const {
      keywords,
      caseSensitive,
      textHex,
      scanMatches,
      maskedWithStarHex,
    } of golden.invalidUtf8Text) {
      const matcher = await build(keywords, { caseSensitive });
      const bytes = Buffer.from(textHex, 'hex');
      expect(matcher.scan(bytes, { offsets: 'codePoint' }).matches).toMatchObject(scanMatches);
      expect(matcher.maskText(bytes).text).toBe(Buffer.from(maskedWithStarHex, 'hex').toString());
    }
  });
});

test('the edges of the default limits', async () => {
  for (const { keywords, options, textUnit, textRepeat, replacement, ...expected } of golden.defaultLimits) {
    const matcher = await createMatcher(keywords);
    const text = textUnit.repeat(textRepeat);
    const scan = outcome(() => matcher.scan(text, options));
    const rewrite = outcome(() => matcher.replaceText(text, replacement, options));
    expect(matcher.count(text)).toBe(expected.findCount);
    expect(scan.error ? scan : { matchCount: scan.matches.length, truncated: scan.truncated }).toEqual(
      goOutcome(expected.scan),
    );
    expect(
      rewrite.error
        ? rewrite
        : { matchCount: rewrite.matches.length, outputBytes: Buffer.byteLength(rewrite.text) },
    ).toEqual(goOutcome(expected.replaceText));
  }
});
