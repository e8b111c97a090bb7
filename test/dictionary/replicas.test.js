// A replica's lag must not move a reader backwards, but a restore must.
import { expect, test } from 'vitest';
import { upstashStore } from '../../dist/upstash.js';
import { dumpKeyspace, loadKeyspace } from '../support/keyspace.js';
import { waitUntil } from '../support/wait.js';
import { failsWith, gate, hooked, open, readsChunks, served, useBackend } from './helpers.js';

const backend = useBackend('Upstash');

/** A store that echoes no sync token, as is the case with a Redis replica. */
function forgetfulStore(credentials) {
  const half = (name) => upstashStore(credentials).reader(name);
  return {
    reader: (name) => ({
      readHead: (...args) => half(name).readHead(...args),
      read: (...args) => half(name).read(...args),
    }),
    writer: (name) => upstashStore(credentials).writer(name),
  };
}
const openReader = (options) =>
  open(forgetfulStore(backend.bridge.readOnlyCredentials), { readOnly: true, ...options });

async function restore(keys) {
  await backend.redis.admin.flushall();
  await loadKeyspace(backend.redis.admin, keys);
}

test('a lagging replica moves neither a reader nor a writer backwards', async () => {
  const { bridge } = backend;
  const writer = await open(forgetfulStore(bridge.credentials), { maxReplicaLagMs: 0 });
  await writer.update({ add: ['old'] });
  const behind = await dumpKeyspace(backend.redis.admin);
  await writer.update({ add: ['new'] });
  const reader = await openReader({ maxReplicaLagMs: 600_000 });
  const ahead = await dumpKeyspace(backend.redis.admin);
  await restore(behind);
  await bridge.freezeReplica();
  await restore(ahead);

  expect(served(await openReader())).toEqual(['old']);
  for (const dictionary of [reader, writer]) {
    await dictionary.refresh();
    expect(served(dictionary)).toEqual(['new', 'old']);
    expect(dictionary.status()).toMatchObject({ activeVersion: dictionary.version, lastError: undefined });
  }
});

test('waitForVersion waits for a replica to catch up', async () => {
  const writer = await open(backend.store);
  const reader = await openReader({ maxReplicaLagMs: 600_000 });
  await backend.bridge.freezeReplica();
  const { version } = await writer.update({ add: ['new'] });
  backend.bridge.resetStats();
  const waiting = reader.waitForVersion(version);
  await waitUntil(() => backend.bridge.stats.requests > 4);
  expect(reader.size).toBe(0);
  backend.bridge.thawReplica();
  await waiting;
  expect(served(reader)).toEqual(['new']);
});

test('chunks that a replica has yet to get are asked for again', async () => {
  const writer = await open(backend.store);
  const hooks = {};
  const reader = await open(hooked(backend.store, hooks), { readOnly: true });
  await writer.update({ add: ['new'] });
  const stop = gate(readsChunks);
  hooks.read = (proceed, groups) => {
    if (!readsChunks(groups)) return proceed();
    hooks.read = stop.hook;
    return Promise.resolve(groups.map(({ keys }) => keys.map(() => undefined)));
  };
  await Promise.all([reader.refresh(), stop.reached.then(stop.open)]);
  expect(served(reader)).toEqual(['new']);
});

test('after a restore, every reader comes to serve what Redis holds', async () => {
  const writer = await open(backend.store);
  await writer.update({ add: ['kept'] });
  const backup = await dumpKeyspace(backend.redis.admin);
  const lost = await writer.update({ add: ['lost'] });
  const reader = await openReader({ maxReplicaLagMs: 100 });
  const patient = await openReader({ maxReplicaLagMs: 600_000 });
  await restore(backup);

  await writer.refresh();
  expect(served(writer)).toEqual(['kept']);
  await failsWith(writer.waitForVersion(lost.version), 'NOT_FOUND');
  await reader.refresh();
  await waitUntil(() => !reader.contains('lost'));
  // The same sequence as the lost version had, under another id.
  await writer.update({ add: ['rewritten'] });
  await patient.refresh();
  expect(served(patient)).toEqual(['kept', 'rewritten']);
});

test('a deleted collection keeps serving, and one created in its place is followed', async () => {
  const writer = await open(backend.store);
  const { version } = await writer.update({ add: ['old', 'both'] });
  const reader = await openReader({ maxReplicaLagMs: 600_000 });
  const strict = await openReader({ caseSensitive: false });
  const first = await dumpKeyspace(backend.redis.admin);
  await backend.redis.admin.flushall();
  await failsWith(reader.refresh(), 'NOT_FOUND');
  await failsWith(writer.update({ add: ['x'] }), 'NOT_FOUND');
  expect(served(reader)).toEqual(['both', 'old']);

  await open(backend.store, { caseSensitive: true, shardCount: 2 });
  await writer.update({ add: ['New', 'both'] });
  await failsWith(writer.add(version, 'x'), 'INVALID_VERSION');
  await reader.refresh();
  expect(reader.find('old new New Both both')).toEqual(['New', 'both']);
  await failsWith(strict.refresh(), 'CASE_POLICY');

  await restore(first);
  await reader.refresh();
  expect(served(reader), 'a replica may still hold the old collection').toEqual(['New', 'both']);
});
