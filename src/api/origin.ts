// Where a dictionary's versions come from, as its options say. Nothing here does I/O.
import { memoryStore } from '../adapters/memory/store.js';
import type { Store } from '../adapters/store.js';
import { Lifetime } from '../support/lifetime.js';
import { requireKnownOptions, requireTypes } from '../support/options.js';
import { HitReporter } from './hits/reporter.js';
import type { ReadHits } from './hits/summary.js';
import { guardRead, guardReader } from './read/guarded-reader.js';
import { StoredDictionary } from './read/stored-dictionary.js';
import { DICTIONARY_OPTIONS, type Settings, toSettings } from './settings.js';
import { CachedSource } from './sources/cached-source.js';
import { PublishedSource } from './sources/published-source.js';
import { PublishedStore } from './sources/published-store.js';
import { StoreSource } from './sources/store-source.js';
import type { VersionSource } from './sources/version-source.js';
import type { DictionaryOptions } from './types.js';

export interface Origin {
  readonly store: object;
  readonly settings: Settings;
  readonly lifetime: Lifetime;
  /** Through the cache, if there is one. */
  readonly source: VersionSource;
  /** Absent for a published folder. */
  readonly storedDictionary?: StoredDictionary;
  /** Absent where the store keeps no hits. */
  readonly readHits?: ReadHits;
  /** Present with `reportHits`. */
  readonly hitReporter?: HitReporter;
  /** Called when the dictionary's memory has changed: it serves another matcher, or has gained folds. */
  readonly onResize?: () => void;
}

export function toOrigin(
  options: DictionaryOptions,
  known: Record<string, true> = DICTIONARY_OPTIONS,
): Origin {
  if (typeof options !== 'object' || options === null || isStore(options)) {
    throw new TypeError('openDictionary takes options, such as { store, name }');
  }
  requireKnownOptions(options, known);
  const { store = memoryStore(), cache, onCacheError, caseSensitive, preset } = options;
  if (!isStore(store)) {
    throw new TypeError(
      'store must be a store, such as ioredisStore(client), upstashStore(client), publishedStore(url) or memoryStore()',
    );
  }
  if (cache !== undefined && (typeof cache?.get !== 'function' || typeof cache.put !== 'function')) {
    throw new TypeError(
      'cache must have get and put, as webCache(), kvCache(binding) and r2Cache(binding) do',
    );
  }
  requireTypes('function', { onCacheError });
  const canWrite = 'writer' in store;
  if (options.readOnly === false && !canWrite)
    throw new TypeError('readOnly cannot be false: the store cannot be written');
  const settings = toSettings({ ...options, readOnly: options.readOnly ?? !canWrite });
  if (settings.reportHits && !canWrite) throw new TypeError('reportHits needs a store that can be written');
  const lifetime = new Lifetime();
  const wanted = { caseSensitive, preset };
  const cacheOptions = { ...wanted, onCacheError, maxReplicaLagMs: settings.maxReplicaLagMs };
  const over = (source: VersionSource, scope: string): Origin => ({
    ...{ store, settings, lifetime },
    source: cache ? new CachedSource(source, cache, scope, lifetime, cacheOptions) : source,
  });
  if (store instanceof PublishedStore) {
    return over(new PublishedSource(store, wanted), `published ${store.url}`);
  }

  const unguarded = store.reader(settings.name);
  const reader = guardReader(unguarded, settings.readTimeoutMs);
  const readDay = unguarded.readHits?.bind(unguarded);
  const readHits: ReadHits | undefined =
    readDay &&
    ((day, signal) => guardRead(settings.readTimeoutMs, signal, (signal) => readDay(day, { signal })));
  const writer = settings.readOnly ? undefined : (store as Store).writer(settings.name);
  const storedDictionary = new StoredDictionary(reader, writer, settings);
  const hitReporter = settings.reportHits
    ? new HitReporter(reader, (store as Store).writer(settings.name), settings)
    : undefined;
  return {
    ...over(new StoreSource(storedDictionary), `collection ${settings.name}`),
    storedDictionary,
    readHits,
    hitReporter,
  };
}

function isStore(value: unknown): boolean {
  return value instanceof PublishedStore || typeof (value as Store | null)?.reader === 'function';
}
