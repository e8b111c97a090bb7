import { appendFile, copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium, openPage } from '../support/chromium.js';
import { ROOT, run, usePackedPackage } from '../support/packed.js';
import { startStaticHost } from '../support/static-host.js';
import { waitUntil } from '../support/wait.js';
import { hostedFolder } from './scratch.js';

const packed = usePackedPackage();
let browser;
let project;
beforeAll(async () => {
  browser = await launchChromium();
  project = await packed.copy('examples/browser');
  const { dependencies } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  await packed.unpackInto(project, ['esbuild', ...Object.keys(dependencies)]);
  await run(project, ['npm', 'run', 'build']);
});
afterAll(() => browser.close());

describe('examples/browser', () => {
  /** A Web Worker takes its policy from its own response, so the page's is sent as a header too. */
  async function serve() {
    const html = await readFile(join(project, 'public/index.html'), 'utf8');
    const policy = /content="(default-src 'none';[^"]+)"/.exec(html)[1];
    const host = await startStaticHost(join(project, 'public'), { 'content-security-policy': policy });
    onTestFinished(() => host.stop());
    return host;
  }

  const masks = (page, text, masked) =>
    waitUntil(async () => {
      await page.fill('#text', text);
      return (await page.textContent('#masked')) === masked;
    }, masked);

  test('filters as you type, on the page and in a Web Worker, and follows a publication', async () => {
    const { page, problems } = await openPage(browser, (await serve()).url);
    await page.click('#text');
    await page.keyboard.type('<b>FREE money</b>');
    expect(await page.innerHTML('#marked')).toBe('&lt;b&gt;<mark>FREE money</mark>&lt;/b&gt;');
    await masks(page, '<i>스팸 and eggs', '<i>** and eggs');

    await appendFile(join(project, 'words.txt'), 'eggs\n');
    await run(project, ['npm', 'run', 'build:words']);
    await masks(page, '<i>스팸 and eggs', '<i>** and ****');
    expect(problems).toEqual([]);
  });

  test('takes no text while the list is missing', async () => {
    const host = await serve();
    host.intercept = (request, response) => request.url === '/words.acor' && response.end('<!doctype html>');
    const { page } = await openPage(browser, host.url);
    await waitUntil(async () => (await page.textContent('#problem')).includes('is an HTML page'));
    expect(await page.isDisabled('#text')).toBe(true);
  });
});

test('a page without a bundler follows a folder on another origin, and starts again without network', async () => {
  const site = await hostedFolder();
  await writeFile(join(site.folder, 'index.html'), '<!doctype html>');
  await copyFile(join(project, 'node_modules/acor-wasm/dist/standalone.js'), join(site.folder, 'acor.js'));
  const cdn = await hostedFolder({ 'access-control-allow-origin': '*', 'cache-control': 'max-age=3600' });
  const { page } = await openPage(browser, site.host.url);
  // As text, or the test runner would rewrite the import.
  const importLibrary = () =>
    page.evaluate("import('/acor.js').then((library) => { globalThis.acor = library; })");
  const visit = () =>
    page.evaluate(async (url) => {
      const { openDictionary, publishedStore, webCache } = globalThis.acor;
      const dictionary = await openDictionary({ store: publishedStore(url), cache: webCache() });
      const found = dictionary.find('old new');
      await dictionary.close();
      const entries = (await (await caches.open('acor')).keys()).length;
      return { found, entries, error: dictionary.status().lastError?.code };
    }, cdn.host.url);

  await importLibrary();
  await cdn.publish(['old']);
  expect(await visit()).toEqual({ found: ['old'], entries: 2 });
  cdn.host.requests.length = 0;
  await visit();
  expect(cdn.host.requests).toEqual([{ method: 'GET', path: '/acor.json', status: 304 }]);
  await cdn.publish(['new']);
  expect(await visit()).toEqual({ found: ['new'], entries: 2 });

  await page.reload();
  await importLibrary();
  await page.context().setOffline(true);
  expect(await visit()).toEqual({ found: ['new'], entries: 2, error: 'UNAVAILABLE' });
});

test('a 404 that the host marked immutable does not keep a page from the file', async () => {
  const { folder, host, publish } = await hostedFolder();
  await writeFile(join(folder, 'index.html'), '<!doctype html>');
  await copyFile(join(project, 'node_modules/acor-wasm/dist/standalone.js'), join(folder, 'acor.js'));
  const { file } = await publish(['spam']);
  const { page } = await openPage(browser, host.url);
  const visit = () =>
    page.evaluate(`import('/acor.js')
      .then((acor) => acor.openDictionary({ store: acor.publishedStore('/'), pollIntervalMs: 0 }))
      .then(({ size }) => size, ({ code }) => code)`);
  const headers = { 'cache-control': 'public, max-age=31536000, immutable' };
  host.intercept = (request, response) =>
    request.url.endsWith(file) && response.writeHead(404, headers).end();
  expect(await visit()).toBe('NOT_FOUND');
  host.intercept = undefined;
  expect(await visit()).toBe(1);
});

test('20,000 small matchers are alive at once in a page, with folds', async () => {
  const { folder, host } = await hostedFolder();
  await writeFile(join(folder, 'index.html'), '<!doctype html>');
  await copyFile(join(project, 'node_modules/acor-wasm/dist/standalone.js'), join(folder, 'acor.js'));
  const { page } = await openPage(browser, host.url);
  const right = await page.evaluate(`import('/acor.js').then(async (acor) => {
    const filters = [];
    for (let tenant = 0; tenant < 20000; tenant++) {
      const keywords = Array.from({ length: 20 }, (_, i) => 'café ' + tenant + '-' + i + ';');
      filters.push(await acor.withFolds(acor.createMatcherSync(keywords), [acor.foldAccents]));
    }
    return filters.filter((filter, tenant) => filter.count('cafe ' + tenant + '-7; cafe 20000-7;') === 1).length;
  })`);
  expect(right).toBe(20_000);
});
