// The two ways to run the console in a test file: `acor console` on real Redis, and the static page.
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { startAcor } from '../cli/run-acor.js';
import { openPage } from '../support/chromium.js';
import { startRedis } from '../support/redis-server.js';
import { startStaticHost } from '../support/static-host.js';
import { moderator } from './moderator.js';

/** Gives `visit(url)`, which opens a browser profile of its own, and fails the test on any error in the page. */
export function inBrowser(launch) {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());
  return async (url) => {
    const { page, problems } = await openPage(browser, url);
    onTestFinished(async ({ task }) => {
      if (task.result.state === 'fail')
        console.log(`The page showed: ${JSON.stringify(await page.innerText('body'))}`);
      await page.context().close();
      // The browser logs every refused request, and some tests ask for one.
      expect(problems.filter((problem) => !problem.startsWith('Failed to load resource'))).toEqual([]);
    });
    return moderator(page);
  };
}

export function onStaticHost() {
  const site = {};
  beforeAll(async () => {
    site.host = await startStaticHost('dist/console');
    site.url = site.host.url;
  });
  afterAll(() => site.host.stop());
  return site;
}

export function onRedis(options) {
  const site = {
    /** A dictionary whose second version holds these entries. */
    async list(add, { name = 'banned', policy, ...rest } = {}) {
      const dictionary = await openDictionary({ store: site.store, name, ...rest });
      onTestFinished(() => dictionary.close());
      await dictionary.update({ add, policy }, { author: 'Lee', message: 'The first list' });
      return dictionary;
    },
    async serve(...args) {
      const running = startAcor(['console', '--http', '0', '--addr', site.redis.address, ...args]);
      return { running, ...JSON.parse(await running.line(0)) };
    },
  };
  beforeAll(async () => {
    site.redis = await startRedis(options);
    site.store = ioredisStore(site.redis.connect());
  });
  afterEach(() => site.redis.admin.flushall());
  afterAll(() => site.redis.stop());
  return site;
}

export async function entriesOf(dictionary) {
  await dictionary.refresh();
  return [...dictionary.matcher.entries()].sort((a, b) => (a.keyword < b.keyword ? -1 : 1));
}

export async function newestOf(dictionary) {
  return (await dictionary.history().next()).value;
}
