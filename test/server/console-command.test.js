// The routes of `acor console` on a real store that changes behind its back.
import { expect, it, onTestFinished } from 'vitest';
import { startAcor } from '../cli/run-acor.js';
import { startRedis } from '../support/redis-server.js';
import { httpClient } from './clients.js';

it('opens a dictionary that was deleted and created again, however different it is', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const running = startAcor(['console', '--http', '0', '--token', 't', '--addr', redis.address]);
  const client = httpClient(JSON.parse(await running.line(0)).http);
  const call = (rpc, request) => client.call(rpc, request, { token: 't', name: 'chat' });
  await call('CreateDictionary', { name: 'chat' });
  await call('VersionedUpdate', { add: ['a', 'b', 'c', 'd'] });
  await redis.admin.flushall();
  expect((await call('VersionedHistory')).status).toBe(404);

  const { version } = (await call('CreateDictionary', { name: 'chat', case_sensitive: true })).body;
  expect((await call('Status')).body).toMatchObject({ status: 'ok', serving_version: version });
  await call('VersionedUpdate', { add: ['E'], expected_version: version });
  expect((await call('VersionedFind', { input: 'a e E' })).body.matches).toEqual(['E']);
});
