// Redis keeps old versions until someone prunes them. A process's heap cannot wait for that: in layout 1 even the
// smallest write stores a manifest of 160 KB.
import { decodePage, decodeRoot } from '../../format/v3/details-index.js';
import { committedKey, OBJECT_KINDS, type ObjectKind, objectKey, receiptKey } from '../../format/v3/keys.js';
import { decodeGeneration, decodeShard, homeOf } from '../../format/v3/manifest.js';
import type { Place } from '../store.js';

/** Collecting costs time in proportion to what is kept, so it waits for as much again, and at least this. */
export const MIN_COLLECTED_BYTES = 32 * 1024 * 1024;
/** The newest versions are kept for rollbacks until they take this much. The one that passes it is kept too. */
const HISTORY_BYTES = 4 * 1024 * 1024;
/** What a receipt and a commit marker take of the heap, roughly. */
export const RECEIPT_BYTES = 1000;
const KEPT_RECEIPTS = 10_000;

export interface StoredObjects {
  readonly values: Map<string, Uint8Array>;
  readonly registries: Record<ObjectKind, Map<string, number>>;
}

/** Deletes every value that neither those versions nor the newest name, and returns the bytes that are left. */
export function collectGarbage(places: ReadonlyMap<Place, StoredObjects>, versions: string[]): number {
  const kept = new Set<string>();
  let keptBytes = 0;
  /** Gives the value's bytes, unless it was kept before. */
  const keep = (place: Place, kind: ObjectKind, id: string): Uint8Array | undefined => {
    const key = objectKey(kind, id);
    if (kept.has(`${place} ${key}`)) return undefined;
    kept.add(`${place} ${key}`);
    const bytes = places.get(place)?.values.get(key) as Uint8Array;
    keptBytes += bytes.length;
    return bytes;
  };

  for (const version of versions) keepVersion(keep, version);
  const { values, registries } = places.get(undefined) as StoredObjects;
  const limit = keptBytes + HISTORY_BYTES;
  for (const version of [...registries.generation.keys()].reverse()) {
    if (keptBytes < limit && values.has(committedKey(version))) keepVersion(keep, version);
  }

  for (const [place, { values, registries }] of places) {
    for (const kind of OBJECT_KINDS) {
      for (const id of registries[kind].keys()) {
        if (kept.has(`${place} ${objectKey(kind, id)}`)) continue;
        values.delete(objectKey(kind, id));
        registries[kind].delete(id);
      }
    }
  }
  dropOldReceipts(values, new Set(Array.from(registries.generation.keys(), committedKey)));
  return keptBytes;
}

/** Redis keeps these for ever, as Go expects. No Go client reads this store. A map lists its oldest keys first. */
function dropOldReceipts(values: Map<string, Uint8Array>, markersInUse: ReadonlySet<string>): void {
  for (const prefix of [receiptKey(''), committedKey('')]) {
    const keys = [...values.keys()].filter((key) => key.startsWith(prefix));
    for (const key of keys.slice(0, -KEPT_RECEIPTS)) if (!markersInUse.has(key)) values.delete(key);
  }
}

type Keep = (place: Place, kind: ObjectKind, id: string) => Uint8Array | undefined;

/** No other client writes to this store, so a generation with details always names their root. */
function keepVersion(keep: Keep, version: string): void {
  const generation = keep(undefined, 'generation', version);
  if (!generation) return;
  const { shards, details } = decodeGeneration(generation, version);
  for (const [index, shard] of shards.entries()) {
    const bytes = typeof shard === 'string' && keep(index, 'manifest', shard);
    const manifest =
      typeof shard === 'string' ? bytes && decodeShard(bytes, shard, index, shards.length) : shard;
    for (const { chunkIds } of manifest ? manifest.buckets.values() : []) {
      for (const id of chunkIds) keep(homeOf(index, shards.length), 'chunk', id);
    }
  }
  const root = details.root && keep(undefined, 'detail', details.root);
  for (const [number, { id }] of root ? decodeRoot({ id: details.root as string, bytes: root }) : []) {
    const bytes = keep(undefined, 'detail', id);
    const chunks = bytes ? [...decodePage({ id, bytes }, number).values()].flat() : [];
    for (const chunk of chunks) keep(undefined, 'detail', chunk.id);
  }
}
