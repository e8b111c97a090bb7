import { Writable } from 'node:stream';
import { runInNewContext } from 'node:vm';
import {
  createStackParser,
  createTransport,
  nodeStackLineParser,
  Scope,
  ServerRuntimeClient,
} from '@sentry/core';
import fc from 'fast-check';
import pino from 'pino';
import browserPino from 'pino/browser.js';
import { describe, expect, it } from 'vitest';
import winston from 'winston';
import { createMatcher } from '../../dist/index.js';
import { redactChatStream, redactionMiddleware, redactJson, redactValue } from '../../dist/redact.js';
import { collect, MARK, NAMES, RUNS, values } from './cases.js';

const names = await createMatcher(NAMES);
const redact = (value) => redactValue(names, value, '#', { wholeWord: 'auto' });

it('agrees with redactJson, and leaves its input alone', () =>
  fc.assert(
    fc.property(values, (value) => {
      const json = JSON.stringify(value);
      expect(redactValue(names, value, MARK)).toEqual(JSON.parse(redactJson(names, json, MARK)));
      expect(JSON.stringify(value)).toBe(json);
    }),
    { ...RUNS, numRuns: 100 },
  ));

it('keeps an error an error of its class, with its cause, its fields and its stack redacted', () => {
  class Failure extends AggregateError {}
  const error = Object.assign(new Failure([new Error('Ann')], 'No Ann', { cause: 'Ann' }), { user: 'Ann' });
  const copy = redact(error);
  expect(copy).toBeInstanceOf(Failure);
  expect(copy).toMatchObject({
    message: 'No #',
    cause: '#',
    errors: [{ message: '#' }],
    stack: error.stack.replace('Ann', '#'),
  });
  expect({ ...copy }).toEqual({ user: '#' });
  expect(error.message).toBe('No Ann');
});

it.each([
  ['a DOMException', new DOMException('No Ann', 'AbortError'), 'AbortError'],
  ['an error of another realm', runInNewContext('new RangeError("No Ann")'), 'RangeError'],
])('redacts %s', (_, error, name) => {
  const { name: copied, message, stack, code } = redact(error);
  expect({ copied, message, code }).toEqual({ copied: name, message: 'No #' });
  expect(stack).not.toContain('Ann');
});

it('keeps cycles, and copies once what is shared', () => {
  const value = { name: 'Ann', list: [] };
  value.list.push(value, value.list);
  const copy = redact(value);
  expect(copy.name).toBe('#');
  expect(copy.list[0]).toBe(copy);
  expect(copy.list[1]).toBe(copy.list);

  let shared = ['Ann'];
  for (let i = 0; i < 100; i++) shared = { a: shared, b: shared };
  const { a, b } = redact(shared);
  expect(a === b).toBe(true);
});

it('searches what toJSON gives, and leaves no method that would give the name', () => {
  class User {
    #name = 'Ann';
    toJSON() {
      return { name: this.#name, self: this };
    }
  }
  const copy = redact(new User());
  expect(copy.name).toBe('#');
  expect(copy.self.self).toBe(copy.self);
  const others = [
    new URL('https://a.example/Ann'),
    { toJSON: () => ['Ann'] },
    Object.assign(new Error(), { toJSON: () => 'Ann' }),
  ];
  expect(JSON.stringify(redact(others))).toBe('["https://a.example/#",["#"],"#"]');
});

it('redacts maps, sets, bytes and big numbers, and keeps the rest', () => {
  const kept = {
    at: new Date(0),
    nothing: undefined,
    yes: true,
    nan: Number.NaN,
    big: 1n,
    bytes: Buffer.from([255]),
  };
  expect(redact(kept)).toEqual(kept);
  expect(
    redact([
      new Map([
        ['Ann', 1],
        ['ANN', 'Ann'],
      ]),
      new Set(['Ann']),
      Buffer.from('Ann'),
      5550n,
      Object('Ann'),
    ]),
  ).toEqual([
    new Map([
      ['#', 1],
      ['# (2)', '#'],
    ]),
    new Set(['#']),
    Uint8Array.of(35),
    '#',
    '#',
  ]);
  expect(JSON.stringify(redact(JSON.parse('{"__proto__":{"a":"Ann"}}')))).toBe('{"__proto__":{"a":"#"}}');
});

it('refuses a value nested more than 256 deep, in a log, a prompt or a chunk', async () => {
  const nested = (depth) => JSON.parse(`${'['.repeat(depth)}"Ann"${']'.repeat(depth)}`);
  const limit = { code: 'INPUT_LIMIT', message: expect.stringContaining('256') };
  expect(JSON.stringify(redact(nested(256)))).toContain('"#"');
  expect(() => redact(nested(257))).toThrow(expect.objectContaining(limit));
  const { transformParams } = redactionMiddleware(names, '#', { prompt: true });
  for (const content of [nested(5000), [{ type: 'tool-call', input: nested(5000) }]])
    await expect(transformParams({ params: { prompt: [{ role: 'user', content }] } })).rejects.toMatchObject(
      limit,
    );
  const delta = JSON.parse(`${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`);
  await expect(collect(redactChatStream(names, [{ choices: [{ delta }] }]))).rejects.toMatchObject(limit);
});

describe('the recipe for', () => {
  it('winston', () => {
    const lines = [];
    const { combine, errors, splat, json } = winston.format;
    const stream = new Writable({ write: (line, _, done) => done(void lines.push(JSON.parse(line))) });
    const logger = winston.createLogger({
      format: combine(errors({ stack: true }), splat(), winston.format(redact)(), json()),
      transports: [new winston.transports.Stream({ stream })],
    });
    const user = { name: 'Ann' };
    user.self = user;
    logger.info('To %s', 'Ann').child({ user }).warn('Hello').error(new Error('No Ann'));
    expect(lines).toMatchObject([
      { level: 'info', message: 'To #' },
      { level: 'warn', user: { name: '#', self: '[Circular]' } },
      { level: 'error', message: 'No #', stack: expect.stringContaining('No #') },
    ]);
    expect(JSON.stringify(lines)).not.toContain('Ann');
  });

  it('Sentry', async () => {
    const sent = [];
    const client = new ServerRuntimeClient({
      dsn: 'http://key@sentry.invalid/1',
      integrations: [],
      stackParser: createStackParser(nodeStackLineParser()),
      transport: (options) => createTransport(options, async ({ body }) => sent.push(body) && {}),
      beforeSend: ({ sdkProcessingMetadata, ...event }) => ({ ...redact(event), sdkProcessingMetadata }),
    });
    const scope = new Scope().setUser({ username: 'Ann' }).addBreadcrumb({ message: 'Ann came' });
    scope.setClient(client);
    const id = scope.captureException(new Error('No Ann'));
    await client.flush(1000);
    expect(JSON.parse(sent[0].split('\n')[2])).toMatchObject({
      event_id: id,
      user: { username: '#' },
      breadcrumbs: [{ message: '# came' }],
      exception: { values: [{ value: 'No #' }] },
    });
    expect(sent[0]).not.toContain('Ann');
  });

  it.each([
    ['pino', pino],
    ["pino's browser build, which has no hooks", browserPino],
  ])('%s', (_, create) => {
    const lines = [];
    const options = {
      hooks: { streamWrite: (line) => redactJson(names, line, '#', { wholeWord: 'auto' }) },
      browser: { serialize: true, write: (entry) => lines.push(redact(entry)) },
    };
    const logger = create(options, { write: (line) => lines.push(JSON.parse(line)) });
    logger.child({ user: 'Ann' }).info({ err: new Error('No Ann') }, 'To %j', { to: 'Hi\nAnn' });
    expect(lines).toMatchObject([{ user: '#', err: { message: 'No #' }, msg: 'To {"to":"Hi\\n#"}' }]);
  });
});
