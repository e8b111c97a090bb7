import type { MigrationOptions } from '../../adapters/legacy/migration.js';
import { LegacySession } from '../../adapters/legacy/session.js';
import type { RedisStore } from '../../adapters/redis-store.js';
import { requirePreset } from '../../runtime/presets.js';
import type { Preset } from '../../runtime/types.js';
import type { InvalidationOptions } from './invalidation.js';
import type { CollectionOptions } from './types.js';

export interface CollectionSettings {
  session: LegacySession;
  caseSensitive: boolean;
  preset: Preset | undefined;
  create: boolean;
  readOnly: boolean;
  cache: InvalidationOptions | undefined;
}

const MAX_TIMER_MS = 2 ** 31 - 1;

export function resolveSettings(options: CollectionOptions): CollectionSettings {
  const transport = (options?.store as Partial<RedisStore> | undefined)?.transport;
  if (!transport) {
    throw new TypeError(
      'store must come from ioredisStore, ioredisRingStore or upstashStore: V1 and V2 live in Redis',
    );
  }
  requireTypes(options, 'boolean', ['caseSensitive', 'create', 'readOnly', 'cache']);
  requireTypes(options, 'function', ['onError']);
  requireTypes(options, 'string', ['name']);
  const { name = 'default', caseSensitive = false, readOnly = false, create = !readOnly } = options;
  const { preset, cache = preset !== undefined, pollIntervalMs = 0, onError } = options;
  if (!/^[^:\p{Surrogate}]+$/u.test(name)) {
    throw new RangeError(
      `name must be valid Unicode, not empty and without ":", not ${JSON.stringify(name)}`,
    );
  }
  if (create && readOnly) throw new RangeError('create cannot be true with readOnly');
  if (typeof pollIntervalMs !== 'number' || !(pollIntervalMs >= 0 && pollIntervalMs <= MAX_TIMER_MS)) {
    throw new RangeError(
      `pollIntervalMs must be a number from 0 to ${MAX_TIMER_MS}, not ${String(pollIntervalMs)}`,
    );
  }
  if (pollIntervalMs > 0 && !cache) throw new RangeError('pollIntervalMs needs cache or a preset');
  return {
    session: new LegacySession(transport, name),
    caseSensitive,
    preset: preset === undefined ? undefined : requirePreset(preset),
    create,
    readOnly,
    cache: cache ? { pollIntervalMs, onError } : undefined,
  };
}

export function checkMigrationOptions(options: MigrationOptions): void {
  requireTypes(options, 'boolean', ['dryRun', 'keepOldKeys']);
  requireTypes(options, 'function', ['onProgress']);
}

function requireTypes<Options>(options: Options, type: string, names: (keyof Options & string)[]): void {
  for (const name of names) {
    const actual = typeof options[name];
    if (actual !== 'undefined' && actual !== type)
      throw new TypeError(`${name} must be a ${type}, not ${actual}`);
  }
}
