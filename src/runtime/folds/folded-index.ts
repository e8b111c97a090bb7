// One version of a dictionary, seen through folds. Its matches carry the ids of the stored keywords.
import type { Entry } from '../../format/entry.js';
import type { Cursor } from '../engine/cursor.js';
import type { VersionIndex } from '../matcher/version-index.js';
import type { SearchIndex } from '../search/search-index.js';
import type { FoldTable } from './fold-table.js';
import { FoldedCursor } from './folded-cursor.js';
import { FoldedText, MAX_STRETCH } from './folded-text.js';
import { type Lexicon, lexiconBytes } from './lexicon.js';

export class FoldedIndex implements SearchIndex {
  readonly stored: VersionIndex;
  readonly lexicons: readonly Lexicon[];
  /** In letters. */
  readonly longestForm: number;
  readonly longestMatch: number;
  readonly isWordChar: (codePoint: number) => boolean;
  readonly bareAutomaton = undefined;
  readonly hasExtras: boolean;
  readonly hasRules: boolean;
  readonly exceptions: readonly SearchIndex[];
  readonly #table: FoldTable;
  /** Left by the last search that reached its end, so that a short text allocates no buffers. */
  #spareText: FoldedText | undefined;

  constructor(stored: VersionIndex, table: FoldTable, lexicons: readonly Lexicon[]) {
    this.stored = stored;
    this.lexicons = lexicons;
    this.longestForm = Math.max(0, ...lexicons.map(({ index }) => index.longestKeyword));
    this.longestMatch = this.longestForm * MAX_STRETCH;
    this.isWordChar = table.isWordChar;
    this.#table = table;
    this.hasExtras = stored.hasExtras;
    this.hasRules = stored.hasRules;
    this.exceptions = stored.exceptions;
  }

  get memoryBytes(): number {
    return this.lexicons.reduce((sum, lexicon) => sum + lexiconBytes(lexicon), this.#table.memoryBytes);
  }

  open(): Cursor {
    return new FoldedCursor(this);
  }

  keyword(id: number): string {
    return this.stored.keyword(id);
  }

  keywords(): IterableIterator<string> {
    return this.stored.keywords();
  }

  hasId(id: number): boolean {
    return this.stored.hasId(id);
  }

  entry(id: number): Entry {
    return this.stored.entry(id);
  }

  nextEntry(id: number): number {
    return this.stored.nextEntry(id);
  }

  isSpelledAs(id: number, written: string): boolean {
    return this.stored.isSpelledAs(id, written);
  }

  exceptionsOf(): readonly SearchIndex[] {
    return this.exceptions;
  }

  layerOf(): undefined {
    return undefined;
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
