// Turns a draft into a generation, and stores its values: chunks, then shard manifests, then its own
// manifest. A prune reads every recent generation, so that one must come last.

import type { CollectionWriter, LeaseName, Place, StagedGroup } from '../../adapters/store.js';
import { type ObjectKind, objectKey } from '../../format/v3/keys.js';
import {
  encodeGeneration,
  encodeShard,
  type Generation,
  homeOf,
  makeShard,
  type ShardManifest,
} from '../../format/v3/manifest.js';
import { newVersion, randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { groupBy, inRuns, mapInOrder } from '../../support/tasks.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { blankShards, type Draft } from './drafts.js';
import type { Task } from './keyword-input.js';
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

/**
 * Stores a generation and what it needs. A failover can lose some of that after it was acknowledged, and
 * leave the lease. Replicas apply writes in order, so if all is there once the generation is, then a
 * primary that has the generation at the commit has the rest too.
 */
export async function stageGeneration(
  storedDictionary: StoredDictionary,
  lease: Lease,
  { generation, objects }: { generation: Generation; objects: NewObject[] },
  task: Task,
): Promise<void> {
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
    await stageObjects(storedDictionary, lease.name, objects, task);
    await stageObjects(storedDictionary, lease.name, [root], { signal });
    if (await areStored(storedDictionary, [...objects, root], signal)) return;
  }
  throw stagedDataLost();
}

async function areStored(
  storedDictionary: StoredDictionary,
  objects: NewObject[],
  signal: AbortSignal,
): Promise<boolean> {
  const writer = storedDictionary.writer as CollectionWriter;
  for (const batch of inRuns(objects, storedDictionary.batchBytes, () => NAME_BYTES)) {
    const groups = Array.from(
      groupBy(batch, ({ shard }) => shard),
      ([shard, group]) => ({
        shard,
        keys: group.map(({ kind, id }) => objectKey(kind, id)),
      }),
    );
    if (!(await abortable(() => writer.holdsAll(groups, { signal }), signal))) return false;
  }
  return true;
}

async function stageObjects(
  storedDictionary: StoredDictionary,
  lease: LeaseName | undefined,
  objects: NewObject[],
  { signal, onProgress }: Task,
): Promise<void> {
  const writer = storedDictionary.writer as CollectionWriter;
  const batches = inRuns(objects, storedDictionary.batchBytes, ({ bytes }) => bytes.length + NAME_BYTES);
  const stage = async (batch: NewObject[], signal: AbortSignal): Promise<number> => {
    accepted(await abortable(() => writer.stage(lease, toGroups(batch), { signal }), signal));
    return batch.length;
  };
  let completed = 0;
  for await (const staged of mapInOrder(batches, storedDictionary.settings.shardConcurrency, signal, stage)) {
    completed += staged;
    onProgress?.({ phase: 'stage', completed, total: objects.length });
  }
}

/** Safe to race: the store keeps the first, and a prune collects the others' shard manifests. */
export async function createDictionary(
  storedDictionary: StoredDictionary,
  signal: AbortSignal,
): Promise<void> {
  const { shardCount, caseSensitive = false } = storedDictionary.settings;
  const blank = { base: blankShards(shardCount), fromScratch: true, buckets: new Map() };
  const { generation, objects } = applyDraft(blank, newVersion(randomId()), 1);
  await stageObjects(storedDictionary, undefined, objects, { signal });
  const created = {
    version: generation.version,
    caseSensitive,
    shardCount,
    manifest: encodeGeneration(generation),
  };
  await abortable(() => (storedDictionary.writer as CollectionWriter).create(created, { signal }), signal);
}

function toGroups(objects: NewObject[]): StagedGroup[] {
  const groups = groupBy(objects, ({ shard, kind }) => `${shard} ${kind}`).values();
  return Array.from(groups, (group) => ({ shard: group[0].shard, kind: group[0].kind, objects: group }));
}
