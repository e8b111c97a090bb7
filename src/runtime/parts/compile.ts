// Builds parts. For keywords that is the image, then the table of details, then the phrases that their rules name.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  isKeywordKey,
  storedKeywordOf,
  withEntries,
} from '../../format/details.js';
import { type Entries, type Entry, listOf, normalizeEntry } from '../../format/entry.js';
import { freezeDeeply } from '../../format/fields.js';
import { newerFormat } from '../../support/errors.js';
import type { Steps } from '../../support/pacer.js';
import { type BucketChunks, ImageBuilder } from '../engine/builder.js';
import { copyImage, type Image } from '../engine/image.js';
import { PRESETS, type PresetSettings } from '../engine/presets.js';
import { codeFor } from '../on-demand.js';
import { Describer } from './describer.js';
import { KeywordPart } from './keyword-part.js';
import { type Part, RuleReader } from './part.js';
import { PatternPart, specOf } from './pattern-part.js';

/** Pacer work for a keyword that is spelled. */
const KEYWORD_WORK = 12;
/** And for a pattern's record that is read. */
const PATTERN_WORK = 1000;
const BARE_PATTERN: Details = '{"isPattern":true}';

export type Records = Iterable<readonly [key: string, details: Details]>;

/** Ids are known only once the image is built: `ids` has them in the order that the keywords were added. */
type DetailsSource = (describer: Describer, ids: Int32Array) => Steps;

/** `phrases` are normalised. */
export function* compilePhrases(
  phrases: Iterable<string>,
  caseSensitive: boolean,
): Steps<KeywordPart | undefined> {
  const listed = [...phrases];
  if (listed.length === 0) return undefined;
  const builder = new KeywordsBuilder(caseSensitive);
  yield* builder.image.addKeywords(listed, true);
  return yield* builder.finish(PRESETS.balanced);
}

function* compileNamed(reader: RuleReader, caseSensitive: boolean): Steps<[Part | undefined, Part[]]> {
  const context = [...reader.context];
  const patterns = context.filter((key) => !isKeywordKey(key)).map((key) => [key, BARE_PATTERN] as const);
  const parts = [
    yield* compilePhrases(context.filter(isKeywordKey), caseSensitive),
    patterns.length > 0 ? yield* compilePatterns(patterns, caseSensitive) : undefined,
  ];
  return [
    yield* compilePhrases(reader.exceptions, caseSensitive),
    parts.filter((part) => part !== undefined),
  ];
}

export function* compilePatterns(records: Records, caseSensitive: boolean): Steps<PatternPart> {
  const code = yield* codeFor('patterns');
  // In one order, however they came, since that decides between patterns that match the same span.
  const sorted = [...records].sort(([a], [b]) => (a < b ? -1 : 1));
  const reader = new RuleReader();
  const entries: Entry[] = [];
  const rules: number[] = [];
  for (const [key, details] of sorted) {
    const entry = freezeDeeply(decodeDetails(key, details)[0]);
    entries.push(entry);
    rules.push(reader.read(entry));
    yield PATTERN_WORK;
  }
  try {
    const set = yield* code.compilePatterns(entries.map((entry) => specOf(entry, caseSensitive)));
    return new PatternPart(set, entries, rules, ...(yield* compileNamed(reader, caseSensitive)));
  } catch (error) {
    // Whoever stored the pattern had compiled it.
    throw error instanceof code.PatternError
      ? newerFormat(`a pattern has something new (${error.reason})`)
      : error;
  }
}

export function* describedPart(describer: Describer, settings: PresetSettings): Steps<KeywordPart> {
  describer.table?.seal();
  const named = yield* compileNamed(describer.reader, describer.image.caseSensitive);
  return new KeywordPart(describer, settings, ...named);
}

export class KeywordsBuilder {
  readonly image: ImageBuilder;
  readonly #caseSensitive: boolean;
  readonly #sources: DetailsSource[] = [];

  constructor(caseSensitive: boolean) {
    this.image = new ImageBuilder(caseSensitive);
    this.#caseSensitive = caseSensitive;
  }

  /** Takes the keywords of a list as a user gives it. Returns, by index, the entries that may hold a pattern. */
  *addEntries(entries: Entries): Steps<Map<number, Entry>> {
    const withPatterns = new Map<number, Entry>();
    const places: number[] = [];
    const described: Details[] = [];
    let patternCount = 0;
    yield* this.image.addKeywords(listOf(entries), false, (item, index) => {
      const entry = normalizeEntry(item as Entry, this.#caseSensitive, index);
      if (entry.pattern !== undefined || entry.near || entry.unless) withPatterns.set(index, entry);
      if (entry.pattern !== undefined) return void patternCount++;
      places.push(index - patternCount);
      described.push(encodeDetails([entry]));
      return storedKeywordOf(entry);
    });
    if (places.length > 0)
      this.#sources.push((describer, ids) =>
        describer.addAll(mergeEntries(describer.image, ids, places, described)),
      );
    return withPatterns;
  }

  /** Takes stored keywords. */
  *addRecords(records: Records): Steps {
    const listed = [...records];
    const first = this.image.count;
    yield* this.image.addKeywords(
      listed.map(([keyword]) => keyword),
      true,
    );
    this.#sources.push((describer, ids) =>
      describer.addAll(listed.map(([, details], i) => [ids[first + i], details])),
    );
  }

  /** Takes keywords from an earlier part, without making strings of them. */
  *addKept(part: KeywordPart, keptIds: Int32Array): Steps {
    const first = this.image.count;
    for (const { lengths, units } of part.image.spellAll(keptIds)) this.image.addUnits(lengths, units);
    function* keptDetails(ids: Int32Array): Generator<[number, Details]> {
      for (let i = 0; i < keptIds.length; i++) yield [ids[first + i], part.detailsOf(keptIds[i])];
    }
    if (part.hasDetails) this.#sources.push((describer, ids) => describer.addAll(keptDetails(ids)));
    yield keptIds.length * KEYWORD_WORK;
  }

  /** Each line of the bucket's details counts only if the part will have its keyword. */
  addBucket(bucket: BucketChunks): void {
    const first = this.image.count;
    this.image.addBucket(bucket);
    if (!bucket.details?.length) return;
    this.#sources.push(function* (describer, ids) {
      yield describer.addBucket(bucket, ids.subarray(first));
    });
  }

  /** `onIds` sees each keyword's id, in the order added, and must copy what it keeps. */
  *finish(settings: PresetSettings, onIds?: (ids: Int32Array) => void): Steps<KeywordPart> {
    const built = yield* this.image.finish(settings);
    const describer = new Describer(yield* copyImage(built.image));
    onIds?.(built.ids);
    for (const source of this.#sources) yield* source(describer, built.ids);
    this.image.release();
    return yield* describedPart(describer, settings);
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
  /** For the keywords that the list has more than once: all of their objects. */
  const repeated = new Map<number, Details[]>();
  const givenAsStrings = new Set<number>();
  const noteRepeat = (id: number, ...more: Details[]): void => {
    if (!repeated.has(id)) repeated.set(id, [merged.get(id) as Details]);
    repeated.get(id)?.push(...more);
  };
  let hasSpellings = false;
  for (const [i, details] of described.entries()) {
    const id = ids[places[i]];
    if (merged.has(id)) noteRepeat(id, details);
    else merged.set(id, details);
    hasSpellings ||= details.startsWith('{"spelling":');
  }
  // A string is an entry of its own where the objects are all case-sensitive.
  for (let place = 0, next = 0; hasSpellings && place < ids.length; place++) {
    if (place === places[next]) next++;
    else if (merged.has(ids[place])) {
      noteRepeat(ids[place]);
      givenAsStrings.add(ids[place]);
    }
  }
  for (const [id, objects] of repeated) {
    const keyword = image.spell(id);
    const entries = objects.flatMap((details) => decodeDetails(keyword, details));
    merged.set(id, encodeDetails(withEntries(givenAsStrings.has(id) ? [{ keyword }] : [], entries)));
  }
  return merged;
}
