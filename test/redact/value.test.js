import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, it } from 'vitest';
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

it('keeps what headers, queries and regular expressions hold', async () => {
  const value = [new Headers({ to: 'Dana' }), new URLSearchParams('a=Dana&a=x&b=y'), /Dana/i, /x/];
  expect(redactValue(await createMatcher(['Dana']), value, '#')).toEqual([
    { to: '#' },
    { a: ['#', 'x'], b: 'y' },
    '/#/i',
    /x/,
  ]);
});
