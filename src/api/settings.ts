// Checks of what callers pass, made before any I/O.

import { hasLoneSurrogate } from '../format/keyword.js';
import { isShardCount, MAX_SHARD_COUNT } from '../format/v3/manifest.js';
import { isId } from '../format/version.js';
import { requirePreset } from '../runtime/engine/presets.js';
import { MAX_TIMER_MS, requireIntegers, requireKnownOptions, requireTypes } from '../support/options.js';
import { LIST_OPTIONS } from './option-names.js';
import type { AbortOptions, DictionaryOptions, ListOptions } from './types.js';

type Unset = 'caseSensitive' | 'onVersion' | 'onRefreshError';
export type Settings = Required<
  Omit<DictionaryOptions, Unset | 'store' | 'cache' | 'onCacheError' | 'signal'>
> &
  Pick<DictionaryOptions, Unset>;

export function toSettings(options: DictionaryOptions): Settings {
  const { name = 'default', readOnly = false, create = !readOnly, load = true, subscribe = true } = options;
  const { shardCount = 1, shardConcurrency = 4, preset = 'balanced', caseSensitive } = options;
  const { debounceMs = 20, pollIntervalMs = 30_000, maxReplicaLagMs = 10_000, leaseMs = 300_000 } = options;
  const { onVersion, onRefreshError } = options;
  requireName(name, 'name');
  requireTypes('boolean', { readOnly, create, load, subscribe, caseSensitive });
  requireTypes('function', { onVersion, onRefreshError });
  if (readOnly && create) throw new TypeError('create cannot be true for a read-only dictionary');
  requireShardCount(shardCount);
  requireIntegers({ shardConcurrency }, 1, MAX_SHARD_COUNT);
  requireIntegers({ debounceMs, pollIntervalMs, maxReplicaLagMs }, 0, MAX_TIMER_MS);
  requireIntegers({ leaseMs }, 100, MAX_TIMER_MS);
  return {
    ...{ name, caseSensitive, readOnly, create, load, shardCount, preset: requirePreset(preset) },
    ...{ subscribe, debounceMs, pollIntervalMs, maxReplicaLagMs, shardConcurrency, leaseMs },
    ...{ onVersion, onRefreshError },
  };
}

export function readListOptions(options: ListOptions): { cursor: string; limit: number } & AbortOptions {
  requireKnownOptions(options, LIST_OPTIONS);
  const { cursor = '', limit = 1000, signal } = options;
  requireTypes('string', { cursor });
  requireIntegers({ limit }, 1);
  return { cursor, limit, signal };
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

export function requireOperationId(operationId: string): void {
  if (!isId(operationId)) throw new TypeError('operationId must be 32 lower-case hex digits');
}
