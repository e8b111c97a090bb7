// One version of a list, seen through folds. Its matches carry the ids of the stored keywords.
import { type Details, decodeDetails, hasRules } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { compareKeywords, toLowercase } from '../../format/keyword.js';
import type { Steps } from '../../support/pacer.js';
import type { Cursor } from '../engine/cursor.js';
import { UNFOLDED } from '../engine/interface.generated.js';
import type { Base, VersionIndex } from '../matcher/version-index.js';
import type { SearchIndex } from '../search/search-index.js';
import { type FoldTable, foldTable } from './fold-table.js';
import { FoldedScan } from './folded-cursor.js';
import { holdsKeyword } from './keyword-forms.js';
import { compileLexicons, type Entries, type Lexicon } from './lexicon.js';

/** What V8 takes for an index or a lexicon, about. */
const OBJECT_BYTES = 700;

/** What versions that differ by a few keywords share. */
export type SharedFolds = WeakMap<Base, Lexicon[]>;

/** An entry with `folds: false` is compiled under no fold, and a keyword can have entries of both kinds. */
function* underTables(
  records: Iterable<[id: number, keyword: string]>,
  detailsOf: (id: number) => Details,
): Entries {
  for (const [id, keyword] of records) {
    const details = detailsOf(id);
    const entries =
      hasRules(details) && details.includes('"folds":false') ? decodeDetails(keyword, details) : undefined;
    if (entries?.some((entry) => entry.folds === false)) yield [id, keyword, UNFOLDED];
    if (entries?.some((entry) => entry.folds !== false) ?? true) yield [id, keyword, 0];
  }
}

/** Only what the version changes is folded, if its base has been. */
export function* foldVersion(
  stored: VersionIndex,
  table: FoldTable,
  shared: SharedFolds,
): Steps<FoldedIndex> {
  const { base, overlay } = stored;
  const baseLexicons =
    shared.get(base) ??
    (yield* compileLexicons(
      underTables(base.image.keywords(), (id) => base.detailsOf(id)),
      table,
      base.settings,
    ));
  shared.set(base, baseLexicons);
  const changed = Array.from(
    new Set([...overlay.added.keys(), ...overlay.details.keys()]),
    (id): [number, string] => [id, overlay.added.get(id) ?? base.image.spell(id)],
  );
  const ownLexicons = yield* compileLexicons(
    underTables(changed, (id) => stored.detailsOf(id)),
    table,
    base.settings,
  );
  const exceptions: FoldedIndex[] = [];
  for (const phrases of stored.exceptions) exceptions.push(yield* foldVersion(phrases, table, shared));
  return new FoldedIndex(stored, table, baseLexicons, ownLexicons, exceptions);
}

export class FoldedIndex implements SearchIndex {
  readonly lexicons: readonly Lexicon[];
  readonly longestMatch: number;
  readonly bareAutomaton = undefined;
  readonly hasExtras: boolean;
  readonly hasRules: boolean;
  readonly exceptions: readonly FoldedIndex[];
  readonly isWordChar: (codePoint: number) => boolean;
  readonly #stored: VersionIndex;
  readonly #table: FoldTable;
  readonly #scan: FoldedScan;

  constructor(
    stored: VersionIndex,
    table: FoldTable,
    base: Lexicon[],
    own: Lexicon[],
    exceptions: FoldedIndex[],
  ) {
    const { removedIds, details } = stored.overlay;
    this.#stored = stored;
    this.#table = table;
    this.lexicons = base.concat(own);
    this.#scan = new FoldedScan(
      [
        {
          lexicons: base,
          firstId: 0,
          removedIds: new Set([...removedIds, ...details.keys()]),
          isAside: false,
        },
        { lexicons: own, firstId: 0, isAside: false },
      ],
      (a, b, written) => compareRivals(stored.keyword(a), stored.keyword(b), written, table.caseSensitive),
    );
    this.longestMatch = Math.max(0, ...this.lexicons.map((lexicon) => lexicon.longestMatch));
    this.hasExtras = stored.hasExtras;
    this.hasRules = stored.hasRules;
    this.exceptions = exceptions;
    this.isWordChar = table.isWordChar;
  }

  get caseSensitive(): boolean {
    return this.#table.caseSensitive;
  }

  /** The table is not counted here: the whole program has one for each choice of folds. */
  get memoryBytes(): number {
    const parts = [...this.lexicons.map((lexicon) => lexicon.image), ...this.exceptions];
    return parts.reduce((sum, part) => sum + OBJECT_BYTES + part.memoryBytes, OBJECT_BYTES);
  }

  open(wordEdges = 0): Cursor {
    return this.#scan.open(wordEdges);
  }

  hasId(id: number): boolean {
    return this.#stored.hasId(id);
  }

  keyword(id: number): string {
    return this.#stored.keyword(id);
  }

  entry(id: number): Entry {
    return this.#stored.entry(id);
  }

  nextEntry(id: number): number {
    return this.#stored.nextEntry(id);
  }

  isSpelledAs(id: number, written: string): boolean {
    const { keyword, caseSensitive, folds } = this.entry(id);
    if (written === keyword) return true;
    if (folds === false) return !caseSensitive && !this.caseSensitive && toLowercase(written) === keyword;
    // An entry that asks for its case keeps it, even where the case fold is on.
    return holdsKeyword(written, keyword, foldTable(this.#table.without(['case']).folds, true));
  }

  exceptionsOf(): readonly SearchIndex[] {
    return this.exceptions;
  }

  layerOf(): undefined {
    return undefined;
  }

  keywords(): IterableIterator<string> {
    return this.#stored.keywords();
  }
}

function compareRivals(first: string, second: string, written: string, caseSensitive: boolean): number {
  const isSpelled = (keyword: string): boolean =>
    keyword.length === written.length &&
    (keyword === written || (!caseSensitive && toLowercase(keyword) === toLowercase(written)));
  return Number(isSpelled(second)) - Number(isSpelled(first)) || compareKeywords(first, second);
}
