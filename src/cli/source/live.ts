// The sources that change: a V3 dictionary, a published folder, and a V1 or V2 collection.
import type { Store } from '../../adapters/store.js';
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import { publishedStore } from '../../api/sources/published-store.js';
import type { DictionaryOptions } from '../../api/types.js';
import type { Collection } from '../../legacy.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { withStore } from '../connection/connect.js';
import { adviseIfMissing, UsageError } from '../failures.js';
import { collectionMode, presetOf, type SourceFlags } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { report } from '../output.js';
import { hasExtras } from './extras.js';
import { isUrl, sourceKind } from './kind.js';

export type LiveSource =
  { dictionary: Dictionary; collection?: never } | { collection: Collection; dictionary?: never };

export interface FollowFlags extends SourceFlags {
  pollInterval?: number;
}

interface Access
  extends Pick<DictionaryOptions, 'accept' | 'allowEmpty' | 'autoPrune' | 'onActivity' | 'onRefreshError'> {
  readOnly: boolean;
  signal: AbortSignal;
  /** False to read the current version once. */
  subscribe?: boolean;
}

const DEFAULT_POLL_MS = 30_000;

export function loadCurrentVersion(flags: SourceFlags): Promise<Matcher> {
  return interruptible((signal) =>
    withLiveSource(flags, { readOnly: true, subscribe: false, signal }, (source) =>
      currentMatcher(source, signal),
    ),
  );
}

export async function currentMatcher(
  { dictionary, collection }: LiveSource,
  signal: AbortSignal,
): Promise<Matcher> {
  return dictionary ? dictionary.matcher : collection.matcher({ signal });
}

/** The source follows its store until `work` ends. */
export async function withLiveSource<T>(
  flags: FollowFlags,
  access: Access,
  work: (source: LiveSource) => Promise<T>,
): Promise<T> {
  const use = async (source: LiveSource) => {
    try {
      return await work(source);
    } finally {
      await (source.dictionary ?? source.collection).close();
    }
  };
  const kind = sourceKind(flags);
  if (kind === 'published') {
    const url = flags.published as string;
    if (!isUrl(url)) throw new UsageError('--published takes the http:// or https:// URL of a folder');
    return use(await followDictionary({ store: publishedStore(url) }, flags, access));
  }
  return withStore(flags, access.signal, async (place) => {
    if (kind === 'collection') return use(await followCollection(place, flags, access));
    const advice = adviseIfMissing('For a V1 or V2 collection, add --legacy');
    return use(await followDictionary(place, flags, access).catch(advice));
  });
}

async function followDictionary(
  place: Pick<DictionaryOptions, 'store' | 'name'>,
  flags: FollowFlags,
  access: Access,
): Promise<LiveSource> {
  return {
    dictionary: await openDictionary({
      ...place,
      allowEmpty: flags.allowEmpty,
      ...access,
      ...followOptions(flags, access),
    }),
  };
}

export function followOptions(flags: FollowFlags, { onRefreshError }: Pick<Access, 'onRefreshError'>) {
  if (flags.policy !== undefined || hasExtras(flags)) {
    throw new UsageError(
      '--policy, -e and --detect cannot be laid over a dictionary that is followed. ' +
        'Store them in it, with acor dictionary policy or acor dictionary add',
    );
  }
  return {
    caseSensitive: flags.caseSensitive,
    preset: presetOf(flags),
    pollIntervalMs: flags.pollInterval ?? DEFAULT_POLL_MS,
    onRefreshError: (error: Error, name?: string) => {
      reportRefreshFailure(error, name);
      onRefreshError?.(error);
    },
  };
}

async function followCollection(
  place: { store: Store; name: string },
  flags: FollowFlags,
  access: Access,
): Promise<LiveSource> {
  const { readOnly, signal, subscribe = true } = access;
  const { openCollection } = await import('../../legacy.js');
  const mode = collectionMode(flags);
  const cache = subscribe && Boolean(mode.cache || mode.preset);
  const pollIntervalMs = cache ? (mode.pollIntervalMs ?? flags.pollInterval ?? DEFAULT_POLL_MS) : 0;
  const options = { ...mode, cache, pollIntervalMs, onError: followOptions(flags, access).onRefreshError };
  return {
    collection: await openCollection({
      ...place,
      ...options,
      allowEmpty: flags.allowEmpty,
      readOnly,
      signal,
    }),
  };
}

export function reportRefreshFailure(error: Error, name?: string): void {
  const whose = name === undefined ? '' : ` of ${JSON.stringify(name)}`;
  report(`keeping the last good keywords${whose}: ${error.message}`);
}
