import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { INDEX, type SearchIndex } from '../search/search-index.js';
import { Searcher } from '../searcher.js';
import { CombinedIndex } from './combined-index.js';

const MAX_LAYERS = 64;

export class Combination<Data> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(Combination, 'Combination');
  }

  readonly layers: readonly Searcher<Data>[];
  /** The layers as the latest search found them. */
  #index: CombinedIndex | undefined;

  constructor(layers: readonly Searcher<Data>[]) {
    super();
    this.layers = layers;
  }

  /** @internal */
  [INDEX](): SearchIndex {
    const { layers } = this;
    let isCurrent = this.#index !== undefined;
    for (let i = 0; isCurrent && i < layers.length; i++)
      isCurrent = layers[i][INDEX]() === this.#index?.layers[i];
    if (!isCurrent) this.#index = new CombinedIndex(layers.map((layer) => layer[INDEX]()));
    return this.#index as CombinedIndex;
  }
}

/**
 * Searches several lists as one, each at its serving version. It copies nothing, so make one whenever you need
 * it. A match's `layer` is its list's index here. Of two matches with one span, the later layer's comes first.
 *
 * @example
 * combine([shared, await pool.get(tenant)]).maskText(message);
 */
export function combine<Data = unknown>(layers: Iterable<Searcher<Data>>): Searcher<Data> {
  const given = typeof layers?.[Symbol.iterator] === 'function' ? [...layers] : [undefined];
  if (!given.every((layer): layer is Searcher<Data> => typeof layer?.[INDEX] === 'function')) {
    throw new TypeError('layers must be a list of matchers, dictionaries or other searchers');
  }
  if (given.length < 1 || given.length > MAX_LAYERS) {
    throw new RangeError(`layers must hold from 1 to ${MAX_LAYERS} searchers, not ${given.length}`);
  }
  return new Combination(given);
}
