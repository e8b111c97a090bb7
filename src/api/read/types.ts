import type { Entry } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import type { AbortOptions, ProgressOptions } from '../types.js';

export interface SnapshotOptions extends AbortOptions {
  /** Any version that is still stored. Default: the active one. */
  version?: string;
}

export interface ListOptions extends AbortOptions {
  /** The `nextCursor` of the page before. Default `''`, the start. */
  cursor?: string;
  /** In keywords and patterns. Default 1,000. */
  limit?: number;
}

export interface KeywordPage {
  readonly keywords: string[];
  /** Empty after the last keyword. */
  readonly nextCursor: string;
}

export interface EntryPage<Data = unknown> {
  /** All the entries of each keyword on the page. */
  readonly entries: Entry<Data>[];
  readonly nextCursor: string;
}

export interface CompareOptions extends ProgressOptions {
  /** The policy that comes with a list, or null for none. Default: it stays. A snapshot brings its own. */
  policy?: Policy | null;
}

/** `undefined` on the side where there is no policy. */
export interface PolicyChange {
  readonly before: Policy | undefined;
  readonly after: Policy | undefined;
  /** In the history: they were too large for the log, and have been pruned since. Both are `undefined`. */
  readonly isAbridged?: boolean;
}

/** What replacing the snapshot's entries with the target would do. The lists are sorted, and spell a pattern `/source/flags`. */
export interface Diff {
  readonly version: string;
  readonly added: string[];
  readonly removed: string[];
  readonly retained: string[];
  /** Those of `retained` whose details differ. Absent where the target has only strings, which keep their details. */
  readonly changed?: string[];
  /** Absent where it stays. */
  readonly policy?: PolicyChange;
}

/** What became of one keyword or pattern. It has no entries on the side where it is absent. */
export interface Change<Data = unknown> {
  /** For a pattern, its source. */
  readonly keyword: string;
  readonly isPattern?: true;
  readonly before: Entry<Data>[];
  readonly after: Entry<Data>[];
  /** In the history, a change that was too large to keep: its details are left out, and a long keyword is cut. */
  readonly isAbridged?: boolean;
}

export interface HistoryOptions extends AbortOptions {
  /** Starts below this sequence. */
  before?: number;
  /** The most commits to give. */
  limit?: number;
}

/** Of a commit by Go ACOR or an older release, what could no longer be found out is `undefined`. */
export interface Commit<Data = unknown> {
  readonly version: string;
  /** 1 for the empty version with which the dictionary was created, and one more for each commit. */
  readonly sequence: number;
  readonly previousVersion: string | undefined;
  /** By the store's clock. */
  readonly time: Date | undefined;
  readonly author: string | undefined;
  readonly message: string | undefined;
  /** Numbers of keywords and patterns. `changed` counts those that stayed and got other details. */
  readonly added: number | undefined;
  readonly removed: number | undefined;
  readonly changed: number | undefined;
  /** At most 20 of the changes. */
  readonly changes: Change<Data>[];
  /** Absent where it stayed. */
  readonly policy?: PolicyChange;
  /** For an undo, the version whose changes it reverted. */
  readonly undoneVersion: string | undefined;
  /** For a rollback, the version that it restored. */
  readonly restoredVersion: string | undefined;
  /** Whether the version is still stored, so that `snapshot` and `rollback` can take it. */
  readonly isRestorable: boolean;
  /** Whether all that it changed is still known, so that `undo` can take it. */
  readonly isUndoable: boolean;
}

/** What a rollback or an undo would do. */
export interface Preview<Data = unknown> {
  /** The active version. Give it as `expectedVersion`, to do exactly this or nothing. */
  readonly version: string;
  readonly added: number;
  readonly removed: number;
  readonly changed: number;
  /** At most 1,000 of them. */
  readonly changes: Change<Data>[];
  readonly policy?: PolicyChange;
  /** The commits whose work it would undo, newest first. */
  readonly commits: Commit<Data>[];
  /** As in the result of `undo`. */
  readonly skipped: Change<Data>[];
  readonly warnings: string[];
}
