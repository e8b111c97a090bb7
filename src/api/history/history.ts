import type { Lifetime } from '../../support/lifetime.js';
import { type OptionNames, requireIntegers, requireKnownOptions } from '../../support/options.js';
import { toChange } from '../read/listing.js';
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
      yield await step(() => toCommit(log, record));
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

async function toCommit(log: CommitLog, record: FoundRecord): Promise<Commit> {
  const { version, sequence, previousVersion, time, author, message, restoredVersion } = record;
  const isRestorable = await log.isStored(version);
  const summary = record.summary ?? (isRestorable ? await log.summarize(record) : undefined);
  return {
    ...{ version, sequence, previousVersion, time: time === undefined ? undefined : new Date(time) },
    ...{ author, message, restoredVersion, isRestorable },
    ...{ added: summary?.added, removed: summary?.removed, changed: summary?.changed },
    changes: (summary?.samples ?? []).map((sample) => ({
      ...toChange(sample),
      ...(sample.isAbridged && { isAbridged: true }),
    })),
  };
}
