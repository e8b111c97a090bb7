// The library's results, with the PascalCase names that Go's command gives them.
import type { Change, Commit, PolicyChange } from '../../api/read/types.js';
import type { WriteResult } from '../../api/write/types.js';
import type { Policy } from '../../format/policy.js';

/** `warnings` are not for stdout: `write` takes them out. */
export function toGoReceipt(result: WriteResult): { warnings?: string[] } & Record<string, unknown> {
  return {
    PreviousVersion: result.previousVersion,
    Version: result.version,
    OperationID: result.operationId,
    Added: result.added,
    Removed: result.removed,
    Changed: result.changed,
    PolicyChanged: result.policyChanged,
    Skipped: result.skipped?.map(toGoChange),
    warnings: result.warnings,
  };
}

export function toGoChange({ keyword, isPattern, before, after, isAbridged }: Change): object {
  return { Keyword: keyword, IsPattern: isPattern, IsAbridged: isAbridged, Before: before, After: after };
}

/** Who did how much, and when. */
export function toGoSummary(commit: Commit): object {
  return {
    Version: commit.version,
    Sequence: commit.sequence,
    PreviousVersion: commit.previousVersion,
    Time: commit.time,
    Author: commit.author,
    Message: commit.message,
    Added: commit.added,
    Removed: commit.removed,
    Changed: commit.changed,
    PolicyChanged: commit.policy && true,
  };
}

export function toGoCommit(commit: Commit): object {
  return {
    ...toGoSummary(commit),
    RestoredVersion: commit.restoredVersion,
    UndoneVersion: commit.undoneVersion,
    IsRestorable: commit.isRestorable,
    IsUndoable: commit.isUndoable,
    Changes: commit.changes.map(toGoChange),
    PolicyChanges: toGoPolicyChanges(commit.policy),
  };
}

/** Each field and each rule that differs. It has no value on the side where it is absent. */
export function toGoPolicyChanges(change: PolicyChange | undefined): object[] | undefined {
  if (!change) return undefined;
  if (change.isAbridged) return [{ IsAbridged: true }];
  const { before = {}, after = {} } = change;
  const fieldsOf = ({ rules: _, ...fields }: Policy) => new Map(Object.entries(fields));
  const rulesOf = ({ rules = [] }: Policy) => new Map(rules.map((rule) => [rule.name, rule]));
  return [
    ...differences('Field', fieldsOf(before), fieldsOf(after)),
    ...differences('Rule', rulesOf(before), rulesOf(after)),
  ];
}

/** A policy's fields are stored in one order, so equal values have equal JSON. */
function differences(kind: string, before: Map<string, unknown>, after: Map<string, unknown>): object[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => JSON.stringify(before.get(name)) !== JSON.stringify(after.get(name)))
    .map((name) => ({ [kind]: name, Before: before.get(name), After: after.get(name) }));
}
