// The console while Redis, the network or the dictionary goes away and comes back.
import { expect, test } from 'vitest';
import { deleteDictionary } from '../../dist/index.js';
import { entriesOf, inBrowser, newestOf, onRedis } from '../console/consoles.js';
import { eventually } from '../console/moderator.js';
import { launchChromium } from '../support/chromium.js';

const visit = inBrowser(launchChromium);
const site = onRedis({ persist: true });
const { list, serve } = site;

test('a publish without Redis is reported in plain words on any screen, and the message goes with the outage', async () => {
  const dictionary = await list(['one']);
  const dana = await visit((await serve()).link);
  await dana.add('two');
  await dana.go('Draft');
  await dana.sign('Dana', 'Two');
  await site.redis.kill();
  await dana.press('Publish');
  await dana.go('History');
  await eventually(dana.alerts).toMatch(
    /store that holds the lists cannot be reached.*Publishing did not finish/,
  );
  expect(await dana.alerts()).not.toMatch(/ECONN|Redis|retries|127\.0/i);

  await site.redis.start();
  await dana.sees('The first list');
  await eventually(dana.alerts).toBe(
    'Publishing did not finish. The connection is back, so try again. Dismiss',
  );
  await dana.add('three');
  expect(await dana.alerts()).toBe('');
  await dana.publish();
  expect(await entriesOf(dictionary)).toHaveLength(3);
});

test('a page that is opened during an outage keeps its token, and opens by itself', async () => {
  await list(['one']);
  const { link } = await serve();
  await site.redis.kill();
  const dana = await visit(link);
  await eventually(dana.alerts).toMatch(/cannot be reached/);
  await dana.page.reload();
  await site.redis.start();
  await eventually(dana.rows).toEqual(['one EditRemove']);
  expect(await dana.alerts()).toBe('');
});

test('a publish whose reply is lost leaves the draft when the network is back, and is not made twice', async () => {
  const dictionary = await list(['one']);
  const dana = await visit((await serve()).link);
  await dana.add('two');
  await dana.go('Draft');
  await dana.sign('Dana', 'Two');
  const network = dana.page.context();
  await network.route('**/v1/**', async (route) => {
    if (route.request().url().endsWith('/update')) await route.fetch();
    await route.abort();
  });
  await dana.press('Publish');
  await eventually(dana.alerts).toMatch(/Publishing did not finish\. The server cannot be reached/);
  await dana.go('Entries');
  await eventually(dana.rows).toEqual(['two Added EditRemove', 'one EditRemove']);
  await dana.go('Try');
  expect(await dana.masked('one two')).toBe('*** ***');
  await dana.go('Entries');

  await dictionary.update({ add: [{ keyword: 'two', data: 'theirs' }] }, { message: 'Later' });
  await network.unrouteAll();
  await eventually(dana.rows).toEqual(['one EditRemove', 'two theirs EditRemove']);
  await eventually(dana.alerts).toBe('');
  expect(await newestOf(dictionary)).toMatchObject({ sequence: 4, message: 'Later' });
});

test('a dictionary that is deleted and created again opens, with the draft over it', async () => {
  const first = await list(['one', 'two', 'three']);
  const dana = await visit((await serve()).link);
  await dana.add('drafted');
  await first.close();
  await deleteDictionary({ store: site.store, name: 'banned' });
  await dana.seesSoon('It may have been deleted');
  await dana.press('New dictionary');
  await dana.fill({ Name: 'banned' });
  await dana.press('Create');
  await eventually(dana.rows).toEqual(['drafted Added EditRemove']);
  await dana.publish();
  await dana.sees('The live list has 1 entry');
  expect(await dana.alerts()).toBe('');
});
