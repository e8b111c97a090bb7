import { expect, test } from 'vitest';
import { createMatcher, foldInvisibles, moderationFolds, withFolds } from '../../dist/index.js';

const shoot = (rules) => createMatcher([{ keyword: 'shoot', ...rules }]);
const near = (within, ...any) => ({ any, within });

test.each([
  [{ near: near(3, 'school') }, 'shoot a school', true],
  [{ near: near(2, 'school') }, 'shoot a school', false],
  [{ near: near(3, 'school') }, 'SCHOOL a shoot', true],
  [{ near: near(0, 'school') }, 'schoolshoot', true],
  [{ near: near(9, 'hoot', 'shooting') }, 'shooting', false],
  [{ near: near(9, 'shoot') }, 'shoot', false],
  [{ near: near(9, /\d{2}:\d{2}/) }, 'shoot at 10:30', true],
  [{ near: [near(9, 'school'), near(9, 'today')] }, 'shoot school', false],
  [{ near: [near(9, 'school'), near(9, 'today')] }, 'today shoot school', true],
  [{ unless: near(9, 'photo', 'film') }, 'photo shoot', false],
  [{ unless: [near(1, 'photo'), near(9, 'film')] }, 'shoot a film', false],
  [{ near: near(9, 'school'), unless: near(20, 'photo') }, 'shoot school photo', false],
  [{ unless: near(5, 'photo') }, 'shoot them, a photo', true],
])('%j in %s', async (rules, text, matches) => {
  const matcher = await shoot(rules);
  expect(matcher.find(text)).toEqual(matches ? ['shoot'] : []);
  const rewriter = matcher.rewriter('#');
  expect([...text].map((each) => rewriter.push(each)).join('') + rewriter.flush()).toBe(
    matches ? text.replace('shoot', '#') : text,
  );
});

test("phrases follow the search's folds and boundary, and padding adds no distance", async () => {
  const matcher = await shoot({ near: near(5, 'school') });
  expect(matcher.contains('shoot schools', { wholeWord: 'auto' })).toBe(false);
  expect(
    (await withFolds(matcher, moderationFolds)).contains('shoot the sch00l', { wholeWord: 'auto' }),
  ).toBe(true);
  const padding = '\u200b'.repeat(20_000);
  const folded = await withFolds(matcher, [foldInvisibles]);
  for (const text of [`shoot ${padding}school`, `school ${padding}shoot`]) {
    expect([matcher.contains(text), folded.contains(text)]).toEqual([false, true]);
    const rewriter = folded.rewriter('#');
    expect(
      text
        .match(/.{1,100}/gs)
        .map((piece) => rewriter.push(piece))
        .join('') + rewriter.flush(),
    ).toBe(text.replace('shoot', '#'));
  }
});

test('a stream holds a match only until its context is known', async () => {
  const rewriter = (await shoot({ near: near(10, 'school') })).rewriter('#');
  expect(['a shoot', ' up', ' in the air'].map((piece) => rewriter.push(piece))).toEqual([
    'a ',
    '',
    'shoot up in the air',
  ]);
});

test('a stream that would hold too much fails, and lets nothing out', async () => {
  const matcher = await createMatcher([/BEGIN.*?END/s]);
  const rewriter = matcher.rewriter('#');
  const filler = 'x'.repeat(1 << 16);
  expect(rewriter.push('a BEGIN')).toBe('a ');
  expect(() => Array.from({ length: 17 }, () => expect(rewriter.push(filler)).toBe(''))).toThrow(
    expect.objectContaining({ code: 'INPUT_LIMIT' }),
  );
  expect(() => rewriter.flush()).toThrow('a stream holds at most');
  expect(matcher.count(`BEGIN${filler.repeat(20)}END`)).toBe(1);
});

test.each([
  [{ near: { any: [] } }, 'needs { any'],
  [{ near: ['school'] }, 'needs { any'],
  [{ near: near(1001, 'school') }, 'from 0 to 1000'],
  [{ unless: near(5, { pattern: '(a' }) }, 'the pattern "(a", which is refused at position 0'],
  [{ check: 'luhn' }, 'unknown field "check"'],
])('%j is refused', async (rules, message) => {
  await expect(shoot(rules)).rejects.toMatchObject({
    code: 'INVALID_KEYWORD',
    index: 0,
    message: expect.stringContaining(message),
  });
});
