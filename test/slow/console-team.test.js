// The console for a team: people, hits, and every screen at a desk's width and a phone's.
// With ACOR_SCREENSHOTS=FOLDER, a picture of each screen is saved there.
import { expect, test } from 'vitest';
import { scratchFolder } from '../cli/run-acor.js';
import { inBrowser, newestOf, onRedis } from '../console/consoles.js';
import { eventually } from '../console/moderator.js';
import { launchChromium } from '../support/chromium.js';

const folder = scratchFolder();
const visit = inBrowser(launchChromium);
const { list, serve } = onRedis();
const TOKENS = { Dana: 'a-token-for-the-editor', Kim: 'a-token-for-the-viewer' };
const PEOPLE = [
  { name: 'Dana', token: TOKENS.Dana, role: 'publish', dictionaries: ['banned'] },
  { name: 'Kim', token: TOKENS.Kim, role: 'view' },
];

test('each person has their own role, dictionaries and name in the history, and can sign out', async () => {
  const dictionary = await list(['spam']);
  await list(['secret'], { name: 'other' });
  const dana = await visit(
    (await serve('--people', folder.write('people.json', JSON.stringify(PEOPLE)))).http,
  );
  const signIn = (name) =>
    dana
      .field('Token')
      .fill(TOKENS[name])
      .then(() => dana.press('Sign in'));
  const dictionaries = () => dana.field('Dictionary').locator('option').allTextContents();
  await signIn('Dana');
  await dana.add('scam');
  expect(await dictionaries()).toEqual(['banned']);
  await dana.go('Draft');
  await dana.sees('The history will name you as Dana');
  await dana.fill({ Message: 'Signed' });
  await dana.press('Publish');
  await dana.sees('The live list has 2 entries');
  expect(await newestOf(dictionary)).toMatchObject({ author: 'Dana', message: 'Signed' });

  await dana.add('unpublished');
  await dana.press('Sign out');
  await dana.press('Sign out and keep the draft');
  await signIn('Kim');
  await eventually(dana.rows).toEqual(['scam', 'spam']);
  expect(await dictionaries()).toEqual(['banned', 'other']);
  await dana.go('Policy');
  await dana.sees('What is done about a match');
  expect(await dana.page.getByRole('button').allInnerTexts()).toEqual(['Sign out']);
  await dana.press('Sign out');
  await dana.field('Token').waitFor();
  expect(
    JSON.stringify(await dana.page.evaluate(() => [{ ...sessionStorage }, { ...localStorage }])),
  ).not.toContain('a-token');
});

test('behind a proxy that names the person, no token is asked for', async () => {
  await list(['spam']);
  const people = folder.write('names.json', JSON.stringify([{ name: 'Dana', role: 'publish' }]));
  const { http } = await serve('--people', people, '--user-header', 'x-user', '--sign-out-url', '/out');
  const dana = await visit(`${http}/style.css`);
  await dana.page.context().setExtraHTTPHeaders({ 'x-user': 'Dana' });
  await dana.page.goto(http);
  await eventually(dana.rows).toEqual(['spam EditRemove']);
  await dana.press('Sign out');
  await dana.page.waitForURL('**/out');
});

test('hits show the commonest entries, those that never match, and what a trial rule would have done', async () => {
  const quiet = Array.from({ length: 60 }, (_, i) => `quiet${i + 10}`);
  const policy = { rules: [{ name: 'trial', when: { tag: 'new' }, action: 'log' }] };
  const entries = [...quiet, 'spam', { pattern: 'sc[a4]m', data: { tag: 'new' } }];
  const reader = await list(entries, { policy, reportHits: true });
  const dana = await visit((await serve()).link);
  await dana.go('Hits');
  await dana.sees('No hits were reported');
  await reader.refresh();
  for (const message of ['spam spam', 'spam sc4m', 'scam']) reader.check(message);
  await reader.close();
  await dana.press('Refresh');
  const listed = (name) => dana.texts(dana.page.getByRole('region', { name }).getByRole('listitem'));
  await eventually(() => listed('Commonest')).toEqual(['spam 3', 'sc[a4]m Pattern tag: new 2']);
  expect(await dana.texts(dana.page.locator('.chart .figure'))).toHaveLength(7);
  await dana.sees('The busiest day had');
  await dana.sees('60 entries never matched');
  await dana.press('Next');
  await eventually(() => listed('Never matched')).toEqual(quiet.slice(50));
  await dana.press('2 matches of rule trial');
  await dana.sees('it would have masked, held or blocked the messages with these 2 matches');
  expect(await listed('Commonest')).toHaveLength(1);
});

test('a rule is added and published by keyboard alone', async () => {
  const dictionary = await list([{ keyword: 'spam', data: { kind: 'mild' } }]);
  const dana = await visit((await serve()).link);
  const { keyboard } = dana.page;
  const use = async (role, name, keys = '\n') => {
    const control = dana.page.getByRole(role, { name });
    while (!(await control.evaluate((one) => one === document.activeElement))) await keyboard.press('Tab');
    for (const key of keys) await keyboard.press({ '\t': 'Tab', '\n': 'Enter' }[key] ?? key);
  };
  await use('link', /^Policy/);
  await use('button', 'Add a rule');
  await use('textbox', /^Name/, 'mild\tMask\tkind\t\tmild\n');
  await dana.sees('Marked rows');
  expect(await dana.page.evaluate(() => document.activeElement.textContent)).toBe('Add a rule');
  await use('link', /^Draft/);
  await use('textbox', 'Your name', 'Dana\tBy keyboard\n');
  await dana.sees('The live list has');
  await dictionary.refresh();
  expect(dictionary.check('spam').action).toBe('mask');
});

test.for([1200, 360])(
  'markup stays text, and no screen has a barrier at a width of %i',
  { timeout: 120_000 },
  async (width) => {
    const markup = '<img src=x onerror=alert(1)>';
    const rules = [
      {
        name: markup,
        when: { level: { atLeast: 2 } },
        context: { channel: { not: markup } },
        action: 'mask',
        replacement: markup,
      },
      { name: 'trial', when: { level: 1 }, action: 'log', until: '2999-01-01', allow: ['not other'] },
    ];
    const entries = [
      { keyword: markup, except: [`${markup}!`], data: { level: 2, [markup]: 'x'.repeat(3000) } },
      { pattern: 'free\\s+(nitro|robux)', near: { any: ['click'] } },
    ];
    const reader = await list(entries, {
      name: markup,
      policy: { folds: ['spelling'], rules },
      reportHits: true,
    });
    await reader.update(
      { add: [{ keyword: 'other', data: { level: 1 } }] },
      { author: markup, message: markup },
    );
    await reader.refresh();
    reader.check(`other other ${markup}`);
    await reader.close();
    const dana = await visit((await serve()).link);
    await dana.page.setViewportSize({ width, height: 800 });
    await dana.press('Remove other');
    const steps = [
      ['Entries'],
      [
        'Entries',
        () => dana.press('Edit free\\s+(nitro|robux)'),
        () => dana.fill({ Examples: `click free nitro\n${markup}` }),
      ],
      [
        'Entries',
        () => dana.press('Add a pattern'),
        () => dana.fill({ Pattern: `${markup}(a` }),
        () => dana.page.waitForSelector('.fault'),
      ],
      ['Policy', () => dana.press('Remove rule trial'), () => dana.sees('Restore')],
      ['Policy', () => dana.press(`Edit rule ${markup}`)],
      ['Policy', () => dana.press('Edit Spellings and disguises')],
      [
        'Import',
        () => dana.fill({ 'Type or paste a list': `term,note\n${markup},${markup}` }),
        () => dana.page.getByText('How to read it').click(),
      ],
      ['Try', () => dana.masked(`${markup} ${markup}! free robux`)],
      ['Draft', () => dana.fill({ 'Sample messages': `other ${markup}` }), () => dana.sees('It changes 1')],
      ['Hits', () => dana.fill({ Period: 'The last 30 days' })],
      ['History', () => dana.page.locator('summary').first().click()],
      ['History', () => dana.press('Roll back to this version 1'), () => dana.sees('This removes 3 of 3')],
      ['History', () => dana.press('Undo only this version 3')],
      ['Take it away', () => dana.press('Copy the code'), () => dana.sees(/Copied|is selected/)],
    ];
    for (const [i, [screen, ...actions]] of steps.entries()) {
      await dana.page.keyboard.press('Escape');
      await dana.go(screen);
      for (const action of actions) await action();
      await dana.page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
      const path = process.env.ACOR_SCREENSHOTS && `${process.env.ACOR_SCREENSHOTS}/${width}-${i + 10}.png`;
      if (path) await dana.page.screenshot({ path, fullPage: true });
      expect.soft(await dana.barriers(), `${screen}, step ${i}`).toEqual([]);
      expect(await dana.page.locator('img').count()).toBe(0);
    }
  },
);
