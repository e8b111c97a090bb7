// Matchers from a store's buckets. No keyword is kept as text beside the image: the ids of each bucket are enough to
// turn a new bucket into changes, and to spell the other buckets again for a new base.
import { type Details, decodeDetailsText, isKeywordKey, isListed, NO_DETAILS } from '../../format/details.js';
import { corrupt, fromUtf8 } from '../../format/stored-json.js';
import { type PaceOptions, Pacer, runPaced, type Steps } from '../../support/pacer.js';
import type { BucketChunks } from '../engine/builder.js';
import { PRESETS, type Preset, requirePreset } from '../engine/presets.js';
import {
  addChanged,
  changeVersion,
  keepsBase,
  mostPatched,
  rebuildKeywords,
  unpatched,
} from '../parts/change-version.js';
import { KeywordsBuilder } from '../parts/compile.js';
import { buildVersion, type Version } from '../parts/version.js';
import { changeMatcher, nextMatcher, type UpdateOptions } from './changes.js';
import type { Matcher } from './matcher.js';

export type { BucketChunks };
export type BucketBatches = AsyncIterable<BucketChunks[]> | Iterable<BucketChunks[]>;

/** Comparing a keyword costs about twice what rebuilding it does. */
const COMPARED_SHARE = 1 / 4;
/** Pacer work for a keyword that is parsed or compared, and for a record that is not in the chunks. */
const KEYWORD_WORK = 6;
const UNLISTED_WORK = 1000;
const NO_RECORDS: ReadonlyMap<string, Details> = new Map();

/** Which records each bucket has. */
interface Layout {
  /** The base's keywords, in the order that its builder was given them, and each bucket's range of them. */
  ids: Int32Array;
  ranges: Map<number, [start: number, end: number]>;
  /** The keys that the base does not answer for: patterns, the policy and patched keywords. */
  looseKeys: Map<number, string[]>;
}

const layouts = new WeakMap<Matcher, Layout>();

/** Whether `loadBuckets` can take the matcher as `previous`. */
export function knowsBuckets(matcher: Matcher): boolean {
  return layouts.has(matcher);
}

function keywordsIn({ chunks }: BucketChunks): string[] {
  return chunks.flatMap((chunk) => JSON.parse(fromUtf8(chunk, 'a chunk')));
}

/** The records that a bucket has beside the keywords of its chunks. */
function unlistedIn(bucket: BucketChunks): ReadonlyMap<string, Details> {
  const text = bucket.details ? fromUtf8(bucket.details, 'a text of details') : '';
  if (!text.includes('[" ') && !text.includes('"near":')) return NO_RECORDS;
  const listed = new Set(keywordsIn(bucket));
  const lines = [...decodeDetailsText(bucket.details as Uint8Array)];
  return new Map(lines.filter(([key, details]) => !listed.has(key) && !isListed(key, details)));
}

/** Takes the buckets that changed, both into a builder and as changes, since either may turn out the cheaper. */
class BucketLoad {
  readonly #previous: Version | undefined;
  readonly #old: Layout;
  readonly #builder: KeywordsBuilder;
  readonly #ranges: Layout['ranges'] = new Map();
  /** Of the records that are not keywords and, for as long as `isCompared`, of the keywords too. */
  readonly changes = new Map<string, Details | undefined>();
  isCompared: boolean;
  readonly layout: Layout;

  constructor(caseSensitive: boolean, previous: Matcher | undefined) {
    this.#previous = previous?.layer.version;
    this.#old = (previous && layouts.get(previous)) ?? {
      ids: new Int32Array(0),
      ranges: new Map(),
      looseKeys: new Map(),
    };
    this.#builder = new KeywordsBuilder(caseSensitive);
    this.isCompared = previous !== undefined;
    this.layout = { ...this.#old, looseKeys: new Map(this.#old.looseKeys) };
  }

  *add(batch: BucketChunks[]): Steps {
    const { image } = this.#builder;
    for (const bucket of batch) {
      const start = image.count;
      // The builder checks the chunks, so it comes first.
      this.#builder.addBucket(bucket);
      const unlisted = unlistedIn(bucket);
      if (unlisted.size > 0)
        yield* this.#builder.addRecords([...unlisted].filter(([key]) => isKeywordKey(key)));
      if (image.count > start || this.#previous) this.#ranges.set(bucket.bucket, [start, image.count]);
      const base = this.#previous?.contents.keywords.base;
      this.isCompared &&=
        !!base && this.changes.size <= mostPatched(base) && image.count <= base.size * COMPARED_SHARE;
      this.#compare(bucket, unlisted);
      yield bucket.count * KEYWORD_WORK + unlisted.size * UNLISTED_WORK;
    }
  }

  /** Call when the changes will be a patch. */
  release(): void {
    this.#builder.image.release();
  }

  *rebuild(preset: Preset, name: string | undefined): Steps<Version> {
    const { layout } = this;
    const previous = this.#previous;
    if (previous) yield* this.#addOtherBuckets(previous);
    const base = yield* this.#builder.finish(PRESETS[preset], (ids) => (layout.ids = ids.slice()));
    if (base.size !== layout.ids.length) throw corrupt('a keyword is stored in two buckets');
    layout.ranges = this.#ranges;
    for (const [bucket, keys] of layout.looseKeys)
      this.#setLoose(
        bucket,
        keys.filter((key) => !isKeywordKey(key)),
      );
    return yield* previous
      ? changeVersion(previous, this.changes, name, unpatched(base))
      : buildVersion(base, this.changes as Map<string, Details>, preset, name);
  }

  #setLoose(bucket: number, keys: string[]): void {
    if (keys.length > 0) this.layout.looseKeys.set(bucket, keys);
    else this.layout.looseKeys.delete(bucket);
  }

  #baseIds(bucket: number): Int32Array {
    return this.#old.ids.subarray(...(this.#old.ranges.get(bucket) ?? [0, 0]));
  }

  #compare(bucket: BucketChunks, unlisted: ReadonlyMap<string, Details>): void {
    const previous = this.#previous;
    /** The records in which the bucket differs from the base. */
    const loose = new Map<string, Details | undefined>([...unlisted].filter(([key]) => !isKeywordKey(key)));
    const base = this.isCompared ? previous?.contents.keywords.base : undefined;
    if (base) {
      const missing = new Set(this.#baseIds(bucket.bucket));
      const described = bucket.details && decodeDetailsText(bucket.details);
      for (const keyword of [...keywordsIn(bucket), ...[...unlisted.keys()].filter(isKeywordKey)]) {
        const id = base.image.lookUp(keyword);
        const details = described?.get(keyword) ?? NO_DETAILS;
        // A keyword of another bucket is damage, which a rebuild reports.
        if (id !== 0 && !missing.delete(id)) this.isCompared = false;
        if (id === 0 || base.detailsOf(id) !== details) loose.set(keyword, details);
      }
      for (const id of missing) loose.set(base.image.spell(id), undefined);
    }
    for (const key of this.#old.looseKeys.get(bucket.bucket) ?? []) {
      if (!loose.has(key))
        this.changes.set(key, isKeywordKey(key) ? previous?.contents.keywords.findInBase(key) : undefined);
    }
    for (const [key, details] of loose) if (previous?.find(key) !== details) this.changes.set(key, details);
    this.#setLoose(bucket.bucket, [...loose.keys()]);
  }

  *#addOtherBuckets({ contents: { keywords } }: Version): Steps {
    const { image } = this.#builder;
    for (const bucket of new Set([...this.#old.ranges.keys(), ...this.#old.looseKeys.keys()])) {
      if (this.#ranges.has(bucket)) continue;
      const start = image.count;
      const patched = this.#old.looseKeys.get(bucket)?.filter(isKeywordKey);
      const changes = new Map(patched?.map((key) => [key, keywords.find(key)]));
      yield* addChanged(this.#builder, keywords.base, [this.#baseIds(bucket)], changes);
      this.#ranges.set(bucket, [start, image.count]);
    }
  }
}

export interface BucketOptions extends UpdateOptions {
  caseSensitive: boolean;
  preset?: Preset;
  /** A matcher that `knowsBuckets`, and stays valid. Then only the buckets that changed need be given. */
  previous?: Matcher;
}

export async function loadBuckets(
  batches: BucketBatches,
  options: BucketOptions,
  rebuilds = false,
): Promise<Matcher> {
  const { previous, version } = options;
  const preset = previous?.preset ?? requirePreset(options.preset);
  const load = new BucketLoad(options.caseSensitive, previous);
  const pacer = new Pacer(options);
  for await (const batch of batches) await runPaced(load.add(batch), pacer);
  const isPatch = !rebuilds && previous && load.isCompared && keepsBase(previous.layer.version, load.changes);
  if (isPatch) load.release();
  const matcher = await (isPatch
    ? changeMatcher(previous, load.changes, options)
    : nextMatcher(load.rebuild(preset, version), previous, options));
  layouts.set(matcher, load.layout);
  return matcher;
}

/** The same entries and version, with the keywords built afresh. It knows its buckets if `previous` does. */
export function compactMatcher(previous: Matcher, options: PaceOptions = {}): Promise<Matcher> {
  const { version } = previous.layer;
  const { caseSensitive, name, contents } = version;
  if (knowsBuckets(previous))
    return loadBuckets([], { ...options, caseSensitive, version: name, previous }, true);
  function* compact(): Steps<Version> {
    const rebuilt = yield* rebuildKeywords(contents.keywords.base, contents.keywords.changes);
    return yield* changeVersion(version, new Map(), name, rebuilt);
  }
  return nextMatcher(compact(), previous, options);
}
