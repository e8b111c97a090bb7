import { afterAll, beforeAll, expect, test } from 'vitest';
import { ringPlacement, xxh64 } from '../../dist/adapters/ioredis/ring-placement.js';
import { ringTransport } from '../../dist/adapters/ioredis/ring-transport.js';
import { hashTag } from '../../dist/adapters/redis/hash-tag.js';
import { startRing } from '../support/topologies.js';

// The hashes, and the placements made from them, were worked out with the reference libxxhash 0.8.1.
const PLACES = `three three one two two three one one one three three two
  two three two two two two one two three three two two`.split(/\s+/);
const KEYS = PLACES.map((_, index) => `{tag-${index}}:key`);

let ring;
beforeAll(async () => {
  ring = await startRing(['one', 'two', 'three']);
});
afterAll(() => ring?.stop());

test.each([
  ['', 0xef46db3751d8e999n],
  ['a', 0xd24ec4f1a98c6e5bn],
  ['abcd', 0xde0327b0d25d92ccn],
  ['shard-01', 0x7211c6d4040e3c55n],
  ['한국어😀', 0xd80f46b545d27befn],
  ['x'.repeat(31), 0x60dd0d01083b99f0n],
  ['x'.repeat(32), 0xe2df261fc2ec30ebn],
  [`acor-v3-${'0123456789abcdef'.repeat(4)}-shard-255`, 0x7bae37a6fd042cd9n],
])('XXH64 of %j', (text, hash) => expect(xxh64(text)).toBe(hash));

test.each([
  ['{a}:b', 'a'],
  ['x{a}{b}', 'a'],
  ['{{a}}', '{a'],
  ['{}{a}', '{}{a}'],
  ['}a{', '}a{'],
  ['acor:invalidate:name', 'acor:invalidate:name'],
])('the hash tag of %s is %s', (key, tag) => expect(hashTag(key)).toBe(tag));

test('placement does not depend on the order of the names', () => {
  expect(KEYS.map(ringPlacement(['three', 'one', 'two']))).toEqual(PLACES);
});

test('refuses shards that have no names', () => {
  const clients = ring.connect();
  for (const shards of [
    undefined,
    {},
    [clients.one],
    new Map(Object.entries(clients)),
    clients.one,
    { one: 'host' },
  ]) {
    expect(() => ringTransport(shards)).toThrow(/^shards/);
  }
});

test('stores each key on its shard, and reports a dead shard rather than a missing key', async () => {
  const transport = ringTransport(ring.connect({ maxRetriesPerRequest: 0 }));
  await transport.batch(KEYS.map((key) => ['SET', key, 'value']));
  for (const [name, { admin }] of Object.entries(ring.shards)) {
    expect((await admin.keys('*')).sort()).toEqual(KEYS.filter((_, index) => PLACES[index] === name).sort());
  }

  await ring.shards.two.kill();
  const unavailable = expect.objectContaining({
    code: 'UNAVAILABLE',
    message: expect.stringContaining('shard two'),
  });
  expect(await transport.batch(KEYS.map((key) => ['GET', key]))).toEqual(
    PLACES.map((place) => (place === 'two' ? unavailable : 'value')),
  );
});
