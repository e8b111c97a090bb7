// The operations that show what a dictionary holds, in any version that is still stored.
import type { Dictionary } from '../../api/dictionary.js';
import { allEntriesOf, changedDetails, type Snapshot } from '../../api/read/listing.js';
import { type Details, decodeDetails } from '../../format/details.js';
import { changeMatcher, detailsIn } from '../../runtime/matcher/changes.js';
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import { writeSnapshot } from '../../runtime/matcher/snapshot-writer.js';
import { unusedRules } from '../../runtime/policy/unused-rules.js';
import { TurnQueue } from '../../support/turn-queue.js';
import type { Ceilings } from '../options.js';
import { RequestError } from '../request-error.js';
import { toWireEntry } from '../wire/entries.js';
import { invalid } from '../wire/fields.js';
import { jsonBytes, ReplyRoom } from '../wire/reply-size.js';
import { EntryIndexes } from './entry-index.js';
import { isDictionary } from './health.js';
import { limitOf, listing, withVersion } from './listing.js';
import type { OperationOn } from './service.js';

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
    const serving = isDictionary(source) ? source.servingMatcher : source;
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
      const room = new ReplyRoom(ceilings);
      const entries = found.slice(offset, offset + limit).flatMap((key) => {
        const ofKey = decodeDetails(key, detailsIn(matcher, key) as Details);
        return room.takeAll(ofKey.map(toWireEntry), jsonBytes);
      });
      return {
        ...{ version: matcher.version ?? '', size: matcher.size, case_sensitive: matcher.caseSensitive },
        ...{ total: found.length, entries },
      };
    }),
    listing('VersionedPolicy', 'policy', ['version'], async (source, request, io) => {
      const matcher = await matcherAt(source, request.version('version'), io.signal as AbortSignal);
      return {
        version: matcher.version ?? '',
        policy: matcher.policy ?? null,
        unused_rules: unusedRules(matcher),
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

/** Applies the differences to the serving version, which is mostly a small patch. */
async function compile(dictionary: Dictionary, target: Snapshot, signal: AbortSignal): Promise<Matcher> {
  const { version, caseSensitive, policy } = target;
  const matcher = dictionary.servingMatcher;
  const serving = await dictionary.snapshot({ version: matcher.version, signal }).catch((error) => {
    // The serving version was pruned, or belongs to a dictionary that has been deleted since.
    if (error?.code !== 'NOT_FOUND' && error?.code !== 'INVALID_VERSION') throw error;
  });
  try {
    const changes = serving ? await changedDetails(serving, target, { signal }) : new Map();
    const base = serving
      ? matcher
      : await createMatcher(await allEntriesOf(target, { signal }), { caseSensitive, policy, signal });
    return await changeMatcher(base, changes, { version, signal, background: true });
  } finally {
    await serving?.close();
  }
}
