// The cache contract, and its forms for the platforms' own storage.
import type { SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { type OptionNames, requireKnownOptions } from '../../support/options.js';

/** Holds snapshot files, and the changes since. It may lose or damage any entry. Keys are short, of letters, digits, `.` and `/`. */
export interface SnapshotCache {
  /** Null or undefined for a miss. A stream or a `Response` is read without holding it twice. */
  get(key: string): Promise<SnapshotSource | null | undefined>;
  put(key: string, bytes: Uint8Array<ArrayBuffer>): Promise<unknown>;
  /** Called for a version that a newer one has replaced. */
  delete?(key: string): Promise<unknown>;
}

/** The part of a Workers KV binding that is used. */
export interface KvBinding {
  get(key: string, type: 'stream'): Promise<unknown>;
  put(key: string, value: Uint8Array): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

/** The part of an R2 binding that is used. */
export interface R2Binding extends Omit<KvBinding, 'get'> {
  get(key: string): Promise<{ body: unknown } | null>;
}

export interface WebCacheOptions {
  /** In a Worker, its own origin, such as `https://filter.example.com`: Cloudflare wants keys under that host name. */
  origin?: string | URL;
}

const WEB_CACHE_OPTIONS: OptionNames<WebCacheOptions> = { origin: true };
/** The Cache API takes only URLs as keys. They are never requested. */
const DEFAULT_ORIGIN = 'https://acor.invalid';
/** Cloudflare keeps an entry only as long as its headers allow. */
const KEEP_HEADERS = { 'cache-control': 'max-age=31536000' };

/** The Cache API of a browser or a Worker. The cache is opened on use, so this does no I/O. */
export function webCache(name = 'acor', options: WebCacheOptions = {}): SnapshotCache {
  if (typeof name !== 'string') throw new TypeError('webCache takes the name of a cache');
  requireKnownOptions(options, WEB_CACHE_OPTIONS);
  const { origin = DEFAULT_ORIGIN } = options;
  if (!/^https?:\/\//.test(String(origin))) throw new TypeError('origin must start with https:// or http://');
  const base = `${new URL(origin).origin}/`;
  const open = async (): Promise<Cache> => caches.open(name);
  let hasStored = false;
  return {
    get: async (key) => (await open()).match(base + key),
    async put(key, bytes) {
      const cache = await open();
      await cache.put(base + key, new Response(bytes, { headers: KEEP_HEADERS }));
      if (hasStored) return;
      // Where Cloudflare's cache does not work, `put` resolves all the same.
      const stored = await cache.match(base + key);
      if (!stored) {
        throw new Error(
          'The Cache API stored nothing. In a Worker it needs a custom domain: use kvCache or r2Cache',
        );
      }
      hasStored = true;
      stored.body?.cancel().catch(() => {});
    },
    delete: async (key) => (await open()).delete(base + key),
  };
}

/** A Workers KV namespace. KV refuses a value above 25 MiB. */
export function kvCache(namespace: KvBinding): SnapshotCache {
  requireBinding(namespace, 'kvCache takes a KV binding');
  return overBinding(namespace, (key) => namespace.get(key, 'stream'));
}

export function r2Cache(bucket: R2Binding): SnapshotCache {
  requireBinding(bucket, 'r2Cache takes an R2 binding');
  return overBinding(bucket, async (key) => (await bucket.get(key))?.body);
}

function requireBinding(binding: KvBinding | R2Binding, message: string): void {
  if (typeof binding?.get !== 'function') throw new TypeError(message);
}

/** The stream is untyped in the bindings above because Cloudflare's `ReadableStream` type is not the DOM's. */
function overBinding(
  binding: KvBinding | R2Binding,
  getStream: (key: string) => Promise<unknown>,
): SnapshotCache {
  return {
    get: getStream as SnapshotCache['get'],
    put: (key, bytes) => binding.put(key, bytes),
    delete: (key) => binding.delete(key),
  };
}
