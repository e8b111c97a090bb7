import {
  type Details,
  decodeDetails,
  encodeDetails,
  POLICY_KEY,
  storedKeywordOf,
} from '../../format/details.js';
import type { Entries, Entry } from '../../format/entry.js';
import { encodePolicy, normalizePolicy, type Policy } from '../../format/policy.js';
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { AcorError } from '../../support/errors.js';
import { type OptionNames, requireBoolean, requireKnownOptions } from '../../support/options.js';
import { Pacer, runNow, runPaced, type Steps } from '../../support/pacer.js';
import { PRESETS, type Preset, requirePreset } from '../engine/presets.js';
import { KeywordsBuilder } from '../parts/compile.js';
import { validateEntries } from '../parts/validate.js';
import { buildVersion, type Version } from '../parts/version.js';
import { type Layer, prepareLayer } from '../plan/layer.js';
import { PLAN, Plan } from '../plan/plan.js';
import { Searcher } from '../searcher.js';
import type { Edit } from './edit.js';

export interface MatcherOptions {
  /** Default false: keywords and text are lowercased, one code point to one. */
  caseSensitive?: boolean;
  /** How the list is searched, and what `check` does about a match. */
  policy?: Policy | null;
  /** Default `'balanced'`. */
  preset?: Preset;
  signal?: AbortSignal;
}

export interface ToBytesOptions {
  /** Leaves out the compiled tables: the file is smaller, and loading it is a build. Default false. */
  keywordsOnly?: boolean;
  signal?: AbortSignal;
}

const MATCHER_OPTIONS: OptionNames<MatcherOptions> = {
  caseSensitive: true,
  policy: true,
  preset: true,
  signal: true,
};
const TO_BYTES_OPTIONS: OptionNames<ToBytesOptions> = { keywordsOnly: true, signal: true };

/** An immutable list of entries. It needs no closing: its memory goes when it is collected. */
export class Matcher<Data = unknown> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(Matcher, 'Matcher');
  }

  readonly preset: Preset;
  /** The dictionary version that it serves, if it came from one. */
  readonly version: string | undefined;
  readonly #layer: Layer;
  #plan: Plan | undefined;
  #planWithoutPolicy: Plan | undefined;

  /** @internal */
  constructor(layer: Layer) {
    super();
    this.#layer = layer;
    this.preset = layer.version.contents.preset;
    this.version = layer.version.name;
  }

  /** @internal The version, under its policy. */
  get layer(): Layer {
    return this.#layer;
  }

  /** @internal */
  set countHit(count: Version['countHit']) {
    this.#layer.version.countHit = count;
  }

  /** The number of distinct keywords and patterns. Entries that differ only in case share one keyword. */
  get size(): number {
    return this.#layer.version.size;
  }

  get caseSensitive(): boolean {
    return this.#layer.version.caseSensitive;
  }

  /** Compiled tables, details and caches. Versions that differ by a few keywords share nearly all of it. */
  get memoryBytes(): number {
    return this.#layer.version.memoryBytes + this.#layer.memoryBytes;
  }

  /** The normalised keywords, in no set order. Patterns are not among them. */
  keywords(): IterableIterator<string> {
    return this.#layer.version.contents.keywords.keys();
  }

  /** Each entry as a new object, in no set order. */
  *entries(): IterableIterator<Entry<Data>> {
    for (const [key, details] of this.#layer.version.records()) yield* decodeDetails<Data>(key, details);
  }

  /** A new matcher with these changes. A few take little time, however long the list is. */
  async with(edit: Edit<Data>): Promise<Matcher<Data>> {
    const { editVersion } = await import('./edit.js');
    return runPaced(matcherOf<Data>(editVersion(this.#layer.version, edit), this), new Pacer({}));
  }

  /** A snapshot file, for `loadMatcher`. */
  async toBytes(options: ToBytesOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    requireKnownOptions(options, TO_BYTES_OPTIONS);
    const keywordsOnly = requireBoolean('keywordsOnly', options.keywordsOnly);
    const { writeSnapshot } = await import('./snapshot-writer.js');
    return writeSnapshot(this, { keywordsOnly, signal: options.signal });
  }

  /** @internal */
  [PLAN](usesPolicy: boolean): Plan {
    const layer = this.#layer;
    if (usesPolicy || !layer.policy) {
      this.#plan ??= new Plan([layer]);
      return this.#plan;
    }
    this.#planWithoutPolicy ??= new Plan([runNow(prepareLayer(layer.version, undefined, undefined, []))]);
    return this.#planWithoutPolicy;
  }
}

/** @internal The matcher of the version that `steps` make. It reuses what `previous` has folded. */
export function* matcherOf<Data = unknown>(steps: Steps<Version>, previous?: Matcher): Steps<Matcher<Data>> {
  const version = yield* steps;
  const { policy } = version.contents;
  return new Matcher(yield* prepareLayer(version, policy, policy?.folds, [previous?.layer]));
}

function* compileList(entries: Entries, options: MatcherOptions): Steps<Version> {
  requireKnownOptions(options, MATCHER_OPTIONS);
  const preset = requirePreset(options.preset);
  const caseSensitive = requireBoolean('caseSensitive', options.caseSensitive);
  const others = new Map<string, Details>();
  if (options.policy != null) others.set(POLICY_KEY, encodePolicy(normalizePolicy(options.policy)));
  const builder = new KeywordsBuilder(caseSensitive);
  const withPatterns = yield* builder.addEntries(entries);
  for (const entry of withPatterns.values()) {
    if (entry.pattern !== undefined) others.set(storedKeywordOf(entry), encodeDetails([entry]));
  }
  try {
    return yield* buildVersion(yield* builder.finish(PRESETS[preset]), others, preset);
  } catch (error) {
    // The patterns were compiled together, as if they were stored ones. Only now is it worth finding the bad one.
    if (error instanceof AcorError && error.code === 'NEWER_FORMAT')
      yield* validateEntries(withPatterns, caseSensitive);
    throw error;
  }
}

/**
 * Compiles keywords, patterns and entries into a matcher. Keywords are trimmed, lowercased unless `caseSensitive`,
 * and deduplicated.
 *
 * @example
 * const matcher = await createMatcher(['he', 'she', { keyword: 'hers', data: 7 }]);
 * matcher.find('Ushers'); // ['she', 'he', 'hers']
 */
export async function createMatcher<Data = unknown>(
  keywords: Entries<Data>,
  options: MatcherOptions = {},
): Promise<Matcher<Data>> {
  options?.signal?.throwIfAborted();
  return runPaced(matcherOf<Data>(compileList(keywords, options)), new Pacer({ signal: options?.signal }));
}

/** `createMatcher`, for where nothing can be awaited. Patterns, and a policy's folds, need `preload` first. */
export function createMatcherSync<Data = unknown>(
  keywords: Entries<Data>,
  options: MatcherOptions = {},
): Matcher<Data> {
  return runNow(matcherOf<Data>(compileList(keywords, options)), options?.signal);
}
