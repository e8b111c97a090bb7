import {
  createMatcher,
  edgeDictionary,
  loadMatcher,
  memoryStore,
  openDictionary,
  publishedStore,
} from 'acor-wasm';
import { createGrpcServer } from 'acor-wasm/grpc';
import { ioredisStore } from 'acor-wasm/ioredis';
import { openCollection } from 'acor-wasm/legacy';
import { createHandler } from 'acor-wasm/server';
import { upstashStore } from 'acor-wasm/upstash';
import { afterAll, expect, it } from 'vitest';
import { startRedis } from '../support/redis-server.js';

const redis = await startRedis();
const store = ioredisStore(redis.admin);
const matcher = await createMatcher(['spam']);
const dictionary = await openDictionary();
const snapshot = await dictionary.snapshot();
const collection = await openCollection({ store });
const url = 'http://127.0.0.1/';
afterAll(async () => {
  await Promise.all([dictionary.close(), collection.close()]);
  await redis.stop();
});

it.each([
  ['createMatcher', 'wholeWord', (options) => createMatcher(['a'], options)],
  ['toBytes', 'keywordOnly', (options) => matcher.toBytes(options)],
  ['loadMatcher', 'caseSensitive', (options) => loadMatcher(matcher.toBytes(), options)],
  ['contains', 'wholeWords', (options) => matcher.contains('a', options)],
  ['scan', 'constructor', (options) => matcher.scan('a', options)],
  ['maskText', 'folds', (options) => matcher.maskText('a', '*', options)],
  ['maskStream', 'allowed', (options) => matcher.maskStream('*', options)],
  ['findParallel', 'threads', (options) => matcher.findParallel('a', options)],
  ['openDictionary', 'redis', (options) => openDictionary({ name: 'a', ...options })],
  ['openDictionary', 'revalidateMs', (options) => openDictionary(options)],
  ['edgeDictionary', 'maxStale', (options) => edgeDictionary({ store: memoryStore(), ...options })],
  ['update', 'operationID', (options) => dictionary.update({ add: ['a'] }, options)],
  ['replace', 'expected', (options) => dictionary.replace(dictionary.version, ['a'], options)],
  ['prune', 'retain', (options) => dictionary.prune(options)],
  ['list', 'nextCursor', (options) => snapshot.list(options)],
  ['publishedStore', 'headers', (options) => publishedStore(url, options)],
  ['upstashStore', 'timeout', (options) => upstashStore({ url, token: 'a' }, options)],
  ['openCollection', 'readonly', (options) => openCollection({ store, name: 'other', ...options })],
  ['addMany', 'transactional', (options) => collection.addMany(['a'], options)],
  ['migrateV1ToV2', 'dryrun', (options) => collection.migrateV1ToV2(options)],
  ['createHandler', 'readonly', (options) => createHandler({ dictionary, ...options })],
  ['createGrpcServer', 'bearer', (options) => createGrpcServer({ dictionary, ...options })],
])('%s refuses the option %s, and changes nothing', async (_, name, call) => {
  const keys = await redis.admin.dbsize();
  const error = await (async () => call({ [name]: true }))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TypeError);
  expect(error.message).toContain(`unknown option "${name}". Choose from`);
  expect([dictionary.size, await redis.admin.dbsize()]).toEqual([0, keys]);
});

it('lets every search share one object', () => {
  const options = { wholeWord: true, kind: 'leftmost-longest', maxMatches: 5, maxOutputBytes: 100 };
  expect(matcher.contains('spammer', options)).toBe(false);
  expect(matcher.maskText('spam', '*', options).text).toBe('****');
});

it('says what was meant by a write without a version, or the URL of a pointer', async () => {
  await expect(dictionary.add('spam')).rejects.toThrow('call update({ add, remove })');
  expect(() => publishedStore(`${url}acor.json`)).toThrow('without acor.json');
});
