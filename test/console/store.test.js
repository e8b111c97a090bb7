// `acor console` on real Redis, in a real browser.
import { writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadMatcher, openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { readList } from '../../dist/lists.js';
import { acor, failure, scratchFolder, startAcor } from '../cli/run-acor.js';
import { launchChromium, openPage } from '../support/chromium.js';
import { startRedis } from '../support/redis-server.js';
import { eventually, moderator } from './moderator.js';

const folder = scratchFolder();
let redis;
let store;
let browser;
beforeAll(async () => {
  [redis, browser] = await Promise.all([startRedis(), launchChromium()]);
  store = ioredisStore(redis.connect());
});
afterEach(() => redis.admin.flushall());
afterAll(() => Promise.all([browser?.close(), redis.stop()]));

async function list(add, name = 'banned') {
  const dictionary = await openDictionary({ store, name });
  onTestFinished(() => dictionary.close());
  await dictionary.update({ add }, { author: 'Lee', message: 'The first list' });
  return dictionary;
}

async function serve(...args) {
  const running = startAcor(['console', '--http', '0', '--addr', redis.address, ...args]);
  return { running, ...JSON.parse(await running.line(0)) };
}

async function visit(url) {
  const { page, problems } = await openPage(browser, url);
  onTestFinished(async () => {
    await page.context().close();
    // The browser logs every refused request, and some tests ask for one.
    expect(problems.filter((problem) => !problem.startsWith('Failed to load resource'))).toEqual([]);
  });
  return moderator(page);
}

const entriesOf = async (dictionary) => {
  await dictionary.refresh();
  return [...dictionary.matcher.entries()].sort((a, b) => (a.keyword < b.keyword ? -1 : 1));
};
const newestOf = async (dictionary) => (await dictionary.history().next()).value;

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
  await dana.sees('Newly flagged: 2 of 5 messages');
  await dana.sees('Newly let through: 1 of 5 messages');
  expect(await dana.page.getByRole('region', { name: 'Newly let through' }).innerText()).toContain(
    'more spam',
  );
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
  await dana.press('Roll back to version 2');
  await dana.page.getByRole('dialog').getByText('1 added, 1 changed, 1 removed').waitFor();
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
  await dana.press('Keep mine: one');
  await dana.press('Keep theirs: two');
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
  await eventually(async () => (await dana.rows())[0]).toContain('theirs');
  await dana.press('Save to draft');
  await dana.go('Draft');
  await dana.sees('Someone else has published another change to 1 keyword');
});

test('a large shrink needs a confirmation, and a plain list keeps the rules that its keywords have', async () => {
  const kept = { keyword: 'word0', wholeWord: true };
  const dictionary = await list([kept, ...Array.from({ length: 119 }, (_, i) => `word${i + 1}`)]);
  const dana = await visit((await serve()).link);
  await dana.field('Search keywords, rules and data').fill('WORD11');
  await dana.sees('11 keywords');
  await dana.field('Search keywords, rules and data').fill('');
  await dana.sees('120 keywords');
  await dana.page.getByRole('spinbutton').fill('3');
  await eventually(async () => (await dana.rows()).length).toBe(20);

  await dana.go('Import');
  await dana.field('Type or paste a list').fill('Word0\nnew');
  await dana.press('Replace the whole list in the draft');
  await dana.go('Draft');
  await dana.sees('This removes 119 of 120 keywords');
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
    { keyword: '=cmd', data: { note: 'a,b' } },
    { keyword: 'spam', except: ['spam folder'] },
  ];
  await list(entries, 'a "list"/</script>');
  const dana = await visit((await serve()).link);
  await dana.go('Try');
  await dana.field('Digits and symbols for letters').check();
  await dana.field('Look-alike letters').check();
  await dana.field('Allowed phrases').fill('no "spam"');
  await dana.field('Mask').fill('❤️');
  const text = '$p4m, sp4m folder, no "sp4m"';
  const masked = await dana.masked(text);
  expect(masked).toBe('❤️❤️❤️❤️, sp4m folder, no "sp4m"');

  await dana.go('Take it away');
  for (const [button, name] of [
    ['Spreadsheet (CSV)', 'a.csv'],
    ['JSON', 'a.json'],
  ]) {
    expect((await readList(await dana.download(button), { name, entries: true })).entries).toEqual(entries);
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
    writeFileSync(binary, `${resolved}console.log(moderate(process.argv[2]).text);process.exit();`);
    const env = { ACOR_URL: `redis://${redis.address}` };
    expect(await acor([text], { binary, cwd: folder.path, env })).toEqual({
      code: 0,
      stdout: `${masked}\n`,
      stderr: '',
    });
  }
});

test('markup stays text, and no screen has a barrier at a phone’s width', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const dictionary = await list(
    [{ keyword: markup, except: [`${markup}!`], data: { [markup]: 'x'.repeat(300) } }],
    markup,
  );
  await dictionary.update({ add: ['other'] }, { author: markup, message: markup });
  const dana = await visit((await serve()).link);
  await dana.page.setViewportSize({ width: 360, height: 700 });
  await dana.press('Remove other');
  const steps = {
    Import: () =>
      dana
        .field('Type or paste a list')
        .fill(`term,note\n${markup},${markup}`)
        .then(() => dana.page.getByText('How to read it').click()),
    Try: () => dana.masked(`${markup} ${markup}!`),
    Draft: () =>
      dana
        .field('Sample messages')
        .fill(`other ${markup.slice(1)}`)
        .then(() => dana.sees('through: 1')),
    History: () => dana.press('Roll back to version 1').then(() => dana.sees('This removes 2 of 2')),
    'Take it away': () => dana.sees('Snapshot file'),
    Entries: () => dana.press(`Edit ${markup}`),
  };
  for (const [screen, step] of Object.entries(steps)) {
    await dana.page.keyboard.press('Escape');
    await dana.go(screen);
    await step();
    await eventually(() => dana.barriers(), screen).toEqual([]);
    expect(await dana.page.locator('img').count()).toBe(0);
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
  const { http, link } = await serve('--read-only');
  const dana = await visit(link);
  await eventually(dana.rows).toEqual(['spam']);
  expect(dana.page.url()).not.toContain('token');
  await dana.go('History');
  await dana.sees('The first list');
  expect(await dana.page.getByText(/^(Draft|Import|New dictionary|Roll back to this)$/).count()).toBe(0);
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
  await dana.field('Token').fill(again.link.split('=')[1]);
  await dana.press('Sign in');
  await dana.press('Publish');
  await dana.sees('The live list has 1 keyword');
});

test('with no Redis it serves a sample and says that it is not kept; a port in use is one line', async () => {
  const env = { ACOR_URL: '' };
  const running = startAcor(['console', '--http', '0'], { env });
  const { link, http } = JSON.parse(await running.line(0));
  const dana = await visit(link);
  await dana.sees('not kept when the console stops');
  await dana.sees('gift card');
  expect(running.stderr).toMatch(/sample in memory/);
  expect(await acor(['console', '--http', new URL(http).port], { env })).toEqual(
    failure(1, /acor: .*address already in use.*\n$/),
  );
});
