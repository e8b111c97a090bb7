// The console as a static page, with no server behind it.
import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { acor, failure, scratchFolder, startAcor } from '../cli/run-acor.js';
import { IS_FIREFOX, launchChromium } from '../support/chromium.js';
import { writeStorage } from './browser-storage.js';
import { inBrowser, onStaticHost } from './consoles.js';
import { eventually, moderator } from './moderator.js';

const folder = scratchFolder();
const visit = inBrowser(launchChromium);
const site = onStaticHost();

test('published work, its history and the draft are kept over a reload, and shared by tabs', async () => {
  const dana = await visit(site.url);
  await dana.add('first');
  await dana.publish('Dana', 'Add one');
  await dana.go('History');
  await dana.press('Roll back to this version 2');
  await dana.sees('1 removed');
  await dana.field('Message').fill('Undo');
  await dana.press('Roll back');
  await dana.press('Undo only this version 4');
  await dana.page.getByRole('dialog').getByText('1 added').waitFor();
  await dana.field('Message').fill('Redo');
  await dana.press('Undo');
  await dana.sees('Version 5: Redo');
  const times = () => dana.page.locator('time').evaluateAll((all) => all.map((one) => one.dateTime));
  const before = await times();
  await dana.add('drafted');

  const other = moderator(await dana.page.context().newPage());
  await other.page.goto(site.url);
  await other.add('from the other tab');
  await other.sees('open in another tab too');
  await other.go('Try');
  await other.fill({ 'Text to try': 'theirs' });
  await dana.page.bringToFront();
  await dana.sees('from the other tab');
  await dana.go('Try');
  await dana.fill({ 'Text to try': 'mine' });
  await other.page.reload();
  expect(await other.masked()).toBe('theirs');
  await dana.page.reload();
  expect(await dana.masked()).toBe('mine');
  await dana.go('History');
  await dana.sees('Version 5: Redo');
  expect(await times()).toEqual(before);
  await dana.publish();
  await dana.sees('The live list has 17 entries');
  await other.page.bringToFront();
  await other.go('Draft');
  await other.sees('The live list has 17 entries');
  await other.page.close();
  await dana.page.getByText('open in another tab').waitFor({ state: 'detached' });
});

test('JSON, pasted CSV and other encodings are understood, or refused with a remedy', async () => {
  const dana = await visit(site.url);
  await dana.go('Import');
  await dana.drop('list.json', '[{"word":"alpha","level":2}]');
  await eventually(dana.preview).toEqual(['alpha level: 2']);
  await dana.press('Put away');

  await dana.field('Type or paste a list').fill('Name,Exact,Owner\nbeta,yes,lee\ngamma,no,kim\n');
  await eventually(dana.alerts).not.toBe('');
  expect(await dana.preview()).toEqual([]);
  await dana.page.getByText('How to read it').click();
  await dana.field('Format').selectOption('A table (CSV)');
  await dana.field('Column of keywords').selectOption('Name');
  await dana.field('Column “Exact”').selectOption('Whole words: yes or no');
  await dana.field('Column “Owner”').selectOption('Leave it out');
  await eventually(dana.preview).toEqual([expect.stringMatching(/^beta Whole words/), 'gamma Anywhere']);
  await dana.press('Add to the draft');
  await dana.sees('put 2 changes in the draft');

  await dana.drop('korean.txt', Buffer.from('b9abb7e10d0a', 'hex'));
  await eventually(dana.alerts).toMatch(/not utf-8/);
  await dana.field('Encoding').selectOption('Korean');
  await eventually(dana.preview).toEqual(['무료']);
});

test('a large paste keeps the focus and what was typed, and a file outlives its copy on disk', async () => {
  const dana = await visit(site.url);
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
  await dana.sees('The live list has 20,017 entries');
});

test('a form keeps what was typed over an error and a close, and takes text from an input method', async () => {
  const dana = await visit(site.url);
  await dana.press('Add a keyword');
  await dana.field('Keyword').fill('SPAM');
  await dana.press('Save to draft');
  await dana.sees('The list has this entry already');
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

test('a double click is one click, Restore keeps an edit, and a search finds what the table shows', async () => {
  const dana = await visit(site.url);
  await dana.importText('new one\nnew two\nnew three');
  await dana.go('Entries');
  await dana.page.getByRole('button', { name: 'Remove new one' }).dblclick({ delay: 100 });
  await dana.go('Draft');
  await dana.page.getByRole('button', { name: 'Undo new three' }).dblclick({ delay: 100 });
  await dana.go('Entries');
  await dana.press('Edit bet');
  await dana.fill({ 'Value 1': 'drafted value' });
  await dana.save();
  await dana.press('Remove bet');
  await dana.press('Restore bet');
  const bet = 'bet Changed Whole words No other spellings category: drafted value severity: 1 EditRemove';
  const searches = {
    'new t': ['new two Added EditRemove'],
    'no other SPELL': [bet],
    'category: drafted': [bet],
  };
  for (const [search, rows] of Object.entries(searches)) {
    await dana.fill({ 'Search entries, rules and data': search });
    await dana.settled();
    expect(await dana.rows()).toEqual(rows);
  }
});

test('a form that was left cannot overwrite an import, and typing during a save stays', async () => {
  const dana = await visit(site.url);
  await dana.press('Edit damn');
  await dana.fill({ Exceptions: 'old form' });
  await dana.page.keyboard.press('Escape');
  await dana.importText('term,severity\ndamn,2');
  await dana.go('Entries');
  await dana.press('Edit damn');
  await dana.sees('changed since you began');
  await dana.press('Start from that');
  await eventually(() => dana.field('Value 2').inputValue()).toBe('2');
  await dana.fill({ Exceptions: 'first' });
  await dana.field('Exceptions').evaluate((area) => {
    area.form.requestSubmit();
    area.value += '\nsecond';
    area.dispatchEvent(new Event('input'));
  });
  await dana.sees('Except in “first”');
  await dana.settled();
  await dana.save();
  await dana.sees('Except in “first”, “second”');
});

test('an import keeps the details that its file has no column for, and a plain list replaces no pattern', async () => {
  const dana = await visit(site.url);
  await dana.go('Import');
  const casino = 'Except in “casino royale” category: gambling severity';
  const files = [
    ['a.json', '[{"word":"casino"}]', [`casino ${casino}: 1`]],
    ['b.csv', 'Word\ncasino\n', [`casino ${casino}: 1`]],
    ['c.txt', '0.0.0.0 evil.example\n', ['evil.example Host names category: phishing severity: 3']],
    [
      'd.csv',
      'Blocked words;Updated today;\nTerm;SEVERITY\ncasino;2\nisis;2\n',
      [`casino ${casino}: 2`, 'ISIS Capitals as written category: extremism severity: 2'],
    ],
  ];
  for (const [name, content, rows] of files) {
    await dana.drop(name, content);
    await eventually(dana.preview, name).toEqual(rows);
    await dana.press('Put away');
  }
  await dana.fill({ 'Type or paste a list': 'casino*' });
  await dana.page.getByText('How to read it').click();
  await dana.fill({ 'Stars are wildcards': true });
  await eventually(dana.preview).toEqual([`casino Start of a word ${casino}: 1`]);
  await dana.press('Replace the whole list in the draft');
  await dana.go('Draft');
  await dana.sees('1 changed, 10 removed');
});

test('settings stay with their list and can be reset, and a file of another kind is named', async () => {
  const dana = await visit(site.url);
  await dana.go('Import');
  await dana.fill({ 'Type or paste a list': 'term,note\na,b' });
  await dana.page.getByText('How to read it').click();
  await dana.fill({ Format: 'JSON' });
  await eventually(dana.alerts).not.toBe('');
  await dana.press('Reset the settings');
  await eventually(dana.preview).toEqual(['a note: b']);
  await dana.fill({ Format: 'JSON', 'Type or paste a list': 'another' });
  await eventually(dana.preview).toEqual(['another']);
  expect(await dana.alerts()).toBe('');
  await dana.fill({ 'Type or paste a list': '' });

  const snapshot = await (await createMatcher(['a', 'b'])).toBytes();
  const files = [
    ['cut.acor', snapshot.slice(0, -9), /not a whole snapshot file/],
    ['picture.png', readFileSync('docs/console.png').subarray(0, 500), /PNG|image|picture/],
  ];
  for (const [name, content, message] of files) {
    await dana.drop(name, content);
    await eventually(dana.alerts).toMatch(message);
    await dana.press('Put away');
  }
});

test('`npm run playground` serves the page, and a port in use is one line', async () => {
  const playground = { binary: 'scripts/playground.js' };
  const [url] = /http:\S+/.exec(await startAcor(['--port', '0'], playground).line(0));
  await (await visit(url)).sees('Where to begin');
  expect(await acor(['--port', new URL(url).port], playground)).toEqual(
    failure(1, /^That port is in use.*\n$/),
  );
});

// write-fixture.js made the fixture, and shows what is in it.
test('dictionaries, history, the draft, forms, files and settings of 0.1.0 are all there', async () => {
  const dana = await visit(`${site.url}style.css`);
  await dana.page.evaluate(
    writeStorage,
    JSON.parse(readFileSync('test/fixtures/console-0.1.0.json', 'utf8')),
  );
  await dana.page.goto(site.url);
  const valueIn = (label) => dana.field(label).inputValue();

  expect([await valueIn('Keyword'), await valueIn('Where it is found')]).toEqual(['barb', 'Start of a word']);
  await dana.page.reload();
  await dana.save();
  expect(await valueIn('Search entries, rules and data')).toBe('a');
  await dana.press('Edit linus');
  await dana.save();
  await eventually(dana.rows).toEqual([
    'alan Added EditRemove',
    'barb Added Start of a word EditRemove',
    'ada Changed Except in “ada compliant” team: people EditRemove',
    'grace Removed team: people Restore',
    'linus Changed team: half typed EditRemove',
    'US Capitals as written team: geo EditRemove',
  ]);

  await dana.go('Import');
  await eventually(dana.preview).toEqual(['typed', 'edsger team: people']);
  await dana.go('Policy');
  await dana.press('Put them in the draft');
  await dana.sees('Marked rows are not live');
  await dana.go('Try');
  expect(await dana.masked()).toBe('[name] and [name]');
  expect(await dana.masked('alan key, canada')).toBe('alan key, canada');
  await dana.go('Draft');
  await dana.sees('2 added, 2 changed, 1 removed, 5 changes to the policy');
  await dana.sees('It changes 2 of 2 messages');
  await dana.press('Publish');
  await dana.sees('The live list has 5 entries');

  await dana.page.reload();
  await dana.go('History');
  const versions = () => dana.texts(dana.page.locator('.commits h2'));
  await eventually(versions).toEqual(['Version 3: Not yet sent Live', 'Version 2: First names', 'Version 1']);
  await dana.fill({ Dictionary: 'sample' });
  await eventually(versions).toEqual([
    'Version 4: Taken back Live Rollback',
    'Version 3: A mistake',
    'Version 2: A sample list to try things on',
    'Version 1',
  ]);
  await dana.go('Entries');
  await dana.sees('10 entries');
});
