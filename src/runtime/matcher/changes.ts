// From one version's matcher to the next, wherever the first came from: a list, a snapshot file or buckets.
import { type Details, POLICY_KEY } from '../../format/details.js';
import { type PaceOptions, Pacer, runPaced, type Steps } from '../../support/pacer.js';
import { changeVersion } from '../parts/change-version.js';
import type { Changes, Version } from '../parts/version.js';
import { type Matcher, matcherOf } from './matcher.js';

export type { Changes };

export interface UpdateOptions extends PaceOptions {
  version?: string;
}

/** The matcher of the version that `steps` make. It reuses what `previous` has folded. */
export async function nextMatcher(
  steps: Steps<Version>,
  previous: Matcher | undefined,
  options: PaceOptions,
): Promise<Matcher> {
  const matcher = await runPaced(matcherOf(steps, previous), new Pacer(options));
  options.signal?.throwIfAborted();
  return matcher;
}

/** `matcher` stays valid. The keys of `changes` must be normalised. */
export function changeMatcher(
  matcher: Matcher,
  changes: Changes,
  options: UpdateOptions = {},
): Promise<Matcher> {
  return nextMatcher(changeVersion(matcher.layer.version, changes, options.version), matcher, options);
}

/** Undefined unless the keywords of both are patches of one base. */
export function changesBetween(from: Matcher, to: Matcher): Map<string, Details | undefined> | undefined {
  const [before, after] = [from.layer.version, to.layer.version];
  if (before.contents.keywords.base !== after.contents.keywords.base) return undefined;
  const sharesPatterns = before.contents.patterns?.base === after.contents.patterns?.base;
  const keys = [before, after].flatMap(({ contents: { keywords, patterns } }) => [
    ...keywords.changes.keys(),
    ...((sharesPatterns ? patterns?.changes : patterns)?.keys() ?? []),
  ]);
  const changed = [...keys, POLICY_KEY].filter((key) => before.find(key) !== after.find(key));
  return new Map(changed.map((key) => [key, after.find(key)]));
}

/** Each record, in no set order. */
export function recordsOf(matcher: Matcher): Generator<[key: string, details: Details]> {
  return matcher.layer.version.records();
}

/** Undefined when the matcher lacks the record. */
export function detailsIn(matcher: Matcher, key: string): Details | undefined {
  return matcher.layer.version.find(key);
}

/** Keywords that differ from the last full build. */
export function patchedKeywords(matcher: Matcher): number {
  return matcher.layer.version.contents.keywords.changes.size;
}

/** The patch slows searches: it needs a filter pass of its own, or patches have made the filter pass too much. */
export function wantsCompaction(matcher: Matcher): boolean {
  const { automaton, keywords } = matcher.layer.version.contents;
  return !automaton.sharesFilter || keywords.base.admitted > keywords.base.size / 4;
}
