// Running a policy from the console: its forms, patterns and context, and previews that agree with a reader.
import { expect, test } from 'vitest';
import { createMatcher, moderationFolds } from '../../dist/index.js';
import { foldsNamed } from '../../dist/runtime/folds/folds.js';
import { CHECKSUM_NAMES } from '../../dist/runtime/patterns/checksums.js';
import { launchChromium } from '../support/chromium.js';
import { entriesOf, inBrowser, onRedis, onStaticHost } from './consoles.js';
import { eventually } from './moderator.js';

const visit = inBrowser(launchChromium);
const { list, serve } = onRedis();
const playground = onStaticHost();

test('a policy is made in forms, previewed as a reader then judges, and merged with another’s rule', async () => {
  const dictionary = await list([
    { keyword: 'bet', data: { kind: 'gambling, online', level: 1 } },
    { keyword: 'damn', data: { kind: 'swearing', level: 2 } },
    { keyword: 'scam', data: { level: 3 } },
  ]);
  const dana = await visit((await serve()).link);
  await dana.go('Try');
  expect(await dana.verdict('alphabet')).toEqual({ action: 'block', text: 'alpha***' });

  await dana.go('Policy');
  const settings = {
    'Where keywords are found': { 'Keywords are found': 'Whole words' },
    'Allowed phrases': { Phrases: 'scam alert' },
    'Entries with no rule of their own': { Action: 'Review' },
  };
  for (const [setting, values] of Object.entries(settings)) {
    await dana.press(`Edit ${setting}`);
    await dana.fill(values);
    await dana.save();
  }
  await dana.press('Edit Spellings and disguises');
  await dana.press('Switch on all other spellings');
  await dana.press('Switch on all disguises');
  expect(await dana.page.getByRole('checkbox', { checked: true }).count()).toBe(moderationFolds.length);
  await dana.save();
  await dana.press('Add a rule');
  await dana.fill({ Name: 'mild', Action: 'Mask', 'Data name 1': 'kind', 'Data value 1': 'swaering' });
  await dana.sees('No entry fits.');
  await dana.fill({ 'Data value 1': 'swearing, "gambling, online"' });
  await dana.sees('It is for 2 entries: “bet”, “damn”.');
  await dana.press('Add a context test');
  await dana.press('Save to draft');
  await dana.sees('Give each test a name and a value');
  await dana.fill({ 'Context name 1': 'channel', 'Context test 1': 'is not', 'Context value 1': 'adults' });
  await dana.fill({ 'Hide a match behind a text, in place of stars': true, 'Ends at': '2999-01-01T00:00' });
  await dana.save();

  await dana.go('Draft');
  await dana.sees('5 changes to the policy');
  const messages = ['alphabet', 'd4mn it', 'scam alert', 'a scam', 'hello'];
  await dana.fill({ 'Sample messages': messages.join('\n'), channel: 'kids' });
  await dana.sees('It changes 4 of 5 messages');
  expect(await dana.rows(dana.page.getByRole('region', { name: 'Treated more strictly' }))).toEqual([
    'd4mn it Pass Mask [removed] it Because of “damn” (rule “mild”).',
  ]);
  await dana.go('Try');
  const shown = [];
  for (const channel of ['kids', 'adults']) {
    await dana.fill({ channel });
    for (const message of messages) shown.push([message, channel, await dana.verdict(message)]);
  }

  const theirs = { name: 'theirs', when: { level: { atLeast: 9 } }, action: 'block' };
  await dictionary.update({ policy: { rules: [theirs] } });
  await dana.publish();
  await dictionary.refresh();
  expect(dictionary.policy).toEqual({
    folds: ['moderation'],
    wholeWord: 'auto',
    allow: ['scam alert'],
    otherwise: 'review',
    rules: [
      theirs,
      {
        name: 'mild',
        when: { kind: ['swearing', 'gambling, online'] },
        context: { channel: { not: 'adults' } },
        action: 'mask',
        replacement: '[removed]',
        until: new Date('2999-01-01T00:00').toISOString(),
      },
    ],
  });
  for (const [message, channel, verdict] of shown) {
    expect(dictionary.check(message, { context: { channel } }), message).toMatchObject(verdict);
  }

  await dana.go('Policy');
  await dana.sees('No entry fits this rule');
  await dana.press('Edit rule mild');
  await dana.fill({ 'Context value 1': 'adults, staff' });
  await dana.save();
  await dana.go('Draft');
  await dana.fill({ channel: '' });
  await dana.sees('It changes 0 of 5 messages');
  await dana.sees('Where channel is “staff”, it changes 1 message');
  await dana.go('History');
  await dana.press('Roll back to this version 2');
  await dana.page.getByRole('dialog').getByRole('heading', { name: '6 changes to the policy' }).waitFor();
  await dana.fill({ Message: 'No policy' });
  await dana.press('Roll back');
  await dana.sees('Version 5');
  await dictionary.refresh();
  expect(dictionary.policy).toBeUndefined();
});

test('a pattern shows its fault in place and what it finds, and opening a form changes nothing', async () => {
  const intricate = {
    pattern: '^key=\\w+ $',
    flags: 'm',
    caseSensitive: true,
    near: [
      { any: [{ pattern: 'a.b', flags: 's' }, 'two\nlines'], within: 9 },
      { any: ['x'], within: 0 },
    ],
    minEntropy: 2.5,
  };
  const rule = {
    name: ' odd ',
    when: { a: ['1', 1, null], b: { atLeast: 1, atMost: 2 } },
    action: 'log',
    until: '2999-01-01',
    enabled: true,
  };
  const dictionary = await list([intricate], { policy: { folds: ['all', 'leet'], rules: [rule] } });
  const dana = await visit((await serve()).link);
  await dana.press(`Edit ${intricate.pattern}`);
  await dana.save();
  await dana.go('Policy');
  for (const button of ['Edit rule odd', 'Edit Spellings and disguises', 'Edit Allowed phrases']) {
    await dana.press(button);
    await dana.save();
  }
  await dana.press('Edit Spellings and disguises');
  await eventually(() => dana.page.getByRole('checkbox', { checked: true }).count()).toBe(
    foldsNamed('all').length,
  );
  await dana.press('Close');
  await dana.go('Draft');
  await dana.sees('The draft is empty');

  await dana.go('Entries');
  await dana.press(`Remove ${intricate.pattern}`);
  await dana.press('Add a pattern');
  await eventually(() => dana.field('Check digits').locator('option').count()).toBe(
    CHECKSUM_NAMES.length + 1,
  );
  await dana.fill({ Pattern: '(free) \\1', Examples: 'FREE nitro, click\nfree nitro\nfree beer, click' });
  await eventually(() => dana.texts(dana.page.locator('.fault mark'))).toEqual(['\\']);
  await dana.press('Save to draft');
  await dana.sees('Nothing was saved');
  await dana.fill({ Pattern: 'free (nitro|robux)' });
  await dana.press('Add a condition');
  await dana.fill({ 'Patterns 1, one a line': 'cli(?<=a*)ck', 'Distance 1, in characters': '10' });
  await eventually(() => dana.texts(dana.page.locator('.fault'))).toEqual(['cli(?<=a*)ck']);
  await dana.fill({ 'Patterns 1, one a line': 'cli+ck' });
  await eventually(() =>
    dana.texts(dana.page.getByRole('list', { name: 'What it finds' }).getByRole('listitem')),
  ).toEqual(['Found FREE nitro, click', 'Not found free nitro', 'Not found free beer, click']);
  expect(await dana.alerts()).toBe('');
  await dana.save();
  await dana.go('Draft');
  await dana.fill({ 'I mean to remove them': true });
  await dana.publish();
  expect(await entriesOf(dictionary)).toEqual([
    { pattern: 'free (nitro|robux)', near: { any: [{ pattern: 'cli+ck' }], within: 10 } },
  ]);
});

test('Try gives the true reason for each match and each miss, in pages', async () => {
  const dana = await visit(playground.url);
  await dana.go('Import');
  const policy = {
    allow: ['no gift card'],
    rules: [
      { name: 'off', when: { category: 'spam' }, action: 'block', enabled: false },
      { name: 'old', when: { category: 'spam' }, action: 'block', until: '2020-01-01' },
      { name: 'kind', when: { category: 'spam' }, action: 'block', allow: ['lovely spam'] },
    ],
  };
  const entries = [{ pattern: 'key=(?<match>\\w{8})', minEntropy: 2.5 }];
  await dana.drop('more.acor', await (await createMatcher(entries, { policy })).toBytes());
  await dana.press('Add to the draft');
  await dana.sees('put 5 changes in the draft');
  await dana.go('Try');
  await dana.fill({ channel: 'adults' });
  const apart = ` ${'and so on '.repeat(8)}`;
  const reasons = {
    I5IS: 'I5IS: Block Rule “severe”. Seen through: Digits and symbols for letters.',
    詐騙: '詐騙: Review No rule of its own. Seen through: Traditional and simplified Chinese.',
    'free  robux': 'free  robux: Review No rule of its own.',
    '4111 1111 1111 1111': '4111 1111 1111 1111: Mask Rule “card numbers”.',
    'I bet': 'bet: Log only Rule “gambling, on trial”.',
    alphabet: 'bet: It is part of something longer, and the entry says “Whole words”.',
    antispam: 'spam: It is part of something longer, and the policy says “Whole words”.',
    Isis: 'Isis: It matches only if capitals are ignored, and the entry wants them as written.',
    b3t: 'b3t: It is spelled differently, and the entry allows no other spellings.',
    'casino royale': 'casino: It is inside the exception “casino royale”.',
    'no gift card': 'gift card: It is inside the allowed phrase “no gift card”.',
    4111111111111112: '4111111111111112: Its check digits are wrong.',
    'key=aaaaaaaa': 'aaaaaaaa: It is not random enough.',
    shoot: 'shoot: It is not within 40 characters of “school”.',
    'school photo shoot': 'shoot: It is within 40 characters of “photo”.',
    damn: 'damn: Rule “swearing” does not apply where the message was sent.',
    'lovely spam':
      'spam: Rule “off” is switched off. Rule “old” has ended. Rule “kind” allows a phrase around it.',
  };
  await dana.masked(Object.keys(reasons).join(apart));
  expect(await dana.reasons()).toEqual(Object.values(reasons));

  await dana.masked(`${'bet '.repeat(50)} casino`);
  await dana.press('Next');
  await eventually(dana.reasons).toEqual(['casino: Log only Rule “gambling, on trial”.']);
  await dana.fill({ 'Include the draft': false });
  expect((await dana.verdict('no gift card')).action).toBe('review');

  await dana.go('Policy');
  await dana.press('Add a rule');
  await dana.fill({ Name: 'count all', Action: 'Log only' });
  await dana.press('Remove data test 1');
  await dana.save();
  await dana.go('Try');
  await dana.fill({ 'Include the draft': true });
  await dana.masked('free money');
  expect(await dana.reasons()).toEqual(['free money: Review No rule of its own. Also rule “count all”.']);
});
