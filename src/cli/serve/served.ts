// Opens what `acor serve` answers from, and keeps it current while the server runs.
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import { dictionaryPool } from '../../api/pool/dictionary-pool.js';
import { withFolds } from '../../runtime/folds/with-folds.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { MatchSettings, ServerSource } from '../../server/options.js';
import { isDictionary, problemOf, refreshProblemOf } from '../../server/services/health.js';
import { abortable } from '../../support/abort.js';
import { withStore } from '../connection/connect.js';
import { UsageError } from '../failures.js';
import type { MatchFlags } from '../flags.js';
import { acceptShrink } from '../max-shrink.js';
import { report } from '../output.js';
import { sourceKind } from '../source/kind.js';
import { type FollowFlags, followOptions, withLiveSource } from '../source/live.js';
import { loadSource } from '../source/load.js';
import { allowedDictionaryFlags, boundaryOf, foldsOf, readAllowedLists } from '../source/matching.js';
import type { Monitor } from './monitoring.js';

export interface ServedFlags extends FollowFlags, MatchFlags {
  maxShrink?: number;
  poolBytes?: number;
  keepVersions?: number;
  reportHits?: boolean;
}

interface Context {
  readOnly: boolean;
  signal: AbortSignal;
  monitor: Monitor;
}

type Work<Value> = (value: Value) => Promise<void>;

export function withServed(flags: ServedFlags, context: Context, work: Work<ServerSource & MatchSettings>) {
  return withSource(flags, context, (source) =>
    withAllowed(flags, context, source, async (allow) => {
      const { dictionary, matcher } = source;
      if ((dictionary ?? matcher)?.size === 0 && !flags.allowEmpty) {
        const outcome = dictionary?.isUnwritten
          ? 'searches are refused until it is written to'
          : 'nothing will match yet';
        report(`the dictionary has no keywords, so ${outcome}`);
      }
      const folds = await foldsOf(flags);
      // Compiled now, so that the first request does not wait for it.
      for (const searcher of folds.length > 0 ? [dictionary ?? matcher, allow] : []) {
        if (searcher) await withFolds(searcher, folds, { signal: context.signal });
      }
      watch(context.monitor, source, allow, flags);
      await work({ ...source, folds, allow, wholeWord: boundaryOf(flags), overlaps: flags.overlaps });
    }),
  );
}

async function withSource(
  flags: ServedFlags,
  { readOnly, signal, monitor }: Context,
  work: Work<ServerSource>,
) {
  const kind = sourceKind(flags);
  if (flags.maxShrink !== undefined && kind !== 'dictionary' && kind !== 'published') {
    throw new UsageError('--max-shrink needs a V3 dictionary or a published folder');
  }
  const { keepVersions, reportHits } = flags;
  if (reportHits && kind !== 'dictionary') throw new UsageError('--report-hits needs a V3 dictionary');
  if (keepVersions !== undefined && (readOnly || kind !== 'dictionary')) {
    throw new UsageError('--keep-versions needs a V3 dictionary that the server may write');
  }
  if (flags.poolBytes !== undefined && !flags.pool) throw new UsageError('--pool-bytes needs --pool');
  if (flags.pool && kind !== 'dictionary')
    throw new UsageError('--pool serves the V3 dictionaries of a store');
  if (kind === 'words' || kind === 'snapshot') {
    return work({ matcher: await abortable(() => loadSource(flags), signal) });
  }
  const { onActivity, onRefreshError } = monitor;
  const autoPrune = keepVersions === undefined ? undefined : { keepVersions };
  const access = {
    ...{ readOnly, allowEmpty: flags.allowEmpty, accept: acceptShrink(flags.maxShrink) },
    ...{ autoPrune, reportHits, onActivity, onRefreshError },
  };
  if (!flags.pool) return withLiveSource(flags, { ...access, signal }, work);
  return withStore(flags, signal, async ({ store, name }) => {
    const options = { store, ...access, ...followOptions(flags, access) };
    const dictionary =
      flags.name === undefined ? undefined : await openDictionary({ ...options, name, signal });
    const pool = dictionaryPool({ ...options, maxBytes: flags.poolBytes });
    try {
      await work(dictionary ? { pool, dictionary } : { pool });
    } finally {
      await Promise.all([pool.close(), dictionary?.close()]);
    }
  });
}

async function withAllowed(
  flags: ServedFlags,
  { signal, monitor: { onRefreshError } }: Context,
  { dictionary, matcher, collection }: ServerSource,
  work: Work<Dictionary | Matcher | undefined>,
): Promise<void> {
  if (flags.allowName !== undefined) {
    // An empty list of allowed phrases lets nothing through.
    const access = { readOnly: true, allowEmpty: true, signal, onRefreshError };
    return withLiveSource(allowedDictionaryFlags(flags), access, (allowed) => work(allowed.dictionary));
  }
  const caseSensitive =
    (dictionary?.servingMatcher ?? matcher ?? collection)?.caseSensitive ?? flags.caseSensitive === true;
  return work(await readAllowedLists(flags, caseSensitive));
}

function watch(
  monitor: Monitor,
  source: ServerSource,
  allow: Dictionary | Matcher | undefined,
  flags: ServedFlags,
) {
  const { dictionary, pool, matcher, collection } = source;
  const served = () => [dictionary, ...(pool?.dictionaries() ?? [])].filter(isDictionary);
  if (!collection)
    monitor.watchMatchers(() => (matcher ? [matcher] : served().map((one) => one.servingMatcher)));
  monitor.watchDictionaries(
    () => [...served(), allow].filter(isDictionary),
    (one) => (one === dictionary ? problemOf(one, flags.allowEmpty) : refreshProblemOf(one)) !== undefined,
  );
  if (pool) monitor.watchPool(pool);
}
