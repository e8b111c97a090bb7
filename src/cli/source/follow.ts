// Keeps up with any source that can change.
import { stat } from 'node:fs/promises';
import type { DictionaryOptions } from '../../api/types.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { UsageError } from '../failures.js';
import { presetOf } from '../flags.js';
import { STANDARD_INPUT } from '../input.js';
import { isUrl, requireEntries, sourceKind } from './kind.js';
import { currentMatcher, type FollowFlags, reportRefreshFailure, withLiveSource } from './live.js';
import { loadSource } from './load.js';

/** Cheap to call often. It gives the same matcher until the source changes. */
export type CurrentMatcher = () => Promise<Matcher>;

export async function followSource<T>(
  flags: FollowFlags,
  { signal, accept }: Pick<DictionaryOptions, 'accept'> & { signal: AbortSignal },
  work: (current: CurrentMatcher) => Promise<T>,
): Promise<T> {
  const kind = sourceKind(flags);
  if (kind === 'words' || kind === 'snapshot') {
    const paths = [...(flags.words ?? []), flags.snapshot, flags.policy].filter((path) => path !== undefined);
    return work(await followFiles(paths, flags));
  }
  // A V1 or V2 collection with no cache would be read whole at every call.
  const cache = kind === 'collection' && presetOf(flags) === undefined;
  return withLiveSource({ ...flags, cache }, { readOnly: true, accept, signal }, (source) =>
    work(async () => {
      const matcher = await currentMatcher(source, signal);
      requireEntries(matcher, flags);
      return matcher;
    }),
  );
}

/**
 * Compares the files' times, which works on every file system and whether an editor writes in place or
 * renames. A file is read once it looks the same at two calls, so not while it is being written.
 */
async function followFiles(paths: string[], flags: FollowFlags): Promise<CurrentMatcher> {
  if (paths.some((path) => path === STANDARD_INPUT || isUrl(path))) {
    throw new UsageError('--watch cannot follow standard input or the URL of a snapshot file');
  }
  let seen = await stampOf(paths);
  let loaded = seen;
  let matcher = await loadSource(flags);
  return async () => {
    const before = seen;
    seen = await stampOf(paths);
    if (seen === loaded || seen !== before) return matcher;
    loaded = seen;
    try {
      const next = await loadSource(flags);
      if ((await stampOf(paths)) === loaded) matcher = next;
    } catch (error) {
      reportRefreshFailure(error as Error);
    }
    return matcher;
  };
}

async function stampOf(paths: string[]): Promise<string> {
  const stamps = paths.map((path) =>
    stat(path, { bigint: true }).then(
      ({ ino, size, ctimeNs }) => `${ino}:${size}:${ctimeNs}`,
      () => 'missing',
    ),
  );
  return (await Promise.all(stamps)).join();
}
