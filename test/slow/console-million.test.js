import { expect, onTestFinished, test } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { ioredisStore } from '../../dist/ioredis.js';
import { scratchFolder, startAcor } from '../cli/run-acor.js';
import { moderator } from '../console/moderator.js';
import { launchChromium, openPage } from '../support/chromium.js';
import { startRedis } from '../support/redis-server.js';

const SIZE = Number(process.env.ACOR_CONSOLE_ENTRIES ?? 1_000_000);
const SOUGHT = Math.floor(SIZE * 0.765432);
const folder = scratchFolder();
const keywordAt = (i) => `word${(i * 7919).toString(36)}x`;

test('a million entries are imported, published, searched, tried and edited', {
  timeout: 600_000,
}, async () => {
  const [redis, browser] = await Promise.all([startRedis(), launchChromium()]);
  onTestFinished(() => Promise.all([browser.close(), redis.stop()]));
  const dictionary = await openDictionary({
    store: ioredisStore(redis.connect()),
    shardCount: 16,
    load: false,
  });
  onTestFinished(() => dictionary.close());
  const { link } = JSON.parse(await startAcor(['console', '--http', '0', '--addr', redis.address]).line(0));
  const { page, problems } = await openPage(browser, link);
  page.setDefaultTimeout(180_000);
  const dana = moderator(page);
  const rows = Array.from({ length: SIZE }, (_, i) => `${keywordAt(i)},${i}\n`);

  await dana.go('Import');
  await page.setInputFiles('input[type=file]', folder.write('million.csv', `term,id\n${rows.join('')}`));
  await dana.sees('Its first rows');
  await dana.press('Add to the draft');
  await page.getByRole('progressbar').first().waitFor();
  await dana.sees(`put ${SIZE.toLocaleString('en')} changes in the draft`);
  await dana.publish();
  await page.reload();
  await dana.go('Entries');
  await dana.sees(`${SIZE.toLocaleString('en')} entries`);
  await dana.field('Search entries, rules and data').fill(keywordAt(SOUGHT));
  await dana.sees(`id: ${SOUGHT}`);
  await dana.press(`Remove ${keywordAt(SOUGHT)}`);
  await dana.sees('Restore');
  await dana.go('Try');
  expect(await dana.masked(`${keywordAt(SOUGHT)} ${keywordAt(0)}`)).toBe(`${keywordAt(SOUGHT)} ******`);
  await dana.go('Policy');
  await dana.press('Edit Spellings and disguises');
  await dana.field('Digits and symbols for letters').check();
  await dana.save();
  await dana.go('Try');
  expect(await dana.masked('w0rd0x')).toBe('******');
  await dana.publish();
  await dictionary.refresh();
  expect(dictionary.size).toBe(SIZE - 1);
  expect(problems).toEqual([]);
});
