// Builds a base: the image of its keywords, then the table of their details, then the image of their exceptions.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  storedKeywordOf,
  withEntry,
} from '../../format/details.js';
import { type Entries, type Entry, listOf, normalizeEntry } from '../../format/entry.js';
import type { Steps } from '../../support/pacer.js';
import { type BucketChunks, ImageBuilder } from '../engine/builder.js';
import { copyImage, type Image } from '../engine/image.js';
import type { PresetSettings } from '../engine/presets.js';
import { Describer } from './describer.js';
import { Base, VersionIndex } from './version-index.js';

/** Pacer work for a keyword that is spelled. */
const KEYWORD_WORK = 12;

/** Ids are known only once the image is built: `ids` has them in the order that the keywords were added. */
type DetailsSource = (describer: Describer, ids: Int32Array) => Steps;

export function* compilePhrases(
  phrases: Set<string>,
  { image, settings }: Base,
): Steps<VersionIndex | undefined> {
  if (phrases.size === 0) return undefined;
  const builder = new BaseBuilder(image.caseSensitive);
  yield* builder.image.addKeywords(phrases, true);
  return new VersionIndex(yield* builder.finish(settings));
}

export function* describedBase({ image, table, phrases }: Describer, settings: PresetSettings): Steps<Base> {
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
    if (places.length > 0)
      this.#sources.push((describer, ids) =>
        describer.addAll(mergeEntries(describer.image, ids, places, described)),
      );
  }

  /** Takes stored keywords. Those without details are removed ones, and are left out. */
  *addRecords(records: Iterable<[keyword: string, details: Details | undefined]>): Steps {
    const kept = [...records].filter((record): record is [string, Details] => record[1] !== undefined);
    const first = this.image.count;
    yield* this.image.addKeywords(
      kept.map(([keyword]) => keyword),
      true,
    );
    this.#sources.push((describer, ids) =>
      describer.addAll(kept.map(([, details], i) => [ids[first + i], details])),
    );
  }

  /** Takes keywords from an earlier base, without making strings of them. */
  *addKept(base: Base, keptIds: Int32Array): Steps {
    const first = this.image.count;
    for (const { lengths, units } of base.image.spellAll(keptIds)) this.image.addUnits(lengths, units);
    function* keptDetails(ids: Int32Array): Generator<[number, Details]> {
      for (let i = 0; i < keptIds.length; i++) yield [ids[first + i], base.detailsOf(keptIds[i])];
    }
    if (base.details) this.#sources.push((describer, ids) => describer.addAll(keptDetails(ids)));
    yield keptIds.length * KEYWORD_WORK;
  }

  addBucket(bucket: BucketChunks): void {
    const first = this.image.count;
    this.image.addBucket(bucket);
    if (!bucket.details?.length) return;
    this.#sources.push((describer, ids) => describer.addBucket(bucket, ids.subarray(first)));
  }

  /** `onIds` sees each keyword's id, in the order added, and must copy what it keeps. */
  *finish(settings: PresetSettings, onIds?: (ids: Int32Array) => void): Steps<Base> {
    const built = yield* this.image.finish(settings);
    const image = yield* copyImage(built.image);
    onIds?.(built.ids);
    const describer = new Describer(image);
    for (const source of this.#sources) yield* source(describer, built.ids);
    const base = yield* describedBase(describer, settings);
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
