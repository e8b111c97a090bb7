// The public face of folds, and how they follow a dictionary from version to version.
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer, runNow, runPaced, type Steps } from '../../support/pacer.js';
import { Combination } from '../combine.js';
import { LiveSearcher } from '../matcher/live-searcher.js';
import { Matcher } from '../matcher/matcher.js';
import { prepareLayer } from '../plan/layer.js';
import { PLAN, Plan } from '../plan/plan.js';
import { Searcher } from '../searcher.js';
import { FoldChoice, requireFolds } from './fold-choice.js';
import { foldedSearchersOf } from './folded-searchers.js';
import type { Fold } from './folds.js';

/** The choices of folds for which a matcher keeps its folded keywords. */
const KEPT_SEARCHERS = 4;

/** Every search method, seeing through disguises. Matches name the stored keyword and span the original text. */
export class FoldedSearcher<Data = unknown> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(FoldedSearcher, 'FoldedSearcher');
  }

  /** @internal */
  readonly source: Matcher | LiveSearcher;
  /** @internal They add to those of the list's policy. */
  readonly folds: readonly Fold[];
  /** The source, if it is a dictionary. Asking for each message would be slow. */
  readonly #live: LiveSearcher | undefined;
  readonly #plans = new WeakMap<Matcher, Plan>();
  /** Nearly always the one that is serving. */
  #newest: { matcher: Matcher; plan: Plan } | undefined;
  readonly #plansWithoutPolicy = new WeakMap<Matcher, Plan>();
  /** By the keywords' base: the latest plans, whose folded parts the next version reuses. */
  readonly #latest = new WeakMap<object, Plan[]>();

  /** @internal */
  constructor(source: Matcher | LiveSearcher, folds: readonly Fold[]) {
    super();
    this.source = source;
    this.folds = folds;
    this.#live = source instanceof LiveSearcher ? source : undefined;
  }

  /** What the folds add to the memory of the matcher or dictionary. */
  get memoryBytes(): number {
    return this[PLAN](true).layers[0].memoryBytes;
  }

  /** @internal 0 while the serving version is not folded. */
  get preparedBytes(): number {
    const matcher = servingOf(this.source);
    return (matcher && this.#plans.get(matcher)?.layers[0].memoryBytes) ?? 0;
  }

  /** @internal A dictionary has prepared each version before it serves. */
  [PLAN](usesPolicy: boolean): Plan {
    const matcher = this.#live === undefined ? (this.source as Matcher) : this.#live.matcher;
    if (usesPolicy && matcher === this.#newest?.matcher) return this.#newest.plan;
    const hasPolicy = usesPolicy || !matcher.layer.policy;
    return (
      (hasPolicy ? this.#plans : this.#plansWithoutPolicy).get(matcher) ??
      runNow(this.#plan(matcher, hasPolicy))
    );
  }

  /** @internal Prepares the version that is serving, and has a dictionary prepare all later ones. */
  start(signal: AbortSignal | undefined): void {
    const { source } = this;
    const matcher = servingOf(source);
    if (matcher && !this.#plans.has(matcher)) runNow(this.#plan(matcher, true), signal);
    this.#live?.preparers.add(this.#prepare);
  }

  readonly #prepare = async (matcher: Matcher, pace: PaceOptions): Promise<void> => {
    await runPaced(this.#plan(matcher, true), new Pacer(pace));
  };

  *#plan(matcher: Matcher, usesPolicy: boolean): Steps<Plan> {
    const { version } = matcher.layer;
    const policy = usesPolicy ? matcher.layer.policy : undefined;
    const folds = new FoldChoice([...(policy?.folds?.folds ?? []), ...this.folds], version.caseSensitive);
    const latest = this.#latest.get(version.contents.keywords.base) ?? [];
    const earlier = [matcher.layer, ...latest.map(({ layers }) => layers[0])];
    const plan = new Plan([yield* prepareLayer(version, policy, folds, earlier)]);
    latest[Number(usesPolicy)] = plan;
    if (usesPolicy) this.#newest = { matcher, plan };
    this.#latest.set(version.contents.keywords.base, latest);
    (usesPolicy ? this.#plans : this.#plansWithoutPolicy).set(matcher, plan);
    return plan;
  }
}

/** Undefined for a dictionary that has yet to load its first version. */
function servingOf(source: Matcher | LiveSearcher): Matcher | undefined {
  try {
    return source instanceof LiveSearcher ? source.matcher : source;
  } catch (error) {
    if (error instanceof AcorError && error.code === 'NOT_READY') return undefined;
    throw error;
  }
}

/** @internal `withFolds`, for the redaction functions, which cannot wait. */
export function withFoldsSync<Data>(
  source: Searcher<Data>,
  folds: Iterable<Fold>,
  signal?: AbortSignal,
): Searcher<Data> {
  signal?.throwIfAborted();
  const chosen = requireFolds(folds);
  if (source instanceof Combination)
    return new Combination(source.layers.map((layer) => withFoldsSync(layer, chosen, signal)));
  if (source instanceof FoldedSearcher)
    return withFoldsSync(source.source as Searcher<Data>, [...source.folds, ...chosen], signal);
  if (!(source instanceof Matcher || source instanceof LiveSearcher))
    throw new TypeError('source must be a matcher, a dictionary or another searcher');

  const known = foldedSearchersOf<FoldedSearcher<Data>>(source);
  const key = chosen.map((fold) => fold.name).join();
  const searcher = known.get(key) ?? new FoldedSearcher<Data>(source, chosen);
  known.delete(key);
  known.set(key, searcher);
  // A dictionary goes on preparing each version for all of its searchers. A matcher can let go of old ones.
  for (const [oldest] of known)
    if (source instanceof Matcher && known.size > KEPT_SEARCHERS) known.delete(oldest);
  searcher.start(signal);
  return searcher;
}

/**
 * Makes a searcher that finds a list's keywords in disguise. The folds add to those that the source, or its policy,
 * has. It follows a dictionary: each new version begins to serve with and without them at the same moment.
 *
 * @example
 * const filter = await withFolds(await createMatcher(['bad']), [foldCompatibility, foldLeet]);
 * filter.maskText('so ｂ4ｄ').text; // 'so ***'
 */
export function withFolds<Data = unknown>(
  source: Matcher<Data> | LiveSearcher<Data> | FoldedSearcher<Data>,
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
  return withFoldsSync(source, folds, signal);
}
