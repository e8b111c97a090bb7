// Checks of what callers pass, made before any I/O.

import { hasLoneSurrogate } from '../format/keyword.js';
import { isShardCount, MAX_SHARD_COUNT } from '../format/v3/manifest.js';
import { requirePreset } from '../runtime/engine/presets.js';
import { MAX_TIMER_MS, type OptionNames, requireIntegers, requireTypes } from '../support/options.js';
import type { DictionaryOptions } from './types.js';
import { requireAutoPrune } from './upkeep/options.js';

export const DICTIONARY_OPTIONS: OptionNames<DictionaryOptions> = {
  store: true,
  name: true,
  caseSensitive: true,
  readOnly: true,
  create: true,
  allowEmpty: true,
  load: true,
  shardCount: true,
  preset: true,
  subscribe: true,
  debounceMs: true,
  pollIntervalMs: true,
  maxReplicaLagMs: true,
  shardConcurrency: true,
  leaseMs: true,
  autoPrune: true,
  readTimeoutMs: true,
  accept: true,
  onVersion: true,
  onRefreshError: true,
  onActivity: true,
  reportHits: true,
  hitsIntervalMs: true,
  cache: true,
  onCacheError: true,
  signal: true,
};

type Unset = 'caseSensitive' | 'autoPrune' | 'accept' | 'onVersion' | 'onRefreshError' | 'onActivity';
export type Settings = Required<
  Omit<DictionaryOptions, Unset | 'store' | 'cache' | 'onCacheError' | 'signal'>
> &
  Pick<DictionaryOptions, Unset>;

export function toSettings(options: DictionaryOptions): Settings {
  const { name = 'default', readOnly = false, create = !readOnly, load = true, subscribe = true } = options;
  const { shardCount = 1, shardConcurrency = 4, preset = 'balanced', caseSensitive } = options;
  const { debounceMs = 20, pollIntervalMs = 30_000, maxReplicaLagMs = 10_000, leaseMs = 300_000 } = options;
  const { readTimeoutMs = 30_000, autoPrune, accept, onVersion, onRefreshError, onActivity } = options;
  const { allowEmpty = options.create === true || options.store === undefined } = options;
  const { reportHits = false, hitsIntervalMs = 10_000 } = options;
  requireName(name, 'name');
  requireTypes('boolean', { readOnly, create, allowEmpty, load, subscribe, caseSensitive, reportHits });
  requireTypes('function', { accept, onVersion, onRefreshError, onActivity });
  if (readOnly && create) throw new TypeError('create cannot be true for a read-only dictionary');
  if (autoPrune !== undefined) requireAutoPrune(autoPrune);
  if (readOnly && autoPrune) throw new TypeError('autoPrune cannot be set for a read-only dictionary');
  requireShardCount(shardCount);
  requireIntegers({ shardConcurrency }, 1, MAX_SHARD_COUNT);
  requireIntegers({ debounceMs, pollIntervalMs, maxReplicaLagMs }, 0, MAX_TIMER_MS);
  requireIntegers({ readTimeoutMs, hitsIntervalMs }, 1, MAX_TIMER_MS);
  requireIntegers({ leaseMs }, 100, MAX_TIMER_MS);
  return {
    ...{ name, caseSensitive, readOnly, create, allowEmpty, load, shardCount, preset: requirePreset(preset) },
    ...{ subscribe, debounceMs, pollIntervalMs, maxReplicaLagMs, shardConcurrency, leaseMs },
    ...{
      readTimeoutMs,
      reportHits,
      hitsIntervalMs,
      autoPrune,
      accept,
      onVersion,
      onRefreshError,
      onActivity,
    },
  };
}

export function requireName(value: string, name: string): void {
  if (typeof value !== 'string' || value === '' || hasLoneSurrogate(value)) {
    throw new TypeError(`${name} must be a string of valid Unicode that is not empty`);
  }
}

export function requireShardCount(shardCount: number): void {
  requireIntegers({ shardCount }, 1, MAX_SHARD_COUNT);
  if (!isShardCount(shardCount)) throw new RangeError(`shardCount must be a power of two, not ${shardCount}`);
}
