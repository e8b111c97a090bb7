// A choice of folds under a list's case policy, as the rest of the core sees it.
import { FINDS_JOINS } from '../engine/interface.generated.js';
import type { Fold } from './folds.js';
import { type Speller, spellerOf } from './speller.js';

export interface FoldTable {
  /** Equal for tables that fold alike. */
  readonly name: string;
  readonly folds: readonly Fold[];
  readonly caseSensitive: boolean;
  readonly speller: Speller;
  /** An occurrence may bring a word boundary with it. See search/joins.ts. */
  readonly findsJoins: boolean;
  /** Some invisible characters are letters or marks. One of them beside a word must not hide its edge. */
  isWordChar(codePoint: number): boolean;
}

/** `folds` are in the order in which they apply. */
export function foldTable(folds: readonly Fold[], caseSensitive: boolean): FoldTable {
  const speller = spellerOf(folds);
  return {
    name: `${caseSensitive} ${folds.map((fold) => fold.name)}`,
    folds,
    caseSensitive,
    speller,
    findsJoins: (speller.properties & FINDS_JOINS) !== 0,
    isWordChar: speller.isWordChar,
  };
}
