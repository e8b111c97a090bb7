// What only HTTP has: bodies, methods, health routes and web pages.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { createHandler } from '../../dist/server.js';
import { launchChromium } from '../support/chromium.js';
import { serveHttp } from './clients.js';

const MIB = 1024 * 1024;

async function start(options) {
  const dictionary = await openDictionary({});
  onTestFinished(() => dictionary.close());
  await dictionary.update({ add: ['he'] });
  const server = await serveHttp({ dictionary, ...options });
  const post = (route, body) => fetch(`${server.address}/v1/versioned/${route}`, { method: 'POST', body });
  const add = (keyword, options) =>
    server.call('VersionedAdd', { expected_version: dictionary.version, keyword }, options);
  return { ...server, dictionary, post, add };
}

it('reads a body as Go does', async () => {
  const { post } = await start();
  for (const [body, matches] of [
    ['{"input":"he","unknown":[1]}\n', ['he']],
    ['{"Input":"he"}', ['he']],
    ['{"input":null}', []],
    ['null', []],
  ]) {
    expect(await (await post('find', body)).json()).toEqual({ matches });
  }
  for (const body of ['', '{', '{} {}', '[]', '"he"', '{"input":5}']) {
    const response = await post('find', body);
    expect([response.status, await response.json()], body).toEqual([400, { error: expect.any(String) }]);
  }
  for (const body of ['{"max_matches":1.5}', '{"max_matches":"1"}', '{"whole_word":1}']) {
    expect((await post('scan', body)).status, body).toBe(400);
  }
});

it('does not empty the dictionary for a replace with no list', async () => {
  const { call, dictionary } = await start();
  for (const keywords of [undefined, null, 'he', [1]]) {
    expect((await call('VersionedReplace', { expected_version: dictionary.version, keywords })).status).toBe(
      400,
    );
  }
  expect(dictionary.find('he')).toEqual(['he']);
});

it('answers 404 in plain text, and 405 with the method to use', async () => {
  const { address } = await start();
  const missing = await fetch(`${address}/v1/nothing`);
  expect([missing.status, missing.headers.get('content-type')]).toEqual([
    404,
    expect.stringMatching(/^text\/plain/),
  ]);
  for (const [path, method, allowed] of [
    ['/v1/versioned/add', 'GET', 'POST'],
    ['/v1/status', 'POST', 'GET'],
    ['/healthz', 'DELETE', 'GET'],
  ]) {
    const response = await fetch(address + path, { method });
    expect([response.status, response.headers.get('allow')]).toEqual([405, allowed]);
    expect(await response.json()).toHaveProperty('error');
  }
});

it('takes a body of exactly the limit, whole or in chunks', async () => {
  const { post, address } = await start();
  const body = '{"input":"he"}'.padEnd(MIB);
  expect((await post('find', body)).status).toBe(200);
  const chunked = await fetch(`${address}/v1/versioned/find`, {
    method: 'POST',
    body: new Blob([body]).stream(),
    duplex: 'half',
  });
  expect(await chunked.json()).toEqual({ matches: ['he'] });
});

it.each([
  ['declared', { 'content-length': MIB + 1 }, 1],
  ['chunked', {}, MIB + 1],
])('refuses a %s body above the limit before it ends', async (_, headers, sent) => {
  const { address } = await start();
  const upload = request(`${address}/v1/versioned/find`, { method: 'POST', headers }).on('error', () => {});
  upload.write(Buffer.alloc(sent, ' '));
  const [response] = await once(upload, 'response');
  upload.destroy();
  expect(response.statusCode).toBe(413);
});

it('answers health checks with no token, and 503 when degraded', async () => {
  const { address, dictionary } = await start({ token: 'secret' });
  const look = () =>
    Promise.all(['healthz', 'readyz'].map(async (path) => (await fetch(`${address}/${path}`)).status));
  expect(await look()).toEqual([200, 200]);
  expect((await fetch(`${address}/v1/status`)).headers.get('www-authenticate')).toBe('Bearer');
  const healthy = dictionary.status();
  dictionary.status = () => ({ ...healthy, lastError: new Error('a refresh failed') });
  expect(await look()).toEqual([503, 200]);
  await dictionary.close();
  expect(await look()).toEqual([503, 503]);
});

it("keeps an idle connection for longer than Google's load balancer does", async () => {
  const { post } = await start();
  expect((await post('find', '{}')).headers.get('keep-alive')).toBe('timeout=620');
});

it('answers 499 to a request that was cancelled', async () => {
  const { dictionary } = await start();
  const body = JSON.stringify({ expected_version: dictionary.version, keyword: 'new' });
  const init = { method: 'POST', body, signal: AbortSignal.abort() };
  const response = await createHandler({ dictionary, token: false })(
    new Request('http://acor.test/v1/versioned/add', init),
  );
  expect([response.status, dictionary.find('new')]).toEqual([499, []]);
});

describe('a request from a web page', () => {
  const from = (origin, token) => ({ headers: { origin }, token });

  it('cannot write without a token, even under the name of the server', async () => {
    const { add, address, dictionary } = await start({ allowedOrigins: ['https://app.example'] });
    for (const origin of ['https://other.example', 'null', address]) {
      expect((await add('new', from(origin))).status).toBe(403);
    }
    expect(dictionary.find('new')).toEqual([]);
    expect((await add('new', from('https://app.example'))).status).toBe(200);
  });

  it('writes with the token', async () => {
    const { add } = await start({ token: 'secret' });
    expect((await add('new', from('https://other.example', 'secret'))).status).toBe(200);
  });

  it('in Chromium, reads and writes from an allowed origin only', async () => {
    const pages = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await once(pages, 'listening');
    const [allowed, other] = ['127.0.0.1', 'localhost'].map(
      (host) => `http://${host}:${pages.address().port}`,
    );
    const { address, dictionary } = await start({ allowedOrigins: [allowed] });
    const browser = await launchChromium();
    onTestFinished(async () => {
      await browser.close();
      pages.close();
    });
    const page = await browser.newPage();
    const addFrom = async (origin, init) => {
      await page.goto(origin);
      const body = JSON.stringify({ expected_version: dictionary.version, keyword: 'new' });
      const args = [`${address}/v1/versioned/add`, { method: 'POST', body, ...init }];
      return page.evaluate(async ([url, options]) => (await fetch(url, options)).status, args);
    };
    await addFrom(other, { mode: 'no-cors', referrerPolicy: 'no-referrer' });
    expect(dictionary.find('new')).toEqual([]);
    expect(await addFrom(allowed, { headers: { 'content-type': 'application/json' } })).toBe(200);
    expect(dictionary.find('new')).toEqual(['new']);
  });
});

it('names a bad option', async () => {
  const { dictionary } = await start();
  expect(() => createHandler({})).toThrow(/exactly one of dictionary/);
  expect(() => createHandler({ dictionary, matcher: dictionary.matcher })).toThrow(/exactly one/);
  for (const [name, value] of [
    ['token', ''],
    ['token', 'two words'],
    ['maxBodyBytes', 0],
    ['timeoutMs', 2 ** 31],
    ['allowedOrigins', ['https://app.example/']],
    ['allowedOrigins', ['*']],
  ]) {
    expect(() => createHandler({ dictionary, [name]: value })).toThrow(name);
  }
});
