// Redis keeps old versions until someone prunes them. A process's heap cannot afford to wait for that: in
// layout 1 even the smallest write stores a manifest of 160 KB.
import { type ObjectKind, objectKey } from '../../format/v3/keys.js';
import { decodeGeneration, decodeShard, homeOf, idsNamedBy } from '../../format/v3/manifest.js';
import type { Place } from '../store.js';

/** Collecting costs time in proportion to what is kept, so it waits for as much again, and at least this. */
export const MIN_COLLECTED_BYTES = 32 * 1024 * 1024;

export interface StoredObjects {
  readonly values: Map<string, Uint8Array>;
  readonly registries: Record<ObjectKind, Map<string, number>>;
}

/** Deletes every value that those versions do not name, and returns the bytes that are left. */
export function collectGarbage(places: ReadonlyMap<Place, StoredObjects>, versions: string[]): number {
  const read = (place: Place, kind: ObjectKind, id: string): Uint8Array =>
    places.get(place)?.values.get(objectKey(kind, id)) as Uint8Array;
  const kept = new Set(versions.map((version) => `${undefined} ${version}`));
  for (const version of new Set(versions)) {
    const { shards } = decodeGeneration(read(undefined, 'generation', version), version);
    for (const [index, shard] of shards.entries()) {
      const manifest =
        typeof shard === 'string'
          ? decodeShard(read(index, 'manifest', shard), shard, index, shards.length)
          : shard;
      for (const id of idsNamedBy(manifest)) kept.add(`${homeOf(index, shards.length)} ${id}`);
    }
  }
  let keptBytes = 0;
  for (const [place, { values, registries }] of places) {
    for (const [kind, registry] of Object.entries(registries) as [ObjectKind, Map<string, number>][]) {
      for (const id of registry.keys()) {
        if (kept.has(`${place} ${id}`)) {
          keptBytes += read(place, kind, id).length;
        } else {
          values.delete(objectKey(kind, id));
          registry.delete(id);
        }
      }
    }
  }
  return keptBytes;
}
