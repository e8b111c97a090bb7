// The sources that change: a V3 dictionary, a published folder, and a V1 or V2 collection.
import type { Dictionary } from '../../api/dictionary.js';
import { openDictionary } from '../../api/open-dictionary.js';
import type { Collection } from '../../legacy.js';
import type { Matcher } from '../../runtime/matcher.js';
import { withStore } from '../connection/connect.js';
import { collectionMode, presetOf, type SourceFlags } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { report } from '../output.js';
import { sourceKind } from './kind.js';

export type LiveSource =
  { dictionary: Dictionary; collection?: never } | { collection: Collection; dictionary?: never };

interface Following {
  readOnly: boolean;
  signal: AbortSignal;
  /** False for one look. */
  subscribe?: boolean;
  onVersion?(): void;
}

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
export function withLiveSource<T>(
  flags: SourceFlags & { pollInterval?: number },
  { readOnly, signal, subscribe, onVersion }: Following,
  work: (source: LiveSource) => Promise<T>,
): Promise<T> {
  const onRefreshError = (error: Error) => report(`keeping the last good keywords: ${error.message}`);
  const use = async (source: LiveSource) => {
    try {
      return await work(source);
    } finally {
      await (source.dictionary ?? source.collection).close();
    }
  };
  const options = {
    caseSensitive: flags.caseSensitive,
    preset: presetOf(flags),
    pollIntervalMs: flags.pollInterval,
    readOnly,
    signal,
  };
  return withStore(flags, signal, async (place) => {
    if (sourceKind(flags) === 'dictionary') {
      return use({
        dictionary: await openDictionary({ ...place, ...options, subscribe, onVersion, onRefreshError }),
      });
    }
    const { openCollection } = await import('../../legacy.js');
    const mode = collectionMode(flags);
    const pollIntervalMs = mode.pollIntervalMs ?? flags.pollInterval;
    return use({
      collection: await openCollection({
        ...place,
        ...options,
        ...mode,
        pollIntervalMs,
        onError: onRefreshError,
      }),
    });
  });
}
