// The operations that show how a dictionary has changed.
import type { Dictionary } from '../../api/dictionary.js';
import { readHistoryPage } from '../../api/history/history.js';
import type { Snapshot } from '../../api/read/listing.js';
import type { Change, Commit } from '../../api/read/types.js';
import type { Ceilings } from '../options.js';
import { toWireEntry } from '../wire/entries.js';
import { jsonBytes, ReplyRoom } from '../wire/reply-size.js';
import { limitOf, listing, withVersion } from './listing.js';
import type { Io, OperationOn, Reply } from './service.js';

export function historyOperations(ceilings: Ceilings): OperationOn<Dictionary>[] {
  return [
    listing('VersionedHistory', 'history', ['before', 'limit'], async (dictionary, request, io) => {
      const limit = limitOf(request, 100);
      const before = request.count('before') || undefined;
      const { commits, nextBefore } = await readHistoryPage(dictionary, { before, limit, ...io });
      return {
        commits: new ReplyRoom(ceilings).takeAll(commits.map(toWireCommit), jsonBytes),
        next_before: nextBefore,
      };
    }),
    listing('VersionedCompare', 'compare', ['from', 'to', 'limit'], (dictionary, request, io) => {
      const limit = limitOf(request, 1000);
      return withVersion(dictionary, request.requiredVersion('from'), io, (from) =>
        withVersion(dictionary, request.version('to'), io, async (to) => {
          const comparison = await compare(from, to, limit, new ReplyRoom(ceilings), io);
          return { from: from.version, to: to.version, ...comparison };
        }),
      );
    }),
  ];
}

/** The counts cover every change, however few of them are listed. */
async function compare(from: Snapshot, to: Snapshot, limit: number, room: ReplyRoom, io: Io) {
  const result = { added: 0, removed: 0, changed: 0, truncated: false, changes: [] as Reply[] };
  for await (const change of from.changes(to, io)) {
    result[change.before.length === 0 ? 'added' : change.after.length === 0 ? 'removed' : 'changed']++;
    if (result.truncated) continue;
    const listed = toWireChange(change);
    if (result.changes.length < limit && room.tryTake(jsonBytes(listed))) result.changes.push(listed);
    else result.truncated = true;
  }
  return result;
}

function toWireChange({ keyword, before, after, isAbridged }: Change): Reply {
  return { keyword, before: before.map(toWireEntry), after: after.map(toWireEntry), is_abridged: isAbridged };
}

function toWireCommit(commit: Commit): Reply {
  const { version, sequence, author, message, added, removed, changed } = commit;
  return {
    ...{ version, sequence, previous_version: commit.previousVersion, time: commit.time?.toISOString() },
    ...{ author, message, added, removed, changed },
    restored_version: commit.restoredVersion,
    is_restorable: commit.isRestorable,
    changes: commit.changes.map(toWireChange),
  };
}
