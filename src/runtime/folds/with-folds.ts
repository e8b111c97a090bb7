// The public face of folds, and how they follow a dictionary from version to version.
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer } from '../../support/pacer.js';
import type { Engine } from '../engine/engine.js';
import type { EngineIndex } from '../engine/engine-index.js';
import { PRESETS } from '../engine/presets.js';
import { Matcher } from '../matcher/matcher.js';
import { INDEX } from '../search/rules.js';
import { LiveSearcher, Searcher } from '../search/searcher.js';
import { FoldTable, requireFolds } from './fold-table.js';
import { FoldedIndex } from './folded-index.js';
import type { Fold } from './folds.js';
import { compileLexicons, type Keywords, type Lexicon } from './lexicon.js';

/** Every search method, seeing through disguises. Matches name the stored keyword and span the original text. */
export class FoldedSearcher extends Searcher {
  readonly #source: Matcher | LiveSearcher;
  readonly #folds: readonly Fold[];
  readonly #indexes = new WeakMap<Matcher, FoldedIndex>();
  /** Versions that are patches of one engine share its folded keywords, and compile only their additions. */
  readonly #bases = new WeakMap<Engine, Lexicon[]>();
  #table: FoldTable | undefined;

  /** @internal */
  constructor(source: Matcher | LiveSearcher, folds: readonly Fold[]) {
    super();
    this.#source = source;
    this.#folds = folds;
  }

  /** What the folds add to the memory of the matcher or dictionary. */
  get memoryBytes(): number {
    return this[INDEX]().memoryBytes;
  }

  /** @internal */
  [INDEX](): FoldedIndex {
    // A dictionary serves no matcher that has not been prepared.
    return this.#indexes.get(matcherOf(this.#source)) as FoldedIndex;
  }

  /** @internal Prepares the version that is serving, even if that changes meanwhile, and then all later ones. */
  async start(signal: AbortSignal | undefined): Promise<void> {
    const source = this.#source;
    for (
      let matcher = servingOf(source);
      matcher && !this.#indexes.has(matcher);
      matcher = servingOf(source)
    ) {
      await this.#prepare(matcher, { signal });
    }
    if (source instanceof LiveSearcher) source.preparers.add(this.#prepare);
  }

  readonly #prepare = async (matcher: Matcher, pace: PaceOptions): Promise<void> => {
    const stored = matcher[INDEX]();
    const { caseSensitive, preset } = matcher;
    const table =
      this.#table?.caseSensitive === caseSensitive ? this.#table : new FoldTable(this.#folds, caseSensitive);
    this.#table = table;
    const compile = (keywords: Keywords): Promise<Lexicon[]> =>
      compileLexicons(keywords, table, PRESETS[preset], new Pacer(pace));
    const base = this.#bases.get(stored.engine) ?? (await compile(baseKeywords(stored.engine)));
    this.#bases.set(stored.engine, base);
    const added = await compile(addedKeywords(stored));
    this.#indexes.set(matcher, new FoldedIndex(stored, table, [...base, ...added]));
  };
}

function matcherOf(source: Matcher | LiveSearcher): Matcher {
  return source instanceof Matcher ? source : source.matcher;
}

/** Undefined for a dictionary that has yet to load its first version. */
function servingOf(source: Matcher | LiveSearcher): Matcher | undefined {
  try {
    return matcherOf(source);
  } catch (error) {
    if (error instanceof AcorError && error.code === 'NOT_READY') return undefined;
    throw error;
  }
}

function* baseKeywords(engine: Engine): Keywords {
  for (const ids of engine.ids()) {
    let taken = 0;
    for (const batch of engine.spellAll(ids)) {
      // Copies: a search that runs while the caller pauses overwrites the batch.
      const units = batch.units.slice();
      let start = 0;
      for (const length of batch.lengths.slice()) {
        yield [ids[taken++], units.subarray(start, start + length)];
        start += length;
      }
    }
  }
}

function* addedKeywords({ patch }: EngineIndex): Keywords {
  for (const [id, keyword] of patch?.added ?? []) {
    yield [id, Uint16Array.from({ length: keyword.length }, (_, i) => keyword.charCodeAt(i))];
  }
}

/** A dictionary works for its folded searchers until it is closed, so it has one for each choice of folds. */
const followers = new WeakMap<LiveSearcher, Map<string, FoldedSearcher>>();

/**
 * Makes a searcher that finds the keywords of a matcher or dictionary in disguise. It follows a dictionary:
 * each new version begins to serve with and without folds at the same moment.
 *
 * @example
 * const filter = await withFolds(await createMatcher(['bad']), [foldCompatibility, foldLeet]);
 * filter.maskText('so ｂ4ｄ').text; // 'so ***'
 */
export async function withFolds(
  source: Matcher | LiveSearcher,
  folds: Iterable<Fold>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<FoldedSearcher> {
  if (!(source instanceof Matcher || source instanceof LiveSearcher)) {
    throw new TypeError('source must be a matcher or a dictionary');
  }
  signal?.throwIfAborted();
  const chosen = requireFolds(folds);
  const known =
    (source instanceof LiveSearcher && followers.get(source)) || new Map<string, FoldedSearcher>();
  if (source instanceof LiveSearcher) followers.set(source, known);
  const key = chosen.map((fold) => fold.name).join();
  const searcher = known.get(key) ?? new FoldedSearcher(source, chosen);
  known.set(key, searcher);
  await searcher.start(signal);
  return searcher;
}
