// The store contract over maps. No step awaits, which is what makes each one atomic.

import { toUtf8 } from '../../format/stored-json.js';
import { ACTIVE_KEY, committedKey, type ObjectKind, objectKey, receiptKey } from '../../format/v3/keys.js';
import { dictionaryIdOf } from '../../format/version.js';
import {
  type CollectionHead,
  type CollectionReader,
  type CollectionWriter,
  type Commit,
  type KeyGroup,
  type LeaseName,
  type LeaseTerms,
  leaseMember,
  type NewDictionary,
  type Place,
  PRUNE_LOCK_MS,
  type PruneLock,
  type PruneStart,
  REGISTRY_PAGE,
  type Refusal,
  type RegistryEntry,
  type StagedGroup,
  type StoredValue,
} from '../store.js';
import { collectGarbage, MIN_COLLECTED_BYTES } from './garbage.js';

/** Members with their expiry. Those that have expired are dropped whenever the set is read. */
class LeaseSet {
  readonly #expiries = new Map<string, number>();

  get live(): Map<string, number> {
    const now = Date.now();
    for (const [member, expiresAt] of this.#expiries) if (expiresAt <= now) this.#expiries.delete(member);
    return this.#expiries;
  }
}

/** What Redis keeps under one hash tag. */
class Tag {
  readonly values = new Map<string, Uint8Array>();
  readonly registries: Record<ObjectKind, Map<string, number>> = {
    generation: new Map(),
    manifest: new Map(),
    chunk: new Map(),
  };
  readonly leases = { reader: new LeaseSet(), writer: new LeaseSet() };
  /** The last prune token seen here. The lock, while it is held, is always that token's. */
  fence = 0;
  lockedUntil = 0;

  get locked(): boolean {
    return this.lockedUntil > Date.now();
  }

  lock(token: number): void {
    this.fence = token;
    this.lockedUntil = Date.now() + PRUNE_LOCK_MS;
  }

  /** Checks and extends a prune's lock. */
  holdLock(token: number): Refusal | undefined {
    if (!this.locked || this.fence !== token) return { refused: 'maintenance' };
    this.lock(token);
  }

  refuseWriter(lease: LeaseName): Refusal | undefined {
    if (this.locked) return { refused: 'maintenance' };
    if (!this.leases.writer.live.has(leaseMember(lease))) return { refused: 'expired' };
  }

  put(kind: ObjectKind, id: string, bytes: Uint8Array): void {
    this.values.set(objectKey(kind, id), bytes);
    if (!this.registries[kind].has(id)) this.register(kind, id);
  }

  register(kind: ObjectKind, id: string): void {
    this.registries[kind].set(id, Math.floor(Date.now() / 1000));
  }
}

export class MemoryDictionary implements CollectionReader, CollectionWriter {
  readonly #global = new Tag();
  readonly #shards = new Map<number, Tag>();
  readonly #watchers = new Set<{ onChange(): void }>();
  #head: (CollectionHead & { version: string }) | undefined;
  #pruneOwner = '';
  #bytesUntilSweep = MIN_COLLECTED_BYTES;

  async readHead(): Promise<CollectionHead | undefined> {
    return this.#head;
  }

  async read(groups: readonly KeyGroup[]): Promise<StoredValue[][]> {
    return groups.map(({ shard, keys }) => keys.map((key) => this.#tag(shard).values.get(key)));
  }

  async watch(onChange: () => void): Promise<{ close(): void }> {
    const watcher = { onChange };
    this.#watchers.add(watcher);
    return { close: () => void this.#watchers.delete(watcher) };
  }

  async readLatest(keys: readonly string[]): Promise<StoredValue[]> {
    return keys.map((key) => this.#global.values.get(key));
  }

  /** V2 collections exist only in Redis. */
  async readV2(): Promise<undefined> {
    return undefined;
  }

  async create({ version, caseSensitive, manifest }: NewDictionary): Promise<void> {
    if (this.#head) return;
    this.#global.put('generation', version, manifest);
    this.#activate({ id: dictionaryIdOf(version), case: String(caseSensitive) }, version, 1);
  }

  async acquire(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal> {
    if (this.#global.leases[lease.role].live.has(leaseMember(lease))) return this.#grant(lease, durationMs);
    if (this.#global.locked) return { refused: 'maintenance' };
    return this.#refuseUnlessActive(lease.version) ?? this.#grant(lease, durationMs);
  }

  async renew(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal> {
    const isLive = this.#global.leases[lease.role].live.has(leaseMember(lease));
    return isLive ? this.#grant(lease, durationMs) : { refused: 'expired' };
  }

  async mirror(lease: LeaseName, terms: LeaseTerms, shards: readonly number[]): Promise<Refusal | undefined> {
    for (const tag of shards.map((shard) => this.#tag(shard))) {
      if (tag.locked) return { refused: 'maintenance' };
      if (terms.expiresAt <= Date.now()) return { refused: 'expired' };
      if (tag.fence > terms.fence) return { refused: 'fenced' };
      tag.fence = terms.fence;
      tag.leases.writer.live.set(leaseMember(lease), terms.expiresAt);
    }
  }

  async release(lease: LeaseName, shards: readonly number[]): Promise<void> {
    for (const place of [undefined, ...shards])
      this.#tag(place).leases[lease.role].live.delete(leaseMember(lease));
    this.#collectIfDue();
  }

  async stage(lease: LeaseName | undefined, groups: readonly StagedGroup[]): Promise<Refusal | undefined> {
    for (const { shard, kind, objects } of groups) {
      const tag = this.#tag(shard);
      const refusal =
        lease &&
        (tag.refuseWriter(lease) ?? (kind === 'generation' && this.#refuseUnlessActive(lease.version)));
      if (refusal) return refusal;
      for (const { id, bytes } of objects) {
        const key = objectKey(kind, id);
        const stored = tag.values.get(key);
        if (stored && !isSame(stored, bytes)) return { refused: 'differs', key };
      }
      for (const { id, bytes } of objects) {
        tag.put(kind, id, bytes);
        this.#bytesUntilSweep -= bytes.length;
      }
    }
  }

  async holdsAll(groups: readonly KeyGroup[]): Promise<boolean> {
    return groups.every(({ shard, keys }) => keys.every((key) => this.#tag(shard).values.has(key)));
  }

  async commit({ lease, version, sequence, operationId, receipt }: Commit): Promise<Uint8Array | Refusal> {
    const { values } = this.#global;
    const outcome =
      values.get(receiptKey(operationId)) ??
      this.#global.refuseWriter(lease) ??
      this.#refuseUnlessActive(lease.version);
    if (outcome) return outcome;
    if (!this.#head || !values.has(objectKey('generation', version))) return { refused: 'unprepared' };
    values.set(receiptKey(operationId), receipt);
    if (version !== lease.version) {
      this.#activate(this.#head.meta, version, sequence);
      for (const watcher of this.#watchers) watcher.onChange();
    }
    return receipt;
  }

  async beginPrune(owner: string): Promise<PruneStart | Refusal> {
    const tag = this.#global;
    if (tag.locked && this.#pruneOwner !== owner) return { refused: 'maintenance' };
    if (!this.#head) return { refused: 'absent' };
    if (tag.leases.writer.live.size > 0) return { refused: 'writer' };
    if (!tag.locked) tag.lock(tag.fence + 1);
    this.#pruneOwner = owner;
    const leasedVersions = this.#leasedVersions();
    return { token: tag.fence, now: Date.now(), activeVersion: this.#head.version, leasedVersions };
  }

  async endPrune(owner: string): Promise<void> {
    if (this.#pruneOwner === owner) this.#global.lockedUntil = 0;
  }

  async findShards(): Promise<number[]> {
    const isInUse = ({ values, leases }: Tag): boolean => values.size > 0 || leases.writer.live.size > 0;
    return [...this.#shards.keys()].filter((shard) => isInUse(this.#tag(shard))).sort((a, b) => a - b);
  }

  async lockShard(token: number, shard: number): Promise<Refusal | undefined> {
    const tag = this.#tag(shard);
    if (tag.fence > token) return { refused: 'fenced' };
    if (tag.locked && tag.fence !== token) return { refused: 'maintenance' };
    if (tag.leases.writer.live.size > 0) return { refused: 'writer' };
    tag.lock(token);
  }

  async unlockShard(token: number, shard: number): Promise<void> {
    const tag = this.#tag(shard);
    if (tag.fence === token) tag.lockedUntil = 0;
  }

  async listRegistry(
    { token, shard }: PruneLock,
    kind: ObjectKind,
    offset: number,
  ): Promise<RegistryEntry[] | Refusal> {
    const tag = this.#tag(shard);
    return (
      tag.holdLock(token) ??
      Array.from(tag.registries[kind], ([id, time]) => ({ id, time })).slice(offset, offset + REGISTRY_PAGE)
    );
  }

  async deleteObjects(
    { token, shard }: PruneLock,
    kind: ObjectKind,
    ids: readonly string[],
  ): Promise<Refusal | undefined> {
    const tag = this.#tag(shard);
    const refusal = tag.holdLock(token);
    if (refusal) return refusal;
    for (const id of ids) {
      tag.values.delete(objectKey(kind, id));
      tag.registries[kind].delete(id);
    }
  }

  #leasedVersions(): string[] {
    return Array.from(this.#global.leases.reader.live.keys(), (member) => member.split('/')[0]);
  }

  /** Like a prune, it cannot run while a write may have staged values that no generation names yet. */
  #collectIfDue(): void {
    const tag = this.#global;
    if (this.#bytesUntilSweep > 0 || !this.#head || tag.locked || tag.leases.writer.live.size > 0) return;
    const places = new Map<Place, Tag>([[undefined, tag], ...this.#shards]);
    const keptBytes = collectGarbage(places, [this.#head.version, ...this.#leasedVersions()]);
    this.#bytesUntilSweep = Math.max(keptBytes, MIN_COLLECTED_BYTES);
  }

  #tag(shard: Place): Tag {
    if (shard === undefined) return this.#global;
    const tag = this.#shards.get(shard) ?? new Tag();
    this.#shards.set(shard, tag);
    return tag;
  }

  #refuseUnlessActive(version: string): Refusal | undefined {
    if (!this.#head) return { refused: 'absent' };
    if (this.#head.version !== version) return { refused: 'conflict', activeVersion: this.#head.version };
  }

  #grant(lease: LeaseName, durationMs: number): LeaseTerms {
    const expiresAt = Date.now() + durationMs;
    this.#global.leases[lease.role].live.set(leaseMember(lease), expiresAt);
    return { expiresAt, fence: this.#global.fence };
  }

  #activate(meta: CollectionHead['meta'], version: string, sequence: number): void {
    this.#head = { meta, version };
    this.#global.values.set(ACTIVE_KEY, toUtf8(version));
    this.#global.values.set(committedKey(version), toUtf8(String(sequence)));
    this.#global.register('generation', version);
  }
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
