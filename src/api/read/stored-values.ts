// Reading immutable values from a store that may lag, and may cap the size of a reply.

import type { CollectionReader, Place, StoredValue } from '../../adapters/store.js';
import { StoreError } from '../../adapters/store-error.js';
import { abortable, pause } from '../../support/abort.js';
import { groupBy } from '../../support/tasks.js';
import { blameShard, MissingDataError } from '../sources/version-source.js';

/** The pointer can come from one replica and the data from another that is further behind. */
export const LAG_DELAYS_MS = [10, 50, 200, 600];

export interface ValueAddress {
  readonly shard: Place;
  readonly key: string;
}

/** One request, unless the store says that the reply is too large. */
export async function readValues(
  reader: CollectionReader,
  addresses: readonly ValueAddress[],
  signal: AbortSignal,
): Promise<StoredValue[]> {
  if (addresses.length === 0) return [];
  const places = [...groupBy(addresses.keys(), (i) => addresses[i].shard)];
  const groups = places.map(([shard, indexes]) => ({ shard, keys: indexes.map((i) => addresses[i].key) }));
  const outcomes = await abortable(() => reader.read(groups, { signal }), signal);

  const values = new Array<StoredValue>(addresses.length);
  for (const [group, [shard, indexes]] of places.entries()) {
    const outcome = outcomes[group];
    if (Array.isArray(outcome)) {
      for (let i = 0; i < indexes.length; i++) values[indexes[i]] = outcome[i];
    } else if (outcome instanceof StoreError && outcome.reason === 'TOO_LARGE' && addresses.length > 1) {
      const half = addresses.length >> 1;
      const first = await readValues(reader, addresses.slice(0, half), signal);
      return first.concat(await readValues(reader, addresses.slice(half), signal));
    } else {
      throw blameShard(outcome, shard);
    }
  }
  return values;
}

/** As `readValues`, asking again for a moment for those that are absent. */
export async function readRequiredValues(
  reader: CollectionReader,
  addresses: readonly ValueAddress[],
  signal: AbortSignal,
): Promise<Uint8Array[]> {
  const values = await readValues(reader, addresses, signal);
  for (let attempt = 0; ; attempt++) {
    const absent = [...addresses.keys()].filter((i) => !values[i]);
    if (absent.length === 0) return values as Uint8Array[];
    if (attempt === LAG_DELAYS_MS.length) {
      const { shard, key } = addresses[absent[0]];
      throw blameShard(new MissingDataError(shard === undefined ? key : `${key} of shard ${shard}`), shard);
    }
    await pause(LAG_DELAYS_MS[attempt], signal);
    const again = await readValues(
      reader,
      absent.map((i) => addresses[i]),
      signal,
    );
    for (const [position, i] of absent.entries()) values[i] = again[position];
  }
}
