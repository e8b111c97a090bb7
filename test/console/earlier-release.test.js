// What the console of 0.1.0 kept in a browser opens whole. write-fixture.js made the fixture, and shows what is in it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { writeStorage } from './browser-storage.js';
import { inBrowser, onStaticHost } from './consoles.js';
import { eventually } from './moderator.js';

const visit = inBrowser(launchChromium);
const site = onStaticHost();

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
