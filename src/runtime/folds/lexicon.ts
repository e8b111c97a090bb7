// Compiles keywords for folded search. assembly/folds/lexicon.ts has the layout.
import type { Steps } from '../../support/pacer.js';
import { ImageBuilder } from '../engine/builder.js';
import { type Folder, folderOf } from '../engine/folding.js';
import { copyImage, type Image } from '../engine/image.js';
import {
  BARE,
  CELL_COUNT_FIELD,
  EXACT_CASE,
  FORM_HEADER_BYTES,
  LEXICON_HEADER_BYTES,
  MAX_GAP,
  MAX_STRETCH,
  NEEDS_END,
  NEEDS_START,
  OWN_BOUNDARY,
  STARTS_GROUP,
  UNFOLDED,
  WORD_END,
  WORD_START,
} from '../engine/interface.generated.js';
import type { PresetSettings } from '../engine/presets.js';
import { alignTo64 } from '../engine/wasm/scanner.js';
import { Anchors } from './anchors.js';
import { type FoldTable, foldTable } from './fold-table.js';
import { type Form, formsOf } from './keyword-forms.js';

/** Pacer work for each unit of a keyword that is folded, and for each form that is placed. */
const UNIT_WORK = 8;
const PLACE_WORK = 4;
const PLACE_BATCH = 1 << 13;
const BATCH_UNITS = 1 << 14;
const FORM_HEADER_WORDS = FORM_HEADER_BYTES >> 2;

/** The keywords that are searched under one table. Each lexicon costs a pass over the text. */
export interface Lexicon {
  readonly table: FoldTable;
  readonly image: Image;
  /** From the image to what follows it. */
  readonly offset: number;
  readonly folder: Folder;
  /** In UTF-16 units. */
  readonly longestMatch: number;
  /** Replaces the search's `wordEdges`. */
  readonly ownEdges: number | undefined;
  readonly memoryBytes: number;
}

/** `rules` are the bits of assembly/rules.ts. An EXACT_CASE entry's `keyword` is its spelling. */
export type Entries = Iterable<[id: number, keyword: string, rules: number]>;

export function* compileLexicons(
  entries: Entries,
  listTable: FoldTable,
  settings: PresetSettings,
): Steps<Lexicon[]> {
  const builders = new Map<string, LexiconBuilder>();
  const add = (id: number, keyword: string, table: FoldTable, edges: number | undefined): void => {
    const { forms, fallbacks } = formsOf(keyword, table);
    const name = `${edges} ${table.name}`;
    if (forms.length > 0 && !builders.has(name)) builders.set(name, new LexiconBuilder(table, edges));
    for (const form of forms) builders.get(name)?.add(id, form);
    for (const smaller of fallbacks) add(id, keyword, smaller, edges);
  };
  let work = 0;
  for (const [id, keyword, rules] of entries) {
    let table = rules & UNFOLDED ? foldTable([], listTable.caseSensitive) : listTable;
    if (rules & EXACT_CASE) table = foldTable(table.without(['case']).folds, true);
    const ownEdges = (rules & NEEDS_START ? WORD_START : 0) | (rules & NEEDS_END ? WORD_END : 0);
    add(id, keyword, table, rules & OWN_BOUNDARY ? ownEdges : undefined);
    work += keyword.length * UNIT_WORK;
    if (work < BATCH_UNITS) continue;
    yield work;
    work = 0;
  }
  const lexicons: Lexicon[] = [];
  for (const builder of builders.values()) lexicons.push(yield* builder.finish(settings));
  return lexicons;
}

class LexiconBuilder {
  readonly #table: FoldTable;
  // The table has lowercased the skeletons, and will lowercase the text.
  readonly #image = new ImageBuilder(true);
  /** Skeletons that the image has not been given yet. */
  #lengths: number[] = [];
  #units: number[] = [];
  /** In the order added: each form's id and letter count, then its traits, four to a word. */
  #forms = new Int32Array(64);
  #formWords = 0;
  readonly #anchors = new Anchors();
  #heaviest = 0;
  #widestGap = MAX_GAP;

  readonly #ownEdges: number | undefined;

  constructor(table: FoldTable, ownEdges: number | undefined) {
    this.#ownEdges = ownEdges;
    this.#table = table;
  }

  add(id: number, { skeleton, traits, weight, widestGap }: Form): void {
    const count = traits.every((trait) => trait === STARTS_GROUP) ? 0 : traits.length;
    const at = this.#formWords;
    this.#formWords += 2 + ((count + 3) >> 2);
    if (this.#formWords > this.#forms.length) {
      const full = this.#forms;
      this.#forms = new Int32Array(this.#formWords * 2);
      this.#forms.set(full);
    }
    this.#forms[at] = id;
    this.#forms[at + 1] = count;
    for (let i = 0; i < count; i++) this.#forms[at + 2 + (i >> 2)] |= traits[i] << ((i & 3) * 8);
    this.#heaviest = Math.max(this.#heaviest, weight);
    this.#widestGap = Math.max(this.#widestGap, widestGap);
    this.#anchors.add(skeleton);
    this.#lengths.push(skeleton.length);
    for (const unit of skeleton) this.#units.push(unit);
    if (this.#units.length >= BATCH_UNITS) this.#flush();
  }

  *finish(settings: PresetSettings): Steps<Lexicon> {
    this.#flush();
    const { image: built, ids: cells } = yield* this.#image.finish(settings);
    const cellCount = new Int32Array(built.buffer, built.byteOffset)[CELL_COUNT_FIELD];
    const firstLinks = LEXICON_HEADER_BYTES >> 2;
    const words = new Int32Array(firstLinks + cellCount + this.#formWords + cells.length);
    words.set([this.#image.longestKeyword, this.#widestGap, ...this.#anchors.toWords(this.#table)]);
    let end = firstLinks + cellCount;
    for (let form = 0, at = 0; form < cells.length; form++) {
      const id = this.#forms[at++];
      const count = this.#forms[at++];
      const link = firstLinks + cells[form];
      if (count === 0 && words[link] === 0) words[link] = (id << 1) | BARE;
      else {
        words[end] = words[link];
        words[end + 1] = id;
        words[end + 2] = count;
        words[link] = end << 2;
        end += FORM_HEADER_WORDS;
        for (let left = (count + 3) >> 2; left > 0; left--) words[end++] = this.#forms[at++];
      }
      if (form % PLACE_BATCH === PLACE_BATCH - 1) yield PLACE_BATCH * PLACE_WORK;
    }
    const image = yield* copyImage(built, new Uint8Array(words.buffer, 0, end << 2));
    this.#image.release();
    return {
      table: this.#table,
      image,
      ownEdges: this.#ownEdges,
      memoryBytes: image.memoryBytes,
      offset: alignTo64(image.byteLength),
      folder: folderOf(image.automaton.scanner),
      // The copies beyond each end of the core have a stretch of their own, and the last of them its marks.
      longestMatch: (this.#heaviest + 3) * MAX_STRETCH,
    };
  }

  #flush(): void {
    if (this.#lengths.length > 0)
      this.#image.addUnits(new Int32Array(this.#lengths), new Uint16Array(this.#units));
    this.#lengths = [];
    this.#units = [];
  }
}
