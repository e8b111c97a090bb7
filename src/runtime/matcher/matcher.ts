import { requireKeywordList } from '../../format/keyword.js';
import { type OptionNames, requireBoolean, requireKnownOptions } from '../../support/options.js';
import { Pacer } from '../../support/pacer.js';
import { compileIndex, type EngineIndex } from '../engine/engine-index.js';
import { PRESETS, requirePreset } from '../engine/presets.js';
import { INDEX } from '../search/rules.js';
import { Searcher } from '../search/searcher.js';
import type { Preset } from '../types.js';
import { writeSnapshot } from './snapshot-writer.js';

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

/** An immutable set of keywords. It needs no closing: its memory goes when it is collected. */
export class Matcher extends Searcher {
  readonly #index: EngineIndex;
  readonly preset: Preset;
  /** The dictionary version that it serves, if it came from one. */
  readonly version: string | undefined;

  /** @internal */
  constructor(index: EngineIndex, preset: Preset, version?: string) {
    super();
    this.#index = index;
    this.preset = preset;
    this.version = version;
  }

  /** The number of distinct keywords. */
  get size(): number {
    return this.#index.size;
  }

  get caseSensitive(): boolean {
    return this.#index.engine.caseSensitive;
  }

  /** WebAssembly memory and cached strings. Versions that differ by a few keywords share nearly all of it. */
  get memoryBytes(): number {
    return this.#index.memoryBytes;
  }

  /** The normalised keywords, in no set order. */
  keywords(): IterableIterator<string> {
    return this.#index.keywords();
  }

  /** A snapshot file, for `loadMatcher`. */
  async toBytes(options: ToBytesOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    requireKnownOptions(options, TO_BYTES_OPTIONS);
    const { keywordsOnly, signal } = options;
    return writeSnapshot(this, { keywordsOnly: requireBoolean('keywordsOnly', keywordsOnly), signal });
  }

  /** @internal */
  [INDEX](): EngineIndex {
    return this.#index;
  }
}

/**
 * Compiles keywords into a matcher. They are trimmed, lowercased unless `caseSensitive`, and deduplicated.
 *
 * @example
 * const matcher = await createMatcher(['he', 'she', 'hers']);
 * matcher.find('Ushers'); // ['she', 'he', 'hers']
 */
export async function createMatcher(
  keywords: Iterable<string>,
  options: MatcherOptions = {},
): Promise<Matcher> {
  requireKeywordList(keywords);
  requireKnownOptions(options, MATCHER_OPTIONS);
  const preset = requirePreset(options.preset);
  const index = await compileIndex(keywords, {
    caseSensitive: requireBoolean('caseSensitive', options.caseSensitive),
    areNormalized: false,
    settings: PRESETS[preset],
    pacer: new Pacer({ signal: options.signal }),
  });
  return new Matcher(index, preset);
}
