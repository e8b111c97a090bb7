import { expect, it, onTestFinished } from 'vitest';
import { startRedis } from '../support/redis-server.js';
import { startCluster, startRing, startSentinel } from '../support/topologies.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { acor, acorJson, failure } from './run-acor.js';

async function started(starting) {
  const servers = await starting;
  onTestFinished(() => servers.stop());
  return servers;
}

const PLACES = {
  Sentinel: async () => {
    const { sentinel, masterName } = await started(startSentinel());
    return { args: ['-addrs', sentinel.address, '-master-name', masterName] };
  },
  Cluster: async () => {
    const { servers } = await started(startCluster());
    return { args: ['-addrs', servers.map(({ address }) => address).join(',')] };
  },
  'a Cluster whose certificate names only a host': async () => {
    const { servers } = await started(startCluster({ tls: 'by-name' }));
    const env = { NODE_EXTRA_CA_CERTS: servers[0].caFile };
    const byAddress = await acor(['--tls', '--addrs', servers[0].address, 'info'], { env });
    expect(byAddress).toEqual(failure(1, /cannot use the Cluster/));
    return { args: ['--tls', '--addrs', `localhost:${servers[0].port}`], env };
  },
  Ring: async () => {
    const { shards } = await started(startRing());
    return {
      args: [
        '-ring-addrs',
        Object.entries(shards)
          .map(([name, { address }]) => `${name}=${address}`)
          .join(','),
      ],
    };
  },
  'a rediss:// URL': async () => {
    const { url, caFile } = await started(startRedis({ tls: true, password: 'p@ss/word' }));
    return { args: ['--url', url], env: { NODE_EXTRA_CA_CERTS: caFile } };
  },
  Upstash: async () => {
    const { url, token } = await started(startUpstashBridge());
    return { args: ['--url', url], env: { UPSTASH_REDIS_REST_TOKEN: token } };
  },
};

async function writeCopyAndScan(place) {
  const { args, env } = await PLACES[place]();
  expect(await acorJson([...args, '-name', 'old', 'add', 'spam'], { env })).toEqual({ count: 1 });
  const copy = ['dictionary', 'copy-v2', '--source', 'old', '--latest', '--shards', '8'];
  expect(await acorJson([...args, ...copy], { env })).toMatchObject({ Count: 1 });
  expect(await acor([...args, 'scan'], { env, input: 'No Spam' }), place).toEqual({
    code: 0,
    stdout: '(standard input):1:4:Spam\n',
    stderr: '',
  });
}

// All at once, since most of the time goes on waiting for the servers to meet.
it(`writes V2, copies it to V3 and scans with it on ${Object.keys(PLACES).join(', ')}`, async () => {
  await Promise.all(Object.keys(PLACES).map(writeCopyAndScan));
});

it('takes credentials from the environment, with a database and a key prefix', async () => {
  const redis = await started(startRedis({ password: 'the-admin' }));
  const { username, password } = await redis.addUser('writer', ['~app:*', '&*', '+@all']);
  const env = { ACOR_URL: `redis://${redis.address}/3`, ACOR_USERNAME: username, ACOR_PASSWORD: password };
  await acorJson(['--key-prefix', 'app:', 'add', 'spam'], { env });
  expect(await redis.connect({ db: 3 }).exists('app:{default}:trie')).toBe(1);
});

it('names the cause of a failed connection, and never the password', async () => {
  const redis = await started(startRedis({ password: 'right-password' }));
  const wrong = await acor(['--debug', '--url', `redis://:hunter2@${redis.address}`, 'info']);
  expect(wrong).toEqual(failure(1, /cannot use Redis at 127.0.0.1:\d+: WRONGPASS/));
  expect(wrong.stderr).not.toContain('hunter2');
  expect(await acor(['--addr', redis.address, 'info'])).toEqual(failure(1, /NOAUTH/));
  expect(await acor(['--url', redis.url, '--db', '99', 'add', 'a'])).toEqual(failure(1, /DB index/));
  expect(await acor(['--addrs', redis.address, '--password', 'right-password', 'info'])).toEqual(
    failure(1, /cluster support disabled/),
  );
  expect(await redis.admin.dbsize()).toBe(0);
  await redis.kill();
  expect(await acor(['--addr', redis.address, 'info'])).toEqual(failure(1, /ECONNREFUSED/));
  expect(await acor(['--addrs', redis.address, '--master-name', 'm', 'scan'])).toEqual(
    failure(2, /cannot use the Sentinels/),
  );
});

it('refuses a certificate that it does not trust', async () => {
  const { url } = await started(startRedis({ tls: true }));
  expect(await acor(['--url', url, 'info'])).toEqual(failure(1, /self.signed certificate/));
});
