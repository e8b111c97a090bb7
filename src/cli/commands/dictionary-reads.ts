// The `acor dictionary` commands that only read. They work with read-only credentials and create nothing.

import type { Snapshot } from '../../api/read/listing.js';
import { compareKeywords } from '../../format/keyword.js';
import { quote } from '../../lists/problems.js';
import { UsageError } from '../failures.js';
import { readReplacement, readText } from '../operands.js';
import { escapeControls, printJson, writeOut } from '../output.js';
import { withProgressBar } from '../progress.js';
import { type DictionaryFlags, toGoReceipt, withDictionary } from './dictionary-session.js';

const GO_ZERO_TIME = '0001-01-01T00:00:00Z';
const NANOSECONDS_PER_MS = 1e6;
const EXPORT_PAGE = 100_000;
/** What a list of lines would not give back as it was. */
const BREAKS_A_LINE_LIST = /[\0\t\r\n]|^\ufeff/;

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

export async function diff(flags: DictionaryFlags): Promise<void> {
  const target = await readReplacement(flags);
  await withSnapshot(flags, async (snapshot, signal) => {
    const { added, removed, retained, version } = await withProgressBar((onProgress) =>
      snapshot.diff(target, { signal, onProgress }),
    );
    await printJson({ Added: added, Removed: removed, Retained: retained, Version: version });
  });
}

/** Prints nothing until it has everything, so that a failure cannot leave a list that looks whole. */
export async function exportKeywords(flags: DictionaryFlags): Promise<void> {
  let keywords: string[] = [];
  await withSnapshot(flags, (snapshot, signal) =>
    withProgressBar(async (onProgress) => {
      let cursor = '';
      do {
        onProgress({ phase: 'read', completed: keywords.length, total: snapshot.count });
        const page = await snapshot.list({ cursor, limit: EXPORT_PAGE, signal });
        keywords = keywords.concat(page.keywords);
        cursor = page.nextCursor;
      } while (cursor !== '');
    }),
  );
  keywords.sort(compareKeywords);
  if (flags.format !== 'lines') return printJson(keywords);
  const unfit = keywords.find((keyword) => BREAKS_A_LINE_LIST.test(keyword));
  if (unfit) throw new UsageError(`the keyword ${quote(unfit)} cannot be a line. Use --format json`);
  await writeOut(
    keywords.map((keyword) => `${process.stdout.isTTY ? escapeControls(keyword) : keyword}\n`).join(''),
  );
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

function withSnapshot(
  flags: DictionaryFlags,
  work: (snapshot: Snapshot, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) =>
    work(await dictionary.snapshot({ signal }), signal),
  );
}
