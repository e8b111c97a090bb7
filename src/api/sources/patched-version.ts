// Versions that may be patches of an earlier one.
import type { KeywordChanges } from '../../format/change-file.js';
import { corrupt } from '../../format/stored-json.js';
import { compactMatcher } from '../../runtime/matcher/buckets.js';
import { changeMatcher, patchedKeywords, wantsCompaction } from '../../runtime/matcher/changes.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { PaceOptions } from '../../support/pacer.js';
import type { LoadedVersion, VersionSummary } from './version-source.js';

/** Past this many, a change is a full build, which costs far more time and memory than loading a file. */
export const MAX_PATCHED_KEYWORDS = 4096;

/** `wanted` is what the changes must give. */
export async function applyChanges(
  matcher: Matcher,
  changes: KeywordChanges,
  { version, size }: VersionSummary,
  { signal, background }: PaceOptions,
): Promise<Matcher> {
  const changed = await changeMatcher(matcher, changes, { version, signal, background });
  if (changed.size !== size) {
    throw corrupt(`the changes to version ${version} give ${changed.size} keywords, not ${size}`);
  }
  return changed;
}

/** Adds what follows from the matcher's patch, if it has one. */
export function describePatch(loaded: LoadedVersion): LoadedVersion {
  const { matcher, facts } = loaded;
  const compact = async (signal: AbortSignal): Promise<LoadedVersion> =>
    describePatch({ ...loaded, matcher: await compactMatcher(matcher, { signal, background: true }) });
  return {
    ...loaded,
    facts: { ...facts, deltaKeywords: patchedKeywords(matcher) },
    compact: wantsCompaction(matcher) ? compact : undefined,
  };
}
