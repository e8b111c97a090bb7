// A matcher whose keywords come in buckets, any of which can be replaced. It keeps no keyword text beside the
// image: the ids of each bucket are enough to compare a new bucket with the old, and to spell the others again.
import { type Details, decodeDetailsText, NO_DETAILS } from '../../format/details.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer, runPaced, type Steps } from '../../support/pacer.js';
import type { BucketChunks } from '../engine/builder.js';
import { PRESETS, type Preset, requirePreset } from '../engine/presets.js';
import { INDEX } from '../search/search-index.js';
import { patchedKeywords, type UpdateOptions, wantsCompaction } from './changes.js';
import { BaseBuilder } from './compile.js';
import { Matcher } from './matcher.js';
import { addChanged, canPatch, mostPatched, patchIndex } from './overlay.js';
import { type Changes, VersionIndex } from './version-index.js';

export type { BucketChunks };
export type BucketBatches = AsyncIterable<BucketChunks[]> | Iterable<BucketChunks[]>;

/** Comparing a keyword costs about twice what rebuilding it does. */
const COMPARED_SHARE = 1 / 4;
/** Pacer work for a keyword that is parsed or compared. */
const KEYWORD_WORK = 6;

/** Which of the base's keywords each bucket has. */
interface Layout {
  /** In the order that the builder was given them. */
  ids: Int32Array;
  ranges: Map<number, [start: number, end: number]>;
}

/** Collects buckets for one full build. */
class Rebuild {
  readonly builder: BaseBuilder;
  readonly ranges: Layout['ranges'] = new Map();
  readonly pacer: Pacer;

  constructor(caseSensitive: boolean, options: PaceOptions) {
    this.builder = new BaseBuilder(caseSensitive);
    this.pacer = new Pacer(options);
  }

  async addAll(batches: BucketBatches, onBucket?: (bucket: BucketChunks) => void): Promise<void> {
    const { image } = this.builder;
    for await (const batch of batches) {
      for (const bucket of batch) {
        this.builder.addBucket(bucket);
        if (bucket.count > 0 || onBucket)
          this.ranges.set(bucket.bucket, [image.count - bucket.count, image.count]);
        onBucket?.(bucket);
        const pause = this.pacer.spend(bucket.count * KEYWORD_WORK);
        if (pause) await pause;
      }
    }
  }

  async finish(preset: Preset, version: string | undefined): Promise<[Matcher, Layout]> {
    const layout: Layout = { ids: new Int32Array(0), ranges: this.ranges };
    const steps = this.builder.finish(PRESETS[preset], (ids) => (layout.ids = ids.slice()));
    const base = await runPaced(steps, this.pacer);
    if (base.image.keywordCount !== layout.ids.length)
      throw new AcorError('CORRUPT', 'a keyword is stored in two buckets');
    return [new Matcher(new VersionIndex(base), preset, version), layout];
  }
}

export class BucketedMatcher {
  readonly matcher: Matcher;
  readonly #layout: Layout;
  /** How each bucket differs from the base. */
  readonly #changes: Map<number, Changes>;

  static async build(
    batches: BucketBatches,
    options: UpdateOptions & { caseSensitive: boolean; preset?: Preset },
  ): Promise<BucketedMatcher> {
    const preset = requirePreset(options.preset);
    const rebuild = new Rebuild(options.caseSensitive, options);
    await rebuild.addAll(batches);
    return new BucketedMatcher(...(await rebuild.finish(preset, options.version)));
  }

  private constructor(matcher: Matcher, layout: Layout, changes = new Map<number, Changes>()) {
    this.matcher = matcher;
    this.#layout = layout;
    this.#changes = changes;
  }

  get patchedKeywords(): number {
    return patchedKeywords(this.matcher);
  }

  get wantsCompaction(): boolean {
    return wantsCompaction(this.matcher);
  }

  /** The next version, given only the buckets that changed. This one stays valid. */
  async update(changed: BucketBatches, options: UpdateOptions = {}): Promise<BucketedMatcher> {
    const index = this.matcher[INDEX]();
    const { image } = index.base;
    const rebuild = new Rebuild(image.caseSensitive, options);
    // Every bucket goes to the builder, which checks it; the comparing stops once a patch is out of the question.
    const byBucket = new Map(this.#changes);
    let patched = this.patchedKeywords;
    await rebuild.addAll(changed, (bucket) => {
      const isWorthComparing =
        patched <= mostPatched(index.base) &&
        rebuild.builder.image.count <= image.keywordCount * COMPARED_SHARE;
      const changes = isWorthComparing ? this.#compare(bucket) : undefined;
      patched += (changes?.size ?? Infinity) - (byBucket.get(bucket.bucket)?.size ?? 0);
      if (changes?.size) byBucket.set(bucket.bucket, changes);
      else byBucket.delete(bucket.bucket);
    });
    const changes = new Map([...byBucket.values()].flatMap((each) => [...each]));
    if (changes.size !== patched || !canPatch(index.base, changes))
      return this.#complete(rebuild, options.version);

    rebuild.builder.image.release();
    const next = await runPaced(patchIndex(index, changes), rebuild.pacer);
    options.signal?.throwIfAborted();
    return new BucketedMatcher(
      new Matcher(next, this.matcher.preset, options.version),
      this.#layout,
      byBucket,
    );
  }

  /** The same keywords, built afresh. */
  compact(options: PaceOptions = {}): Promise<BucketedMatcher> {
    return this.#complete(new Rebuild(this.matcher.caseSensitive, options), this.matcher.version);
  }

  #baseIds(bucket: number): Int32Array {
    const [start, end] = this.#layout.ranges.get(bucket) ?? [0, 0];
    return this.#layout.ids.subarray(start, end);
  }

  /** Compares a bucket that a builder has checked with the base's. Undefined if it has a keyword of another. */
  #compare({ bucket, chunks, details }: BucketChunks): Changes | undefined {
    const { base } = this.matcher[INDEX]();
    const missing = new Set(this.#baseIds(bucket));
    const described = details && decodeDetailsText(details);
    const changes = new Map<string, Details | undefined>();
    for (const chunk of chunks) {
      for (const keyword of JSON.parse(new TextDecoder().decode(chunk)) as string[]) {
        const id = base.image.lookUp(keyword);
        const now = described?.get(keyword) ?? NO_DETAILS;
        if (id !== 0 && !missing.delete(id)) return undefined;
        if (id === 0 || base.detailsOf(id) !== now) changes.set(keyword, now);
      }
    }
    for (const id of missing) changes.set(base.image.spell(id), undefined);
    return changes;
  }

  async #complete(rebuild: Rebuild, version: string | undefined): Promise<BucketedMatcher> {
    await runPaced(this.#addOtherBuckets(rebuild), rebuild.pacer);
    return new BucketedMatcher(...(await rebuild.finish(this.matcher.preset, version)));
  }

  /** Adds this version's keywords for every bucket that `rebuild` lacks. */
  *#addOtherBuckets({ builder, ranges }: Rebuild): Steps {
    const { base } = this.matcher[INDEX]();
    for (const bucket of new Set([...this.#layout.ranges.keys(), ...this.#changes.keys()])) {
      if (ranges.has(bucket)) continue;
      const start = builder.image.count;
      yield* addChanged(builder, base, [this.#baseIds(bucket)], this.#changes.get(bucket));
      ranges.set(bucket, [start, builder.image.count]);
    }
  }
}
