// Sentinel and Cluster as they are deployed: over TLS, as an ACL user, and with reads sent to replicas.
import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ioredisStore } from '../../dist/ioredis.js';
import { exerciseDictionary, exerciseLegacy, openUnpolled } from '../support/every-operation.js';
import { startCluster, startSentinel } from '../support/topologies.js';
import { waitUntil } from '../support/wait.js';

const SECURITY = { tls: true, password: 'secret-of-default' };
/** No command about the server or the connection, but those that the manual names. */
const RULES = `~app:* &* +@all -@dangerous -@connection -cluster
  +info +cluster|slots +cluster|info +asking +readonly`.split(/\s+/);

describe.each([
  {
    title: 'Sentinel',
    start: () => startSentinel(SECURITY),
    clients: [Redis, Redis5],
    asUser: (user) => user,
    onReplicas: { role: 'slave' },
  },
  {
    title: 'Cluster',
    start: () => startCluster({ replicas: true, ...SECURITY }),
    clients: [Cluster, Cluster5],
    asUser: (user) => ({ redisOptions: user }),
    onReplicas: { scaleReads: 'slave' },
  },
])('$title', ({ start, clients, asUser, onReplicas }) => {
  let topology;
  let user;
  beforeAll(async () => {
    topology = await start();
    for (const server of topology.servers.filter((each) => each !== topology.sentinel)) {
      user = await server.addUser('acor', RULES);
    }
  });
  beforeEach(() => topology.flush());
  afterAll(() => topology?.stop());

  describe.each([0, 1])('client %i', (index) => {
    const store = (options) =>
      ioredisStore(topology.connect({ ...asUser(user), keyPrefix: 'app:', ...options }, clients[index]));

    test('a dictionary', () => exerciseDictionary(store));

    test('a V1 collection', () => exerciseLegacy(store));

    test('a reader on the replicas follows the writes', async () => {
      const writer = await openUnpolled({ store: store(), shardCount: 8 });
      const reader = await waitUntil(() =>
        openUnpolled({ store: store(onReplicas), readOnly: true, pollIntervalMs: 200 }),
      );
      for (let round = 0; round < 10; round++) await writer.update({ add: [`word${round}`] });
      await waitUntil(() => reader.version === writer.version);
      expect(reader.size).toBe(10);
    });
  });
});
