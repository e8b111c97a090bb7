// What the server says that versions changed, in the form that the draft's changes have.
import type { Policy } from 'acor-wasm';
import type { Entry } from '../../shared/entries.js';
import type { Change, Commit, Difference, State } from '../../shared/model.js';
import { partsOf } from '../../shared/policy.js';
import { holdPart, keyOf } from '../list/held.js';

export interface WireChange {
  keyword: string;
  before: Entry[];
  after: Entry[];
  isAbridged?: boolean;
}

export interface WireDifference extends Partial<Record<State, number>> {
  changes: WireChange[];
  policy?: { before?: Policy | null; after?: Policy | null };
}

export type WireCommit = Omit<Commit, 'difference'> & WireDifference;

export function changeOf({ keyword, before, after, isAbridged }: WireChange): Change {
  const key = keyOf(before[0] ?? after[0] ?? { keyword });
  return { key, before: { entries: before }, after: { entries: after }, isAbridged };
}

export function differenceOf({
  added = 0,
  removed = 0,
  changed = 0,
  changes,
  policy,
}: WireDifference): Difference {
  const [before, after] = [policy?.before, policy?.after].map((side) => partsOf(side ?? undefined));
  const ofPolicy = [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => holdPart(before.get(key)) !== holdPart(after.get(key)))
    .map((key) => ({
      key,
      before: { entries: [], part: before.get(key) },
      after: { entries: [], part: after.get(key) },
    }));
  // A policy may have changed in the order of its rules alone, or be too large for the history to keep.
  const policyChanges = policy ? Math.max(ofPolicy.length, 1) : 0;
  return { added, removed, changed, policy: policyChanges, changes: [...ofPolicy, ...changes.map(changeOf)] };
}

export function commitOf(commit: WireCommit): Commit {
  const { added, removed, changed, changes, policy, ...rest } = commit;
  return { ...rest, difference: added === undefined ? undefined : differenceOf(commit) };
}
