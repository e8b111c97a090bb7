// The `acor dictionary` commands that only read. They work with read-only credentials and create nothing.

import { UsageError } from '../failures.js';
import { readText } from '../operands.js';
import { printJson, report } from '../output.js';
import { requireEntries } from '../source/kind.js';
import { printList } from '../word-list/write.js';
import { toGoReceipt } from './results.js';
import { type DictionaryFlags, readAllEntries, withDictionary, withSnapshot } from './session.js';

const GO_ZERO_TIME = '0001-01-01T00:00:00Z';
const NANOSECONDS_PER_MS = 1e6;

export async function find(argument: string, flags: DictionaryFlags): Promise<void> {
  const text = await readText(argument);
  await withDictionary(flags, { readOnly: true, load: true, allowEmpty: flags.allowEmpty }, (dictionary) => {
    requireEntries(dictionary.matcher, flags);
    return printJson({ Matches: dictionary.find(text), Version: dictionary.version });
  });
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
    const { caseSensitive, policy } = snapshot;
    await printList(await readAllEntries(snapshot, signal), {
      format,
      caseSensitive,
      policy,
      entries: flags.entries,
    });
  });
}

/** As `--policy` and `acor dictionary policy FILE` read it. */
export function policy(flags: DictionaryFlags): Promise<void> {
  return withSnapshot(flags, (snapshot) => printJson(snapshot.policy ?? null));
}

export function hits(flags: DictionaryFlags): Promise<void> {
  const { days, rule, limit, cursor } = flags;
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) => {
    const hits = await dictionary.hits({ days, rule, limit, cursor, signal });
    if (hits.count === 0 && rule === undefined)
      report('no reader has reported a hit. Those with reportHits do, and so does acor serve --report-hits');
    await printJson({
      Count: hits.count,
      Days: hits.days.map(({ day, count }) => ({ Day: day, Count: count })),
      Rules: hits.rules.map(({ name, count, daily }) => ({ Name: name, Count: count, Daily: daily })),
      Entries: hits.entries.map(({ entry, count, daily }) => ({ Entry: entry, Count: count, Daily: daily })),
      MatchedCount: hits.matchedCount,
      UnmatchedCount: hits.unmatchedCount,
      Unmatched: hits.unmatched,
      NextCursor: hits.nextCursor,
      IsComplete: hits.isComplete,
    });
  });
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
