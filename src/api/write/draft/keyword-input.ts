import {
  type Details,
  decodeDetails,
  encodeDetails,
  storedKeywordOf,
  withEntry,
} from '../../../format/details.js';
import { type Entries, type Entry, isEntryObject, listOf, normalizeEntry } from '../../../format/entry.js';
import { normalizeKeywordAt } from '../../../format/keyword.js';
import { bucketOf } from '../../../format/v3/bucket.js';
import { MAX_KEYWORD_UNITS, MAX_KEYWORDS, MAX_TOTAL_UNITS } from '../../../runtime/engine/builder.js';
import { AcorError } from '../../../support/errors.js';
import { Pacer, SLICE_WORK } from '../../../support/pacer.js';
import { KEYWORDS_PER_SLICE, type Task } from '../../read/contents.js';

/** What a list gives for one bucket, normalised. Strings and objects mean different things in a write. */
export interface BucketInput {
  /** In no order, and with duplicates. */
  readonly strings: string[];
  /** The entries that were given as objects, by stored keyword. */
  readonly objects: Map<string, Details>;
}

export type BucketedInput = ReadonlyMap<number, BucketInput>;

/** A caller's keywords and entries. They are copied, since an iterable may be read only once. */
export class KeywordInput {
  readonly #items: (string | Entry)[] = [];

  constructor(entries: Entries) {
    let units = 0;
    for (const item of listOf(entries)) {
      const isObject = typeof item !== 'string' && isEntryObject(item);
      const keyword = isObject ? item.keyword : item;
      // What is no string at all is named later, with the other bad keywords.
      const length = typeof keyword === 'string' ? keyword.length : 0;
      units += length;
      requireKeywordCount(this.#items.push(isObject ? { ...item } : item));
      if (length > MAX_KEYWORD_UNITS) throw tooLarge(`${MAX_KEYWORD_UNITS} UTF-16 units a keyword`);
      if (units > MAX_TOTAL_UNITS) throw tooLarge(`${MAX_TOTAL_UNITS} UTF-16 units of keywords`);
    }
  }

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  /** One bad keyword or entry fails them all. */
  async toBuckets(caseSensitive: boolean, { signal, onProgress }: Task): Promise<BucketedInput> {
    const buckets = new Map<number, BucketInput>();
    const inputOf = (keyword: string): BucketInput => {
      const bucket = bucketOf(keyword);
      if (!buckets.has(bucket)) buckets.set(bucket, { strings: [], objects: new Map() });
      return buckets.get(bucket) as BucketInput;
    };
    const pacer = new Pacer({ signal, background: true });
    const total = this.#items.length;
    for (let completed = 0; completed < total; ) {
      if (completed > 0) await pacer.spend(SLICE_WORK);
      for (const end = Math.min(completed + KEYWORDS_PER_SLICE, total); completed < end; completed++) {
        const item = this.#items[completed];
        if (typeof item === 'string') {
          const keyword = normalizeKeywordAt(item, caseSensitive, completed);
          inputOf(keyword).strings.push(keyword);
          continue;
        }
        const entry = normalizeEntry(item, caseSensitive, completed);
        const keyword = storedKeywordOf(entry);
        const { objects } = inputOf(keyword);
        const earlier = objects.get(keyword);
        const entries = earlier === undefined ? [entry] : withEntry(decodeDetails(keyword, earlier), entry);
        objects.set(keyword, encodeDetails(entries));
      }
      onProgress?.({ phase: 'prepare', completed, total });
    }
    return buckets;
  }
}

/** With duplicates. */
export function keywordsOf(input: BucketInput): string[] {
  return input.strings.concat([...input.objects.keys()]);
}

/** A version that no matcher can hold must not be committed: every reader would fail on it. */
export function requireKeywordCount(count: number): void {
  if (count > MAX_KEYWORDS) throw tooLarge(`${MAX_KEYWORDS} keywords`);
}

export function tooLarge(limit: string): AcorError {
  return new AcorError('INPUT_LIMIT', `A dictionary takes at most ${limit}`);
}
