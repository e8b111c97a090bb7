import { normalizeKeywordAt, requireKeywordList } from '../../format/keyword.js';
import { bucketOf } from '../../format/v3/bucket.js';
import { MAX_KEYWORD_UNITS, MAX_KEYWORDS, MAX_TOTAL_UNITS } from '../../runtime/engine/builder.js';
import { AcorError } from '../../support/errors.js';
import { Pacer, SLICE_WORK } from '../../support/pacer.js';
import type { ProgressOptions } from '../types.js';

/** About 10 ms of normalising, hashing or encoding. */
export const KEYWORDS_PER_SLICE = 8192;
/** Pacer work for one keyword of such a slice. */
export const KEYWORD_WORK = SLICE_WORK / KEYWORDS_PER_SLICE;

export type Task = ProgressOptions & { signal: AbortSignal };

/** Normalised keywords by bucket, in no order and with duplicates. */
export type BucketedKeywords = ReadonlyMap<number, string[]>;

/** A caller's keywords. They are copied, since an iterable may be read only once and a write may be retried. */
export class KeywordInput {
  readonly #keywords: string[] = [];
  #prepared: { caseSensitive: boolean; buckets: BucketedKeywords } | undefined;

  constructor(keywords: Iterable<string>) {
    requireKeywordList(keywords);
    let units = 0;
    for (const keyword of keywords) {
      // What is no string at all is named later, with the other bad keywords.
      const length = typeof keyword === 'string' ? keyword.length : 0;
      units += length;
      requireKeywordCount(this.#keywords.push(keyword));
      if (length > MAX_KEYWORD_UNITS) throw tooLarge(`${MAX_KEYWORD_UNITS} UTF-16 units a keyword`);
      if (units > MAX_TOTAL_UNITS) throw tooLarge(`${MAX_TOTAL_UNITS} UTF-16 units of keywords`);
    }
  }

  /** One bad keyword fails them all. */
  async toBuckets(caseSensitive: boolean, { signal, onProgress }: Task): Promise<BucketedKeywords> {
    if (this.#prepared?.caseSensitive === caseSensitive) return this.#prepared.buckets;
    const buckets = new Map<number, string[]>();
    const pacer = new Pacer({ signal, background: true });
    const total = this.#keywords.length;
    for (let completed = 0; completed < total; ) {
      if (completed > 0) await pacer.spend(SLICE_WORK);
      for (const end = Math.min(completed + KEYWORDS_PER_SLICE, total); completed < end; completed++) {
        const keyword = normalizeKeywordAt(this.#keywords[completed], caseSensitive, completed);
        const bucket = bucketOf(keyword);
        if (!buckets.get(bucket)?.push(keyword)) buckets.set(bucket, [keyword]);
      }
      onProgress?.({ phase: 'prepare', completed, total });
    }
    this.#prepared = { caseSensitive, buckets };
    return buckets;
  }
}

/** A version that no matcher can hold must not be committed: every reader would fail on it. */
export function requireKeywordCount(count: number): void {
  if (count > MAX_KEYWORDS) throw tooLarge(`${MAX_KEYWORDS} keywords`);
}

function tooLarge(limit: string): AcorError {
  return new AcorError('INPUT_LIMIT', `A dictionary takes at most ${limit}`);
}
