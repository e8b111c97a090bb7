import type { Entry } from '../../format/entry.js';
import type { AbortOptions } from '../types.js';

export interface SnapshotOptions extends AbortOptions {
  /** Any version that is still stored. Default: the active one. */
  version?: string;
}

export interface ListOptions extends AbortOptions {
  /** The `nextCursor` of the page before. Default `''`, the start. */
  cursor?: string;
  /** In keywords. Default 1,000. */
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

/** What replacing the snapshot's keywords with the target would do. The lists are sorted. */
export interface Diff {
  readonly version: string;
  readonly added: string[];
  readonly removed: string[];
  readonly retained: string[];
  /** Those of `retained` whose details differ. Absent where the target has only strings, which keep their details. */
  readonly changed?: string[];
}

/** What became of one keyword. It has no entries on the side where it is absent. */
export interface Change<Data = unknown> {
  readonly keyword: string;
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
  /** Numbers of keywords. `changed` counts those that stayed and got other details. */
  readonly added: number | undefined;
  readonly removed: number | undefined;
  readonly changed: number | undefined;
  /** At most 20 of the changes. */
  readonly changes: Change<Data>[];
  /** For a rollback, the version that it restored. */
  readonly restoredVersion: string | undefined;
  /** Whether the version is still stored, so that `snapshot` and `rollback` can take it. */
  readonly isRestorable: boolean;
}
