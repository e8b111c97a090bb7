// Many small dictionaries in Redis on loopback, and what one change costs a reader of a folder or one with a cache.
//   node bench/tenants.js [tenants] [budget] [published] [cache]     (default: all)
// `budget` writes 100,000 dictionaries, which takes several minutes and 2 GB; TENANTS sets another number.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startRedis } from '../test/support/redis-server.js';
import { startStaticHost } from '../test/support/static-host.js';
import { startRole } from './dictionary/role.js';
import { median } from './engine/measure.js';
import { figure, megabytes, printHead, printRow } from './engine/report.js';

const COLUMNS = ['Measure', 'Result', 'Target'];
const BUDGET_BYTES = 200e6;
const ROUNDS = 9;

const redis = await startRedis();
const roles = [];
const start = (role) => roles[roles.push(startRole(role, redis.url)) - 1].call;
const stopRoles = () => Promise.all(roles.splice(0).map((role) => role.stop()));
const infoNumber = async (section, field) =>
  Number(new RegExp(`${field}:(\\d+)`).exec(await redis.admin.info(section))[1]);
const medianOf = (samples, field) => median(samples.map((sample) => sample[field]));

/** Gives what they take in Redis. */
async function writeTenants(count) {
  const before = await infoNumber('memory', 'used_memory');
  await start('tenant-host')('write', count);
  await stopRoles();
  return (await infoNumber('memory', 'used_memory')) - before;
}

async function tenants() {
  const stored = await writeTenants(2000);
  const clients = await infoNumber('clients', 'connected_clients');
  const { live, rss, missMs } = await start('tenant-host')('visit', 2000, BUDGET_BYTES);
  printHead('2,000 tenants of 20 keywords, with four folds', COLUMNS);
  printRow(['In Redis', `${megabytes(stored)} MB`, '50 MB']);
  printRow(['Connections', (await infoNumber('clients', 'connected_clients')) - clients, 3]);
  printRow([
    'Above idle: resident; heap and WebAssembly',
    `${megabytes(rss)} MB; ${megabytes(live)} MB`,
    '100 MB',
  ]);
  printRow(['A miss, with its folds', `${figure(missMs)} ms`, '']);
}

async function budget() {
  const count = Number(process.env.TENANTS ?? 100_000);
  await writeTenants(count);
  const { live, rss, missMs, status } = await start('tenant-host')('visit', count, BUDGET_BYTES);
  printHead(`${count.toLocaleString('en')} tenants under a 200 MB budget, with four folds`, COLUMNS);
  printRow([
    'Kept, and their size as the pool counts it',
    `${figure(status.size)}; ${megabytes(status.memoryBytes)} MB`,
    '',
  ]);
  printRow(['Most above idle: heap and WebAssembly', `${megabytes(live)} MB`, '200 MB']);
  printRow(['Most above idle: resident', `${megabytes(rss)} MB`, '']);
  printRow(['A miss, with its folds', `${figure(missMs)} ms`, '']);
}

async function published() {
  const folder = await mkdtemp(join(tmpdir(), 'acor-bench-'));
  const host = await startStaticHost(folder);
  const [writer, reader] = [start('writer'), start('patching-reader')];
  await writer('open', 16);
  await writer('fill', 'hex', 0);
  await writer('publish', folder);
  const [loads, changes, publications] = [[], [], []];
  for (let round = 0; round < 5; round++) {
    loads.push(await reader('open', { url: host.url }));
    await writer('changeOne', 'add');
    publications.push(await writer('publish', folder));
    changes.push(await reader('refresh'));
  }
  const [load, change] = [medianOf(loads, 'ms'), medianOf(changes, 'ms')];
  printHead('A one-keyword change to a published million', COLUMNS);
  printRow([
    'Fetched',
    `${medianOf(changes, 'bytes')} bytes, of ${megabytes(medianOf(loads, 'bytes'))} MB`,
    '10 KB',
  ]);
  printRow([
    'Served in',
    `1/${figure(load / change)} of a load (${figure(change)} ms, ${figure(load)} ms)`,
    '1/20',
  ]);
  printRow(['Publishing it', `${figure(median(publications))} ms`, '']);
  await host.stop();
  await rm(folder, { recursive: true });
}

/** Each reader is a process of its own. Its CPU time includes saving to the cache. */
async function cache() {
  const writer = start('writer');
  printHead('A one-keyword change to 100,000', [
    'Shards',
    'Reader',
    'Redis commands',
    'Cache calls',
    'CPU, ms',
    'CPU ratio',
  ]);
  await writer('open', 16);
  await writer('fill', 'hex', 0, 100_000);
  for (const shardCount of [16, 1]) {
    if (shardCount === 1) await writer('reshard', 1);
    const readers = ['No cache', 'With a cache', 'After a cache hit'].map((name) => ({
      name,
      call: start('patching-reader'),
      samples: [],
    }));
    for (const [index, { call }] of readers.entries()) await call('open', { hasCache: index > 0 });
    for (let round = 0; round < ROUNDS; round++) {
      await readers[2].call('open', { hasCache: true });
      await writer('changeOne', 'add');
      for (const { call, samples } of readers) {
        const before = await infoNumber('stats', 'total_commands_processed');
        const sample = await call('refresh');
        samples.push({
          ...sample,
          commands: (await infoNumber('stats', 'total_commands_processed')) - before - 1,
        });
      }
    }
    for (const { name, samples } of readers) {
      const [commands, cacheCalls, cpuMs] = ['commands', 'cacheCalls', 'cpuMs'].map((field) =>
        medianOf(samples, field),
      );
      printRow([
        shardCount,
        name,
        commands,
        cacheCalls,
        figure(cpuMs),
        figure(cpuMs / medianOf(readers[0].samples, 'cpuMs')),
      ]);
    }
  }
}

const SUITES = { tenants, budget, published, cache };
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
    await redis.admin.flushall();
    await SUITES[name]();
    await stopRoles();
  }
} finally {
  await stopRoles();
  await redis.stop();
}
