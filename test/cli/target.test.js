import { expect, it } from 'vitest';
import { collectionName, describeTarget, resolveTarget } from '../../dist/cli/connection/target.js';
import { duration } from '../../dist/cli/flag-values.js';

const at = (host, port) => ({ host, port });

it.each([
  [{}, {}, { kind: 'standalone', nodes: [at('localhost', 6379)], settings: { db: 0, tls: false } }],
  [{ addr: ':7000', addrs: '' }, { ACOR_URL: 'redis://other' }, { nodes: [at('localhost', 7000)] }],
  [{ addr: '[::1]:7000', db: 3 }, {}, { nodes: [at('::1', 7000)], settings: { db: 3 } }],
  [{ addr: 'a' }, { ACOR_PASSWORD: 'p', ACOR_USERNAME: 'u' }, { settings: { username: 'u', password: 'p' } }],
  [{ addrs: 'a:1, b:2,' }, {}, { kind: 'cluster', nodes: [at('a', 1), at('b', 2)] }],
  [{ addrs: 'a', masterName: 'm' }, {}, { kind: 'sentinel', masterName: 'm', nodes: [at('a', 26379)] }],
  [{ ringAddrs: 'x=a:1,y = b:2' }, {}, { kind: 'ring', nodes: [{ shard: 'x' }, { shard: 'y', port: 2 }] }],
  [
    { url: 'rediss://me:p%40ss%@a:1/2' },
    { ACOR_PASSWORD: 'other' },
    { nodes: [at('a', 1)], settings: { username: 'me', password: 'p@ss%', db: 2, tls: true } },
  ],
  [{ addr: 'redis://:p@a/2', password: 'q', db: 0 }, {}, { settings: { password: 'q', db: 0 } }],
  [{}, { ACOR_URL: 'redis://a' }, { nodes: [at('a', 6379)] }],
  [{ url: 'https://a.example' }, { UPSTASH_REDIS_REST_TOKEN: 't' }, { kind: 'upstash', token: 't' }],
])('resolves %j with %j', (flags, env, expected) => {
  expect(resolveTarget(flags, env)).toMatchObject(expected);
});

it.each([
  [{ addr: 'a:1', addrs: 'b:2' }, /only one of --addr and --addrs/],
  [{ addr: 'a:1', masterName: 'm' }, /--master-name needs/],
  [{ addrs: 'a:1', db: 1 }, /only database 0/],
  [{ addrs: ',' }, /names no server/],
  [{ addr: 'a:99999' }, /--addr takes host:port/],
  [{ addr: 'me:hunter2@a:1' }, /--addr takes host:port/],
  [{ ringAddrs: 'a:1' }, /shard=host:port/],
  [{ ringAddrs: 'x=a:1,x=b:2' }, /twice/],
  [{ url: 'postgres://me:hunter2@a' }, /--url takes redis/],
  [{ url: 'redis://me:hunter2@a/one' }, /--url takes redis/],
  [{ url: 'https://a.example' }, /UPSTASH_REDIS_REST_TOKEN/],
])('refuses %j without quoting a password', (flags, message) => {
  expect(() => resolveTarget(flags, {})).toThrow(message);
  expect(() => resolveTarget(flags, {})).not.toThrow(/hunter2/);
});

it('describes a target without its password', () => {
  expect(describeTarget(resolveTarget({ url: 'redis://me:hunter2@[::1]:1' }, {}))).toBe('Redis at [::1]:1');
});

it('trims a name, and takes a blank one for the default', () => {
  expect([' a ', ' ', undefined].map((name) => collectionName({ name }))).toEqual([
    'a',
    'default',
    'default',
  ]);
});

it("reads Go's durations", () => {
  expect(['0', '1m30s', '1.5h', '250ms', '10us'].map(duration)).toEqual([0, 90_000, 5_400_000, 250, 1]);
  for (const text of ['', '5', '-1s', '1w', 's', '9999h']) expect(() => duration(text)).toThrow(/Give/);
});
