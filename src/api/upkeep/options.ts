import {
  MAX_TIMER_MS,
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import type { Retention } from '../types.js';
import type { PruneOptions } from '../write/types.js';

const RETENTION_OPTIONS: OptionNames<Retention> = { retainMs: true, keepVersions: true };
const PRUNE_OPTIONS: OptionNames<PruneOptions> = {
  ...RETENTION_OPTIONS,
  maxWaitMs: true,
  onProgress: true,
  signal: true,
};

export function requirePruneOptions(options: PruneOptions): void {
  requireKnownOptions(options, PRUNE_OPTIONS);
  const { retainMs = 0, keepVersions = 1, maxWaitMs = 0, onProgress } = options;
  requireIntegers({ retainMs }, 0);
  requireIntegers({ keepVersions }, 1);
  requireIntegers({ maxWaitMs }, 0, MAX_TIMER_MS);
  requireTypes('function', { onProgress });
}

export function requireAutoPrune(retention: Retention): void {
  if (typeof retention !== 'object' || retention === null) {
    throw new TypeError('autoPrune must say what to keep, such as { keepVersions: 20 }');
  }
  requireKnownOptions(retention, RETENTION_OPTIONS);
  requirePruneOptions(retention);
}
