import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { requireReplies, send } from '../../dist/adapters/redis/transport.js';
import { StoreError } from '../../dist/adapters/store-error.js';
import { BACKENDS } from '../support/transports.js';
import { waitUntil } from '../support/wait.js';

const bytesOf = (text) => new TextEncoder().encode(text);
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const TAGS = Array.from({ length: 40 }, (_, index) => `{tag-${index}}`);
const APPEND = "redis.call('APPEND', KEYS[1], ARGV[1]) return redis.call('GET', KEYS[1])";

describe.each(Object.entries(BACKENDS))('%s', (_, start) => {
  let backend;
  let transport;
  const onEachServer = (...command) =>
    Promise.all(backend.servers.map(({ admin }) => admin.call(...command)));

  beforeAll(async () => {
    backend = await start();
    transport = backend.connect();
  });
  beforeEach(() => backend.flush());
  afterAll(() => backend?.stop());

  test('gives replies in the shapes of RESP2, in order', async () => {
    const exchanges = [
      [['SET', '{a}:text', '123'], 'OK'],
      [['GET', '{a}:text'], '123'],
      [['INCRBY', '{a}:text', 2], 125],
      [
        ['MGET', '{a}:missing', '{a}:text'],
        [null, '125'],
      ],
      [['HSET', '{b}:hash', '__proto__', '{"json":true}'], 1],
      [
        ['HGETALL', '{b}:hash'],
        ['__proto__', '{"json":true}'],
      ],
      [['HGETALL', '{b}:missing'], []],
      [['SADD', '{c}:set', ''], 1],
      [['SMEMBERS', '{c}:set'], ['']],
      [['ZADD', '{d}:zset', 1.5, 'x', 1790000000000, 'y'], 2],
      [['ZSCORE', '{d}:zset', 'x'], '1.5'],
      [['ZSCORE', '{d}:zset', 'missing'], null],
      [
        ['ZRANGE', '{d}:zset', 0, -1, 'WITHSCORES'],
        ['x', '1.5', 'y', '1790000000000'],
      ],
      [{ script: "return {1, 'two', {3}, false}", keys: ['{e}:key'], args: [] }, [1, 'two', [3], null]],
    ];
    expect(await transport.batch(exchanges.map(([command]) => command))).toEqual(
      exchanges.map(([, reply]) => reply),
    );
    expect(await transport.batch([])).toEqual([]);
  });

  test('keeps text and bytes exact', async () => {
    const values = ['', 'OK', '\ufeffbom', '한글 😀', '"\\\n\r\0', 'null', '9007199254740993', 'T0s='];
    const keys = values.map((_, index) => `{a}:${index}`);
    const view = (value) => bytesOf(`<${value}>`).subarray(1, -1);
    requireReplies(await transport.batch(values.map((value, index) => ['SET', keys[index], view(value)])));
    expect(await send(transport, ['MGET', ...keys])).toEqual(values);

    const notUtf8 = {
      script: "return redis.call('SET', KEYS[1], '\\255\\0\\192')",
      keys: ['{a}:raw'],
      args: [],
    };
    const [stored] = await transport.batchBytes([notUtf8]);
    const [many, raw, missing] = await transport.batchBytes([
      ['MGET', ...keys],
      ['GET', '{a}:raw'],
      ['GET', '{a}:none'],
    ]);
    expect(many.map(hex)).toEqual(values.map(bytesOf).map(hex));
    expect([hex(stored), hex(raw), missing]).toEqual(['4f4b', 'ff00c0', null]);
  });

  test('carries a value of megabytes and a command of thousands of keys', async () => {
    const value = randomBytes(1_000_000).toString('hex');
    await send(transport, ['SET', '{a}:0', value]);
    const [values] = await transport.batchBytes([
      ['MGET', ...Array.from({ length: 4096 }, (_, i) => `{a}:${i}`)],
    ]);
    expect(values).toHaveLength(4096);
    expect(Buffer.from(value).equals(values[0])).toBe(true);
  });

  test('fails one command without failing its batch, and quotes no argument', async () => {
    const [, wrongType, byScript, after] = await transport.batch([
      ['SET', '{a}:text', 'x'],
      ['HSET', '{a}:text', 'private-field', 'private-value'],
      { script: "return redis.error_reply('CONFLICT lost')", keys: ['{b}:key'], args: ['private-value'] },
      ['GET', '{a}:text'],
    ]);
    expect(wrongType).toBeInstanceOf(StoreError);
    expect(wrongType).toMatchObject({ code: 'UNAVAILABLE', outcome: 'refused', reason: 'WRONGTYPE' });
    expect(byScript).toMatchObject({ outcome: 'refused', reason: 'CONFLICT' });
    expect(after).toBe('x');
    for (const error of [wrongType, byScript]) {
      expect(JSON.stringify([error, error.stack, error.cause])).not.toContain('private');
    }
  });

  test('runs scripts by digest on every node, once each, across a flushed cache', async () => {
    const append = (text) =>
      transport.batch(TAGS.map((tag) => ({ script: APPEND, keys: [`${tag}:k`], args: [text] })));
    expect(await append('a')).toEqual(TAGS.map(() => 'a'));
    await onEachServer('CONFIG', 'RESETSTAT');
    expect(await append('b')).toEqual(TAGS.map(() => 'ab'));
    const statistics = (await onEachServer('INFO', 'commandstats')).join();
    expect(statistics).toContain('cmdstat_evalsha:');
    expect(statistics).not.toContain('cmdstat_eval:');
    await onEachServer('SCRIPT', 'FLUSH');
    expect(await append('c')).toEqual(TAGS.map(() => 'abc'));
  });

  test('sends nothing once aborted', async () => {
    const reason = new Error('stop');
    const options = { signal: AbortSignal.abort(reason) };
    const write = [['SET', '{a}:key', 'x']];
    for (const method of ['batch', 'batchBytes']) {
      await expect(transport[method](write, options)).rejects.toBe(reason);
    }
    await expect(transport.subscribe('channel', {}, options)).rejects.toBe(reason);
    expect(await send(transport, ['GET', '{a}:key'])).toBe(null);
  });

  test('stops waiting when aborted', async () => {
    const controller = new AbortController();
    const blocked = transport.batch([['GET', '{a}:key']], { signal: controller.signal });
    controller.abort(new Error('stop'));
    await expect(blocked).rejects.toThrow('stop');
  });

  test('hears commands and scripts publish, reports a gap, and leaves no connection behind', async () => {
    const channel = '{a}:events, 한글/?#%';
    const events = [];
    const subscription = await backend.connect().subscribe(channel, {
      onMessage: (payload) => events.push(payload),
      onInterrupt: (error) => events.push(error.outcome),
      onResume: () => events.push('resumed'),
    });
    expect(subscription.listening).toBe(true);
    await send(transport, ['PUBLISH', channel, 'a,b 😀']);
    await waitUntil(() => events.length === 1);

    await onEachServer('CLIENT', 'KILL', 'TYPE', 'pubsub');
    await waitUntil(() => events.includes('resumed'));
    const script = "return redis.call('PUBLISH', ARGV[1], 'from Lua')";
    await send(transport, { script, keys: ['{a}:key'], args: [channel] });
    await waitUntil(() => events.length === 4);
    expect(events).toEqual(['a,b 😀', 'unknown', 'resumed', 'from Lua']);

    subscription.close();
    await waitUntil(async () =>
      (await onEachServer('PUBSUB', 'NUMSUB', channel)).every(([, count]) => count === 0),
    );
    expect([subscription.listening, events.length]).toEqual([false, 4]);
  });
});
