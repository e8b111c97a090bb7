// The public face of folds, and how they follow a dictionary from version to version.
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer, runPaced } from '../../support/pacer.js';
import { Combination } from '../layers/combine.js';
import { LiveSearcher } from '../matcher/live-searcher.js';
import { Matcher } from '../matcher/matcher.js';
import { INDEX } from '../search/search-index.js';
import { Searcher } from '../searcher.js';
import { foldTable } from './fold-table.js';
import { type FoldedIndex, foldVersion, type SharedFolds } from './folded-index.js';
import { foldedSearchersOf } from './folded-searchers.js';
import { type Fold, requireFolds } from './folds.js';

/** The choices of folds for which a matcher keeps its folded keywords. */
const KEPT_SEARCHERS = 4;

/** Every search method, seeing through disguises. Matches name the stored keyword and span the original text. */
export class FoldedSearcher<Data = unknown> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(FoldedSearcher, 'FoldedSearcher');
  }

  readonly #source: Matcher | LiveSearcher;
  readonly #folds: readonly Fold[];
  readonly #indexes = new WeakMap<Matcher, FoldedIndex>();
  readonly #shared: SharedFolds = new WeakMap();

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

  /** @internal 0 while the serving version is not folded. */
  get preparedBytes(): number {
    const matcher = servingOf(this.#source);
    return (matcher && this.#indexes.get(matcher)?.memoryBytes) ?? 0;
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
    const steps = foldVersion(matcher[INDEX](), foldTable(this.#folds, matcher.caseSensitive), this.#shared);
    this.#indexes.set(matcher, await runPaced(steps, new Pacer(pace)));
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

/**
 * Makes a searcher that finds the keywords of a matcher or dictionary in disguise. It follows a dictionary:
 * each new version begins to serve with and without folds at the same moment.
 *
 * @example
 * const filter = await withFolds(await createMatcher(['bad']), [foldCompatibility, foldLeet]);
 * filter.maskText('so ｂ4ｄ').text; // 'so ***'
 */
export function withFolds<Data = unknown>(
  source: Matcher<Data> | LiveSearcher<Data>,
  folds: Iterable<Fold>,
  options?: { signal?: AbortSignal },
): Promise<FoldedSearcher<Data>>;
/** Folds each layer of a combination. */
export function withFolds<Data = unknown>(
  source: Searcher<Data>,
  folds: Iterable<Fold>,
  options?: { signal?: AbortSignal },
): Promise<Searcher<Data>>;
export async function withFolds(
  source: Searcher,
  folds: Iterable<Fold>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Searcher> {
  if (!(source instanceof Matcher || source instanceof LiveSearcher || source instanceof Combination)) {
    throw new TypeError('source must be a matcher or a dictionary, or a combination of them');
  }
  signal?.throwIfAborted();
  const chosen = requireFolds(folds);
  if (source instanceof Combination) {
    return new Combination(
      await Promise.all(source.layers.map((layer) => withFolds(layer, chosen, { signal }))),
    );
  }
  const known = foldedSearchersOf<FoldedSearcher>(source);
  const key = chosen.map((fold) => fold.name).join();
  const searcher = known.get(key) ?? new FoldedSearcher(source, chosen);
  known.delete(key);
  known.set(key, searcher);
  // A dictionary goes on preparing each version for all of its searchers. A matcher can let go of old ones.
  for (const [oldest] of known)
    if (source instanceof Matcher && known.size > KEPT_SEARCHERS) known.delete(oldest);
  await searcher.start(signal);
  return searcher;
}
