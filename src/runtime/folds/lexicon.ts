// An engine over the forms of some keywords, and the way back from its finds to those keywords.

import type { Steps } from '../../support/pacer.js';
import { ImageBuilder } from '../engine/builder.js';
import { copyImage, type Image } from '../engine/image.js';
import type { PresetSettings } from '../engine/presets.js';
import type { FoldTable } from './fold-table.js';
import { FoldedText, withRoom } from './folded-text.js';
import { mustStayAsWritten, otherForms } from './keyword-forms.js';

/** A form's record is its keyword's id, in two halves, then its letters' traits if the folds compare them. */
export const ID_UNITS = 2;
/** Pacer work for each unit of a keyword that is spelled and folded, and for each form that is placed. */
const UNIT_WORK = 8;
const PLACE_WORK = 4;
const PLACE_BATCH = 1 << 13;
const BATCH_UNITS = 1 << 14;

export interface Lexicon {
  readonly index: Image;
  /** Whether it searches the folded text, or the source. */
  readonly isFolded: boolean;
  /** The forms that the engine knows by one id lie side by side, from `offsets[id]` to `offsets[id + 1]`. */
  readonly offsets: Int32Array;
  readonly records: Uint16Array;
}

export type Keywords = Iterable<[id: number, units: Uint16Array]>;

export function lexiconBytes({ index, offsets, records }: Lexicon): number {
  return index.memoryBytes + offsets.byteLength + records.byteLength;
}

export function keywordIdAt(records: Uint16Array, at: number): number {
  return (records[at] << 16) | records[at + 1];
}

/** At most two lexicons: of the keywords that are folded, and of those that must stay as written. */
export function* compileLexicons(
  keywords: Keywords,
  table: FoldTable,
  settings: PresetSettings,
): Steps<Lexicon[]> {
  const text = new FoldedText(table);
  const traitsOf = table.comparesTraits ? (letter: number) => text.traitsOf(letter) : undefined;
  // Other folds lowercase all of a text themselves, so their engine need not.
  const folded = new LexiconBuilder(true, table.caseSensitive || !table.isOneForOne);
  const asWritten = new LexiconBuilder(false, table.caseSensitive);
  for (const [id, units] of keywords) {
    text.clear();
    text.append(units);
    if (mustStayAsWritten(text)) {
      asWritten.add(id, units, 0, units.length);
    } else {
      folded.add(id, text.units, 1, text.count, traitsOf);
      for (const form of table.splitsRuns ? otherForms(text) : []) {
        folded.add(id, form.units, 0, form.units.length, (letter) => form.traits[letter]);
      }
    }
    yield units.length * UNIT_WORK;
  }
  const lexicons: Lexicon[] = [];
  for (const builder of [folded, asWritten]) {
    if (builder.count > 0) lexicons.push(yield* builder.finish(settings));
  }
  return lexicons;
}

class LexiconBuilder {
  count = 0;
  readonly #isFolded: boolean;
  readonly #caseSensitive: boolean;
  #image: ImageBuilder | undefined;
  /** In the order added. */
  #records = new Uint16Array(0);
  #recordStarts = new Int32Array(1);
  /** Forms that the image has not been given yet. */
  #lengths: number[] = [];
  #units = new Uint16Array(0);
  #unitCount = 0;

  constructor(isFolded: boolean, caseSensitive: boolean) {
    this.#isFolded = isFolded;
    this.#caseSensitive = caseSensitive;
  }

  add(
    id: number,
    units: ArrayLike<number>,
    start: number,
    end: number,
    traitsOf?: (letter: number) => number,
  ): void {
    let at = this.#recordStarts[this.count++];
    this.#records = withRoom(this.#records, at + ID_UNITS + (traitsOf ? end - start : 0));
    this.#records[at++] = id >> 16;
    this.#records[at++] = id;
    for (let i = start; traitsOf && i < end; i++) this.#records[at++] = traitsOf(i);
    this.#recordStarts = withRoom(this.#recordStarts, this.count + 1);
    this.#recordStarts[this.count] = at;
    this.#lengths.push(end - start);
    this.#units = withRoom(this.#units, this.#unitCount + end - start);
    for (let i = start; i < end; i++) this.#units[this.#unitCount++] = units[i];
    if (this.#unitCount >= BATCH_UNITS) this.#flush();
  }

  *finish(settings: PresetSettings): Steps<Lexicon> {
    const { image, ids } = yield* this.#flush().finish(settings);
    const engine = yield* copyImage(image);
    const starts = this.#recordStarts;
    // A counting sort by id. Each offset begins at the end of its records, and moves down as they are placed.
    const offsets = new Int32Array(engine.cellCount + 1);
    yield* this.#forEachForm((form) => {
      offsets[ids[form]] += starts[form + 1] - starts[form];
    });
    for (let id = 1; id < offsets.length; id++) offsets[id] += offsets[id - 1];
    const records = new Uint16Array(starts[this.count]);
    yield* this.#forEachForm((form) => {
      for (let at = starts[form + 1]; at > starts[form]; )
        records[--offsets[ids[form]]] = this.#records[--at];
    });
    this.#image?.release();
    return { index: engine, isFolded: this.#isFolded, offsets, records };
  }

  *#forEachForm(visit: (form: number) => void): Steps {
    for (let first = 0; first < this.count; first += PLACE_BATCH) {
      const end = Math.min(first + PLACE_BATCH, this.count);
      for (let form = first; form < end; form++) visit(form);
      yield (end - first) * PLACE_WORK;
    }
  }

  #flush(): ImageBuilder {
    this.#image ??= new ImageBuilder(this.#caseSensitive);
    this.#image.addUnits(Int32Array.from(this.#lengths), this.#units.subarray(0, this.#unitCount));
    this.#lengths = [];
    this.#unitCount = 0;
    return this.#image;
  }
}
