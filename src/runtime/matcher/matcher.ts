import { decodeDetails } from '../../format/details.js';
import type { Entries, Entry } from '../../format/entry.js';
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { type OptionNames, requireBoolean, requireKnownOptions } from '../../support/options.js';
import { runNow } from '../../support/pacer.js';
import { PRESETS, type Preset, requirePreset } from '../engine/presets.js';
import { INDEX } from '../search/search-index.js';
import { Searcher } from '../searcher.js';
import { BaseBuilder } from './compile.js';
import { writeSnapshot } from './snapshot-writer.js';
import { VersionIndex } from './version-index.js';

export interface MatcherOptions {
  /** Default false: keywords and text are lowercased, one code point to one. */
  caseSensitive?: boolean;
  /** Default `'balanced'`. */
  preset?: Preset;
  signal?: AbortSignal;
}

export interface ToBytesOptions {
  /** Leaves out the compiled tables: the file is smaller, and loading it is a build. Default false. */
  keywordsOnly?: boolean;
  signal?: AbortSignal;
}

const MATCHER_OPTIONS: OptionNames<MatcherOptions> = { caseSensitive: true, preset: true, signal: true };
const TO_BYTES_OPTIONS: OptionNames<ToBytesOptions> = { keywordsOnly: true, signal: true };

/** An immutable list of entries. It needs no closing: its memory goes when it is collected. */
export class Matcher<Data = unknown> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(Matcher, 'Matcher');
  }

  readonly #index: VersionIndex;
  readonly preset: Preset;
  /** The dictionary version that it serves, if it came from one. */
  readonly version: string | undefined;

  /** @internal */
  constructor(index: VersionIndex, preset: Preset, version?: string) {
    super();
    this.#index = index;
    this.preset = preset;
    this.version = version;
  }

  /** The number of distinct keywords. Entries that differ only in case share one. */
  get size(): number {
    return this.#index.size;
  }

  get caseSensitive(): boolean {
    return this.#index.base.image.caseSensitive;
  }

  /** Compiled tables, details and caches. Versions that differ by a few keywords share nearly all of it. */
  get memoryBytes(): number {
    return this.#index.memoryBytes;
  }

  /** The normalised keywords, in no set order. */
  keywords(): IterableIterator<string> {
    return this.#index.keywords();
  }

  /** Each entry as a new object, in no set order. */
  *entries(): IterableIterator<Entry<Data>> {
    for (const [keyword, details] of this.#index.records()) yield* decodeDetails<Data>(keyword, details);
  }

  /** A snapshot file, for `loadMatcher`. */
  async toBytes(options: ToBytesOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    requireKnownOptions(options, TO_BYTES_OPTIONS);
    const { keywordsOnly, signal } = options;
    return writeSnapshot(this, { keywordsOnly: requireBoolean('keywordsOnly', keywordsOnly), signal });
  }

  /** @internal */
  [INDEX](): VersionIndex {
    return this.#index;
  }
}

/**
 * Compiles keywords and entries into a matcher. They are trimmed, lowercased unless `caseSensitive`, and
 * deduplicated.
 *
 * @example
 * const matcher = await createMatcher(['he', 'she', { keyword: 'hers', data: 7 }]);
 * matcher.find('Ushers'); // ['she', 'he', 'hers']
 */
export async function createMatcher<Data = unknown>(
  keywords: Entries<Data>,
  options?: MatcherOptions,
): Promise<Matcher<Data>> {
  return createMatcherSync(keywords, options);
}

/** `createMatcher`, for where nothing can be awaited. */
export function createMatcherSync<Data = unknown>(
  keywords: Entries<Data>,
  options: MatcherOptions = {},
): Matcher<Data> {
  requireKnownOptions(options, MATCHER_OPTIONS);
  const { signal } = options;
  const preset = requirePreset(options.preset);
  const builder = new BaseBuilder(requireBoolean('caseSensitive', options.caseSensitive));
  runNow(builder.addEntries(keywords), signal);
  return new Matcher(new VersionIndex(runNow(builder.finish(PRESETS[preset]), signal)), preset);
}
