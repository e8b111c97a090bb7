// Reads the root and the pages that say where a version's details are.
import type { CollectionReader } from '../../adapters/store.js';
import { corrupt } from '../../format/stored-json.js';
import {
  type DetailsIndex,
  type DetailsValue,
  decodePage,
  decodeRoot,
  FULL_PAGE_BYTES,
  pageOf,
  verifyDetailsValue,
} from '../../format/v3/details-index.js';
import { objectKey } from '../../format/v3/keys.js';
import { inRuns } from '../../support/tasks.js';
import { readRequiredValues } from './stored-values.js';

/** Fills in the pages of the wanted buckets, by default all. Those that `like` has read are reused. */
export async function readDetailsIndex(
  reader: CollectionReader,
  index: DetailsIndex,
  signal: AbortSignal,
  { like, buckets }: { like?: DetailsIndex; buckets?: readonly number[] } = {},
): Promise<DetailsIndex> {
  const { root } = index;
  if (root === undefined) throw corrupt('the ledger that names the details of this version is missing');
  const pages = new Map(index.pages ?? decodeRoot((await readDetailsValues(reader, [root], signal))[0]));
  for (const [number, page] of like?.pages ?? []) {
    if (page.buckets && pages.get(number)?.id === page.id) pages.set(number, page);
  }
  const wanted = buckets && new Set(buckets.map(pageOf));
  const unread = [...pages].filter(([number, page]) => !page.buckets && (wanted?.has(number) ?? true));
  const values = await readDetailsValues(
    reader,
    unread.map(([, { id }]) => id),
    signal,
  );
  for (const [i, [number, page]] of unread.entries()) {
    pages.set(number, { ...page, buckets: decodePage(values[i], number) });
  }
  return { ...index, pages };
}

/** For roots and pages, whose size is known. */
export async function readDetailsValues(
  reader: CollectionReader,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<DetailsValue[]> {
  const values: DetailsValue[] = [];
  for (const run of inRuns(ids, reader.maxPayloadBytes ?? Infinity, () => FULL_PAGE_BYTES)) {
    const addresses = run.map((id) => ({ shard: undefined, key: objectKey('detail', id) }));
    const read = await readRequiredValues(reader, addresses, signal);
    values.push(...run.map((id, i) => ({ id, bytes: read[i] })));
  }
  await Promise.all(values.map(verifyDetailsValue));
  return values;
}
