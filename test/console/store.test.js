// `acor console` on real Redis, in a real browser.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadMatcher } from '../../dist/index.js';
import { readList } from '../../dist/lists.js';
import { acor, failure, scratchFolder, startAcor } from '../cli/run-acor.js';
import { launchChromium } from '../support/chromium.js';
import { entriesOf, inBrowser, newestOf, onRedis } from './consoles.js';
import { eventually } from './moderator.js';

const folder = scratchFolder();
const visit = inBrowser(launchChromium);
const site = onRedis();
const { list, serve } = site;

test('edits gather in a draft that survives a reload, show their effect, and are published and undone', async () => {
  const first = [
    { keyword: 'casino', except: ['casino royale'], data: { severity: 1 } },
    { keyword: 'spam' },
  ];
  const dictionary = await list(first);
  const dana = await visit((await serve()).link);
  await dana.press('Edit casino');
  await dana.field('Exceptions').fill('');
  await dana.field('Value 1').fill('3');
  await dana.field('Name 2').fill('id');
  await dana.field('Value 2').fill('12345678901234567890');
  await dana.press('Save to draft');
  await dana.press('Remove spam');
  await dana.press('Add a keyword');
  await dana.field('Keyword').fill(' US ');
  await dana.field('Capitals as written').check();
  await dana.field('Where it is found').selectOption('Start of a word');
  await dana.page.reload();
  await dana.press('Save to draft');
  await dana.go('Draft');
  await dana.sees('1 added, 1 changed, 1 removed');
  expect(await entriesOf(dictionary)).toEqual(first);

  await dana.field('Sample messages').fill('the USA\njoin us\nspam, casino');
  await dana.drop('more.json', JSON.stringify(['more\nspam', 'Casino Royale']));
  await dana.sees('It changes 4 of 5 messages');
  await dana.sees('Treated more strictly: 2');
  await dana.sees('Masked differently: 1');
  expect(await dana.rows(dana.page.getByRole('region', { name: 'Treated more mildly' }))).toEqual([
    'more spam Block Because of “spam” (no rule of its own). Pass',
  ]);
  await dana.drop('old.txt', Buffer.from('spam', 'utf16le'));
  await eventually(dana.alerts).toMatch(/“old.txt” is not UTF-8.*out of date/);

  await dana.press('Publish');
  await dana.sees('Enter your name');
  await dana.publish('Dana', 'Tune the list');
  expect(await entriesOf(dictionary)).toEqual([
    { keyword: 'US', caseSensitive: true, wholeWord: 'prefix' },
    { keyword: 'casino', data: { id: '12345678901234567890', severity: 3 } },
  ]);
  expect(await newestOf(dictionary)).toMatchObject({ author: 'Dana', message: 'Tune the list', changed: 1 });

  await dana.go('History');
  await dana.sees('Version 3: Tune the list');
  await dana.press('Compare version 3');
  await dana.press('Compare version 1');
  await dana.page.getByRole('dialog', { name: 'From version 1 to version 3' }).getByText('2 added').waitFor();
  await dana.page.keyboard.press('Escape');
  await dana.press('Roll back to this version 2');
  await dana.page
    .getByRole('dialog')
    .getByRole('heading', { name: '1 added, 1 changed, 1 removed' })
    .waitFor();
  await dana.field('Message').fill('Too strict');
  await dana.press('Roll back');
  await dana.sees('Version 4: Too strict');
  expect(await entriesOf(dictionary)).toEqual(first);
});

test("neither's work is lost when someone else publishes meanwhile", async () => {
  const dictionary = await list(['one', 'two', 'three']);
  const dana = await visit((await serve()).link);
  for (const keyword of ['one', 'two']) {
    await dana.press(`Edit ${keyword}`);
    await dana.field('Value 1').fill('mine');
    await dana.press('Save to draft');
  }
  await dana.add('four');
  await dana.go('Draft');
  await dana.sign('Dana', 'Mine');
  await dictionary.update({
    add: ['five', ...['one', 'two'].map((keyword) => ({ keyword, data: 'theirs' }))],
  });
  await dana.press('Publish');
  await dana.sees('Nothing was published');
  await dana.press('Keep mine for one');
  await dana.press('Keep theirs for two');
  await dana.sees('1 added, 1 changed');
  await dictionary.update({ remove: ['three'] });
  await dana.publish();
  expect(await entriesOf(dictionary)).toEqual([
    { keyword: 'five' },
    { keyword: 'four' },
    { keyword: 'one', data: 'mine' },
    { keyword: 'two', data: 'theirs' },
  ]);

  await dana.go('Entries');
  await dana.press('Edit five');
  await dana.field('Value 1').fill('mine');
  await dictionary.update({ add: [{ keyword: 'five', data: 'theirs' }] });
  await dana.poll();
  await dana.sees('changed since you began');
  await dana.press('Save to draft');
  await dana.sees('Choose first');
  await dana.press('Keep what I typed');
  await dana.save();
  await eventually(async () => (await dana.rows())[0]).toBe('five Changed mine EditRemove');
});

test('drafted removals outlast another’s mistake and its rollback', async () => {
  const dictionary = await list(['one', 'two', 'three']);
  const good = dictionary.version;
  const dana = await visit((await serve()).link);
  await dana.press('Remove one');
  await dana.press('Remove two');
  await dana.go('Draft');
  await dana.sees('2 removed');
  await dictionary.update({ remove: ['one', 'two'] });
  await dana.seesSoon('2 of your edits are live already');
  await dictionary.rollback(good);
  await dana.seesSoon('2 removed');
  await dana.publish();
  expect(await entriesOf(dictionary)).toEqual([{ keyword: 'three' }]);
});

test('one version is undone and later work stays, and a rollback first lists that work', async () => {
  const dictionary = await list(['one']);
  const rules = [{ name: 'all', action: 'mask' }];
  await dictionary.update(
    { add: ['mistake', 'improved'], policy: { rules } },
    { author: 'Kim', message: 'Oops' },
  );
  const later = { add: ['later', { keyword: 'improved', data: 1 }], policy: { rules, wholeWord: 'auto' } };
  await dictionary.update(later, { author: 'Lee', message: 'Good work' });
  const dana = await visit((await serve()).link);
  await dana.go('History');
  await dana.press('Roll back to this version 2');
  await eventually(() =>
    dana.texts(dana.page.getByRole('region', { name: 'Later work' }).getByRole('listitem')),
  ).toEqual([
    expect.stringMatching(/^Version 4: Good work \(Lee, .*1 added, 1 changed, 1 change to the policy$/),
    expect.stringMatching(/^Version 3: Oops \(Kim, /),
  ]);
  await dana.press('Close');
  await dana.press('Undo only this version 3');
  await dana.page.getByRole('dialog').getByText('1 removed, 1 change to the policy').waitFor();
  expect(await dana.rows(dana.page.getByRole('region', { name: 'Left as it is' }))).toEqual([
    'Changed improved improved 1',
  ]);
  await dana.sign('Dana', 'Only that');
  await dana.press('Undo');
  await dana.sees('Version 5: Only that');
  expect((await entriesOf(dictionary)).map(({ keyword }) => keyword)).toEqual(['improved', 'later', 'one']);
  expect(dictionary.policy).toEqual({ wholeWord: 'auto' });
});

test('a large shrink needs a confirmation, and a plain list keeps the rules that its keywords have', async () => {
  const kept = { keyword: 'word0', wholeWord: true };
  const dictionary = await list([kept, ...Array.from({ length: 119 }, (_, i) => `word${i + 1}`)]);
  const dana = await visit((await serve()).link);
  await dana.field('Search entries, rules and data').fill('WORD11');
  await dana.sees('11 entries');
  await dana.field('Search entries, rules and data').fill('');
  await dana.sees('120 entries');
  await dana.page.getByRole('spinbutton').fill('3');
  await eventually(async () => (await dana.rows()).length).toBe(20);

  await dana.go('Import');
  await dana.field('Type or paste a list').fill('Word0\nnew');
  await dana.press('Replace the whole list in the draft');
  await dana.go('Draft');
  await dana.sees('This removes 119 of 120 entries');
  await dana.sign('Dana', 'Start again');
  await dana.press('Publish');
  await dana.sees('Confirm that you mean to remove them');
  expect(await entriesOf(dictionary)).toHaveLength(120);
  await dana.field('I mean to remove them').check();
  await dana.publish();
  expect(await entriesOf(dictionary)).toEqual([{ keyword: 'new' }, kept]);
});

test('the files and the code that are taken away give what the console shows', async () => {
  const entries = [
    { pattern: 'am\\b' },
    { keyword: '=cmd', data: { note: 'a,b' } },
    { keyword: 'spam', except: ['spam folder'] },
  ];
  const policy = {
    folds: ['leet'],
    rules: [{ name: 'kids', context: { channel: '</script>' }, action: 'block', replacement: '❤️' }],
    otherwise: 'mask',
  };
  await list(entries, { name: 'a "list"/</script>', policy });
  const dana = await visit((await serve()).link);
  await dana.go('Try');
  await dana.fill({ channel: '</script>' });
  const text = `$p4m, sp4m folder, ${'spam '.repeat(600)}`;
  const verdict = await dana.verdict(text);
  expect(verdict).toEqual({ action: 'block', text: `❤️, sp4m folder, ${'❤️ '.repeat(600)}` });

  await dana.go('Take it away');
  for (const [button, name] of [
    ['Spreadsheet (CSV)', 'a.csv'],
    ['JSON', 'a.json'],
  ]) {
    const read = await readList(await dana.download(button), { name, entries: true });
    expect(read).toMatchObject({ entries: expect.arrayContaining(entries), policy });
  }
  const snapshot = await dana.download('Snapshot file');
  expect([...(await loadMatcher(snapshot)).entries()]).toEqual(expect.arrayContaining(entries));
  folder.write('a-list-script-.acor', snapshot);
  for (const source of ['Redis, following each change', 'The snapshot file']) {
    await dana.field('Read the list from').selectOption(source);
    const code = await dana.page.textContent('pre');
    expect(code).not.toContain('</');
    const resolved = code
      .replace(
        /"acor-wasm(\/ioredis)?"/g,
        (_, path = '/index') => `"${new URL(`../../dist${path}.js`, import.meta.url)}"`,
      )
      .replace('"ioredis"', `"${new URL('../../node_modules/ioredis/built/index.js', import.meta.url)}"`);
    const binary = `${folder.path}/taken.mjs`;
    writeFileSync(binary, resolved);
    const env = { ACOR_URL: `redis://${site.redis.address}` };
    const { stdout, ...ending } = await acor([text], { binary, cwd: folder.path, env });
    expect(ending).toEqual({ code: 0, stderr: '' });
    expect(JSON.parse(stdout)).toMatchObject({ ...verdict, matches: { length: 1000 } });
  }
});

test('it needs its token even on loopback, and the page has a strict policy', async () => {
  await list(['spam']);
  const { http, link } = await serve('--token', 'secret');
  expect(link).toBeUndefined();
  expect((await fetch(`${http}/v1/dictionaries`, { method: 'POST' })).status).toBe(401);
  expect((await fetch(`${http}/dictionaries/banned/v1/status`)).status).toBe(401);
  expect((await fetch(http)).headers.get('content-security-policy')).toMatch(
    /^default-src 'none';.*frame-ancestors 'none'/,
  );
  const dana = await visit(http);
  await dana.field('Token').fill('wrong');
  await dana.press('Sign in');
  await dana.sees('That token is not accepted');
  await dana.field('Token').fill('secret');
  await dana.page.keyboard.press('Enter');
  await eventually(dana.rows).toEqual(['spam EditRemove']);
});

test('a read-only console offers no change, and its routes refuse one', async () => {
  await list(['spam']);
  const writable = await serve();
  const dana = await visit(writable.link);
  await dana.add('left over');
  writable.running.child.kill('SIGKILL');
  await writable.running.exited;
  const { http, link } = await serve('--read-only', '--http', new URL(writable.http).port);
  await dana.page.goto(link);
  await eventually(dana.rows).toEqual(['spam']);
  expect(dana.page.url()).not.toContain('token');
  await dana.go('History');
  await dana.sees('The first list');
  expect(
    await dana.page.getByText(/^(Draft|Import|New dictionary|Roll back to this|Undo only this)$/).count(),
  ).toBe(0);
  const headers = { authorization: `Bearer ${link.split('=')[1]}` };
  const request = { method: 'POST', headers, body: '{"add":["x"]}' };
  expect((await fetch(`${http}/dictionaries/banned/v1/versioned/update`, request)).status).toBe(403);
});

test('a first dictionary is created and filled by keyboard, and a draft outlives the server', async () => {
  const { link, http, running } = await serve();
  const dana = await visit(link);
  const { keyboard } = dana.page;
  const tabTo = async (name) => {
    const button = dana.page.getByRole('button', { name });
    while (!(await button.evaluate((one) => one === document.activeElement))) await keyboard.press('Tab');
    await keyboard.press('Enter');
    await dana.page.getByRole('dialog').waitFor();
  };
  await dana.sees('There is no dictionary here yet');
  await tabTo('New dictionary');
  await keyboard.type('names\n');
  await dana.sees('The list is empty');
  await tabTo('Add a keyword');
  await keyboard.type('ada\n');
  await eventually(dana.rows).toEqual(['ada Added EditRemove']);
  expect(await dana.page.evaluate(() => document.activeElement.textContent)).toBe('Add a keyword');

  running.child.kill();
  await running.exited;
  await dana.go('Draft');
  await dana.sign('Dana', 'First');
  await dana.press('Publish');
  await eventually(dana.alerts).toMatch(/cannot be reached\. What you see may be out of date/);
  const again = await serve('--http', new URL(http).port);
  await dana.poll();
  await dana.field('Token').fill(again.link.split('=')[1]);
  await dana.press('Sign in');
  await dana.press('Publish');
  await dana.sees('The live list has 1 entry');
});

test('with no Redis it serves a sample and says that it is not kept; a port in use is one line', async () => {
  const env = { ACOR_URL: '' };
  const running = startAcor(['console', '--http', '0'], { env });
  const { link, http } = JSON.parse(await running.line(0));
  const dana = await visit(link);
  await dana.sees('not kept when the console stops');
  await dana.sees('gift card');
  await dana.sees('free\\s+(nitro|robux)');
  await dana.go('Policy');
  await dana.sees('entries whose severity is at least 3');
  expect(running.stderr).toMatch(/sample in memory/);
  expect(await acor(['console', '--http', new URL(http).port], { env })).toEqual(
    failure(1, /acor: .*address already in use.*\n$/),
  );
});
