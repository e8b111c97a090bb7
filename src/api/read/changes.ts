// Changes of records, in the forms that callers see.
import { type Details, decodeDetails, isPatternKey } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { patternOfKey } from '../../format/pattern.js';
import { decodePolicy, type Policy } from '../../format/policy.js';
import type { Sample } from '../../format/v3/log.js';
import type { Change, PolicyChange } from './types.js';

/** How many changes a preview or the result of an undo lists. */
export const MAX_LISTED_CHANGES = 1000;

export function toChange<Data>({ keyword: key, before, after, isAbridged }: Sample): Change<Data> {
  const entriesOf = (details: Details | undefined): Entry<Data>[] =>
    details === undefined ? [] : decodeDetails(key, details);
  return {
    ...(isPatternKey(key) ? { keyword: patternOfKey(key).pattern, isPattern: true } : { keyword: key }),
    before: entriesOf(before),
    after: entriesOf(after),
    ...(isAbridged && { isAbridged }),
  };
}

export function toPolicy(details: Details | undefined): Policy | undefined {
  return details === undefined ? undefined : decodePolicy(details);
}

export function toPolicyChange({ before, after, isAbridged }: Omit<Sample, 'keyword'>): PolicyChange {
  return { before: toPolicy(before), after: toPolicy(after), ...(isAbridged && { isAbridged }) };
}

/** A keyword as it is, and a pattern as `/source/flags`. */
export function labelOf(key: string): string {
  return isPatternKey(key) ? key.trimStart() : key;
}
