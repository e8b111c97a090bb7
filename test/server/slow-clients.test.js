import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { waitUntil } from '../support/wait.js';
import { grpcFrame, serveGrpc, serveHttp } from './clients.js';
import { AMPLIFIED, expectServing, MIB, openSession, openSocket, post, serveCapped } from './stalled.js';

describe('a stalled client is cut off', () => {
  const options = async () => ({ matcher: await createMatcher(['y']), clientTimeoutMs: 200 });

  it('over HTTP, in its headers or its body', async () => {
    const { address } = await serveHttp(await options());
    const stalls = ['', 'POST /v1/versioned/find HTTP/1.1\r\nHo', post('find', '{"input":', 100)];
    const replies = await Promise.all(stalls.map((sent) => openSocket(address, sent).readAll()));
    for (const reply of replies) expect(reply).toMatch(/^HTTP\/1.1 408/);
  });

  it('over HTTP, when it reads no reply', async () => {
    const { address, listener } = await serveHttp(await options());
    // More than the kernel's buffers take.
    const { socket, readAll } = openSocket(
      address,
      post('replace-text', JSON.stringify(AMPLIFIED)).repeat(6),
    );
    await once(socket, 'readable');
    await listener.drain();
    socket.removeAllListeners('readable');
    expect((await readAll()).length).toBeLessThan(6 * 4_000_000);
  });

  it('over gRPC, in its request, its reply or its handshake, and the connection serves on', async () => {
    const { address } = await serveGrpc(await options());
    const start = openSession(address);
    const [upload, download] = [start('VersionedFind'), start('VersionedReplaceText')];
    upload.write(grpcFrame('VersionedFind', { input: 'some text' }).subarray(0, 8));
    download.end(grpcFrame('VersionedReplaceText', AMPLIFIED));
    await openSocket(address, '').readAll();
    await waitUntil(() => upload.closed && download.closed);
    expect([upload.rstCode, download.rstCode]).toEqual([11, 11]);
    const next = start('VersionedFind').end(grpcFrame('VersionedFind', { input: 'y' }));
    expect((await once(next.resume(), 'trailers'))[0]['grpc-status']).toBe('0');
  });
});

it('cuts off the oldest unread replies once they pass maxBufferedBytes', async () => {
  const { address } = await serveGrpc({ matcher: await createMatcher(['y']), maxBufferedBytes: 10 * MIB });
  const start = openSession(address);
  const calls = [];
  for (let i = 0; i < 4; i++) {
    calls.push(start('VersionedReplaceText').end(grpcFrame('VersionedReplaceText', AMPLIFIED)));
    await once(calls[i], 'response');
  }
  await waitUntil(() => calls[1].closed);
  expect(calls.map(({ closed }) => closed)).toEqual([true, true, false, false]);
  expect((await once(calls[2].resume(), 'trailers'))[0]['grpc-status']).toBe('0');
});

it('under a memory cap, refuses millions of matches, whatever limits the client sends', async () => {
  const server = await serveCapped();
  const limits = { max_matches: 2 ** 40, max_candidates: 2 ** 40, max_input_bytes: 2 ** 40 };
  for (const [{ call }, length, status] of [
    [server.clients[0], 1_000_000, 400],
    [server.clients[1], 4_000_000, 'INVALID_ARGUMENT'],
  ]) {
    for (const method of ['VersionedScan', 'VersionedFind']) {
      const reply = await call(method, { input: 'x'.repeat(length), ...limits });
      expect(reply).toEqual({ status, body: { error: expect.stringContaining('ceiling') } });
    }
  }
  await expectServing(server);
});
