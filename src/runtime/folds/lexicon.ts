// Compiles entries for folded search. assembly/folds/lexicon.ts has the layout.
import type { Steps } from '../../support/pacer.js';
import { ImageBuilder, MAX_KEYWORDS, MAX_TOTAL_UNITS } from '../engine/builder.js';
import type { CompiledLexicon } from '../engine/folding.js';
import { copyImage } from '../engine/image.js';
import {
  AS_WRITTEN,
  BARE,
  BARE_ID_SHIFT,
  CELL_COUNT_FIELD,
  EXACT_CASE,
  FORM_HEADER_BYTES,
  HAS_EXTRAS,
  IS_NATIVE,
  IS_NOTABLE,
  IS_PUNCTUATION,
  LEXICON_HEADER_BYTES,
  MAX_GAP,
  NEEDS_END,
  NEEDS_START,
  OWN_BOUNDARY,
  SEARCH_EDGES,
  STARTS_GROUP,
  UNFOLDED,
} from '../engine/interface.generated.js';
import type { PresetSettings } from '../engine/presets.js';
import { alignTo64 } from '../engine/wasm/scanner.js';
import { addSymbol, isPunctuation, isSymbol } from './characters.js';
import type { FoldTable } from './fold-table.js';
import { type Form, formsAsWritten, formsOf, isTooLongToFold } from './keyword-forms.js';
import type { Speller } from './speller.js';
import { StartFilter } from './start-filter.js';

/** Pacer work for each letter that is folded, for each form, and for each form that is placed. */
const LETTER_WORK = 8;
const FORM_WORK = 40;
const PLACE_WORK = 4;
const PLACE_BATCH = 1 << 13;
const BATCH_UNITS = 1 << 14;
const FORM_HEADER_WORDS = FORM_HEADER_BYTES >> 2;
/** Folding can make a list many times as long. A lexicon that has this share of an image's limits takes no more. */
const FULL_SHARE = 1 / 4;
/** What V8 takes for a lexicon's objects, about. */
const OBJECT_BYTES = 700;
const [DIGIT_ZERO, DIGIT_NINE] = [0x30, 0x39];

/** Forms that are searched under one table, and need the same word boundaries. Each costs a scan of the skeleton. */
export interface Lexicon extends CompiledLexicon {
  readonly memoryBytes: number;
}

/** `rules` are the bits of assembly/rules.ts. An EXACT_CASE entry's `keyword` is its spelling. */
export type Entries = Iterable<[id: number, keyword: string, rules: number]>;

export function* compileLexicons(
  entries: Entries,
  table: FoldTable,
  settings: PresetSettings,
): Steps<Lexicon[]> {
  const { speller, caseSensitive } = table;
  const listKeepsCase = caseSensitive && !speller.steps.some((step) => step.ignoresCase);
  const inflecting = speller.steps.filter((step) => step.spellingsOf);
  const builders: LexiconBuilder[] = [];
  const lexicons: Lexicon[] = [];
  let work = 0;
  for (const [id, keyword, rules] of entries) {
    const edges = rules & OWN_BOUNDARY ? rules & (NEEDS_START | NEEDS_END) : SEARCH_EDGES;
    const isExact = (rules & EXACT_CASE) !== 0;
    const isFolded = !(rules & UNFOLDED) && speller.steps.length > 0 && !isTooLongToFold(keyword, speller);
    const inAnyCase = !isExact && !caseSensitive;
    const spellings = [keyword];
    if (isFolded) for (const step of inflecting) spellings.push(...(step.spellingsOf?.(keyword) ?? []));
    for (const spelling of spellings) {
      for (const form of isFolded
        ? formsOf(spelling, speller, isExact || listKeepsCase)
        : formsAsWritten(keyword, speller, inAnyCase)) {
        // A skeleton is lowercased already.
        const lowercases = inAnyCase && !form.speller;
        let builder = builders.find(
          (each) => each.table === form.speller && each.edges === edges && each.lowercases === lowercases,
        );
        if (builder === undefined) {
          builder = new LexiconBuilder(form.speller, speller, edges, lowercases);
          builders.push(builder);
        }
        builder.add(id, form);
        work += FORM_WORK + Math.max(form.skeleton.length, spelling.length) * LETTER_WORK;
        if (!builder.isFull) continue;
        builders.splice(builders.indexOf(builder), 1);
        lexicons.push(yield* builder.finish(settings));
      }
      if (work < BATCH_UNITS) continue;
      yield work;
      work = 0;
    }
  }
  for (const builder of builders) lexicons.push(yield* builder.finish(settings));
  return lexicons;
}

class LexiconBuilder {
  readonly table: Speller | undefined;
  readonly edges: number;
  readonly lowercases: boolean;
  readonly #listTable: Speller;
  readonly #image: ImageBuilder;
  /** Skeletons that the image has not been given yet. */
  #lengths: number[] = [];
  #units: number[] = [];
  #unitTotal = 0;
  /** In the order added: each form less its link. */
  #forms = new Int32Array(64);
  #formWords = 0;
  /** Undefined once a form has had none. A list's own table folds all of a text anyway. */
  #anchors: number[] | undefined;
  #anchorNotes = IS_NOTABLE;
  #beforeAnchors = 0;
  #afterAnchors = 0;
  #widestGap = MAX_GAP;
  readonly #startFilter: StartFilter | undefined;

  constructor(table: Speller | undefined, listTable: Speller, edges: number, lowercases: boolean) {
    this.table = table;
    this.edges = edges;
    this.lowercases = lowercases;
    this.#listTable = listTable;
    this.#image = new ImageBuilder(!lowercases);
    this.#anchors = table !== listTable && listTable.steps.length > 0 ? [0, 0] : undefined;
    this.#startFilter = table && new StartFilter();
  }

  get isFull(): boolean {
    return this.#image.count > MAX_KEYWORDS * FULL_SHARE || this.#unitTotal > MAX_TOTAL_UNITS * FULL_SHARE;
  }

  add(id: number, { skeleton, traits, extras, flags, widestGap, anchors }: Form): void {
    const hasExtras = extras.some((extra) => extra !== 0);
    let bytes = hasExtras ? traits.concat(extras) : traits;
    if (flags & AS_WRITTEN) bytes = traits.flatMap((unit) => [unit & 0xff, unit >> 8]);
    else if (!hasExtras && traits.every((trait) => trait === STARTS_GROUP)) bytes = [];
    const at = this.#formWords;
    this.#formWords += FORM_HEADER_WORDS - 1 + ((bytes.length + 3) >> 2);
    if (this.#formWords > this.#forms.length) {
      const full = this.#forms;
      this.#forms = new Int32Array(this.#formWords * 2);
      this.#forms.set(full);
    }
    this.#forms[at] = id;
    this.#forms[at + 1] = (bytes.length && traits.length) | ((flags | (hasExtras ? HAS_EXTRAS : 0)) << 16);
    for (let i = 0; i < bytes.length; i++) this.#forms[at + 2 + (i >> 2)] |= bytes[i] << ((i & 3) * 8);
    this.#widestGap = Math.max(this.#widestGap, widestGap);
    if (this.#anchors) this.#addAnchor(this.#anchors, anchors ?? skeleton);
    this.#startFilter?.add(skeleton);
    this.#unitTotal += skeleton.length;
    this.#lengths.push(skeleton.length);
    for (const unit of skeleton) this.#units.push(unit);
    if (this.#units.length >= BATCH_UNITS) this.#flush();
  }

  *finish(settings: PresetSettings): Steps<Lexicon> {
    this.#flush();
    const { image: built, ids: cells } = yield* this.#image.finish(settings);
    const cellCount = new Int32Array(built.buffer, built.byteOffset)[CELL_COUNT_FIELD];
    const firstLinks = LEXICON_HEADER_BYTES >> 2;
    const [startSlots, filter] = this.#startFilter?.finish() ?? [0, []];
    const words = new Int32Array(firstLinks + cellCount + this.#formWords + cells.length + filter.length);
    let end = firstLinks + cellCount;
    for (let form = 0, at = 0; form < cells.length; form++) {
      const id = this.#forms[at++];
      const header = this.#forms[at++];
      const flags = header >>> 16;
      const link = firstLinks + cells[form];
      if ((header & ~(IS_NATIVE << 16)) === 0 && words[link] === 0)
        words[link] = (id << BARE_ID_SHIFT) | flags | BARE;
      else {
        words[end] = words[link];
        words[end + 1] = id;
        words[end + 2] = header;
        words[link] = end << 2;
        end += FORM_HEADER_WORDS;
        const byteCount = (header & 0xffff) * (flags & (HAS_EXTRAS | AS_WRITTEN) ? 2 : 1);
        for (let left = (byteCount + 3) >> 2; left > 0; left--) words[end++] = this.#forms[at++];
      }
      if (form % PLACE_BATCH === PLACE_BATCH - 1) yield PLACE_BATCH * PLACE_WORK;
    }
    words.set([
      ...(this.#anchors ?? [0, 0]),
      this.#anchorNotes,
      this.#beforeAnchors,
      this.#afterAnchors,
      this.#widestGap,
      startSlots,
      end << 2,
    ]);
    words.set(filter, end);
    const image = yield* copyImage(built, new Uint8Array(words.buffer, 0, (end + filter.length) << 2));
    this.#image.release();
    return {
      table: this.table,
      listTable: this.#listTable.steps.length > 0 ? this.#listTable : undefined,
      image,
      offset: alignTo64(image.byteLength),
      edges: this.edges,
      memoryBytes: OBJECT_BYTES + image.memoryBytes,
    };
  }

  /** Takes the form's rarest symbol. Of a surrogate pair, the second half tells more. */
  #addAnchor(anchors: number[], skeleton: readonly number[]): void {
    const symbols = skeleton.filter(isSymbol);
    const rare = symbols.filter((unit) => !isPunctuation(unit));
    const anchor =
      rare.filter((unit) => unit > DIGIT_NINE || unit < DIGIT_ZERO).at(-1) ?? rare.at(-1) ?? symbols.at(-1);
    if (anchor === undefined) this.#anchors = undefined;
    else addSymbol(anchors, anchor);
    // The engine reads the neighbours through a table, so they say nothing of a keyword that has none.
    const at = this.table ? skeleton.lastIndexOf(anchor as number) : Number.NaN;
    const bitOf = (unit: number | undefined): number => (unit === undefined ? -1 : 1 << unit);
    this.#beforeAnchors |= bitOf(skeleton[at - 1]);
    this.#afterAnchors |= bitOf(skeleton[at + 1]);
    if (rare.length === 0) this.#anchorNotes |= IS_PUNCTUATION;
  }

  #flush(): void {
    if (this.#lengths.length > 0)
      this.#image.addUnits(new Int32Array(this.#lengths), new Uint16Array(this.#units));
    this.#lengths = [];
    this.#units = [];
  }
}
