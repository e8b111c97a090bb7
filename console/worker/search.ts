// Searches a list with the options that a person chose.
import { createMatcherSync, type Fold, moderationFolds, type Searcher, withFolds } from 'acor-wasm';
import { linesOf } from '../lines.js';
import { type Impact, PAGE_ROWS, type Page, type SearchOptions, type Verdict } from '../model.js';
import type { Contents } from './contents.js';
import type { Proposal } from './draft.js';

export interface Search {
  contents: Contents;
  folds: Fold[];
  searcher: Searcher;
  options: { wholeWord: SearchOptions['wholeWord']; allow: Searcher; where: Contents['holds'] };
}

export async function searchOf(contents: Contents, chosen: SearchOptions): Promise<Search> {
  const { caseSensitive } = contents;
  const folds = moderationFolds.filter(({ name }) => chosen.folds.includes(name));
  const allow = await withFolds(createMatcherSync(linesOf(chosen.allow), { caseSensitive }), folds);
  const options = { wholeWord: chosen.wholeWord, allow, where: contents.holds };
  return { contents, folds, searcher: await contents.searcher(folds), options };
}

function pageOf<Item>(items: Item[]): Page<Item> {
  return { items: items.slice(0, PAGE_ROWS), total: items.length };
}

/** The messages on which the live list and the draft disagree. */
export async function impactOf(
  proposal: Proposal,
  messages: string[],
  chosen: SearchOptions,
): Promise<Impact> {
  const keywordsIn = async (contents: Contents): Promise<string[][]> => {
    const { searcher, options } = await searchOf(contents, chosen);
    return messages.map((message) => searcher.findSet(message, options));
  };
  const before = await keywordsIn(proposal.live);
  const after = await keywordsIn(proposal.contents);
  const flaggedOnlyBy = (one: string[][], other: string[][]): Verdict[] =>
    messages.flatMap((message, i) =>
      one[i].length > 0 && other[i].length === 0 ? { message, keywords: one[i] } : [],
    );
  return {
    messages: messages.length,
    newlyFlagged: pageOf(flaggedOnlyBy(after, before)),
    letThrough: pageOf(flaggedOnlyBy(before, after)),
  };
}
