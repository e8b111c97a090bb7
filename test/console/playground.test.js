// The console as a static page, with no server behind it.
import { rmSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { acor, failure, scratchFolder, startAcor } from '../cli/run-acor.js';
import { IS_FIREFOX, launchChromium, openPage } from '../support/chromium.js';
import { eventually, moderator } from './moderator.js';

const PLAYGROUND = { binary: 'scripts/playground.js' };
const folder = scratchFolder();
let browser;
let url;
let dana;
let problems;

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  [url] = /http:\S+/.exec(await startAcor(['--port', '0'], PLAYGROUND).line(0));
  const opened = await openPage(browser, url);
  [dana, problems] = [moderator(opened.page), opened.problems];
});
afterEach(async () => {
  await dana.page.context().close();
  expect(problems).toEqual([]);
});

const preview = async () =>
  (await dana.page.locator('.preview > div').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim());

test('published work, its history and the draft are kept over a reload, and shared by tabs', async () => {
  await dana.add('first');
  await dana.publish('Dana', 'Add one');
  await dana.go('History');
  await dana.press('Roll back to version 2');
  await dana.sees('1 removed');
  await dana.field('Message').fill('Undo');
  await dana.press('Roll back');
  await dana.sees('Version 4: Undo');
  const times = () => dana.page.locator('time').evaluateAll((all) => all.map((one) => one.dateTime));
  const before = await times();
  await dana.add('drafted');

  const other = moderator(await dana.page.context().newPage());
  await other.page.goto(url);
  await other.add('from the other tab');
  await dana.page.bringToFront();
  await dana.page.reload();
  await dana.go('History');
  await dana.sees('Version 4: Undo');
  expect(await times()).toEqual(before);
  await dana.publish();
  await dana.sees('The live list has 12 keywords');
  await other.page.bringToFront();
  await other.go('Draft');
  await other.sees('The live list has 12 keywords');
});

test('it explains each match, and each keyword that was not flagged', async () => {
  await dana.add('god');
  await dana.go('Try');
  expect(await dana.masked('Good morning. 사기를 조심하세요')).toBe('Good morning. **를 조심하세요');
  await dana.page.getByRole('button', { name: 'Switch all on' }).last().click();
  await dana.page.getByRole('button', { name: 'Switch all on' }).click();
  await dana.field('Allowed phrases').fill('no gift card');
  await dana.masked('Good, ＄p4m, 詐騙, gift card | godly, Isis, b3t, casino royale, no gift card');
  const reasons = await dana.page
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => `${row.cells[0].textContent}: ${row.cells[2].textContent}`));
  expect(reasons).toEqual([
    'Good: Seen through: Repeated letters.',
    '＄p4m: Seen through: Wide and styled letters; Digits and symbols for letters.',
    '詐騙: Seen through: Traditional and simplified Chinese.',
    'gift card: As written.',
    'god: It is part of something longer, and the option is “Whole words”.',
    'Isis: Its capitals differ from the entry’s.',
    'b3t: It is spelled differently, and the entry allows no other spellings.',
    'casino: It is inside the exception “casino royale”.',
    'gift card: It is inside the allowed phrase “no gift card”.',
  ]);
  await dana.field('Include the draft').uncheck();
  expect(await dana.masked('god')).toBe('god');
});

test('any mask is used as it is typed, and results are marked stale while an option is wrong', async () => {
  await dana.go('Try');
  await dana.field('Mask').fill('[redacted]');
  expect(await dana.masked('no spam')).toBe('no [redacted]');
  await dana.field('Mask').fill('\ufe0f');
  await dana.masked('other text');
  expect(await dana.alerts()).toMatch(/out of date.*Enter a mask that can be seen/);
  expect(await dana.page.locator('.stale #masked').count()).toBe(1);

  await dana.go('Import');
  await dana.drop('list.txt', 'kept\n');
  await dana.press('Add to the draft');
  await dana.go('Try');
  await dana.field('Mask').fill('#');
  expect(await dana.masked('kept spam')).toBe('#### ####');
});

test('JSON, pasted CSV and other encodings are understood, or refused with a remedy', async () => {
  await dana.go('Import');
  await dana.drop('list.json', '[{"word":"alpha","level":2}]');
  await eventually(preview).toEqual(['alpha level: 2']);
  await dana.press('Put away');

  await dana.field('Type or paste a list').fill('Name,Exact,Owner\nbeta,yes,lee\ngamma,no,kim\n');
  await eventually(dana.alerts).not.toBe('');
  expect(await preview()).toEqual([]);
  await dana.page.getByText('How to read it').click();
  await dana.field('Format').selectOption('A table (CSV)');
  await dana.field('Column of keywords').selectOption('Name');
  await dana.field('Column “Exact”').selectOption('Whole words: yes or no');
  await dana.field('Column “Owner”').selectOption('Leave it out');
  await eventually(preview).toEqual([expect.stringMatching(/^beta Whole words/), 'gamma Anywhere']);
  await dana.press('Add to the draft');
  await dana.sees('put 2 changes in the draft');

  await dana.drop('korean.txt', Buffer.from('b9abb7e10d0a', 'hex'));
  await eventually(dana.alerts).toMatch(/not utf-8/);
  await dana.field('Encoding').selectOption('Korean');
  await eventually(preview).toEqual(['무료']);
});

test('a large paste keeps the focus and what was typed, and a file outlives its copy on disk', async () => {
  await dana.go('Import');
  await dana.field('Type or paste a list').fill('typed');
  await dana.paste('Type or paste a list', Array.from({ length: 20_000 }, (_, i) => `pasted${i}`).join('\n'));
  await dana.sees('pasted9');
  await dana.page.keyboard.type('\nmore');
  expect(await dana.field('Type or paste a list').inputValue()).toBe('typed\nmore');
  const path = folder.write('words.txt', 'from disk\n');
  await dana.page.setInputFiles('input[type=file]', path);
  await dana.sees('from disk');
  rmSync(path);

  await dana.page.reload();
  for (const name of ['words.txt', 'Pasted text', 'Typed list']) {
    await dana.page.getByRole('region', { name }).getByRole('button', { name: 'Add to the draft' }).click();
    await dana.sees(`of “${name}”`);
  }
  await dana.publish();
  await dana.sees('The live list has 20,013 keywords');
});

test('a form keeps what was typed over an error and a close, and takes text from an input method', async () => {
  await dana.press('Add a keyword');
  await dana.field('Keyword').fill('SPAM');
  await dana.press('Save to draft');
  await dana.sees('The list has this keyword already');
  await dana.page.keyboard.press('Escape');
  await dana.press('Add a keyword');
  expect(await dana.field('Keyword').inputValue()).toBe('SPAM');

  await dana.field('Keyword').fill('');
  // Only Chromium lets a test drive a composition. Firefox gets its result.
  if (!IS_FIREFOX) {
    const browserSession = await dana.page.context().newCDPSession(dana.page);
    for (const text of ['ㅅ', '스', '슾', '스패']) {
      await browserSession.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
    }
  }
  await dana.page.keyboard.insertText('스팸');
  await dana.press('Save to draft');
  await eventually(async () => (await dana.rows())[0]).toBe('스팸 Added EditRemove');
});

test('a port in use is one line', async () => {
  expect(await acor(['--port', new URL(url).port], PLAYGROUND)).toEqual(
    failure(1, /^That port is in use.*\n$/),
  );
});
