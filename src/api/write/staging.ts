// Turns a draft into a generation, and stores its values: chunks and details, then shard manifests, then its own
// manifest. A prune reads every recent generation, so that one must come last.
import type { CollectionWriter, LeaseName, Place, StagedGroup } from '../../adapters/store.js';
import { fromUtf8 } from '../../format/stored-json.js';
import {
  areSameChunks,
  type DetailsValue,
  detailsChunksOf,
  withDetailsChunks,
} from '../../format/v3/details-index.js';
import { type ObjectKind, objectKey } from '../../format/v3/keys.js';
import {
  encodeGeneration,
  encodeShard,
  entryOf,
  type Generation,
  homeOf,
  makeShard,
  type ShardManifest,
} from '../../format/v3/manifest.js';
import { randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { groupBy, inRuns, mapInOrder } from '../../support/tasks.js';
import type { Task } from '../read/contents.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Draft } from './draft/draft.js';
import type { Lease } from './lease.js';
import { accepted, stagedDataLost } from './refusals.js';

/** An object's key and id, which travel with its bytes. */
const NAME_BYTES = 256;
const MAX_STAGINGS = 3;

export interface NewObject {
  readonly shard: Place;
  readonly kind: ObjectKind;
  readonly id: string;
  readonly bytes: Uint8Array;
}

/** What one write has staged. An attempt after a lost race sends only what is new. */
export class Staging {
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #sent = new Set<string>();
  /** The last manifest made for each shard, by what it lists. */
  readonly #manifests = new Map<number, { listing: string; id: string }>();

  constructor(storedDictionary: StoredDictionary) {
    this.#storedDictionary = storedDictionary;
    this.#writer = storedDictionary.writer as CollectionWriter;
  }

  /** `objects` is all that the generation needs but its own manifest. A shard that is untouched keeps its id. */
  async apply(
    draft: Pick<Draft, 'base' | 'fromScratch' | 'buckets'>,
  ): Promise<{ generation: Generation; objects: NewObject[] }> {
    const { base, fromScratch, buckets } = draft;
    const { index: details, values } = await withDetailsChunks(base.details, changedDetails(draft));
    const objects = values.map(
      ({ id, bytes }): NewObject => ({ shard: undefined, kind: 'detail', id, bytes }),
    );
    const shards = [...base.shards];
    const changes = groupBy(
      [...buckets].filter(
        ([bucket, { stored }]) => stored?.entry.checksum !== entryOf(base, bucket)?.checksum,
      ),
      ([bucket]) => bucket % shards.length,
    );
    let { count } = base;
    for (const index of fromScratch ? shards.keys() : changes.keys()) {
      const shard = homeOf(index, shards.length);
      const old = shards[index] as ShardManifest;
      const entries = new Map(old.buckets);
      for (const [bucket, { stored }] of changes.get(index) ?? []) {
        if (stored) entries.set(bucket, stored.entry);
        else entries.delete(bucket);
        for (const [i, id] of stored?.entry.chunkIds.entries() ?? []) {
          objects.push({ shard, kind: 'chunk', id, bytes: stored?.chunks[i] as Uint8Array });
        }
      }
      const manifest = makeShard(shard === undefined ? undefined : this.#idFor(shard, entries), entries);
      if (manifest.id)
        objects.push({ shard, kind: 'manifest', id: manifest.id, bytes: encodeShard(manifest, index) });
      count += manifest.count - old.count;
      shards[index] = manifest;
    }
    return { generation: { ...base, count, shards, details }, objects };
  }

  /**
   * Stores a generation and what it needs. A failover can lose some of that after it was acknowledged, and so can a
   * prune between two attempts. Replicas apply writes in order, so if all is there once the generation is, then a
   * primary that has the generation at the commit has the rest too.
   */
  async store(lease: Lease, generation: Generation, objects: NewObject[], task: Task): Promise<void> {
    const { signal } = task;
    const root: NewObject = {
      shard: undefined,
      kind: 'generation',
      id: generation.version,
      bytes: encodeGeneration(generation),
    };
    const shards = new Set(objects.flatMap(({ shard }) => shard ?? []));
    // Staging again also mends the generation, which every prune would otherwise fail to read for a day.
    for (let attempt = 0; attempt < MAX_STAGINGS; attempt++) {
      await abortable(() => lease.mirrorTo([...shards]), signal);
      // A generation must not name what a prune has taken, not even if this process dies next.
      const unsent = objects.filter((object) => !this.#sent.has(nameOf(object)));
      const reused = objects.filter((object) => this.#sent.has(nameOf(object)));
      await this.send(lease.name, (await this.#areStored(reused, signal)) ? unsent : objects, task);
      await this.send(lease.name, [root], { signal });
      if (await this.#areStored([...objects, root], signal)) return;
      this.#sent.clear();
    }
    throw stagedDataLost();
  }

  /** Only the creation of a dictionary has no lease. */
  async send(
    lease: LeaseName | undefined,
    objects: NewObject[],
    { signal, onProgress }: Task,
  ): Promise<void> {
    const { batchBytes, settings } = this.#storedDictionary;
    const batches = inRuns(objects, batchBytes, ({ bytes }) => bytes.length + NAME_BYTES);
    const stage = async (batch: NewObject[], signal: AbortSignal): Promise<number> => {
      accepted(await abortable(() => this.#writer.stage(lease, toGroups(batch), { signal }), signal));
      for (const object of batch) this.#sent.add(nameOf(object));
      return batch.length;
    };
    let completed = 0;
    for await (const staged of mapInOrder(batches, settings.shardConcurrency, signal, stage)) {
      completed += staged;
      onProgress?.({ phase: 'stage', completed, total: objects.length });
    }
  }

  #idFor(shard: number, entries: ShardManifest['buckets']): string {
    const listing = fromUtf8(encodeShard(makeShard('', entries), shard), 'a manifest');
    const last = this.#manifests.get(shard);
    const id = last?.listing === listing ? last.id : randomId();
    this.#manifests.set(shard, { listing, id });
    return id;
  }

  async #areStored(objects: NewObject[], signal: AbortSignal): Promise<boolean> {
    for (const batch of inRuns(objects, this.#storedDictionary.batchBytes, () => NAME_BYTES)) {
      const groups = Array.from(
        groupBy(batch, ({ shard }) => shard),
        ([shard, group]) => ({ shard, keys: group.map(({ kind, id }) => objectKey(kind, id)) }),
      );
      if (!(await abortable(() => this.#writer.holdsAll(groups, { signal }), signal))) return false;
    }
    return true;
  }
}

function changedDetails({
  base,
  buckets,
}: Pick<Draft, 'base' | 'buckets'>): Map<number, readonly DetailsValue[]> {
  const changed = new Map<number, readonly DetailsValue[]>();
  for (const [bucket, { details }] of buckets) {
    if (details && !areSameChunks(details, detailsChunksOf(base.details, bucket)))
      changed.set(bucket, details);
  }
  return changed;
}

function nameOf({ shard, kind, id }: NewObject): string {
  return `${shard} ${objectKey(kind, id)}`;
}

function toGroups(objects: NewObject[]): StagedGroup[] {
  const groups = groupBy(objects, ({ shard, kind }) => `${shard} ${kind}`).values();
  return Array.from(groups, (group) => ({ shard: group[0].shard, kind: group[0].kind, objects: group }));
}
