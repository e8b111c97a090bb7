import { recognizeAcrossCopies } from '../support/across-copies.js';
import { PLAN, Plan } from './plan/plan.js';
import { Searcher } from './searcher.js';

const MAX_LAYERS = 64;

/** Finds a combination's plan by its layers' plans, in turn. It keeps none of them alive. */
interface Known {
  plan?: Plan;
  next?: WeakMap<Plan, Known>;
}

const known: Known = {};

export class Combination<Data> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(Combination, 'Combination');
  }

  readonly layers: readonly Searcher<Data>[];

  constructor(layers: readonly Searcher<Data>[]) {
    super();
    this.layers = layers;
  }

  /** @internal */
  [PLAN](usesPolicy: boolean): Plan {
    let found = known;
    for (const layer of this.layers) {
      const plan = layer[PLAN](usesPolicy);
      found.next ??= new WeakMap();
      let next = found.next.get(plan);
      if (!next) {
        next = {};
        found.next.set(plan, next);
      }
      found = next;
    }
    if (!found.plan) {
      const each = this.layers.map((layer) => layer[PLAN](usesPolicy).layers);
      found.plan = new Plan(
        each.flat(),
        each.flatMap((layers, index) => layers.map(() => index)),
      );
    }
    return found.plan;
  }
}

/**
 * Searches several lists as one, each at its serving version and under its own policy. It copies nothing, so make one
 * whenever you need it. A match's `layer` is its list's index here. Of two matches with one span, the later layer's
 * comes first.
 *
 * @example
 * combine([shared, await pool.get(tenant)]).check(message);
 */
export function combine<Data = unknown>(layers: Iterable<Searcher<Data>>): Searcher<Data> {
  const given = typeof layers?.[Symbol.iterator] === 'function' ? [...layers] : [undefined];
  if (!given.every((layer): layer is Searcher<Data> => typeof layer?.[PLAN] === 'function')) {
    throw new TypeError('layers must be a list of matchers, dictionaries or other searchers');
  }
  if (given.length < 1 || given.length > MAX_LAYERS) {
    throw new RangeError(`layers must hold from 1 to ${MAX_LAYERS} searchers, not ${given.length}`);
  }
  return new Combination(given);
}
