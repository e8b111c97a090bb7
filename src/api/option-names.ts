// The options that each call of a dictionary takes.
import type { OptionNames } from '../support/options.js';
import type {
  CopyOptions,
  DictionaryOptions,
  ListOptions,
  PruneOptions,
  ReplaceOptions,
  UpdateOptions,
} from './types.js';

export const DICTIONARY_OPTIONS: OptionNames<DictionaryOptions> = {
  store: true,
  name: true,
  caseSensitive: true,
  readOnly: true,
  create: true,
  load: true,
  shardCount: true,
  preset: true,
  subscribe: true,
  debounceMs: true,
  pollIntervalMs: true,
  maxReplicaLagMs: true,
  shardConcurrency: true,
  leaseMs: true,
  onVersion: true,
  onRefreshError: true,
  cache: true,
  onCacheError: true,
  signal: true,
};

/** One list for every write, so that a caller can give them all the same object. */
export const WRITE_OPTIONS: OptionNames<UpdateOptions & ReplaceOptions & CopyOptions> = {
  operationId: true,
  onOperationId: true,
  onProgress: true,
  wait: true,
  maxAttempts: true,
  repair: true,
  allowEmpty: true,
  signal: true,
};

export const PRUNE_OPTIONS: OptionNames<PruneOptions> = { retainMs: true, onProgress: true, signal: true };

export const LIST_OPTIONS: OptionNames<ListOptions> = { cursor: true, limit: true, signal: true };
