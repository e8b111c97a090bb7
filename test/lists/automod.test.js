import { expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { readList } from '../../dist/lists.js';

const rule = (name, types, trigger_metadata, rest) => ({
  name,
  event_type: 1,
  trigger_type: 1,
  enabled: true,
  trigger_metadata,
  actions: types.map((type) => ({ type })),
  ...rest,
});
const RULES = [
  rule(
    'Scams',
    [2, 1],
    { keyword_filter: ['spam*', 'bet', 'c++'], regex_patterns: ['free\\s\\w+!'], allow_list: ['spamalot'] },
    { exempt_roles: ['11'], exempt_channels: ['22'] },
  ),
  rule('Scams', [2], { keyword_filter: ['*bet*', 'c++'] }),
  rule('Old', [1], { keyword_filter: ['eggs'] }, { enabled: false }),
  rule('Names', [4], { keyword_filter: ['admin'] }, { trigger_type: 6, event_type: 2 }),
  rule('Swearing', [1], { presets: [1] }, { trigger_type: 4 }),
];

it.each([
  ['SPAMMER', {}, 'block'],
  ['antispam', {}, 'pass'],
  ['Spamalot', {}, 'pass'],
  ['FREE приз!', {}, 'block'],
  ['a bet', {}, 'block'],
  ['alphabets', {}, 'review'],
  ['eggs', {}, 'pass'],
  ['admin', {}, 'pass'],
  ['spam', { roles: ['10', '11'] }, 'pass'],
  ['spam', { roles: [], channel: '23' }, 'block'],
  ['c++', { channel: '22' }, 'review'],
])("gives Discord's verdict on %j with %j", async (text, context, action) => {
  const { entries, policy } = await readList(JSON.stringify(RULES));
  expect((await createMatcher(entries, { policy })).check(text, { context }).action).toBe(action);
});

it('names what it cannot do as Discord does', async () => {
  const rules = [
    ...RULES,
    rule('Links', [1], { keyword_filter: ['*http*'], allow_list: ['*docs.example*'] }),
  ];
  expect((await readList(JSON.stringify(rules))).warnings.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/only matches inside "docs.example"/),
    expect.stringMatching(/left out .*"Names", "Swearing"/),
  ]);
});

it.each([
  [{ regex_patterns: ['ok', '[a-z&&[^b]]'] }, '"[a-z&&'],
  [{ keyword_filter: ['ok', '**'] }, '"**"'],
  [{ allow_list: 'ok' }, '"allow_list"'],
])('names the line of the fault in %j', async (metadata, mark) => {
  const text = JSON.stringify(rule('One', [1], metadata), null, 1);
  const line = text.split('\n').findIndex((each) => each.includes(mark)) + 1;
  await expect(readList(text)).rejects.toMatchObject({ line });
});
