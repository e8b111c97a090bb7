// Compiles keywords into an image, in an instance of its own. WebAssembly memory never shrinks, so the scratch
// of a large build can only be given back by dropping the instance that holds it. A small one is used again.

import { normalizeKeywordAt, trimWhiteSpace } from '../../format/keyword.js';
import { AcorError } from '../../support/errors.js';
import { SLICE_WORK, type Steps } from '../../support/pacer.js';
import {
  BYTE_LENGTH_FIELD,
  MAX_KEYWORD_UNITS,
  NO_MEMORY,
  NOT_CANONICAL,
  TOO_LARGE,
  TOO_MANY,
  UNSORTED,
} from './interface.generated.js';
import type { PresetSettings } from './presets.js';
import { Instance, outOfMemory } from './wasm/instance.js';
import { engineProgram } from './wasm/program.js';

export const MAX_KEYWORDS = 1 << 24;
export { MAX_KEYWORD_UNITS };
export const MAX_TOTAL_UNITS = 1 << 28;

const BATCH_KEYWORDS = 2048;
const BATCH_UNITS = 1 << 16;
/** About what the records, the trie's scratch and the image take together. */
const BUILD_BYTES_A_KEYWORD = 68;
const BUILD_BYTES_A_UNIT = 3;

const MAX_REUSED_BYTES = 2 << 20;
/** Such short lists usually come in large numbers, and a dense automaton would be most of their memory. */
const TINY_LIST = 64;
const TINY_DENSE_SHARE = 1 / 256;

/** Holds an item's place in a batch, so that an error gives the right index. */
const NOT_A_KEYWORD = '-';

let spareInstance: Instance | undefined;

const BUCKET_FAULTS: Record<number, string> = {
  [NOT_CANONICAL]: "is not in ACOR's JSON encoding",
  [UNSORTED]: 'is not sorted',
  [TOO_MANY]: 'holds more keywords than its manifest says',
};

export interface BucketChunks {
  bucket: number;
  /** The number of keywords that the manifest gives. */
  count: number;
  /** JSON arrays whose hashes the caller has verified. None for an empty bucket. */
  chunks: Uint8Array[];
  /** Its details text. A line whose keyword is not in the chunks is left over from an earlier version. */
  details?: Uint8Array;
}

/** Gives the keyword to compile for an item of a list that is not a string, if it has one. `index` is its place. */
export type ItemReader = (item: unknown, index: number) => string | undefined;

/** Views of the builder's memory, valid until it is released. */
export interface BuiltImage {
  image: Uint8Array;
  /** The id of each keyword, in the order added. */
  ids: Int32Array;
}

export class ImageBuilder {
  readonly #wasm = spareInstance ?? new Instance(engineProgram());
  readonly #caseSensitive: boolean;
  /** Keywords added, duplicates included. */
  count = 0;
  /** Items of the list that is being added, before the present batch. */
  #itemCount = 0;

  constructor(caseSensitive: boolean) {
    this.#caseSensitive = caseSensitive;
    spareInstance = undefined;
  }

  get longestKeyword(): number {
    return this.#wasm.exports.longest.value;
  }

  /** Lets the next build use this one's instance. Never call it after a failure. */
  release(): void {
    if (this.#wasm.bytes.length > MAX_REUSED_BYTES) return;
    this.#wasm.exports.resetBuilder();
    spareInstance = this.#wasm;
  }

  /** Adds keywords as a user gives them, or, with `areNormalized`, exactly as they are. */
  *addKeywords(keywords: Iterable<unknown>, areNormalized: boolean, readItem?: ItemReader): Steps {
    if (Array.isArray(keywords)) this.#expect(keywords);
    const iterator = keywords[Symbol.iterator]();
    this.#itemCount = 0;
    try {
      for (let added = 1; added > 0; ) {
        added = this.#addBatch(iterator, areNormalized, readItem);
        yield added * 4;
      }
    } catch (error) {
      iterator.return?.();
      throw error;
    }
  }

  /** Adds normalised keywords that lie end to end in `units`. */
  addUnits(lengths: Int32Array, units: Uint16Array): void {
    const staged = this.#stage(lengths.length, units.length, lengths.byteLength + units.byteLength);
    this.#wasm.words.set(lengths, staged >>> 2);
    this.#wasm.units.set(units, (staged + lengths.byteLength) >>> 1);
    this.count += this.#wasm.exports.addKeywords(staged, lengths.length, units.length, false);
  }

  addBucket({ bucket, count, chunks }: BucketChunks): void {
    const byteCount = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const mostKeywords = Math.min(count, byteCount >>> 2);
    const staged = this.#stage(mostKeywords, byteCount, byteCount);
    let at = staged;
    for (const chunk of chunks) {
      this.#wasm.bytes.set(chunk, at);
      at += chunk.length;
    }
    const added = this.#wasm.exports.addBucket(staged, byteCount, mostKeywords);
    if (added !== count) {
      const fault = BUCKET_FAULTS[added] ?? 'holds fewer keywords than its manifest says';
      throw new AcorError('CORRUPT', `bucket ${bucket} ${fault}`);
    }
    this.count += added;
  }

  *finish(settings: PresetSettings): Steps<BuiltImage> {
    const engine = this.#wasm.exports;
    const { minFilterBits, maxFilterBits, filterSparsity } = settings;
    const maxDenseBytes = settings.maxDenseBytes * (this.count <= TINY_LIST ? TINY_DENSE_SHARE : 1);
    this.#requireWithinLimits(0, 0);
    this.#guard(() =>
      engine.beginBuild(this.#caseSensitive, minFilterBits, maxFilterBits, filterSparsity, maxDenseBytes),
    );
    const stepWork = Math.min(SLICE_WORK, engine.unitTotal.value >>> 2);
    while (!this.#guard(() => engine.continueBuild(SLICE_WORK))) yield stepWork;

    const image = engine.builtImage() >>> 0;
    const ids = engine.builtIds() >>> 2;
    return {
      image: this.#wasm.bytes.subarray(
        image,
        image + (this.#wasm.words[(image >>> 2) + BYTE_LENGTH_FIELD] >>> 0),
      ),
      ids: this.#wasm.words.subarray(ids, ids + this.count),
    };
  }

  /** Grows memory once for a long list, by an estimate from a sample: each growth can trigger a garbage collection. */
  #expect(keywords: string[]): void {
    this.#requireWithinLimits(keywords.length, 0);
    if (keywords.length < BATCH_UNITS) return;
    const lengths = Array.from({ length: 63 }, (_, i) => keywords[(i * keywords.length) >>> 6]?.length ?? 0);
    const medianLength = lengths.sort((a, b) => a - b)[31];
    try {
      this.#wasm.growTo(keywords.length * (BUILD_BYTES_A_KEYWORD + medianLength * BUILD_BYTES_A_UNIT));
    } catch {
      // The build may yet fit in less.
    }
  }

  /** One string is copied for a whole batch; the engine lowercases it and checks its surrogates. */
  #addBatch(iterator: Iterator<unknown>, areNormalized: boolean, readItem: ItemReader | undefined): number {
    const given: string[] = [];
    const trimmed: string[] = [];
    let unitCount = 0;
    while (given.length < BATCH_KEYWORDS && unitCount < BATCH_UNITS) {
      const { done, value: item } = iterator.next();
      if (done) break;
      const isRead = typeof item !== 'string' && readItem;
      const value = isRead ? readItem(item, this.#itemCount + given.length) : item;
      if (isRead && value === undefined) {
        given.push(NOT_A_KEYWORD);
        continue;
      }
      const keyword = typeof value !== 'string' ? '' : areNormalized ? value : trimWhiteSpace(value);
      given.push(value as string);
      if (keyword === '') this.#refuse(given);
      trimmed.push(keyword);
      unitCount += keyword.length;
    }
    const count = trimmed.length;
    if (given.length === 0) return 0;
    this.#requireWithinLimits(count, unitCount, trimmed[count - 1]?.length);

    const staged = this.#stage(count, unitCount, count * 4 + unitCount * 2);
    const { words } = this.#wasm;
    for (let i = 0, first = staged >>> 2; i < count; i++) words[first + i] = trimmed[i].length;
    this.#wasm.writeString(staged + count * 4, trimmed.join(''), 0, unitCount);
    if (
      this.#wasm.exports.addKeywords(staged, count, unitCount, !areNormalized && !this.#caseSensitive) < count
    ) {
      this.#refuse(given);
    }
    this.count += count;
    this.#itemCount += given.length;
    return given.length;
  }

  /** Throws for the first bad keyword of a batch that is known to hold one. */
  #refuse(batch: string[]): void {
    for (const [i, keyword] of batch.entries()) normalizeKeywordAt(keyword, true, this.#itemCount + i);
  }

  #requireWithinLimits(addedKeywords: number, addedUnits: number, addedLength = 0): void {
    const { longest, unitTotal } = this.#wasm.exports;
    const refuse = (what: string): never => {
      throw new AcorError('INPUT_LIMIT', `a matcher takes at most ${what}`);
    };
    if (this.count + addedKeywords > MAX_KEYWORDS) refuse(`${MAX_KEYWORDS} keywords`);
    if (Math.max(longest.value, addedLength) > MAX_KEYWORD_UNITS)
      refuse(`${MAX_KEYWORD_UNITS} UTF-16 units a keyword`);
    if (unitTotal.value + addedUnits > MAX_TOTAL_UNITS) refuse(`${MAX_TOTAL_UNITS} UTF-16 units of keywords`);
  }

  #stage(keywordCount: number, unitCount: number, bytes: number): number {
    this.#requireWithinLimits(0, 0);
    return this.#guard(() => this.#wasm.exports.stage(keywordCount, unitCount, bytes)) >>> 0;
  }

  /** Runs a call that may grow memory, and that traps when it cannot. */
  #guard<Result>(call: () => Result): Result {
    try {
      return call();
    } catch (cause) {
      const failure = this.#wasm.exports.failure.value;
      if (failure === NO_MEMORY) throw outOfMemory();
      throw failure === TOO_LARGE
        ? new AcorError('INPUT_LIMIT', "the dictionary outgrows the engine's tables")
        : cause;
    } finally {
      this.#wasm.refreshViews();
    }
  }
}
