import { LegacySession } from '../../adapters/legacy/session.js';
import type { RedisStore } from '../../adapters/redis/store.js';
import { requirePreset } from '../../runtime/engine/presets.js';
import type { Preset } from '../../runtime/types.js';
import {
  MAX_TIMER_MS,
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { requireName } from '../settings.js';
import type { InvalidationOptions } from './invalidation.js';
import type { CollectionOptions } from './types.js';

export interface CollectionSettings {
  session: LegacySession;
  caseSensitive: boolean;
  preset: Preset;
  create: boolean;
  allowEmpty: boolean;
  readOnly: boolean;
  cache: InvalidationOptions | undefined;
}

const COLLECTION_OPTIONS: OptionNames<CollectionOptions> = {
  store: true,
  name: true,
  caseSensitive: true,
  create: true,
  allowEmpty: true,
  readOnly: true,
  cache: true,
  preset: true,
  pollIntervalMs: true,
  onError: true,
  signal: true,
};

export function toCollectionSettings(options: CollectionOptions): CollectionSettings {
  const transport = (options?.store as Partial<RedisStore> | undefined)?.transport;
  if (!transport) {
    throw new TypeError(
      'store must come from ioredisStore, ioredisRingStore or upstashStore: V1 and V2 live in Redis',
    );
  }
  requireKnownOptions(options, COLLECTION_OPTIONS);
  const { name = 'default', caseSensitive = false, readOnly = false, create = !readOnly } = options;
  const { preset, cache = preset !== undefined, pollIntervalMs, onError } = options;
  const { allowEmpty = options.create === true } = options;
  requireName(name, 'name');
  requireTypes('boolean', { caseSensitive, readOnly, create, allowEmpty, cache });
  requireTypes('function', { onError });
  if (pollIntervalMs !== undefined) requireIntegers({ pollIntervalMs }, 0, MAX_TIMER_MS);
  if (name.includes(':')) throw new RangeError(`name must not hold ":", as ${JSON.stringify(name)} does`);
  if (create && readOnly) throw new TypeError('create cannot be true for a read-only collection');
  if (pollIntervalMs && !cache) throw new TypeError('pollIntervalMs needs cache or a preset');
  return {
    session: new LegacySession(transport, name),
    caseSensitive,
    preset: requirePreset(preset),
    create,
    allowEmpty,
    readOnly,
    cache: cache ? { pollIntervalMs, onError } : undefined,
  };
}
