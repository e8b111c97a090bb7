import {
  type Details,
  decodeDetails,
  encodeDetails,
  POLICY_KEY,
  storedKeywordOf,
  withEntries,
} from '../../../format/details.js';
import {
  type Entries,
  type Entry,
  type EntryInput,
  isEntryObject,
  listOf,
  normalizeEntry,
} from '../../../format/entry.js';
import { normalizeKeywordAt } from '../../../format/keyword.js';
import { encodePolicy, normalizePolicy, type Policy } from '../../../format/policy.js';
import { bucketOf } from '../../../format/v3/bucket.js';
import { MAX_KEYWORD_UNITS, MAX_KEYWORDS, MAX_TOTAL_UNITS } from '../../../runtime/engine/builder.js';
import { patternsOf } from '../../../runtime/parts/validate.js';
import { AcorError } from '../../../support/errors.js';
import { Pacer, SLICE_WORK } from '../../../support/pacer.js';
import { KEYWORD_WORK, KEYWORDS_PER_SLICE, type Task } from '../../read/contents.js';
import { requireValidPatterns } from './pattern-limits.js';

/** What a list gives for one bucket, normalised. Strings and objects mean different things in a write. */
export interface BucketInput {
  /** In no order, and with duplicates. */
  readonly strings: string[];
  /** The entries that were given as objects or RegExps, by key. */
  readonly objects: Map<string, Details>;
  /** In the policy's bucket, if the write has one. Null clears it. */
  policy?: Details | null;
}

export interface BucketedInput {
  readonly buckets: ReadonlyMap<number, BucketInput>;
  /** False for a list of strings alone. Its writer may know nothing of details, patterns or `near`. */
  readonly setsDetails: boolean;
}

/** A caller's entries and policy. They are copied, since an iterable may be read only once. */
export class KeywordInput {
  readonly #items: EntryInput[] = [];
  readonly #policy: BucketInput['policy'];

  constructor(entries: Entries, policy?: Policy | null) {
    this.#policy = policy === undefined || policy === null ? policy : encodePolicy(normalizePolicy(policy));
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

  /** One bad keyword or entry fails them all. A pattern that is only to be removed need not compile. */
  async toBuckets(
    caseSensitive: boolean,
    { signal, onProgress }: Task,
    isRemoval = false,
  ): Promise<BucketedInput> {
    const buckets = new Map<number, BucketInput>();
    const inputOf = (key: string): BucketInput => {
      const bucket = bucketOf(key);
      if (!buckets.has(bucket)) buckets.set(bucket, { strings: [], objects: new Map() });
      return buckets.get(bucket) as BucketInput;
    };
    // The entries of a key after its first. They are merged at the end, since there may be thousands.
    const later = new Map<string, Entry[]>();
    const withPatterns = new Map<string, [index: number, entry: Entry]>();
    let setsDetails = false;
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
        setsDetails = true;
        const entry = normalizeEntry(item, caseSensitive, completed);
        const key = storedKeywordOf(entry);
        if ((entry.pattern ?? entry.near ?? entry.unless) !== undefined && patternsOf(entry).length > 0)
          withPatterns.set(`${key}\n${entry.caseSensitive}${entry.keyword}`, [completed, entry]);
        const { objects } = inputOf(key);
        if (!objects.has(key)) objects.set(key, encodeDetails([entry]));
        else if (!later.get(key)?.push(entry)) later.set(key, [entry]);
      }
      onProgress?.({ phase: 'prepare', completed, total });
    }
    if (!isRemoval) await requireValidPatterns([...withPatterns.values()], caseSensitive, pacer);
    for (const [key, entries] of later) {
      const { objects } = inputOf(key);
      objects.set(key, encodeDetails(withEntries(decodeDetails(key, objects.get(key) as Details), entries)));
      await pacer.spend(KEYWORD_WORK * entries.length);
    }
    if (this.#policy !== undefined) inputOf(POLICY_KEY).policy = this.#policy;
    return { buckets, setsDetails };
  }
}

/** Of its keywords and patterns, with duplicates. */
export function keysOf(input: BucketInput): string[] {
  return input.strings.concat([...input.objects.keys()]);
}

/** A version that no matcher can hold must not be committed: every reader would fail on it. */
export function requireKeywordCount(count: number): void {
  if (count > MAX_KEYWORDS) throw tooLarge(`${MAX_KEYWORDS} keywords`);
}

export function tooLarge(limit: string): AcorError {
  return new AcorError('INPUT_LIMIT', `A dictionary takes at most ${limit}`);
}
