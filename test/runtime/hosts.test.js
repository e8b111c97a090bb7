import { describe, expect, test } from 'vitest';
import { createMatcher, foldSeparators, moderationFolds, withFolds } from '../../dist/index.js';
import { seededRandom } from '../support/naive.js';

const domain = { wholeWord: 'domain' };
const found = (searcher, text, options = domain) =>
  searcher.findMatches(text, options).map(({ start, end }) => text.slice(start, end));

async function streamed(searcher, pieces) {
  const matches = [];
  for await (const match of searcher.findStream(pieces, domain)) matches.push(match);
  return matches;
}

describe.each([
  ['without folds', (matcher) => matcher],
  ['with folds', (matcher) => withFolds(matcher, moderationFolds)],
])('%s', (_, fold) => {
  test.each([
    ['http://evil。test/x', ['evil。test']],
    ['http://evil．test｡/x', ['evil．test']],
    ['http://ＥＶＩＬ.test', ['ＥＶＩＬ.test']],
    ['http://evil%2Etest/x', ['evil%2Etest']],
    ['http://%65vil.test', ['%65vil.test']],
    ['http://ev\u00adil.test./', ['ev\u00adil.test']],
    [`http://e${'\u200b'.repeat(9000)}vil.test`, [`e${'\u200b'.repeat(9000)}vil.test`]],
    ['http://xn--bcher-kva.test/', ['xn--bcher-kva.test']],
    ['http://bu\u0308cher.test/', ['bu\u0308cher.test']],
    ['http://münchen.test/', ['münchen.test']],
    ['http://a.dotted.test/', ['dotted.test']],
    ['请访问evil.test。然后', ['evil.test']],
    ['见 http://evil.test。然后', ['evil.test']],
    ['见evil.test。OK', ['evil.test']],
    ['https://good.test@evil.test/', ['evil.test']],
    ['https://evil.test\\@good.test/', ['evil.test']],
    ['https://good.test/?to=evil.test', ['evil.test']],
    ['https://good.test/#evil.test', ['evil.test']],
    ['https://good.test/web/https://evil.test/x', ['evil.test']],
    ['https://good.test/?to=https%3A%2F%2Fevil.test%2Fx', ['evil.test']],
    ['https://good.test/r/https%253A%252F%252Fevil.test', ['evil.test']],
    ['[https://good.test/x](evil.test)', ['evil.test']],
    ['"https://good.test/x",evil.test', ['evil.test']],
    ['write to me@evil.test', ['evil.test']],
    ['https://evil.test@good.test/', []],
    ['https://evil.test:80@good.test/', []],
    ['https://good.test/report/evil.test', []],
    ['https://good.test/wiki_(x)/evil.test', []],
    ['https://x.test/?to=https%3A%2F%2Fgood.test%2Fevil.test', []],
    ['https://evil.test。good.test/', []],
    ['https://evil.test%2Egood.test/', []],
    ['https://not\u00adevil.test/', []],
    ['https://%41evil.test/', []],
    ['not-evil.test, evil.test.au', []],
  ])('%s', async (text, expected) => {
    const searcher = await fold(
      await createMatcher(['evil.test', 'bücher.test', 'xn--mnchen-3ya.test', 'dotted.test.']),
    );
    expect(found(searcher, text)).toEqual(expected);
    expect(await streamed(searcher, text.length < 100 ? [...text] : [text])).toEqual(
      searcher.findMatches(text, domain),
    );
  });
});

test('a defanged dot is a dot with foldSeparators, and only then', async () => {
  const matcher = await createMatcher(['evil.test']);
  const text = 'evil[.]test or evil(dot)test';
  expect(found(matcher, text)).toEqual([]);
  expect(found(await withFolds(matcher, [foldSeparators]), text)).toEqual(['evil[.]test', 'evil(dot)test']);
});

test('under folds a listed look-alike does not block the host that it imitates, and what is no host still matches', async () => {
  const searcher = await withFolds(
    await createMatcher(['gogle.com', 'paypa1.com', 'evil.com', 'faß.de']),
    moderationFolds,
  );
  expect(found(searcher, 'https://google.com paypal.com https://e.vil.com fass.de')).toEqual([]);
  expect(found(searcher, 'GOGLE.com, ev!l.com, evil . com')).toEqual(['GOGLE.com', 'ev!l.com', 'evil . com']);
});

test("an entry's own rule reads hosts, and leaves the other entries as they are", async () => {
  const matcher = await createMatcher([{ keyword: 'evil.test', wholeWord: 'domain' }, 'ｓpam', 'eggs']);
  expect(found(matcher, 'ｅvil.test spam ｅggs', {})).toEqual(['ｅvil.test']);
});

test("a host's exception begins where a label does", async () => {
  const matcher = await createMatcher([
    { keyword: 'ads.test', wholeWord: 'domain', except: ['good.ads.test'] },
  ]);
  expect(['a.good.ads.test', 'notgood.ads.test'].map((text) => matcher.contains(text))).toEqual([
    false,
    true,
  ]);
});

test('a link matches if and only if a browser would go to a listed host', async () => {
  const LISTED = ['evil.test', 'bücher.test', 'xn--mnchen-3ya.example', 'пример.xn--p1ai', '例子.test'];
  const canonical = (host) => new URL(`http://${host}`).hostname.replace(/\.$/, '');
  const hosts = LISTED.map(canonical);
  const matcher = await createMatcher(LISTED);
  const outcomes = { true: 0, false: 0 };
  for (let seed = 1; seed <= Number(process.env.ACOR_SEEDS ?? 1500); seed++) {
    const random = seededRandom(seed);
    const disguise = (character) => {
      if (random.below(6) > 0) return character;
      if (character === '.') return random.pick(['。', '．', '｡', '%2E']);
      const wide = /[a-z]/.test(character)
        ? String.fromCharCode(character.charCodeAt(0) + 0xfee0)
        : character;
      const escaped = [...Buffer.from(character)].map((byte) => `%${byte.toString(16)}`).join('');
      return random.pick([
        character.toUpperCase(),
        character.normalize('NFD'),
        wide,
        escaped,
        `${character}\u00ad`,
      ]);
    };
    const name = () => {
      const listed = random.pick([...LISTED, ...hosts, 'münchen.example', 'good.test']);
      // Chinese is written right up against a host, so a Latin letter beside it is a boundary.
      const host =
        random.pick(['', '', 'www.', ...(listed[0] === '例' ? [] : ['not', 'a-'])]) +
        listed +
        random.pick(['', '', '.', '.org', 'x']);
      return [...host].map(disguise).join('');
    };
    const link = `https://${random.below(3) ? '' : `${name()}@`}${name()}${random.pick(['', ':8080'])}${random.below(2) ? '' : `/a/${name()}`}`;
    if (!URL.canParse(link)) continue;
    const host = new URL(link).hostname.replace(/\.$/, '');
    const isListed = hosts.some((listed) => host === listed || host.endsWith(`.${listed}`));
    const text = `${'see '.repeat(random.pick([1, 1, 1015]))}${link} now`;
    outcomes[isListed]++;
    expect(matcher.contains(text, domain), link).toBe(isListed);
    const cut = text.length - 1 - random.below(link.length);
    expect(await streamed(matcher, [text.slice(0, cut), text.slice(cut)]), link).toEqual(
      matcher.findMatches(text, domain),
    );
  }
  expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(100);
});
