// An engine over the forms of some keywords, and the way back from its finds to those keywords.
import { ImageBuilder } from '../builder.js';
import { Engine } from '../engine.js';
import { EngineIndex } from '../engine-index.js';
import type { Pacer } from '../pacer.js';
import type { PresetSettings } from '../presets.js';
import type { FoldTable } from './fold-table.js';
import { FoldedText, withRoom } from './folded-text.js';
import { mustStayAsWritten, otherForms } from './keyword-forms.js';

export const NO_FORM = -1;
/** Pacer work for each unit of a keyword that is spelled and folded, and for each form that is linked. */
const UNIT_WORK = 3;
const LINK_WORK = 1;
const LINK_BATCH = 1 << 14;
const BATCH_UNITS = 1 << 14;

/** Forms are numbered as they were added. Those with the same letters are chained from the engine's id. */
export interface Lexicon {
  readonly index: EngineIndex;
  /** Whether it searches the folded text, or the source. */
  readonly isFolded: boolean;
  /** By the engine's id: its first form, plus one. */
  readonly heads: Int32Array;
  /** By form. `next` ends in NO_FORM. */
  readonly next: Int32Array;
  readonly keywordIds: Int32Array;
  /** Where each form's traits begin. Both are empty if the folds need none. */
  readonly traitStarts: Int32Array;
  readonly traits: Uint16Array;
}

export type Keywords = Iterable<[id: number, units: Uint16Array]>;

export function lexiconBytes({ index, heads, next, keywordIds, traitStarts, traits }: Lexicon): number {
  return [heads, next, keywordIds, traitStarts, traits].reduce(
    (sum, array) => sum + array.byteLength,
    index.memoryBytes,
  );
}

/** At most two lexicons: of the keywords that are folded, and of those that must stay as written. */
export async function compileLexicons(
  keywords: Keywords,
  table: FoldTable,
  settings: PresetSettings,
  pacer: Pacer,
): Promise<Lexicon[]> {
  const text = new FoldedText(table);
  const traitsOf = table.comparesTraits ? (letter: number) => text.traitsOf(letter) : undefined;
  // The table lowercases what it folds, so that engine need not.
  const folded = new LexiconBuilder(true, true);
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
    const pause = pacer.spend(units.length * UNIT_WORK);
    if (pause) await pause;
  }
  const lexicons: Lexicon[] = [];
  for (const builder of [folded, asWritten]) {
    if (builder.count > 0) lexicons.push(await builder.finish(settings, pacer));
  }
  return lexicons;
}

class LexiconBuilder {
  count = 0;
  readonly #isFolded: boolean;
  readonly #caseSensitive: boolean;
  #image: ImageBuilder | undefined;
  #keywordIds = new Int32Array(0);
  #traitStarts = new Int32Array(0);
  #traits = new Uint16Array(0);
  #traitCount = 0;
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
    const form = this.count++;
    this.#keywordIds = withRoom(this.#keywordIds, this.count);
    this.#keywordIds[form] = id;
    if (traitsOf !== undefined) {
      this.#traitStarts = withRoom(this.#traitStarts, this.count);
      this.#traitStarts[form] = this.#traitCount;
      this.#traits = withRoom(this.#traits, this.#traitCount + end - start);
      for (let i = start; i < end; i++) this.#traits[this.#traitCount++] = traitsOf(i);
    }
    this.#lengths.push(end - start);
    this.#units = withRoom(this.#units, this.#unitCount + end - start);
    for (let i = start; i < end; i++) this.#units[this.#unitCount++] = units[i];
    if (this.#unitCount >= BATCH_UNITS) this.#flush();
  }

  async finish(settings: PresetSettings, pacer: Pacer): Promise<Lexicon> {
    const { image, ids } = await this.#flush().finish(settings, pacer);
    const engine = await Engine.fromImage(image, settings, pacer);
    const heads = new Int32Array(engine.cellCount);
    const next = new Int32Array(this.count);
    for (let form = 0; form < this.count; form++) {
      next[form] = heads[ids[form]] - 1;
      heads[ids[form]] = form + 1;
      if (form % LINK_BATCH === LINK_BATCH - 1) await pacer.spend(LINK_BATCH * LINK_WORK);
    }
    return {
      index: new EngineIndex(engine),
      isFolded: this.#isFolded,
      heads,
      next,
      keywordIds: this.#keywordIds.slice(0, this.count),
      traitStarts: this.#traitStarts.slice(0, this.count),
      traits: this.#traits.slice(0, this.#traitCount),
    };
  }

  #flush(): ImageBuilder {
    this.#image ??= new ImageBuilder(this.#caseSensitive);
    this.#image.addUnits(Int32Array.from(this.#lengths), this.#units.subarray(0, this.#unitCount));
    this.#lengths = [];
    this.#unitCount = 0;
    return this.#image;
  }
}
