import { corrupt, fromUtf8, toUtf8 } from '../../format/stored-json.js';
import {
  ACTIVE_KEY,
  committedKey,
  LEDGER_KEY,
  type ObjectKind,
  objectKey,
  receiptKey,
  registryKey,
} from '../../format/v3/keys.js';
import { layoutOf, MAX_SHARD_COUNT } from '../../format/v3/manifest.js';
import { dictionaryIdOf } from '../../format/version.js';
import type { HitBatch } from '../hits.js';
import {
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
  type PruneLock,
  type PruneStart,
  REGISTRY_PAGE,
  type Refusal,
  type RegistryEntry,
  type StagedGroup,
  type StoreCallOptions,
  type StoredValue,
} from '../store.js';
import { StoreError } from '../store-error.js';
import { addHits } from './hits.js';
import { dictionaryKeys, eventsChannel, type KeyMaker } from './keys.js';
import { forgetName, recordName } from './names.js';
import { inCommandSizedParts, toRegistryEntries } from './replies.js';
import * as lua from './scripts.js';
import { type Command, type Reply, requireReplies, type ScriptCall, type Transport } from './transport.js';

const GLOBAL = undefined;
const MAINTENANCE_KEYS = ['maintenance', 'maintenance-owner'];
const TURN_KEY = 'turn';
/** What a delete keeps until its last step. */
const LAST_KEYS = ['maintenance', 'meta', 'maintenance-owner', 'fence'];

/** The write half of the store contract: it gives each script its keys and reads its reply. */
export class RedisWriter implements CollectionWriter {
  readonly #transport: Transport;
  readonly #name: string;
  readonly #keys: KeyMaker;

  constructor(transport: Transport, name: string) {
    this.#transport = transport;
    this.#name = name;
    this.#keys = dictionaryKeys(name);
  }

  async readLatest(names: readonly string[], options: StoreCallOptions): Promise<StoredValue[]> {
    let values: StoredValue[] = [];
    for (const part of inCommandSizedParts(names)) {
      const call = { script: lua.READ_LATEST, keys: this.#keys(GLOBAL, ...part), args: [] };
      values = values.concat((await this.#readBytes(call, options)).slice(1));
    }
    return values;
  }

  async readV2(source: string, options: StoreCallOptions): ReturnType<CollectionWriter['readV2']> {
    const [version, keywords] = await this.#readBytes(
      ['HMGET', `{${source}}:trie`, 'version', 'keywords'],
      options,
    );
    if (!version && !keywords) return undefined;
    const what = `the V2 collection ${JSON.stringify(source)}`;
    if (!version || !keywords) throw corrupt(`${what} lacks its ${version ? 'keywords' : 'version'}`);
    return { version: fromUtf8(version, what), keywords };
  }

  async create(
    { version, caseSensitive, shardCount, manifest, record, values }: NewDictionary,
    options: StoreCallOptions,
  ): Promise<void> {
    const names = [
      'meta',
      ACTIVE_KEY,
      objectKey('generation', version),
      committedKey(version),
      'generations',
      ...keysOf([record, ...values]),
    ];
    const args = [
      dictionaryIdOf(version),
      version,
      String(caseSensitive),
      layoutOf(shardCount),
      shardCount,
      manifest,
      this.#channel,
      ...bytesOf([record, ...values]),
    ];
    await this.#runAnnouncing({ script: lua.CREATE, keys: this.#keys(GLOBAL, ...names), args }, options);
  }

  recordName(options: StoreCallOptions): Promise<void> {
    return recordName(this.#transport, this.#name, options);
  }

  addHits(batch: HitBatch, options: StoreCallOptions): Promise<void> {
    return addHits(this.#transport, this.#keys, batch, options);
  }

  async claimTurn(owner: string, durationMs: number): Promise<void> {
    await this.#run({
      script: lua.CLAIM_TURN,
      keys: this.#keys(GLOBAL, TURN_KEY),
      args: [owner, durationMs],
    });
  }

  async acquire(lease: LeaseName, request: LeaseRequest): Promise<LeaseGrant | Refusal> {
    const { role, version } = lease;
    const { durationMs, mayBeOld = false, turnOwner = '' } = request;
    const keys = [
      ...this.#keys(GLOBAL, leasesKey(lease), objectKey('generation', version), committedKey(version)),
      ...this.#keys(GLOBAL, 'maintenance', ACTIVE_KEY, 'fence', TURN_KEY, LEDGER_KEY),
    ];
    const args = [leaseMember(lease), durationMs, version, role, Number(mayBeOld), turnOwner];
    const result = await this.#run({ script: lua.ACQUIRE, keys, args });
    return isRefusal(result) ? result : { ...toTerms(result), ledger: toValue(result[2] as string) };
  }

  async renew(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal> {
    const keys = this.#keys(GLOBAL, leasesKey(lease), 'fence');
    const result = await this.#run({ script: lua.RENEW, keys, args: [leaseMember(lease), durationMs] });
    return isRefusal(result) ? result : toTerms(result);
  }

  mirror(lease: LeaseName, terms: LeaseTerms, shards: readonly number[]): Promise<Refusal | undefined> {
    return this.#firstRefusal(
      shards.map((shard) => ({
        script: lua.MIRROR,
        keys: this.#keys(shard, 'writers', 'maintenance', 'fence'),
        args: [leaseMember(lease), terms.expiresAt, terms.fence],
      })),
    );
  }

  async release(lease: LeaseName, shards: readonly number[]): Promise<void> {
    for (const places of shards.length > 0 ? [[GLOBAL], shards] : [[GLOBAL]]) {
      const removals = places.map(
        (place): Command => ['ZREM', this.#keys(place, leasesKey(lease))[0], leaseMember(lease)],
      );
      requireReplies(await this.#transport.batch(removals));
    }
  }

  stage(
    lease: LeaseName | undefined,
    groups: readonly StagedGroup[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined> {
    const calls: ScriptCall[] = [];
    for (const { shard, kind, objects } of groups) {
      // A generation that can no longer be committed would be kept by every prune for a day.
      const mustBeActive = lease && kind === 'generation' ? lease.version : '';
      for (const part of inCommandSizedParts(objects, 3)) {
        const names = part.map(({ id }) => objectKey(kind, id));
        calls.push({
          script: lua.STAGE,
          keys: this.#keys(shard, registryKey(kind), 'writers', 'maintenance', ACTIVE_KEY, ...names),
          args: [
            lease ? leaseMember(lease) : '',
            mustBeActive,
            ...part.flatMap(({ id, bytes }) => [id, bytes]),
          ],
        });
      }
    }
    return this.#firstRefusal(calls, options);
  }

  async holdsAll(groups: readonly KeyGroup[], options: StoreCallOptions): Promise<boolean> {
    const calls = groups.flatMap(({ shard, keys }) =>
      inCommandSizedParts(keys).map((part) => ({
        script: lua.COUNT_ABSENT,
        keys: this.#keys(shard, ...part),
        args: [],
      })),
    );
    return requireReplies(await this.#transport.batch(calls, options)).every((reply) => reply === 0);
  }

  async commit(commit: Commit, options: StoreCallOptions): Promise<Uint8Array | Refusal> {
    const { lease, version, sequence, shardCount, operationId, receipt, namesDetails } = commit;
    const values = [commit.record, ...commit.values];
    const keys = [
      ...this.#keys(GLOBAL, receiptKey(operationId), 'maintenance', ACTIVE_KEY, 'writers'),
      ...this.#keys(GLOBAL, objectKey('generation', version), committedKey(version), 'generations', 'meta'),
      ...this.#keys(GLOBAL, ...keysOf(values)),
    ];
    const args = [
      ...[leaseMember(lease), lease.version, version, sequence, layoutOf(shardCount), shardCount],
      ...[Number(namesDetails), receipt, this.#channel, ...bytesOf(values)],
    ];
    const result = await this.#runAnnouncing({ script: lua.COMMIT, keys, args }, options);
    return isRefusal(result) ? result : toUtf8(result as string);
  }

  beginPrune(owner: string): Promise<PruneStart | Refusal> {
    return this.#takeLock(lua.BEGIN_PRUNE, owner);
  }

  async endPrune(owner: string): Promise<void> {
    const keys = this.#keys(GLOBAL, ...MAINTENANCE_KEYS, ACTIVE_KEY);
    await this.#runAnnouncing({ script: lua.END_PRUNE, keys, args: [owner, this.#channel] });
  }

  async findShards({
    isFenceEnough,
    signal,
  }: Parameters<CollectionWriter['findShards']>[0]): Promise<number[]> {
    const names = ['chunks', 'manifests', 'writers', ...(isFenceEnough ? ['fence'] : [])];
    const shards = Array.from({ length: MAX_SHARD_COUNT }, (_, shard) => shard);
    const probes = shards.map((shard) => ['EXISTS', ...this.#keys(shard, ...names)] as [string, string]);
    const found = requireReplies(await this.#transport.batch(probes, { signal }));
    return shards.filter((shard) => found[shard] !== 0);
  }

  lockShard(token: number, shard: number): Promise<Refusal | undefined> {
    const keys = this.#keys(shard, 'maintenance', 'fence', 'writers');
    return this.#firstRefusal([{ script: lua.LOCK_SHARD, keys, args: [token] }]);
  }

  async unlockShard(token: number, shard: number): Promise<void> {
    await this.#run({ script: lua.UNLOCK_SHARD, keys: this.#keys(shard, 'maintenance'), args: [token] });
  }

  async listRegistry(
    { token, shard }: PruneLock,
    kind: ObjectKind,
    offset: number,
    options: StoreCallOptions,
  ): Promise<RegistryEntry[] | Refusal> {
    const keys = this.#keys(shard, ...MAINTENANCE_KEYS, registryKey(kind));
    const args = [token, offset, offset + REGISTRY_PAGE - 1];
    const result = await this.#run({ script: lua.LIST_REGISTRY, keys, args }, options);
    if (isRefusal(result)) return result;
    return toRegistryEntries(result[0]);
  }

  deleteObjects(
    { token, shard }: PruneLock,
    kind: ObjectKind,
    ids: readonly string[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined> {
    const names = ids.map((id) => objectKey(kind, id));
    const keys = this.#keys(shard, ...MAINTENANCE_KEYS, registryKey(kind), ...names);
    return this.#firstRefusal([{ script: lua.DELETE_OBJECTS, keys, args: [token, ...ids] }], options);
  }

  putValues(
    token: number,
    values: readonly LooseValue[],
    options: StoreCallOptions,
  ): Promise<Refusal | undefined> {
    const keys = this.#keys(GLOBAL, ...MAINTENANCE_KEYS, ...keysOf(values));
    return this.#firstRefusal([{ script: lua.PUT_VALUES, keys, args: [token, ...bytesOf(values)] }], options);
  }

  async beginDelete(owner: string): Promise<PruneStart | Refusal> {
    try {
      await this.#scanGlobalNames({}).next();
    } catch (error) {
      // A delete that could not search for keys later on must not begin.
      if (error instanceof StoreError && error.outcome === 'refused') return { refused: 'unscannable' };
      throw error;
    }
    return this.#takeLock(lua.BEGIN_DELETE, owner);
  }

  deleteShard(token: number, shard: number): Promise<Refusal | undefined> {
    const keys = this.#keys(shard, 'fence', 'maintenance', 'writers');
    return this.#firstRefusal([{ script: lua.DELETE_SHARD, keys, args: [token] }]);
  }

  async finishDelete(token: number, options: StoreCallOptions): Promise<Refusal | undefined> {
    const lock = this.#keys(GLOBAL, ...MAINTENANCE_KEYS);
    for await (const found of this.#scanGlobalNames(options)) {
      const names = found.filter((name) => !LAST_KEYS.includes(name));
      // A page without keys still extends the lock.
      const removals = (names.length > 0 ? inCommandSizedParts(names) : [[]]).map((part) => ({
        script: lua.DELETE_KEYS,
        keys: [...lock, ...this.#keys(GLOBAL, ...part)],
        args: [token],
      }));
      const refusal = await this.#firstRefusal(removals, options);
      if (refusal) return refusal;
    }
    // Before `meta` goes: from then on the name may belong to a new dictionary.
    await forgetName(this.#transport, this.#name, options);
    const keys = this.#keys(GLOBAL, ...LAST_KEYS);
    const call = { script: lua.END_DELETE, keys, args: [token, this.#channel] };
    const result = await this.#runAnnouncing(call, options);
    return isRefusal(result) ? result : undefined;
  }

  get #channel(): string {
    return eventsChannel(this.#keys);
  }

  /**
   * Receipts, commit markers and hits have no registry, so only SCAN finds them. The pattern passes over a client's key
   * prefix. A name found under another prefix does no harm, since it is deleted under this client's own.
   */
  async *#scanGlobalNames(options: StoreCallOptions): AsyncGenerator<string[]> {
    const [prefix] = this.#keys(GLOBAL, '');
    for await (const keys of this.#transport.scan(`*${prefix}*`, options)) {
      yield keys.map((key) => key.slice(key.indexOf(prefix) + prefix.length));
    }
  }

  async #takeLock(script: string, owner: string): Promise<PruneStart | Refusal> {
    const names = [...MAINTENANCE_KEYS, 'fence', ACTIVE_KEY, 'writers', 'leases', LEDGER_KEY, 'meta'];
    const result = await this.#run({ script, keys: this.#keys(GLOBAL, ...names), args: [owner] });
    if (isRefusal(result)) return result;
    const [token, now, activeVersion, members, ledger] = result as [string, string, string, string[], string];
    const leasedVersions = members.map((member) => member.split('/')[0]);
    return { token: Number(token), now: Number(now), activeVersion, leasedVersions, ledger: toValue(ledger) };
  }

  /** Where Lua may not publish, the client may. If neither can, readers find the change when they poll. */
  async #runAnnouncing(call: ScriptCall, options?: StoreCallOptions): Promise<Reply | Refusal> {
    const result = await this.#run(call, options);
    if (isRefusal(result)) return result;
    const [unpublished, reply] = result;
    if (Array.isArray(unpublished)) {
      const publish: Command = ['PUBLISH', this.#channel, unpublished[0] as string];
      await this.#transport.batch([publish], options).catch(() => {});
    }
    return reply;
  }

  async #readBytes(command: Command, options: StoreCallOptions): Promise<StoredValue[]> {
    const [values] = requireReplies(await this.#transport.batchBytes([command], options));
    return (values as (Uint8Array | null)[]).map((value) => value ?? undefined);
  }

  async #run(call: ScriptCall, options?: StoreCallOptions): Promise<Reply[] | Refusal> {
    return toResult(requireReplies(await this.#transport.batch([call], options))[0]);
  }

  async #firstRefusal(calls: ScriptCall[], options?: StoreCallOptions): Promise<Refusal | undefined> {
    return requireReplies(await this.#transport.batch(calls, options))
      .map(toResult)
      .find(isRefusal);
  }
}

function keysOf(values: readonly LooseValue[]): string[] {
  return values.map(({ key }) => key);
}

function bytesOf(values: readonly LooseValue[]): Uint8Array[] {
  return values.map(({ bytes }) => bytes);
}

function toValue(text: string): StoredValue {
  return text === '' ? undefined : toUtf8(text);
}

function leasesKey({ role }: LeaseName): string {
  return role === 'writer' ? 'writers' : 'leases';
}

function toResult(reply: Reply): Reply[] | Refusal {
  const [status, ...rest] = reply as Reply[];
  if (status === 'ok') return rest;
  if (status === 'conflict') return { refused: status, activeVersion: rest[0] as string };
  if (status === 'pruned') return { refused: status, version: rest[0] as string };
  if (status === 'differs') return { refused: status, key: rest[0] as string };
  return { refused: status } as Refusal;
}

function toTerms([expiresAt, fence]: Reply[]): LeaseTerms {
  return { expiresAt: Number(expiresAt), fence: Number(fence) };
}
