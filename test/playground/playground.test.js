import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';
import { launchChromium, openPage } from '../support/chromium.js';

let server;
let url;
let browser;
let page;
let problems;

beforeAll(async () => {
  server = spawn(process.execPath, ['playground/serve.js', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  server.kill();
});
beforeEach(async () => {
  ({ page, problems } = await openPage(browser, url));
});
afterEach(async () => {
  await page.context().close();
  expect(problems).toEqual([]);
});

const settled = () => page.waitForSelector('#results[aria-busy="false"]', { timeout: 50_000 });
const shown = (id) => settled().then(() => page.textContent(`#${id}`));
const marks = () => settled().then(() => page.locator('#highlights mark').allTextContents());
const open = (name, content) =>
  page.setInputFiles('#file', { name, mimeType: '', buffer: Buffer.from(content) });

async function enter(keywords, text) {
  await page.fill('#keywords', keywords);
  await page.fill('#text', text);
}

test('it opens on a working sample, with its figures', async () => {
  expect(await marks()).toContain('ｃａｓｉｎｏ');
  expect(await shown('match-count')).toBe('7');
  expect(await shown('masked')).toMatch(/^Get \*{10} at our \*{6} tonight/);
  for (const id of ['search-time', 'build-time']) expect(await shown(id)).toMatch(/^[\d.,]+ (µs|ms|s)$/);
  expect(await shown('memory')).toMatch(/^[\d.]+ MB$/);
  const offered = await page.$$eval('[name=fold]', (boxes) => boxes.map((box) => box.value));
  expect(offered).toEqual(ALL_FOLDS.map((fold) => fold.name));
});

test('each option changes the result', async () => {
  await enter('cat', 'Cat c4t cats tomcat');
  expect(await marks()).toEqual(['Cat', 'c4t']);
  await page.getByLabel('Digits and symbols').uncheck();
  expect(await marks()).toEqual(['Cat']);
  const masked = { '': '*** c4t ***s tom***', both: '*** c4t cats tomcat', suffix: '*** c4t cats tom***' };
  for (const [rule, expected] of Object.entries(masked)) {
    await page.getByLabel('Word boundary').selectOption(rule);
    expect(await shown('masked')).toBe(expected);
  }
  await page.getByLabel('Allowed phrases').fill('tomcat');
  await page.getByLabel('Mask').fill('*🙊');
  await page.getByLabel('Preset').selectOption('speed');
  expect(await shown('masked')).toBe('🙊🙊🙊 c4t cats tomcat');
  await page.getByLabel('Case-sensitive').check();
  expect(await marks()).toEqual([]);
});

test('markup in the text, a keyword or a file name stays text', async () => {
  const markup = '<img src=x onerror="document.title=1">';
  await page.fill('#text', `${markup} <script>alert(1)</script>`);
  await open(`${markup}.txt`, markup);
  expect(await marks()).toEqual([markup]);
  expect(await shown('masked')).toContain('<script>alert(1)</script>');
  expect(await shown('found')).toContain(markup);
  expect(await shown('list-name')).toBe(`${markup}.txt`);
  await open(`${markup}.csv`, 'a,b');
  expect(await shown('error')).toContain(markup);
  expect(await page.locator('main img, main script').count()).toBe(0);
});

test('a dropped list may have a byte order mark, CRLF and empty lines', async () => {
  await page.fill('#text', 'one two three');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['\ufeffOne\r\n\r\n  \r\nthree \r\n'], 'list.txt'));
    return transfer;
  });
  await page.dispatchEvent('#text', 'drop', { dataTransfer });
  expect(await marks()).toEqual(['one', 'three']);
  expect(await shown('keyword-count')).toBe('2');
});

test('a snapshot file brings its own case policy, whatever it is called', async () => {
  await page.fill('#text', 'Bad bad B4d');
  await open('download', await (await createMatcher(['Bad'], { caseSensitive: true })).toBytes());
  expect(await marks()).toEqual(['Bad', 'B4d']);
  const box = page.getByLabel('Case-sensitive');
  expect([await box.isChecked(), await box.isDisabled()]).toEqual([true, true]);
  await page.getByLabel('Preset').selectOption('memory-efficient');
  expect(await marks()).toEqual(['Bad', 'B4d']);
  await page.getByRole('button', { name: 'Remove' }).click();
  expect(await shown('keyword-count')).toBe('6');
  expect(await box.isDisabled()).toBe(false);
});

test('a file that cannot be read is named, and changes nothing', async () => {
  const snapshot = await (await createMatcher(['bad'])).toBytes();
  await open('good.txt', 'spam\nscam');
  const before = await marks();
  for (const [name, content, message] of [
    ['cut.acor', snapshot.subarray(0, 100), /snapshot/],
    ['wide.txt', Buffer.from('\ufeffbad', 'utf16le'), /Save it as UTF-8/],
    ['table.csv', 'word,level\nbad,1', /is a table/],
    ['cells.txt', 'ok\nbad\t1', /tab between them, on line 2/],
    ['list.txt', '["bad"]', /is JSON/],
  ]) {
    await open(name, content);
    expect(await shown('error')).toMatch(message);
    expect([await shown('list-name'), await marks()]).toEqual(['good.txt', before]);
  }
  await page.fill('#text', 'spam');
  expect(await shown('error')).toBe('');
});

test('with 500,000 pasted keywords, the page takes typing while they are built', async () => {
  await settled();
  const whileBuilding = await page.evaluate(async () => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', Array.from({ length: 500_000 }, (_, i) => `word${i}x`).join('\n'));
    // Firefox ignores the data given to a ClipboardEvent's constructor.
    const paste = Object.assign(new Event('paste', { cancelable: true }), { clipboardData });
    document.querySelector('#keywords').dispatchEvent(paste);
    let frames = 0;
    for (; frames < 3; frames++) await new Promise(requestAnimationFrame);
    return document.querySelector('#keyword-count').textContent;
  });
  expect(whileBuilding).toBe('6');
  await page.fill('#text', 'say word499999x');
  expect(await marks()).toEqual(['word499999x']);
  expect(await shown('keyword-count')).toBe('500,000');
  const buildTime = await shown('build-time');
  await page.fill('#text', 'w.o.r.d7x');
  expect([await marks(), await shown('build-time')]).toEqual([['w.o.r.d7x'], buildTime]);
});

test('random words can be added to the list, and taken away', async () => {
  await page.getByRole('button', { name: 'Add 500,000 words' }).click();
  expect(await shown('keyword-count')).toBe('500,006');
  expect(await marks()).toContain('s.c.a.m');
  await page.getByRole('button', { name: 'Remove' }).click();
  expect(await shown('keyword-count')).toBe('6');
});

test('a long text is counted in full and drawn in part', async () => {
  await enter('bad', 'bad ok '.repeat(8000));
  expect(await shown('match-count')).toBe('8,000');
  expect(await marks()).toHaveLength(1000);
  expect(await shown('masked')).toBe('*** ok '.repeat(1000));
  expect(await page.isVisible('#cut-note')).toBe(true);
});

test('every control can be reached and worked by keyboard', async () => {
  await settled();
  const controls = page.locator('form :is(input, textarea, select, button):visible');
  for (const control of await controls.all()) {
    await page.keyboard.press('Tab');
    expect(await control.evaluate((element) => element.matches(':focus-visible'))).toBe(true);
  }
  await page.getByLabel('Separators').press('Space');
  expect(await marks()).not.toContain('s.c.a.m');
  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a file' }).press('Enter');
  await (await choosing).setFiles({ name: 'list.txt', mimeType: '', buffer: Buffer.from('tonight') });
  expect(await marks()).toEqual(['tonight']);
  await page.getByRole('button', { name: 'Remove' }).press('Enter');
  expect(await page.evaluate(() => document.activeElement.id)).toBe('keywords');
});

test("nothing overflows a phone's width", async () => {
  await page.setViewportSize({ width: 320, height: 640 });
  const long = 'x'.repeat(300);
  await page.fill('#text', long);
  await open(`${long}.txt`, long);
  expect(await marks()).toEqual([long]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
});
