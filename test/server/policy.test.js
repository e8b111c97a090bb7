// Patterns, context, the policy, verdicts and hits over both protocols.
import { describe, expect, it } from 'vitest';
import { Monitor } from '../../dist/cli/serve/monitoring.js';
import { createMatcher, foldAccents, loadMatcher, memoryStore } from '../../dist/index.js';
import { numbered, open } from '../dictionary/helpers.js';
import { PROTOCOLS, serveHttp } from './clients.js';

const POLICY = {
  folds: ['leet'],
  wholeWord: 'auto',
  allow: ['darn it'],
  rules: [
    { name: 'severe', when: { user_severity: { atLeast: 3 } }, action: 'block' },
    { name: 'mild', when: { tags: 'mild' }, context: { channel: { not: ['adults'] } }, action: 'mask' },
  ],
  otherwise: 'review',
};
const ENTRIES = [
  { keyword: 'darn', data: { tags: 'mild' } },
  { pattern: 'free\\s+nitro', data: { user_severity: 3 } },
  'spam',
];

async function moderated(options) {
  const dictionary = await open(memoryStore(), options);
  await dictionary.update({ add: ENTRIES, policy: POLICY });
  return dictionary;
}

describe.each(PROTOCOLS)('over $protocol', ({ serve, either }) => {
  const INVALID = either(400, 'INVALID_ARGUMENT');
  /** Fields that gRPC carries as JSON. */
  const json = (fields) =>
    either(
      fields,
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => [`${name}_json`, JSON.stringify(value)]),
      ),
    );
  const read = (message, name) =>
    either(
      () => message[name],
      () => JSON.parse(message[`${name}_json`]),
    )();

  it('writes patterns, context and a policy, and reads them back in every listing', async () => {
    const dictionary = await open(memoryStore());
    const { call } = await serve({ dictionary });
    const from = dictionary.version;
    const token = { pattern: 'key=(?<match>\\w{8,})$', flags: 'm', case_sensitive: true, min_entropy: 2.5 };
    const near = { any: ['school', { pattern: 'Class \\d', case_sensitive: true }], within: 10 };
    const shoot = { keyword: 'shoot', ...json({ near }) };
    const { body } = await call('VersionedUpdate', { add: [token, shoot], ...json({ policy: POLICY }) });
    expect(body).toMatchObject({
      added: 2,
      policy_changed: true,
      warnings: expect.arrayContaining([expect.stringContaining('severe')]),
    });
    const input = 'shoot Class 1, and much later shoot class 2, key=abcdefgh\nkey=aaaaaaaa';
    expect((await call('VersionedScan', { input }, { isOwn: true })).body.matches).toMatchObject([
      { keyword: 'shoot', start: 0 },
      { keyword: token.pattern, is_pattern: true, text: 'abcdefgh' },
    ]);

    const { entries, total } = (await call('VersionedEntries')).body;
    expect([total, entries]).toMatchObject([2, [token, { keyword: 'shoot' }]]);
    expect(read(entries[1], 'near')).toEqual({ ...near, any: expect.arrayContaining(near.any) });
    expect((await call('VersionedEntries', { search: '/' })).body.total).toBe(0);
    expect((await call('VersionedUpdate', { add: entries })).body.version).toBe(body.version);
    const stored = (await call('VersionedPolicy')).body;
    expect([read(stored, 'policy'), stored.unused_rules]).toEqual([dictionary.policy, ['severe', 'mild']]);
    expect((await loadMatcher((await call('VersionedSnapshot')).body.file)).policy).toEqual(
      dictionary.policy,
    );
    const [commit] = (await call('VersionedHistory')).body.commits;
    for (const reply of [commit, (await call('VersionedCompare', { from })).body]) {
      expect(read(reply, 'policy')).toEqual({ before: null, after: dictionary.policy });
      expect(reply.changes.find((change) => change.is_pattern)).toMatchObject({
        keyword: token.pattern,
        after: [token],
      });
    }

    await call('VersionedUpdate', { remove: [token] });
    expect([dictionary.size, dictionary.policy]).toEqual([1, read(stored, 'policy')]);
    await call('VersionedUpdate', json({ policy: null }));
    expect(read((await call('VersionedPolicy')).body, 'policy')).toBeNull();
    expect(read((await call('VersionedPolicy', { version: body.version })).body, 'policy')).toEqual(
      read(stored, 'policy'),
    );
  });

  it('says where a pattern or a policy is at fault, and changes nothing', async () => {
    const dictionary = await moderated();
    const { version } = dictionary;
    const { call } = await serve({ dictionary });
    const pattern = await call('VersionedUpdate', { add: [{ keyword: 'a' }, { pattern: '(a)\\1' }] });
    expect([pattern.status, pattern.details]).toMatchObject([
      INVALID,
      { code: 'INVALID_KEYWORD', index: 1, position: 3 },
    ]);
    const policy = await call('VersionedUpdate', json({ policy: { rules: [{ name: 'a', action: 'ban' }] } }));
    expect([policy.status, policy.details]).toEqual([
      INVALID,
      { code: 'INVALID_POLICY', path: expect.stringContaining('rules[0].action') },
    ]);
    expect(await dictionary.readVersion()).toBe(version);
  });

  it('gives the verdict of one text, or of a batch, in its context', async () => {
    const dictionary = await moderated();
    const { call } = await serve({ dictionary });
    expect((await call('VersionedCheck', { input: '😀 d4rn, FREE  nitro' })).body).toMatchObject({
      ...{ action: 'block', text: '😀 ****, ***********', truncated: false, version: dictionary.version },
      matches: [
        {
          keyword: 'darn',
          start: 2,
          end: 6,
          byte_start: 5,
          action: 'mask',
          rules: ['mild'],
          ...json({ data: { tags: 'mild' } }),
        },
        { is_pattern: true, action: 'block', rules: ['severe'] },
      ],
    });
    const [adults, kids] = [{ channel: 'adults' }, { Channel: 'kids' }].map((context) => json({ context }));
    expect((await call('VersionedCheck', { input: 'darn', ...adults })).body.action).toBe('pass');
    const inputs = [
      either('darn', { input: 'darn' }),
      { input: 'darn', ...kids },
      { input: '' },
      { input: 'spam' },
    ];
    const { verdicts } = (await call('VersionedCheckMany', { inputs, ...adults })).body;
    expect(verdicts.map(({ action }) => action)).toEqual(['pass', 'mask', 'pass', 'review']);
    for (const [rpc, request] of [
      ['VersionedCheck', { input: 'darn', ...json({ context: ['adults'] }) }],
      ['VersionedCheckMany', { inputs: Array(10_001).fill({ input: 'a' }) }],
    ]) {
      expect((await call(rpc, request)).status).toBe(INVALID);
    }
  });

  it("searches under the list's policy, which the server's settings add to or override only when given", async () => {
    const dictionary = await moderated();
    const input = 'sp4m, spammer, spám, d4rn it, sp4m folder';
    const masked = async (options, request) => {
      const { call } = await serve({ dictionary, ...options });
      return (await call('VersionedMask', { input, mask: '*', ...request }, { isOwn: true })).body.text;
    };
    expect(await masked()).toBe('****, spammer, spám, d4rn it, **** folder');
    expect(await masked({}, { word_boundary: 'none' })).toBe('****, ****mer, spám, d4rn it, **** folder');
    expect(await masked({ wholeWord: false })).toBe('****, ****mer, spám, d4rn it, **** folder');
    expect(await masked({ folds: [foldAccents] })).toBe('****, spammer, ****, d4rn it, **** folder');
    expect(await masked({ allow: await createMatcher(['spam folder']) })).toBe(
      '****, spammer, spám, d4rn it, sp4m folder',
    );
  });

  it('lists fewer matches, and still judges every text, when a sender floods a batch', async () => {
    const dictionary = await moderated();
    const inputs = [{ input: 'darn '.repeat(1500) }, { input: 'free nitro' }];
    for (const limits of [{ maxMatches: 5, maxCandidates: 5 }, { maxReplyBytes: 9000 }]) {
      const { call } = await serve({ dictionary, ...limits });
      const { verdicts } = (await call('VersionedCheckMany', { inputs })).body;
      expect(verdicts).toMatchObject([
        { action: 'mask', text: '**** '.repeat(1500), truncated: true },
        { action: 'block' },
      ]);
      expect(verdicts[0].matches.length).toBeLessThan(10);
    }
  });

  it('gives the hits of its checks', async () => {
    const { call } = await serve({ dictionary: await moderated({ reportHits: true }), folds: [foldAccents] });
    await call('VersionedCheckMany', { inputs: [{ input: 'dárn darn' }, { input: 'free nitro' }] });
    expect((await call('VersionedHits', { days: 2 })).body).toMatchObject({
      ...{ count: 3, days: { length: 2 }, matched_count: 2, unmatched_count: 1, is_complete: true },
      rules: [
        { name: 'mild', count: 2 },
        { name: 'severe', count: 1 },
      ],
      entries: [
        { entry: { keyword: 'darn', ...json({ data: { tags: 'mild' } }) }, count: 2 },
        { entry: { pattern: 'free\\s+nitro' } },
      ],
      unmatched: [{ keyword: 'spam' }],
    });
    expect((await call('VersionedHits', { rule: 'severe' })).body.count).toBe(1);
    expect((await call('VersionedHits', { days: 31 })).status).toBe(INVALID);
  });
});

it('over HTTP, gives no verdict on a text that is missing or misnamed', async () => {
  const { call } = await serveHttp({ dictionary: await moderated() });
  for (const request of [{}, { input: null }, { text: 'spam' }, { input: ['spam'] }]) {
    expect((await call('VersionedCheck', request)).status).toBe(400);
    expect((await call('VersionedCheckMany', { inputs: [request] })).status).toBe(400);
  }
  for (const inputs of [undefined, 'spam', [null], [1]])
    expect((await call('VersionedCheckMany', { inputs })).status).toBe(400);
});

it('labels the verdicts of a bounded number of rules', async () => {
  const monitor = new Monitor(false);
  const verdicts = numbered('rule', 600).map((rule) => ({ action: 'mask', rules: [rule] }));
  monitor.onRequest({
    protocol: 'http',
    operation: 'VersionedCheckMany',
    status: 200,
    durationMs: 1,
    verdicts,
  });
  const lines = (await monitor.registry.getSingleMetricAsString('acor_rule_verdicts_total')).split('\n');
  expect(lines.filter((line) => line.startsWith('acor_'))).toHaveLength(501);
  expect(lines).toContain('acor_rule_verdicts_total{rule="",action="mask"} 100');
});
