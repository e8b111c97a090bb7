// The folding half of the engine, in one scanner's memory: its tables, its buffers and its one call.
import { loadFoldModule } from '#folds-module';
import { AcorError } from '../../support/errors.js';
import type { Image } from './image.js';
import {
  ASIDE_PASS,
  COUNT_SHIFT,
  ENTRIES,
  FIXED_END,
  type FoldExports,
  KINDS,
  MAIN_PASS,
  OCCURRENCE_FIELDS,
  PASS_BYTES,
  SEARCH_EDGES,
  TABLE_BYTES,
  TABLE_FLAGS,
  WINDOW_UNITS,
} from './interface.generated.js';
import { Guest } from './wasm/guest.js';
import { sharedScanner } from './wasm/program.js';
import type { Scanner } from './wasm/scanner.js';

/** As `placeWorkspace` takes them: units, letters of a skeleton, letters of one group, and occurrences. Then passes. */
const FIRST_CAPACITIES = [WINDOW_UNITS * 2, WINDOW_UNITS * 2, 256, 1024, 64];
const [UNITS, OCCURRENCES, PASSES] = [0, 3, 4];
/** The most of each that keeps the workspace within 32-bit addresses. */
const MAX_CAPACITY = 1 << 25;
/** A workspace that has grown past this is given up when a short text comes. */
const MAX_KEPT_BYTES = 2 << 20;

/** See `Spelling` in assembly/folds/read/table.ts. */
export interface Spelling {
  symbols: readonly number[];
  ambiguity: number;
  differs: boolean;
  kind: number;
  tokens: readonly number[];
  /** For the table's ENTRIES. */
  entry: number;
}

/** The ambiguities that a region has. */
export interface Mix {
  /** One for each way to read them but that of variant 0. */
  readonly variants: readonly number[];
  with(ambiguity: number): Mix;
}

/** What the engine asks of a choice of folds. */
export interface TableSource {
  readonly id: number;
  readonly properties: number;
  readonly unmixed: Mix;
  spell(codePoint: number, variant: number): Spelling;
  compose(base: number, mark: number, next: number): number;
}

/** See `Pass` in assembly/folds/lexicon.ts. */
export interface CompiledLexicon {
  readonly table: TableSource | undefined;
  /** Undefined where the list has no folds. */
  readonly listTable: TableSource | undefined;
  readonly image: Image;
  /** From the image to what follows it. */
  readonly offset: number;
  readonly edges: number;
}

interface Part {
  readonly lexicons: readonly CompiledLexicon[];
  readonly isAside: boolean;
}

/** The lexicons that one call searches, and the part that each is of. */
export interface PassList<Owner extends Part = Part> {
  readonly id: number;
  readonly folder: Folder;
  readonly lexicons: readonly CompiledLexicon[];
  readonly parts: readonly Owner[];
}

/** See assembly/folds/report.ts. */
export interface Status {
  settledEnd: number;
  pendingStart: number;
  pendingMainStart: number;
}

let foldModule: WebAssembly.Module | undefined;
let listCount = 0;
const folders = new WeakMap<Scanner, Folder>();

/** A large lexicon has a scanner of its own. The small ones join the first such, so that they share its skeleton. */
export function passListsOf<Owner extends Part>(parts: readonly Owner[]): PassList<Owner>[] {
  const passes = parts.flatMap((part) => part.lexicons.map((lexicon) => ({ lexicon, part })));
  // A list's own table comes first, since the others use its notes, and no table comes last.
  const rankOf = ({ table, listTable }: CompiledLexicon): number =>
    table === listTable ? 0 : (table?.id ?? 2 ** 30);
  passes.sort(
    ({ lexicon: a }, { lexicon: b }) =>
      (a.listTable?.id ?? 0) - (b.listTable?.id ?? 0) || rankOf(a) - rankOf(b),
  );
  const residents = passes.flatMap(({ lexicon }) =>
    lexicon.image.automaton.image ? [] : lexicon.image.automaton.scanner,
  );
  const scanners = residents.length > 0 ? [...new Set(residents)] : [sharedScanner()];
  return scanners.map((scanner, i) => {
    const own = passes.filter(
      ({
        lexicon: {
          image: { automaton },
        },
      }) => (automaton.image ? i === 0 : automaton.scanner === scanner),
    );
    if (!folders.has(scanner)) folders.set(scanner, new Folder(scanner));
    return {
      id: ++listCount,
      folder: folders.get(scanner) as Folder,
      lexicons: own.map(({ lexicon }) => lexicon),
      parts: own.map(({ part }) => part),
    };
  });
}

/** Zeros that are slow to fill again, so that a scanner makes room to keep them. */
class Blank extends Guest {
  override get heldBytes(): number {
    return this.byteLength;
  }
}

/** A guest of the shared scanner, as a guest of another. */
class Visitor extends Guest {
  readonly #original: Guest;

  constructor(original: Guest) {
    super(original.byteLength);
    this.#original = original;
  }

  override get heldBytes(): number {
    return this.#original.heldBytes;
  }

  override writeTo(target: Int32Array, first: number): void {
    this.#original.writeTo(target, first);
  }
}

export class Folder {
  /** What the last `find` found: `Occurrence` in assembly/folds/workspace.ts. It lies in engine memory. */
  occurrences: Int32Array = new Int32Array(0);
  /** Of the last text: MAY_HAVE_ESCAPES and NOT_PLAIN. */
  traits = 0;
  readonly #scanner: Scanner;
  readonly #engine: FoldExports;
  readonly #findFolded: FoldExports['findFolded'];
  /** A table is blank at first: when the scanner forgets it, it is filled again as characters are met. */
  readonly #guests = new WeakMap<TableSource | Guest, Guest>();
  /** By address, for the passes that are placed. */
  readonly #tables = new Map<number, TableSource>();
  #mix!: Mix;
  #capacities = FIRST_CAPACITIES;
  #workspace!: Guest;
  /** What was last placed, and where. */
  #placedList = 0;
  #placedEpoch = 0;
  #placedWords: Int32Array | undefined;
  #source = 0;
  #passes = 0;
  #hits = 0;
  #status = 0;

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
    foldModule ??= loadFoldModule();
    const { memory, filterWindow, scanCandidates, pendingLength } = scanner.exports;
    const tableAt = (address: number): TableSource => this.#tables.get(address >>> 0) as TableSource;
    this.#engine = new WebAssembly.Instance(foldModule, {
      env: { memory },
      imports: {
        filterWindow,
        scanCandidates,
        pendingLength,
        spell: (table: number, codePoint: number, variant: number, address: number) =>
          this.#write(tableAt(table).spell(codePoint, variant), table >>> 0, codePoint, variant, address),
        compose: (table: number, base: number, mark: number, next: number) =>
          tableAt(table).compose(base, mark, next),
        meetAmbiguity: (table: number, ambiguity: number, isFirst: number) => {
          this.#mix = (isFirst ? tableAt(table).unmixed : this.#mix).with(ambiguity);
        },
        variantAt: (index: number) => (index < this.#mix.variants.length ? this.#mix.variants[index] : 0),
      },
    }).exports as unknown as FoldExports;
    this.#findFolded = this.#engine.findFolded;
    this.#resize(FIRST_CAPACITIES);
  }

  /** See `findFolded` in assembly/folds/find.ts. `status` is given where the text goes on, and can only be lowered. */
  find(
    list: PassList,
    text: string,
    from: number,
    reportedEnd: number,
    wordEdges: number,
    status: Status | undefined,
    maySkipAsides: boolean,
  ): number {
    const scanner = this.#scanner;
    const { length } = text;
    if (length > this.#capacities[UNITS]) this.#grow(UNITS, length);
    else if (this.#workspace.byteLength > MAX_KEPT_BYTES && length < WINDOW_UNITS / 4)
      this.#resize(FIRST_CAPACITIES);
    for (;;) {
      if (list.id !== this.#placedList || !this.isInPlace) this.#place(list);
      scanner.writeString(this.#source, text, 0, length);
      let count: number;
      try {
        count = this.#findFolded(
          this.#passes,
          list.lexicons.length,
          this.#hits,
          length,
          from,
          reportedEnd,
          wordEdges,
          status === undefined ? 1 : 0,
          maySkipAsides ? 1 : 0,
        );
      } catch (cause) {
        throw scanner.recover(cause);
      }
      if (count < 0) {
        this.#grow(-count, this.#capacities[-count] * 2);
        continue;
      }
      if (status !== undefined) {
        status.settledEnd = Math.min(status.settledEnd, scanner.words[this.#status]);
        status.pendingStart = Math.min(status.pendingStart, scanner.words[this.#status + 1]);
        status.pendingMainStart = Math.min(status.pendingMainStart, scanner.words[this.#status + 2]);
      }
      this.traits = count & ((1 << COUNT_SHIFT) - 1);
      return count >> COUNT_SHIFT;
    }
  }

  /** False once the scanner has moved or forgotten the workspace, and `occurrences` with it. */
  get isInPlace(): boolean {
    return this.#scanner.epoch === this.#placedEpoch && this.#scanner.words === this.#placedWords;
  }

  #grow(buffer: number, needed: number): void {
    if (needed > MAX_CAPACITY)
      throw new AcorError(
        'INPUT_LIMIT',
        `under folds, one match may take at most ${MAX_CAPACITY} UTF-16 units or letters`,
      );
    this.#resize(
      this.#capacities.map((capacity, i) => (i === buffer ? 2 ** (32 - Math.clz32(needed - 1)) : capacity)),
    );
  }

  #resize(capacities: number[]): void {
    this.#capacities = capacities;
    this.#workspace = new Blank(this.#placeWorkspace(0) + capacities[PASSES] * PASS_BYTES);
    this.#placedEpoch = 0;
  }

  #placeWorkspace(address: number): number {
    const [units, skeletonLetters, groupLetters, occurrences] = this.#capacities;
    return this.#engine.placeWorkspace(address, units, skeletonLetters, groupLetters, occurrences) >>> 0;
  }

  #guestOf(key: TableSource | Guest): Guest {
    if (key instanceof Guest && this.#scanner === sharedScanner()) return key;
    if (!this.#guests.has(key))
      this.#guests.set(key, key instanceof Guest ? new Visitor(key) : new Blank(TABLE_BYTES));
    return this.#guests.get(key) as Guest;
  }

  /** Has the workspace, and the list's tables and images, in memory together, and writes its passes. */
  #place({ id, lexicons, parts }: PassList): void {
    const scanner = this.#scanner;
    if (lexicons.length > this.#capacities[PASSES]) this.#grow(PASSES, lexicons.length);
    if (scanner !== sharedScanner()) scanner.reserve(...sharedScanner().reserved);
    const guests = [this.#workspace];
    for (const { table, listTable, image } of lexicons) {
      for (const key of [table, listTable, image.automaton.image]) if (key) guests.push(this.#guestOf(key));
    }
    if (guests.some((guest) => guest.epoch !== scanner.epoch)) scanner.admit([...new Set(guests)]);
    const { words } = scanner;
    if (!this.isInPlace) {
      const engine = this.#engine;
      this.#passes = this.#placeWorkspace(this.#workspace.address);
      engine.prepareWorkspace();
      const output = engine.output.value >>> 2;
      this.occurrences = words.subarray(output, output + this.#capacities[OCCURRENCES] * OCCURRENCE_FIELDS);
      this.#source = engine.source.value >>> 0;
      this.#status = engine.status.value >>> 2;
      this.#hits = scanner.matches.byteOffset;
      this.#tables.clear();
      this.#placedEpoch = scanner.epoch;
      this.#placedWords = words;
    }
    let at = this.#passes >>> 2;
    for (let i = 0; i < lexicons.length; i++) {
      const { table, listTable, image, offset, edges } = lexicons[i];
      const { isAside } = parts[i];
      const address = image.automaton.image ? this.#guestOf(image.automaton.image).address : FIXED_END;
      words[at++] = this.#addressOf(table);
      words[at++] = this.#addressOf(listTable);
      words[at++] = address;
      words[at++] = address + offset;
      words[at++] = isAside && edges === SEARCH_EDGES ? 0 : edges;
      words[at++] = isAside ? ASIDE_PASS : MAIN_PASS;
    }
    this.#placedList = id;
  }

  /** Of a table that is in memory, or 0 for none. */
  #addressOf(table: TableSource | undefined): number {
    if (table === undefined) return 0;
    const { address } = this.#guestOf(table);
    this.#tables.set(address, table);
    this.#scanner.words[(address + TABLE_FLAGS) >>> 2] = table.properties;
    return address;
  }

  #write(spelling: Spelling, table: number, codePoint: number, variant: number, address: number): void {
    const { words, bytes } = this.#scanner;
    const { symbols, ambiguity, differs, kind, tokens, entry } = spelling;
    words.set(
      [...symbols, codePoint + 1, variant, ambiguity, Number(differs), kind, tokens.length, ...tokens],
      address >>> 2,
    );
    if (codePoint > 0xffff) return;
    words[((table + ENTRIES) >>> 2) + codePoint] = entry;
    bytes[table + KINDS + codePoint] = kind;
  }
}
