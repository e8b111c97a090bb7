// Turns a draft into a generation, and stores its values: chunks, then shard manifests, then its own
// manifest. A prune reads every recent generation, so that one must come last.
import { abortable } from '../adapters/abortable.js';
import type { CollectionWriter, LeaseName, Place, StagedGroup } from '../adapters/store.js';
import type { ObjectKind } from '../format/keys.js';
import {
  encodeGeneration,
  encodeShard,
  type Generation,
  homeOf,
  makeShard,
  type ShardManifest,
} from '../format/manifest.js';
import { newVersion, randomId } from '../format/version.js';
import { UNCAPPED_BATCH_BYTES } from './bucket-download.js';
import { blankShards, type Draft } from './drafts.js';
import type { Task } from './keyword-input.js';
import { accepted } from './refusals.js';
import type { StoredCollection } from './stored-collection.js';
import { groupBy, inRuns, mapInOrder } from './tasks.js';

/** An object's key and id, which travel with its bytes. */
const NAME_BYTES = 256;

export interface NewObject {
  readonly shard: Place;
  readonly kind: ObjectKind;
  readonly id: string;
  readonly bytes: Uint8Array;
}

/** `objects` is all that the generation needs but its own manifest. A shard that is untouched keeps its id. */
export function applyDraft(
  { base, fromScratch, buckets }: Pick<Draft, 'base' | 'fromScratch' | 'buckets'>,
  version: string,
  sequence: number,
): { generation: Generation; objects: NewObject[] } {
  const shards = [...base.shards];
  const changes = groupBy(buckets, ([bucket]) => bucket % shards.length);
  const objects: NewObject[] = [];
  let { count } = base;
  for (const index of fromScratch ? shards.keys() : changes.keys()) {
    const shard = homeOf(index, shards.length);
    const old = shards[index] as ShardManifest;
    const entries = new Map(old.buckets);
    for (const [bucket, stored] of changes.get(index) ?? []) {
      if (stored) entries.set(bucket, stored.entry);
      else entries.delete(bucket);
      for (const [i, id] of stored?.entry.chunkIds.entries() ?? []) {
        objects.push({ shard, kind: 'chunk', id, bytes: stored?.chunks[i] as Uint8Array });
      }
    }
    const manifest = makeShard(shard === undefined ? undefined : randomId(), entries);
    if (manifest.id)
      objects.push({ shard, kind: 'manifest', id: manifest.id, bytes: encodeShard(manifest, index) });
    count += manifest.count - old.count;
    shards[index] = manifest;
  }
  return { generation: { version, sequence, count, shards }, objects };
}

export async function stageObjects(
  collection: StoredCollection,
  lease: LeaseName | undefined,
  objects: NewObject[],
  { signal, onProgress }: Task,
): Promise<void> {
  const writer = collection.writer as CollectionWriter;
  const budget = collection.reader.maxPayloadBytes ?? UNCAPPED_BATCH_BYTES;
  const batches = inRuns(objects, budget, ({ bytes }) => bytes.length + NAME_BYTES);
  const stage = async (batch: NewObject[], signal: AbortSignal): Promise<number> => {
    accepted(await abortable(() => writer.stage(lease, toGroups(batch), { signal }), signal));
    return batch.length;
  };
  let completed = 0;
  for await (const staged of mapInOrder(batches, collection.settings.shardConcurrency, signal, stage)) {
    completed += staged;
    onProgress?.({ phase: 'stage', completed, total: objects.length });
  }
}

/** Safe to race: the store keeps the first, and a prune collects the others' shard manifests. */
export async function createCollection(collection: StoredCollection, signal: AbortSignal): Promise<void> {
  const { shardCount, caseSensitive = false } = collection.settings;
  const blank = { base: blankShards(shardCount), fromScratch: true, buckets: new Map() };
  const { generation, objects } = applyDraft(blank, newVersion(randomId()), 1);
  await stageObjects(collection, undefined, objects, { signal });
  const created = {
    version: generation.version,
    caseSensitive,
    shardCount,
    manifest: encodeGeneration(generation),
  };
  await abortable(() => (collection.writer as CollectionWriter).create(created, { signal }), signal);
}

function toGroups(objects: NewObject[]): StagedGroup[] {
  const groups = groupBy(objects, ({ shard, kind }) => `${shard} ${kind}`).values();
  return Array.from(groups, (group) => ({ shard: group[0].shard, kind: group[0].kind, objects: group }));
}
