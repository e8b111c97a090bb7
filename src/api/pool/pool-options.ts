import type { ReadableStore, Store } from '../../adapters/store.js';
import { requireKnownOptions, requireLimit } from '../../support/options.js';
import { type EdgeDictionaryOptions, type Freshness, toFreshness } from '../edge-dictionary.js';
import { toOrigin } from '../origin.js';
import { DICTIONARY_OPTIONS } from '../settings.js';
import { PublishedStore } from '../sources/published-store.js';
import type { DictionaryOptions, VersionCandidate, VersionChange } from '../types.js';

/** The options that say something of one dictionary, and so cannot be given to all. */
const INAPPLICABLE = ['name', 'load', 'signal'] as const;
/** Options of a dictionary that follows by itself. */
const FOLLOWING = ['subscribe', 'debounceMs', 'pollIntervalMs'] as const;
const CALLBACKS = ['accept', 'onVersion', 'onRefreshError', 'onCacheError'] as const;

const DEFAULT_MAX_BYTES = 256 * 2 ** 20;
/** With one shard, every version stores a manifest of all 4,096 buckets, however few keywords it has. */
const SPARSE_SHARD_COUNT = 2;

export interface DictionaryPoolOptions
  extends Omit<DictionaryOptions, (typeof INAPPLICABLE)[number] | (typeof CALLBACKS)[number]>,
    Pick<EdgeDictionaryOptions, 'revalidateMs' | 'maxStaleMs'> {
  store: Store | ReadableStore;
  /** The memory that the open dictionaries may take together, folds included. Default 256 MiB. */
  maxBytes?: number;
  /** Whether `get` creates a missing dictionary. Default false. */
  create?: boolean;
  /** For a dictionary that the pool creates. Default 2. */
  shardCount?: number;
  /** The callbacks are those of `openDictionary`, and are also given the dictionary's name. */
  accept?: (candidate: VersionCandidate, name: string) => boolean | PromiseLike<boolean>;
  onVersion?: (change: VersionChange, name: string) => unknown;
  onRefreshError?: (error: Error, name: string) => unknown;
  onCacheError?: (error: Error, name: string) => unknown;
}

export interface PoolSettings {
  readonly store: Store | ReadableStore;
  readonly maxBytes: number;
  readonly freshness: Freshness;
  /** Whether requests drive every dictionary, also when `get` is given no context. */
  readonly isRequestDriven: boolean;
  optionsFor(name: string): DictionaryOptions;
}

export function toPoolSettings(options: DictionaryPoolOptions): PoolSettings {
  if (options?.store === undefined) throw new TypeError('dictionaryPool takes options with a store');
  const isGiven = (name: keyof DictionaryOptions): boolean =>
    (options as DictionaryOptions)[name] !== undefined;
  const inapplicable = INAPPLICABLE.find(isGiven);
  if (inapplicable) throw new TypeError(`${inapplicable} does not apply to dictionaryPool`);
  requireKnownOptions(options, {
    ...DICTIONARY_OPTIONS,
    maxBytes: true,
    revalidateMs: true,
    maxStaleMs: true,
  });
  const {
    maxBytes,
    revalidateMs,
    maxStaleMs,
    create = false,
    shardCount = SPARSE_SHARD_COUNT,
    ...rest
  } = options;
  if (rest.store instanceof PublishedStore) {
    throw new TypeError('dictionaryPool needs a store with names: a published folder holds one dictionary');
  }
  const isRequestDriven = revalidateMs !== undefined || maxStaleMs !== undefined;
  const following = isRequestDriven && FOLLOWING.find(isGiven);
  if (following) throw new TypeError(`${following} does not apply with revalidateMs or maxStaleMs`);
  const common = { ...rest, create, shardCount } as DictionaryOptions;
  // Checks the rest now, and not at the first `get`.
  toOrigin(common);
  return {
    store: rest.store,
    maxBytes: requireLimit('maxBytes', maxBytes, DEFAULT_MAX_BYTES),
    freshness: toFreshness(options),
    isRequestDriven,
    optionsFor: (name) => ({
      ...common,
      name,
      accept: withName(rest.accept, name),
      onVersion: withName(rest.onVersion, name),
      onRefreshError: withName(rest.onRefreshError, name),
      onCacheError: withName(rest.onCacheError, name),
    }),
  };
}

function withName<Value, Result>(
  callback: ((value: Value, name: string) => Result) | undefined,
  name: string,
): ((value: Value) => Result) | undefined {
  return callback && ((value) => callback(value, name));
}
