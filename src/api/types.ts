import type { ReadableStore, Store } from '../adapters/store.js';
import type { Preset } from '../runtime/types.js';
import type { PublishedStore } from './sources/published-store.js';
import type { SnapshotCache } from './sources/snapshot-cache.js';

export interface AbortOptions {
  signal?: AbortSignal;
}

export interface DictionaryOptions extends AbortOptions {
  /** Default: a new `memoryStore()`. One with only the read half of the contract is opened read-only. */
  store?: Store | ReadableStore | PublishedStore;
  /** Default `'default'`. */
  name?: string;
  /** Left out, the stored policy is adopted, and a new dictionary ignores case. Given, it must match. */
  caseSensitive?: boolean;
  /** Sends only plain reads, and fails on a missing dictionary. Default false. */
  readOnly?: boolean;
  /** Whether to create a missing dictionary. Default true unless read-only. */
  create?: boolean;
  /**
   * Whether a dictionary that has never been written to may be searched. Otherwise that is `NOT_READY`, since a
   * mistyped name or a store that lost its data would pass every text. Default: true with `create: true` or no store.
   */
  allowEmpty?: boolean;
  /** With false, no matcher is built until `refresh()` and no change is followed. Default true. */
  load?: boolean;
  /** For a new dictionary: a power of two from 1 to 256. Default 1. */
  shardCount?: number;
  /** Default `'balanced'`. */
  preset?: Preset;
  /** Whether to listen for commits. Default true. */
  subscribe?: boolean;
  /** How long notifications are gathered before one refresh. Default 20. */
  debounceMs?: number;
  /** How often to look for a commit whose notification was lost; 0 for never. Default 30,000. */
  pollIntervalMs?: number;
  /** How long the store must keep naming an older version before it is followed, as a restore. Default 10,000. */
  maxReplicaLagMs?: number;
  /** How many downloads, uploads or shard prunes one operation runs at once. Default 4. */
  shardConcurrency?: number;
  /** How long a lease outlives a process that died. It is renewed at a fifth of this. Default 300,000. */
  leaseMs?: number;
  /** Makes this dictionary's writes prune from time to time, keeping these versions. Default: they never do. */
  autoPrune?: Retention;
  /** How long the store may take to answer one read. Default 30,000. */
  readTimeoutMs?: number;
  /**
   * Asked before a version replaces the serving one. Unless it gives true, the old one serves on, with `REFUSED`.
   * Default: refuses a dictionary that was created again, until it is half as large as the serving one.
   */
  accept?: (candidate: VersionCandidate) => boolean | PromiseLike<boolean>;
  /** Called when a version starts serving in place of another. */
  onVersion?: (change: VersionChange) => unknown;
  /** Called when a refresh fails, or `onVersion` throws. The serving version stays. Default: a `console.warn`. */
  onRefreshError?: (error: Error) => unknown;
  /** Called when a refresh, a write or a prune ends, whether or not it succeeded. What it throws is ignored. */
  onActivity?: (activity: Activity) => unknown;
  /** Counts the matches of `check` and adds them to the store, for `hits()`. It writes even with `readOnly`. Default false. */
  reportHits?: boolean;
  /** How long hits are gathered before they are sent. Default 10,000. */
  hitsIntervalMs?: number;
  /** Keeps each version as a snapshot file, for the next cold start and for a start while the store is unreachable. */
  cache?: SnapshotCache;
  /** Called when the cache fails or holds a damaged entry. The store is used instead. */
  onCacheError?: (error: Error) => unknown;
}

/** A version is kept if either of these says so. */
export interface Retention {
  /** Versions younger than this are kept. Default 86,400,000, a day; with `keepVersions`, 0. */
  retainMs?: number;
  /** How many of the newest versions are kept, the active one included. */
  keepVersions?: number;
}

export interface VersionChange {
  readonly version: string;
  readonly previousVersion: string;
  /** The number of keywords. */
  readonly size: number;
}

export interface VersionCandidate extends VersionChange {
  readonly previousSize: number;
  /** Whether the dictionary was deleted and created again since the previous version. */
  readonly isRecreated: boolean;
}

/** A refresh, a write or a prune that has ended. */
export interface Activity {
  readonly kind: 'refresh' | 'write' | 'prune';
  /** The dictionary's name. */
  readonly name: string;
  readonly startedAt: Date;
  readonly durationMs: number;
  /** Whether a refresh began to serve another version, a write committed a new one, or a prune deleted anything. */
  readonly changed: boolean;
  /** The serving version after a refresh, and the committed one after a write. Absent after a failure. */
  readonly version?: string;
  /** Why it failed. */
  readonly error?: Error;
}

export interface DictionaryStatus {
  /** The newest version that this dictionary has read or written. */
  activeVersion: string;
  /** The version that searches use; empty while none is loaded. */
  servingVersion: string;
  building: boolean;
  /** When the running build, or the last one, started. */
  buildStarted: Date | undefined;
  /** How long the last completed build took, in milliseconds, download included. */
  buildDuration: number;
  /** Why the last refresh failed, or refused its version. The next one that succeeds clears it. */
  lastError: Error | undefined;
  lastRefreshSuccess: Date | undefined;
  lastRefreshFailure: Date | undefined;
  refreshFailures: number;
  /** Held by this dictionary's open snapshots and running writes. */
  activeLeases: number;
  /** Why the last report of hits failed. The next one that succeeds clears it. */
  hitsError: Error | undefined;
  /** Matches that were counted and are not in the store yet. */
  pendingHits: number;
  /** Buckets that the last completed build downloaded, and those that it kept. Empty ones are not counted. */
  downloadedBuckets: number;
  reusedBuckets: number;
  completedBuilds: number;
  /** Whether recent changes are served as a patch over the last full build, and how many keywords that is. */
  deltaSearch: boolean;
  deltaKeywords: number;
  layoutVersion: number;
  shardCount: number;
  downloadedShards: number;
  reusedShards: number;
  /** Shards that the running build is downloading. */
  refreshingShards: number;
  /** The shard on which the last refresh failed, or -1. */
  failedShard: number;
}

export interface Progress {
  /** A write goes through `prepare`, `read`, `stage` and `commit`; a prune through `scan` and `delete`. */
  readonly phase: 'prepare' | 'read' | 'stage' | 'commit' | 'scan' | 'delete';
  readonly completed: number;
  readonly total: number;
}

export interface ProgressOptions extends AbortOptions {
  onProgress?: (progress: Progress) => void;
}
