// The flags with which `acor serve` and `acor console` decide who may call.
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, it } from 'vitest';
import { accessOf } from '../../dist/cli/serve/access.js';
import { acor, failure, scratchFolder, startAcor } from '../cli/run-acor.js';
import { httpClient } from './clients.js';

const folder = scratchFolder();
const words = folder.write('words.txt', 'spam');
const people = folder.write(
  'people.yaml',
  '\ufeff# Editors\r\n- name: Editor\r\n  token: 007\r\n  role: publish\r\n- { name: Viewer, token: v, role: view }\r\n',
);

async function start(...args) {
  const running = startAcor([...args, '--http', '0'], { env: { ACOR_URL: '' } });
  const printed = JSON.parse(await running.line(0));
  /** Unlike fetch, this sends the host and the path as they are given. */
  const statusOf = async (path, host = 'localhost') => {
    const { port } = new URL(printed.http);
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers: { host } }), 'response');
    return response.resume().statusCode;
  };
  return { printed, statusOf, ...httpClient(printed.http) };
}

it('on loopback with no token, answers only to its own host names, and to no path with dots', async () => {
  const { statusOf } = await start('serve', '--words', words, '--allow-host', 'Acor.Internal');
  for (const host of ['LOCALHOST:9', '127.0.0.1', '127.8.9.1:80', '[::1]:80', 'acor.internal:8080'])
    expect(await statusOf('/v1/status', host), host).toBe(200);
  for (const host of ['rebound.example', 'localhost.example', '127.0.0.1.example', '0.0.0.0'])
    expect(await statusOf('/v1/status', host), host).toBe(403);
  for (const dots of ['..', '%2E%2e', '.%2E', '.'])
    expect(await statusOf(`/dictionaries/${dots}/v1/status`), dots).toBe(400);
});

it("guards the console's page by its host too, and signs people in from a file", async () => {
  const [own, team] = await Promise.all([start('console'), start('console', '--people', people)]);
  expect([await own.statusOf('/'), await own.statusOf('/', 'rebound.example')]).toEqual([200, 403]);
  expect([Object.keys(own.printed), Object.keys(team.printed)]).toEqual([['http', 'link'], ['http']]);
  expect((await team.call('WhoAmI')).status).toBe(401);
  expect((await team.call('WhoAmI', {}, { token: '007' })).body).toEqual({
    name: 'Editor',
    role: 'publish',
    via: 'token',
  });
});

it('names the fault in a file of people, and not the token', async () => {
  const broken = folder.write('broken.json', '[\n{"name": "Editor", "token": "secret" "role": "view"}]');
  const result = await acor(['serve', '--words', words, '--http', '0', '--people', broken]);
  expect(result).toEqual(failure(2, /broken.json: line 2/));
  expect(result.stderr).not.toContain('secret');
  const roleless = folder.write('roleless.json', '[{"name": "Editor", "token": "secret"}]');
  await expect(access('::1', { people: roleless })).rejects.toThrow(/roleless.json: people\[0\].role/);
});

const access = (host, flags = {}) => accessOf(flags, [{ host, name: host, port: 1 }]);

it('allows another address only with a secret or no writes', async () => {
  for (const host of ['127.0.0.1', '127.8.9.1', '::1', '::ffff:127.0.0.1']) {
    for (const flags of [{}, { readOnly: true }, { userHeader: 'x-user', people }])
      expect(await access(host, flags)).toMatchObject({ guards: { token: false }, hosts: [host] });
    expect((await access(host, { token: 'secret' })).hosts).toBeUndefined();
  }
  for (const host of ['0.0.0.0', '::', '192.0.2.1']) {
    await expect(access(host)).rejects.toThrow(/could change the keywords/);
    await expect(access(host, { userHeader: 'x-user', people, readOnly: true })).rejects.toThrow(
      /could send x-user/,
    );
    for (const flags of [
      { token: 'secret' },
      { readOnly: true },
      { people },
      { token: 's', userHeader: 'x-user' },
    ])
      expect((await access(host, flags)).hosts).toBeUndefined();
  }
  await expect(access('::1', { token: '' })).rejects.toThrow(/^--token \(or ACOR_SERVER_TOKEN\) must/);
});
