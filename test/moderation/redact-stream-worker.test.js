// examples/redact-stream-worker in workerd, before an upstream that each test writes by hand.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitUntil } from '../support/wait.js';
import { startWorker } from '../support/workerd.js';

const upstream = createServer();
let worker;

beforeAll(async () => {
  await once(upstream.listen(0, '127.0.0.1'), 'listening');
  worker = await startWorker(new URL('../../examples/redact-stream-worker/src/index.js', import.meta.url), {
    bindings: { UPSTREAM_URL: `http://127.0.0.1:${upstream.address().port}/` },
  });
});
afterAll(async () => {
  await worker?.stop();
  upstream.closeAllConnections();
  upstream.close();
});

/** Calls the Worker. Gives its answer to come, and the request and reply of the upstream. */
async function call(init, contentType = 'text/plain; charset=utf-8') {
  const arrived = once(upstream, 'request');
  const answer = worker.fetch('/', init);
  const [request, reply] = await arrived;
  reply.setHeader('content-type', contentType);
  return { answer, request, reply };
}

/** Collects a body as it comes. */
function watch(response) {
  const body = { text: '' };
  body.done = (async () => {
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) body.text += piece;
  })();
  return body;
}

test('text goes on before the upstream has ended, and keywords are caught across chunks', async () => {
  const { answer, request, reply } = await call({ method: 'POST', body: 'a prompt' });
  expect(await text(request)).toBe('a prompt');
  reply.write('hello sec');
  const body = watch(await answer);
  await waitUntil(() => body.text === 'hello ');

  const chinese = Buffer.from('是青鸟计划');
  reply.write('ret project name, Ｂｌｕｅ-bird! ');
  reply.write(chinese.subarray(0, 8));
  await waitUntil(() => body.text === 'hello [redacted], [redacted]! 是');
  reply.write(chinese.subarray(8));
  reply.end(' at the Bluebird Cafe, secret');
  await body.done;
  expect(body.text).toBe('hello [redacted], [redacted]! 是[redacted] at the Bluebird Cafe, secret');
});

test("the upstream's length is not passed on", async () => {
  const { answer, reply } = await call();
  reply.end('Bluebird');
  expect(await (await answer).text()).toBe('[redacted]');
});

test('a client that leaves ends the request to the upstream', async () => {
  const leaving = new AbortController();
  const { answer, reply } = await call({ signal: leaving.signal });
  reply.write('hello ');
  await answer;
  leaving.abort();
  await waitUntil(() => {
    // The Worker learns that the client has gone when it next writes.
    reply.write('more ');
    return reply.destroyed;
  });
  expect(reply.writableEnded).toBe(false);
});

test.each([
  ['server-sent events', 'text/event-stream', 200],
  ['another encoding', 'text/plain; charset=utf-16', 200],
  ['an error', 'text/plain', 500],
])('%s from the upstream is not let through', async (_, contentType, status) => {
  const { answer, reply } = await call(undefined, contentType);
  reply.writeHead(status).end('Bluebird');
  expect((await answer).status).toBe(502);
  expect(await (await answer).text()).not.toContain('Bluebird');
});
