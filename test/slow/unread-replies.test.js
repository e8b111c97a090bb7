import { once } from 'node:events';
import { it } from 'vitest';
import { grpcFrame } from '../server/clients.js';
import {
  AMPLIFIED,
  expectServing,
  MIB,
  openSession,
  openSocket,
  post,
  serveCapped,
} from '../server/stalled.js';
import { waitUntil } from '../support/wait.js';

it('under a memory cap, a server outlasts clients that ask for a gigabyte and read none of it', async () => {
  const server = await serveCapped('--max-buffered-bytes', String(32 * MIB));
  const request = post('replace-text', JSON.stringify(AMPLIFIED));
  for (let i = 0; i < 40; i++) await once(openSocket(server.http, request.repeat(3)).socket, 'readable');
  const start = openSession(server.grpc);
  const frame = grpcFrame('VersionedReplaceText', AMPLIFIED);
  const calls = Array.from({ length: 120 }, () => start('VersionedReplaceText').end(frame));
  await waitUntil(() => calls.filter(({ closed }) => closed).length >= 112);
  await expectServing(server);
});
