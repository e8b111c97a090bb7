// What `scan` and `mask` share: their texts, their matcher and its options.
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import type { Searcher } from '../../runtime/search/searcher.js';
import type { FilterOptions } from '../../runtime/types.js';
import { UsageError } from '../failures.js';
import type { SourceFlags } from '../flags.js';
import { STANDARD_INPUT } from '../input.js';
import { report } from '../output.js';
import { readAllowedPhrases } from '../word-list/read.js';
import { loadSource } from './load.js';

export interface TextFlags extends SourceFlags {
  wholeWord?: boolean;
  wordBoundary?: 'prefix' | 'suffix' | 'mixed';
  fold?: string[];
  allow?: string[];
  allowColumn?: string;
  textEncoding?: string;
}

export interface TextJob {
  paths: string[];
  searcher: Searcher;
  options: FilterOptions;
}

export async function prepareTextJob(files: string[], flags: TextFlags): Promise<TextJob> {
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const lists = [...(flags.words ?? []), ...(flags.allow ?? []), flags.snapshot];
  if (paths.includes(STANDARD_INPUT) && lists.includes(STANDARD_INPUT)) {
    throw new UsageError('standard input cannot be both the word list and the text');
  }
  if (lists.indexOf(STANDARD_INPUT) !== lists.lastIndexOf(STANDARD_INPUT)) {
    throw new UsageError('standard input can be only one of the lists');
  }
  const matcher = await loadSource(flags);
  if (matcher.size === 0 && !flags.allowEmpty)
    report('the dictionary has no keywords, so nothing will match');
  const phrases = await loadAllowed(flags, matcher);
  // Folded alike, or an allowed phrase in disguise would not cover the keyword that the folds find in it.
  const allow = phrases && (await folded(phrases, flags));
  const wholeWord = flags.wordBoundary ?? flags.wholeWord;
  return { paths, searcher: await folded(matcher, flags), options: { wholeWord, allow } };
}

async function folded(matcher: Matcher, { fold: names }: TextFlags): Promise<Searcher> {
  if (!names) return matcher;
  const { ALL_FOLDS } = await import('../../runtime/folds/folds.js');
  const { withFolds } = await import('../../runtime/folds/with-folds.js');
  return withFolds(
    matcher,
    ALL_FOLDS.filter(({ name }) => names.includes(name)),
  );
}

async function loadAllowed(flags: TextFlags, { caseSensitive }: Matcher): Promise<Matcher | undefined> {
  const { allow, allowName: name } = flags;
  if (name !== undefined) {
    const others = { words: undefined, snapshot: undefined, published: undefined, legacy: undefined };
    return loadSource({ ...flags, ...others, name, caseSensitive: undefined });
  }
  if (!allow) return undefined;
  return createMatcher(await readAllowedPhrases(allow, flags), { caseSensitive });
}
