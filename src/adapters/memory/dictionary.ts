// The store contract over maps. No step awaits, which is what makes each one atomic.

import { fromUtf8, toUtf8 } from '../../format/stored-json.js';
import {
  ACTIVE_KEY,
  committedKey,
  LEDGER_KEY,
  type ObjectKind,
  objectKey,
  receiptKey,
} from '../../format/v3/keys.js';
import { dictionaryIdOf } from '../../format/version.js';
import type { Counters, HitBatch } from '../hits.js';
import {
  type CollectionHead,
  type CollectionReader,
  type CollectionWriter,
  type Commit,
  isRefusal,
  type KeyGroup,
  type LeaseGrant,
  type LeaseName,
  type LeaseRequest,
  type LeaseTerms,
  type LooseValue,
  leaseMember,
  type NewDictionary,
  type Place,
  PRUNE_LOCK_MS,
  type PruneLock,
  type PruneStart,
  REGISTRY_PAGE,
  type Records,
  type Refusal,
  type RegistryEntry,
  type StagedGroup,
  type StoredValue,
} from '../store.js';
import { collectGarbage, MIN_COLLECTED_BYTES, RECEIPT_BYTES } from './garbage.js';
import { MemoryHits } from './hits.js';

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
    detail: new Map(),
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

  entriesOf(kind: ObjectKind): RegistryEntry[] {
    return Array.from(this.registries[kind], ([id, time]) => ({ id, time }));
  }

  register(kind: ObjectKind, id: string): void {
    this.registries[kind].set(id, Math.floor(Date.now() / 1000));
  }
}

export class MemoryDictionary implements CollectionReader, CollectionWriter {
  #global = new Tag();
  readonly #shards = new Map<number, Tag>();
  readonly #watchers = new Set<{ onChange(): void }>();
  #head: (CollectionHead & { version: string }) | undefined;
  #hits = new MemoryHits();
  #isDeleting = false;
  #pruneOwner = '';
  #turn = { owner: '', until: 0 };
  #bytesUntilSweep = MIN_COLLECTED_BYTES;

  /** `undefined` unless the dictionary exists. */
  get listed(): { version: string; ledger: StoredValue } | undefined {
    return this.#head && { version: this.#head.version, ledger: this.#ledger };
  }

  async readHead(): Promise<CollectionHead | undefined> {
    return this.#isDeleting ? { meta: { deleting: '1' }, version: undefined } : this.#head;
  }

  async readGenerations(): Promise<RegistryEntry[]> {
    return this.#global.entriesOf('generation').slice(-REGISTRY_PAGE);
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

  async create({ version, caseSensitive, manifest, ...records }: NewDictionary): Promise<void> {
    if (this.#head || this.#isDeleting) return;
    this.#global.put('generation', version, manifest);
    this.#activate({ id: dictionaryIdOf(version), case: String(caseSensitive) }, version, 1, records);
    this.#announce();
  }

  /** The store has every dictionary by its name already. */
  async recordName(): Promise<void> {}

  async addHits(batch: HitBatch): Promise<void> {
    this.#hits.add(batch);
  }

  async readHits(day: string): Promise<Counters> {
    return this.#hits.read(day);
  }

  async claimTurn(owner: string, durationMs: number): Promise<void> {
    if (!this.#isTurnOfOther(owner)) this.#turn = { owner, until: Date.now() + durationMs };
  }

  async acquire(lease: LeaseName, request: LeaseRequest): Promise<LeaseGrant | Refusal> {
    const { leases, locked, fence, values } = this.#global;
    const expiresAt = leases[lease.role].live.get(leaseMember(lease));
    if (expiresAt !== undefined) return { expiresAt, fence, ledger: this.#ledger };
    if (locked) return { refused: 'maintenance' };
    const refusal = this.#refuseUnlessActive(lease.version);
    if (refusal && !(refusal.refused === 'conflict' && request.mayBeOld)) return refusal;
    const keys = [objectKey('generation', lease.version), committedKey(lease.version)];
    if (!keys.every((key) => values.has(key))) return { refused: 'pruned', version: lease.version };
    if (request.turnOwner && this.#isTurnOfOther(request.turnOwner)) return { refused: 'turn' };
    return { ...this.#grant(lease, request.durationMs), ledger: this.#ledger };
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

  async commit(commit: Commit): Promise<Uint8Array | Refusal> {
    const { lease, version, sequence, operationId, receipt, namesDetails } = commit;
    const { values } = this.#global;
    const outcome =
      values.get(receiptKey(operationId)) ??
      this.#global.refuseWriter(lease) ??
      this.#refuseUnlessActive(lease.version);
    if (outcome) return outcome;
    if (!this.#head || !values.has(objectKey('generation', version))) return { refused: 'unprepared' };
    values.set(receiptKey(operationId), receipt);
    this.#bytesUntilSweep -= RECEIPT_BYTES;
    if (version !== lease.version) {
      this.#activate(
        { ...this.#head.meta, ...(namesDetails && { details: '1' }) },
        version,
        sequence,
        commit,
      );
      this.#announce();
    }
    return receipt;
  }

  async beginPrune(owner: string): Promise<PruneStart | Refusal> {
    return this.#head || this.#global.locked ? this.#takeLock(owner) : { refused: 'absent' };
  }

  async endPrune(owner: string): Promise<void> {
    if (this.#pruneOwner === owner) this.#global.lockedUntil = 0;
  }

  async findShards({ isFenceEnough = false }): Promise<number[]> {
    const isInUse = ({ values, leases }: Tag): boolean =>
      isFenceEnough || values.size > 0 || leases.writer.live.size > 0;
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
    return tag.holdLock(token) ?? tag.entriesOf(kind).slice(offset, offset + REGISTRY_PAGE);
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

  async putValues(token: number, values: readonly LooseValue[]): Promise<Refusal | undefined> {
    const refusal = this.#global.holdLock(token);
    if (refusal) return refusal;
    for (const { key, bytes } of values) this.#global.values.set(key, bytes);
  }

  async beginDelete(owner: string): Promise<PruneStart | Refusal> {
    const start = this.#takeLock(owner);
    if (isRefusal(start)) return start;
    this.#global.values.delete(ACTIVE_KEY);
    this.#head = undefined;
    this.#isDeleting = true;
    return start;
  }

  async deleteShard(token: number, shard: number): Promise<Refusal | undefined> {
    if ((this.#shards.get(shard)?.fence ?? token) !== token) return { refused: 'fenced' };
    this.#shards.delete(shard);
  }

  async finishDelete(token: number): Promise<Refusal | undefined> {
    if (!this.#isDeleting) return undefined;
    const refusal = this.#global.holdLock(token);
    if (refusal) return refusal;
    this.#global = new Tag();
    this.#hits = new MemoryHits();
    this.#isDeleting = false;
    this.#announce();
  }

  get #ledger(): StoredValue {
    return this.#global.values.get(LEDGER_KEY);
  }

  #takeLock(owner: string): PruneStart | Refusal {
    const tag = this.#global;
    if (tag.locked && this.#pruneOwner !== owner) return { refused: 'maintenance' };
    if (tag.leases.writer.live.size > 0) return { refused: 'writer' };
    if (!tag.locked) tag.lock(tag.fence + 1);
    this.#pruneOwner = owner;
    const versions = { activeVersion: this.#head?.version ?? '', leasedVersions: this.#leasedVersions() };
    return { token: tag.fence, now: Date.now(), ledger: this.#ledger, ...versions };
  }

  #isTurnOfOther(owner: string): boolean {
    return this.#turn.owner !== owner && this.#turn.until > Date.now();
  }

  #announce(): void {
    for (const watcher of this.#watchers) watcher.onChange();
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

  #activate(
    meta: CollectionHead['meta'],
    version: string,
    sequence: number,
    { record, values }: Records,
  ): void {
    this.#head = { meta, version };
    const stamped = `{"Time":${Date.now()},${fromUtf8(record.bytes, 'a record').slice(1)}`;
    this.#global.values.set(record.key, toUtf8(stamped));
    for (const { key, bytes } of values) this.#global.values.set(key, bytes);
    this.#global.values.set(ACTIVE_KEY, toUtf8(version));
    this.#global.values.set(committedKey(version), toUtf8(String(sequence)));
    this.#global.register('generation', version);
  }
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
