// A version that no matcher can hold must not be committed: every reader would fail on it. Compiling each version
// would prove it, at the cost of a cold open for each write. So the ledger carries a headroom, within which a version
// is sure to fit, and only a write that passes it has the whole version measured and, if need be, compiled.
import { fromUtf8 } from '../../../format/stored-json.js';
import type { StoredBucket } from '../../../format/v3/bucket.js';
import { decodeContent, type KeywordChange } from '../../../format/v3/content.js';
import { totalSize } from '../../../format/v3/details-index.js';
import { sizeOf } from '../../../format/v3/generation.js';
import type { Headroom, Ledger } from '../../../format/v3/ledger.js';
import type { Generation } from '../../../format/v3/manifest.js';
import { MAX_TOTAL_UNITS } from '../../../runtime/engine/builder.js';
import { loadBuckets } from '../../../runtime/matcher/buckets.js';
import { AcorError } from '../../../support/errors.js';
import type { StoredVersion, Task } from '../../read/contents.js';
import { bucketsAfter, type Draft, rewrittenBuckets } from './draft.js';
import { requireKeywordCount, tooLarge } from './keyword-input.js';

const MAX_DETAILS_BYTES = 2 ** 30;
const UNIT_COUNT = 0x10000;
/** From here on, no unit is written as an escape in a chunk or in a details text. */
const FIRST_UNESCAPED_UNIT = 0x2030;
/** Another client's commits take room that the ledger has not counted, so less may be added before measuring. */
const UNCOUNTED_HEADROOM_BYTES = 1 << 22;

export const FULL_HEADROOM: Headroom = { bytes: MAX_TOTAL_UNITS, absentUnit: UNIT_COUNT - 1 };

/** The most bytes that the changes add to the engine's largest table. Negative where they shrink it. */
export function growthOf(changes: readonly KeywordChange[]): number {
  let growth = 0;
  for (const { keyword, before, after } of changes) {
    growth += bytesOf(keyword) * (Number(before === undefined) - Number(after === undefined));
  }
  return growth;
}

/** Throws `INPUT_LIMIT` unless readers can load `next`. A write that only removes always passes. */
export async function headroomAfter(
  leased: StoredVersion & { ledger: Ledger | undefined; caseSensitive: boolean },
  draft: Draft,
  next: Generation,
  { signal }: Task,
): Promise<Headroom> {
  const { bytes, absentUnit } = headroomOf(leased, draft);
  const left = { bytes: Math.max(0, Math.min(bytes - draft.growth, FULL_HEADROOM.bytes)), absentUnit };
  if (draft.summary.added + draft.summary.changed === 0) return left;
  if (sizeOf(next) > sizeOf(draft.base)) requireKeywordCount(sizeOf(next));
  if (detailsBytesOf(next) > Math.max(MAX_DETAILS_BYTES, detailsBytesOf(draft.base))) {
    throw tooLarge(`${MAX_DETAILS_BYTES} bytes of details`);
  }
  // The engine cannot number all 65,536 units. A list that ignores case always lacks the capitals.
  const mayUseEveryUnit = leased.caseSensitive && (absentUnit < 0 || holdsUnit(draft, absentUnit));
  if (draft.growth <= bytes && !mayUseEveryUnit) return left;

  const measured = await measure(bucketsAfter(leased, draft, signal));
  if (measured.bytes < 0 || (leased.caseSensitive && measured.absentUnit < 0)) {
    await requireCompiles(bucketsAfter(leased, draft, signal), leased.caseSensitive, signal);
  }
  return { ...measured, bytes: Math.max(measured.bytes, 0) };
}

function headroomOf(
  { generation, ledger }: { generation: Generation; ledger?: Ledger },
  draft: Draft,
): Headroom {
  if (sizeOf(draft.base) === 0 && draft.summary.added > 0) return FULL_HEADROOM;
  const { bytes, absentUnit } = ledger?.headroom ?? FULL_HEADROOM;
  const isCounted = ledger?.version === generation.version;
  return { bytes: isCounted ? bytes : Math.min(bytes, UNCOUNTED_HEADROOM_BYTES), absentUnit };
}

/** Two for each unit, and a header. */
function bytesOf(keyword: string): number {
  return 2 * keyword.length + 4;
}

function detailsBytesOf({ details }: Generation): number {
  return totalSize(details.pages?.values() ?? []);
}

function textsOf({ chunks, details }: StoredBucket): string[] {
  return [...chunks, ...(details ? [details] : [])].map((bytes) => fromUtf8(bytes, 'a chunk'));
}

function holdsUnit(draft: Draft, unit: number): boolean {
  for (const stored of rewrittenBuckets(draft)) {
    if (textsOf(stored).some((text) => text.includes(String.fromCharCode(unit)))) return true;
  }
  return false;
}

async function measure(buckets: AsyncIterable<StoredBucket>): Promise<Headroom> {
  const isUsed = new Uint8Array(UNIT_COUNT).fill(1, 0, FIRST_UNESCAPED_UNIT);
  let { bytes } = FULL_HEADROOM;
  for await (const stored of buckets) {
    for (const keyword of decodeContent(stored).keys) bytes -= bytesOf(keyword);
    for (const text of textsOf(stored)) for (let i = 0; i < text.length; i++) isUsed[text.charCodeAt(i)] = 1;
  }
  return { bytes, absentUnit: isUsed.lastIndexOf(0) };
}

async function requireCompiles(
  buckets: AsyncIterable<StoredBucket>,
  caseSensitive: boolean,
  signal: AbortSignal,
): Promise<void> {
  async function* batches() {
    for await (const stored of buckets) yield [{ ...stored, count: stored.entry.count }];
  }
  try {
    await loadBuckets(batches(), { caseSensitive, signal, background: true });
  } catch (cause) {
    if (!(cause instanceof AcorError) || cause.code !== 'INPUT_LIMIT') throw cause;
    throw new AcorError('INPUT_LIMIT', `No reader could load the new version: ${cause.message}`, { cause });
  }
}
