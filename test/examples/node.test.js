import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { trace } from '@opentelemetry/api';
import { expect, onTestFinished, test } from 'vitest';
import { openDictionary } from '../../dist/index.js';
import { reportToOpenTelemetry } from '../../examples/node/telemetry.js';
import { startRedis } from '../support/redis-server.js';
import { waitUntil } from '../support/wait.js';

const pathOf = (file) => fileURLToPath(new URL(`../../examples/node/${file}`, import.meta.url));
const run = async (file, args = [], env = process.env) =>
  (await promisify(execFile)(process.execPath, [pathOf(file), ...args], { env })).stdout;

test('start.js shows keywords, a pattern and a verdict that changes while live, with no server', async () => {
  const [before, after] = (await run('start.js')).split('An editor');
  expect(before).toContain('"FR33" is free: mask');
  expect(before).toContain('"$500" fits /\\$\\d+/: mask');
  expect(before).toContain('mask: Claim your **** ****: pay by gift card, ** 배송!');
  expect(after).toContain('block: Claim your FR33 ****: pay by *********, ** 배송!');
});

test('tenants.js masks each customer with its own lists and the shared one', async () => {
  expect(await run('tenants.js', [], { PATH: process.env.PATH })).toBe(
    'bakery: **** ****** ********* aimbot\narcade: **** casino margarine ******\nmistyped: NOT_FOUND\n',
  );
});

test('observe.js gives OpenTelemetry its writes, refreshes and refusals', async () => {
  const output = await run('observe.js');
  expect(output).toMatch(/"acor.operation":"write","acor.changed":true} 2\n/);
  expect(output).toMatch(/"acor.operation":"refresh","acor.changed":true} 2\n/);
  expect(output).toMatch(/"acor.operation":"refresh","acor.changed":false,"error.type":"REFUSED"} \d/);
  expect(output).toMatch(/acor.refresh.last_success {"acor.dictionary":"blocked"} \d{10}/);
});

test('telemetry.js makes a span of each change and failure, and none of an idle poll', async () => {
  const spans = [];
  const startSpan = (name, { startTime, attributes }) => ({
    setStatus: ({ message }) => Object.assign(attributes, { message }),
    setAttribute: (key, value) => Object.assign(attributes, { [key]: value }),
    end: (endTime) => spans.push({ name, isOrdered: endTime >= startTime, ...attributes }),
  });
  trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan }) });
  onTestFinished(() => trace.disable());
  const dictionary = await openDictionary({ onActivity: reportToOpenTelemetry() });
  await dictionary.refresh();
  await dictionary.update({ add: [' '] }).catch(() => {});
  await dictionary.close();
  expect(spans).toMatchObject([
    { name: 'acor refresh', isOrdered: true, 'acor.version': dictionary.status().servingVersion },
    { name: 'acor write', 'error.type': 'INVALID_KEYWORD', message: expect.stringContaining('blank') },
  ]);
});

test('filter.js follows what edit.js writes', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const env = { ...process.env, REDIS_URL: redis.url };
  await expect(run('filter.js', [], env)).rejects.toThrow('There is no dictionary named "blocked"');
  expect(await run('edit.js', ['add', 'spam', 'ham'], env)).toBe('2 added, 0 removed\n');

  const filter = spawn(process.execPath, [pathOf('filter.js')], { env });
  onTestFinished(() => filter.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) filter[name].on('data', (text) => (output[name] += text));
  filter.stdin.write('Spam and ham\n');
  await waitUntil(() => output.stdout);
  await run('edit.js', ['remove', 'ham'], env);
  await waitUntil(() => output.stderr);
  filter.stdin.end('Spam and ham\n');
  expect(await once(filter, 'close')).toEqual([0, null]);
  expect(output).toEqual({
    stdout: 'block: **** and ***\nblock: **** and ham\n',
    stderr: 'Now serving 1 keywords\n',
  });
});
