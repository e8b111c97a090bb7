// Sums over the records that only format 2 can hold. The index of details carries them up to its root, so that sizes
// and limits need no bucket to be read. A bucket, a page or a root has a tally if, and only if, it has such a record.
import { conditionsOf } from '../context.js';
import type { Entry } from '../entry.js';
import { isCount } from '../stored-json.js';

/** In the order in which they are stored. */
const FIELDS = ['unlisted', 'nearKeywords', 'patterns'] as const;

export interface Tally {
  /** Patterns and keywords that no chunk holds, and so that no manifest counts. */
  readonly unlisted: number;
  /** Keywords of which some entry has `near`. */
  readonly nearKeywords: number;
  /** Those of `near` and `unless` too. */
  readonly patterns: number;
}

/** Of one record. The policy has no entries. */
export function tallyOf(entries: readonly Entry[], isInChunks: boolean): Tally {
  const sources = entries
    .flatMap((entry) => [
      entry,
      ...[entry.near, entry.unless].flatMap(conditionsOf).flatMap(({ any }) => any),
    ])
    .flatMap((item) => (typeof item === 'string' ? [] : (item.pattern ?? [])));
  return {
    unlisted: Number(!isInChunks && entries.length > 0),
    nearKeywords: Number(entries.some(({ pattern, near }) => pattern === undefined && near)),
    patterns: sources.length,
  };
}

export function totalTally(parts: Iterable<{ readonly tally?: Tally }> | undefined): Tally | undefined {
  const tallies = [...(parts ?? [])].flatMap(({ tally }) => tally ?? []);
  if (tallies.length === 0) return undefined;
  return decodeTally(FIELDS.map((field) => tallies.reduce((sum, tally) => sum + tally[field], 0)));
}

export function encodeTally(tally: Tally | undefined): number[] {
  return tally ? FIELDS.map((field) => tally[field]) : [];
}

export function decodeTally(values: readonly unknown[]): Tally | undefined {
  if (values.length !== FIELDS.length || !values.every(isCount)) return undefined;
  const [unlisted, nearKeywords, patterns] = values;
  return { unlisted, nearKeywords, patterns };
}
