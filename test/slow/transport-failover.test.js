import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { expect, onTestFinished, test } from 'vitest';
import { ioredisTransport } from '../../dist/adapters/ioredis-transport.js';
import { send } from '../../dist/adapters/transport.js';
import { startCluster, startSentinel } from '../support/topologies.js';
import { waitUntil } from '../support/wait.js';

const KEY = '{tag}:key';
const setAndPublish = (value) => ({
  script: "redis.call('SET', KEYS[1], ARGV[1]) return redis.call('PUBLISH', 'channel', ARGV[1])",
  keys: [KEY],
  args: [value],
});

/** Each event must leave every client able to run a script, read its effect and hear what it published. */
async function expectToSurvive(topology, clients, events) {
  onTestFinished(() => topology.stop());
  const users = await Promise.all(
    clients.map(async (Client) => {
      const transport = ioredisTransport(topology.connect({}, Client));
      const heard = new Set();
      const subscription = await transport.subscribe('channel', {
        onMessage: (payload) => heard.add(payload),
      });
      onTestFinished(() => subscription.close());
      return { transport, heard };
    }),
  );
  for (const [step, event] of [() => {}, ...events].entries()) {
    await event();
    for (const [index, { transport, heard }] of users.entries()) {
      const value = `${step}-${index}`;
      await waitUntil(() => send(transport, setAndPublish(value)).then(() => heard.has(value)));
      expect(await send(transport, ['GET', KEY])).toBe(value);
    }
  }
}

test('Sentinel fails over', async () => {
  const sentinel = await startSentinel();
  await expectToSurvive(sentinel, [Redis, Redis5], [() => sentinel.failover()]);
});

test('a Cluster moves a slot and fails over', async () => {
  const cluster = await startCluster({ replicas: true });
  await expectToSurvive(
    cluster,
    [Cluster, Cluster5],
    [() => cluster.moveSlot(KEY), () => cluster.failover(KEY)],
  );
});
