// The folds, allowed phrases and boundary rule that the flags name.
import type { Fold } from '../../runtime/folds/folds.js';
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import type { Searcher } from '../../runtime/searcher.js';
import type { FilterOptions } from '../../runtime/types.js';
import type { MatchFlags } from '../flags.js';
import { readAllowedPhrases } from '../word-list/read.js';
import { WITHOUT_EDITS } from './kind.js';
import { loadSource } from './load.js';

/** What a search is made of. Each matcher can be sent to another thread as bytes. */
export interface Ingredients {
  matcher: Matcher;
  phrases: Matcher | undefined;
}

export interface Matching extends Ingredients {
  searcher: Searcher;
  options: FilterOptions;
}

/** Applies the flags to one version of the keywords and of the allowed phrases. */
export async function matchingOf(matcher: Matcher, flags: MatchFlags): Promise<Matching> {
  const phrases =
    flags.allowName === undefined
      ? await readAllowedLists(flags, matcher.caseSensitive)
      : await loadSource(allowedDictionaryFlags(flags));
  return applyFlags({ matcher, phrases }, flags);
}

/** A flag that was not given leaves the matter to the list's policy. */
export async function applyFlags({ matcher, phrases }: Ingredients, flags: MatchFlags): Promise<Matching> {
  const { fold = [] } = flags;
  // An allowed phrase must be folded too, or in disguise it would not cover the keyword that is found in it.
  const allow = phrases && (await folded(phrases, [...(matcher.policy?.folds ?? []), ...fold]));
  const searcher = await folded(matcher, fold);
  return { matcher, phrases, searcher, options: { wholeWord: boundaryOf(flags), allow } };
}

export function boundaryOf(flags: MatchFlags): FilterOptions['wholeWord'] {
  return flags.wordBoundary ?? flags.wholeWord;
}

export async function foldsOf({ fold: names }: MatchFlags): Promise<Fold[]> {
  if (!names) return [];
  const { foldsNamed } = await import('../../runtime/folds/folds.js');
  return names.flatMap(foldsNamed);
}

export async function readAllowedLists(
  flags: MatchFlags,
  caseSensitive: boolean,
): Promise<Matcher | undefined> {
  return flags.allow && createMatcher(await readAllowedPhrases(flags.allow, flags), { caseSensitive });
}

/** The same connection, with `--allow-name` as the source. With no allowed phrases, nothing more is let through. */
export function allowedDictionaryFlags<Flags extends MatchFlags>(flags: Flags): Flags {
  const others = { words: undefined, snapshot: undefined, published: undefined, legacy: undefined };
  return {
    ...flags,
    ...others,
    ...WITHOUT_EDITS,
    name: flags.allowName,
    caseSensitive: undefined,
    allowEmpty: true,
  };
}

async function folded(matcher: Matcher, fold: string[]): Promise<Searcher> {
  if (fold.length === 0) return matcher;
  const { withFolds } = await import('../../runtime/folds/with-folds.js');
  return withFolds(matcher, await foldsOf({ fold }));
}
