// Where a version's details are. A root lists up to 64 pages, a page lists up to 64 buckets, and a bucket's details
// text is cut into chunks. All three are named by their SHA-256, so a change of one entry stores three small values.
// They are global keys in every layout, which is why a reshard, Go's included, has nothing of them to move.
import { newerFormat } from '../../support/errors.js';
import { sha256Hex } from '../../support/sha256.js';
import { groupBy } from '../../support/tasks.js';
import { corrupt, isCount, isHash, isObject, parseObject, toUtf8 } from '../stored-json.js';
import { BUCKET_COUNT, MAX_CHUNK_BYTES } from './bucket.js';
import { decodeTally, encodeTally, type Tally, totalTally } from './tally.js';

const FIRST_FORMAT = 1;
/** Of a root or page that has a pattern, a condition or a policy under it. 0.1.0 refuses to read, write or prune it. */
const TALLIED_FORMAT = 2;
const BUCKETS_PER_PAGE = 64;
const NEWLINE = 0x0a;
/** About what a full root or page takes. */
export const FULL_PAGE_BYTES = 6000;
/** The root of a version that has no details. */
export const NO_ROOT = '';

export interface DetailsRef {
  readonly id: string;
  /** The bytes of details text in a chunk, or under a page. */
  readonly size: number;
  /** Of a page, or of a bucket, whose first chunk has it. */
  readonly tally?: Tally;
}

export interface DetailsValue {
  readonly id: string;
  readonly bytes: Uint8Array;
  readonly tally?: Tally;
}

export interface DetailsPage extends DetailsRef {
  /** Absent until the page is read. */
  readonly buckets?: ReadonlyMap<number, readonly DetailsRef[]>;
}

export interface DetailsIndex {
  /** `undefined` where the ledger that names it is lost. */
  readonly root: string | undefined;
  /** Absent until the root is read. */
  readonly pages?: ReadonlyMap<number, DetailsPage>;
  /** Buckets whose details were corrected in memory. The ids above them name values that the store may lack. */
  readonly unstored?: ChunksByBucket;
}

export type ChunksByBucket = ReadonlyMap<number, readonly DetailsValue[]>;

export function unreadIndex(root: string | undefined): DetailsIndex {
  return root === NO_ROOT ? { root, pages: new Map() } : { root };
}

export function pageOf(bucket: number): number {
  return Math.floor(bucket / BUCKETS_PER_PAGE);
}

/** The chunks of a bucket's details text. Its page must have been read. */
export function detailsChunksOf({ pages }: DetailsIndex, bucket: number): readonly DetailsRef[] {
  const page = pages?.get(pageOf(bucket));
  if (!pages || (page && !page.buckets)) throw new Error(`The details of bucket ${bucket} were not read`);
  return page?.buckets?.get(bucket) ?? [];
}

/** Its page must have been read. */
export function bucketTally(index: DetailsIndex, bucket: number): Tally | undefined {
  return detailsChunksOf(index, bucket)[0]?.tally;
}

/** The root must have been read. */
export function rootTally({ pages }: DetailsIndex): Tally | undefined {
  return totalTally(pages?.values());
}

type NamedChunks = readonly Pick<DetailsRef, 'id' | 'tally'>[];

/** Equal texts differ in their tally where Go has added a keyword that needs `near`. */
export function areSameChunks(a: NamedChunks, b: NamedChunks): boolean {
  const isSameText = a.length === b.length && a.every(({ id }, i) => id === b[i].id);
  return isSameText && a[0]?.tally?.unlisted === b[0]?.tally?.unlisted;
}

export function totalSize(refs: Iterable<DetailsRef>): number {
  let total = 0;
  for (const { size } of refs) total += size;
  return total;
}

/** Cuts after whole lines, so that each chunk is valid UTF-8. Only a chunk of one line may pass the limit. */
export async function cutDetailsText(text: Uint8Array, tally: Tally | undefined): Promise<DetailsValue[]> {
  const chunks: Uint8Array[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.lastIndexOf(NEWLINE, start + MAX_CHUNK_BYTES - 1) + 1;
    if (end <= start) end = text.indexOf(NEWLINE, start) + 1;
    chunks.push(text.subarray(start, end));
  }
  const values = await Promise.all(chunks.map(toValue));
  return tally ? [{ ...values[0], tally }, ...values.slice(1)] : values;
}

export function joinDetailsChunks(chunks: readonly Uint8Array[]): Uint8Array | undefined {
  if (chunks.length <= 1) return chunks[0];
  const text = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    text.set(chunk, at);
    at += chunk.length;
  }
  return text;
}

export async function verifyDetailsValue({ id, bytes }: DetailsValue): Promise<void> {
  if ((await sha256Hex(bytes)) !== id) throw corrupt(`detail:${id} does not match its hash`);
}

/** The index with these buckets' chunks in place of the old ones, and the values that it needs stored. */
export async function withDetailsChunks(
  index: DetailsIndex,
  chunks: ChunksByBucket,
): Promise<{ index: DetailsIndex; values: DetailsValue[] }> {
  const changed = new Map([...(index.unstored ?? []), ...chunks]);
  if (changed.size === 0) return { index, values: [] };
  const pages = new Map(index.pages);
  const values = [...changed.values()].flat();
  for (const [number, changes] of groupBy(changed, ([bucket]) => pageOf(bucket))) {
    const buckets = new Map(pages.get(number)?.buckets);
    for (const [bucket, chunks] of changes) {
      const refs = chunks.map(({ id, bytes, tally }) => ({ id, size: bytes.length, tally }));
      if (refs.length > 0) buckets.set(bucket, refs);
      else buckets.delete(bucket);
    }
    pages.delete(number);
    if (buckets.size === 0) continue;
    const listed = [...buckets.values()].flat();
    const tally = totalTally(listed);
    const page = await toValue(encodeListing('Buckets', buckets, tally, (refs) => refs.map(encodeRef)));
    pages.set(number, { id: page.id, size: totalSize(listed), tally, buckets });
    values.push(page);
  }
  if (pages.size === 0) return { index: unreadIndex(NO_ROOT), values };
  const root = await toValue(encodeListing('Pages', pages, totalTally(pages.values()), encodeRef));
  return { index: { root: root.id, pages }, values: [...values, root] };
}

/** As `withDetailsChunks`, but the chunks stay in memory until a write stores them. */
export async function withUnstoredChunks(index: DetailsIndex, chunks: ChunksByBucket): Promise<DetailsIndex> {
  if (chunks.size === 0) return index;
  const changed = await withDetailsChunks(index, chunks);
  return { ...changed.index, unstored: new Map([...(index.unstored ?? []), ...chunks]) };
}

export function decodeRoot({ id, bytes }: DetailsValue): Map<number, DetailsPage> {
  return decodeListing(bytes, `detail:${id}`, 'Pages', (page, ref) =>
    page < BUCKET_COUNT / BUCKETS_PER_PAGE ? decodeRef(ref) : undefined,
  );
}

export function decodePage({ id, bytes }: DetailsValue, page: number): Map<number, DetailsRef[]> {
  return decodeListing(bytes, `detail:${id}`, 'Buckets', (bucket, chunks) => {
    const refs = pageOf(bucket) === page && Array.isArray(chunks) ? chunks.map(decodeRef) : undefined;
    return refs?.every((ref) => ref !== undefined) ? refs : undefined;
  });
}

async function toValue(bytes: Uint8Array): Promise<DetailsValue> {
  return { id: await sha256Hex(bytes), bytes };
}

/** An object lists its integer keys in ascending order, so equal listings have equal bytes. */
function encodeListing<Item>(
  field: string,
  items: ReadonlyMap<number, Item>,
  tally: Tally | undefined,
  encode: (item: Item) => unknown,
): Uint8Array {
  const listed = Object.fromEntries(Array.from(items, ([number, item]) => [number, encode(item)]));
  return toUtf8(JSON.stringify({ Format: tally ? TALLIED_FORMAT : FIRST_FORMAT, [field]: listed }));
}

function decodeListing<Item>(
  bytes: Uint8Array,
  what: string,
  field: string,
  decode: (number: number, value: unknown) => Item | undefined,
): Map<number, Item> {
  const { Format, [field]: listed } = parseObject(bytes, what);
  if (isCount(Format) && Format > TALLIED_FORMAT)
    throw newerFormat(`The dictionary's details have format ${Format}`);
  if (!isCount(Format) || Format < FIRST_FORMAT || !isObject(listed)) throw corrupt(`${what} is malformed`);
  const items = new Map<number, Item>();
  for (const [name, value] of Object.entries(listed)) {
    const item = isCount(Number(name)) ? decode(Number(name), value) : undefined;
    if (item === undefined) throw corrupt(`${what} has no valid entry for ${name.slice(0, 20)}`);
    items.set(Number(name), item);
  }
  return items;
}

function encodeRef({ id, size, tally }: DetailsRef): (string | number)[] {
  return [id, size, ...encodeTally(tally)];
}

function decodeRef(value: unknown): DetailsRef | undefined {
  return Array.isArray(value) && isHash(value[0]) && isCount(value[1])
    ? { id: value[0], size: value[1], tally: decodeTally(value.slice(2)) }
    : undefined;
}
