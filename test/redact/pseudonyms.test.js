import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms } from '../../dist/redact.js';
import { cut, NAMES, RUNS, texts } from './cases.js';

const names = await createMatcher(NAMES);
const lookAlikes = fc.constantFrom(
  '[NAME_1]',
  '[NAME_2]',
  '[NAME_1.2]',
  '[TEXT_1]',
  '[ANN_1]',
  '[NAME_',
  '1]',
  'NAME_1',
  'Name\\_2',
  '[name 1]',
  '\\[NAME\\_1\\]',
  '[**NAME_1**]',
  '_',
  '.2',
  'ANN',
  'Ann',
);
const messages = fc.array(fc.oneof(texts, lookAlikes), { maxLength: 6 }).map((parts) => parts.join(''));

it('hides every name and restores every text, over requests that save and load the table', () =>
  fc.assert(
    fc.property(
      fc.array(messages, { maxLength: 4 }),
      fc.integer({ min: 1, max: 9 }),
      (conversation, size) => {
        const kept = createPseudonyms(names);
        let table;
        const hidden = conversation.map((text) => {
          const pseudonyms = createPseudonyms(names, { table });
          const result = pseudonyms.hide(text);
          table = JSON.parse(JSON.stringify(pseudonyms));
          expect(kept.hide(text)).toBe(result);
          expect(names.find(result)).toEqual([]);
          return result;
        });
        const loaded = createPseudonyms(names, { table });
        expect(hidden.map(loaded.restore)).toEqual(conversation);
        for (const [i, text] of hidden.entries()) {
          const restorer = loaded.restorer();
          const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
          expect(pieces.map((piece) => restorer.push(piece)).join('') + restorer.flush()).toBe(
            conversation[i],
          );
        }
      },
    ),
    RUNS,
  ));

it('restores any reply alike, however it is cut', () => {
  const pseudonyms = createPseudonyms(names, { table: { '[NAME_1]': '[NAME_2]', '[NAME_2]': '$& Ann' } });
  expect(pseudonyms.restore('[NAME_1] [NAME_2] [NAME_3]')).toBe('[NAME_2] $& Ann [NAME_3]');
  fc.assert(
    fc.property(cut(messages), ({ whole, pieces }) => {
      const restorer = pseudonyms.restorer();
      expect(pieces.map((piece) => restorer.push(piece)).join('') + restorer.flush()).toBe(
        pseudonyms.restore(whole),
      );
    }),
    RUNS,
  );
});

it('gives a name one number, and each spelling its own placeholder', () => {
  const pseudonyms = createPseudonyms(names);
  expect(pseudonyms.hide('Ann, John Smith Barney, ANN, Ann')).toBe(
    '[NAME_1], [NAME_2], [NAME_1.2], [NAME_1]',
  );
  expect(pseudonyms.hide('John Smith and ann')).toBe('[NAME_3] and [NAME_1.3]');
  expect(pseudonyms.toJSON()).toEqual({
    '[NAME_1]': 'Ann',
    '[NAME_1.2]': 'ANN',
    '[NAME_1.3]': 'ann',
    '[NAME_2]': 'John Smith Barney',
    '[NAME_3]': 'John Smith',
  });
});

it('leaves text that looks like a placeholder, or carries it where a name has that one', () => {
  const { hide } = createPseudonyms(names);
  expect(hide('Ann wrote [NAME_1]')).toBe('[NAME_2] wrote [NAME_1]');
  expect(hide('[NAME_1] and [NAME_2]')).toBe('[NAME_1] and [TEXT_1]');
});

it.each([
  ['[Name_1]', 'Ann'],
  ['[name 1]', 'Ann'],
  ['NAME_1.', 'Ann.'],
  ["NAME\\_1's", "Ann's"],
  ['\\[NAME\\_1\\]', 'Ann'],
  ['**[NAME_1]**, **NAME_1**, [**NAME_1**], _NAME_1_', '**Ann**, **Ann**, **Ann**, _Ann_'],
  ['[see NAME_1.2], Legal_Name_1', '[see ANN], Acme'],
  ['name_1 MY_NAME_1 NAME_12 NAME_1_X NAME 1', 'name_1 MY_NAME_1 NAME_12 NAME_1_X NAME 1'],
])('restores %j, whole or letter by letter', (written, expected) => {
  const table = { '[NAME_1]': 'Ann', '[NAME_1.2]': 'ANN', '[LEGAL_NAME_1]': 'Acme' };
  const { restore, restorer } = createPseudonyms(names, { table });
  const pieces = restorer();
  expect(restore(written)).toBe(expected);
  expect([...written].map((piece) => pieces.push(piece)).join('') + pieces.flush()).toBe(expected);
});

it('never restores what the user wrote, before or after a name has that placeholder', () => {
  const { hide, restore } = createPseudonyms(names);
  expect(hide('Set NAME_1')).toBe('Set NAME_1');
  expect(hide('Ann')).toBe('[NAME_2]');
  expect(hide('Set Name_2')).toBe('Set [TEXT_1]');
  expect(restore('NAME_1, [NAME_1], TEXT_1, NAME_2')).toBe('NAME_1, [NAME_1], Name_2, Ann');
});

it('holds back only what may be a placeholder', () => {
  const restorer = createPseudonyms(names, { table: { '[NAME_1]': 'Ann' } }).restorer();
  expect(['a [link] [NA', 'ME_1] [', 'b'].map((piece) => restorer.push(piece))).toEqual([
    'a [link] ',
    'Ann ',
    '[b',
  ]);
});

it("labels by an entry's data", async () => {
  const matcher = await createMatcher([{ keyword: 'Acme', data: 'legal name' }, 'Ann']);
  expect(createPseudonyms(matcher, { label: ({ data }) => data }).hide('Ann of Acme')).toBe(
    '[NAME_1] of [LEGAL_NAME_1]',
  );
});

it.each([
  { label: '' },
  { label: 'a]' },
  { table: '{}' },
  { table: new Map() },
  { table: { Ann: '[NAME_1]' } },
  { tabel: {} },
])('refuses %j', (options) => expect(() => createPseudonyms(names, options)).toThrow(TypeError));
