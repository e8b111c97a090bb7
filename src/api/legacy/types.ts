import type { CallOptions } from '../../adapters/redis/transport.js';
import type { Store } from '../../adapters/store.js';
import type { Preset } from '../../runtime/types.js';
import type { AcorError } from '../../support/errors.js';

export interface CollectionOptions extends CallOptions {
  /** From `ioredisStore`, `ioredisRingStore` or `upstashStore`. */
  store: Store;
  /** Any text without `:`. Default `'default'`. */
  name?: string;
  /** V1 and V2 do not store this, so every client of a collection must agree on it. Default false. */
  caseSensitive?: boolean;
  /** Create a missing collection as V2. Otherwise it is `NOT_FOUND`. Default true, unless `readOnly`. */
  create?: boolean;
  /** Search a collection that has no keywords. Otherwise that is `NOT_READY`. Default: true with `create: true`. */
  allowEmpty?: boolean;
  /** Send only plain reads, and refuse every change with `READ_ONLY`. Default false. */
  readOnly?: boolean;
  /** Search without asking Redis, until a writer announces a change. Default false; true with a `preset`. */
  cache?: boolean;
  /** The matcher's trade of memory for speed. Default `'balanced'`. */
  preset?: Preset;
  /** With `cache`, also look for changes this often, in case an announcement is lost. 0 is never. Default 30,000. */
  pollIntervalMs?: number;
  /** With `cache`, hears of a lost subscription or a failed poll. The held keywords keep serving. */
  onError?: (error: Error) => unknown;
}

export interface CollectionInfo {
  keywords: number;
  /** The trie's states, the root included. */
  nodes: number;
}

export interface BatchOptions extends CallOptions {
  /**
   * What an invalid keyword does: `'best-effort'` (the default) lists it in `failed` and writes the rest,
   * `'transactional'` throws and writes nothing.
   */
  mode?: 'best-effort' | 'transactional';
}

/** Keywords appear in the order and the case in which they were given, trimmed. */
export interface BatchResult {
  failed: { keyword: string; error: AcorError }[];
  /** Those that changed nothing, repeats within the batch among them. */
  skipped: string[];
}

export interface AddManyResult extends BatchResult {
  added: string[];
}

export interface RemoveManyResult extends BatchResult {
  removed: string[];
}

export interface MigrationProgress {
  /** `read` counts keywords and `stage` the fields of V2's hashes. `swap` is reported once, before it. */
  phase: 'read' | 'stage' | 'swap';
  completed: number;
  total: number;
}

export interface MigrationOptions extends CallOptions {
  /** Count what would be migrated, and change nothing. Default false. */
  dryRun?: boolean;
  /** Leave V1's keys in place, which `rollbackToV1` needs. Default false. */
  keepOldKeys?: boolean;
  /** If it throws, the migration stops and V1 stays. */
  onProgress?: (progress: MigrationProgress) => void;
}

export interface MigrationResult {
  status: 'success' | 'dry-run';
  collection: string;
  fromSchema: 1;
  toSchema: 2;
  dryRun: boolean;
  keywords: number;
  prefixes: number;
  /** The fields of V2's `outputs`. */
  outputsKeys: number;
  /** The fields of V2's `nodes`. */
  nodesKeys: number;
  /** Go's estimate: 2, plus the prefixes, plus the keywords. */
  keysBefore: number;
  /** Always 3, as in Go. */
  keysAfter: number;
  durationMs: number;
}
