// The operations that show how a dictionary has changed, how it would change, and what it has matched.
import type { Dictionary } from '../../api/dictionary.js';
import { readHistoryPage } from '../../api/history/history.js';
import type { Snapshot } from '../../api/read/listing.js';
import type { Preview } from '../../api/read/types.js';
import type { Ceilings } from '../options.js';
import { blameRequest } from '../request-error.js';
import { toWireChange, toWireCommit, toWirePolicyChange } from '../wire/changes.js';
import { toWireEntry } from '../wire/entries.js';
import { jsonBytes, ReplyRoom } from '../wire/reply-size.js';
import { limitOf, listing, withVersion } from './listing.js';
import type { Io, OperationOn, Reply } from './service.js';

export function historyOperations(ceilings: Ceilings): OperationOn<Dictionary>[] {
  const preview = (rpc: string, route: string, method: 'previewRollback' | 'previewUndo') =>
    listing<Dictionary>(rpc, route, ['version'], async (dictionary, request, io) =>
      toWirePreview(
        await dictionary[method](request.requiredVersion('version'), io),
        new ReplyRoom(ceilings),
      ),
    );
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
        withVersion(dictionary, request.version('to'), io, (to) =>
          compare(from, to, limit, new ReplyRoom(ceilings), io),
        ),
      );
    }),
    preview('VersionedPreviewRollback', 'preview-rollback', 'previewRollback'),
    preview('VersionedPreviewUndo', 'preview-undo', 'previewUndo'),
    listing('VersionedHits', 'hits', ['days', 'rule', 'limit', 'cursor'], async (dictionary, request, io) => {
      const [rule, cursor] = ['rule', 'cursor'].map((name) => request.string(name) || undefined);
      const query = { days: request.count('days') || undefined, limit: limitOf(request, 100), rule, cursor };
      const hits = await dictionary.hits({ ...query, ...io }).catch(blameRequest);
      const room = new ReplyRoom(ceilings);
      const entries = hits.entries.map((hit) => ({ ...hit, entry: toWireEntry(hit.entry) }));
      return {
        ...{ count: hits.count, days: hits.days, rules: hits.rules, is_complete: hits.isComplete },
        ...{ matched_count: hits.matchedCount, unmatched_count: hits.unmatchedCount },
        entries: room.takeAll(entries, jsonBytes),
        unmatched: room.takeAll(hits.unmatched.map(toWireEntry), jsonBytes),
        next_cursor: hits.nextCursor,
      };
    }),
  ];
}

/** The counts cover every change, however few of them are listed. */
async function compare(from: Snapshot, to: Snapshot, limit: number, room: ReplyRoom, io: Io): Promise<Reply> {
  const [before, after] = [from.policy, to.policy];
  // A normalised policy has its fields in one order.
  const isSamePolicy = JSON.stringify(before) === JSON.stringify(after);
  const policy = toWirePolicyChange(isSamePolicy ? undefined : { before, after });
  const result = { added: 0, removed: 0, changed: 0, truncated: false, changes: [] as Reply[] };
  for await (const change of from.changes(to, io)) {
    result[change.before.length === 0 ? 'added' : change.after.length === 0 ? 'removed' : 'changed']++;
    if (result.truncated) continue;
    const listed = toWireChange(change);
    if (result.changes.length < limit && room.tryTake(jsonBytes(listed))) result.changes.push(listed);
    else result.truncated = true;
  }
  return { from: from.version, to: to.version, ...result, policy };
}

/** Each list is cut to the room that those before it leave. The counts stay whole. */
function toWirePreview(preview: Preview, room: ReplyRoom): Reply {
  const { version, added, removed, changed, warnings } = preview;
  const commits = room.takeFirst(preview.commits.map(toWireCommit), jsonBytes);
  const skipped = room.takeFirst(preview.skipped.map(toWireChange), jsonBytes);
  const changes = room.takeFirst(preview.changes.map(toWireChange), jsonBytes);
  return {
    ...{ version, added, removed, changed, changes, truncated: changes.length < added + removed + changed },
    ...{ policy: toWirePolicyChange(preview.policy), skipped, warnings },
    ...{ commits, later_commits: preview.commits.length },
  };
}
