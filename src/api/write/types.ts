import type { Entries } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import type { Receipt } from '../../format/v3/receipt.js';
import type { Change } from '../read/types.js';
import type { ProgressOptions, Retention } from '../types.js';

export type { Receipt };

export interface WriteResult<Data = unknown> extends Receipt {
  /** What deserves a look, such as a rule that fits no entry. Absent when there is nothing. */
  readonly warnings?: string[];
  /**
   * Of an undo: up to 1,000 keywords and patterns that were changed again later, and so were left as they are. `before`
   * is how the undone commit left one, and `after` how it was found.
   */
  readonly skipped?: Change<Data>[];
}

export interface WriteOptions extends ProgressOptions {
  /** Who made the change, for the history. At most 256 bytes. */
  author?: string;
  /** Why, for the history. At most 2,048 bytes. */
  message?: string;
  /** 32 lower-case hex digits. An id is committed at most once; using it again gives the first receipt. */
  operationId?: string;
  /** Awaited before the commit is sent, so that the id can be saved. If it fails, nothing is committed. */
  onOperationId?: (operationId: string) => unknown;
  /** Whether to refresh before resolving, so that the next search sees the write. Default true. */
  wait?: boolean;
}

export interface RepairOptions extends WriteOptions {
  /** Writes every bucket afresh without reading the old ones, to replace a version that has lost data. */
  repair?: boolean;
}

export interface ReplaceOptions extends RepairOptions {
  /** Replaces the policy, or clears it with null. Default: it stays. */
  policy?: Policy | null;
}

/** Either `replace`, or `add` and `remove`; and `policy`. A keyword in both of those ends up in the dictionary. */
export interface Changes<Data = unknown> {
  add?: Entries<Data>;
  remove?: Entries<Data>;
  replace?: Entries<Data>;
  /** Replaces the policy, or clears it with null. Default: it stays. */
  policy?: Policy | null;
}

export interface UpdateOptions extends RepairOptions {
  /** Fails with `CONFLICT` unless this version is the active one, and makes one attempt. */
  expectedVersion?: string;
  /** How many times to try while other writers or a prune are in the way. Default 60. */
  maxAttempts?: number;
}

export interface CopyOptions extends RepairOptions {
  /** Whether a source with no keywords may empty the dictionary. Default false. */
  allowEmpty?: boolean;
}

export interface CopyResult {
  readonly sourceVersion: string;
  /** Keywords after normalising. */
  readonly count: number;
  /** SHA-256 of the sorted keywords as one array in Go's JSON. */
  readonly checksum: string;
  readonly write: WriteResult;
}

export interface PruneOptions extends Retention, ProgressOptions {
  /** How long to wait for running writes to end. Default 5,000. */
  maxWaitMs?: number;
}

export interface PruneResult {
  readonly generations: number;
  /** Those of keywords, and the values that hold details. */
  readonly chunks: number;
}
