// What a bucket holds, chunks and details together, and how two states of one differ.
import {
  type Details,
  decodeDetails,
  decodeDetailsText,
  encodeDetails,
  encodeDetailsText,
  isListed,
  NO_DETAILS,
  needsNewFormat,
  POLICY_KEY,
} from '../details.js';
import type { Entry } from '../entry.js';
import { compareKeywords } from '../keyword.js';
import { bucketOf, decodeBucket, encodeBucket, type StoredBucket, sortUnique } from './bucket.js';
import { cutDetailsText, type DetailsValue } from './details-index.js';
import { tallyOf, totalTally } from './tally.js';

export interface Content {
  /** Of every record, whether or not Go sees it. Sorted and unique. */
  readonly keys: readonly string[];
  /** Look up only what is in `keys`. Go removes a keyword and leaves its details, which then mean nothing. */
  readonly details: ReadonlyMap<string, Details>;
  /** Keywords that need `near`, and that Go has added to the chunks all the same. */
  readonly addedByGo?: ReadonlySet<string>;
}

export interface EncodedContent {
  /** Absent where the bucket has no keyword that Go sees. */
  readonly stored: StoredBucket | undefined;
  readonly details: readonly DetailsValue[];
}

/** What became of one record. `undefined` on the side where it is absent. */
export interface KeywordChange {
  /** The record's key. */
  readonly keyword: string;
  readonly before: Details | undefined;
  readonly after: Details | undefined;
}

export function policyBucket(): number {
  return bucketOf(POLICY_KEY);
}

export function emptyContent(): Content {
  return { keys: [], details: new Map() };
}

export function detailsOf({ details }: Content, key: string): Details {
  return details.get(key) ?? NO_DETAILS;
}

export function recordsIn(content: Content): Map<string, Details> {
  return new Map(content.keys.map((key) => [key, detailsOf(content, key)]));
}

/** `records` has every key, those without details too. What Go added to `old` stays Go's while its details do. */
export function toContent(records: ReadonlyMap<string, Details>, old?: Content): Content {
  return {
    keys: sortUnique([...records.keys()]),
    details: new Map([...records].filter(([, details]) => details !== NO_DETAILS)),
    addedByGo: new Set(
      [...(old?.addedByGo ?? [])].filter((key) => records.get(key) === old?.details.get(key)),
    ),
  };
}

/** Adds the entry that follows the list's case policy, unless it is there. It gets the details that it has in `had`. */
export function withPlainEntry(keyword: string, details: Details, had = NO_DETAILS): Details {
  if (details === NO_DETAILS) return details;
  const isPlain = ({ caseSensitive }: Entry): boolean => !caseSensitive;
  const entries = decodeDetails(keyword, details);
  if (entries.some(isPlain)) return details;
  return encodeDetails([...entries, decodeDetails(keyword, had).find(isPlain) ?? { keyword }]);
}

/** The entries of a keyword that outlive its removal by a writer that cannot see them. `NO_DETAILS` if none does. */
export function nearEntriesOf(keyword: string, details: Details): Details {
  if (!needsNewFormat(keyword, details)) return NO_DETAILS;
  return encodeDetails(decodeDetails(keyword, details).filter(({ near }) => near));
}

/** The keys that the chunks hold, and the others. */
export function splitKeys(content: Content): [listed: readonly string[], unlisted: readonly string[]] {
  const { keys, details, addedByGo } = content;
  if (details.size === 0) return [keys, []];
  const [listed, unlisted]: string[][] = [[], []];
  for (const key of keys)
    (addedByGo?.has(key) || isListed(key, detailsOf(content, key)) ? listed : unlisted).push(key);
  return [listed, unlisted];
}

/** Of a bucket whose hashes were verified. */
export function decodeContent(stored: StoredBucket): Content {
  const keywords = decodeBucket(stored);
  const details = stored.details ? decodeDetailsText(stored.details) : new Map<string, Details>();
  const unlisted = new Set<string>();
  for (const [key, line] of details) if (!isListed(key, line)) unlisted.add(key);
  if (unlisted.size === 0) return { keys: keywords, details };
  const addedByGo = new Set(keywords.filter((keyword) => unlisted.has(keyword)));
  return { keys: sortUnique([...keywords, ...unlisted]), details, addedByGo };
}

export async function encodeContent(bucket: number, content: Content): Promise<EncodedContent> {
  const [listed, unlisted] = splitKeys(content);
  const encoding = listed.length > 0 ? encodeBucket(bucket, listed) : undefined;
  if (content.details.size === 0) return { stored: await encoding, details: [] };
  const records = [...listed, ...unlisted].map((key) => [key, detailsOf(content, key)] as const);
  const tally = totalTally(
    records.flatMap(([key, details], i) =>
      needsNewFormat(key, details) ? { tally: tallyOf(decodeDetails(key, details), i < listed.length) } : [],
    ),
  );
  const [stored, details] = await Promise.all([encoding, cutDetailsText(encodeDetailsText(records), tally)]);
  return { stored, details };
}

/** In the order of the keys. */
export function changesOfContent(previous: Content, next: Content): KeywordChange[] {
  const changes: KeywordChange[] = [];
  for (let p = 0, n = 0; p < previous.keys.length || n < next.keys.length; ) {
    const old: string | undefined = previous.keys[p];
    const keyword: string | undefined = next.keys[n];
    if (old === keyword) {
      const before = detailsOf(previous, old);
      const after = detailsOf(next, old);
      if (before !== after) changes.push({ keyword, before, after });
      p++;
      n++;
    } else if (keyword === undefined || (old !== undefined && compareKeywords(old, keyword) < 0)) {
      changes.push({ keyword: old, before: detailsOf(previous, old), after: undefined });
      p++;
    } else {
      changes.push({ keyword, before: undefined, after: detailsOf(next, keyword) });
      n++;
    }
  }
  return changes;
}

export function kindOf({ before, after }: KeywordChange): 'added' | 'removed' | 'changed' {
  return before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
}
