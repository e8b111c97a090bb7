import { corrupt, fromUtf8, toUtf8 } from '../../format/stored-json.js';
import {
  ACTIVE_KEY,
  committedKey,
  type ObjectKind,
  objectKey,
  receiptKey,
  registryKey,
} from '../../format/v3/keys.js';
import { layoutOf, MAX_SHARD_COUNT } from '../../format/v3/manifest.js';
import { dictionaryIdOf } from '../../format/version.js';
import {
  type CollectionWriter,
  type Commit,
  isRefusal,
  type KeyGroup,
  type LeaseName,
  type LeaseTerms,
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
import { eventsChannel, type KeyMaker } from './keys.js';
import * as lua from './scripts.js';
import { type Command, type Reply, requireReplies, type ScriptCall, type Transport } from './transport.js';

const GLOBAL = undefined;
const MAINTENANCE_KEYS = ['maintenance', 'maintenance-owner'];

/** The write half of the store contract: it gives each script its keys and reads its reply. */
export class RedisWriter implements CollectionWriter {
  readonly #transport: Transport;
  readonly #keys: KeyMaker;

  constructor(transport: Transport, keys: KeyMaker) {
    this.#transport = transport;
    this.#keys = keys;
  }

  async readLatest(names: readonly string[], options: StoreCallOptions): Promise<StoredValue[]> {
    const call = { script: lua.READ_LATEST, keys: this.#keys(GLOBAL, ...names), args: [] };
    const [, ...values] = await this.#readBytes(call, options);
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
    { version, caseSensitive, shardCount, manifest }: NewDictionary,
    options: StoreCallOptions,
  ): Promise<void> {
    const names = [
      'meta',
      ACTIVE_KEY,
      objectKey('generation', version),
      committedKey(version),
      'generations',
    ];
    const args = [
      dictionaryIdOf(version),
      version,
      String(caseSensitive),
      layoutOf(shardCount),
      shardCount,
      manifest,
    ];
    await this.#run({ script: lua.CREATE, keys: this.#keys(GLOBAL, ...names), args }, options);
  }

  async acquire(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal> {
    const keys = this.#keys(GLOBAL, leasesKey(lease), 'maintenance', ACTIVE_KEY, 'fence');
    const args = [leaseMember(lease), durationMs, lease.version];
    return toTerms(await this.#run({ script: lua.ACQUIRE, keys, args }));
  }

  async renew(lease: LeaseName, durationMs: number): Promise<LeaseTerms | Refusal> {
    const keys = this.#keys(GLOBAL, leasesKey(lease), 'fence');
    return toTerms(await this.#run({ script: lua.RENEW, keys, args: [leaseMember(lease), durationMs] }));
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
      for (const part of inScriptSizedParts(objects)) {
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
      inScriptSizedParts(keys).map((part) => ({
        script: lua.COUNT_ABSENT,
        keys: this.#keys(shard, ...part),
        args: [],
      })),
    );
    return requireReplies(await this.#transport.batch(calls, options)).every((reply) => reply === 0);
  }

  async commit(commit: Commit, options: StoreCallOptions): Promise<Uint8Array | Refusal> {
    const { lease, version, sequence, shardCount, operationId, receipt } = commit;
    const channel = eventsChannel(this.#keys);
    const keys = [
      ...this.#keys(GLOBAL, receiptKey(operationId), 'maintenance', ACTIVE_KEY, 'writers'),
      ...this.#keys(GLOBAL, objectKey('generation', version), committedKey(version), 'generations', 'meta'),
    ];
    const args = [
      leaseMember(lease),
      lease.version,
      version,
      sequence,
      layoutOf(shardCount),
      shardCount,
      receipt,
      channel,
    ];
    const result = await this.#run({ script: lua.COMMIT, keys, args }, options);
    if (isRefusal(result)) return result;
    // Where Lua may not publish, the client may. If neither can, polling finds the commit.
    if (result[1] === 1)
      await this.#transport.batch([['PUBLISH', channel, version]], options).catch(() => {});
    return toUtf8(result[0] as string);
  }

  async beginPrune(owner: string): Promise<PruneStart | Refusal> {
    const keys = this.#keys(GLOBAL, ...MAINTENANCE_KEYS, 'fence', ACTIVE_KEY, 'writers', 'leases');
    const result = await this.#run({ script: lua.BEGIN_PRUNE, keys, args: [owner] });
    if (isRefusal(result)) return result;
    const [token, now, activeVersion, members] = result as [string, string, string, string[]];
    const leasedVersions = members.map((member) => member.split('/')[0]);
    return { token: Number(token), now: Number(now), activeVersion, leasedVersions };
  }

  async endPrune(owner: string): Promise<void> {
    await this.#run({ script: lua.END_PRUNE, keys: this.#keys(GLOBAL, ...MAINTENANCE_KEYS), args: [owner] });
  }

  async findShards(options: StoreCallOptions): Promise<number[]> {
    const shards = Array.from({ length: MAX_SHARD_COUNT }, (_, shard) => shard);
    const probes = shards.map(
      (shard) => ['EXISTS', ...this.#keys(shard, 'chunks', 'manifests', 'writers')] as [string, string],
    );
    const found = requireReplies(await this.#transport.batch(probes, options));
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
    return toPairs(result[0] as string[]).map(([id, time]) => ({ id, time: Number(time) }));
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

/** Redis gives a hash, or members with their scores, as one flat list. */
export function toPairs(flat: string[]): [string, string][] {
  return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
}

function inScriptSizedParts<Item>(items: readonly Item[]): Item[][] {
  const size = lua.MAX_STAGED_PER_SCRIPT;
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

function leasesKey({ role }: LeaseName): string {
  return role === 'writer' ? 'writers' : 'leases';
}

function toResult(reply: Reply): Reply[] | Refusal {
  const [status, ...rest] = reply as Reply[];
  if (status === 'ok') return rest;
  if (status === 'conflict') return { refused: status, activeVersion: rest[0] as string };
  if (status === 'differs') return { refused: status, key: rest[0] as string };
  return { refused: status } as Refusal;
}

function toTerms(result: Reply[] | Refusal): LeaseTerms | Refusal {
  return isRefusal(result) ? result : { expiresAt: Number(result[0]), fence: Number(result[1]) };
}
