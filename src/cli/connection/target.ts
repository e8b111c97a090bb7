// Works out from flags and the environment where a collection is. No message here quotes a URL,
// since one may hold a password.
import { unescape as percentDecode } from 'node:querystring';
import { UsageError } from '../failures.js';
import type { ConnectionFlags } from '../flags.js';

export interface Address {
  host: string;
  port: number;
}

export interface RedisSettings {
  db: number;
  username?: string;
  password?: string;
  tls: boolean;
  keyPrefix?: string;
  timeoutMs: number;
  failsFast?: boolean;
}

export type RedisTarget = { settings: RedisSettings } & (
  | { kind: 'standalone'; nodes: [Address] }
  | { kind: 'cluster'; nodes: Address[] }
  | { kind: 'sentinel'; nodes: Address[]; masterName: string }
  | { kind: 'ring'; nodes: (Address & { shard: string })[] }
);

export type Target = RedisTarget | { kind: 'upstash'; url: string; token: string };

type Environment = Record<string, string | undefined>;

const REDIS_PORT = 6379;
const SENTINEL_PORT = 26379;
const DEFAULT_TIMEOUT_MS = 30_000;
const HOST_AND_PORT = /^(?:\[([^\]]+)\]|([^:@/\s]*))(?::(\d{1,5}))?$/;

export function collectionName({ name }: ConnectionFlags): string {
  return name?.trim() || 'default';
}

/** The flags that name a server. As in Go, an empty one counts as not given. */
export function addressFlagsOf({ addr, addrs, ringAddrs, url }: ConnectionFlags): string[] {
  const given = { '--addr': addr, '--addrs': addrs, '--ring-addrs': ringAddrs, '--url': url };
  return Object.entries(given).flatMap(([name, value]) => (value?.trim() ? [name] : []));
}

export function resolveTarget(flags: ConnectionFlags, env: Environment): Target {
  const [chosen, other] = addressFlagsOf(flags);
  // Go finds contradictory settings as it connects, so they have a connection's exit code.
  if (other) throw new Error(`give only one of ${chosen} and ${other}`);
  const masterName = flags.masterName?.trim();
  if (masterName && chosen !== '--addrs') throw new Error('--master-name needs the Sentinels in --addrs');
  const settings: RedisSettings = {
    db: flags.db ?? 0,
    username: flags.username || env.ACOR_USERNAME || undefined,
    password: flags.password || env.ACOR_PASSWORD || undefined,
    tls: flags.tls ?? false,
    keyPrefix: flags.keyPrefix,
    timeoutMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
    failsFast: flags.failsFast,
  };

  if (chosen === '--ring-addrs')
    return { kind: 'ring', nodes: parseRing(flags.ringAddrs as string), settings };
  if (chosen === '--addrs') {
    const port = masterName ? SENTINEL_PORT : REDIS_PORT;
    const nodes = splitList(flags.addrs as string, chosen).map((text) => parseAddress(text, chosen, port));
    if (masterName) return { kind: 'sentinel', nodes, masterName, settings };
    if (settings.db !== 0) throw new Error('a Cluster has only database 0, so --addrs cannot take --db');
    return { kind: 'cluster', nodes, settings };
  }
  const source = chosen ?? 'ACOR_URL';
  const text = flags.addr?.trim() || flags.url?.trim() || env.ACOR_URL?.trim();
  if (text && (chosen !== '--addr' || text.includes('://')))
    return parseUrl(text, source, flags, settings, env);
  return { kind: 'standalone', nodes: [parseAddress(text ?? '', source, REDIS_PORT)], settings };
}

export function describeTarget(target: Target): string {
  if (target.kind === 'upstash') return `Upstash at ${new URL(target.url).host}`;
  const kinds = { standalone: 'Redis', cluster: 'the Cluster', sentinel: 'the Sentinels', ring: 'the Ring' };
  return `${kinds[target.kind]} at ${target.nodes.map(formatAddress).join(',')}`;
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function parseAddress(
  text: string,
  source: string,
  defaultPort: number,
  defaultHost = 'localhost',
): Address {
  const parts = HOST_AND_PORT.exec(text);
  const port = Number(parts?.[3] ?? defaultPort);
  if (!parts || port > 65535) throw new UsageError(`${source} takes host:port, or [host]:port for IPv6`);
  return { host: parts[1] || parts[2] || defaultHost, port };
}

function splitList(text: string, source: string): string[] {
  const items = text.split(',').flatMap((item) => item.trim() || []);
  if (items.length === 0) throw new UsageError(`${source} names no server`);
  return items;
}

function parseRing(text: string): (Address & { shard: string })[] {
  const nodes = splitList(text, '--ring-addrs').map((item) => {
    const [shard, address, ...more] = item.split('=').map((part) => part.trim());
    if (!shard || !address || more.length > 0) throw new UsageError('--ring-addrs takes shard=host:port,...');
    return { shard, ...parseAddress(address, '--ring-addrs', REDIS_PORT) };
  });
  if (new Set(nodes.map(({ shard }) => shard)).size < nodes.length) {
    throw new UsageError('--ring-addrs names a shard twice');
  }
  return nodes;
}

/** A flag overrides the URL, and the URL overrides the environment. */
function parseUrl(
  text: string,
  source: string,
  flags: ConnectionFlags,
  settings: RedisSettings,
  env: Environment,
): Target {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return upstashTarget(text, settings, env);
  const db = url?.pathname.slice(1) || url?.searchParams.get('db') || '0';
  if (!url || !/^rediss?:$/.test(url.protocol) || !/^\d+$/.test(db)) {
    throw new UsageError(
      `${source} takes redis[s]://[user:password@]host[:port][/db], or an Upstash https:// URL`,
    );
  }
  return {
    kind: 'standalone',
    nodes: [parseAddress(url.host, source, REDIS_PORT)],
    settings: {
      ...settings,
      db: flags.db ?? Number(db),
      username: flags.username || percentDecode(url.username) || settings.username,
      password: flags.password || percentDecode(url.password) || settings.password,
      tls: settings.tls || url.protocol === 'rediss:',
    },
  };
}

function upstashTarget(url: string, { db, keyPrefix }: RedisSettings, env: Environment): Target {
  const token = env.UPSTASH_REDIS_REST_TOKEN?.trim();
  if (!token) throw new UsageError('an Upstash URL needs its token in UPSTASH_REDIS_REST_TOKEN');
  if (db !== 0 || keyPrefix) throw new UsageError('--db and --key-prefix do not apply to an Upstash URL');
  return { kind: 'upstash', url, token };
}
