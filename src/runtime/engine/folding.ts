// The folding half of the engine, in one scanner's memory: its tables, its buffers and its two calls.
import { loadFoldModule } from '#folds-module';
import { AcorError } from '../../support/errors.js';
import type { Automaton } from './automaton.js';
import {
  COMBINES,
  ENTRIES,
  FIRST_KANA,
  type FoldExports,
  MATCH_FIELDS,
  SIMPLE,
  TABLE_BYTES,
  TABLE_FLAGS,
  VARIANT_SHIFT,
  VOICED_FORMS,
  WINDOW_UNITS,
} from './interface.generated.js';
import { MatchList } from './match-list.js';
import { Guest } from './wasm/guest.js';
import type { Scanner } from './wasm/scanner.js';

const FIRST_CAPACITY = WINDOW_UNITS * 2;
const MAX_CAPACITY = 1 << 24;

/** A character's tokens, and the variants that read it otherwise. See `Spelling` in assembly/folds/table.ts. */
export interface Spelling {
  tokens: readonly number[];
  differsIn: number;
}

/** What the engine asks of a choice of folds. */
export interface Speller {
  readonly flags: number;
  spell(codePoint: number, variant: number): Spelling;
  voicings(): Iterable<[base: number, mark: number, voiced: number]>;
}

let foldModule: WebAssembly.Module | undefined;
const folders = new WeakMap<Scanner, Folder>();

export function folderOf(scanner: Scanner): Folder {
  if (!folders.has(scanner)) folders.set(scanner, new Folder(scanner));
  return folders.get(scanner) as Folder;
}

export class Folder {
  /** What the last `find` found, in the order found. It lies in engine memory. */
  readonly found = new MatchList();
  readonly #scanner: Scanner;
  readonly #engine: FoldExports;
  /** A table is a blank guest: when the scanner forgets it, it is filled again as characters are met. */
  readonly #tables = new WeakMap<Speller, Guest>();
  #speller!: Speller;
  #table!: Guest;
  #workspace!: Guest;
  #capacity = 0;
  #lettersAt = 0;
  /** The scanner's epoch and memory when the workspace was placed. */
  #placedEpoch = 0;
  #placedWords: Int32Array | undefined;

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
    foldModule ??= loadFoldModule();
    const { memory, filterWindow, scanCandidates, pendingLength } = scanner.exports;
    this.#engine = new WebAssembly.Instance(foldModule, {
      env: { memory },
      imports: {
        filterWindow,
        scanCandidates,
        pendingLength,
        spell: (key: number, address: number) => this.#spell(key, address),
      },
    }).exports as unknown as FoldExports;
    this.#makeRoom(FIRST_CAPACITY);
  }

  /** Of the last `find`, if that was not of a text's end. See assembly/folds/report.ts. */
  get settledEnd(): number {
    return this.#engine.settledEnd.value;
  }

  get pendingStart(): number {
    return this.#engine.pendingStart.value;
  }

  /** Searches `text` for the lexicon that lies `lexiconOffset` after the automaton's image. */
  find(
    speller: Speller,
    automaton: Automaton,
    lexiconOffset: number,
    text: string,
    reportedEnd: number,
    isEnd: boolean,
    wordEdges: number,
  ): void {
    const scanner = this.#scanner;
    const engine = this.#engine;
    for (this.found.count = -1; this.found.count < 0; ) {
      this.#place(speller, text, automaton);
      engine.useLexicon(automaton.address, automaton.address + lexiconOffset, scanner.matches.byteOffset);
      try {
        this.found.count = engine.findFolded(this.#table.address, text.length, reportedEnd, isEnd, wordEdges);
      } catch (cause) {
        throw scanner.recover(cause);
      }
      if (this.found.count < 0) this.#makeRoom(this.#capacity * 2);
    }
  }

  /** A view of the keyword's letters, and one more for its last gap: `Letter` in assembly/folds/workspace.ts. */
  readKeyword(
    speller: Speller,
    keyword: string,
    variant: number,
  ): [words: Int32Array, first: number, count: number] {
    for (;;) {
      this.#place(speller, keyword, undefined);
      const count = this.#engine.readKeyword(this.#table.address, variant, keyword.length);
      if (count >= 0) return [this.#scanner.words, this.#lettersAt, count];
      this.#makeRoom(this.#capacity * 2);
    }
  }

  #makeRoom(capacity: number): void {
    if (capacity > MAX_CAPACITY) {
      throw new AcorError('INPUT_LIMIT', `folds take at most ${MAX_CAPACITY} letters or matches at once`);
    }
    this.#capacity = capacity;
    this.#workspace = new Guest(this.#engine.placeWorkspace(0, capacity));
    this.#placedEpoch = 0;
  }

  /** Has the table, the workspace and the automaton in memory together, and the text in the workspace. */
  #place(speller: Speller, text: string, automaton: Automaton | undefined): void {
    const scanner = this.#scanner;
    if (text.length >= this.#capacity) this.#makeRoom(2 ** (32 - Math.clz32(text.length)));
    if (speller !== this.#speller) {
      if (!this.#tables.has(speller)) this.#tables.set(speller, new Guest(TABLE_BYTES));
      this.#speller = speller;
      this.#table = this.#tables.get(speller) as Guest;
    }
    const table = this.#table;
    const image = automaton?.image;
    const { epoch } = scanner;
    if (
      table.epoch !== epoch ||
      this.#placedEpoch !== epoch ||
      (image !== undefined && image.epoch !== epoch)
    ) {
      const filledEpoch = table.epoch;
      scanner.admit(image ? [table, this.#workspace, image] : [table, this.#workspace]);
      if (table.epoch !== filledEpoch) this.#beginTable();
    }
    if (this.#placedEpoch !== scanner.epoch || this.#placedWords !== scanner.words) {
      this.#engine.placeWorkspace(this.#workspace.address, this.#capacity);
      this.#engine.writePackings();
      const output = this.#engine.output.value >>> 2;
      this.found.fields = scanner.words.subarray(output, output + (this.#capacity + 1) * MATCH_FIELDS);
      this.#lettersAt = this.#engine.letters.value >>> 2;
      this.#placedEpoch = scanner.epoch;
      this.#placedWords = scanner.words;
    }
    automaton?.place();
    scanner.writeString(this.#workspace.address, text, 0, text.length);
  }

  #beginTable(): void {
    const { words, units } = this.#scanner;
    const { address } = this.#table;
    words[(address + TABLE_FLAGS) >>> 2] = this.#speller.flags;
    for (const [base, mark, voiced] of this.#speller.voicings()) {
      units[((address + VOICED_FORMS) >>> 1) + (base - FIRST_KANA) * 2 + mark] = voiced;
    }
  }

  #spell(key: number, address: number): void {
    const { words } = this.#scanner;
    const codePoint = key & ((1 << VARIANT_SHIFT) - 1);
    const { tokens, differsIn } = this.#speller.spell(codePoint, key >>> VARIANT_SHIFT);
    words.set([key + 1, differsIn, tokens.length, ...tokens], address >>> 2);
    const isSurrogate = codePoint >>> 11 === 0xd800 >>> 11;
    if (
      codePoint < 0x10000 &&
      !isSurrogate &&
      tokens.length === 1 &&
      differsIn === 0 &&
      !(tokens[0] & COMBINES)
    ) {
      words[((this.#table.address + ENTRIES) >>> 2) + codePoint] = tokens[0] | SIMPLE;
    }
  }
}
