// Code that most lists never need. A build loads it when it first meets a pattern, or a policy with folds.
import { requireOneOf } from '../support/options.js';
import { CANNOT_WAIT, type Steps } from '../support/pacer.js';

const LOADERS = {
  patterns: () => import('./patterns/index.js'),
  folds: () => import('./folds/index.js'),
};

type Feature = keyof typeof LOADERS;
type Code<Name extends Feature> = Awaited<ReturnType<(typeof LOADERS)[Name]>>;

const loaded: Partial<Record<Feature, unknown>> = {};

async function load(feature: Feature): Promise<void> {
  loaded[feature] ??= await LOADERS[feature]();
}

/**
 * Loads the code for patterns, or for a policy's folds. Only `createMatcherSync` and `loadMatcherSync` need this:
 * everything else loads what it meets.
 */
export async function preload(...features: ('patterns' | 'folds')[]): Promise<void> {
  await Promise.all(features.map((feature) => load(requireOneOf('feature', feature, ['patterns', 'folds']))));
}

export function* codeFor<Name extends Feature>(feature: Name): Steps<Code<Name>> {
  try {
    if (!loaded[feature]) yield () => load(feature);
  } catch (error) {
    if (error !== CANNOT_WAIT) throw error;
    throw new TypeError(
      `this list has ${feature}: call \`await preload('${feature}')\` before a synchronous build`,
    );
  }
  return loaded[feature] as Code<Name>;
}
