// The store contract. The read half is all that a read-only dictionary uses. The write half is the atomic
// steps of ACOR's V3 protocol; the order in which they are taken is written once, in src/api.
import type { ObjectKind } from '../format/v3/keys.js';
import type { Counters, HitBatch } from './hits.js';

export interface StoreCallOptions {
  signal?: AbortSignal;
}

/** Anything that can give back what a V3 dictionary stores. */
export interface ReadableStore {
  /** Does no I/O. */
  reader(name: string): CollectionReader;
  /** The dictionaries whose names were recorded, and that still exist. */
  list?(options: StoreCallOptions): Promise<NamedDictionary[]>;
}

export interface Store extends ReadableStore {
  /** Does no I/O. */
  writer(name: string): CollectionWriter;
}

export interface NamedDictionary {
  readonly name: string;
  /** The active one. */
  readonly version: string;
  readonly ledger: StoredValue;
}

/** A shard's number, or `undefined` for the dictionary's global keys. */
export type Place = number | undefined;

export interface KeyGroup {
  readonly shard: Place;
  /** Without their prefix: `active`, `gen:<version>`, `manifest:<id>`, `chunk:<id>` and so on. */
  readonly keys: readonly string[];
}

/** The exact bytes stored, or `undefined` where there are none. */
export type StoredValue = Uint8Array | undefined;

/** The `meta` hash and the `active` key. */
export interface CollectionHead {
  readonly meta: Readonly<Record<string, string>>;
  readonly version: string | undefined;
}

export interface CollectionReader {
  /** The most bytes of values that one `read` may return or one `stage` carry. Absent for no limit. */
  readonly maxPayloadBytes?: number;
  /** `undefined` when the dictionary does not exist. */
  readHead(options: StoreCallOptions): Promise<CollectionHead | undefined>;
  /** For each group, the value of each key, or the error of that group alone. May lag behind writes. */
  read(groups: readonly KeyGroup[], options: StoreCallOptions): Promise<(StoredValue[] | Error)[]>;
  /** Calls `onChange` after each commit, and whenever one may have been missed. Without it, readers poll. */
  watch?(onChange: () => void, options: StoreCallOptions): Promise<{ close(): void }>;
  /** The newest `REGISTRY_PAGE` generations, or `undefined` if this client may not ask. Some may be uncommitted. */
  readGenerations?(options: StoreCallOptions): Promise<RegistryEntry[] | undefined>;
  /** The counters of one UTC day, `YYYY-MM-DD`. */
  readHits?(day: string, options: StoreCallOptions): Promise<Counters>;
}

/** Why a step did nothing. Failures of the store itself are thrown. */
export type Refusal =
  | { readonly refused: 'conflict'; readonly activeVersion: string }
  | { readonly refused: 'absent' | 'maintenance' | 'writer' | 'fenced' | 'expired' | 'unprepared' }
  | { readonly refused: 'turn' | 'unscannable' }
  | { readonly refused: 'pruned'; readonly version: string }
  | { readonly refused: 'differs'; readonly key: string };

/** A member of `leases` (a reader) or of `writers`. */
export interface LeaseName {
  readonly role: 'reader' | 'writer';
  readonly version: string;
  readonly id: string;
}

export interface LeaseTerms {
  /** In milliseconds of the store's clock. */
  readonly expiresAt: number;
  /** The highest prune token issued when the lease was last seen to be live. */
  readonly fence: number;
}

export interface LeaseRequest {
  readonly durationMs: number;
  /** Whether any stored version will do, and not only the active one. */
  readonly mayBeOld?: boolean;
  /** Asks to be refused while the next turn is claimed by any owner but this one. */
  readonly turnOwner?: string;
}

export interface LeaseGrant extends LeaseTerms {
  /** As it was when the lease was granted. */
  readonly ledger: StoredValue;
}

/** A global key of our own that has no registry: the ledger, or a record of the log. */
export interface LooseValue {
  readonly key: string;
  readonly bytes: Uint8Array;
}

/** What a new version stores in the step that activates it. */
export interface Records {
  /** Its own record of the log, a JSON object to which the store adds `Time`. */
  readonly record: LooseValue;
  readonly values: readonly LooseValue[];
}

/** Values of one kind, for one place. */
export interface StagedGroup {
  readonly shard: Place;
  readonly kind: ObjectKind;
  readonly objects: readonly { readonly id: string; readonly bytes: Uint8Array }[];
}

export interface NewDictionary extends Records {
  readonly version: string;
  readonly caseSensitive: boolean;
  readonly shardCount: number;
  readonly manifest: Uint8Array;
}

/** Where nothing changed, only the receipt is stored. */
export interface Commit extends Records {
  readonly lease: LeaseName;
  /** Equal to the lease's version when nothing changed. */
  readonly version: string;
  readonly sequence: number;
  readonly shardCount: number;
  readonly operationId: string;
  readonly receipt: Uint8Array;
  /** Sets `details` in `meta`, by which a reader knows that it must not do without the ledger. */
  readonly namesDetails: boolean;
}

/** The dictionary as it was when a prune locked it. */
export interface PruneStart {
  readonly token: number;
  /** In milliseconds of the store's clock. */
  readonly now: number;
  readonly activeVersion: string;
  readonly leasedVersions: readonly string[];
  readonly ledger: StoredValue;
}

export interface RegistryEntry {
  readonly id: string;
  /** In seconds of the store's clock. */
  readonly time: number;
}

/** A prune's lock on one place. */
export interface PruneLock {
  readonly token: number;
  readonly shard: Place;
}

/** Each step is atomic within one place, checks everything before it changes anything, and may run twice. */
export interface CollectionWriter {
  /** As `read` on global keys, but never behind the last commit. */
  readLatest(keys: readonly string[], options: StoreCallOptions): Promise<StoredValue[]>;
  /** The `version` and `keywords` fields of a V2 collection in the same store, read together. */
  readV2(
    source: string,
    options: StoreCallOptions,
  ): Promise<{ version: string; keywords: Uint8Array } | undefined>;
  /** Does nothing if the dictionary exists. */
  create(dictionary: NewDictionary, options: StoreCallOptions): Promise<void>;
  /** Enters the name in the store's list. Does nothing where this client may not write that list. */
  recordName(options: StoreCallOptions): Promise<void>;
  /** Adds to a day's counters, unless that batch was added before. It needs no lease, and runs during a prune. */
  addHits(batch: HitBatch, options: StoreCallOptions): Promise<void>;

  /** Takes the next turn for this long, unless another owner has it. Zero gives it back. */
  claimTurn(owner: string, durationMs: number): Promise<void>;
  /** A lease that is already live is granted again, with the expiry that it has. */
  acquire(lease: LeaseName, request: LeaseRequest): Promise<LeaseGrant | Refusal>;
  renew(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal>;
  /** Copies a writer's lease to shards, whose steps cannot see the global keys. */
  mirror(lease: LeaseName, terms: LeaseTerms, shards: readonly number[]): Promise<Refusal | undefined>;
  /** Removes the lease, then its mirrors. */
  release(lease: LeaseName, shards: readonly number[]): Promise<void>;

  /** Stores and registers values. Only the creation of a dictionary stages without a lease. */
  stage(
    lease: LeaseName | undefined,
    groups: readonly StagedGroup[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined>;
  /** Whether every one of these keys exists. Never behind a step that has answered. */
  holdsAll(groups: readonly KeyGroup[], options: StoreCallOptions): Promise<boolean>;
  /** Gives the stored receipt, which is an earlier one if the operation was committed before. */
  commit(commit: Commit, options: StoreCallOptions): Promise<Uint8Array | Refusal>;

  /** Takes the global lock. `owner` is a random id, by which a repeat of this step knows its own lock. */
  beginPrune(owner: string): Promise<PruneStart | Refusal>;
  /** Releases the global lock if it is still this owner's, and tells the readers that it may have turned away. */
  endPrune(owner: string): Promise<void>;
  /** The shards, of all 256, that hold a registry or a writer; with `isFenceEnough`, any key. */
  findShards(options: StoreCallOptions & { isFenceEnough?: boolean }): Promise<number[]>;
  lockShard(token: number, shard: number): Promise<Refusal | undefined>;
  unlockShard(token: number, shard: number): Promise<void>;
  /** At most `REGISTRY_PAGE` entries of a registry. Checks and extends the lock. */
  listRegistry(
    lock: PruneLock,
    kind: ObjectKind,
    offset: number,
    options: StoreCallOptions,
  ): Promise<RegistryEntry[] | Refusal>;
  /** Deletes values and their registration. Checks and extends the lock, even with no ids. */
  deleteObjects(
    lock: PruneLock,
    kind: ObjectKind,
    ids: readonly string[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined>;
  /** Checks and extends the global lock. */
  putValues(
    token: number,
    values: readonly LooseValue[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined>;

  /**
   * As `beginPrune`, whether or not the dictionary exists. It also removes `active`, so that nobody can write, and
   * sets `deleting` in `meta`, so that nobody can create.
   */
  beginDelete(owner: string): Promise<PruneStart | Refusal>;
  /** Removes the keys that a locked shard has beside its registries, the lock included. */
  deleteShard(token: number, shard: number): Promise<Refusal | undefined>;
  /** Removes every global key and the recorded name. It takes many atomic steps, and `meta` goes in the last. */
  finishDelete(token: number, options: StoreCallOptions): Promise<Refusal | undefined>;
}

/** How long a prune's lock outlives its last step. */
export const PRUNE_LOCK_MS = 30_000;
/** About 400 KB of reply. */
export const REGISTRY_PAGE = 5000;

export function isRefusal(result: unknown): result is Refusal {
  return typeof result === 'object' && result !== null && 'refused' in result;
}

/** How a lease is spelled in `leases` and `writers`. */
export function leaseMember({ version, id }: LeaseName): string {
  return `${version}/${id}`;
}
