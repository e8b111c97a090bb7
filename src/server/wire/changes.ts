// Changes, commits and receipts as they are written in replies.
import type { Change, Commit, PolicyChange } from '../../api/read/types.js';
import type { WriteResult } from '../../api/write/types.js';
import type { Reply } from '../services/service.js';
import { toWireEntry } from './entries.js';

export function toWireChange({ keyword, isPattern, before, after, isAbridged }: Change): Reply {
  return {
    ...{ keyword, is_pattern: isPattern, is_abridged: isAbridged },
    ...{ before: before.map(toWireEntry), after: after.map(toWireEntry) },
  };
}

/** A policy keeps the names that it has in the library and in files, so that one document serves everywhere. */
export function toWirePolicyChange(change: PolicyChange | undefined): Reply | undefined {
  return (
    change && { before: change.before ?? null, after: change.after ?? null, is_abridged: change.isAbridged }
  );
}

export function toWireCommit(commit: Commit): Reply {
  const { version, sequence, author, message, added, removed, changed } = commit;
  return {
    ...{ version, sequence, previous_version: commit.previousVersion, time: commit.time?.toISOString() },
    ...{ author, message, added, removed, changed },
    ...{ restored_version: commit.restoredVersion, undone_version: commit.undoneVersion },
    ...{ is_restorable: commit.isRestorable, is_undoable: commit.isUndoable },
    changes: commit.changes.map(toWireChange),
    policy: toWirePolicyChange(commit.policy),
  };
}

export function toWireReceipt(result: WriteResult): Reply {
  const { version, added, removed, changed, warnings } = result;
  return {
    ...{ previous_version: result.previousVersion, version, operation_id: result.operationId },
    ...{ added, removed, changed, policy_changed: result.policyChanged },
    ...{ warnings, skipped: result.skipped?.map(toWireChange) },
  };
}
