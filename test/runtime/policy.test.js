import { afterEach, describe, expect, test, vi } from 'vitest';
import { FOLD_NAMES } from '../../dist/format/fold-names.js';
import {
  combine,
  createMatcher,
  foldAccents,
  foldInflections,
  loadMatcher,
  moderationFolds,
  unusedRules,
  withFolds,
} from '../../dist/index.js';
import { runNode } from '../support/run-node.js';

afterEach(() => vi.useRealTimers());

const ENTRIES = [
  'casino',
  { keyword: 'darn', data: { tags: ['swearing'], severity: 1 } },
  { keyword: 'kill', data: { Severity: 3 } },
  { keyword: 'kill time', data: { tags: 'trial' } },
  { pattern: '\\d{4}', data: { tags: 'pin' } },
];
const POLICY = {
  folds: ['moderation'],
  wholeWord: 'auto',
  allow: ['Casino Royale'],
  rules: [
    { name: 'severe', when: { severity: { atLeast: 3 } }, action: 'block' },
    {
      name: 'swearing',
      when: { tags: 'swearing' },
      context: { channel: { not: ['adults'] } },
      action: 'mask',
      allow: ['darn socks'],
    },
    { name: 'trial', when: { tags: 'trial' }, action: 'log' },
    { name: 'pins', when: { tags: 'pin' }, action: 'mask', replacement: '[pin]' },
  ],
  otherwise: 'review',
};
const brief = ({ action, text, matches }) => [
  action,
  text,
  ...matches.map((match) => `${match.text} ${match.action} ${match.rules}`),
];
const verdictOn = async (rules, data, context, otherwise = 'log') =>
  (await createMatcher([{ keyword: 'x', data }], { policy: { rules, otherwise } })).check('x', { context });

describe('check', () => {
  test.each([
    ['hello', undefined, ['pass', 'hello']],
    ['the c4sino', undefined, ['review', 'the c4sino', 'c4sino review ']],
    ['C4sino Royale casinos', undefined, ['pass', 'C4sino Royale casinos']],
    ['d4rn it', undefined, ['mask', '**** it', 'd4rn mask swearing']],
    ['d4rn it', { Channel: 'kids' }, ['mask', '**** it', 'd4rn mask swearing']],
    ['d4rn it', { channel: 'adults' }, ['pass', 'd4rn it']],
    ['d4rn socks, darn', undefined, ['mask', 'd4rn socks, ****', 'darn mask swearing']],
    ['kill time', undefined, ['block', '**** time', 'kill block severe', 'kill time log trial']],
    ['pin 1234 casino', undefined, ['review', 'pin [pin] casino', '1234 mask pins', 'casino review ']],
  ])('%s in %j', async (text, context, expected) => {
    const matcher = await createMatcher(ENTRIES, { policy: POLICY });
    for (const searcher of [matcher, await loadMatcher(await matcher.toBytes())]) {
      expect(brief(searcher.check(text, { context }))).toEqual(expected);
      expect(brief(searcher.check(Buffer.from(text), { context }))).toEqual(expected);
    }
  });

  test.each([
    [{ a: 1 }, { a: '1' }, true],
    [{ a: ['x', 'y'] }, { A: ['z', 'y'] }, true],
    [{ a: 'x', b: 'y' }, { a: 'x' }, false],
    [{ a: { not: 'x' } }, undefined, true],
    [{ a: { not: 'x' } }, { a: ['y', 'x'] }, false],
    [{ a: { atLeast: 2, atMost: 3 } }, { a: [1, 3] }, true],
    [{ a: { atMost: 3 } }, { a: '' }, false],
    [{ a: { atMost: 3 } }, 2, false],
    [{ constructor: { not: 'x' } }, {}, true],
  ])('when %j on the data %j', async (when, data, fits) => {
    expect((await verdictOn([{ name: 'r', when, action: 'block' }], data)).action).toBe(
      fits ? 'block' : 'pass',
    );
  });

  test.each([
    [{ channel: new Set(['x']) }],
    [{ channel: { name: 'x' } }],
    [{ age: Number.NaN }],
    [{ age: 'old' }],
    [{ channel: null }],
  ])('the context %o says nothing, so the rule applies', async (context) => {
    const rule = { name: 'r', context: { channel: 'kids', age: { atMost: 17 } }, action: 'block' };
    expect((await verdictOn([rule], {}, context)).action).toBe('block');
  });

  test('a rule without when adds to otherwise, and one that does not apply still displaces it', async () => {
    const everyEntry = { name: 'all', action: 'mask' };
    expect(brief(await verdictOn([everyEntry], {}, {}, 'review'))).toEqual(['review', '*', 'x review all']);
    vi.useFakeTimers({ now: Date.parse('2027-02-01T00:00:00Z') });
    for (const off of [{ enabled: false }, { until: '2027-02-01' }, { context: { age: { atMost: 17 } } }]) {
      const rule = { name: 'r', when: { a: 1 }, action: 'mask', ...off };
      expect(brief(await verdictOn([rule], { a: 1 }, { age: 30 }, 'block'))).toEqual(['pass', 'x']);
    }
    expect((await verdictOn([{ ...everyEntry, until: '2027-02-01T00:00:01Z' }])).action).toBe('mask');
  });

  test('overlaps are hidden as one, by the strongest rule, whatever the order of the rules', async () => {
    const rules = [
      { name: 'mild', when: { level: 1 }, action: 'mask', replacement: '[mild]' },
      { name: 'grave', when: { level: 2 }, action: 'block', replacement: '[grave]' },
    ];
    for (const order of [rules, rules.toReversed()]) {
      const matcher = await createMatcher(
        new Map([
          ['abcd', { level: 1 }],
          ['de', { level: 2 }],
        ]),
        { policy: { rules: order } },
      );
      expect(matcher.check('abcde abcdabcd').text).toBe('[grave] [mild][mild]');
    }
  });

  test('no text makes it throw: the list is cut, and the verdict is whole', async () => {
    const matcher = await createMatcher(['🖕', { keyword: 'kill', data: { grave: true } }], {
      policy: { otherwise: 'mask', rules: [{ name: 'grave', when: { grave: true }, action: 'block' }] },
    });
    const { action, text, matches, truncated } = matcher.check(`${'🖕'.repeat(600_000)} kill`);
    expect([action, matches.length, truncated, text === `${'*'.repeat(600_000)} ****`]).toEqual([
      'block',
      1000,
      true,
      true,
    ]);
    expect(matcher.check('🖕🖕', { maxMatches: 1 })).toMatchObject({ text: '**', truncated: true });
    expect(() => matcher.check('', { maxInputBytes: 5 })).toThrow(TypeError);
  });

  test('each layer keeps its own policy, and its allowed phrases excuse only its own matches', async () => {
    const shared = await createMatcher(['casino'], { policy: { folds: ['leet'], otherwise: 'mask' } });
    const tenant = await createMatcher(['royale', 'bet'], {
      policy: { allow: ['casino royale'], wholeWord: 'auto' },
    });
    const both = combine([shared, tenant]);
    expect(brief(both.check('c4sinos, casino royale, better b3t'))).toEqual([
      'mask',
      '******s, ****** royale, better b3t',
      'c4sino mask ',
      'casino mask ',
    ]);
    expect(both.check('bet').matches[0]).toMatchObject({ layer: 1, action: 'block' });
    expect(both.policy).toBeUndefined();
  });
});

test("a policy's folds, boundary and phrases are the defaults of every search", async () => {
  const matcher = await createMatcher(['casino', 'cafe'], {
    policy: { folds: ['leet'], wholeWord: 'auto', allow: ['casino royale'] },
  });
  const text = 'c4sino casinos casino royale café';
  const starts = (searcher, options) => searcher.findMatches(text, options).map(({ start }) => start);
  expect(starts(matcher)).toEqual([0]);
  expect(starts(matcher, { wholeWord: false })).toEqual([0, 7]);
  expect(starts(matcher, { policy: false })).toEqual([7, 15]);
  expect(starts(matcher, { allow: await createMatcher(['c4sino']) })).toEqual([]);
  const folded = await withFolds(matcher, [foldAccents]);
  expect([starts(folded), starts(folded, { policy: false })]).toEqual([
    [0, 29],
    [7, 15, 29],
  ]);
  expect(folded.policy).toBe(matcher.policy);
});

test.each([
  [{ rule: [] }, 'rule'],
  [{ folds: ['leet', 'lete'] }, 'folds[1]'],
  [{ allow: [' '] }, 'allow[0]'],
  [{ rules: [{ name: 'a', action: 'log', context: { id: 2 ** 60 } }] }, 'rules[0].context.id'],
  [{ rules: [{ name: 'a', action: 'ban' }] }, 'rules[0].action'],
  [{ rules: [{ action: 'log' }] }, 'rules[0].name'],
  [
    {
      rules: [
        { name: 'a', action: 'log' },
        { name: 'a', action: 'log' },
      ],
    },
    'rules[1].name',
  ],
  [{ rules: [{ name: 'a', action: 'log', when: { n: { above: 1 } } }] }, 'rules[0].when.n.above'],
  [{ rules: [{ name: 'a', action: 'log', when: { n: () => true } }] }, 'rules[0].when.n'],
  [{ rules: [{ name: 'a', action: 'log', until: '2027-02-30' }] }, 'rules[0].until'],
  [{ rules: [{ name: 'a', action: 'log', until: '2027-02-01T00:00' }] }, 'rules[0].until'],
])('%j is refused at %s', async (policy, path) => {
  await expect(createMatcher(['x'], { policy })).rejects.toMatchObject({ code: 'INVALID_POLICY', path });
});

test('a policy can name every fold', () => {
  expect([...moderationFolds, foldInflections].map(({ name }) => name).sort()).toEqual(
    [...FOLD_NAMES].sort(),
  );
});

test('unusedRules names those that fit no entry', async () => {
  expect(unusedRules(await createMatcher(ENTRIES.slice(0, 3), { policy: POLICY }))).toEqual([
    'trial',
    'pins',
  ]);
});

test('with gives a new matcher, as a write would', async () => {
  const first = await createMatcher(ENTRIES, { policy: POLICY });
  const second = await first.with({
    add: ['darn', /x+y/i],
    remove: ['casino', { pattern: '\\d{4}' }],
    policy: null,
  });
  expect(
    second.findMatches('darn casino XXY 1234').map(({ keyword, data }) => [keyword, data?.severity]),
  ).toEqual([
    ['darn', 1],
    ['x+y', undefined],
  ]);
  expect([second.policy, first.policy, first.size, second.size]).toEqual([undefined, POLICY, 5, 4]);
  await expect(first.with({ add: ['ok', { pattern: '(' }] })).rejects.toMatchObject({
    index: 1,
    position: 0,
  });
});

test('the synchronous constructors say what to preload', async () => {
  const printed = await runNode(`
    import { createMatcherSync, preload } from 'acor-wasm';
    const builds = [() => createMatcherSync([/b+/]), () => createMatcherSync(['bb'], { policy: { folds: ['leet'] } })];
    const attempt = (build) => { try { return build().count('8bb'); } catch (error) { return /preload\\(.*\\)/.exec(error.message)[0]; } };
    console.log(...builds.map(attempt));
    await preload('patterns', 'folds');
    console.log(...builds.map(attempt));`);
  expect(printed).toBe("preload('patterns') preload('folds')\n1 2\n");
});
