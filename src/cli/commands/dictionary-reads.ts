// The `acor dictionary` commands that only read. They work with read-only credentials and create nothing.

import { readHistoryPage } from '../../api/history/history.js';
import type { Commit } from '../../api/read/types.js';
import { UsageError } from '../failures.js';
import { readText } from '../operands.js';
import { printJson } from '../output.js';
import { printList } from '../word-list/write.js';
import {
  type DictionaryFlags,
  readAllEntries,
  toGoReceipt,
  withDictionary,
  withSnapshot,
} from './dictionary-session.js';

const GO_ZERO_TIME = '0001-01-01T00:00:00Z';
const NANOSECONDS_PER_MS = 1e6;

export async function find(argument: string, flags: DictionaryFlags): Promise<void> {
  const text = await readText(argument);
  await withDictionary(flags, { readOnly: true, load: true }, (dictionary) =>
    printJson({ Matches: dictionary.find(text), Version: dictionary.version }),
  );
}

export function list(flags: DictionaryFlags): Promise<void> {
  return withSnapshot(flags, async (snapshot, signal) => {
    const { keywords, nextCursor } = await snapshot.list({
      cursor: flags.cursor,
      limit: flags.limit,
      signal,
    });
    await printJson({ Keywords: keywords, NextCursor: nextCursor, Version: snapshot.version });
  });
}

/** Prints nothing until it has everything, so that a failure cannot leave a list that looks whole. */
export function exportEntries(flags: DictionaryFlags): Promise<void> {
  const format = flags.format as 'json' | 'csv' | 'lines';
  return withSnapshot(flags, async (snapshot, signal) => {
    const { caseSensitive } = snapshot;
    await printList(await readAllEntries(snapshot, signal), {
      format,
      caseSensitive,
      entries: flags.entries,
    });
  });
}

export function history(flags: DictionaryFlags): Promise<void> {
  const { before, limit = 0 } = flags;
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) => {
    const { commits, nextBefore } = await readHistoryPage(dictionary, { before, limit, signal });
    await printJson({ Commits: commits.map(toGoCommit), NextBefore: nextBefore });
  });
}

function toGoCommit(commit: Commit): object {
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
    RestoredVersion: commit.restoredVersion,
    IsRestorable: commit.isRestorable,
    Changes: commit.changes.map(({ keyword, before, after, isAbridged }) => ({
      Keyword: keyword,
      IsAbridged: isAbridged,
      Before: before,
      After: after,
    })),
  };
}

export function status(flags: DictionaryFlags): Promise<void> {
  return withDictionary(flags, { readOnly: true, load: true }, (dictionary) => {
    const status = dictionary.status();
    return printJson({
      ActiveVersion: status.activeVersion,
      ServingVersion: status.servingVersion,
      Building: status.building,
      BuildStarted: status.buildStarted ?? GO_ZERO_TIME,
      BuildDuration: Math.round(status.buildDuration * NANOSECONDS_PER_MS),
      LastError: status.lastError?.message ?? '',
      LastRefreshSuccess: status.lastRefreshSuccess ?? GO_ZERO_TIME,
      LastRefreshFailure: status.lastRefreshFailure ?? GO_ZERO_TIME,
      RefreshFailures: status.refreshFailures,
      ActiveLeases: status.activeLeases,
      DownloadedBuckets: status.downloadedBuckets,
      ReusedBuckets: status.reusedBuckets,
      CompletedBuilds: status.completedBuilds,
      DeltaSearch: status.deltaSearch,
      DeltaKeywords: status.deltaKeywords,
      LayoutVersion: status.layoutVersion,
      ShardCount: status.shardCount,
      DownloadedShards: status.downloadedShards,
      ReusedShards: status.reusedShards,
      RefreshingShards: status.refreshingShards,
      FailedShard: status.failedShard,
    });
  });
}

export function resolve(operationId: string, flags: DictionaryFlags): Promise<void> {
  if (!/^[0-9a-f]{32}$/.test(operationId)) throw new UsageError('an operation id is 32 hexadecimal digits');
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) => {
    const receipt = await dictionary.resolveOperation(operationId, { signal });
    if (!receipt)
      throw new Error(`operation ${operationId} has no receipt, so it has not been committed so far`);
    await printJson(toGoReceipt(receipt));
  });
}
