// From one version's matcher to the next, wherever the first came from: a list, a snapshot file or buckets.
import type { Details } from '../../format/details.js';
import { type PaceOptions, Pacer, runPaced } from '../../support/pacer.js';
import { INDEX } from '../search/search-index.js';
import { Matcher } from './matcher.js';
import { canPatch, patchIndex, rebuildIndex } from './overlay.js';
import { type Changes, VersionIndex } from './version-index.js';

export type { Changes };

export interface UpdateOptions extends PaceOptions {
  version?: string;
}

/** `matcher` stays valid. The keywords of `changes` must be normalised. */
export async function changeMatcher(
  matcher: Matcher,
  changes: Changes,
  options: UpdateOptions = {},
): Promise<Matcher> {
  const index = matcher[INDEX]();
  const { base } = index;
  const fromBase = new Map(index.overlay.changes);
  const unchanged = new VersionIndex(base);
  for (const [keyword, details] of changes) {
    if (details === unchanged.find(keyword)) fromBase.delete(keyword);
    else fromBase.set(keyword, details);
  }
  const steps = canPatch(base, fromBase) ? patchIndex(index, fromBase) : rebuildIndex(base, fromBase);
  const changed = changes.size === 0 ? index : await runPaced(steps, new Pacer(options));
  options.signal?.throwIfAborted();
  return new Matcher(changed, matcher.preset, options.version);
}

/** The same entries and version, built afresh. */
export async function compactMatcher(matcher: Matcher, options: PaceOptions = {}): Promise<Matcher> {
  const { base, overlay } = matcher[INDEX]();
  const index = await runPaced(rebuildIndex(base, overlay.changes), new Pacer(options));
  return new Matcher(index, matcher.preset, matcher.version);
}

/** Undefined unless both are patches of one base. */
export function changesBetween(from: Matcher, to: Matcher): Map<string, Details | undefined> | undefined {
  const [before, after] = [from[INDEX](), to[INDEX]()];
  if (before.base !== after.base) return undefined;
  const changes = new Map<string, Details | undefined>();
  for (const keyword of [...before.overlay.changes.keys(), ...after.overlay.changes.keys()]) {
    const details = after.find(keyword);
    if (details !== before.find(keyword)) changes.set(keyword, details);
  }
  return changes;
}

/** Each stored keyword with its details, in no set order. */
export function recordsOf(matcher: Matcher): Generator<[keyword: string, details: Details]> {
  return matcher[INDEX]().records();
}

/** Undefined when the matcher lacks the keyword. */
export function detailsIn(matcher: Matcher, storedKeyword: string): Details | undefined {
  return matcher[INDEX]().find(storedKeyword);
}

/** Keywords that differ from the last full build. */
export function patchedKeywords(matcher: Matcher): number {
  return matcher[INDEX]().overlay.changes.size;
}

/** The patch slows searches: it needs a filter pass of its own, or patches have made the filter pass too much. */
export function wantsCompaction(matcher: Matcher): boolean {
  const { automaton, base } = matcher[INDEX]();
  return !automaton.sharesFilter || base.admitted > base.image.keywordCount / 4;
}
