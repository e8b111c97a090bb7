// A choice of folds, as the rest of the core uses it. It is handed this object, and so carries none of the code.
import { FOLD_NAMES } from '../../format/fold-names.js';
import type { Steps } from '../../support/pacer.js';
import type { Scan } from '../engine/cursor.js';
import { LETTER } from '../engine/interface.generated.js';
import type { PresetSettings } from '../engine/presets.js';
import type { Decoding } from '../plan/view.js';
import { type FoldTable, foldTable } from './fold-table.js';
import { type FoldedPart, FoldedScan, type RivalOrder } from './folded-cursor.js';
import type { Fold } from './folds.js';
import { compileLexicons, type Entries, type Lexicon } from './lexicon.js';
import { patternDecoding } from './pattern-decoding.js';

/** By the names of their folds, so that layers which decode alike share a view. */
const patternDecodings = new Map<string, Decoding>();

/** Checks a caller's folds. Returns each once, in the order in which they apply. */
export function requireFolds(folds: Iterable<Fold>): Fold[] {
  const given = typeof folds?.[Symbol.iterator] === 'function' ? [...folds] : [undefined];
  if (!given.every((fold) => typeof fold?.load === 'function')) {
    throw new TypeError('folds must be a list of folds, such as [foldAccents, foldLeet]');
  }
  // Redaction has a fold of its own, which no policy can name.
  return [...FOLD_NAMES, 'identifiers'].flatMap((name) => given.find((fold) => fold?.name === name) ?? []);
}

export class FoldChoice {
  readonly folds: readonly Fold[];
  readonly table: FoldTable;
  /** How keywords' texts are read a second time, if they are. */
  readonly decoding: Decoding | undefined;
  readonly hasDefangedDots: boolean;

  constructor(folds: Iterable<Fold>, caseSensitive: boolean) {
    this.folds = requireFolds(folds);
    this.table = foldTable(this.folds, caseSensitive);
    const { steps } = this.table.speller;
    this.decoding = steps.find((step) => step.escapes)?.escapes;
    this.hasDefangedDots = steps.some((step) => step.readsDefangedDots);
  }

  /** No letter comes of the character. */
  readonly passesOver = (codePoint: number): boolean => {
    const { speller } = this.table;
    return (
      !(speller.entryOf(codePoint) & LETTER) &&
      !speller.tokensOf(codePoint, 0).some((token) => token & LETTER)
    );
  };

  get patternDecoding(): Decoding | undefined {
    const { steps } = this.table.speller;
    const name = this.folds.flatMap((fold, i) => (steps[i].appliesToPatterns ? fold.name : [])).join();
    if (name && !patternDecodings.has(name))
      patternDecodings.set(name, patternDecoding(steps.filter((step) => step.appliesToPatterns)));
    return patternDecodings.get(name);
  }

  compile(entries: Entries, settings: PresetSettings): Steps<Lexicon[]> {
    return compileLexicons(entries, this.table, settings);
  }

  /** The parts may have been compiled under any choices. */
  scan(parts: readonly FoldedPart[], compareRivals: RivalOrder): Scan {
    return new FoldedScan(parts, compareRivals);
  }
}
