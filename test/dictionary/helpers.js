import { createHash } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { memoryStore, openDictionary } from '../../dist/index.js';
import { BACKENDS } from '../support/transports.js';

/** Options under which a dictionary does nothing until it is asked. */
export const QUIET = { subscribe: false, pollIntervalMs: 0 };

export const sha256 = (value) => createHash('sha256').update(value).digest('hex');
export const bucketOf = (keyword) => Number.parseInt(sha256(keyword).slice(0, 3), 16);
export const numbered = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}-${i};`);
export const served = (dictionary) => [...dictionary.matcher.keywords()].sort();
export const failsWith = (promise, code, details) =>
  expect(promise).rejects.toMatchObject({ code, ...details });

export function keyOf(name, key, shard) {
  return `{acor-v3-${sha256(name)}${shard === undefined ? '' : `-shard-${shard}`}}:${key}`;
}

/** Closed when the test ends. */
export async function open(store, options) {
  const dictionary = await openDictionary({
    store,
    ...QUIET,
    allowEmpty: true,
    onRefreshError() {},
    ...options,
  });
  onTestFinished(() => dictionary.close());
  return dictionary;
}

export async function listAll(snapshot) {
  const keywords = [];
  for await (const keyword of snapshot) keywords.push(keyword);
  return keywords.sort();
}

/** What a new reader finds in the store, every hash checked. */
export async function stored(store, options) {
  const dictionary = await openDictionary({ store, ...QUIET, allowEmpty: true, readOnly: true, ...options });
  const keywords = served(dictionary);
  await dictionary.close();
  return keywords;
}

const textOf = (entry) => JSON.stringify(Object.entries(entry).sort());
export const inOrder = (entries) => [...entries].sort((a, b) => (textOf(a) < textOf(b) ? -1 : 1));
export const servedEntries = (dictionary) => inOrder(dictionary.matcher.entries());

/** As `stored`, with details. */
export async function storedEntries(store, options) {
  const dictionary = await openDictionary({ store, ...QUIET, allowEmpty: true, readOnly: true, ...options });
  const entries = servedEntries(dictionary);
  await dictionary.close();
  return entries;
}

export async function collect(items) {
  const collected = [];
  for await (const item of items) collected.push(item);
  return collected;
}

export const CONTRACT_BACKENDS = ['memory', 'ioredis 6', 'ioredis 5', 'node-redis 6', '@upstash/redis 1.41'];

/** Gives each test of the suite an empty `store`. Over Redis there is also `redis`, and perhaps `bridge`. */
export function useBackend(name) {
  const context = {};
  if (name === 'memory') {
    beforeEach(() => {
      context.store = memoryStore();
    });
    return context;
  }
  let backend;
  beforeAll(async () => {
    backend = await BACKENDS[name]();
    Object.assign(context, {
      store: backend.store(),
      servers: backend.servers,
      redis: backend.servers[0],
      bridge: backend.bridge,
    });
  });
  beforeEach(async () => {
    if (context.bridge) context.bridge.intercept = undefined;
    context.bridge?.thawReplica();
    await backend.flush();
  });
  afterAll(() => backend.stop());
  return context;
}

/**
 * The same store, with `hooks[step](proceed, ...args)` in place of each step that has one. `hooks.any` stands
 * in for the rest, and gets the step's name first. Hooks may be changed at any time.
 */
export function hooked(store, hooks) {
  const wrap = (half) =>
    new Proxy(half, {
      get: (_, step) =>
        typeof half[step] !== 'function'
          ? half[step]
          : (...args) => {
              const proceed = () => half[step](...args);
              if (hooks[step]) return hooks[step](proceed, ...args);
              return hooks.any ? hooks.any(step, proceed, ...args) : proceed();
            },
    });
  return { ...store, reader: (name) => wrap(store.reader(name)), writer: (name) => wrap(store.writer(name)) };
}

/** A hook that holds up the first call for which `matches` is true, until `open()`. */
export function gate(matches = () => true) {
  let arrive;
  const result = { reached: new Promise((resolve) => (arrive = resolve)) };
  const opened = new Promise((resolve) => (result.open = resolve));
  let isUsed = false;
  result.hook = async (proceed, ...args) => {
    if (!isUsed && matches(...args)) {
      isUsed = true;
      arrive();
      await opened;
    }
    return proceed();
  };
  return result;
}

export const readsChunks = (groups) => groups.some(({ keys }) => keys[0].startsWith('chunk:'));

/** The members of every `leases` and `writers` in Redis, and every lock. */
export async function heldInRedis({ admin }) {
  const sets = (await Promise.all([admin.keys('*:leases'), admin.keys('*:writers')])).flat();
  const members = await Promise.all(sets.map((key) => admin.zrange(key, 0, -1)));
  return [...members.flat(), ...(await admin.keys('*:maintenance*'))];
}

/** The chunks, details, manifests and generations in Redis, and the ones that the active version names. */
export async function objectsInRedis({ admin }, name = 'default') {
  const generation = keyOf(name, `gen:${await admin.get(keyOf(name, 'active'))}`);
  const named = [generation];
  const addChunks = (manifest, shard) => {
    for (const { Chunks } of Object.values(manifest.Buckets ?? {}))
      named.push(...(Chunks ?? []).map((id) => keyOf(name, `chunk:${id}`, shard)));
  };
  const root = JSON.parse(await admin.get(generation));
  addChunks(root);
  for (const [shard, id] of (root.Shards ?? []).entries()) {
    named.push(keyOf(name, `manifest:${id}`, shard));
    addChunks(JSON.parse(await admin.get(named.at(-1))), shard);
  }
  const readDetail = async (id) => {
    named.push(keyOf(name, `detail:${id}`));
    return admin.get(named.at(-1));
  };
  const ledger = JSON.parse(await admin.get(keyOf(name, 'ledger')));
  const details = root.Details ?? ledger?.Roots.at(-1)?.[1];
  for (const [page] of Object.values(details ? JSON.parse(await readDetail(details)).Pages : {})) {
    for (const [chunk] of Object.values(JSON.parse(await readDetail(page)).Buckets).flat())
      await readDetail(chunk);
  }
  const present = (await admin.keys('*')).filter((key) => /}:(gen|manifest|chunk|detail):/.test(key));
  return { present: present.sort(), named: named.sort() };
}
