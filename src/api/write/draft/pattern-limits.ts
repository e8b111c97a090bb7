// A version's patterns are compiled together, so their number and their total size are limited over the dictionary.
// The index of details has the number. The ledger has a bound on the size, which each write raises by the buckets that
// it rewrites, and only a write that takes it past the limit has to read every pattern.
import { decodeDetails, decodeDetailsText, needsNewFormat } from '../../../format/details.js';
import type { Entry } from '../../../format/entry.js';
import type { StoredBucket } from '../../../format/v3/bucket.js';
import { bucketTally, rootTally } from '../../../format/v3/details-index.js';
import type { Ledger } from '../../../format/v3/ledger.js';
import type { Generation } from '../../../format/v3/manifest.js';
import { validateEntries } from '../../../runtime/parts/validate.js';
import { MAX_PATTERNS, MAX_TOTAL_SIZE } from '../../../runtime/patterns/limits.js';
import { AcorError } from '../../../support/errors.js';
import { Pacer, runPaced } from '../../../support/pacer.js';
import type { StoredVersion } from '../../read/contents.js';
import { type Draft, keptBuckets, rewrittenBuckets } from './draft.js';

type Placed = readonly [index: number | undefined, entry: Entry];

/** Compiles the patterns of a write's input. It stops as soon as they alone are past a limit. */
export async function requireValidPatterns(
  entries: readonly Placed[],
  caseSensitive: boolean,
  pacer: Pacer,
): Promise<void> {
  if (entries.length > MAX_PATTERNS) throw tooMany();
  let size = 0;
  for (const entry of entries) {
    size += await runPaced(validateEntries([entry], caseSensitive), pacer);
    if (size > MAX_TOTAL_SIZE) throw tooComplex();
  }
}

/** Throws `INPUT_LIMIT` unless readers can compile the patterns of `next`. A write that only removes always passes. */
export async function patternSizeAfter(
  leased: StoredVersion & { ledger: Ledger | undefined; caseSensitive: boolean },
  draft: Draft,
  next: Generation,
  signal: AbortSignal,
): Promise<number | undefined> {
  const count = rootTally(next.details)?.patterns;
  if (!count) return undefined;
  const earlier = rootTally(draft.kept.details)?.patterns ? leased.ledger?.patternSize : 0;
  if (draft.summary.added + draft.summary.changed === 0) return earlier;
  const hasPatterns = ({ details }: Generation, bucket: number): boolean =>
    Boolean(bucketTally(details, bucket)?.patterns);
  const rewritten = [...draft.buckets.keys()].filter((bucket) => hasPatterns(next, bucket));
  if (rewritten.length === 0) return earlier;

  const pacer = new Pacer({ signal, background: true });
  if (count > MAX_PATTERNS) throw tooMany();
  const measure = async (buckets: Iterable<StoredBucket> | AsyncIterable<StoredBucket>): Promise<number> => {
    let size = 0;
    for await (const stored of buckets)
      size += await runPaced(validateEntries(entriesIn(stored), leased.caseSensitive), pacer);
    return size;
  };
  const own = await measure(rewrittenBuckets(draft, rewritten));
  if (earlier !== undefined && earlier + own <= MAX_TOTAL_SIZE) return earlier + own;
  const size = own + (await measure(keptBuckets(leased, draft, signal, hasPatterns)));
  if (size > MAX_TOTAL_SIZE) throw tooComplex();
  return size;
}

function* entriesIn({ details }: StoredBucket): Generator<Placed> {
  for (const [key, line] of decodeDetailsText(details as Uint8Array)) {
    if (needsNewFormat(key, line)) for (const entry of decodeDetails(key, line)) yield [undefined, entry];
  }
}

function tooMany(): AcorError {
  return new AcorError('INPUT_LIMIT', `A dictionary takes at most ${MAX_PATTERNS} patterns`);
}

function tooComplex(): AcorError {
  return new AcorError(
    'INPUT_LIMIT',
    `A dictionary's patterns may have a compiled size of at most ${MAX_TOTAL_SIZE} together`,
  );
}
