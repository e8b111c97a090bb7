// Undoing one commit, and previews of that and of a rollback.
import { expect, test } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import {
  collect,
  failsWith,
  gate,
  hooked,
  inOrder,
  numbered,
  open,
  served,
  servedEntries,
} from '../dictionary/helpers.js';

const US = { keyword: 'US', caseSensitive: true };
const rule = (name, action = 'mask') => ({ name, action });

test.each([0, 30])(
  'an undo keeps later work, and names what was changed again (%i more changes)',
  async (more) => {
    const store = memoryStore();
    const dictionary = await open(store);
    const withData = (data, ...keywords) => keywords.map((keyword) => ({ keyword, data }));
    await dictionary.update({ add: [...withData(1, 'removed', 'readded', 'changed', 'rechanged'), /old/i] });
    const { version } = await dictionary.update({
      add: [...withData(2, 'changed', 'rechanged'), 'added', 'gone', US, /new/i, ...numbered('k', more)],
      remove: ['removed', 'readded', /old/i],
    });
    await dictionary.update({
      add: [...withData(3, 'rechanged', 'readded', 'us'), 'later'],
      remove: ['gone'],
    });

    const preview = await (await open(store, { readOnly: true })).previewUndo(version);
    expect(preview).toMatchObject({ version: dictionary.version, commits: [{ version, isUndoable: true }] });
    const result = await dictionary.undo(version, { expectedVersion: preview.version, author: 'dana' });
    expect(servedEntries(dictionary)).toEqual(
      inOrder([
        ...withData(1, 'removed', 'changed'),
        ...withData(3, 'rechanged', 'readded', 'us'),
        { keyword: 'later' },
        { pattern: 'old' },
      ]),
    );
    for (const { added, removed, changed, skipped, warnings } of [preview, result]) {
      expect([added, removed, changed]).toEqual([2, 2 + more, 2]);
      expect(warnings).toEqual(['Changed again later, and so not undone: 2 entries']);
      expect(skipped.toSorted((a, b) => a.keyword.localeCompare(b.keyword))).toEqual([
        { keyword: 'readded', before: [], after: withData(3, 'readded') },
        { keyword: 'rechanged', before: withData(2, 'rechanged'), after: withData(3, 'rechanged') },
      ]);
    }
    expect(await collect(dictionary.history({ limit: 1 }))).toMatchObject([
      { undoneVersion: version, author: 'dana' },
    ]);
    expect((await dictionary.undo(version)).version).toBe(result.version);
    await dictionary.undo(result.version);
    expect(dictionary.find('added new')).toEqual(['added', 'new']);
  },
);

test('a policy is undone rule by rule and phrase by phrase', async () => {
  const dictionary = await open(memoryStore());
  const first = { allow: ['a'], rules: [rule('dropped'), rule('edited')] };
  const { version: created } = await dictionary.update({ add: ['spam'], policy: first });
  const { version } = await dictionary.update({
    policy: { allow: ['a', 'b'], rules: [rule('edited', 'log'), rule('new')], otherwise: 'log' },
  });
  await dictionary.update({
    policy: {
      allow: ['a', 'b', 'c'],
      rules: [rule('edited', 'block'), rule('new'), rule('later')],
      otherwise: 'log',
    },
  });
  const { warnings, policyChanged } = await dictionary.undo(version);
  expect(dictionary.policy).toEqual({
    allow: ['a', 'c'],
    rules: [rule('edited', 'block'), rule('later'), rule('dropped')],
  });
  expect([policyChanged, warnings]).toEqual([
    true,
    [expect.stringContaining('in the policy, the rule "edited"')],
  ]);

  await dictionary.update({ policy: null });
  expect((await dictionary.previewUndo(version)).policy).toBeUndefined();
  await dictionary.update({ policy: first });
  await dictionary.undo(created);
  expect([dictionary.policy, dictionary.size]).toEqual([undefined, 0]);
});

test('an undo that loses a race leaves what the winner changed', async () => {
  const store = memoryStore();
  const dictionary = await open(store);
  const { version } = await dictionary.update({ add: ['a', 'b'] });
  const commit = gate();
  const undoing = (await open(hooked(store, { commit: commit.hook }))).undo(version);
  await commit.reached;
  await dictionary.update({ add: [{ keyword: 'b', data: 1 }] });
  commit.open();
  expect(await undoing).toMatchObject({ removed: 1, skipped: [{ keyword: 'b' }] });
});

test('after a prune a small commit can still be undone, and a large one says that it cannot', async () => {
  const dictionary = await open(memoryStore());
  const large = await dictionary.update({ add: numbered('k', 21) });
  const small = await dictionary.update({ remove: ['k-0;'], add: ['mistake'] });
  await dictionary.update({ add: ['later'] });
  await dictionary.prune({ retainMs: 0 });
  expect((await collect(dictionary.history())).map(({ isUndoable }) => isUndoable)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  await failsWith(dictionary.undo(large.version), 'NOT_FOUND');
  await failsWith(dictionary.previewRollback(large.version), 'NOT_FOUND');
  await failsWith(dictionary.undo((await open(memoryStore())).version), 'INVALID_VERSION');
  await dictionary.undo(small.version);
  expect(served(dictionary)).toEqual([...numbered('k', 21), 'later'].sort());
});

test('the preview of a rollback lists the later work, and its version guards against more', async () => {
  const dictionary = await open(memoryStore());
  const good = await dictionary.update({ add: ['spam'] });
  expect(await dictionary.previewRollback(good.version)).toMatchObject({
    removed: 0,
    commits: [],
    changes: [],
  });
  await dictionary.update({ add: numbered('k', 1200) }, { author: 'lee' });
  await dictionary.update({ remove: ['spam'], policy: { otherwise: 'log' } }, { author: 'dana' });
  const preview = await dictionary.previewRollback(good.version);
  expect(preview).toMatchObject({
    ...{ version: dictionary.version, added: 1, removed: 1200, changed: 0, changes: { length: 1000 } },
    policy: { before: { otherwise: 'log' }, after: undefined },
    commits: [{ author: 'dana' }, { author: 'lee' }],
  });
  await dictionary.update({ add: ['unseen'] });
  await failsWith(dictionary.rollback(good.version, { expectedVersion: preview.version }), 'CONFLICT');
});
