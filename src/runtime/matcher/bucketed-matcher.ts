// A matcher whose keywords come in buckets, any of which can be replaced. It keeps no keyword text beside the
// engine: the ids of each bucket are enough to compare a new bucket with the old, and to spell the others again.
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer } from '../../support/pacer.js';
import { type BucketChunks, ImageBuilder } from '../engine/builder.js';
import { Engine } from '../engine/engine.js';
import { EngineIndex } from '../engine/engine-index.js';
import { type BucketChange, compareBucket, compilePatch } from '../engine/patch.js';
import { PRESETS, requirePreset } from '../engine/presets.js';
import { INDEX } from '../search/rules.js';
import type { Preset } from '../types.js';
import { Matcher } from './matcher.js';

export type { BucketChunks };
export type BucketBatches = AsyncIterable<BucketChunks[]> | Iterable<BucketChunks[]>;

export interface UpdateOptions extends PaceOptions {
  version?: string;
}

/** A change is patched while it touches at most this share of the keywords, and this many. */
const PATCH_SHARE = 1 / 16;
const MAX_PATCHED_KEYWORDS = 4096;
/** Comparing a keyword costs about twice what rebuilding it does. */
const COMPARED_SHARE = 1 / 4;
/** Pacer work for a keyword that is parsed, spelled or compared. */
const KEYWORD_WORK = 6;

/** Where each bucket's keywords lie in the order that a builder was given them. */
type BucketRanges = Map<number, [start: number, end: number]>;

interface Base {
  engine: Engine;
  ids: Int32Array;
  ranges: BucketRanges;
  /** Keywords that patches have entered in the prefilter, which never forgets one. */
  admitted: number;
}

/** Collects buckets for one full build. */
class Rebuild {
  readonly builder: ImageBuilder;
  readonly ranges: BucketRanges = new Map();
  readonly pacer: Pacer;

  constructor(caseSensitive: boolean, options: PaceOptions) {
    this.builder = new ImageBuilder(caseSensitive);
    this.pacer = new Pacer(options);
  }

  async addAll(batches: BucketBatches, onBucket?: (bucket: BucketChunks) => void): Promise<void> {
    for await (const batch of batches) {
      for (const bucket of batch) {
        this.builder.addBucket(bucket);
        this.ranges.set(bucket.bucket, [this.builder.count - bucket.count, this.builder.count]);
        onBucket?.(bucket);
        const pause = this.pacer.spend(bucket.count * KEYWORD_WORK);
        if (pause) await pause;
      }
    }
  }

  async finish(preset: Preset): Promise<Base> {
    const { image, ids } = await this.builder.finish(PRESETS[preset], this.pacer);
    const engine = await Engine.fromImage(image, PRESETS[preset], this.pacer);
    if (engine.keywordCount !== ids.length)
      throw new AcorError('CORRUPT', 'a keyword is stored in two buckets');
    return { engine, ids: ids.slice(), ranges: this.ranges, admitted: 0 };
  }
}

export class BucketedMatcher {
  readonly matcher: Matcher;
  readonly #base: Base;
  readonly #changes: Map<number, BucketChange>;

  static async build(
    batches: BucketBatches,
    options: UpdateOptions & { caseSensitive: boolean; preset?: Preset },
  ): Promise<BucketedMatcher> {
    const preset = requirePreset(options.preset);
    const rebuild = new Rebuild(options.caseSensitive, options);
    await rebuild.addAll(batches);
    const base = await rebuild.finish(preset);
    return new BucketedMatcher(new Matcher(new EngineIndex(base.engine), preset, options.version), base);
  }

  private constructor(matcher: Matcher, base: Base, changes = new Map<number, BucketChange>()) {
    this.matcher = matcher;
    this.#base = base;
    this.#changes = changes;
  }

  /** Keywords that are added or removed by a patch rather than built in. */
  get patchedKeywords(): number {
    return countChanged(this.#changes);
  }

  /** The patch slows searches: it needs a filter pass of its own, or the shared filter has silted up. */
  get wantsCompaction(): boolean {
    const { engine, admitted } = this.#base;
    return this.matcher[INDEX]().patch?.sharesFilter === false || admitted > engine.keywordCount / 4;
  }

  /** The next version, given only the buckets that changed. This one stays valid. */
  async update(changed: BucketBatches, options: UpdateOptions = {}): Promise<BucketedMatcher> {
    const { engine } = this.#base;
    const rebuild = new Rebuild(engine.caseSensitive, options);
    const mostPatched = Math.min(engine.keywordCount * PATCH_SHARE, MAX_PATCHED_KEYWORDS);
    // Every bucket goes to the builder, which checks it; the comparing stops once a patch is out of the question.
    let changes: Map<number, BucketChange> | undefined = new Map(this.#changes);
    let patched = this.patchedKeywords;
    await rebuild.addAll(changed, (bucket) => {
      const isWorthComparing =
        patched <= mostPatched && rebuild.builder.count <= engine.keywordCount * COMPARED_SHARE;
      const change =
        changes && isWorthComparing && compareBucket(engine, this.#baseIds(bucket.bucket), bucket);
      if (!changes || !change) {
        changes = undefined;
        return;
      }
      patched += sizeOf(change) - sizeOf(changes.get(bucket.bucket));
      if (sizeOf(change) > 0) changes.set(bucket.bucket, change);
      else changes.delete(bucket.bucket);
    });
    if (changes === undefined || patched > mostPatched) return this.#complete(rebuild, options.version);

    const patch = changes.size > 0 ? await compilePatch(engine, [...changes.values()]) : undefined;
    options.signal?.throwIfAborted();
    // Now, so that a lack of memory fails the update and not a search.
    engine.install(patch);
    this.#base.admitted += Math.max(
      0,
      (patch?.added.size ?? 0) - (this.matcher[INDEX]().patch?.added.size ?? 0),
    );
    const matcher = new Matcher(new EngineIndex(engine, patch), this.matcher.preset, options.version);
    return new BucketedMatcher(matcher, this.#base, changes);
  }

  /** The same keywords, built afresh. */
  compact(options: PaceOptions = {}): Promise<BucketedMatcher> {
    return this.#complete(new Rebuild(this.matcher.caseSensitive, options), this.matcher.version);
  }

  #baseIds(bucket: number): Int32Array {
    const [start, end] = this.#base.ranges.get(bucket) ?? [0, 0];
    return this.#base.ids.subarray(start, end);
  }

  /** Adds this version's keywords for every bucket that `rebuild` lacks, and finishes it. */
  async #complete(rebuild: Rebuild, version: string | undefined): Promise<BucketedMatcher> {
    const { builder, ranges, pacer } = rebuild;
    for (const bucket of new Set([...this.#base.ranges.keys(), ...this.#changes.keys()])) {
      if (ranges.has(bucket)) continue;
      const start = builder.count;
      const change = this.#changes.get(bucket);
      const removed = change && new Set(change.removedIds);
      const ids = removed ? this.#baseIds(bucket).filter((id) => !removed.has(id)) : this.#baseIds(bucket);
      for (const { lengths, units } of this.#base.engine.spellAll(ids)) builder.addUnits(lengths, units);
      if (change) await builder.addKeywords(change.added, true, pacer);
      ranges.set(bucket, [start, builder.count]);
      const pause = pacer.spend(ids.length * KEYWORD_WORK * 2);
      if (pause) await pause;
    }
    const { preset } = this.matcher;
    const base = await rebuild.finish(preset);
    return new BucketedMatcher(new Matcher(new EngineIndex(base.engine), preset, version), base);
  }
}

function sizeOf(change: BucketChange | undefined): number {
  return change ? change.added.length + change.removedIds.length : 0;
}

function countChanged(changes: Map<number, BucketChange>): number {
  let count = 0;
  for (const change of changes.values()) count += sizeOf(change);
  return count;
}
