// Works in the static console of 0.1.0, and writes what its browser then holds to test/fixtures.
import { writeFileSync } from 'node:fs';
import { launchChromium, openPage } from '../support/chromium.js';
import { LAST_RELEASE, releasePath } from '../support/release.js';
import { startStaticHost } from '../support/static-host.js';
import { readStorage } from './browser-storage.js';

const host = await startStaticHost(releasePath('dist/console', LAST_RELEASE));
const browser = await launchChromium();
const { page } = await openPage(browser, host.url);
const field = (label) => page.getByLabel(label, { exact: true });
const press = (name) => page.getByRole('button', { name, exact: true }).click();
const go = (name) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();
const sees = (text) => page.getByText(text).first().waitFor();
const drop = (name, text) =>
  page.setInputFiles('input[type=file]', { name, mimeType: 'text/plain', buffer: Buffer.from(text) });

async function publishList(list, message) {
  await go('Import');
  await field('Type or paste a list').fill(list);
  await press('Add to the draft');
  await sees('in the draft.');
  await go('Draft');
  await field('Your name').fill('Dana');
  await field('Message').fill(message);
  await press('Publish');
  await sees('Published');
}

await publishList('mistake', 'A mistake');
await go('History');
await press('Roll back to version 2');
await sees('1 removed');
await field('Message').fill('Taken back');
await press('Roll back');
await sees('Version 4');
await press('New dictionary');
await field('Name').fill('names');
await press('Create');
await sees('The dictionary was created');
await publishList(
  'term,case_sensitive,team\nUS,yes,geo\nada,no,people\ngrace,no,people\nlinus,no,people',
  'First names',
);

await go('Entries');
await press('Remove grace');
await press('Edit ada');
await field('Exceptions').fill('ada compliant');
await press('Save to draft');
await press('Add a keyword');
await field('Keyword').fill('alan');
await press('Save to draft');
await press('Edit linus');
await field('Value 1').fill('half typed');
await page.keyboard.press('Escape');
await field('Search keywords, rules and data').fill('a');
await press('Add a keyword');
await field('Keyword').fill('barb');
await field('Where it is found').selectOption('Start of a word');
await page.evaluate(() => location.assign('#import'));
await field('Type or paste a list').fill('# a comment\ntyped');
await page.getByText('How to read it').click();
await field('Skip comments').check();
await drop('waiting.csv', 'term,team\nedsger,people\n');
await sees('edsger');
await go('Try');
await field('Text to try').fill('4da and alan');
await field('Digits and symbols for letters').check();
await field('Allowed phrases').fill('alan key');
await field('Mask').fill('[name]');
await go('Draft');
await field('Message').fill('Not yet sent');
await field('Sample messages').fill('hello grace');
await drop('messages.txt', 'hello alan\n');
await sees('1 of 2 messages');

const fixture = new URL('../fixtures/console-0.1.0.json', import.meta.url);
writeFileSync(fixture, `${JSON.stringify(await page.evaluate(readStorage))}\n`);
await Promise.all([browser.close(), host.stop()]);
