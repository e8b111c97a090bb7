// Deletes what no kept generation names. Every deleting step proves that the prune still holds its lock, so
// one that was paused past its lock's expiry cannot delete what a later write has staged.

import {
  type CollectionWriter,
  type Place,
  type PruneStart,
  REGISTRY_PAGE,
  type Refusal,
  type RegistryEntry,
} from '../../adapters/store.js';
import { type ObjectKind, objectKey } from '../../format/v3/keys.js';
import {
  decodeGeneration,
  FULL_MANIFEST_BYTES,
  type Generation,
  idsNamedBy,
  type ManifestName,
  type ShardManifest,
  unreadManifest,
} from '../../format/v3/manifest.js';
import { randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { cleanUp, inRuns, mapInOrder } from '../../support/tasks.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { readRequiredValues } from '../read/stored-values.js';
import type { Task } from './keyword-input.js';
import { accepted } from './refusals.js';
import type { PruneResult } from './types.js';

const DELETES_PER_STEP = 64;
const MAX_GENERATIONS_PER_READ = 64;

export async function prune(
  storedDictionary: StoredDictionary,
  writer: CollectionWriter,
  retainMs: number,
  task: Task,
): Promise<PruneResult> {
  const owner = randomId();
  return holding(
    () => writer.beginPrune(owner),
    () => writer.endPrune(owner),
    task.signal,
    (start) => new Prune(storedDictionary, writer, start, task).run(retainMs),
  );
}

/** The lock is released even when the reply that granted it was lost. */
async function holding<Granted, Result>(
  lock: () => Promise<Granted | Refusal>,
  unlock: () => Promise<void>,
  signal: AbortSignal,
  work: (granted: Granted) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const locking = lock();
  try {
    return await work(accepted(await abortable(() => locking, signal)));
  } finally {
    await cleanUp(locking, unlock);
  }
}

class Prune {
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #start: PruneStart;
  readonly #task: Task;
  /** The ids that kept generations name, for each place. A chunk on two shards is two chunks. */
  readonly #kept = new Map<Place, Set<string>>();

  constructor(storedDictionary: StoredDictionary, writer: CollectionWriter, start: PruneStart, task: Task) {
    this.#storedDictionary = storedDictionary;
    this.#writer = writer;
    this.#start = start;
    this.#task = task;
  }

  async run(retainMs: number): Promise<PruneResult> {
    const { signal, onProgress } = this.#task;
    const { now, activeVersion, leasedVersions } = this.#start;
    const registered = await this.#list(undefined, 'generation', signal);
    // A time is a whole second, rounded down, so a generation may be up to a second younger than it says.
    const recent = retainMs > 0 ? registered.filter(({ time }) => (time + 1) * 1000 > now - retainMs) : [];
    await this.#markKept([...new Set([activeVersion, ...leasedVersions, ...recent.map(({ id }) => id)])]);

    const generations = await this.#sweep(undefined, 'generation', signal, registered);
    let chunks = await this.#sweep(undefined, 'chunk', signal);
    const shards = await abortable(() => this.#writer.findShards({ signal }), signal);
    let completed = 0;
    const report = (): void =>
      onProgress?.({ phase: 'delete', completed: ++completed, total: shards.length + 1 });
    report();
    const { shardConcurrency } = this.#storedDictionary.settings;
    for await (const deleted of mapInOrder(shards, shardConcurrency, signal, (shard, signal) =>
      this.#sweepShard(shard, signal),
    )) {
      chunks += deleted;
      report();
    }
    return { generations, chunks };
  }

  /** Fails, with nothing deleted yet, if a kept generation cannot be read. */
  async #markKept(versions: string[]): Promise<void> {
    const { signal, onProgress } = this.#task;
    const { reader, manifestBudget } = this.#storedDictionary;
    // A generation is a thousand times larger in layout 1, and is most likely in the layout of the one before.
    let likelyBytes = FULL_MANIFEST_BYTES;
    for (let completed = 0; completed < versions.length; ) {
      const count = Math.min(Math.floor(manifestBudget / likelyBytes) || 1, MAX_GENERATIONS_PER_READ);
      const run = versions.slice(completed, completed + count);
      const addresses = run.map((version) => ({ shard: undefined, key: objectKey('generation', version) }));
      const values = await readRequiredValues(reader, addresses, signal);
      const unread = run.flatMap((version, i) => this.#markGeneration(decodeGeneration(values[i], version)));
      for await (const [shard, manifest] of this.#storedDictionary.readManifests(unread, signal)) {
        this.#markManifest(shard, manifest);
      }
      await this.#confirmLock(signal);
      likelyBytes = Math.max(...values.map(({ length }) => length));
      completed += run.length;
      onProgress?.({ phase: 'scan', completed, total: versions.length });
    }
  }

  /** Gives the shard manifests that no earlier generation has named. Their chunks are yet to be marked. */
  #markGeneration(generation: Generation): ManifestName[] {
    this.#keptIn(undefined).add(generation.version);
    const unseen: ManifestName[] = [];
    for (const [shard, manifest] of generation.shards.entries()) {
      const name = unreadManifest(generation, shard);
      if (!name) {
        this.#markManifest(undefined, manifest as ShardManifest);
      } else if (!this.#keptIn(shard).has(name.id)) {
        this.#keptIn(shard).add(name.id);
        unseen.push(name);
      }
    }
    return unseen;
  }

  #markManifest(place: Place, manifest: ShardManifest): void {
    const kept = this.#keptIn(place);
    for (const id of idsNamedBy(manifest)) kept.add(id);
  }

  #sweepShard(shard: number, signal: AbortSignal): Promise<number> {
    const { token } = this.#start;
    const sweep = async (): Promise<number> => {
      await this.#confirmLock(signal);
      await this.#sweep(shard, 'manifest', signal);
      return this.#sweep(shard, 'chunk', signal);
    };
    return holding(
      () => this.#writer.lockShard(token, shard),
      () => this.#writer.unlockShard(token, shard),
      signal,
      sweep,
    );
  }

  /** Counted here rather than by the store, where a step that ran twice would count nothing. */
  async #sweep(
    shard: Place,
    kind: ObjectKind,
    signal: AbortSignal,
    registered?: RegistryEntry[],
  ): Promise<number> {
    const kept = this.#keptIn(shard);
    const entries = registered ?? (await this.#list(shard, kind, signal));
    const garbage = entries.map(({ id }) => id).filter((id) => !kept.has(id));
    for (const ids of inRuns(garbage, DELETES_PER_STEP, () => 1)) {
      // The shard's lock has been held since before this check, so no write can have reached the shard.
      if (shard !== undefined) await this.#confirmLock(signal);
      await this.#delete(shard, kind, ids, signal);
    }
    return garbage.length;
  }

  async #list(shard: Place, kind: ObjectKind, signal: AbortSignal): Promise<RegistryEntry[]> {
    const lock = { token: this.#start.token, shard };
    let entries: RegistryEntry[] = [];
    for (;;) {
      const page = accepted(
        await abortable(() => this.#writer.listRegistry(lock, kind, entries.length, { signal }), signal),
      );
      entries = entries.concat(page);
      if (page.length < REGISTRY_PAGE) return entries;
    }
  }

  #confirmLock(signal: AbortSignal): Promise<void> {
    return this.#delete(undefined, 'chunk', [], signal);
  }

  async #delete(shard: Place, kind: ObjectKind, ids: string[], signal: AbortSignal): Promise<void> {
    const lock = { token: this.#start.token, shard };
    accepted(await abortable(() => this.#writer.deleteObjects(lock, kind, ids, { signal }), signal));
  }

  /** Versions, manifest ids and chunk ids differ in length, so one set holds all three. */
  #keptIn(place: Place): Set<string> {
    const kept = this.#kept.get(place) ?? new Set();
    this.#kept.set(place, kept);
    return kept;
  }
}
