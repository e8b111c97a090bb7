import { type Sample, wholeChanges } from '../../format/v3/log.js';
import type { Lifetime } from '../../support/lifetime.js';
import { type OptionNames, requireIntegers, requireKnownOptions } from '../../support/options.js';
import { toChange, toPolicyChange } from '../read/changes.js';
import { readPolicyDetails } from '../read/contents.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Commit, HistoryOptions } from '../read/types.js';
import { CommitLog, type FoundRecord } from './commit-log.js';

const HISTORY_OPTIONS: OptionNames<HistoryOptions> = { before: true, limit: true, signal: true };
const COMMITS_PER_PAGE = 25;

/** Reads a page at a time, so a caller that stops early has paid for little. */
export async function* readHistory(
  storedDictionary: StoredDictionary,
  lifetime: Lifetime,
  options: HistoryOptions,
): AsyncGenerator<Commit, void, undefined> {
  requireKnownOptions(options, HISTORY_OPTIONS);
  const { before = Number.MAX_SAFE_INTEGER, limit = Number.MAX_SAFE_INTEGER } = options;
  requireIntegers({ before, limit }, 1);
  // The log outlives each step, so it has a signal of its own, which each step's signal fires.
  const controller = new AbortController();
  const step = <Result>(work: () => Promise<Result>): Promise<Result> =>
    lifetime.run(options.signal, (signal) => {
      signal.addEventListener('abort', () => controller.abort(signal.reason));
      return work();
    });
  const { signal } = controller;

  const newest = await step(async () => {
    const { version } = await storedDictionary.readHead(signal, true);
    const [sequence] = await storedDictionary.readSequences([version], signal);
    return {
      version,
      sequence: sequence ?? (await storedDictionary.readGeneration(version, signal)).sequence,
    };
  });
  const log = new CommitLog(storedDictionary, newest, signal);
  for (let from = Math.min(newest.sequence, before - 1), room = limit; from >= log.oldestSequence; ) {
    const to = Math.max(from + 1 - COMMITS_PER_PAGE, log.oldestSequence);
    for (const record of await step(() => log.read(from, to))) {
      yield await step(() => toCommit(storedDictionary, log, record, signal));
      if (--room === 0) return;
    }
    from = to - 1;
  }
}

/** `nextBefore` is the `before` of the next page, or 0 after the last. */
export async function readHistoryPage(
  dictionary: { history(options: HistoryOptions): AsyncIterable<Commit> },
  { limit, ...options }: HistoryOptions & { limit: number },
): Promise<{ commits: Commit[]; nextBefore: number }> {
  const commits: Commit[] = [];
  // One more than was asked for tells whether there is another page.
  for await (const commit of dictionary.history({ ...options, limit: limit + 1 })) commits.push(commit);
  return {
    commits: commits.slice(0, limit),
    nextBefore: commits.length > limit ? commits[limit - 1].sequence : 0,
  };
}

async function toCommit(
  storedDictionary: StoredDictionary,
  log: CommitLog,
  record: FoundRecord,
  signal: AbortSignal,
): Promise<Commit> {
  const { version, sequence, previousVersion, time, author, message, restoredVersion, undoneVersion } =
    record;
  const isRestorable = await log.isStored(version);
  const summary = record.summary ?? (isRestorable ? await log.summarize(record) : undefined);
  const isUndoable =
    previousVersion !== undefined &&
    (Boolean(summary && wholeChanges(summary)) || (isRestorable && (await log.isStored(previousVersion))));
  const policy =
    (summary?.policy?.isAbridged && (await readPolicies(storedDictionary, record, signal))) ||
    summary?.policy;
  return {
    ...{ version, sequence, previousVersion, time: time === undefined ? undefined : new Date(time) },
    ...{ author, message, restoredVersion, undoneVersion, isRestorable, isUndoable },
    ...{ added: summary?.added, removed: summary?.removed, changed: summary?.changed },
    changes: (summary?.samples ?? []).map(toChange),
    ...(policy && { policy: toPolicyChange(policy) }),
  };
}

/** The policies around a commit, from the stored versions. `undefined` if one of those is gone. */
async function readPolicies(
  storedDictionary: StoredDictionary,
  { version, previousVersion }: FoundRecord,
  signal: AbortSignal,
): Promise<Pick<Sample, 'before' | 'after' | 'isAbridged'> | undefined> {
  const policies: Sample['before'][] = [];
  for (const side of [previousVersion, version]) {
    const generation = side && (await storedDictionary.findGeneration(side, signal));
    if (!generation) return undefined;
    policies.push(await readPolicyDetails({ storedDictionary, generation }, signal));
  }
  return { before: policies[0], after: policies[1] };
}
