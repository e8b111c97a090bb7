// Patterns, context and the policy in writes, listings and the history.
import { describe, expect, test } from 'vitest';
import { createMatcher, deleteDictionary, listDictionaries, memoryStore } from '../../dist/index.js';
import {
  collect,
  failsWith,
  gate,
  hooked,
  inOrder,
  keyOf,
  listAll,
  numbered,
  objectsInRedis,
  open,
  servedEntries,
  sha256,
  useBackend,
} from '../dictionary/helpers.js';
import { seededRandom } from '../support/naive.js';

const SHOOT = { keyword: 'shoot', near: { any: ['school'], within: 40 } };
const KILL = { keyword: 'kill', unless: { any: ['process'], within: 20 } };
const CARD = { pattern: '\\d{16}', check: 'luhn', data: { type: 'card' } };
const POLICY = { rules: [{ name: 'cards', when: { type: 'card' }, action: 'mask' }], otherwise: 'review' };
const writer = (store = memoryStore(), options = {}) => open(store, { load: false, ...options });

async function contentsOf(dictionary, version) {
  const snapshot = await dictionary.snapshot({ version });
  const entries = inOrder(await collect(snapshot.entries()));
  await snapshot.close();
  return { entries, count: snapshot.count, policy: snapshot.policy };
}

describe.each(['memory', 'Cluster, ioredis 6'])('%s', (backendName) => {
  const backend = useBackend(backendName);

  test('random writes, rollbacks and prunes agree with a plain list', async () => {
    const random = seededRandom(backendName.length);
    const word = () => random.word([...'abc'], 1 + random.below(2));
    const item = () =>
      random.pick([
        word,
        () => ({ keyword: word(), data: { n: random.below(3) } }),
        () => ({ pattern: `${word()}+x` }),
        () => ({ pattern: `${word()}+x`, data: { n: 1 } }),
        () => ({ keyword: word(), near: { any: ['x'], within: 3 } }),
        () => ({ keyword: word(), unless: { any: [{ pattern: 'x+' }], within: 3 } }),
      ])();
    const idOf = (entry) => (entry.pattern ? `/${entry.pattern}` : (entry.keyword ?? entry));
    const applied = (entries, { add = [], remove = [], replace }) => {
      const old = new Map(entries.map((entry) => [idOf(entry), entry]));
      const keepsUnseen = replace?.every((item) => typeof item === 'string');
      const next = new Map(
        [...old].filter(([, { pattern, near }]) => !replace || (keepsUnseen && (pattern ?? near))),
      );
      for (const item of remove) if (typeof item !== 'string' || !add.includes(item)) next.delete(idOf(item));
      const given = replace ?? add;
      for (const item of given) if (typeof item !== 'string') next.set(idOf(item), item);
      for (const item of given) {
        if (typeof item === 'string' && !next.has(item))
          next.set(item, (replace && old.get(item)) || { keyword: item });
      }
      return inOrder(next.values());
    };
    const dictionary = await writer(backend.store);
    const follower = await open(backend.store, { readOnly: true });
    const versions = [{ version: follower.version, entries: [], policy: undefined }];
    for (let round = 0; round < 24; round++) {
      const previous = versions.at(-1);
      const lists = [{ replace: random.list(12, item) }, { replace: random.list(4, word) }][round % 6];
      const policy = random.pick([
        undefined,
        undefined,
        null,
        { otherwise: random.pick(['mask', 'review']) },
      ]);
      const changes = { ...(lists ?? { add: random.list(5, item), remove: random.list(3, item) }), policy };
      const restored = round % 7 === 6 && random.pick(versions.slice(-3));
      if (round === 8) await dictionary.reshard(previous.version, 4);
      const { version } = await (restored
        ? dictionary.rollback(restored.version)
        : dictionary.update(changes));
      const wanted = restored || {
        entries: applied(previous.entries, changes),
        policy: policy === undefined ? previous.policy : (policy ?? undefined),
      };
      versions.push({ ...wanted, version });
      if (round % 5 === 4) await dictionary.prune({ keepVersions: 4 });
      const { entries } = wanted;
      expect(await contentsOf(dictionary)).toEqual({ entries, count: entries.length, policy: wanted.policy });
      await follower.refresh();
      expect([servedEntries(follower), follower.size, follower.policy]).toEqual([
        entries,
        entries.length,
        wanted.policy,
      ]);
      const text = 'abx a, bbx     cc ab x ca';
      const { matches } = (await createMatcher(entries, { policy: wanted.policy })).check(text);
      expect(follower.check(text).matches).toEqual(matches);
    }
    expect(await listDictionaries(backend.store)).toMatchObject([{ size: versions.at(-1).entries.length }]);
    expect(servedEntries(await open(backend.store))).toEqual(versions.at(-1).entries);
  });
});

test('a pattern is removed by its source and flags, and never by a string', async () => {
  const dictionary = await writer();
  const added = await dictionary.update({ add: [/a+/i, /a+/, { pattern: 'a+', flags: 's' }, 'a+'] });
  expect(added).toMatchObject({ added: 4 });
  expect(await dictionary.update({ remove: ['a+', '/a+/', ' /a+/'] })).toMatchObject({ removed: 1 });
  expect(await dictionary.update({ remove: [{ pattern: 'a+' }, /a+/is, { pattern: '(' }] })).toMatchObject({
    removed: 2,
  });
  expect((await contentsOf(dictionary)).entries).toEqual([{ pattern: 'a+', caseSensitive: true }]);
});

test('a bad pattern or policy fails the whole write, and is named', async () => {
  const dictionary = await writer();
  const version = await dictionary.readVersion();
  for (const bad of [
    { pattern: 'ab(?=c+)' },
    { pattern: 'a*' },
    { keyword: 'k', near: { any: [{ pattern: '(a)\\1' }] } },
  ]) {
    const write = dictionary.update({ add: ['fine', /fine/, bad] });
    await failsWith(write, 'INVALID_KEYWORD', { index: 2, position: expect.any(Number) });
  }
  const policy = { rules: [{ name: 'r', action: 'ban' }] };
  await failsWith(dictionary.update({ add: ['fine'], policy }), 'INVALID_POLICY', {
    path: 'rules[0].action',
  });
  await expect(dictionary.update({ add: ['fine'] }, { policy: POLICY })).rejects.toThrow(
    'update({ policy })',
  );
  expect(await dictionary.readVersion()).toBe(version);
});

test('a replace of strings keeps patterns, near entries and the policy, and one of entries keeps only the policy', async () => {
  const dictionary = await writer();
  const cased = { keyword: 'US', caseSensitive: true, near: SHOOT.near };
  await dictionary.update({ add: [SHOOT, KILL, CARD, cased, 'us', 'old'], policy: POLICY });
  const snapshot = await dictionary.snapshot();
  expect(await listAll(snapshot)).toEqual(['kill', 'old', 'shoot', 'us']);
  expect((await dictionary.update({ replace: await listAll(snapshot) })).version).toBe(snapshot.version);

  expect(await snapshot.diff(['new'])).toMatchObject({
    added: ['new'],
    removed: ['kill', 'old'],
    changed: ['us'],
  });
  await dictionary.update({ replace: ['new'] });
  const entries = inOrder([SHOOT, CARD, cased, { keyword: 'new' }]);
  expect(await contentsOf(dictionary)).toEqual({ entries, count: 4, policy: POLICY });

  const { version } = await dictionary.update({ replace: [{ keyword: 'new' }] });
  expect(await contentsOf(dictionary)).toEqual({ entries: [{ keyword: 'new' }], count: 1, policy: POLICY });
  await dictionary.replace(version, ['new'], { policy: null });
  expect((await contentsOf(dictionary)).policy).toBeUndefined();
});

test('pages of any size list each entry once', async () => {
  const dictionary = await writer();
  const patterns = numbered('p', 150).map((pattern) => ({ pattern }));
  await dictionary.update({ add: [...numbered('k', 300), ...patterns, SHOOT], policy: POLICY });
  const snapshot = await dictionary.snapshot();
  for (const limit of [1, 7]) {
    const entries = [];
    for (let page = { nextCursor: undefined }; page.nextCursor !== ''; entries.push(...page.entries)) {
      page = await snapshot.listEntries({ cursor: page.nextCursor, limit });
    }
    expect(entries).toEqual(await collect(snapshot.entries()));
    expect([entries.length, snapshot.count]).toEqual([451, 451]);
  }
});

test('a change of policy alone is a version, which the history and a diff show', async () => {
  const dictionary = await writer();
  await dictionary.update({ add: [CARD, { pattern: 'x'.repeat(1500) }], policy: POLICY });
  const before = await dictionary.snapshot();
  const next = { ...POLICY, otherwise: 'block' };
  const receipt = await dictionary.update({ policy: next });
  expect(receipt).toMatchObject({ added: 0, removed: 0, policyChanged: true });
  expect(await dictionary.resolveOperation(receipt.operationId)).toEqual(receipt);
  expect((await dictionary.update({ policy: next })).version).toBe(receipt.version);

  const after = await dictionary.snapshot();
  const policy = { before: POLICY, after: next };
  expect(await before.diff(after)).toMatchObject({ added: [], removed: [], changed: [], policy });
  expect(await before.diff([/y/is], { policy: next })).toMatchObject({ added: ['/y/s'], policy });
  expect(await collect(before.changes(after))).toEqual([]);
  await Promise.all([before.close(), after.close()]);

  const large = { allow: numbered('a long phrase', 2000) };
  await dictionary.update({ policy: large });
  const policies = async () => (await collect(dictionary.history())).map((commit) => commit.policy);
  expect(await policies()).toEqual([{ before: next, after: large }, policy, { after: POLICY }, undefined]);
  await dictionary.prune({ retainMs: 0 });
  expect(await policies()).toEqual([{ isAbridged: true }, policy, { after: POLICY }, undefined]);
  const [{ changes, added }] = await collect(dictionary.history({ before: 3 }));
  expect(added).toBe(2);
  expect(changes).toContainEqual({ keyword: CARD.pattern, isPattern: true, before: [], after: [CARD] });
  expect(changes.find(({ isAbridged }) => isAbridged)).toMatchObject({
    keyword: 'x'.repeat(64),
    isPattern: true,
  });
});

test.each([
  [{ policy: POLICY }, { add: [CARD, SHOOT] }],
  [{ replace: [CARD, SHOOT] }, { policy: POLICY }],
])('a write of entries and one of the policy race, and neither is lost (%#)', async (slow, quick) => {
  const store = memoryStore();
  const commit = gate();
  const writing = (await writer(hooked(store, { commit: commit.hook }))).update(slow);
  await commit.reached;
  const dictionary = await writer(store);
  await dictionary.update(quick);
  commit.open();
  expect((await writing).warnings).toBeUndefined();
  expect(await contentsOf(dictionary)).toEqual({ entries: inOrder([CARD, SHOOT]), count: 2, policy: POLICY });
});

test('a write warns of a rule that fits no entry, and reads the whole list only to learn that', async () => {
  const hooks = {};
  const dictionary = await writer(hooked(memoryStore(), hooks), { shardCount: 2 });
  const tagged = (keyword, tags) => ({ keyword, data: { tags } });
  const rule = (name) => ({ name, when: { Tags: name }, action: 'mask' });
  await dictionary.update({
    add: [
      ...numbered('k', 500).map((keyword) => tagged(keyword, ['common'])),
      tagged('a', 'rare'),
      tagged('b', 'rare'),
    ],
  });
  let chunksRead;
  hooks.read = (proceed, groups) => {
    chunksRead += groups.flatMap(({ keys }) => keys).filter((key) => key.startsWith('chunk:')).length;
    return proceed();
  };
  const write = async (changes) => {
    chunksRead = 0;
    return [
      (await dictionary.update(changes)).warnings?.map((text) => /"(.*)" fits no entry/.exec(text)[1]),
      chunksRead < 10,
    ];
  };
  const rules = [{ name: 'all', action: 'log' }, ...['common', 'rare', 'typo'].map(rule)];
  expect(await write({ policy: { rules } })).toEqual([['typo'], false]);
  expect(await write({ policy: { rules: rules.toReversed() } })).toEqual([['typo'], true]);
  expect(await write({ add: ['other'] })).toEqual([['typo'], true]);
  expect(await write({ add: [{ pattern: 'x+', data: { tags: 'typo' } }] })).toEqual([undefined, true]);
  expect((await write({ remove: ['a'] }))[0]).toBeUndefined();
  expect((await write({ add: [{ keyword: 'b' }] }))[0]).toEqual(['rare']);
  expect((await dictionary.reshard(await dictionary.readVersion(), 4)).warnings).toHaveLength(1);
  expect(await write({ policy: null })).toEqual([undefined, true]);
});

test('a rule that fitted nothing is not warned of once the winner of a race has added its entry', async () => {
  const store = memoryStore();
  const dictionary = await writer(store);
  await dictionary.update({ add: numbered('k', 20) });
  const commit = gate();
  const rules = [...POLICY.rules, { name: 'severe', when: { level: { atLeast: 3 } }, action: 'block' }];
  const writing = (await writer(hooked(store, { commit: commit.hook }))).update({ policy: { rules } });
  await commit.reached;
  await dictionary.update({ add: [{ keyword: 'k-1;', data: { level: 4 } }] });
  commit.open();
  expect((await writing).warnings).toEqual(['The rule "cards" fits no entry']);
});

test('thousands of spellings of one keyword are written, changed and removed', async () => {
  const spellings = Array.from({ length: 8192 }, (_, bits) => ({
    keyword: [...'abcdefghijklm']
      .map((letter, i) => ((bits >> i) & 1 ? letter.toUpperCase() : letter))
      .join(''),
    caseSensitive: true,
  }));
  const dictionary = await writer();
  await dictionary.update({ add: spellings });
  await dictionary.update({ remove: spellings.slice(2), add: [{ ...spellings[0], data: 1 }] });
  expect((await contentsOf(dictionary)).entries).toEqual(
    inOrder([{ ...spellings[0], data: 1 }, spellings[1]]),
  );
});

describe('in Redis', () => {
  const backend = useBackend('ioredis 6');
  const rootKey = async () => {
    const { admin } = backend.redis;
    const manifest = await admin.get(keyOf('default', `gen:${await admin.get(keyOf('default', 'active'))}`));
    return keyOf('default', `detail:${JSON.parse(manifest).Details}`);
  };

  test('a prune leaves what the active version names, and a delete leaves nothing', async () => {
    const dictionary = await writer(backend.store, { shardCount: 2 });
    await dictionary.update({ add: [SHOOT, CARD, /gone/], policy: { otherwise: 'log' } });
    await dictionary.update({ remove: [/gone/], policy: POLICY });
    await dictionary.prune({ retainMs: 0 });
    const { present, named } = await objectsInRedis(backend.redis);
    expect(present).toEqual(named);
    await deleteDictionary({ store: backend.store, name: 'default' });
    expect(await backend.redis.admin.keys('*')).toEqual([]);
  });

  test('a repair keeps patterns and the policy, and says so when it cannot', async () => {
    const { admin } = backend.redis;
    const dictionary = await writer(backend.store);
    await dictionary.update({ add: [SHOOT, CARD, 'lost'], policy: POLICY });
    await admin.del(await admin.keys('*:chunk:*'));
    const mended = await dictionary.update({ replace: ['spam'] }, { repair: true });
    expect([mended.warnings, mended.policyChanged]).toEqual([undefined, undefined]);
    const entries = inOrder([SHOOT, CARD, { keyword: 'spam' }]);
    expect(await contentsOf(dictionary)).toEqual({ entries, count: 3, policy: POLICY });
    await admin.del(await rootKey());
    const { warnings } = await dictionary.update({ replace: ['spam'] }, { repair: true });
    expect(warnings).toEqual([expect.stringContaining('the policy may be lost')]);
  });

  test('a newer format of details or layout says "upgrade" to readers, writers, prunes and repairs', async () => {
    const { admin } = backend.redis;
    const dictionary = await open(backend.store);
    await dictionary.update({ add: ['spam'] });
    const { version } = await (await writer(backend.store)).update({ add: [{ keyword: 'eggs', data: 1 }] });
    const root = '{"Format":3}';
    await admin.set(keyOf('default', `detail:${sha256(root)}`), root);
    const key = keyOf('default', `gen:${version}`);
    const manifest = await admin.get(key);
    const upgrade = { message: expect.stringMatching(/^(?!.*damaged).*upgrade acor-wasm$/) };
    await admin.set(key, manifest.replace(/"Details":"\w+"/, `"Details":"${sha256(root)}"`));
    await failsWith(dictionary.refresh(), 'NEWER_FORMAT', upgrade);
    await failsWith(dictionary.update({ add: ['x'] }), 'NEWER_FORMAT', upgrade);
    await failsWith(dictionary.update({ replace: ['x'] }, { repair: true }), 'NEWER_FORMAT', upgrade);
    await failsWith(dictionary.prune({ retainMs: 0 }), 'NEWER_FORMAT', upgrade);
    await admin.set(key, manifest.replace('"Buckets"', '"Layout":{"Version":3},"Buckets"'));
    await failsWith(dictionary.refresh(), 'NEWER_FORMAT', upgrade);
    await admin.hset(keyOf('default', 'meta'), 'layout', '3');
    await failsWith(open(backend.store), 'NEWER_FORMAT', upgrade);
    expect(dictionary.find('spam eggs')).toEqual(['spam']);
  });
});
