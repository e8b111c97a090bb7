// The operations that show what a dictionary holds, and what it held before.
import type { Dictionary } from '../../api/dictionary.js';
import { readHistoryPage } from '../../api/history/history.js';
import { allEntriesOf, changedDetails, type Snapshot } from '../../api/read/listing.js';
import type { Change, Commit } from '../../api/read/types.js';
import { type Details, decodeDetails } from '../../format/details.js';
import { changeMatcher, detailsIn } from '../../runtime/matcher/changes.js';
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import { writeSnapshot } from '../../runtime/matcher/snapshot-writer.js';
import { TurnQueue } from '../../support/turn-queue.js';
import type { Ceilings } from '../options.js';
import { RequestError } from '../request-error.js';
import { toWireEntry } from '../wire/entries.js';
import { type Fields, invalid } from '../wire/fields.js';
import { EntryIndexes } from './entry-index.js';
import { jsonBytes, requireReplyWithin } from './filter.js';
import { isDictionary } from './health.js';
import type { Io, OperationOn, Reply } from './service.js';

const MAX_LIMIT = 10_000;
const MAX_SEARCH_LENGTH = 256;

type Source = Dictionary | Matcher;

/** These need no store unless they name another version, so a fixed matcher answers them too. */
export function contentOperations(ceilings: Ceilings): OperationOn<Source>[] {
  const indexes = new EntryIndexes();
  // Building a version or a file takes as much memory as the dictionary holds, so one is made at a time.
  const builds = new TurnQueue();
  let lastBuilt: { version: string; matcher: Matcher } | undefined;
  const matcherAt = async (
    source: Source,
    version: string | undefined,
    signal: AbortSignal,
  ): Promise<Matcher> => {
    const serving = isDictionary(source) ? source.matcher : source;
    if (version === undefined || version === serving.version) return serving;
    if (!isDictionary(source)) throw new RequestError('NOT_FOUND', 'this server holds one version only');
    return builds.take(signal, () =>
      withVersion(source, version, { signal }, async (snapshot) => {
        if (lastBuilt?.version !== version)
          lastBuilt = { version, matcher: await compile(source, snapshot, signal) };
        return lastBuilt.matcher;
      }),
    );
  };
  const entryFields = ['version', 'search', 'in_details', 'offset', 'limit'];
  return [
    listing('VersionedEntries', 'entries', entryFields, async (source, request, io) => {
      const signal = io.signal as AbortSignal;
      const [offset, limit] = [request.count('offset'), limitOf(request, 1000)];
      const query = { search: request.string('search'), inDetails: request.boolean('in_details') };
      if (query.search.length > MAX_SEARCH_LENGTH)
        throw invalid('search', `at most ${MAX_SEARCH_LENGTH} characters`);
      const matcher = await matcherAt(source, request.version('version'), signal);
      const found = await indexes.find(matcher, query, signal);
      const entries = found
        .slice(offset, offset + limit)
        .flatMap((keyword) => decodeDetails(keyword, detailsIn(matcher, keyword) as Details));
      return {
        ...{ version: matcher.version ?? '', size: matcher.size, case_sensitive: matcher.caseSensitive },
        ...{ total: found.length, entries: withinCeiling(ceilings, entries.map(toWireEntry)) },
      };
    }),
    listing('VersionedSnapshot', 'snapshot', ['version', 'keywords_only'], async (source, request, io) => {
      const signal = io.signal as AbortSignal;
      const keywordsOnly = request.boolean('keywords_only');
      const matcher = await matcherAt(source, request.version('version'), signal);
      const file = await builds.take(signal, () =>
        writeSnapshot(matcher, { keywordsOnly, background: true, signal }),
      );
      return { version: matcher.version ?? '', file };
    }),
  ];
}

export function historyOperations(ceilings: Ceilings): OperationOn<Dictionary>[] {
  return [
    listing('VersionedHistory', 'history', ['before', 'limit'], async (dictionary, request, io) => {
      const limit = limitOf(request, 100);
      const before = request.count('before') || undefined;
      const { commits, nextBefore } = await readHistoryPage(dictionary, { before, limit, ...io });
      return { commits: withinCeiling(ceilings, commits.map(toWireCommit)), next_before: nextBefore };
    }),
    listing('VersionedCompare', 'compare', ['from', 'to', 'limit'], (dictionary, request, io) => {
      const limit = limitOf(request, 1000);
      return withVersion(dictionary, request.requiredVersion('from'), io, (from) =>
        withVersion(dictionary, request.version('to'), io, async (to) => {
          const { changes, ...counts } = await compare(from, to, limit, io);
          return { from: from.version, to: to.version, ...counts, changes: withinCeiling(ceilings, changes) };
        }),
      );
    }),
  ];
}

function listing<Target>(
  rpc: string,
  route: string,
  fields: string[],
  run: OperationOn<Target>['run'],
): OperationOn<Target> {
  return { rpc, path: `/v1/versioned/${route}`, fields, isStrict: true, access: 'list', run };
}

function withinCeiling({ maxReplyBytes }: Ceilings, items: Reply[]): Reply[] {
  return requireReplyWithin({ maxMatches: Infinity, maxReplyBytes }, items, jsonBytes);
}

function limitOf(request: Fields, fallback: number): number {
  const limit = request.count('limit') || fallback;
  if (limit > MAX_LIMIT) throw invalid('limit', `at most ${MAX_LIMIT}`);
  return limit;
}

async function withVersion<Result>(
  dictionary: Dictionary,
  version: string | undefined,
  io: Io,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const snapshot = await dictionary.snapshot({ version, ...io });
  try {
    return await work(snapshot);
  } finally {
    await snapshot.close();
  }
}

async function compare(from: Snapshot, to: Snapshot, limit: number, io: Io) {
  const result = { added: 0, removed: 0, changed: 0, truncated: false, changes: [] as Reply[] };
  for await (const change of from.changes(to, io)) {
    result[change.before.length === 0 ? 'added' : change.after.length === 0 ? 'removed' : 'changed']++;
    if (result.changes.length < limit) result.changes.push(toWireChange(change));
    else result.truncated = true;
  }
  return result;
}

/** Applies the differences to the serving version, which is mostly a small patch. */
async function compile(dictionary: Dictionary, target: Snapshot, signal: AbortSignal): Promise<Matcher> {
  const { version, caseSensitive } = target;
  const { matcher } = dictionary;
  const serving = await dictionary.snapshot({ version: matcher.version, signal }).catch((error) => {
    // The serving version was pruned, or belongs to a dictionary that has been deleted since.
    if (error?.code !== 'NOT_FOUND' && error?.code !== 'INVALID_VERSION') throw error;
  });
  try {
    const changes = serving ? await changedDetails(serving, target, { signal }) : new Map();
    const base = serving
      ? matcher
      : await createMatcher(await allEntriesOf(target, { signal }), { caseSensitive, signal });
    return await changeMatcher(base, changes, { version, signal, background: true });
  } finally {
    await serving?.close();
  }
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
