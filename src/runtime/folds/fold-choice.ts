// A choice of folds, as the rest of the core uses it. It is handed this object, and so carries none of the code.
import type { Steps } from '../../support/pacer.js';
import type { Scan } from '../engine/cursor.js';
import { LETTER } from '../engine/interface.generated.js';
import type { PresetSettings } from '../engine/presets.js';
import type { Decoding } from '../plan/view.js';
import { type FoldTable, foldTable } from './fold-table.js';
import { type FoldedPart, FoldedScan, type RivalOrder } from './folded-cursor.js';
import { type Fold, requireFolds } from './folds.js';
import { compileLexicons, type Entries, type Lexicon } from './lexicon.js';

export class FoldChoice {
  readonly folds: readonly Fold[];
  readonly table: FoldTable;
  /** How keywords' texts are read a second time, if they are. */
  readonly decoding: Decoding | undefined;
  readonly hasDefangedDots: boolean = false;

  constructor(folds: Iterable<Fold>, caseSensitive: boolean) {
    this.folds = requireFolds(folds);
    this.table = foldTable(this.folds, caseSensitive);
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
    return undefined;
  }

  compile(entries: Entries, settings: PresetSettings): Steps<Lexicon[]> {
    return compileLexicons(entries, this.table, settings);
  }

  /** The parts may have been compiled under any choices. */
  scan(parts: readonly FoldedPart[], compareRivals: RivalOrder): Scan {
    return new FoldedScan(parts, compareRivals);
  }
}
