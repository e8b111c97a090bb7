// One version of a dictionary, seen through folds. Its matches carry the ids of the stored keywords.
import type { EngineIndex } from '../engine/engine-index.js';
import type { TextHistory } from '../search/history.js';
import type { Cursor, SearchIndex } from '../search-index.js';
import type { FoldTable } from './fold-table.js';
import { FoldedCursor } from './folded-cursor.js';
import { FoldedText, MAX_STRETCH } from './folded-text.js';
import { type Lexicon, lexiconBytes } from './lexicon.js';

export class FoldedIndex implements SearchIndex {
  readonly stored: EngineIndex;
  readonly lexicons: readonly Lexicon[];
  /** In letters. */
  readonly longestForm: number;
  readonly longestMatch: number;
  readonly isWordChar: (codePoint: number) => boolean;
  readonly #table: FoldTable;
  /** Left by the last search that reached its end, so that a short text allocates no buffers. */
  #spareText: FoldedText | undefined;

  constructor(stored: EngineIndex, table: FoldTable, lexicons: readonly Lexicon[]) {
    this.stored = stored;
    this.lexicons = lexicons;
    this.longestForm = Math.max(0, ...lexicons.map(({ index }) => index.longestMatch));
    this.longestMatch = this.longestForm * MAX_STRETCH;
    this.isWordChar = table.isWordChar;
    this.#table = table;
  }

  get memoryBytes(): number {
    return this.lexicons.reduce((sum, lexicon) => sum + lexiconBytes(lexicon), this.#table.memoryBytes);
  }

  open(history?: TextHistory): Cursor {
    return new FoldedCursor(this, history);
  }

  keyword(id: number): string {
    return this.stored.keyword(id);
  }

  keywords(): IterableIterator<string> {
    return this.stored.keywords();
  }

  decode(bytes: Uint8Array): string {
    return this.stored.decode(bytes);
  }

  borrowText(): FoldedText {
    const text = this.#spareText ?? new FoldedText(this.#table);
    this.#spareText = undefined;
    return text;
  }

  returnText(text: FoldedText): void {
    text.clear();
    this.#spareText = text;
  }
}
