// Builds a base: the image of its keywords, then the table of their details, then the image of their exceptions.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  hasRules,
  NO_DETAILS,
  readDetailsText,
  storedKeywordOf,
  withEntry,
} from '../../format/details.js';
import { type Entries, type Entry, listOf, normalizeEntry } from '../../format/entry.js';
import type { Steps } from '../../support/pacer.js';
import { ImageBuilder } from '../engine/builder.js';
import { copyImage, type Image } from '../engine/image.js';
import type { PresetSettings } from '../engine/presets.js';
import { DetailsTable } from './details-table.js';
import { Base, VersionIndex } from './version-index.js';

/** Pacer work for a keyword that is spelled, and for one whose details are placed. */
const KEYWORD_WORK = 12;
const DETAILS_WORK = 40;
const DETAILS_BATCH = 1024;

/** Details by id. Ids are known only once the image is built: `ids` has them in the order that they were added. */
type DetailsSource = (image: Image, ids: Int32Array) => Iterable<[id: number, details: Details]>;

/** The lines of a details text. One whose keyword the image lacks has id 0. */
export function* detailsInText(image: Image, text: Uint8Array): Generator<[id: number, details: Details]> {
  for (const [keyword, details] of readDetailsText(text)) yield [image.lookUp(keyword), details];
}

export function exceptionsIn(keyword: () => string, details: Details): string[] {
  if (!hasRules(details) || !details.includes('"except":')) return [];
  return decodeDetails(keyword(), details).flatMap((entry) => entry.except ?? []);
}

export function* compilePhrases(
  phrases: Set<string>,
  { image, settings }: Base,
): Steps<VersionIndex | undefined> {
  if (phrases.size === 0) return undefined;
  const builder = new BaseBuilder(image.caseSensitive);
  yield* builder.image.addKeywords(phrases, true);
  return new VersionIndex(yield* builder.finish(settings));
}

/** Gives an image its details. */
export function* describe(
  image: Image,
  settings: PresetSettings,
  sources: Iterable<[id: number, details: Details]>[],
): Steps<Base> {
  let table: DetailsTable | undefined;
  const phrases = new Set<string>();
  let count = 0;
  for (const source of sources) {
    for (const [id, details] of source) {
      if (++count % DETAILS_BATCH === 0) yield DETAILS_BATCH * DETAILS_WORK;
      if (id === 0 || details === NO_DETAILS) continue;
      table ??= new DetailsTable(image.cellCount);
      table.add(id, details);
      for (const phrase of exceptionsIn(() => image.spell(id), details)) phrases.add(phrase);
    }
  }
  table?.seal();
  const base = new Base(image, settings, table);
  return phrases.size === 0 ? base : new Base(image, settings, table, yield* compilePhrases(phrases, base));
}

export class BaseBuilder {
  readonly image: ImageBuilder;
  readonly #caseSensitive: boolean;
  readonly #sources: DetailsSource[] = [];

  constructor(caseSensitive: boolean) {
    this.image = new ImageBuilder(caseSensitive);
    this.#caseSensitive = caseSensitive;
  }

  /** Takes a list as a user gives it. */
  *addEntries(entries: Entries): Steps {
    const places: number[] = [];
    const described: Details[] = [];
    yield* this.image.addKeywords(listOf(entries), false, (item, index) => {
      const entry = normalizeEntry(item as Entry, this.#caseSensitive, index);
      places.push(index);
      described.push(encodeDetails([entry]));
      return storedKeywordOf(entry);
    });
    if (places.length > 0) this.#sources.push((image, ids) => mergeEntries(image, ids, places, described));
  }

  /** Takes stored keywords. Those without details are removed ones, and are left out. */
  *addRecords(records: Iterable<[keyword: string, details: Details | undefined]>): Steps {
    const kept = [...records].filter((record): record is [string, Details] => record[1] !== undefined);
    const first = this.image.count;
    yield* this.image.addKeywords(
      kept.map(([keyword]) => keyword),
      true,
    );
    this.#sources.push((_, ids) => kept.map(([, details], i) => [ids[first + i], details]));
  }

  /** Takes keywords from an earlier base, without making strings of them. */
  *addKept(base: Base, keptIds: Int32Array): Steps {
    const first = this.image.count;
    for (const { lengths, units } of base.image.spellAll(keptIds)) this.image.addUnits(lengths, units);
    if (base.details) {
      this.#sources.push(function* (_, ids) {
        for (let i = 0; i < keptIds.length; i++) yield [ids[first + i], base.detailsOf(keptIds[i])];
      });
    }
    yield keptIds.length * KEYWORD_WORK;
  }

  addDetailsText(text: Uint8Array): void {
    this.#sources.push((image) => detailsInText(image, text));
  }

  /** `onIds` sees each keyword's id, in the order added, and must copy what it keeps. */
  *finish(settings: PresetSettings, onIds?: (ids: Int32Array) => void): Steps<Base> {
    const built = yield* this.image.finish(settings);
    const image = yield* copyImage(built.image);
    onIds?.(built.ids);
    const sources = this.#sources.map((source) => source(image, built.ids));
    const base = yield* describe(image, settings, sources);
    this.image.release();
    return base;
  }
}

/** Of two objects for one entry the later counts, and a string beside an object changes nothing in it. */
function mergeEntries(
  image: Image,
  ids: Int32Array,
  places: number[],
  described: Details[],
): Map<number, Details> {
  const merged = new Map<number, Details>();
  const merge = (id: number, change: (entries: Entry[], keyword: string) => Entry[]): void => {
    const keyword = image.spell(id);
    merged.set(id, encodeDetails(change(decodeDetails(keyword, merged.get(id) as Details), keyword)));
  };
  let hasSpellings = false;
  for (const [i, details] of described.entries()) {
    const id = ids[places[i]];
    if (merged.has(id))
      merge(id, (entries, keyword) => withEntry(entries, decodeDetails(keyword, details)[0]));
    else merged.set(id, details);
    hasSpellings ||= details.startsWith('{"spelling":');
  }
  // A string is an entry of its own where the objects are all case-sensitive.
  for (let place = 0, next = 0; hasSpellings && place < ids.length; place++) {
    if (place === places[next]) next++;
    else if (merged.has(ids[place])) {
      merge(ids[place], (entries, keyword) =>
        entries.every((entry) => entry.caseSensitive) ? [...entries, { keyword }] : entries,
      );
    }
  }
  return merged;
}
