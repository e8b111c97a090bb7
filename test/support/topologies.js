// Sentinel, Cluster and Ring, from real processes. Each has `servers`, `connect()`, `flush()` and `stop()`.
import { Cluster, Redis } from 'ioredis';
import { HOST, startRedis } from './redis-server.js';
import { waitUntil } from './wait.js';

const SLOT_COUNT = 16_384;

const startMany = (count, options) => Promise.all(Array.from({ length: count }, () => startRedis(options)));
const isMaster = async (server) => (await server.admin.role())[0] === 'master';
const isInSync = async (server) => (await server.admin.info('replication')).includes('master_link_status:up');

/** A replica reports its link as up as much as a second before the master starts to send it writes. */
async function letReplicaCatchUp({ admin }) {
  const [, offset] = await admin.role();
  await waitUntil(async () => Number((await admin.role())[2][0][2]) >= offset, 'the replica to catch up');
}

/** Cuts the master's replica off for good, and then runs `work`. */
async function withoutReplication({ admin }, work) {
  await admin.acl('SETUSER', 'default', '-psync', '-sync');
  await admin.client('KILL', 'TYPE', 'replica');
  await work();
}

class Topology {
  #clients = [];

  constructor(servers) {
    this.servers = servers;
  }

  track(client) {
    client.on('error', () => {});
    this.#clients.push(client);
    return client;
  }

  async flush() {
    for (const server of this.servers) if (await isMaster(server)) await server.admin.flushall();
  }

  async stop() {
    for (const client of this.#clients) client.disconnect();
    await Promise.all(this.servers.map((server) => server.stop()));
  }
}

/** A master, a replica and one Sentinel. Options: `tls` and `password`, for all three. */
export async function startSentinel(security = {}) {
  const master = await startRedis(security);
  const replica = await startRedis({ ...security, config: [`replicaof ${HOST} ${master.port}`] });
  await waitUntil(() => isInSync(replica), 'the replica');
  const sentinel = await startRedis({
    ...security,
    sentinel: true,
    config: [
      `sentinel monitor acor ${HOST} ${master.port} 1`,
      security.password && `sentinel auth-pass acor ${security.password}`,
      'sentinel down-after-milliseconds acor 2000',
      'sentinel failover-timeout acor 5000',
    ],
  });
  return new SentinelTopology([master, replica, sentinel]);
}

class SentinelTopology extends Topology {
  masterName = 'acor';
  sentinel = this.servers[2];

  get clientOptions() {
    const { host, port, password, tls } = this.sentinel.clientOptions;
    const security = {
      password,
      sentinelPassword: password,
      tls,
      sentinelTLS: tls,
      enableTLSForSentinelMode: !!tls,
    };
    return { sentinels: [{ host, port }], name: this.masterName, ...security };
  }

  connect(options = {}, Client = Redis) {
    const quickly = { retryStrategy: () => 50, sentinelRetryStrategy: () => 50 };
    return this.track(new Client({ ...this.clientOptions, ...quickly, ...options }));
  }

  async master() {
    const [, port] = await this.sentinel.admin.call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', this.masterName);
    return this.servers.find((server) => server.port === Number(port));
  }

  /**
   * Crashes the master and resolves to the promoted replica. The old one stays down until `start()`.
   * `unreplicated` runs first, while the replica is cut off, so what it writes is lost.
   */
  async failover(unreplicated) {
    const old = await this.#readyMaster();
    if (unreplicated) await withoutReplication(old, unreplicated);
    await old.kill();
    return this.#successorOf(old);
  }

  /** A failover by command, in which the old master stays up and becomes a replica. */
  async switchOver() {
    const old = await this.#readyMaster();
    await waitUntil(
      () => this.sentinel.admin.call('SENTINEL', 'FAILOVER', this.masterName),
      'Sentinel to agree',
    );
    await waitUntil(async () => !(await isMaster(old)), 'the old master to step down');
    return this.#successorOf(old);
  }

  async #readyMaster() {
    await waitUntil(async () => {
      const replicas = await this.sentinel.admin.call('SENTINEL', 'REPLICAS', this.masterName);
      return replicas.some((fields) => fields[fields.indexOf('master-link-status') + 1] === 'ok');
    }, 'Sentinel to know the replica');
    const master = await this.master();
    await letReplicaCatchUp(master);
    return master;
  }

  async #successorOf(old) {
    await waitUntil(async () => (await this.master()) !== old, 'the failover');
    return this.master();
  }

  async flush() {
    await (await this.master()).admin.flushall();
  }
}

/** Three masters; with `replicas`, one replica each. Also takes `tls` and `password`. */
export async function startCluster({ replicas = false, ...security } = {}) {
  const config = ['cluster-node-timeout 3000', 'cluster-replica-validity-factor 0'];
  const servers = await startMany(replicas ? 6 : 3, { ...security, cluster: true, config });
  const masters = servers.slice(0, 3);
  for (const [index, server] of servers.entries()) {
    server.nodeId = await server.admin.cluster('MYID');
    await server.admin.cluster('SET-CONFIG-EPOCH', index + 1);
  }
  for (const [index, { admin }] of masters.entries()) {
    const edge = (share) => Math.floor((share * SLOT_COUNT) / masters.length);
    await admin.cluster('ADDSLOTSRANGE', edge(index), edge(index + 1) - 1);
  }
  for (const [index, { admin }] of servers.entries()) {
    for (const other of servers.slice(0, index)) await admin.cluster('MEET', HOST, other.port, other.busPort);
  }
  for (const [index, replica] of servers.slice(3).entries()) {
    await waitUntil(() => replica.admin.cluster('REPLICATE', masters[index].nodeId), 'the nodes to meet');
  }
  for (const replica of servers.slice(3)) await waitUntil(() => isInSync(replica), 'a replica');
  for (const { admin } of servers) {
    await waitUntil(async () => (await admin.cluster('INFO')).includes('cluster_state:ok'), 'the Cluster');
    await waitUntil(
      async () => ((await admin.cluster('NODES')).match(/slave/g) ?? []).length === servers.length - 3,
      'every node to know the replicas',
    );
  }
  return new ClusterTopology(servers);
}

class ClusterTopology extends Topology {
  #down = new Set();

  get nodes() {
    return this.servers.map(({ host, port }) => ({ host, port }));
  }

  get #running() {
    return this.servers.filter((server) => !this.#down.has(server));
  }

  connect(options = {}, Client = Cluster) {
    const { password, tls } = this.servers[0].clientOptions;
    const redisOptions = { password, tls, ...options.redisOptions };
    return this.track(new Client(this.nodes, { slotsRefreshTimeout: 10_000, ...options, redisOptions }));
  }

  /** The server that holds a key's slot, as `asked` sees it. */
  async masterOf(key, asked = this.#running[0]) {
    const slot = await asked.admin.cluster('KEYSLOT', key);
    const ranges = await asked.admin.cluster('SLOTS');
    const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last);
    return this.servers.find((server) => server.port === port);
  }

  /**
   * Crashes the master of a key, for good, and resolves to its promoted replica. Needs `replicas`.
   * `unreplicated` is as for Sentinel.
   */
  async failover(key, unreplicated) {
    const old = await this.masterOf(key);
    await letReplicaCatchUp(old);
    if (unreplicated) await withoutReplication(old, unreplicated);
    this.#down.add(old);
    await old.kill();
    for (const server of this.#running) {
      await waitUntil(async () => (await this.masterOf(key, server)) !== old, 'the failover');
      await waitUntil(async () => (await server.admin.cluster('INFO')).includes('cluster_state:ok'));
    }
    return this.masterOf(key);
  }

  /** Moves a key's slot to another master, and resolves to that master. `midway` runs with its keys on both. */
  async moveSlot(key, midway) {
    const source = await this.masterOf(key);
    const others = [];
    for (const server of this.#running)
      if (server !== source && (await isMaster(server))) others.push(server);
    const [target, ...bystanders] = others;
    const slot = await source.admin.cluster('KEYSLOT', key);
    await target.admin.cluster('SETSLOT', slot, 'IMPORTING', source.nodeId);
    await source.admin.cluster('SETSLOT', slot, 'MIGRATING', target.nodeId);
    const moveKeys = async (count) => {
      const keys = await source.admin.cluster('GETKEYSINSLOT', slot, count);
      if (keys.length > 0)
        await source.admin.migrate(HOST, target.port, '', 0, 30_000, 'REPLACE', 'KEYS', ...keys);
      return keys.length;
    };
    await moveKeys(Math.ceil((await source.admin.cluster('COUNTKEYSINSLOT', slot)) / 2));
    await midway?.();
    while ((await moveKeys(100)) > 0);
    for (const { admin } of [target, source, ...bystanders]) {
      await admin.cluster('SETSLOT', slot, 'NODE', target.nodeId);
    }
    return target;
  }

  async flush() {
    for (const server of this.#running) if (await isMaster(server)) await server.admin.flushall();
  }
}

/** Independent servers, one for each name. */
export async function startRing(names = ['one', 'two', 'three'], options = {}) {
  return new RingTopology(await startMany(names.length, options), names);
}

class RingTopology extends Topology {
  constructor(servers, names) {
    super(servers);
    this.shards = Object.fromEntries(names.map((name, index) => [name, servers[index]]));
  }

  /** `{ name: client }`, as `ioredisRingStore` takes it. */
  connect(options = {}, Client = Redis) {
    const clients = Object.entries(this.shards).map(([name, server]) => [
      name,
      server.connect(options, Client),
    ]);
    return Object.fromEntries(clients);
  }
}
