// What a bucket holds, keywords and details together, and how two states of one differ.
import { type Details, decodeDetailsText, encodeDetailsText, NO_DETAILS } from '../details.js';
import { compareKeywords } from '../keyword.js';
import { decodeBucket, encodeBucket, type StoredBucket, sortUnique } from './bucket.js';
import { cutDetailsText, type DetailsValue } from './details-index.js';

export interface Content {
  /** Sorted and unique. */
  readonly keywords: readonly string[];
  /** Look up only what is in `keywords`. Go removes a keyword and leaves its details, which then mean nothing. */
  readonly details: ReadonlyMap<string, Details>;
}

export interface EncodedContent {
  /** Absent for an empty bucket. */
  readonly stored: StoredBucket | undefined;
  readonly details: readonly DetailsValue[];
}

/** `undefined` on the side where the keyword is absent. */
export interface KeywordChange {
  readonly keyword: string;
  readonly before: Details | undefined;
  readonly after: Details | undefined;
}

export function emptyContent(): Content {
  return { keywords: [], details: new Map() };
}

export function detailsOf({ details }: Content, keyword: string): Details {
  return details.get(keyword) ?? NO_DETAILS;
}

/** `records` has every keyword, those without details too. */
export function toContent(records: ReadonlyMap<string, Details>): Content {
  return {
    keywords: sortUnique([...records.keys()]),
    details: new Map([...records].filter(([, details]) => details !== NO_DETAILS)),
  };
}

/** Of a bucket whose hashes were verified. */
export function decodeContent(stored: StoredBucket): Content {
  return {
    keywords: decodeBucket(stored),
    details: stored.details ? decodeDetailsText(stored.details) : new Map(),
  };
}

export async function encodeContent(bucket: number, content: Content): Promise<EncodedContent> {
  const { keywords } = content;
  if (keywords.length === 0) return { stored: undefined, details: [] };
  if (content.details.size === 0) return { stored: await encodeBucket(bucket, keywords), details: [] };
  const text = encodeDetailsText(keywords.map((keyword) => [keyword, detailsOf(content, keyword)]));
  const [stored, details] = await Promise.all([encodeBucket(bucket, keywords), cutDetailsText(text)]);
  return { stored, details };
}

/** In the order of the keywords. */
export function changesOfContent(previous: Content, next: Content): KeywordChange[] {
  const changes: KeywordChange[] = [];
  for (let p = 0, n = 0; p < previous.keywords.length || n < next.keywords.length; ) {
    const old: string | undefined = previous.keywords[p];
    const keyword: string | undefined = next.keywords[n];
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
